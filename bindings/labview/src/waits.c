/* The calls that can wait for ever. They wait in short steps, and look for an abort between them. Releasing or
 * finishing the feed would wake them too, but the feed may belong to a VI that is still running. */
#include "kit.h"

enum { kStepMs = 20 };

typedef struct {
  uint64_t* instance;
  int32_t timeout_ms;
  int32_t waited_ms; /* stays 0 in a wait for ever */
  int aborted;
} Wait;

/* A timeout that dwell would refuse goes to it as it is. */
static int32_t next_step(const Wait* wait) {
  if (wait->instance == NULL || wait->timeout_ms < -1) return wait->timeout_ms;
  const int32_t left = wait->timeout_ms - wait->waited_ms;
  return wait->timeout_ms == -1 || left > kStepMs ? kStepMs : left;
}

/* An abort is taken even if the step succeeded, or it would end the node's next call. */
static int goes_on(Wait* wait, dwell_status status) {
  wait->aborted = kit_take_abort(wait->instance);
  if (status != DWELL_TIMEOUT || wait->aborted) return 0;
  if (wait->timeout_ms == -1) return 1;
  wait->waited_ms += next_step(wait);
  return wait->waited_ms < wait->timeout_ms;
}

static dwell_status reply(const Wait* wait, const char* function, dwell_status status, char* message,
                          int32_t message_bytes) {
  if (status != DWELL_TIMEOUT) return kit_reply(status, message, message_bytes);
  if (wait->aborted) return kit_refuse(status, message, message_bytes, "%s: the VI was aborted", function);
  if (wait->instance == NULL || wait->timeout_ms <= kStepMs) return kit_reply(status, message, message_bytes);
  char step[256];
  dwell_last_error(step, sizeof step);
  return kit_refuse(status, message, message_bytes, "%s (the last step of a wait of %d ms)", step, wait->timeout_ms);
}

dwell_status kit_feed_push(uint64_t* instance, dwell_feed feed, int32_t host_type, const void* host, int64_t host_bytes,
                           int64_t host_stride, int64_t tag, int32_t timeout_ms, char* message, int32_t message_bytes) {
  Wait wait = {instance, timeout_ms, 0, 0};
  dwell_status status;
  do {
    status = dwell_feed_push(feed, host_type, host, host_bytes, host_stride, tag, next_step(&wait));
  } while (goes_on(&wait, status));
  return reply(&wait, "dwell_feed_push", status, message, message_bytes);
}

dwell_status kit_feed_push_array(uint64_t* instance, dwell_feed feed, int32_t host_type, const char* axes,
                                 const int64_t* extents, const int64_t* strides, int32_t rank, const void* host,
                                 int64_t host_bytes, int64_t tag, int32_t timeout_ms, char* message,
                                 int32_t message_bytes) {
  Wait wait = {instance, timeout_ms, 0, 0};
  dwell_status status;
  do {
    status =
        dwell_feed_push_array(feed, host_type, axes, extents, strides, rank, host, host_bytes, tag, next_step(&wait));
  } while (goes_on(&wait, status));
  return reply(&wait, "dwell_feed_push_array", status, message, message_bytes);
}

int32_t dwell_lv_feed_acquire(uint64_t* instance, uint64_t feed, int32_t timeout_ms, uint64_t* out_address,
                              int64_t* out_bytes, char* message, int32_t message_bytes) {
  Wait wait = {instance, timeout_ms, 0, 0};
  dwell_status status;
  do {
    status = dwell_feed_acquire(feed, next_step(&wait), out_address, out_bytes);
  } while (goes_on(&wait, status));
  return reply(&wait, "dwell_feed_acquire", status, message, message_bytes);
}

int32_t dwell_lv_feed_pop(uint64_t* instance, uint64_t feed, int32_t timeout_ms, int64_t* out_tag, char* message,
                          int32_t message_bytes) {
  Wait wait = {instance, timeout_ms, 0, 0};
  dwell_status status;
  do {
    status = dwell_feed_pop(feed, next_step(&wait), out_tag);
  } while (goes_on(&wait, status));
  return reply(&wait, "dwell_feed_pop", status, message, message_bytes);
}
