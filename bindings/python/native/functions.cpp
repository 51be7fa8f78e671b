// Generated from dwell.h by scripts/generate_python.py. Do not edit.
// clang-format off
#include "functions.h"

void dwell::python::define_functions(nanobind::module_& module) {  // NOLINT(readability-function-*)
  define(module, "version", +[]() {
    int32_t out_major{};
    int32_t out_minor{};
    int32_t out_patch{};
    call([&] { return dwell_version(&out_major, &out_minor, &out_patch); });
    return nanobind::make_tuple(out_major, out_minor, out_patch);
  });
  define(module, "set_label", +[](uint64_t any, const char* label) {
    call([&] { return dwell_set_label(any, label); });
  });
  define(module, "live_objects", +[](uint64_t context) {
    auto fetched = fetch_text([&](char* text, int64_t text_bytes,
        int64_t* out_bytes) { return dwell_live_objects(context, text, text_bytes, out_bytes); });
    return fetched;
  });
  define(module, "device_count", +[]() {
    int32_t out{};
    call([&] { return dwell_device_count(&out); });
    return out;
  });
  define(module, "device_info", +[](int32_t index, const char* key) {
    auto fetched = fetch_text([&](char* text, int64_t text_bytes, int64_t* out_bytes) { return dwell_device_info(index,
        key, text, text_bytes, out_bytes); });
    return fetched;
  });
  define(module, "operator_count", +[]() {
    int32_t out{};
    call([&] { return dwell_operator_count(&out); });
    return out;
  });
  define(module, "operator_info", +[](int32_t index, const char* key) {
    auto fetched = fetch_text([&](char* text, int64_t text_bytes,
        int64_t* out_bytes) { return dwell_operator_info(index, key, text, text_bytes, out_bytes); });
    return fetched;
  });
  define(module, "open", +[](const char* device) {
    uint64_t out{};
    call([&] { return dwell_open(device, &out); });
    return out;
  });
  define(module, "context_info", +[](uint64_t context, const char* key) {
    auto fetched = fetch_text([&](char* text, int64_t text_bytes,
        int64_t* out_bytes) { return dwell_context_info(context, key, text, text_bytes, out_bytes); });
    return fetched;
  });
  define(module, "sync", +[](uint64_t context) {
    call([&] { return dwell_sync(context); });
  });
  define(module, "counter", +[](uint64_t context, const char* name) {
    int64_t out{};
    call([&] { return dwell_counter(context, name, &out); });
    return out;
  });
  define(module, "pool_set_cap", +[](uint64_t context, int64_t bytes) {
    call([&] { return dwell_pool_set_cap(context, bytes); });
  });
  define(module, "pool_trim", +[](uint64_t context, int64_t keep_bytes) {
    call([&] { return dwell_pool_trim(context, keep_bytes); });
  });
  define(module, "buffer_create", +[](uint64_t context, int32_t type, int64_t width, int64_t height, int32_t channels) {
    uint64_t out{};
    call([&] { return dwell_buffer_create(context, type, width, height, channels, &out); });
    return out;
  });
  define(module, "buffer_view", +[](uint64_t parent, int64_t x, int64_t y, int64_t width, int64_t height) {
    uint64_t out{};
    call([&] { return dwell_buffer_view(parent, x, y, width, height, &out); });
    return out;
  });
  define(module, "buffer_shape", +[](uint64_t buffer) {
    int32_t out_type{};
    int64_t out_width{};
    int64_t out_height{};
    int32_t out_channels{};
    call([&] { return dwell_buffer_shape(buffer, &out_type, &out_width, &out_height, &out_channels); });
    return nanobind::make_tuple(out_type, out_width, out_height, out_channels);
  });
  define(module, "upload", +[](uint64_t buffer, int32_t host_type, const void* host, int64_t host_bytes,
        int64_t host_stride) {
    call([&] { return dwell_upload(buffer, host_type, host, host_bytes, host_stride); });
  });
  define(module, "download", +[](uint64_t buffer, int32_t host_type, void* host, int64_t host_bytes,
        int64_t host_stride) {
    call([&] { return dwell_download(buffer, host_type, host, host_bytes, host_stride); });
  });
  define(module, "copy", +[](uint64_t src, uint64_t dst) {
    call([&] { return dwell_copy(src, dst); });
  });
  define(module, "pipeline_create", +[](uint64_t context, const char* text) {
    uint64_t out{};
    call([&] { return dwell_pipeline_create(context, text, &out); });
    return out;
  });
  define(module, "pipeline_clone", +[](uint64_t pipeline) {
    uint64_t out{};
    call([&] { return dwell_pipeline_clone(pipeline, &out); });
    return out;
  });
  define(module, "pipeline_info", +[](uint64_t pipeline, const char* key) {
    auto fetched = fetch_text([&](char* text, int64_t text_bytes,
        int64_t* out_bytes) { return dwell_pipeline_info(pipeline, key, text, text_bytes, out_bytes); });
    return fetched;
  });
  define(module, "pipeline_output_kind", +[](uint64_t pipeline, const char* output) {
    int32_t out_kind{};
    call([&] { return dwell_pipeline_output_kind(pipeline, output, &out_kind); });
    return out_kind;
  });
  define(module, "pipeline_set", +[](uint64_t pipeline, const char* name, double value) {
    call([&] { return dwell_pipeline_set(pipeline, name, value); });
  });
  define(module, "pipeline_bind", +[](uint64_t pipeline, const char* name, uint64_t buffer) {
    call([&] { return dwell_pipeline_bind(pipeline, name, buffer); });
  });
  define(module, "pipeline_bind_kernel", +[](uint64_t pipeline, const char* name, uint64_t kernel) {
    call([&] { return dwell_pipeline_bind_kernel(pipeline, name, kernel); });
  });
  define(module, "pipeline_reset_state", +[](uint64_t pipeline) {
    call([&] { return dwell_pipeline_reset_state(pipeline); });
  });
  define(module, "pipeline_bind_state", +[](uint64_t pipeline, uint64_t buffer) {
    call([&] { return dwell_pipeline_bind_state(pipeline, buffer); });
  });
  define(module, "pipeline_prepare", +[](uint64_t pipeline, int32_t type, int64_t width, int64_t height,
        int32_t channels, const char* output) {
    int32_t out_type{};
    int64_t out_width{};
    int64_t out_height{};
    int32_t out_channels{};
    call([&] { return dwell_pipeline_prepare(pipeline, type, width, height, channels, output, &out_type, &out_width,
        &out_height, &out_channels); });
    return nanobind::make_tuple(out_type, out_width, out_height, out_channels);
  });
  define(module, "pipeline_explain", +[](uint64_t pipeline, int32_t type, int64_t width, int64_t height,
        int32_t channels, int32_t with_source) {
    auto fetched = fetch_text([&](char* text, int64_t text_bytes,
        int64_t* out_bytes) { return dwell_pipeline_explain(pipeline, type, width, height, channels, with_source, text,
        text_bytes, out_bytes); });
    return fetched;
  });
  define(module, "run", +[](uint64_t pipeline, uint64_t src, uint64_t dst) {
    call([&] { return dwell_run(pipeline, src, dst); });
  });
  define(module, "process", +[](uint64_t pipeline, int32_t type, int64_t width, int64_t height, int32_t channels,
        const void* src, int64_t src_bytes, int64_t src_stride, int32_t dst_type, void* dst, int64_t dst_bytes,
        int64_t dst_stride) {
    call([&] { return dwell_process(pipeline, type, width, height, channels, src, src_bytes, src_stride, dst_type, dst,
        dst_bytes, dst_stride); });
  });
  define(module, "bundle_compile", +[](const char* text, const char* inputs, const char* architectures,
        const char* path) {
    call([&] { return dwell_bundle_compile(text, inputs, architectures, path); });
  });
  define(module, "bundle_info", +[](const char* path, const char* key) {
    auto fetched = fetch_text([&](char* text, int64_t text_bytes, int64_t* out_bytes) { return dwell_bundle_info(path,
        key, text, text_bytes, out_bytes); });
    return fetched;
  });
  define(module, "bundle_info_bytes", +[](const void* host, int64_t host_bytes, const char* key) {
    auto fetched = fetch_text([&](char* text, int64_t text_bytes,
        int64_t* out_bytes) { return dwell_bundle_info_bytes(host, host_bytes, key, text, text_bytes, out_bytes); });
    return fetched;
  });
  define(module, "pipeline_load", +[](uint64_t context, const char* path) {
    uint64_t out{};
    call([&] { return dwell_pipeline_load(context, path, &out); });
    return out;
  });
  define(module, "pipeline_load_bytes", +[](uint64_t context, const void* host, int64_t host_bytes) {
    uint64_t out{};
    call([&] { return dwell_pipeline_load_bytes(context, host, host_bytes, &out); });
    return out;
  });
  define(module, "pinned_create", +[](uint64_t context, int64_t bytes) {
    uint64_t out{};
    uint64_t out_address{};
    call([&] { return dwell_pinned_create(context, bytes, &out, &out_address); });
    return nanobind::make_tuple(out, out_address);
  });
  define(module, "pinned_register", +[](uint64_t context, void* host, int64_t host_bytes) {
    uint64_t out{};
    call([&] { return dwell_pinned_register(context, host, host_bytes, &out); });
    return out;
  });
  define(module, "feed_create", +[](uint64_t pipeline, int32_t type, int64_t width, int64_t height, int32_t channels,
        int32_t depth) {
    uint64_t out{};
    call([&] { return dwell_feed_create(pipeline, type, width, height, channels, depth, &out); });
    return out;
  });
  define(module, "feed_set_when_full", +[](uint64_t feed, int32_t policy) {
    call([&] { return dwell_feed_set_when_full(feed, policy); });
  });
  define(module, "feed_push", +[](uint64_t feed, int32_t host_type, const void* host, int64_t host_bytes,
        int64_t host_stride, int64_t tag, int32_t timeout_ms) {
    call([&] { return dwell_feed_push(feed, host_type, host, host_bytes, host_stride, tag, timeout_ms); });
  });
  define(module, "feed_acquire", +[](uint64_t feed, int32_t timeout_ms) {
    uint64_t out_address{};
    int64_t out_bytes{};
    call([&] { return dwell_feed_acquire(feed, timeout_ms, &out_address, &out_bytes); });
    return nanobind::make_tuple(out_address, out_bytes);
  });
  define(module, "feed_submit", +[](uint64_t feed, uint64_t address, int64_t tag) {
    call([&] { return dwell_feed_submit(feed, address, tag); });
  });
  define(module, "feed_cancel", +[](uint64_t feed, uint64_t address) {
    call([&] { return dwell_feed_cancel(feed, address); });
  });
  define(module, "feed_finish", +[](uint64_t feed) {
    call([&] { return dwell_feed_finish(feed); });
  });
  define(module, "feed_pop", +[](uint64_t feed, int32_t timeout_ms) {
    int64_t out_tag{};
    call([&] { return dwell_feed_pop(feed, timeout_ms, &out_tag); });
    return out_tag;
  });
  define(module, "feed_read", +[](uint64_t feed, const char* output, int32_t host_type, void* host, int64_t host_bytes,
        int64_t host_stride) {
    call([&] { return dwell_feed_read(feed, output, host_type, host, host_bytes, host_stride); });
  });
  define(module, "feed_borrow", +[](uint64_t feed, const char* output) {
    uint64_t out_address{};
    int64_t out_bytes{};
    call([&] { return dwell_feed_borrow(feed, output, &out_address, &out_bytes); });
    return nanobind::make_tuple(out_address, out_bytes);
  });
  define(module, "feed_counter", +[](uint64_t feed, const char* name) {
    int64_t out{};
    call([&] { return dwell_feed_counter(feed, name, &out); });
    return out;
  });
  define(module, "buffer_create_array", +[](uint64_t context, int32_t type, const char* axes, Numbers extents) {
    uint64_t out{};
    call([&] { return dwell_buffer_create_array(context, type, axes, extents.data(), extents.count(), &out); });
    return out;
  });
  define(module, "buffer_view_array", +[](uint64_t parent, const char* axes, Numbers starts, Numbers extents) {
    uint64_t out{};
    call([&] { return dwell_buffer_view_array(parent, axes, starts.data(), extents.data(), extents.count(), &out); });
    return out;
  });
  define(module, "buffer_wrap_array", +[](uint64_t context, uint64_t address, int32_t type, const char* axes,
        Numbers extents, Numbers strides) {
    uint64_t out{};
    call([&] { return dwell_buffer_wrap_array(context, address, type, axes, extents.data(), strides.data(),
        extents.count(), &out); });
    return out;
  });
  define(module, "buffer_shape_array", +[](uint64_t buffer) {
    int32_t out_type{};
    AxesOut axes_out;
    AxesOut::Row out_extents{};
    AxesOut::Row out_strides{};
    call([&] { return dwell_buffer_shape_array(buffer, &out_type, axes_out.letters.data(), AxesOut::kBytes,
        out_extents.data(), out_strides.data(), DWELL_MAX_AXES); });
    return nanobind::make_tuple(out_type, axes_out.text(), axes_out.for_each(out_extents),
        axes_out.for_each(out_strides));
  });
  define(module, "upload_array", +[](uint64_t buffer, int32_t host_type, const char* axes, Numbers extents,
        Numbers strides, const void* host, int64_t host_bytes) {
    call([&] { return dwell_upload_array(buffer, host_type, axes, extents.data(), strides.data(), extents.count(), host,
        host_bytes); });
  });
  define(module, "download_array", +[](uint64_t buffer, int32_t host_type, const char* axes, Numbers extents,
        Numbers strides, void* host, int64_t host_bytes) {
    call([&] { return dwell_download_array(buffer, host_type, axes, extents.data(), strides.data(), extents.count(),
        host, host_bytes); });
  });
  define(module, "pipeline_prepare_array", +[](uint64_t pipeline, int32_t type, const char* axes, Numbers extents,
        const char* dst_axes, const char* output) {
    int32_t out_type{};
    AxesOut axes_out;
    AxesOut::Row out_extents{};
    call([&] { return dwell_pipeline_prepare_array(pipeline, type, axes, extents.data(), extents.count(), dst_axes,
        output, &out_type, axes_out.letters.data(), AxesOut::kBytes, out_extents.data(), DWELL_MAX_AXES); });
    return nanobind::make_tuple(out_type, axes_out.text(), axes_out.for_each(out_extents));
  });
  define(module, "pipeline_explain_array", +[](uint64_t pipeline, int32_t type, const char* axes, Numbers extents,
        const char* dst_axes, int32_t with_source) {
    auto fetched = fetch_text([&](char* text, int64_t text_bytes,
        int64_t* out_bytes) { return dwell_pipeline_explain_array(pipeline, type, axes, extents.data(), extents.count(),
        dst_axes, with_source, text, text_bytes, out_bytes); });
    return fetched;
  });
  define(module, "process_array", +[](uint64_t pipeline, int32_t type, const char* axes, Numbers extents,
        Numbers strides, const void* src, int64_t src_bytes, int32_t dst_type, const char* dst_axes,
        Numbers dst_extents, Numbers dst_strides, void* dst, int64_t dst_bytes) {
    call([&] { return dwell_process_array(pipeline, type, axes, extents.data(), strides.data(), extents.count(), src,
        src_bytes, dst_type, dst_axes, dst_extents.data(), dst_strides.data(), dst_extents.count(), dst, dst_bytes); });
  });
  define(module, "feed_create_array", +[](uint64_t pipeline, int32_t type, const char* axes, Numbers extents,
        const char* dst_axes, int32_t depth) {
    uint64_t out{};
    call([&] { return dwell_feed_create_array(pipeline, type, axes, extents.data(), extents.count(), dst_axes, depth,
        &out); });
    return out;
  });
  define(module, "feed_push_array", +[](uint64_t feed, int32_t host_type, const char* axes, Numbers extents,
        Numbers strides, const void* host, int64_t host_bytes, int64_t tag, int32_t timeout_ms) {
    call([&] { return dwell_feed_push_array(feed, host_type, axes, extents.data(), strides.data(), extents.count(),
        host, host_bytes, tag, timeout_ms); });
  });
  define(module, "feed_read_array", +[](uint64_t feed, const char* output, int32_t host_type, const char* axes,
        Numbers extents, Numbers strides, void* host, int64_t host_bytes) {
    call([&] { return dwell_feed_read_array(feed, output, host_type, axes, extents.data(), strides.data(),
        extents.count(), host, host_bytes); });
  });
  define(module, "pipeline_declare_input", +[](uint64_t pipeline, const char* name, int32_t type, const char* axes,
        Numbers extents) {
    call([&] { return dwell_pipeline_declare_input(pipeline, name, type, axes, extents.data(), extents.count()); });
  });
  define(module, "pipeline_plan_output", +[](uint64_t pipeline, int32_t type, const char* axes, Numbers extents,
        const char* dst_axes, const char* output) {
    int32_t out_type{};
    AxesOut axes_out;
    AxesOut::Row out_extents{};
    int32_t out_aligned{};
    call([&] { return dwell_pipeline_plan_output(pipeline, type, axes, extents.data(), extents.count(), dst_axes,
        output, &out_type, axes_out.letters.data(), AxesOut::kBytes, out_extents.data(), DWELL_MAX_AXES,
        &out_aligned); });
    return nanobind::make_tuple(out_type, axes_out.text(), axes_out.for_each(out_extents), out_aligned);
  });
  define(module, "pipeline_plan_reach", +[](uint64_t pipeline, int32_t type, const char* axes, Numbers extents,
        const char* axis) {
    int64_t out_before{};
    int64_t out_after{};
    auto fetched = fetch_text([&](char* text, int64_t text_bytes,
        int64_t* out_bytes) { return dwell_pipeline_plan_reach(pipeline, type, axes, extents.data(), extents.count(),
        axis, &out_before, &out_after, text, text_bytes, out_bytes); });
    return nanobind::make_tuple(out_before, out_after, fetched);
  });
  define(module, "pipeline_plan_input", +[](uint64_t pipeline, int32_t type, const char* axes, Numbers extents,
        const char* name, const char* axis) {
    int32_t out_by_pixel{};
    int32_t out_as_whole{};
    call([&] { return dwell_pipeline_plan_input(pipeline, type, axes, extents.data(), extents.count(), name, axis,
        &out_by_pixel, &out_as_whole); });
    return nanobind::make_tuple(out_by_pixel, out_as_whole);
  });
  define(module, "pipeline_plan_pixel", +[](uint64_t pipeline, int32_t type, const char* axes, Numbers extents,
        const char* output) {
    double out_width{};
    double out_height{};
    int32_t out_transposed{};
    int32_t out_counted{};
    call([&] { return dwell_pipeline_plan_pixel(pipeline, type, axes, extents.data(), extents.count(), output,
        &out_width, &out_height, &out_transposed, &out_counted); });
    return nanobind::make_tuple(out_width, out_height, out_transposed, out_counted);
  });
  define(module, "pipeline_list_objects", +[](uint64_t pipeline, const char* output) {
    call([&] { return dwell_pipeline_list_objects(pipeline, output); });
  });
  define(module, "pipeline_unlist_objects", +[](uint64_t pipeline, const char* output) {
    call([&] { return dwell_pipeline_unlist_objects(pipeline, output); });
  });
  define(module, "objects_read", +[](uint64_t pipeline_or_feed, const char* output, int32_t host_type, void* host,
        int64_t host_bytes) {
    int64_t out_count{};
    call([&] { return dwell_objects_read(pipeline_or_feed, output, host_type, host, host_bytes, &out_count); });
    return out_count;
  });
  define(module, "objects_read_column", +[](uint64_t pipeline_or_feed, const char* output, const char* column,
        int32_t host_type, void* host, int64_t host_bytes) {
    int64_t out_count{};
    call([&] { return dwell_objects_read_column(pipeline_or_feed, output, column, host_type, host, host_bytes,
        &out_count); });
    return out_count;
  });
  define(module, "kernel_create", +[](uint64_t context, const char* source, const char* name, const char* options) {
    uint64_t out{};
    call([&] { return dwell_kernel_create(context, source, name, options, &out); });
    return out;
  });
  define(module, "kernel_load", +[](uint64_t context, const void* image, int64_t image_bytes, const char* name) {
    uint64_t out{};
    call([&] { return dwell_kernel_load(context, image, image_bytes, name, &out); });
    return out;
  });
  define(module, "kernel_wrap", +[](uint64_t context, uint64_t function, int32_t kind, const char* declaration) {
    uint64_t out{};
    call([&] { return dwell_kernel_wrap(context, function, kind, declaration, &out); });
    return out;
  });
  define(module, "kernel_clone", +[](uint64_t kernel) {
    uint64_t out{};
    call([&] { return dwell_kernel_clone(kernel, &out); });
    return out;
  });
  define(module, "kernel_info", +[](uint64_t kernel, const char* key) {
    auto fetched = fetch_text([&](char* text, int64_t text_bytes, int64_t* out_bytes) { return dwell_kernel_info(kernel,
        key, text, text_bytes, out_bytes); });
    return fetched;
  });
  define(module, "kernel_set_buffer", +[](uint64_t kernel, int32_t index, uint64_t buffer) {
    call([&] { return dwell_kernel_set_buffer(kernel, index, buffer); });
  });
  define(module, "kernel_set_strided_array", +[](uint64_t kernel, int32_t index, uint64_t buffer, const char* axes,
        Numbers stride_indices, int32_t stride_unit) {
    call([&] { return dwell_kernel_set_strided_array(kernel, index, buffer, axes, stride_indices.data(),
        stride_indices.count(), stride_unit); });
  });
  define(module, "kernel_set_strided", +[](uint64_t kernel, int32_t index, uint64_t buffer, int32_t stride_index,
        int32_t stride_unit) {
    call([&] { return dwell_kernel_set_strided(kernel, index, buffer, stride_index, stride_unit); });
  });
  define(module, "kernel_set_null", +[](uint64_t kernel, int32_t index) {
    call([&] { return dwell_kernel_set_null(kernel, index); });
  });
  define(module, "kernel_set_integer", +[](uint64_t kernel, int32_t index, int64_t value) {
    call([&] { return dwell_kernel_set_integer(kernel, index, value); });
  });
  define(module, "kernel_set_real", +[](uint64_t kernel, int32_t index, double value) {
    call([&] { return dwell_kernel_set_real(kernel, index, value); });
  });
  define(module, "kernel_set_bytes", +[](uint64_t kernel, int32_t index, const void* host, int64_t host_bytes) {
    call([&] { return dwell_kernel_set_bytes(kernel, index, host, host_bytes); });
  });
  define(module, "kernel_set_variable", +[](uint64_t kernel, const char* name, const void* host, int64_t host_bytes) {
    call([&] { return dwell_kernel_set_variable(kernel, name, host, host_bytes); });
  });
  define(module, "kernel_launch", +[](uint64_t kernel, int64_t width, int64_t height, int64_t depth) {
    call([&] { return dwell_kernel_launch(kernel, width, height, depth); });
  });
  define(module, "kernel_launch_grid", +[](uint64_t kernel, int64_t grid_x, int64_t grid_y, int64_t grid_z,
        int64_t block_x, int64_t block_y, int64_t block_z, int64_t shared_bytes) {
    call([&] { return dwell_kernel_launch_grid(kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z,
        shared_bytes); });
  });
  define(module, "buffer_address", +[](uint64_t buffer) {
    uint64_t out_address{};
    int64_t out_stride{};
    call([&] { return dwell_buffer_address(buffer, &out_address, &out_stride); });
    return nanobind::make_tuple(out_address, out_stride);
  });
  define(module, "buffer_wrap", +[](uint64_t context, uint64_t address, int32_t type, int64_t width, int64_t height,
        int32_t channels, int64_t stride) {
    uint64_t out{};
    call([&] { return dwell_buffer_wrap(context, address, type, width, height, channels, stride, &out); });
    return out;
  });
  define(module, "context_stream", +[](uint64_t context) {
    uint64_t out_stream{};
    call([&] { return dwell_context_stream(context, &out_stream); });
    return out_stream;
  });
  define(module, "order_after", +[](uint64_t context, uint64_t stream) {
    call([&] { return dwell_order_after(context, stream); });
  });
  define(module, "order_before", +[](uint64_t context, uint64_t stream) {
    call([&] { return dwell_order_before(context, stream); });
  });
  define(module, "timer_create", +[](uint64_t context) {
    uint64_t out{};
    call([&] { return dwell_timer_create(context, &out); });
    return out;
  });
  define(module, "timer_start", +[](uint64_t timer) {
    call([&] { return dwell_timer_start(timer); });
  });
  define(module, "timer_stop", +[](uint64_t timer) {
    call([&] { return dwell_timer_stop(timer); });
  });
  define(module, "timer_elapsed", +[](uint64_t timer) {
    double out_milliseconds{};
    call([&] { return dwell_timer_elapsed(timer, &out_milliseconds); });
    return out_milliseconds;
  });
}
