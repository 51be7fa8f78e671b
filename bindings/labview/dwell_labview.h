/* The LabVIEW kit of dwell, for the Import Shared Library wizard.
 * Generated from dwell.h by scripts/generate_labview.py. Do not edit.
 * dwell.h says what each function does, and labview.md how to set up its node.
 * SPDX-License-Identifier: Apache-2.0
 *
 *   DWELL_VERSION_MAJOR = 0
 *   DWELL_VERSION_MINOR = 1
 *   DWELL_VERSION_PATCH = 0
 *   DWELL_OK = 0
 *   DWELL_ERROR_ARGUMENT = 7001
 *   DWELL_ERROR_HANDLE = 7002
 *   DWELL_ERROR_TYPE = 7003
 *   DWELL_ERROR_SIZE = 7004
 *   DWELL_ERROR_SHAPE = 7005
 *   DWELL_ERROR_PIPELINE = 7006
 *   DWELL_ERROR_UNSET = 7007
 *   DWELL_ERROR_MEMORY = 7008
 *   DWELL_ERROR_NO_DEVICE = 7009
 *   DWELL_ERROR_COMPILE = 7010
 *   DWELL_ERROR_DRIVER = 7011
 *   DWELL_ERROR_DEVICE_LOST = 7012
 *   DWELL_ERROR_FORKED = 7013
 *   DWELL_TIMEOUT = 7014
 *   DWELL_END = 7015
 *   DWELL_ERROR_NEEDS_GPU = 7016
 *   DWELL_ERROR_LAUNCH = 7017
 *   DWELL_ERROR_OVERRUN = 7018
 *   DWELL_ERROR_RESULT = 7019
 *   DWELL_ERROR_INTERRUPTED = 7020
 *   DWELL_ERROR_RACE = 7021
 *   DWELL_ERROR_INTERNAL = 7099
 *   DWELL_U8 = 1
 *   DWELL_U16 = 2
 *   DWELL_I16 = 3
 *   DWELL_I32 = 4
 *   DWELL_U32 = 5
 *   DWELL_F32 = 6
 *   DWELL_F64 = 7
 *   DWELL_I8 = 8
 *   DWELL_F16 = 9
 *   DWELL_I64 = 10
 *   DWELL_OUTPUT_IMAGE = 1
 *   DWELL_OUTPUT_NUMBER = 2
 *   DWELL_OUTPUT_ROW = 3
 *   DWELL_OUTPUT_TABLE = 4
 *   DWELL_FULL_WAIT = 0
 *   DWELL_FULL_DROP_OLDEST = 1
 *   DWELL_MAX_AXES = 5
 *   DWELL_COUNTED_X = 1
 *   DWELL_COUNTED_Y = 2
 *   DWELL_COUNTED_Z = 4
 *   DWELL_CUDA_FUNCTION = 1
 *   DWELL_CUDA_KERNEL = 2
 *   DWELL_STRIDE_BYTES = 1
 *   DWELL_STRIDE_ELEMENTS = 2
 */
/* clang-format off */

int dwell_lv_version(int* out_major, int* out_minor, int* out_patch, char* message, int message_bytes);
int dwell_lv_release(unsigned __int64 any, char* message, int message_bytes);
int dwell_lv_release_all(char* message, int message_bytes);
int dwell_lv_set_interrupt_check(unsigned __int64 function, unsigned __int64 argument, char* message,
      int message_bytes);
int dwell_lv_set_label(unsigned __int64 any, const char* label, char* message, int message_bytes);
int dwell_lv_live_objects(unsigned __int64 context, char* text, __int64 text_bytes, __int64* out_bytes, char* message,
      int message_bytes);
int dwell_lv_device_count(int* out, char* message, int message_bytes);
int dwell_lv_device_info(int index, const char* key, char* text, __int64 text_bytes, __int64* out_bytes, char* message,
      int message_bytes);
int dwell_lv_operator_count(int* out, char* message, int message_bytes);
int dwell_lv_operator_info(int index, const char* key, char* text, __int64 text_bytes, __int64* out_bytes,
      char* message, int message_bytes);
int dwell_lv_open(unsigned __int64* instance, const char* device, unsigned __int64* out, char* message,
      int message_bytes);
int dwell_lv_context_info(unsigned __int64 context, const char* key, char* text, __int64 text_bytes, __int64* out_bytes,
      char* message, int message_bytes);
