/* What the library cannot check of LabVIEW's arrays: how long a list is, and what the elements of a source are. */
#include <string.h>

#include "kit.h"

static int is_integer(KitSample sample) { return sample.bytes > 0 && sample.name[0] != 'f'; }

int kit_refuses_strides(const char* name, int32_t count, int32_t rank, char* message, int32_t message_bytes) {
  if (count == 0 || count == rank) return 0;
  return kit_refuse(1, message, message_bytes,
                    "%s_count is %d, but there are %d axes; give a stride for each, or none for a packed array", name,
                    count, rank);
}

int kit_refuses_source(int32_t element_type, int32_t type, const char* axes, const int64_t* extents, int32_t rank,
                       char* message, int32_t message_bytes) {
  const KitSample element = kit_sample(element_type);
  const KitSample sample = kit_sample(type);
  /* dwell refuses an unknown type, and axes that it cannot read. */
  if (type == element_type || sample.bytes == 0 || axes == NULL || extents == NULL || rank < 1 ||
      strlen(axes) != (size_t)rank)
    return 0;
  const int64_t channels = axes[rank - 1] == 'c' ? extents[rank - 1] : 1;
  if (is_integer(element) && is_integer(sample) && channels > 1 && channels == element.bytes / sample.bytes) return 0;
  return kit_refuse(1, message, message_bytes,
                    "type is %s, but src is an array of %s, which is no sample of it and no whole pixel; samples are "
                    "never converted",
                    sample.name, element.name);
}

/* Here the element's type is all that is given, and the byte count shows whether it is a sample or a pixel. */
dwell_status kit_process(dwell_pipeline pipeline, int32_t element_type, int64_t width, int64_t height, int32_t channels,
                         const void* src, int64_t src_bytes, int64_t src_stride, int32_t dst_type, void* dst,
                         int64_t dst_bytes, int64_t dst_stride, char* message, int32_t message_bytes) {
  const KitSample element = kit_sample(element_type);
  const int64_t count = src_bytes / element.bytes;
  int32_t type = element_type;
  if (is_integer(element) && channels > 1 && element.bytes % channels == 0 && width > 0 && count % width == 0 &&
      count / width == height) {
    if (element.name[0] != 'u') {
      return kit_refuse(DWELL_ERROR_TYPE, message, message_bytes,
                        "dwell_process: src has one %s for each pixel of %d channels, which does not tell whether they "
                        "have a sign; use dwell_lv_process_array_%s_to_%s, which takes their type",
                        element.name, channels, element.name, kit_sample(dst_type).name);
    }
    type = element.bytes == channels ? DWELL_U8 : DWELL_U16;
  }
  const dwell_status status = dwell_process(pipeline, type, width, height, channels, src, src_bytes, src_stride,
                                            dst_type, dst, dst_bytes, dst_stride);
  return kit_reply(status, message, message_bytes);
}
