#include "api/arguments.h"
#include "api/array_arguments.h"
#include "api/barrier.h"
#include "api/handles.h"
#include "base/text.h"
#include "runtime/user/kernel.h"

using namespace dwell;
using namespace dwell::api;
using runtime::Buffer;
using runtime::Kernel;

namespace {

const void* required_memory(const void* host) {
  if (host == nullptr) fail(DWELL_ERROR_ARGUMENT, "host is null; pass the address of the value");
  return host;
}

void add_kernel(dwell_context context, dwell_kernel* out, const runtime::KernelCode::Make& make) {
  const auto owner = find<runtime::Context>(context, "context");
  dwell_kernel& handle = required(out, "out");
  handle = add_handle(std::make_shared<Kernel>(std::make_shared<runtime::KernelCode>(owner, make)), context);
}

bool counts_bytes(int32_t stride_unit) {
  if (stride_unit == DWELL_STRIDE_BYTES || stride_unit == DWELL_STRIDE_ELEMENTS)
    return stride_unit == DWELL_STRIDE_BYTES;
  fail(DWELL_ERROR_ARGUMENT, "stride_unit is {}, but must be DWELL_STRIDE_BYTES ({}) or DWELL_STRIDE_ELEMENTS ({})",
       stride_unit, DWELL_STRIDE_BYTES, DWELL_STRIDE_ELEMENTS);
}

}  // namespace

dwell_status dwell_kernel_create(dwell_context context, const char* source, const char* name, const char* options,
                                 dwell_kernel* out) {
  return guarded(__func__, [&] {
    const std::string text(required_text(source, "source"));
    const std::string function(required_text(name, "name"));
    add_kernel(context, out,
               [&](backend::Interop& gpu) { return gpu.compile(text, function, optional_text(options)); });
  });
}

dwell_status dwell_kernel_load(dwell_context context, const void* image, int64_t image_bytes, const char* name,
                               dwell_kernel* out) {
  return guarded(__func__, [&] {
    if (image_bytes < 1) fail(DWELL_ERROR_SIZE, "image_bytes is {}; pass the size of the whole file", image_bytes);
    if (image == nullptr) fail(DWELL_ERROR_ARGUMENT, "image is null; pass the contents of a PTX, cubin or fatbin file");
    // The copy is aligned, and ends with the zero that the driver needs after PTX.
    const std::string bytes(static_cast<const char*>(image), image_bytes);
    const std::string function(required_text(name, "name"));
    add_kernel(context, out, [&](backend::Interop& gpu) { return gpu.load(bytes, function); });
  });
}

dwell_status dwell_kernel_wrap(dwell_context context, uint64_t function, int32_t kind, const char* declaration,
                               dwell_kernel* out) {
  return guarded(__func__, [&] {
    if (function == 0) fail(DWELL_ERROR_ARGUMENT, "function is 0; pass what cudaGetKernel or cudaGetFuncBySymbol gave");
    if (kind != DWELL_CUDA_FUNCTION && kind != DWELL_CUDA_KERNEL) {
      fail(DWELL_ERROR_ARGUMENT, "kind is {}, but must be DWELL_CUDA_FUNCTION ({}) or DWELL_CUDA_KERNEL ({})", kind,
           DWELL_CUDA_FUNCTION, DWELL_CUDA_KERNEL);
    }
    add_kernel(context, out, [&](backend::Interop& gpu) {
      return gpu.wrap(function, kind == DWELL_CUDA_KERNEL, optional_text(declaration));
    });
  });
}

dwell_status dwell_kernel_clone(dwell_kernel kernel, dwell_kernel* out) {
  return guarded(__func__, [&] {
    const auto original = find<Kernel>(kernel, "kernel");
    dwell_kernel& handle = required(out, "out");
    handle = add_handle(std::make_shared<Kernel>(*original), kernel);
  });
}

dwell_status dwell_kernel_info(dwell_kernel kernel, const char* key, char* text, int64_t text_bytes,
                               int64_t* out_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    const backend::UserKernel& about = found->code()->kernel();
    TextOut{text, text_bytes, out_bytes}.write(key, {{"name", about.name},
                                                     {"signature", runtime::signature_of(about)},
                                                     {"parameters", join(runtime::parameter_types(about), "\n")},
                                                     {"log", about.log},
                                                     {"digest", about.digest}});
  });
}

dwell_status dwell_kernel_set_buffer(dwell_kernel kernel, int32_t index, dwell_buffer buffer) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    found->set_buffer(index, *find<Buffer>(buffer, "buffer"));
  });
}

dwell_status dwell_kernel_set_strided(dwell_kernel kernel, int32_t index, dwell_buffer buffer, int32_t stride_index,
                                      int32_t stride_unit) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    found->set_buffer(index, *find<Buffer>(buffer, "buffer"), {{Axis::kY, stride_index, counts_bytes(stride_unit)}});
  });
}

dwell_status dwell_kernel_set_strided_array(dwell_kernel kernel, int32_t index, dwell_buffer buffer, const char* axes,
                                            const int64_t* stride_indices, int32_t rank, int32_t stride_unit) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    const Axes named = checked_letters(axes);
    if (rank != named.rank()) {
      fail(DWELL_ERROR_SHAPE, "axes is '{}', but rank is {}; there is one index for each letter", named.letters(),
           rank);
    }
    if (stride_indices == nullptr) fail(DWELL_ERROR_ARGUMENT, "stride_indices is null; pass an index for each axis");
    std::vector<Kernel::Stride> strides;
    for (const Axis axis : named) strides.push_back({axis, stride_indices[strides.size()], counts_bytes(stride_unit)});
    found->set_buffer(index, *find<Buffer>(buffer, "buffer"), strides);
  });
}

dwell_status dwell_kernel_set_null(dwell_kernel kernel, int32_t index) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    found->set(index, found->parameter(index).null_pointer());
  });
}

dwell_status dwell_kernel_set_integer(dwell_kernel kernel, int32_t index, int64_t value) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    found->set(index, found->parameter(index).number(value));
  });
}

dwell_status dwell_kernel_set_real(dwell_kernel kernel, int32_t index, double value) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    found->set(index, found->parameter(index).number(value));
  });
}

dwell_status dwell_kernel_set_bytes(dwell_kernel kernel, int32_t index, const void* host, int64_t host_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    found->set(index, found->parameter(index).verbatim(required_memory(host), host_bytes));
  });
}

dwell_status dwell_kernel_set_variable(dwell_kernel kernel, const char* name, const void* host, int64_t host_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    found->code()->set_variable(std::string(required_text(name, "name")), required_memory(host), host_bytes);
  });
}

dwell_status dwell_kernel_launch(dwell_kernel kernel, int64_t width, int64_t height, int64_t depth) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    found->launch({width, height, depth});
  });
}

dwell_status dwell_kernel_launch_grid(dwell_kernel kernel, int64_t grid_x, int64_t grid_y, int64_t grid_z,
                                      int64_t block_x, int64_t block_y, int64_t block_z, int64_t shared_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Kernel>(kernel, "kernel");
    found->launch_grid({{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes});
  });
}
