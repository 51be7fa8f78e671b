/* Generated from dwell.h by scripts/generate_labview.py. Do not edit. */
/* clang-format off */
#include "kit.h"

KitSample kit_sample(int32_t type) {
  switch (type) {
    case DWELL_U8: return (KitSample){"u8", sizeof(uint8_t)};
    case DWELL_U16: return (KitSample){"u16", sizeof(uint16_t)};
    case DWELL_I16: return (KitSample){"i16", sizeof(int16_t)};
    case DWELL_I32: return (KitSample){"i32", sizeof(int32_t)};
    case DWELL_U32: return (KitSample){"u32", sizeof(uint32_t)};
    case DWELL_F32: return (KitSample){"f32", sizeof(float)};
    case DWELL_F64: return (KitSample){"f64", sizeof(double)};
    case DWELL_I8: return (KitSample){"i8", sizeof(int8_t)};
    case DWELL_F16: return (KitSample){"f16", sizeof(uint16_t)};
    case DWELL_I64: return (KitSample){"i64", sizeof(int64_t)};
    default: return (KitSample){"", 0};
  }
}

int32_t dwell_lv_version(int32_t* out_major, int32_t* out_minor, int32_t* out_patch, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_version(out_major, out_minor, out_patch), message, message_bytes);
}

int32_t dwell_lv_set_interrupt_check(uint64_t function, uint64_t argument, char* message, int32_t message_bytes) {
  return kit_reply(dwell_set_interrupt_check(function, argument), message, message_bytes);
}

int32_t dwell_lv_set_label(uint64_t any, const char* label, char* message, int32_t message_bytes) {
  return kit_reply(dwell_set_label(any, label), message, message_bytes);
}

int32_t dwell_lv_live_objects(uint64_t context, char* text, int64_t text_bytes, int64_t* out_bytes, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_live_objects(context, text, text_bytes, out_bytes), message, message_bytes);
}

int32_t dwell_lv_device_count(int32_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_device_count(out), message, message_bytes);
}

int32_t dwell_lv_device_info(int32_t index, const char* key, char* text, int64_t text_bytes, int64_t* out_bytes,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_device_info(index, key, text, text_bytes, out_bytes), message, message_bytes);
}

int32_t dwell_lv_operator_count(int32_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_operator_count(out), message, message_bytes);
}

int32_t dwell_lv_operator_info(int32_t index, const char* key, char* text, int64_t text_bytes, int64_t* out_bytes,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_operator_info(index, key, text, text_bytes, out_bytes), message, message_bytes);
}

int32_t dwell_lv_context_info(uint64_t context, const char* key, char* text, int64_t text_bytes, int64_t* out_bytes,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_context_info(context, key, text, text_bytes, out_bytes), message, message_bytes);
}

int32_t dwell_lv_sync(uint64_t context, char* message, int32_t message_bytes) {
  return kit_reply(dwell_sync(context), message, message_bytes);
}

int32_t dwell_lv_counter(uint64_t context, const char* name, int64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_counter(context, name, out), message, message_bytes);
}

int32_t dwell_lv_pool_set_cap(uint64_t context, int64_t bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pool_set_cap(context, bytes), message, message_bytes);
}

int32_t dwell_lv_pool_trim(uint64_t context, int64_t keep_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pool_trim(context, keep_bytes), message, message_bytes);
}

int32_t dwell_lv_buffer_create(uint64_t context, int32_t type, int64_t width, int64_t height, int32_t channels,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_buffer_create(context, type, width, height, channels, out), message, message_bytes);
}

int32_t dwell_lv_buffer_view(uint64_t parent, int64_t x, int64_t y, int64_t width, int64_t height, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_buffer_view(parent, x, y, width, height, out), message, message_bytes);
}

int32_t dwell_lv_buffer_shape(uint64_t buffer, int32_t* out_type, int64_t* out_width, int64_t* out_height,
      int32_t* out_channels, char* message, int32_t message_bytes) {
  return kit_reply(dwell_buffer_shape(buffer, out_type, out_width, out_height, out_channels), message, message_bytes);
}

