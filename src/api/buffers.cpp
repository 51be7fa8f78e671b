#include "api/arguments.h"
#include "api/barrier.h"
#include "api/handles.h"
#include "runtime/buffer.h"

using namespace dwell;
using namespace dwell::api;
using runtime::Buffer;

dwell_status dwell_buffer_create(dwell_context context, int32_t type, int64_t width, int64_t height, int32_t channels,
                                 dwell_buffer* out) {
  return guarded(__func__, [&] {
    const auto owner = find<runtime::Context>(context, "context");
    dwell_buffer& handle = required(out, "out");
    handle = add_handle(std::make_shared<Buffer>(owner, checked_shape(type, width, height, channels)), context);
  });
}

dwell_status dwell_buffer_view(dwell_buffer parent, int64_t x, int64_t y, int64_t width, int64_t height,
                               dwell_buffer* out) {
  return guarded(__func__, [&] {
    const auto whole = find<Buffer>(parent, "parent");
    dwell_buffer& handle = required(out, "out");
    const Size size = whole->shape().size;
    if (x < 0 || y < 0 || width < 1 || height < 1 || width > size.width - x || height > size.height - y) {
      fail(DWELL_ERROR_SHAPE, "a view of {}x{} at ({}, {}) must hold a pixel and lie inside its parent, which is {}",
           width, height, x, y, to_string(size));
    }
    handle = add_handle(std::make_shared<Buffer>(whole->part({x, y, x + width, y + height})), parent);
  });
}

dwell_status dwell_buffer_shape(dwell_buffer buffer, int32_t* out_type, int64_t* out_width, int64_t* out_height,
                                int32_t* out_channels) {
  return guarded(__func__, [&] {
    ShapeOuts{out_type, out_width, out_height, out_channels}.write(find<Buffer>(buffer, "buffer")->shape());
  });
}

dwell_status dwell_upload(dwell_buffer buffer, int32_t host_type, const void* host, int64_t host_bytes,
                          int64_t host_stride) {
  return guarded(__func__, [&] {
    const auto target = find<Buffer>(buffer, "buffer");
    target->context().await_backlog();
    target->upload(HostMemory{"host", host_type, host, host_bytes, host_stride}.holding(target->shape()));
  });
}

dwell_status dwell_download(dwell_buffer buffer, int32_t host_type, void* host, int64_t host_bytes,
                            int64_t host_stride) {
  return guarded(__func__, [&] {
    const auto source = find<Buffer>(buffer, "buffer");
    source->context().await_backlog();
    source->download(HostMemory{"host", host_type, host, host_bytes, host_stride}.receiving(source->shape()));
  });
}

dwell_status dwell_copy(dwell_buffer src, dwell_buffer dst) {
  return guarded(__func__, [&] {
    const auto from = find<Buffer>(src, "src");
    const auto to = find<Buffer>(dst, "dst");
    if (from->shape().format.type != to->shape().format.type) {
      fail(DWELL_ERROR_TYPE, "src is {}, but dst is {}; to change the type, run a pipeline with convert",
           to_string(from->shape()), to_string(to->shape()));
    }
    if (from->shape() != to->shape()) {
      fail(DWELL_ERROR_SHAPE, "src is {}, but dst is {}; to copy a part, make a view", to_string(from->shape()),
           to_string(to->shape()));
    }
    if (&from->context() != &to->context()) {
      from->context().await_backlog();
      to->context().await_backlog();
    }
    runtime::copy(*from, *to);
  });
}
