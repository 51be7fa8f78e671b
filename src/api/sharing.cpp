// Memory and order that are shared with other CUDA code.
#include "api/arguments.h"
#include "api/array_arguments.h"
#include "api/barrier.h"
#include "api/handles.h"
#include "runtime/buffer.h"

using namespace dwell;
using namespace dwell::api;
using runtime::Buffer;
using runtime::Context;

namespace {

backend::View checked_view(uint64_t address, const Shape& shape, int64_t stride) {
  const int64_t row = shape.row_bytes();
  if (stride != 0 && (stride < row || stride > runtime::kBeyondAnyDevice / shape.size.height)) {
    fail(DWELL_ERROR_SIZE, "stride is {}, but a row of {} has {} bytes; strides count bytes, and 0 means packed",
         stride, to_string(shape), row);
  }
  const TypeInfo& sample = info(shape.format.type);
  if ((address | stride) % sample.bytes != 0) {
    fail(DWELL_ERROR_ARGUMENT, "address is 0x{:x} and stride is {}, but for {} both must be multiples of {}", address,
         stride, sample.name, sample.bytes);
  }
  return {address, stride == 0 ? row : stride, shape};
}

dwell_status order(const char* function, dwell_context context, uint64_t stream,
                   void (backend::Interop::*how)(backend::Queue&, uint64_t, backend::Event&)) {
  return guarded(function, [&] {
    const auto found = find<Context>(context, "context");
    backend::Interop& interop = found->interop("a stream");
    if (stream == UINT64_MAX) found->await_backlog();
    const std::lock_guard lock(found->order());
    (interop.*how)(found->queue(), stream, *found->link().events(1).front());
  });
}

}  // namespace

dwell_status dwell_buffer_address(dwell_buffer buffer, uint64_t* out_address, int64_t* out_stride) {
  return guarded(__func__, [&] {
    const auto found = find<Buffer>(buffer, "buffer");
    uint64_t& address = required(out_address, "out_address");
    found->context().interop("a device pointer");
    found->expose();
    address = found->view().address;
    if (out_stride != nullptr) *out_stride = found->view().strides.y;
  });
}

dwell_status dwell_buffer_wrap(dwell_context context, uint64_t address, int32_t type, int64_t width, int64_t height,
                               int32_t channels, int64_t stride, dwell_buffer* out) {
  return guarded(__func__, [&] {
    const auto owner = find<Context>(context, "context");
    dwell_buffer& handle = required(out, "out");
    backend::Interop& interop = owner->interop("a device pointer");
    const backend::View view = checked_view(address, checked_shape(type, width, height, channels), stride);
    interop.require_device_memory(view);
    handle = add_handle(std::make_shared<Buffer>(owner, view), context);
  });
}

dwell_status dwell_buffer_wrap_array(dwell_context context, uint64_t address, int32_t type, const char* axes,
                                     const int64_t* extents, const int64_t* strides, int32_t rank, dwell_buffer* out) {
  return guarded(__func__, [&] {
    const auto owner = find<Context>(context, "context");
    dwell_buffer& handle = required(out, "out");
    backend::Interop& interop = owner->interop("a device pointer");
    const backend::View view = ArrayArguments{type, axes, extents, strides, rank}.at(address);
    if (const TypeInfo& sample = info(view.shape.format.type); view.address_bits() % sample.bytes != 0) {
      fail(DWELL_ERROR_ARGUMENT, "address is 0x{:x}, but for {} it and all strides must be multiples of {}", address,
           sample.name, sample.bytes);
    }
    interop.require_device_memory(view);
    handle = add_handle(std::make_shared<Buffer>(owner, view), context);
  });
}

dwell_status dwell_context_stream(dwell_context context, uint64_t* out_stream) {
  return guarded(__func__, [&] {
    const auto found = find<Context>(context, "context");
    required(out_stream, "out_stream") = found->interop("a stream").stream_of(found->queue());
  });
}

dwell_status dwell_order_after(dwell_context context, uint64_t stream) {
  return order(__func__, context, stream, &backend::Interop::order_after);
}

dwell_status dwell_order_before(dwell_context context, uint64_t stream) {
  return order(__func__, context, stream, &backend::Interop::order_before);
}
