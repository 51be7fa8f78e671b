#include "api/arguments.h"
#include "api/array_arguments.h"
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
    Region region{{.y = y, .x = x}, whole->shape().extents()};
    region.end.y = y + height;
    region.end.x = x + width;
    handle = add_handle(std::make_shared<Buffer>(whole->part(region)), parent);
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
    if (!from->shape().matches(to->shape())) {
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

dwell_status dwell_buffer_create_array(dwell_context context, int32_t type, const char* axes, const int64_t* extents,
                                       int32_t rank, dwell_buffer* out) {
  return guarded(__func__, [&] {
    const auto owner = find<runtime::Context>(context, "context");
    dwell_buffer& handle = required(out, "out");
    const Shape shape = ArrayArguments{type, axes, extents, nullptr, rank}.shape();
    handle = add_handle(std::make_shared<Buffer>(owner, shape), context);
  });
}

dwell_status dwell_buffer_view_array(dwell_buffer parent, const char* axes, const int64_t* starts,
                                     const int64_t* extents, int32_t rank, dwell_buffer* out) {
  return guarded(__func__, [&] {
    const auto whole = find<Buffer>(parent, "parent");
    dwell_buffer& handle = required(out, "out");
    const Region region = checked_region(whole->shape(), axes, starts, extents, rank);
    handle = add_handle(std::make_shared<Buffer>(whole->part(region)), parent);
  });
}

dwell_status dwell_buffer_shape_array(dwell_buffer buffer, int32_t* out_type, char* out_axes, int64_t out_axes_bytes,
                                      int64_t* out_extents, int64_t* out_strides, int32_t room) {
  return guarded(__func__, [&] {
    ArrayOuts{out_type, out_axes, out_axes_bytes, out_extents, out_strides, room}.write(
        find<Buffer>(buffer, "buffer")->view());
  });
}

dwell_status dwell_upload_array(dwell_buffer buffer, int32_t host_type, const char* axes, const int64_t* extents,
                                const int64_t* strides, int32_t rank, const void* host, int64_t host_bytes) {
  return guarded(__func__, [&] {
    const auto target = find<Buffer>(buffer, "buffer");
    target->context().await_backlog();
    target->upload(
        ArrayArguments{host_type, axes, extents, strides, rank}.on_host("host", host, host_bytes, target->shape()));
  });
}

dwell_status dwell_download_array(dwell_buffer buffer, int32_t host_type, const char* axes, const int64_t* extents,
                                  const int64_t* strides, int32_t rank, void* host, int64_t host_bytes) {
  return guarded(__func__, [&] {
    const auto source = find<Buffer>(buffer, "buffer");
    source->context().await_backlog();
    source->download(
        ArrayArguments{host_type, axes, extents, strides, rank}.receiving("host", host, host_bytes, source->shape()));
  });
}
