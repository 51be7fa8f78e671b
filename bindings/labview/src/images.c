/* The entry points that take an image as IMAQ describes one: a pixel pointer, and a line width in pixels.
 *
 * With a stride, dwell takes any memory that is large enough, and would use a corner of the wrong image. So the
 * image's shape is compared here, as far as the ABI tells the shape that it should have. */
#include <inttypes.h>

#include "kit.h"

typedef struct {
  int32_t type;
  int64_t width;
  int64_t height;
  int32_t channels;
} Shape;

typedef struct {
  const char* name;
  Shape shape;
  int64_t line_width;
  int64_t stride; /* this and the next are set by measure */
  int64_t bytes;
} Image;

/* Where a refusal goes. */
typedef struct {
  const char* function;
  char* message;
  int32_t message_bytes;
} Call;

static int64_t pixel_bytes(Shape shape) { return kit_sample(shape.type).bytes * shape.channels; }

static dwell_status measure(Call call, Image* image) {
  const Shape shape = image->shape;
  if (kit_sample(shape.type).bytes == 0) {
    return kit_refuse(DWELL_ERROR_ARGUMENT, call.message, call.message_bytes,
                      "%s: %s has the type %d, which is no sample type; use dwell's number, such as %d for u8, not "
                      "IMAQ's image type",
                      call.function, image->name, shape.type, DWELL_U8);
  }
  if (shape.width < 1 || shape.height < 1 || shape.channels < 1 || shape.channels > 4) {
    return kit_refuse(DWELL_ERROR_SHAPE, call.message, call.message_bytes,
                      "%s: %s is %" PRId64 "x%" PRId64 "x%d, but needs pixels of 1 to 4 channels; set its size first",
                      call.function, image->name, shape.width, shape.height, shape.channels);
  }
  const int64_t longest = INT64_MAX / pixel_bytes(shape) / shape.height;
  if (image->line_width < shape.width || image->line_width > longest) {
    return kit_refuse(DWELL_ERROR_SIZE, call.message, call.message_bytes,
                      "%s: %s has a line width of %" PRId64 " and a width of %" PRId64
                      "; wire the LineWidth (Pixels) of IMAQ GetImagePixelPtr",
                      call.function, image->name, image->line_width, shape.width);
  }
  image->stride = image->line_width * pixel_bytes(shape);
  image->bytes = image->stride * (shape.height - 1) + shape.width * pixel_bytes(shape);
  return DWELL_OK;
}

/* dwell compares the types itself. */
static dwell_status measure_as(Call call, Image* image, Shape wanted) {
  const Shape shape = image->shape;
  if (shape.width == wanted.width && shape.height == wanted.height && shape.channels == wanted.channels) {
    return measure(call, image);
  }
  return kit_refuse(DWELL_ERROR_SHAPE, call.message, call.message_bytes,
                    "%s: %s is %" PRId64 "x%" PRId64 "x%d, but must be %" PRId64 "x%" PRId64
                    "x%d (width, height, channels)",
                    call.function, image->name, shape.width, shape.height, shape.channels, wanted.width, wanted.height,
                    wanted.channels);
}

static dwell_status measure_as_buffer(Call call, Image* image, dwell_buffer buffer) {
  Shape wanted;
  const dwell_status status = dwell_buffer_shape(buffer, &wanted.type, &wanted.width, &wanted.height, &wanted.channels);
  return status == DWELL_OK ? measure_as(call, image, wanted) : kit_reply(status, call.message, call.message_bytes);
}

int32_t dwell_lv_upload_image(uint64_t buffer, int32_t type, int64_t width, int64_t height, int32_t channels,
                              uint64_t pixels, int64_t line_width, char* message, int32_t message_bytes) {
  Image image = {"the image", {type, width, height, channels}, line_width, 0, 0};
  const dwell_status status = measure_as_buffer((Call){__func__, message, message_bytes}, &image, buffer);
  if (status != DWELL_OK) return status;
  return kit_reply(dwell_upload(buffer, type, kit_pointer(pixels), image.bytes, image.stride), message, message_bytes);
}

int32_t dwell_lv_download_image(uint64_t buffer, int32_t type, int64_t width, int64_t height, int32_t channels,
                                uint64_t pixels, int64_t line_width, char* message, int32_t message_bytes) {
  Image image = {"the image", {type, width, height, channels}, line_width, 0, 0};
  dwell_status status = measure_as_buffer((Call){__func__, message, message_bytes}, &image, buffer);
  if (status != DWELL_OK) return status;
  status = dwell_download(buffer, type, kit_pointer(pixels), image.bytes, image.stride);
  return kit_reply(status, message, message_bytes);
}

int32_t dwell_lv_process_image(uint64_t pipeline, int32_t src_type, int64_t src_width, int64_t src_height,
                               int32_t src_channels, uint64_t src_pixels, int64_t src_line_width, int32_t dst_type,
                               int64_t dst_width, int64_t dst_height, int32_t dst_channels, uint64_t dst_pixels,
                               int64_t dst_line_width, char* message, int32_t message_bytes) {
  const Call call = {__func__, message, message_bytes};
  Image src = {"src", {src_type, src_width, src_height, src_channels}, src_line_width, 0, 0};
  Image dst = {"dst", {dst_type, dst_width, dst_height, dst_channels}, dst_line_width, 0, 0};
  dwell_status status = measure(call, &src);
  if (status != DWELL_OK) return status;
  Shape result;
  status = dwell_pipeline_prepare(pipeline, src_type, src_width, src_height, src_channels, "", &result.type,
                                  &result.width, &result.height, &result.channels);
  if (status != DWELL_OK) return kit_reply(status, message, message_bytes);
  status = measure_as(call, &dst, result);
  if (status != DWELL_OK) return status;
  status = dwell_process(pipeline, src_type, src_width, src_height, src_channels, kit_pointer(src_pixels), src.bytes,
                         src.stride, dst_type, kit_pointer(dst_pixels), dst.bytes, dst.stride);
  return kit_reply(status, message, message_bytes);
}

int32_t dwell_lv_feed_push_image(uint64_t* instance, uint64_t feed, int32_t type, int64_t width, int64_t height,
                                 int32_t channels, uint64_t pixels, int64_t line_width, int64_t tag, int32_t timeout_ms,
                                 char* message, int32_t message_bytes) {
  Image image = {"the image", {type, width, height, channels}, line_width, 0, 0};
  const dwell_status status = measure((Call){__func__, message, message_bytes}, &image);
  if (status != DWELL_OK) return status;
  return kit_feed_push(instance, feed, type, kit_pointer(pixels), image.bytes, image.stride, tag, timeout_ms, message,
                       message_bytes);
}

int32_t dwell_lv_feed_read_image(uint64_t feed, const char* output, int32_t type, int64_t width, int64_t height,
                                 int32_t channels, uint64_t pixels, int64_t line_width, char* message,
                                 int32_t message_bytes) {
  Image image = {"the image", {type, width, height, channels}, line_width, 0, 0};
  dwell_status status = measure((Call){__func__, message, message_bytes}, &image);
  if (status != DWELL_OK) return status;
  status = dwell_feed_read(feed, output, type, kit_pointer(pixels), image.bytes, image.stride);
  return kit_reply(status, message, message_bytes);
}
