#include "api/arguments.h"
#include "api/array_arguments.h"
#include "api/barrier.h"
#include "api/handles.h"
#include "runtime/feed.h"

using namespace dwell;
using namespace dwell::api;
using runtime::Feed;

namespace {

int32_t checked_depth(int32_t depth) {
  constexpr int32_t kDeepest = 1024;
  if (depth < 1 || depth > kDeepest)
    fail(DWELL_ERROR_ARGUMENT, "depth is {}, but must be from 1 to {}", depth, kDeepest);
  return depth;
}

Feed::Timeout checked_timeout(int32_t milliseconds) {
  if (milliseconds < -1)
    fail(DWELL_ERROR_ARGUMENT, "timeout_ms is {}, but must be 0 or more, or -1 for ever", milliseconds);
  return milliseconds == -1 ? Feed::Timeout() : std::chrono::milliseconds(milliseconds);
}

size_t output_index(const Feed& feed, const char* name) { return feed.pipeline().output_index(optional_text(name)); }

}  // namespace

dwell_status dwell_feed_create(dwell_pipeline pipeline, int32_t type, int64_t width, int64_t height, int32_t channels,
                               int32_t depth, dwell_feed* out) {
  return guarded(__func__, [&] {
    const auto found = find<runtime::Pipeline>(pipeline, "pipeline");
    dwell_feed& handle = required(out, "out");
    const Shape input = checked_shape(type, width, height, channels);
    handle = add_handle(std::make_shared<Feed>(found, input, runtime::ResultAxes{}, checked_depth(depth)), pipeline);
  });
}

dwell_status dwell_feed_create_array(dwell_pipeline pipeline, int32_t type, const char* axes, const int64_t* extents,
                                     int32_t rank, const char* dst_axes, int32_t depth, dwell_feed* out) {
  return guarded(__func__, [&] {
    const auto found = find<runtime::Pipeline>(pipeline, "pipeline");
    dwell_feed& handle = required(out, "out");
    const Shape input = ArrayArguments{type, axes, extents, nullptr, rank}.shape();
    handle = add_handle(std::make_shared<Feed>(found, input, result_axes(dst_axes), checked_depth(depth)), pipeline);
  });
}

dwell_status dwell_feed_set_when_full(dwell_feed feed, int32_t policy) {
  return guarded(__func__, [&] {
    const auto found = find<Feed>(feed, "feed");
    if (policy != DWELL_FULL_WAIT && policy != DWELL_FULL_DROP_OLDEST) {
      fail(DWELL_ERROR_ARGUMENT, "policy is {}, but must be DWELL_FULL_WAIT ({}) or DWELL_FULL_DROP_OLDEST ({})",
           policy, DWELL_FULL_WAIT, DWELL_FULL_DROP_OLDEST);
    }
    found->drop_when_full(policy == DWELL_FULL_DROP_OLDEST);
  });
}

dwell_status dwell_feed_push(dwell_feed feed, int32_t host_type, const void* host, int64_t host_bytes,
                             int64_t host_stride, int64_t tag, int32_t timeout_ms) {
  return guarded(__func__, [&] {
    const auto found = find<Feed>(feed, "feed");
    const backend::View view = HostMemory{"host", host_type, host, host_bytes, host_stride}.holding(found->input());
    found->push(view, tag, checked_timeout(timeout_ms));
  });
}

dwell_status dwell_feed_push_array(dwell_feed feed, int32_t host_type, const char* axes, const int64_t* extents,
                                   const int64_t* strides, int32_t rank, const void* host, int64_t host_bytes,
                                   int64_t tag, int32_t timeout_ms) {
  return guarded(__func__, [&] {
    const auto found = find<Feed>(feed, "feed");
    const ArrayArguments array{host_type, axes, extents, strides, rank};
    found->push(array.on_host("host", host, host_bytes, found->input()), tag, checked_timeout(timeout_ms));
  });
}

dwell_status dwell_feed_acquire(dwell_feed feed, int32_t timeout_ms, uint64_t* out_address, int64_t* out_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Feed>(feed, "feed");
    uint64_t& address = required(out_address, "out_address");
    address = found->acquire(checked_timeout(timeout_ms));
    if (out_bytes != nullptr) *out_bytes = found->input().bytes();
  });
}

dwell_status dwell_feed_submit(dwell_feed feed, uint64_t address, int64_t tag) {
  return guarded(__func__, [&] { find<Feed>(feed, "feed")->submit(address, tag); });
}

dwell_status dwell_feed_cancel(dwell_feed feed, uint64_t address) {
  return guarded(__func__, [&] { find<Feed>(feed, "feed")->cancel(address); });
}

dwell_status dwell_feed_finish(dwell_feed feed) {
  return guarded(__func__, [&] { find<Feed>(feed, "feed")->finish(); });
}

dwell_status dwell_feed_pop(dwell_feed feed, int32_t timeout_ms, int64_t* out_tag) {
  return guarded(__func__, [&] {
    const int64_t tag = find<Feed>(feed, "feed")->pop(checked_timeout(timeout_ms));
    if (out_tag != nullptr) *out_tag = tag;
  });
}

dwell_status dwell_feed_read(dwell_feed feed, const char* output, int32_t host_type, void* host, int64_t host_bytes,
                             int64_t host_stride) {
  return guarded(__func__, [&] {
    const auto found = find<Feed>(feed, "feed");
    const size_t index = output_index(*found, output);
    found->read(index, HostMemory{"host", host_type, host, host_bytes, host_stride}.receiving(found->output(index)));
  });
}

dwell_status dwell_feed_read_array(dwell_feed feed, const char* output, int32_t host_type, const char* axes,
                                   const int64_t* extents, const int64_t* strides, int32_t rank, void* host,
                                   int64_t host_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Feed>(feed, "feed");
    const size_t index = output_index(*found, output);
    const ArrayArguments array{host_type, axes, extents, strides, rank};
    found->read(index, array.receiving("host", host, host_bytes, found->output(index)));
  });
}

dwell_status dwell_feed_borrow(dwell_feed feed, const char* output, uint64_t* out_address, int64_t* out_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Feed>(feed, "feed");
    uint64_t& address = required(out_address, "out_address");
    const size_t index = output_index(*found, output);
    address = found->borrow(index);
    if (out_bytes != nullptr) *out_bytes = found->output(index).bytes();
  });
}

dwell_status dwell_feed_counter(dwell_feed feed, const char* name, int64_t* out) {
  return guarded(__func__, [&] {
    const Feed::Counts counts = find<Feed>(feed, "feed")->counts();
    required(out, "out") = choose<int64_t>("name", name,
                                           {{"frames_pushed", counts.pushed},
                                            {"frames_popped", counts.popped},
                                            {"frames_dropped", counts.dropped},
                                            {"frames_held", counts.pushed - counts.popped - counts.dropped}});
  });
}