int32_t dwell_lv_upload_u8(uint64_t buffer, const uint8_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_upload(buffer, DWELL_U8, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_upload_u16(uint64_t buffer, const uint16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_upload(buffer, DWELL_U16, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_upload_i16(uint64_t buffer, const int16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_upload(buffer, DWELL_I16, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_upload_i32(uint64_t buffer, const int32_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_upload(buffer, DWELL_I32, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_upload_u32(uint64_t buffer, const uint32_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_upload(buffer, DWELL_U32, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_upload_f32(uint64_t buffer, const float host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_upload(buffer, DWELL_F32, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_upload_f64(uint64_t buffer, const double host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_upload(buffer, DWELL_F64, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_upload_i8(uint64_t buffer, const int8_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_upload(buffer, DWELL_I8, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_upload_f16(uint64_t buffer, const uint16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_upload(buffer, DWELL_F16, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_upload_i64(uint64_t buffer, const int64_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_upload(buffer, DWELL_I64, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_download_u8(uint64_t buffer, uint8_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_download(buffer, DWELL_U8, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_download_u16(uint64_t buffer, uint16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_download(buffer, DWELL_U16, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_download_i16(uint64_t buffer, int16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_download(buffer, DWELL_I16, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_download_i32(uint64_t buffer, int32_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_download(buffer, DWELL_I32, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_download_u32(uint64_t buffer, uint32_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_download(buffer, DWELL_U32, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_download_f32(uint64_t buffer, float host[], int64_t host_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_download(buffer, DWELL_F32, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_download_f64(uint64_t buffer, double host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_download(buffer, DWELL_F64, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_download_i8(uint64_t buffer, int8_t host[], int64_t host_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_download(buffer, DWELL_I8, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_download_f16(uint64_t buffer, uint16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_download(buffer, DWELL_F16, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_download_i64(uint64_t buffer, int64_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_download(buffer, DWELL_I64, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_copy(uint64_t src, uint64_t dst, char* message, int32_t message_bytes) {
  return kit_reply(dwell_copy(src, dst), message, message_bytes);
}

int32_t dwell_lv_pipeline_create(uint64_t context, const char* text, uint64_t* out, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_pipeline_create(context, text, out), message, message_bytes);
}

int32_t dwell_lv_pipeline_clone(uint64_t pipeline, uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_clone(pipeline, out), message, message_bytes);
}

int32_t dwell_lv_pipeline_info(uint64_t pipeline, const char* key, char* text, int64_t text_bytes, int64_t* out_bytes,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_info(pipeline, key, text, text_bytes, out_bytes), message, message_bytes);
}

int32_t dwell_lv_pipeline_output_kind(uint64_t pipeline, const char* output, int32_t* out_kind, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_pipeline_output_kind(pipeline, output, out_kind), message, message_bytes);
}

int32_t dwell_lv_pipeline_set(uint64_t pipeline, const char* name, double value, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_set(pipeline, name, value), message, message_bytes);
}

int32_t dwell_lv_pipeline_bind(uint64_t pipeline, const char* name, uint64_t buffer, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_pipeline_bind(pipeline, name, buffer), message, message_bytes);
}

int32_t dwell_lv_pipeline_bind_kernel(uint64_t pipeline, const char* name, uint64_t kernel, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_pipeline_bind_kernel(pipeline, name, kernel), message, message_bytes);
}

int32_t dwell_lv_pipeline_reset_state(uint64_t pipeline, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_reset_state(pipeline), message, message_bytes);
}

int32_t dwell_lv_pipeline_bind_state(uint64_t pipeline, uint64_t buffer, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_bind_state(pipeline, buffer), message, message_bytes);
}

int32_t dwell_lv_pipeline_prepare(uint64_t pipeline, int32_t type, int64_t width, int64_t height, int32_t channels,
      const char* output, int32_t* out_type, int64_t* out_width, int64_t* out_height, int32_t* out_channels,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_prepare(pipeline, type, width, height, channels, output, out_type, out_width,
      out_height, out_channels), message, message_bytes);
}

int32_t dwell_lv_pipeline_explain(uint64_t pipeline, int32_t type, int64_t width, int64_t height, int32_t channels,
      int32_t with_source, char* text, int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_explain(pipeline, type, width, height, channels, with_source, text, text_bytes,
      out_bytes), message, message_bytes);
}

int32_t dwell_lv_run(uint64_t pipeline, uint64_t src, uint64_t dst, char* message, int32_t message_bytes) {
  return kit_reply(dwell_run(pipeline, src, dst), message, message_bytes);
}

int32_t dwell_lv_process_u8_to_u8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint8_t src[], int64_t src_count, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u8_to_u16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint8_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u8_to_i16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint8_t src[], int64_t src_count, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u8_to_i32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint8_t src[], int64_t src_count, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u8_to_u32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint8_t src[], int64_t src_count, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u8_to_f32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint8_t src[], int64_t src_count, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u8_to_f64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint8_t src[], int64_t src_count, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u8_to_i8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint8_t src[], int64_t src_count, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u8_to_f16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint8_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u8_to_i64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint8_t src[], int64_t src_count, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u16_to_u8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u16_to_u16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message,
      int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u16_to_i16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u16_to_i32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u16_to_u32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, uint32_t dst[], int64_t dst_count, char* message,
      int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u16_to_f32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u16_to_f64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u16_to_i8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u16_to_f16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message,
      int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u16_to_i64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i16_to_u8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int16_t src[], int64_t src_count, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i16_to_u16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int16_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i16_to_i16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int16_t src[], int64_t src_count, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i16_to_i32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int16_t src[], int64_t src_count, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i16_to_u32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int16_t src[], int64_t src_count, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i16_to_f32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int16_t src[], int64_t src_count, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i16_to_f64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int16_t src[], int64_t src_count, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i16_to_i8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int16_t src[], int64_t src_count, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i16_to_f16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int16_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i16_to_i64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int16_t src[], int64_t src_count, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i32_to_u8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int32_t src[], int64_t src_count, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i32_to_u16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int32_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i32_to_i16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int32_t src[], int64_t src_count, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i32_to_i32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int32_t src[], int64_t src_count, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i32_to_u32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int32_t src[], int64_t src_count, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i32_to_f32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int32_t src[], int64_t src_count, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i32_to_f64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int32_t src[], int64_t src_count, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i32_to_i8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int32_t src[], int64_t src_count, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i32_to_f16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int32_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i32_to_i64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int32_t src[], int64_t src_count, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u32_to_u8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint32_t src[], int64_t src_count, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u32_to_u16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint32_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message,
      int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u32_to_i16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint32_t src[], int64_t src_count, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u32_to_i32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint32_t src[], int64_t src_count, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u32_to_u32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint32_t src[], int64_t src_count, uint32_t dst[], int64_t dst_count, char* message,
      int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u32_to_f32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint32_t src[], int64_t src_count, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u32_to_f64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint32_t src[], int64_t src_count, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u32_to_i8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint32_t src[], int64_t src_count, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u32_to_f16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint32_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message,
      int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_u32_to_i64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint32_t src[], int64_t src_count, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_U32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f32_to_u8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const float src[], int64_t src_count, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f32_to_u16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const float src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f32_to_i16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const float src[], int64_t src_count, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f32_to_i32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const float src[], int64_t src_count, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f32_to_u32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const float src[], int64_t src_count, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f32_to_f32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const float src[], int64_t src_count, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f32_to_f64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const float src[], int64_t src_count, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f32_to_i8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const float src[], int64_t src_count, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f32_to_f16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const float src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f32_to_i64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const float src[], int64_t src_count, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F32, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f64_to_u8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const double src[], int64_t src_count, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f64_to_u16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const double src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f64_to_i16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const double src[], int64_t src_count, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f64_to_i32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const double src[], int64_t src_count, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f64_to_u32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const double src[], int64_t src_count, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f64_to_f32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const double src[], int64_t src_count, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f64_to_f64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const double src[], int64_t src_count, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f64_to_i8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const double src[], int64_t src_count, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f64_to_f16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const double src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f64_to_i64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const double src[], int64_t src_count, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i8_to_u8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int8_t src[], int64_t src_count, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i8_to_u16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int8_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i8_to_i16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int8_t src[], int64_t src_count, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i8_to_i32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int8_t src[], int64_t src_count, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i8_to_u32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int8_t src[], int64_t src_count, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i8_to_f32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int8_t src[], int64_t src_count, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i8_to_f64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int8_t src[], int64_t src_count, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i8_to_i8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int8_t src[], int64_t src_count, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i8_to_f16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int8_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i8_to_i64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int8_t src[], int64_t src_count, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I8, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f16_to_u8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f16_to_u16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message,
      int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f16_to_i16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f16_to_i32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f16_to_u32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, uint32_t dst[], int64_t dst_count, char* message,
      int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f16_to_f32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f16_to_f64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f16_to_i8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f16_to_f16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message,
      int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_f16_to_i64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const uint16_t src[], int64_t src_count, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_F16, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i64_to_u8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int64_t src[], int64_t src_count, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i64_to_u16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int64_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i64_to_i16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int64_t src[], int64_t src_count, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i64_to_i32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int64_t src[], int64_t src_count, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i64_to_u32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int64_t src[], int64_t src_count, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_U32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i64_to_f32(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int64_t src[], int64_t src_count, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F32,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i64_to_f64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int64_t src[], int64_t src_count, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i64_to_i8(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int64_t src[], int64_t src_count, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I8,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i64_to_f16(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int64_t src[], int64_t src_count, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_F16,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_process_i64_to_i64(uint64_t pipeline, int64_t width, int64_t height, int32_t channels,
      const int64_t src[], int64_t src_count, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  return kit_process(pipeline, DWELL_I64, width, height, channels, src, kit_bytes(src_count, sizeof *src), 0, DWELL_I64,
      dst, kit_bytes(dst_count, sizeof *dst), 0, message, message_bytes);
}

int32_t dwell_lv_bundle_compile(const char* text, const char* inputs, const char* architectures, const char* path,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_compile(text, inputs, architectures, path), message, message_bytes);
}

int32_t dwell_lv_bundle_info(const char* path, const char* key, char* text, int64_t text_bytes, int64_t* out_bytes,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info(path, key, text, text_bytes, out_bytes), message, message_bytes);
}

int32_t dwell_lv_bundle_info_bytes_u8(const uint8_t host[], int64_t host_count, const char* key, char* text,
      int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info_bytes(host, kit_bytes(host_count, sizeof *host), key, text, text_bytes, out_bytes),
      message, message_bytes);
}

int32_t dwell_lv_bundle_info_bytes_u16(const uint16_t host[], int64_t host_count, const char* key, char* text,
      int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info_bytes(host, kit_bytes(host_count, sizeof *host), key, text, text_bytes, out_bytes),
      message, message_bytes);
}

int32_t dwell_lv_bundle_info_bytes_i16(const int16_t host[], int64_t host_count, const char* key, char* text,
      int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info_bytes(host, kit_bytes(host_count, sizeof *host), key, text, text_bytes, out_bytes),
      message, message_bytes);
}

int32_t dwell_lv_bundle_info_bytes_i32(const int32_t host[], int64_t host_count, const char* key, char* text,
      int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info_bytes(host, kit_bytes(host_count, sizeof *host), key, text, text_bytes, out_bytes),
      message, message_bytes);
}

int32_t dwell_lv_bundle_info_bytes_u32(const uint32_t host[], int64_t host_count, const char* key, char* text,
      int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info_bytes(host, kit_bytes(host_count, sizeof *host), key, text, text_bytes, out_bytes),
      message, message_bytes);
}

int32_t dwell_lv_bundle_info_bytes_f32(const float host[], int64_t host_count, const char* key, char* text,
      int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info_bytes(host, kit_bytes(host_count, sizeof *host), key, text, text_bytes, out_bytes),
      message, message_bytes);
}

int32_t dwell_lv_bundle_info_bytes_f64(const double host[], int64_t host_count, const char* key, char* text,
      int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info_bytes(host, kit_bytes(host_count, sizeof *host), key, text, text_bytes, out_bytes),
      message, message_bytes);
}

int32_t dwell_lv_bundle_info_bytes_i8(const int8_t host[], int64_t host_count, const char* key, char* text,
      int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info_bytes(host, kit_bytes(host_count, sizeof *host), key, text, text_bytes, out_bytes),
      message, message_bytes);
}

int32_t dwell_lv_bundle_info_bytes_f16(const uint16_t host[], int64_t host_count, const char* key, char* text,
      int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info_bytes(host, kit_bytes(host_count, sizeof *host), key, text, text_bytes, out_bytes),
      message, message_bytes);
}

int32_t dwell_lv_bundle_info_bytes_i64(const int64_t host[], int64_t host_count, const char* key, char* text,
      int64_t text_bytes, int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_bundle_info_bytes(host, kit_bytes(host_count, sizeof *host), key, text, text_bytes, out_bytes),
      message, message_bytes);
}

int32_t dwell_lv_pipeline_load(uint64_t context, const char* path, uint64_t* out, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load(context, path, out), message, message_bytes);
}

int32_t dwell_lv_pipeline_load_bytes_u8(uint64_t context, const uint8_t host[], int64_t host_count, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load_bytes(context, host, kit_bytes(host_count, sizeof *host), out), message,
      message_bytes);
}

int32_t dwell_lv_pipeline_load_bytes_u16(uint64_t context, const uint16_t host[], int64_t host_count, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load_bytes(context, host, kit_bytes(host_count, sizeof *host), out), message,
      message_bytes);
}

int32_t dwell_lv_pipeline_load_bytes_i16(uint64_t context, const int16_t host[], int64_t host_count, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load_bytes(context, host, kit_bytes(host_count, sizeof *host), out), message,
      message_bytes);
}

int32_t dwell_lv_pipeline_load_bytes_i32(uint64_t context, const int32_t host[], int64_t host_count, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load_bytes(context, host, kit_bytes(host_count, sizeof *host), out), message,
      message_bytes);
}

int32_t dwell_lv_pipeline_load_bytes_u32(uint64_t context, const uint32_t host[], int64_t host_count, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load_bytes(context, host, kit_bytes(host_count, sizeof *host), out), message,
      message_bytes);
}

int32_t dwell_lv_pipeline_load_bytes_f32(uint64_t context, const float host[], int64_t host_count, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load_bytes(context, host, kit_bytes(host_count, sizeof *host), out), message,
      message_bytes);
}

int32_t dwell_lv_pipeline_load_bytes_f64(uint64_t context, const double host[], int64_t host_count, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load_bytes(context, host, kit_bytes(host_count, sizeof *host), out), message,
      message_bytes);
}

int32_t dwell_lv_pipeline_load_bytes_i8(uint64_t context, const int8_t host[], int64_t host_count, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load_bytes(context, host, kit_bytes(host_count, sizeof *host), out), message,
      message_bytes);
}

int32_t dwell_lv_pipeline_load_bytes_f16(uint64_t context, const uint16_t host[], int64_t host_count, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load_bytes(context, host, kit_bytes(host_count, sizeof *host), out), message,
      message_bytes);
}

int32_t dwell_lv_pipeline_load_bytes_i64(uint64_t context, const int64_t host[], int64_t host_count, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_load_bytes(context, host, kit_bytes(host_count, sizeof *host), out), message,
      message_bytes);
}

int32_t dwell_lv_pinned_create(uint64_t context, int64_t bytes, uint64_t* out, uint64_t* out_address, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_pinned_create(context, bytes, out, out_address), message, message_bytes);
}

int32_t dwell_lv_pinned_register(uint64_t context, uint64_t host, int64_t host_bytes, uint64_t* out, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_pinned_register(context, kit_pointer(host), host_bytes, out), message, message_bytes);
}

int32_t dwell_lv_feed_create(uint64_t pipeline, int32_t type, int64_t width, int64_t height, int32_t channels,
      int32_t depth, uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_feed_create(pipeline, type, width, height, channels, depth, out), message, message_bytes);
}

int32_t dwell_lv_feed_set_when_full(uint64_t feed, int32_t policy, char* message, int32_t message_bytes) {
  return kit_reply(dwell_feed_set_when_full(feed, policy), message, message_bytes);
}

int32_t dwell_lv_feed_push_u8(uint64_t* instance, uint64_t feed, const uint8_t host[], int64_t host_count, int64_t tag,
      int32_t timeout_ms, char* message, int32_t message_bytes) {
  return kit_feed_push(instance, feed, DWELL_U8, host, kit_bytes(host_count, sizeof *host), 0, tag, timeout_ms, message,
      message_bytes);
}

int32_t dwell_lv_feed_push_u16(uint64_t* instance, uint64_t feed, const uint16_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  return kit_feed_push(instance, feed, DWELL_U16, host, kit_bytes(host_count, sizeof *host), 0, tag, timeout_ms,
      message, message_bytes);
}

int32_t dwell_lv_feed_push_i16(uint64_t* instance, uint64_t feed, const int16_t host[], int64_t host_count, int64_t tag,
      int32_t timeout_ms, char* message, int32_t message_bytes) {
  return kit_feed_push(instance, feed, DWELL_I16, host, kit_bytes(host_count, sizeof *host), 0, tag, timeout_ms,
      message, message_bytes);
}

int32_t dwell_lv_feed_push_i32(uint64_t* instance, uint64_t feed, const int32_t host[], int64_t host_count, int64_t tag,
      int32_t timeout_ms, char* message, int32_t message_bytes) {
  return kit_feed_push(instance, feed, DWELL_I32, host, kit_bytes(host_count, sizeof *host), 0, tag, timeout_ms,
      message, message_bytes);
}

int32_t dwell_lv_feed_push_u32(uint64_t* instance, uint64_t feed, const uint32_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  return kit_feed_push(instance, feed, DWELL_U32, host, kit_bytes(host_count, sizeof *host), 0, tag, timeout_ms,
      message, message_bytes);
}

int32_t dwell_lv_feed_push_f32(uint64_t* instance, uint64_t feed, const float host[], int64_t host_count, int64_t tag,
      int32_t timeout_ms, char* message, int32_t message_bytes) {
  return kit_feed_push(instance, feed, DWELL_F32, host, kit_bytes(host_count, sizeof *host), 0, tag, timeout_ms,
      message, message_bytes);
}

int32_t dwell_lv_feed_push_f64(uint64_t* instance, uint64_t feed, const double host[], int64_t host_count, int64_t tag,
      int32_t timeout_ms, char* message, int32_t message_bytes) {
  return kit_feed_push(instance, feed, DWELL_F64, host, kit_bytes(host_count, sizeof *host), 0, tag, timeout_ms,
      message, message_bytes);
}

int32_t dwell_lv_feed_push_i8(uint64_t* instance, uint64_t feed, const int8_t host[], int64_t host_count, int64_t tag,
      int32_t timeout_ms, char* message, int32_t message_bytes) {
  return kit_feed_push(instance, feed, DWELL_I8, host, kit_bytes(host_count, sizeof *host), 0, tag, timeout_ms, message,
      message_bytes);
}

int32_t dwell_lv_feed_push_f16(uint64_t* instance, uint64_t feed, const uint16_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  return kit_feed_push(instance, feed, DWELL_F16, host, kit_bytes(host_count, sizeof *host), 0, tag, timeout_ms,
      message, message_bytes);
}

int32_t dwell_lv_feed_push_i64(uint64_t* instance, uint64_t feed, const int64_t host[], int64_t host_count, int64_t tag,
      int32_t timeout_ms, char* message, int32_t message_bytes) {
  return kit_feed_push(instance, feed, DWELL_I64, host, kit_bytes(host_count, sizeof *host), 0, tag, timeout_ms,
      message, message_bytes);
}

int32_t dwell_lv_feed_submit(uint64_t feed, uint64_t address, int64_t tag, char* message, int32_t message_bytes) {
  return kit_reply(dwell_feed_submit(feed, address, tag), message, message_bytes);
}

int32_t dwell_lv_feed_cancel(uint64_t feed, uint64_t address, char* message, int32_t message_bytes) {
  return kit_reply(dwell_feed_cancel(feed, address), message, message_bytes);
}

int32_t dwell_lv_feed_finish(uint64_t feed, char* message, int32_t message_bytes) {
  return kit_reply(dwell_feed_finish(feed), message, message_bytes);
}

int32_t dwell_lv_feed_read_u8(uint64_t feed, const char* output, uint8_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_feed_read(feed, output, DWELL_U8, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_feed_read_u16(uint64_t feed, const char* output, uint16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_feed_read(feed, output, DWELL_U16, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_feed_read_i16(uint64_t feed, const char* output, int16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_feed_read(feed, output, DWELL_I16, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_feed_read_i32(uint64_t feed, const char* output, int32_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_feed_read(feed, output, DWELL_I32, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_feed_read_u32(uint64_t feed, const char* output, uint32_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_feed_read(feed, output, DWELL_U32, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_feed_read_f32(uint64_t feed, const char* output, float host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_feed_read(feed, output, DWELL_F32, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_feed_read_f64(uint64_t feed, const char* output, double host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_feed_read(feed, output, DWELL_F64, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_feed_read_i8(uint64_t feed, const char* output, int8_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_feed_read(feed, output, DWELL_I8, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_feed_read_f16(uint64_t feed, const char* output, uint16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_feed_read(feed, output, DWELL_F16, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_feed_read_i64(uint64_t feed, const char* output, int64_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_feed_read(feed, output, DWELL_I64, host, kit_bytes(host_count, sizeof *host), 0), message,
      message_bytes);
}

int32_t dwell_lv_feed_borrow(uint64_t feed, const char* output, uint64_t* out_address, int64_t* out_bytes,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_feed_borrow(feed, output, out_address, out_bytes), message, message_bytes);
}

int32_t dwell_lv_feed_counter(uint64_t feed, const char* name, int64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_feed_counter(feed, name, out), message, message_bytes);
}

int32_t dwell_lv_buffer_create_array(uint64_t context, int32_t type, const char* axes, const int64_t extents[],
      int32_t rank, uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_buffer_create_array(context, type, axes, extents, rank, out), message, message_bytes);
}

int32_t dwell_lv_buffer_view_array(uint64_t parent, const char* axes, const int64_t starts[], const int64_t extents[],
      int32_t rank, uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_buffer_view_array(parent, axes, starts, extents, rank, out), message, message_bytes);
}

int32_t dwell_lv_buffer_wrap_array(uint64_t context, uint64_t address, int32_t type, const char* axes,
      const int64_t extents[], const int64_t strides[], int32_t strides_count, int32_t rank, uint64_t* out,
      char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_buffer_wrap_array(context, address, type, axes, extents, strides_count == 0 ? NULL : strides,
      rank, out), message, message_bytes);
}

int32_t dwell_lv_buffer_shape_array(uint64_t buffer, int32_t* out_type, char* out_axes, int64_t out_axes_bytes,
      int64_t out_extents[], int64_t out_strides[], int32_t room, char* message, int32_t message_bytes) {
  return kit_reply(dwell_buffer_shape_array(buffer, out_type, out_axes, out_axes_bytes, out_extents, out_strides, room),
      message, message_bytes);
}

int32_t dwell_lv_upload_array_u8(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, const uint8_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_upload_array(buffer, DWELL_U8, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_upload_array_u16(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, const uint16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_upload_array(buffer, DWELL_U16, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_upload_array_i16(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, const int16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_upload_array(buffer, DWELL_I16, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_upload_array_i32(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, const int32_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_upload_array(buffer, DWELL_I32, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_upload_array_u32(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, const uint32_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_upload_array(buffer, DWELL_U32, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_upload_array_f32(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, const float host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_upload_array(buffer, DWELL_F32, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_upload_array_f64(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, const double host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_upload_array(buffer, DWELL_F64, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_upload_array_i8(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, const int8_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_upload_array(buffer, DWELL_I8, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_upload_array_f16(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, const uint16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_upload_array(buffer, DWELL_F16, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_upload_array_i64(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, const int64_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_upload_array(buffer, DWELL_I64, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_download_array_u8(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, uint8_t host[], int64_t host_count, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_download_array(buffer, DWELL_U8, axes, extents, strides_count == 0 ? NULL : strides, rank,
      host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_download_array_u16(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, uint16_t host[], int64_t host_count, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_download_array(buffer, DWELL_U16, axes, extents, strides_count == 0 ? NULL : strides, rank,
      host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_download_array_i16(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, int16_t host[], int64_t host_count, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_download_array(buffer, DWELL_I16, axes, extents, strides_count == 0 ? NULL : strides, rank,
      host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_download_array_i32(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, int32_t host[], int64_t host_count, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_download_array(buffer, DWELL_I32, axes, extents, strides_count == 0 ? NULL : strides, rank,
      host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_download_array_u32(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, uint32_t host[], int64_t host_count, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_download_array(buffer, DWELL_U32, axes, extents, strides_count == 0 ? NULL : strides, rank,
      host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_download_array_f32(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, float host[], int64_t host_count, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_download_array(buffer, DWELL_F32, axes, extents, strides_count == 0 ? NULL : strides, rank,
      host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_download_array_f64(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, double host[], int64_t host_count, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_download_array(buffer, DWELL_F64, axes, extents, strides_count == 0 ? NULL : strides, rank,
      host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_download_array_i8(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, int8_t host[], int64_t host_count, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_download_array(buffer, DWELL_I8, axes, extents, strides_count == 0 ? NULL : strides, rank,
      host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_download_array_f16(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, uint16_t host[], int64_t host_count, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_download_array(buffer, DWELL_F16, axes, extents, strides_count == 0 ? NULL : strides, rank,
      host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_download_array_i64(uint64_t buffer, const char* axes, const int64_t extents[], const int64_t strides[],
      int32_t strides_count, int32_t rank, int64_t host[], int64_t host_count, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_download_array(buffer, DWELL_I64, axes, extents, strides_count == 0 ? NULL : strides, rank,
      host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_pipeline_prepare_array(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      int32_t rank, const char* dst_axes, const char* output, int32_t* out_type, char* out_axes, int64_t out_axes_bytes,
      int64_t out_extents[], int32_t room, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_prepare_array(pipeline, type, axes, extents, rank, dst_axes, output, out_type,
      out_axes, out_axes_bytes, out_extents, room), message, message_bytes);
}

int32_t dwell_lv_pipeline_explain_array(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      int32_t rank, const char* dst_axes, int32_t with_source, char* text, int64_t text_bytes, int64_t* out_bytes,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_explain_array(pipeline, type, axes, extents, rank, dst_axes, with_source, text,
      text_bytes, out_bytes), message, message_bytes);
}

int32_t dwell_lv_process_array_u8_to_u8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u8_to_u16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u8_to_i16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u8_to_i32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u8_to_u32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u8_to_f32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u8_to_f64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u8_to_i8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u8_to_f16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u8_to_i64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u16_to_u8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u16_to_u16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u16_to_i16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u16_to_i32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u16_to_u32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u16_to_f32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u16_to_f64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u16_to_i8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u16_to_f16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u16_to_i64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i16_to_u8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i16_to_u16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i16_to_i16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i16_to_i32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i16_to_u32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i16_to_f32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i16_to_f64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i16_to_i8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i16_to_f16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i16_to_i64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i32_to_u8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i32_to_u16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i32_to_i16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i32_to_i32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i32_to_u32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i32_to_f32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i32_to_f64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i32_to_i8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i32_to_f16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i32_to_i64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u32_to_u8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u32_to_u16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u32_to_i16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u32_to_i32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u32_to_u32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u32_to_f32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u32_to_f64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u32_to_i8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u32_to_f16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_u32_to_i64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_U32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f32_to_u8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f32_to_u16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f32_to_i16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f32_to_i32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f32_to_u32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f32_to_f32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f32_to_f64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f32_to_i8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f32_to_f16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f32_to_i64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F32, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f64_to_u8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f64_to_u16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f64_to_i16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f64_to_i32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f64_to_u32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f64_to_f32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f64_to_f64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f64_to_i8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f64_to_f16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f64_to_i64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i8_to_u8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i8_to_u16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i8_to_i16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i8_to_i32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i8_to_u32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i8_to_f32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i8_to_f64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i8_to_i8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i8_to_f16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i8_to_i64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I8, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f16_to_u8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f16_to_u16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f16_to_i16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f16_to_i32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f16_to_u32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f16_to_f32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f16_to_f64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f16_to_i8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f16_to_f16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_f16_to_i64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_F16, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i64_to_u8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i64_to_u16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i64_to_i16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i64_to_i32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i64_to_u32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint32_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_U32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i64_to_f32(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, float dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F32, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i64_to_f64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, double dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i64_to_i8(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int8_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I8, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i64_to_f16(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, uint16_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_F16, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_process_array_i64_to_i64(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t src[], int64_t src_count,
      const char* dst_axes, const int64_t dst_extents[], const int64_t dst_strides[], int32_t dst_strides_count,
      int32_t dst_rank, int64_t dst[], int64_t dst_count, char* message, int32_t message_bytes) {
  if (kit_refuses_source(DWELL_I64, type, axes, extents, rank, message, message_bytes)) return DWELL_ERROR_TYPE;
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  if (kit_refuses_strides("dst_strides", dst_strides_count, dst_rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_process_array(pipeline, type, axes, extents, strides_count == 0 ? NULL : strides, rank, src,
      kit_bytes(src_count, sizeof *src), DWELL_I64, dst_axes, dst_extents, dst_strides_count == 0 ? NULL : dst_strides,
      dst_rank, dst, kit_bytes(dst_count, sizeof *dst)), message, message_bytes);
}

int32_t dwell_lv_feed_create_array(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      int32_t rank, const char* dst_axes, int32_t depth, uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_feed_create_array(pipeline, type, axes, extents, rank, dst_axes, depth, out), message,
      message_bytes);
}

int32_t dwell_lv_feed_push_array_u8(uint64_t* instance, uint64_t feed, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint8_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_feed_push_array(instance, feed, DWELL_U8, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host), tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_push_array_u16(uint64_t* instance, uint64_t feed, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_feed_push_array(instance, feed, DWELL_U16, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host), tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_push_array_i16(uint64_t* instance, uint64_t feed, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int16_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_feed_push_array(instance, feed, DWELL_I16, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host), tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_push_array_i32(uint64_t* instance, uint64_t feed, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int32_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_feed_push_array(instance, feed, DWELL_I32, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host), tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_push_array_u32(uint64_t* instance, uint64_t feed, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint32_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_feed_push_array(instance, feed, DWELL_U32, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host), tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_push_array_f32(uint64_t* instance, uint64_t feed, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const float host[], int64_t host_count, int64_t tag,
      int32_t timeout_ms, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_feed_push_array(instance, feed, DWELL_F32, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host), tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_push_array_f64(uint64_t* instance, uint64_t feed, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const double host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_feed_push_array(instance, feed, DWELL_F64, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host), tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_push_array_i8(uint64_t* instance, uint64_t feed, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int8_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_feed_push_array(instance, feed, DWELL_I8, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host), tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_push_array_f16(uint64_t* instance, uint64_t feed, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const uint16_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_feed_push_array(instance, feed, DWELL_F16, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host), tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_push_array_i64(uint64_t* instance, uint64_t feed, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, const int64_t host[], int64_t host_count,
      int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_feed_push_array(instance, feed, DWELL_I64, axes, extents, strides_count == 0 ? NULL : strides, rank, host,
      kit_bytes(host_count, sizeof *host), tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_read_array_u8(uint64_t feed, const char* output, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, uint8_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_feed_read_array(feed, output, DWELL_U8, axes, extents, strides_count == 0 ? NULL : strides,
      rank, host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_feed_read_array_u16(uint64_t feed, const char* output, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, uint16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_feed_read_array(feed, output, DWELL_U16, axes, extents, strides_count == 0 ? NULL : strides,
      rank, host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_feed_read_array_i16(uint64_t feed, const char* output, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, int16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_feed_read_array(feed, output, DWELL_I16, axes, extents, strides_count == 0 ? NULL : strides,
      rank, host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_feed_read_array_i32(uint64_t feed, const char* output, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, int32_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_feed_read_array(feed, output, DWELL_I32, axes, extents, strides_count == 0 ? NULL : strides,
      rank, host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_feed_read_array_u32(uint64_t feed, const char* output, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, uint32_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_feed_read_array(feed, output, DWELL_U32, axes, extents, strides_count == 0 ? NULL : strides,
      rank, host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_feed_read_array_f32(uint64_t feed, const char* output, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, float host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_feed_read_array(feed, output, DWELL_F32, axes, extents, strides_count == 0 ? NULL : strides,
      rank, host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_feed_read_array_f64(uint64_t feed, const char* output, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, double host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_feed_read_array(feed, output, DWELL_F64, axes, extents, strides_count == 0 ? NULL : strides,
      rank, host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_feed_read_array_i8(uint64_t feed, const char* output, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, int8_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_feed_read_array(feed, output, DWELL_I8, axes, extents, strides_count == 0 ? NULL : strides,
      rank, host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_feed_read_array_f16(uint64_t feed, const char* output, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, uint16_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_feed_read_array(feed, output, DWELL_F16, axes, extents, strides_count == 0 ? NULL : strides,
      rank, host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_feed_read_array_i64(uint64_t feed, const char* output, const char* axes, const int64_t extents[],
      const int64_t strides[], int32_t strides_count, int32_t rank, int64_t host[], int64_t host_count, char* message,
      int32_t message_bytes) {
  if (kit_refuses_strides("strides", strides_count, rank, message, message_bytes)) return DWELL_ERROR_SIZE;
  return kit_reply(dwell_feed_read_array(feed, output, DWELL_I64, axes, extents, strides_count == 0 ? NULL : strides,
      rank, host, kit_bytes(host_count, sizeof *host)), message, message_bytes);
}

int32_t dwell_lv_pipeline_declare_input(uint64_t pipeline, const char* name, int32_t type, const char* axes,
      const int64_t extents[], int32_t rank, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_declare_input(pipeline, name, type, axes, extents, rank), message, message_bytes);
}

int32_t dwell_lv_pipeline_plan_output(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      int32_t rank, const char* dst_axes, const char* output, int32_t* out_type, char* out_axes, int64_t out_axes_bytes,
      int64_t out_extents[], int32_t room, int32_t* out_aligned, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_plan_output(pipeline, type, axes, extents, rank, dst_axes, output, out_type, out_axes,
      out_axes_bytes, out_extents, room, out_aligned), message, message_bytes);
}

int32_t dwell_lv_pipeline_plan_reach(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      int32_t rank, const char* axis, int64_t* out_before, int64_t* out_after, char* text, int64_t text_bytes,
      int64_t* out_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_plan_reach(pipeline, type, axes, extents, rank, axis, out_before, out_after, text,
      text_bytes, out_bytes), message, message_bytes);
}

int32_t dwell_lv_pipeline_plan_input(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      int32_t rank, const char* name, const char* axis, int32_t* out_by_pixel, int32_t* out_as_whole, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_pipeline_plan_input(pipeline, type, axes, extents, rank, name, axis, out_by_pixel,
      out_as_whole), message, message_bytes);
}

int32_t dwell_lv_pipeline_plan_pixel(uint64_t pipeline, int32_t type, const char* axes, const int64_t extents[],
      int32_t rank, const char* output, double* out_width, double* out_height, int32_t* out_transposed,
      int32_t* out_counted, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_plan_pixel(pipeline, type, axes, extents, rank, output, out_width, out_height,
      out_transposed, out_counted), message, message_bytes);
}

int32_t dwell_lv_pipeline_list_objects(uint64_t pipeline, const char* output, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_list_objects(pipeline, output), message, message_bytes);
}

int32_t dwell_lv_pipeline_unlist_objects(uint64_t pipeline, const char* output, char* message, int32_t message_bytes) {
  return kit_reply(dwell_pipeline_unlist_objects(pipeline, output), message, message_bytes);
}

int32_t dwell_lv_objects_read_u8(uint64_t pipeline_or_feed, const char* output, uint8_t host[], int64_t host_count,
      int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read(pipeline_or_feed, output, DWELL_U8, host, kit_bytes(host_count, sizeof *host),
      out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_u16(uint64_t pipeline_or_feed, const char* output, uint16_t host[], int64_t host_count,
      int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read(pipeline_or_feed, output, DWELL_U16, host, kit_bytes(host_count, sizeof *host),
      out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_i16(uint64_t pipeline_or_feed, const char* output, int16_t host[], int64_t host_count,
      int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read(pipeline_or_feed, output, DWELL_I16, host, kit_bytes(host_count, sizeof *host),
      out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_i32(uint64_t pipeline_or_feed, const char* output, int32_t host[], int64_t host_count,
      int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read(pipeline_or_feed, output, DWELL_I32, host, kit_bytes(host_count, sizeof *host),
      out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_u32(uint64_t pipeline_or_feed, const char* output, uint32_t host[], int64_t host_count,
      int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read(pipeline_or_feed, output, DWELL_U32, host, kit_bytes(host_count, sizeof *host),
      out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_f32(uint64_t pipeline_or_feed, const char* output, float host[], int64_t host_count,
      int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read(pipeline_or_feed, output, DWELL_F32, host, kit_bytes(host_count, sizeof *host),
      out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_f64(uint64_t pipeline_or_feed, const char* output, double host[], int64_t host_count,
      int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read(pipeline_or_feed, output, DWELL_F64, host, kit_bytes(host_count, sizeof *host),
      out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_i8(uint64_t pipeline_or_feed, const char* output, int8_t host[], int64_t host_count,
      int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read(pipeline_or_feed, output, DWELL_I8, host, kit_bytes(host_count, sizeof *host),
      out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_f16(uint64_t pipeline_or_feed, const char* output, uint16_t host[], int64_t host_count,
      int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read(pipeline_or_feed, output, DWELL_F16, host, kit_bytes(host_count, sizeof *host),
      out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_i64(uint64_t pipeline_or_feed, const char* output, int64_t host[], int64_t host_count,
      int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read(pipeline_or_feed, output, DWELL_I64, host, kit_bytes(host_count, sizeof *host),
      out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_column_u8(uint64_t pipeline_or_feed, const char* output, const char* column,
      uint8_t host[], int64_t host_count, int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read_column(pipeline_or_feed, output, column, DWELL_U8, host, kit_bytes(host_count,
      sizeof *host), out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_column_u16(uint64_t pipeline_or_feed, const char* output, const char* column,
      uint16_t host[], int64_t host_count, int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read_column(pipeline_or_feed, output, column, DWELL_U16, host, kit_bytes(host_count,
      sizeof *host), out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_column_i16(uint64_t pipeline_or_feed, const char* output, const char* column,
      int16_t host[], int64_t host_count, int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read_column(pipeline_or_feed, output, column, DWELL_I16, host, kit_bytes(host_count,
      sizeof *host), out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_column_i32(uint64_t pipeline_or_feed, const char* output, const char* column,
      int32_t host[], int64_t host_count, int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read_column(pipeline_or_feed, output, column, DWELL_I32, host, kit_bytes(host_count,
      sizeof *host), out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_column_u32(uint64_t pipeline_or_feed, const char* output, const char* column,
      uint32_t host[], int64_t host_count, int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read_column(pipeline_or_feed, output, column, DWELL_U32, host, kit_bytes(host_count,
      sizeof *host), out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_column_f32(uint64_t pipeline_or_feed, const char* output, const char* column,
      float host[], int64_t host_count, int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read_column(pipeline_or_feed, output, column, DWELL_F32, host, kit_bytes(host_count,
      sizeof *host), out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_column_f64(uint64_t pipeline_or_feed, const char* output, const char* column,
      double host[], int64_t host_count, int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read_column(pipeline_or_feed, output, column, DWELL_F64, host, kit_bytes(host_count,
      sizeof *host), out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_column_i8(uint64_t pipeline_or_feed, const char* output, const char* column,
      int8_t host[], int64_t host_count, int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read_column(pipeline_or_feed, output, column, DWELL_I8, host, kit_bytes(host_count,
      sizeof *host), out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_column_f16(uint64_t pipeline_or_feed, const char* output, const char* column,
      uint16_t host[], int64_t host_count, int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read_column(pipeline_or_feed, output, column, DWELL_F16, host, kit_bytes(host_count,
      sizeof *host), out_count), message, message_bytes);
}

int32_t dwell_lv_objects_read_column_i64(uint64_t pipeline_or_feed, const char* output, const char* column,
      int64_t host[], int64_t host_count, int64_t* out_count, char* message, int32_t message_bytes) {
  return kit_reply(dwell_objects_read_column(pipeline_or_feed, output, column, DWELL_I64, host, kit_bytes(host_count,
      sizeof *host), out_count), message, message_bytes);
}

int32_t dwell_lv_kernel_create(uint64_t context, const char* source, const char* name, const char* options,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_create(context, source, name, options, out), message, message_bytes);
}

int32_t dwell_lv_kernel_load_u8(uint64_t context, const uint8_t image[], int64_t image_count, const char* name,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_load(context, image, kit_bytes(image_count, sizeof *image), name, out), message,
      message_bytes);
}

int32_t dwell_lv_kernel_load_u16(uint64_t context, const uint16_t image[], int64_t image_count, const char* name,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_load(context, image, kit_bytes(image_count, sizeof *image), name, out), message,
      message_bytes);
}

int32_t dwell_lv_kernel_load_i16(uint64_t context, const int16_t image[], int64_t image_count, const char* name,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_load(context, image, kit_bytes(image_count, sizeof *image), name, out), message,
      message_bytes);
}

int32_t dwell_lv_kernel_load_i32(uint64_t context, const int32_t image[], int64_t image_count, const char* name,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_load(context, image, kit_bytes(image_count, sizeof *image), name, out), message,
      message_bytes);
}

int32_t dwell_lv_kernel_load_u32(uint64_t context, const uint32_t image[], int64_t image_count, const char* name,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_load(context, image, kit_bytes(image_count, sizeof *image), name, out), message,
      message_bytes);
}

int32_t dwell_lv_kernel_load_f32(uint64_t context, const float image[], int64_t image_count, const char* name,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_load(context, image, kit_bytes(image_count, sizeof *image), name, out), message,
      message_bytes);
}

int32_t dwell_lv_kernel_load_f64(uint64_t context, const double image[], int64_t image_count, const char* name,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_load(context, image, kit_bytes(image_count, sizeof *image), name, out), message,
      message_bytes);
}

int32_t dwell_lv_kernel_load_i8(uint64_t context, const int8_t image[], int64_t image_count, const char* name,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_load(context, image, kit_bytes(image_count, sizeof *image), name, out), message,
      message_bytes);
}

int32_t dwell_lv_kernel_load_f16(uint64_t context, const uint16_t image[], int64_t image_count, const char* name,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_load(context, image, kit_bytes(image_count, sizeof *image), name, out), message,
      message_bytes);
}

int32_t dwell_lv_kernel_load_i64(uint64_t context, const int64_t image[], int64_t image_count, const char* name,
      uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_load(context, image, kit_bytes(image_count, sizeof *image), name, out), message,
      message_bytes);
}

int32_t dwell_lv_kernel_wrap(uint64_t context, uint64_t function, int32_t kind, const char* declaration, uint64_t* out,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_wrap(context, function, kind, declaration, out), message, message_bytes);
}

int32_t dwell_lv_kernel_clone(uint64_t kernel, uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_clone(kernel, out), message, message_bytes);
}

int32_t dwell_lv_kernel_info(uint64_t kernel, const char* key, char* text, int64_t text_bytes, int64_t* out_bytes,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_info(kernel, key, text, text_bytes, out_bytes), message, message_bytes);
}

int32_t dwell_lv_kernel_set_buffer(uint64_t kernel, int32_t index, uint64_t buffer, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_buffer(kernel, index, buffer), message, message_bytes);
}

int32_t dwell_lv_kernel_set_strided_array(uint64_t kernel, int32_t index, uint64_t buffer, const char* axes,
      const int64_t stride_indices[], int32_t rank, int32_t stride_unit, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_strided_array(kernel, index, buffer, axes, stride_indices, rank, stride_unit),
      message, message_bytes);
}

int32_t dwell_lv_kernel_set_strided(uint64_t kernel, int32_t index, uint64_t buffer, int32_t stride_index,
      int32_t stride_unit, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_strided(kernel, index, buffer, stride_index, stride_unit), message, message_bytes);
}

int32_t dwell_lv_kernel_set_null(uint64_t kernel, int32_t index, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_null(kernel, index), message, message_bytes);
}

int32_t dwell_lv_kernel_set_integer(uint64_t kernel, int32_t index, int64_t value, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_integer(kernel, index, value), message, message_bytes);
}

int32_t dwell_lv_kernel_set_real(uint64_t kernel, int32_t index, double value, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_real(kernel, index, value), message, message_bytes);
}

int32_t dwell_lv_kernel_set_bytes_u8(uint64_t kernel, int32_t index, const uint8_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_bytes(kernel, index, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_bytes_u16(uint64_t kernel, int32_t index, const uint16_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_bytes(kernel, index, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_bytes_i16(uint64_t kernel, int32_t index, const int16_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_bytes(kernel, index, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_bytes_i32(uint64_t kernel, int32_t index, const int32_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_bytes(kernel, index, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_bytes_u32(uint64_t kernel, int32_t index, const uint32_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_bytes(kernel, index, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_bytes_f32(uint64_t kernel, int32_t index, const float host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_bytes(kernel, index, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_bytes_f64(uint64_t kernel, int32_t index, const double host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_bytes(kernel, index, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_bytes_i8(uint64_t kernel, int32_t index, const int8_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_bytes(kernel, index, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_bytes_f16(uint64_t kernel, int32_t index, const uint16_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_bytes(kernel, index, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_bytes_i64(uint64_t kernel, int32_t index, const int64_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_bytes(kernel, index, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_variable_u8(uint64_t kernel, const char* name, const uint8_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_variable(kernel, name, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_variable_u16(uint64_t kernel, const char* name, const uint16_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_variable(kernel, name, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_variable_i16(uint64_t kernel, const char* name, const int16_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_variable(kernel, name, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_variable_i32(uint64_t kernel, const char* name, const int32_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_variable(kernel, name, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_variable_u32(uint64_t kernel, const char* name, const uint32_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_variable(kernel, name, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_variable_f32(uint64_t kernel, const char* name, const float host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_variable(kernel, name, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_variable_f64(uint64_t kernel, const char* name, const double host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_variable(kernel, name, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_variable_i8(uint64_t kernel, const char* name, const int8_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_variable(kernel, name, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_variable_f16(uint64_t kernel, const char* name, const uint16_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_variable(kernel, name, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_set_variable_i64(uint64_t kernel, const char* name, const int64_t host[], int64_t host_count,
      char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_set_variable(kernel, name, host, kit_bytes(host_count, sizeof *host)), message,
      message_bytes);
}

int32_t dwell_lv_kernel_launch(uint64_t kernel, int64_t width, int64_t height, int64_t depth, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_kernel_launch(kernel, width, height, depth), message, message_bytes);
}

int32_t dwell_lv_kernel_launch_grid(uint64_t kernel, int64_t grid_x, int64_t grid_y, int64_t grid_z, int64_t block_x,
      int64_t block_y, int64_t block_z, int64_t shared_bytes, char* message, int32_t message_bytes) {
  return kit_reply(dwell_kernel_launch_grid(kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes),
      message, message_bytes);
}

int32_t dwell_lv_buffer_address(uint64_t buffer, uint64_t* out_address, int64_t* out_stride, char* message,
      int32_t message_bytes) {
  return kit_reply(dwell_buffer_address(buffer, out_address, out_stride), message, message_bytes);
}

int32_t dwell_lv_buffer_wrap(uint64_t context, uint64_t address, int32_t type, int64_t width, int64_t height,
      int32_t channels, int64_t stride, uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_buffer_wrap(context, address, type, width, height, channels, stride, out), message,
      message_bytes);
}

int32_t dwell_lv_context_stream(uint64_t context, uint64_t* out_stream, char* message, int32_t message_bytes) {
  return kit_reply(dwell_context_stream(context, out_stream), message, message_bytes);
}

int32_t dwell_lv_order_after(uint64_t context, uint64_t stream, char* message, int32_t message_bytes) {
  return kit_reply(dwell_order_after(context, stream), message, message_bytes);
}

int32_t dwell_lv_order_before(uint64_t context, uint64_t stream, char* message, int32_t message_bytes) {
  return kit_reply(dwell_order_before(context, stream), message, message_bytes);
}

int32_t dwell_lv_timer_create(uint64_t context, uint64_t* out, char* message, int32_t message_bytes) {
  return kit_reply(dwell_timer_create(context, out), message, message_bytes);
}

int32_t dwell_lv_timer_start(uint64_t timer, char* message, int32_t message_bytes) {
  return kit_reply(dwell_timer_start(timer), message, message_bytes);
}

int32_t dwell_lv_timer_stop(uint64_t timer, char* message, int32_t message_bytes) {
  return kit_reply(dwell_timer_stop(timer), message, message_bytes);
}

int32_t dwell_lv_timer_elapsed(uint64_t timer, double* out_milliseconds, char* message, int32_t message_bytes) {
  return kit_reply(dwell_timer_elapsed(timer, out_milliseconds), message, message_bytes);
}
