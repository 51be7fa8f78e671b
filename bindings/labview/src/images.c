/* The entry points that take an image as IMAQ describes one: a pixel pointer, and a line width in pixels. Each gives
 * it to a long form, which compares its extents. A short form would use a corner of an image that is too large. */
#include <inttypes.h>

#include "kit.h"

enum { kRank = 3 };
static const char kAxes[] = "yxc";

typedef struct {
  const char* name;
  int32_t type;
  int64_t extents[kRank];
  int64_t line_width;
  int64_t strides[kRank]; /* this and the next are set by measure */
  int64_t bytes;
} Image;

static dwell_status measure(Image* image, const char* function, char* message, int32_t message_bytes) {
  const int64_t sample = kit_sample(image->type).bytes;
  const int64_t height = image->extents[0];
  const int64_t width = image->extents[1];
  const int64_t channels = image->extents[2];
  if (sample == 0) {
    return kit_refuse(DWELL_ERROR_ARGUMENT, message, message_bytes,
                      "%s: %s has the type %d, which is no sample type; use dwell's number, such as %d for u8, not "
                      "IMAQ's image type",
                      function, image->name, image->type, DWELL_U8);
  }
  if (width < 1 || height < 1 || channels < 1 || channels > 4) {
    return kit_refuse(DWELL_ERROR_SHAPE, message, message_bytes,
                      "%s: %s is %" PRId64 "x%" PRId64 "x%" PRId64
                      ", but needs pixels of 1 to 4 channels; set its size first",
                      function, image->name, width, height, channels);
  }
  const int64_t pixel = sample * channels;
  if (image->line_width < width || image->line_width > INT64_MAX / pixel / height) {
    return kit_refuse(DWELL_ERROR_SIZE, message, message_bytes,
                      "%s: %s has a line width of %" PRId64 " and a width of %" PRId64
                      "; wire the LineWidth (Pixels) of IMAQ GetImagePixelPtr",
                      function, image->name, image->line_width, width);
  }
  image->strides[0] = image->line_width * pixel;
  image->strides[1] = pixel;
  image->strides[2] = sample;
  image->bytes = image->strides[0] * (height - 1) + width * pixel;
  return DWELL_OK;
}

int32_t dwell_lv_upload_image(uint64_t buffer, int32_t type, int64_t width, int64_t height, int32_t channels,
                              uint64_t pixels, int64_t line_width, char* message, int32_t message_bytes) {
  Image image = {"the image", type, {height, width, channels}, line_width, {0}, 0};
  dwell_status status = measure(&image, __func__, message, message_bytes);
  if (status != DWELL_OK) return status;
  status =
      dwell_upload_array(buffer, type, kAxes, image.extents, image.strides, kRank, kit_pointer(pixels), image.bytes);
  return kit_reply(status, message, message_bytes);
}

int32_t dwell_lv_download_image(uint64_t buffer, int32_t type, int64_t width, int64_t height, int32_t channels,
                                uint64_t pixels, int64_t line_width, char* message, int32_t message_bytes) {
  Image image = {"the image", type, {height, width, channels}, line_width, {0}, 0};
  dwell_status status = measure(&image, __func__, message, message_bytes);
  if (status != DWELL_OK) return status;
  status =
      dwell_download_array(buffer, type, kAxes, image.extents, image.strides, kRank, kit_pointer(pixels), image.bytes);
  return kit_reply(status, message, message_bytes);
}

int32_t dwell_lv_process_image(uint64_t pipeline, int32_t src_type, int64_t src_width, int64_t src_height,
                               int32_t src_channels, uint64_t src_pixels, int64_t src_line_width, int32_t dst_type,
                               int64_t dst_width, int64_t dst_height, int32_t dst_channels, uint64_t dst_pixels,
                               int64_t dst_line_width, char* message, int32_t message_bytes) {
  Image src = {"src", src_type, {src_height, src_width, src_channels}, src_line_width, {0}, 0};
  Image dst = {"dst", dst_type, {dst_height, dst_width, dst_channels}, dst_line_width, {0}, 0};
  dwell_status status = measure(&src, __func__, message, message_bytes);
  if (status == DWELL_OK) status = measure(&dst, __func__, message, message_bytes);
  if (status != DWELL_OK) return status;
  status = dwell_process_array(pipeline, src_type, kAxes, src.extents, src.strides, kRank, kit_pointer(src_pixels),
                               src.bytes, dst_type, kAxes, dst.extents, dst.strides, kRank, kit_pointer(dst_pixels),
                               dst.bytes);
  return kit_reply(status, message, message_bytes);
}

int32_t dwell_lv_feed_push_image(uint64_t* instance, uint64_t feed, int32_t type, int64_t width, int64_t height,
                                 int32_t channels, uint64_t pixels, int64_t line_width, int64_t tag, int32_t timeout_ms,
                                 char* message, int32_t message_bytes) {
  Image image = {"the image", type, {height, width, channels}, line_width, {0}, 0};
  const dwell_status status = measure(&image, __func__, message, message_bytes);
  if (status != DWELL_OK) return status;
  return kit_feed_push_array(instance, feed, type, kAxes, image.extents, image.strides, kRank, kit_pointer(pixels),
                             image.bytes, tag, timeout_ms, message, message_bytes);
}

int32_t dwell_lv_feed_read_image(uint64_t feed, const char* output, int32_t type, int64_t width, int64_t height,
                                 int32_t channels, uint64_t pixels, int64_t line_width, char* message,
                                 int32_t message_bytes) {
  Image image = {"the image", type, {height, width, channels}, line_width, {0}, 0};
  dwell_status status = measure(&image, __func__, message, message_bytes);
  if (status != DWELL_OK) return status;
  status = dwell_feed_read_array(feed, output, type, kAxes, image.extents, image.strides, kRank, kit_pointer(pixels),
                                 image.bytes);
  return kit_reply(status, message, message_bytes);
}
