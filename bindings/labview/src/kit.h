/* What the kit's entry points share. None of it is exported. */
#ifndef DWELL_KIT_H
#define DWELL_KIT_H

#include <dwell.h>
#include <stddef.h>

#include "dwell_labview.h"

typedef struct {
  const char* name; /* such as "u8" */
  int64_t bytes;    /* 0 for a number that is no sample type */
} KitSample;

KitSample kit_sample(int32_t type);

/* Hands back the status of the call of dwell's that this thread has just made, with its message. The next node may
 * run on another thread, and another VI may fail in between, so no later call could be sure to find that message. */
dwell_status kit_reply(dwell_status status, char* message, int32_t message_bytes);

/* A failure that the kit itself found. The text is ASCII, so it can be cut anywhere. */
dwell_status kit_refuse(dwell_status status, char* message, int32_t message_bytes, const char* format, ...);

/* Each gives 1 if it has written a refusal. A source's elements are of `type`, or are whole pixels of it. */
int kit_refuses_strides(const char* name, int32_t count, int32_t rank, char* message, int32_t message_bytes);
int kit_refuses_source(int32_t element_type, int32_t type, const char* axes, const int64_t* extents, int32_t rank,
                       char* message, int32_t message_bytes);

/* dwell_process, for a source whose elements are samples or whole pixels. */
dwell_status kit_process(dwell_pipeline pipeline, int32_t element_type, int64_t width, int64_t height, int32_t channels,
                         const void* src, int64_t src_bytes, int64_t src_stride, int32_t dst_type, void* dst,
                         int64_t dst_bytes, int64_t dst_stride, char* message, int32_t message_bytes);

/* The pushes, which the node's Abort callback can end. */
dwell_status kit_feed_push(uint64_t* instance, dwell_feed feed, int32_t host_type, const void* host, int64_t host_bytes,
                           int64_t host_stride, int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes);
dwell_status kit_feed_push_array(uint64_t* instance, dwell_feed feed, int32_t host_type, const char* axes,
                                 const int64_t* extents, const int64_t* strides, int32_t rank, const void* host,
                                 int64_t host_bytes, int64_t tag, int32_t timeout_ms, char* message,
                                 int32_t message_bytes);

/* Whether the node's VI was aborted since this was last asked. `instance` may be null. */
int kit_take_abort(uint64_t* instance);

/* A count that would wrap round gives -1, which dwell refuses. */
static inline int64_t kit_bytes(int64_t count, size_t size) {
  return count < 0 || count > INT64_MAX / (int64_t)size ? -1 : count * (int64_t)size;
}

static inline void* kit_pointer(uint64_t address) { return (void*)(uintptr_t)address; }

#endif