int dwell_lv_sync(unsigned __int64 context, char* message, int message_bytes);
int dwell_lv_counter(unsigned __int64 context, const char* name, __int64* out, char* message, int message_bytes);
int dwell_lv_pool_set_cap(unsigned __int64 context, __int64 bytes, char* message, int message_bytes);
int dwell_lv_pool_trim(unsigned __int64 context, __int64 keep_bytes, char* message, int message_bytes);
int dwell_lv_buffer_create(unsigned __int64 context, int type, __int64 width, __int64 height, int channels,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_buffer_view(unsigned __int64 parent, __int64 x, __int64 y, __int64 width, __int64 height,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_buffer_shape(unsigned __int64 buffer, int* out_type, __int64* out_width, __int64* out_height,
      int* out_channels, char* message, int message_bytes);
int dwell_lv_upload_u8(unsigned __int64 buffer, const unsigned char host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_u16(unsigned __int64 buffer, const unsigned short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_i16(unsigned __int64 buffer, const short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_i32(unsigned __int64 buffer, const int host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_u32(unsigned __int64 buffer, const unsigned int host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_f32(unsigned __int64 buffer, const float host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_f64(unsigned __int64 buffer, const double host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_i8(unsigned __int64 buffer, const signed char host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_f16(unsigned __int64 buffer, const unsigned short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_i64(unsigned __int64 buffer, const __int64 host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_image(unsigned __int64 buffer, int type, __int64 width, __int64 height, int channels,
      unsigned __int64 pixels, __int64 line_width, char* message, int message_bytes);
int dwell_lv_download_u8(unsigned __int64 buffer, unsigned char host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_u16(unsigned __int64 buffer, unsigned short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_i16(unsigned __int64 buffer, short host[], __int64 host_count, char* message, int message_bytes);
int dwell_lv_download_i32(unsigned __int64 buffer, int host[], __int64 host_count, char* message, int message_bytes);
int dwell_lv_download_u32(unsigned __int64 buffer, unsigned int host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_f32(unsigned __int64 buffer, float host[], __int64 host_count, char* message, int message_bytes);
int dwell_lv_download_f64(unsigned __int64 buffer, double host[], __int64 host_count, char* message, int message_bytes);
int dwell_lv_download_i8(unsigned __int64 buffer, signed char host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_f16(unsigned __int64 buffer, unsigned short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_i64(unsigned __int64 buffer, __int64 host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_image(unsigned __int64 buffer, int type, __int64 width, __int64 height, int channels,
      unsigned __int64 pixels, __int64 line_width, char* message, int message_bytes);
int dwell_lv_copy(unsigned __int64 src, unsigned __int64 dst, char* message, int message_bytes);
int dwell_lv_pipeline_create(unsigned __int64 context, const char* text, unsigned __int64* out, char* message,
      int message_bytes);
int dwell_lv_pipeline_clone(unsigned __int64 pipeline, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pipeline_info(unsigned __int64 pipeline, const char* key, char* text, __int64 text_bytes,
      __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_pipeline_output_kind(unsigned __int64 pipeline, const char* output, int* out_kind, char* message,
      int message_bytes);
int dwell_lv_pipeline_set(unsigned __int64 pipeline, const char* name, double value, char* message, int message_bytes);
int dwell_lv_pipeline_bind(unsigned __int64 pipeline, const char* name, unsigned __int64 buffer, char* message,
      int message_bytes);
int dwell_lv_pipeline_bind_kernel(unsigned __int64 pipeline, const char* name, unsigned __int64 kernel, char* message,
      int message_bytes);
int dwell_lv_pipeline_reset_state(unsigned __int64 pipeline, char* message, int message_bytes);
int dwell_lv_pipeline_bind_state(unsigned __int64 pipeline, unsigned __int64 buffer, char* message, int message_bytes);
int dwell_lv_pipeline_prepare(unsigned __int64 pipeline, int type, __int64 width, __int64 height, int channels,
      const char* output, int* out_type, __int64* out_width, __int64* out_height, int* out_channels, char* message,
      int message_bytes);
int dwell_lv_pipeline_explain(unsigned __int64 pipeline, int type, __int64 width, __int64 height, int channels,
      int with_source, char* text, __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_run(unsigned __int64 pipeline, unsigned __int64 src, unsigned __int64 dst, char* message,
      int message_bytes);
int dwell_lv_process_u8_to_u8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned char src[], __int64 src_count, unsigned char dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u8_to_u16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned char src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u8_to_i16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned char src[], __int64 src_count, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u8_to_i32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned char src[], __int64 src_count, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u8_to_u32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned char src[], __int64 src_count, unsigned int dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u8_to_f32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned char src[], __int64 src_count, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u8_to_f64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned char src[], __int64 src_count, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u8_to_i8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned char src[], __int64 src_count, signed char dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u8_to_f16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned char src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u8_to_i64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned char src[], __int64 src_count, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u16_to_u8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, unsigned char dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u16_to_u16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u16_to_i16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u16_to_i32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u16_to_u32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, unsigned int dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u16_to_f32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u16_to_f64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u16_to_i8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, signed char dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u16_to_f16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u16_to_i64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, __int64 dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_i16_to_u8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const short src[], __int64 src_count, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i16_to_u16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const short src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i16_to_i16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const short src[], __int64 src_count, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i16_to_i32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const short src[], __int64 src_count, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i16_to_u32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const short src[], __int64 src_count, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i16_to_f32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const short src[], __int64 src_count, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i16_to_f64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const short src[], __int64 src_count, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i16_to_i8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const short src[], __int64 src_count, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i16_to_f16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const short src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i16_to_i64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const short src[], __int64 src_count, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i32_to_u8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels, const int src[],
      __int64 src_count, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i32_to_u16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels, const int src[],
      __int64 src_count, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i32_to_i16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels, const int src[],
      __int64 src_count, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i32_to_i32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels, const int src[],
      __int64 src_count, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i32_to_u32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels, const int src[],
      __int64 src_count, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i32_to_f32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels, const int src[],
      __int64 src_count, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i32_to_f64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels, const int src[],
      __int64 src_count, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i32_to_i8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels, const int src[],
      __int64 src_count, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i32_to_f16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels, const int src[],
      __int64 src_count, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i32_to_i64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels, const int src[],
      __int64 src_count, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u32_to_u8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned int src[], __int64 src_count, unsigned char dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u32_to_u16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned int src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u32_to_i16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned int src[], __int64 src_count, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u32_to_i32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned int src[], __int64 src_count, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u32_to_u32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned int src[], __int64 src_count, unsigned int dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u32_to_f32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned int src[], __int64 src_count, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u32_to_f64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned int src[], __int64 src_count, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_u32_to_i8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned int src[], __int64 src_count, signed char dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u32_to_f16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned int src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_u32_to_i64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned int src[], __int64 src_count, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f32_to_u8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const float src[], __int64 src_count, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f32_to_u16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const float src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f32_to_i16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const float src[], __int64 src_count, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f32_to_i32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const float src[], __int64 src_count, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f32_to_u32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const float src[], __int64 src_count, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f32_to_f32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const float src[], __int64 src_count, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f32_to_f64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const float src[], __int64 src_count, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f32_to_i8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const float src[], __int64 src_count, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f32_to_f16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const float src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f32_to_i64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const float src[], __int64 src_count, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f64_to_u8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const double src[], __int64 src_count, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f64_to_u16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const double src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f64_to_i16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const double src[], __int64 src_count, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f64_to_i32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const double src[], __int64 src_count, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f64_to_u32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const double src[], __int64 src_count, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f64_to_f32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const double src[], __int64 src_count, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f64_to_f64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const double src[], __int64 src_count, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f64_to_i8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const double src[], __int64 src_count, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f64_to_f16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const double src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f64_to_i64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const double src[], __int64 src_count, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i8_to_u8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const signed char src[], __int64 src_count, unsigned char dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_i8_to_u16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const signed char src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_i8_to_i16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const signed char src[], __int64 src_count, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i8_to_i32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const signed char src[], __int64 src_count, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i8_to_u32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const signed char src[], __int64 src_count, unsigned int dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_i8_to_f32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const signed char src[], __int64 src_count, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i8_to_f64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const signed char src[], __int64 src_count, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i8_to_i8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const signed char src[], __int64 src_count, signed char dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_i8_to_f16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const signed char src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_i8_to_i64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const signed char src[], __int64 src_count, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f16_to_u8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, unsigned char dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_f16_to_u16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_f16_to_i16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f16_to_i32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f16_to_u32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, unsigned int dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_f16_to_f32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f16_to_f64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_f16_to_i8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, signed char dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_f16_to_f16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_f16_to_i64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const unsigned short src[], __int64 src_count, __int64 dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_i64_to_u8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const __int64 src[], __int64 src_count, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i64_to_u16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const __int64 src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_i64_to_i16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const __int64 src[], __int64 src_count, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i64_to_i32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const __int64 src[], __int64 src_count, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i64_to_u32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const __int64 src[], __int64 src_count, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i64_to_f32(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const __int64 src[], __int64 src_count, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i64_to_f64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const __int64 src[], __int64 src_count, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i64_to_i8(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const __int64 src[], __int64 src_count, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_i64_to_f16(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const __int64 src[], __int64 src_count, unsigned short dst[], __int64 dst_count, char* message,
      int message_bytes);
int dwell_lv_process_i64_to_i64(unsigned __int64 pipeline, __int64 width, __int64 height, int channels,
      const __int64 src[], __int64 src_count, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_image(unsigned __int64 pipeline, int src_type, __int64 src_width, __int64 src_height,
      int src_channels, unsigned __int64 src_pixels, __int64 src_line_width, int dst_type, __int64 dst_width,
      __int64 dst_height, int dst_channels, unsigned __int64 dst_pixels, __int64 dst_line_width, char* message,
      int message_bytes);
int dwell_lv_bundle_compile(const char* text, const char* inputs, const char* architectures, const char* path,
      char* message, int message_bytes);
int dwell_lv_bundle_info(const char* path, const char* key, char* text, __int64 text_bytes, __int64* out_bytes,
      char* message, int message_bytes);
int dwell_lv_bundle_info_bytes_u8(const unsigned char host[], __int64 host_count, const char* key, char* text,
      __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_bundle_info_bytes_u16(const unsigned short host[], __int64 host_count, const char* key, char* text,
      __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_bundle_info_bytes_i16(const short host[], __int64 host_count, const char* key, char* text,
      __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_bundle_info_bytes_i32(const int host[], __int64 host_count, const char* key, char* text,
      __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_bundle_info_bytes_u32(const unsigned int host[], __int64 host_count, const char* key, char* text,
      __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_bundle_info_bytes_f32(const float host[], __int64 host_count, const char* key, char* text,
      __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_bundle_info_bytes_f64(const double host[], __int64 host_count, const char* key, char* text,
      __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_bundle_info_bytes_i8(const signed char host[], __int64 host_count, const char* key, char* text,
      __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_bundle_info_bytes_f16(const unsigned short host[], __int64 host_count, const char* key, char* text,
      __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_bundle_info_bytes_i64(const __int64 host[], __int64 host_count, const char* key, char* text,
      __int64 text_bytes, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_pipeline_load(unsigned __int64 context, const char* path, unsigned __int64* out, char* message,
      int message_bytes);
int dwell_lv_pipeline_load_bytes_u8(unsigned __int64 context, const unsigned char host[], __int64 host_count,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pipeline_load_bytes_u16(unsigned __int64 context, const unsigned short host[], __int64 host_count,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pipeline_load_bytes_i16(unsigned __int64 context, const short host[], __int64 host_count,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pipeline_load_bytes_i32(unsigned __int64 context, const int host[], __int64 host_count,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pipeline_load_bytes_u32(unsigned __int64 context, const unsigned int host[], __int64 host_count,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pipeline_load_bytes_f32(unsigned __int64 context, const float host[], __int64 host_count,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pipeline_load_bytes_f64(unsigned __int64 context, const double host[], __int64 host_count,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pipeline_load_bytes_i8(unsigned __int64 context, const signed char host[], __int64 host_count,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pipeline_load_bytes_f16(unsigned __int64 context, const unsigned short host[], __int64 host_count,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pipeline_load_bytes_i64(unsigned __int64 context, const __int64 host[], __int64 host_count,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_pinned_create(unsigned __int64 context, __int64 bytes, unsigned __int64* out,
      unsigned __int64* out_address, char* message, int message_bytes);
int dwell_lv_pinned_register(unsigned __int64 context, unsigned __int64 host, __int64 host_bytes, unsigned __int64* out,
      char* message, int message_bytes);
int dwell_lv_feed_create(unsigned __int64 pipeline, int type, __int64 width, __int64 height, int channels, int depth,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_feed_set_when_full(unsigned __int64 feed, int policy, char* message, int message_bytes);
int dwell_lv_feed_push_u8(unsigned __int64* instance, unsigned __int64 feed, const unsigned char host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_u16(unsigned __int64* instance, unsigned __int64 feed, const unsigned short host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_i16(unsigned __int64* instance, unsigned __int64 feed, const short host[], __int64 host_count,
      __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_i32(unsigned __int64* instance, unsigned __int64 feed, const int host[], __int64 host_count,
      __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_u32(unsigned __int64* instance, unsigned __int64 feed, const unsigned int host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_f32(unsigned __int64* instance, unsigned __int64 feed, const float host[], __int64 host_count,
      __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_f64(unsigned __int64* instance, unsigned __int64 feed, const double host[], __int64 host_count,
      __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_i8(unsigned __int64* instance, unsigned __int64 feed, const signed char host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_f16(unsigned __int64* instance, unsigned __int64 feed, const unsigned short host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_i64(unsigned __int64* instance, unsigned __int64 feed, const __int64 host[], __int64 host_count,
      __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_image(unsigned __int64* instance, unsigned __int64 feed, int type, __int64 width, __int64 height,
      int channels, unsigned __int64 pixels, __int64 line_width, __int64 tag, int timeout_ms, char* message,
      int message_bytes);
int dwell_lv_feed_acquire(unsigned __int64* instance, unsigned __int64 feed, int timeout_ms,
      unsigned __int64* out_address, __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_feed_submit(unsigned __int64 feed, unsigned __int64 address, __int64 tag, char* message,
      int message_bytes);
int dwell_lv_feed_cancel(unsigned __int64 feed, unsigned __int64 address, char* message, int message_bytes);
int dwell_lv_feed_finish(unsigned __int64 feed, char* message, int message_bytes);
int dwell_lv_feed_pop(unsigned __int64* instance, unsigned __int64 feed, int timeout_ms, __int64* out_tag,
      char* message, int message_bytes);
int dwell_lv_feed_read_u8(unsigned __int64 feed, const char* output, unsigned char host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_feed_read_u16(unsigned __int64 feed, const char* output, unsigned short host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_feed_read_i16(unsigned __int64 feed, const char* output, short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_i32(unsigned __int64 feed, const char* output, int host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_u32(unsigned __int64 feed, const char* output, unsigned int host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_feed_read_f32(unsigned __int64 feed, const char* output, float host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_f64(unsigned __int64 feed, const char* output, double host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_i8(unsigned __int64 feed, const char* output, signed char host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_feed_read_f16(unsigned __int64 feed, const char* output, unsigned short host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_feed_read_i64(unsigned __int64 feed, const char* output, __int64 host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_image(unsigned __int64 feed, const char* output, int type, __int64 width, __int64 height,
      int channels, unsigned __int64 pixels, __int64 line_width, char* message, int message_bytes);
int dwell_lv_feed_borrow(unsigned __int64 feed, const char* output, unsigned __int64* out_address, __int64* out_bytes,
      char* message, int message_bytes);
int dwell_lv_feed_counter(unsigned __int64 feed, const char* name, __int64* out, char* message, int message_bytes);
int dwell_lv_buffer_create_array(unsigned __int64 context, int type, const char* axes, const __int64 extents[],
      int rank, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_buffer_view_array(unsigned __int64 parent, const char* axes, const __int64 starts[],
      const __int64 extents[], int rank, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_buffer_wrap_array(unsigned __int64 context, unsigned __int64 address, int type, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, unsigned __int64* out,
      char* message, int message_bytes);
int dwell_lv_buffer_shape_array(unsigned __int64 buffer, int* out_type, char* out_axes, __int64 out_axes_bytes,
      __int64 out_extents[], __int64 out_strides[], int room, char* message, int message_bytes);
int dwell_lv_upload_array_u8(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_upload_array_u16(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_upload_array_i16(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_array_i32(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_array_u32(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_upload_array_f32(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_array_f64(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_array_i8(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_upload_array_f16(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_upload_array_i64(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_array_u8(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, unsigned char host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_array_u16(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, unsigned short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_array_i16(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_array_i32(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, int host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_array_u32(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, unsigned int host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_array_f32(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, float host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_array_f64(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, double host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_array_i8(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, signed char host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_array_f16(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, unsigned short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_download_array_i64(unsigned __int64 buffer, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, __int64 host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_pipeline_prepare_array(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      int rank, const char* dst_axes, const char* output, int* out_type, char* out_axes, __int64 out_axes_bytes,
      __int64 out_extents[], int room, char* message, int message_bytes);
int dwell_lv_pipeline_explain_array(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      int rank, const char* dst_axes, int with_source, char* text, __int64 text_bytes, __int64* out_bytes,
      char* message, int message_bytes);
int dwell_lv_process_array_u8_to_u8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u8_to_u16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u8_to_i16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u8_to_i32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u8_to_u32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u8_to_f32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u8_to_f64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u8_to_i8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u8_to_f16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u8_to_i64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u16_to_u8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u16_to_u16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u16_to_i16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u16_to_i32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u16_to_u32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u16_to_f32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u16_to_f64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u16_to_i8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u16_to_f16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u16_to_i64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i16_to_u8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i16_to_u16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i16_to_i16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, short dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i16_to_i32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, int dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i16_to_u32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, unsigned int dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i16_to_f32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, float dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i16_to_f64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, double dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i16_to_i8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, signed char dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i16_to_f16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i16_to_i64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const short src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, __int64 dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i32_to_u8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i32_to_u16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i32_to_i16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, short dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i32_to_i32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, int dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i32_to_u32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, unsigned int dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i32_to_f32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, float dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i32_to_f64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, double dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i32_to_i8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, signed char dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i32_to_f16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i32_to_i64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const int src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, __int64 dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u32_to_u8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u32_to_u16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u32_to_i16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u32_to_i32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u32_to_u32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u32_to_f32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u32_to_f64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u32_to_i8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u32_to_f16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_u32_to_i64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned int src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f32_to_u8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f32_to_u16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f32_to_i16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, short dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f32_to_i32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, int dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f32_to_u32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, unsigned int dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f32_to_f32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, float dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f32_to_f64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, double dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f32_to_i8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, signed char dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f32_to_f16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f32_to_i64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const float src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, __int64 dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f64_to_u8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f64_to_u16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f64_to_i16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, short dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f64_to_i32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, int dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f64_to_u32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, unsigned int dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f64_to_f32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, float dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f64_to_f64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, double dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f64_to_i8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, signed char dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f64_to_f16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank,
      unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f64_to_i64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const double src[], __int64 src_count, const char* dst_axes,
      const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count, int dst_rank, __int64 dst[],
      __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i8_to_u8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i8_to_u16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i8_to_i16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i8_to_i32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i8_to_u32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i8_to_f32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i8_to_f64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i8_to_i8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i8_to_f16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i8_to_i64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const signed char src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f16_to_u8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f16_to_u16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f16_to_i16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f16_to_i32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f16_to_u32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f16_to_f32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f16_to_f64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f16_to_i8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f16_to_f16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_f16_to_i64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const unsigned short src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i64_to_u8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i64_to_u16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i64_to_i16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i64_to_i32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i64_to_u32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned int dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i64_to_f32(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, float dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i64_to_f64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, double dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i64_to_i8(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, signed char dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i64_to_f16(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, unsigned short dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_process_array_i64_to_i64(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, const __int64 src[], __int64 src_count,
      const char* dst_axes, const __int64 dst_extents[], const __int64 dst_strides[], int dst_strides_count,
      int dst_rank, __int64 dst[], __int64 dst_count, char* message, int message_bytes);
int dwell_lv_feed_create_array(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[], int rank,
      const char* dst_axes, int depth, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_feed_push_array_u8(unsigned __int64* instance, unsigned __int64 feed, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, const unsigned char host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_array_u16(unsigned __int64* instance, unsigned __int64 feed, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, const unsigned short host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_array_i16(unsigned __int64* instance, unsigned __int64 feed, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, const short host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_array_i32(unsigned __int64* instance, unsigned __int64 feed, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, const int host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_array_u32(unsigned __int64* instance, unsigned __int64 feed, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, const unsigned int host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_array_f32(unsigned __int64* instance, unsigned __int64 feed, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, const float host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_array_f64(unsigned __int64* instance, unsigned __int64 feed, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, const double host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_array_i8(unsigned __int64* instance, unsigned __int64 feed, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, const signed char host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_array_f16(unsigned __int64* instance, unsigned __int64 feed, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, const unsigned short host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_push_array_i64(unsigned __int64* instance, unsigned __int64 feed, const char* axes,
      const __int64 extents[], const __int64 strides[], int strides_count, int rank, const __int64 host[],
      __int64 host_count, __int64 tag, int timeout_ms, char* message, int message_bytes);
int dwell_lv_feed_read_array_u8(unsigned __int64 feed, const char* output, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, unsigned char host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_array_u16(unsigned __int64 feed, const char* output, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, unsigned short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_array_i16(unsigned __int64 feed, const char* output, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_array_i32(unsigned __int64 feed, const char* output, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, int host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_array_u32(unsigned __int64 feed, const char* output, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, unsigned int host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_array_f32(unsigned __int64 feed, const char* output, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, float host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_array_f64(unsigned __int64 feed, const char* output, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, double host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_array_i8(unsigned __int64 feed, const char* output, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, signed char host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_array_f16(unsigned __int64 feed, const char* output, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, unsigned short host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_feed_read_array_i64(unsigned __int64 feed, const char* output, const char* axes, const __int64 extents[],
      const __int64 strides[], int strides_count, int rank, __int64 host[], __int64 host_count, char* message,
      int message_bytes);
int dwell_lv_pipeline_declare_input(unsigned __int64 pipeline, const char* name, int type, const char* axes,
      const __int64 extents[], int rank, char* message, int message_bytes);
int dwell_lv_pipeline_plan_output(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      int rank, const char* dst_axes, const char* output, int* out_type, char* out_axes, __int64 out_axes_bytes,
      __int64 out_extents[], int room, int* out_aligned, char* message, int message_bytes);
int dwell_lv_pipeline_plan_reach(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      int rank, const char* axis, __int64* out_before, __int64* out_after, char* text, __int64 text_bytes,
      __int64* out_bytes, char* message, int message_bytes);
int dwell_lv_pipeline_plan_input(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      int rank, const char* name, const char* axis, int* out_by_pixel, int* out_as_whole, char* message,
      int message_bytes);
int dwell_lv_pipeline_plan_pixel(unsigned __int64 pipeline, int type, const char* axes, const __int64 extents[],
      int rank, const char* output, double* out_width, double* out_height, int* out_transposed, int* out_counted,
      char* message, int message_bytes);
int dwell_lv_pipeline_list_objects(unsigned __int64 pipeline, const char* output, char* message, int message_bytes);
int dwell_lv_pipeline_unlist_objects(unsigned __int64 pipeline, const char* output, char* message, int message_bytes);
int dwell_lv_objects_read_u8(unsigned __int64 pipeline_or_feed, const char* output, unsigned char host[],
      __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_u16(unsigned __int64 pipeline_or_feed, const char* output, unsigned short host[],
      __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_i16(unsigned __int64 pipeline_or_feed, const char* output, short host[], __int64 host_count,
      __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_i32(unsigned __int64 pipeline_or_feed, const char* output, int host[], __int64 host_count,
      __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_u32(unsigned __int64 pipeline_or_feed, const char* output, unsigned int host[],
      __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_f32(unsigned __int64 pipeline_or_feed, const char* output, float host[], __int64 host_count,
      __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_f64(unsigned __int64 pipeline_or_feed, const char* output, double host[], __int64 host_count,
      __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_i8(unsigned __int64 pipeline_or_feed, const char* output, signed char host[],
      __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_f16(unsigned __int64 pipeline_or_feed, const char* output, unsigned short host[],
      __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_i64(unsigned __int64 pipeline_or_feed, const char* output, __int64 host[], __int64 host_count,
      __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_column_u8(unsigned __int64 pipeline_or_feed, const char* output, const char* column,
      unsigned char host[], __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_column_u16(unsigned __int64 pipeline_or_feed, const char* output, const char* column,
      unsigned short host[], __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_column_i16(unsigned __int64 pipeline_or_feed, const char* output, const char* column,
      short host[], __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_column_i32(unsigned __int64 pipeline_or_feed, const char* output, const char* column,
      int host[], __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_column_u32(unsigned __int64 pipeline_or_feed, const char* output, const char* column,
      unsigned int host[], __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_column_f32(unsigned __int64 pipeline_or_feed, const char* output, const char* column,
      float host[], __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_column_f64(unsigned __int64 pipeline_or_feed, const char* output, const char* column,
      double host[], __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_column_i8(unsigned __int64 pipeline_or_feed, const char* output, const char* column,
      signed char host[], __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_column_f16(unsigned __int64 pipeline_or_feed, const char* output, const char* column,
      unsigned short host[], __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_objects_read_column_i64(unsigned __int64 pipeline_or_feed, const char* output, const char* column,
      __int64 host[], __int64 host_count, __int64* out_count, char* message, int message_bytes);
int dwell_lv_kernel_create(unsigned __int64 context, const char* source, const char* name, const char* options,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_load_u8(unsigned __int64 context, const unsigned char image[], __int64 image_count,
      const char* name, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_load_u16(unsigned __int64 context, const unsigned short image[], __int64 image_count,
      const char* name, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_load_i16(unsigned __int64 context, const short image[], __int64 image_count, const char* name,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_load_i32(unsigned __int64 context, const int image[], __int64 image_count, const char* name,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_load_u32(unsigned __int64 context, const unsigned int image[], __int64 image_count,
      const char* name, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_load_f32(unsigned __int64 context, const float image[], __int64 image_count, const char* name,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_load_f64(unsigned __int64 context, const double image[], __int64 image_count, const char* name,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_load_i8(unsigned __int64 context, const signed char image[], __int64 image_count, const char* name,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_load_f16(unsigned __int64 context, const unsigned short image[], __int64 image_count,
      const char* name, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_load_i64(unsigned __int64 context, const __int64 image[], __int64 image_count, const char* name,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_wrap(unsigned __int64 context, unsigned __int64 function, int kind, const char* declaration,
      unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_clone(unsigned __int64 kernel, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_kernel_info(unsigned __int64 kernel, const char* key, char* text, __int64 text_bytes, __int64* out_bytes,
      char* message, int message_bytes);
int dwell_lv_kernel_set_buffer(unsigned __int64 kernel, int index, unsigned __int64 buffer, char* message,
      int message_bytes);
int dwell_lv_kernel_set_strided_array(unsigned __int64 kernel, int index, unsigned __int64 buffer, const char* axes,
      const __int64 stride_indices[], int rank, int stride_unit, char* message, int message_bytes);
int dwell_lv_kernel_set_strided(unsigned __int64 kernel, int index, unsigned __int64 buffer, int stride_index,
      int stride_unit, char* message, int message_bytes);
int dwell_lv_kernel_set_null(unsigned __int64 kernel, int index, char* message, int message_bytes);
int dwell_lv_kernel_set_integer(unsigned __int64 kernel, int index, __int64 value, char* message, int message_bytes);
int dwell_lv_kernel_set_real(unsigned __int64 kernel, int index, double value, char* message, int message_bytes);
int dwell_lv_kernel_set_bytes_u8(unsigned __int64 kernel, int index, const unsigned char host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_bytes_u16(unsigned __int64 kernel, int index, const unsigned short host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_bytes_i16(unsigned __int64 kernel, int index, const short host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_bytes_i32(unsigned __int64 kernel, int index, const int host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_bytes_u32(unsigned __int64 kernel, int index, const unsigned int host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_bytes_f32(unsigned __int64 kernel, int index, const float host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_bytes_f64(unsigned __int64 kernel, int index, const double host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_bytes_i8(unsigned __int64 kernel, int index, const signed char host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_bytes_f16(unsigned __int64 kernel, int index, const unsigned short host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_bytes_i64(unsigned __int64 kernel, int index, const __int64 host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_variable_u8(unsigned __int64 kernel, const char* name, const unsigned char host[],
      __int64 host_count, char* message, int message_bytes);
int dwell_lv_kernel_set_variable_u16(unsigned __int64 kernel, const char* name, const unsigned short host[],
      __int64 host_count, char* message, int message_bytes);
int dwell_lv_kernel_set_variable_i16(unsigned __int64 kernel, const char* name, const short host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_variable_i32(unsigned __int64 kernel, const char* name, const int host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_variable_u32(unsigned __int64 kernel, const char* name, const unsigned int host[],
      __int64 host_count, char* message, int message_bytes);
int dwell_lv_kernel_set_variable_f32(unsigned __int64 kernel, const char* name, const float host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_variable_f64(unsigned __int64 kernel, const char* name, const double host[], __int64 host_count,
      char* message, int message_bytes);
int dwell_lv_kernel_set_variable_i8(unsigned __int64 kernel, const char* name, const signed char host[],
      __int64 host_count, char* message, int message_bytes);
int dwell_lv_kernel_set_variable_f16(unsigned __int64 kernel, const char* name, const unsigned short host[],
      __int64 host_count, char* message, int message_bytes);
int dwell_lv_kernel_set_variable_i64(unsigned __int64 kernel, const char* name, const __int64 host[],
      __int64 host_count, char* message, int message_bytes);
int dwell_lv_kernel_launch(unsigned __int64 kernel, __int64 width, __int64 height, __int64 depth, char* message,
      int message_bytes);
int dwell_lv_kernel_launch_grid(unsigned __int64 kernel, __int64 grid_x, __int64 grid_y, __int64 grid_z,
      __int64 block_x, __int64 block_y, __int64 block_z, __int64 shared_bytes, char* message, int message_bytes);
int dwell_lv_buffer_address(unsigned __int64 buffer, unsigned __int64* out_address, __int64* out_stride, char* message,
      int message_bytes);
int dwell_lv_buffer_wrap(unsigned __int64 context, unsigned __int64 address, int type, __int64 width, __int64 height,
      int channels, __int64 stride, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_context_stream(unsigned __int64 context, unsigned __int64* out_stream, char* message, int message_bytes);
int dwell_lv_order_after(unsigned __int64 context, unsigned __int64 stream, char* message, int message_bytes);
int dwell_lv_order_before(unsigned __int64 context, unsigned __int64 stream, char* message, int message_bytes);
int dwell_lv_timer_create(unsigned __int64 context, unsigned __int64* out, char* message, int message_bytes);
int dwell_lv_timer_start(unsigned __int64 timer, char* message, int message_bytes);
int dwell_lv_timer_stop(unsigned __int64 timer, char* message, int message_bytes);
int dwell_lv_timer_elapsed(unsigned __int64 timer, double* out_milliseconds, char* message, int message_bytes);
int dwell_lv_unreserve(unsigned __int64* instance);
int dwell_lv_abort(unsigned __int64* instance);
