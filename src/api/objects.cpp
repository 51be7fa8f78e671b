#include "base/portable/objects.h"

#include <cstring>

#include "api/arguments.h"
#include "api/barrier.h"
#include "api/handles.h"
#include "runtime/feed.h"

using namespace dwell;
using namespace dwell::api;

namespace {

std::shared_ptr<const runtime::ObjectList> list_of(dwell_handle handle, std::string_view output) {
  constexpr std::string_view kArgument = "pipeline_or_feed";
  if (has_kind(handle, Kind::kFeed)) {
    const auto feed = find<runtime::Feed>(handle, kArgument);
    return feed->objects(feed->pipeline().output_index(output));
  }
  const auto pipeline = find<runtime::Pipeline>(handle, kArgument);
  return pipeline->objects(pipeline->output_index(output));
}

}  // namespace

dwell_status dwell_pipeline_list_objects(dwell_pipeline pipeline, const char* output) {
  return guarded(__func__,
                 [&] { find<runtime::Pipeline>(pipeline, "pipeline")->list_objects(optional_text(output), true); });
}

dwell_status dwell_pipeline_unlist_objects(dwell_pipeline pipeline, const char* output) {
  return guarded(__func__,
                 [&] { find<runtime::Pipeline>(pipeline, "pipeline")->list_objects(optional_text(output), false); });
}

dwell_status dwell_objects_read(dwell_handle pipeline_or_feed, const char* output, int32_t host_type, void* host,
                                int64_t host_bytes, int64_t* out_count) {
  return guarded(__func__, [&] {
    const auto list = list_of(pipeline_or_feed, optional_text(output));
    if (!list)
      fail(DWELL_ERROR_ARGUMENT, advice("; call ", "dwell_pipeline_list_objects", " before it"),
           "the frame has no such list");
    const int64_t count = std::ssize(*list) / objects::kColumns;
    if (host_type != DWELL_F64) fail(DWELL_ERROR_TYPE, "host_type is {}, but a list of objects is f64", host_type);
    if (host != nullptr || host_bytes != 0) {
      const auto bytes = static_cast<int64_t>(list->size() * sizeof(double));
      if (host == nullptr) fail(DWELL_ERROR_ARGUMENT, "host is null, but host_bytes is {}", host_bytes);
      if (host_bytes < bytes)
        fail(DWELL_ERROR_SIZE, "host_bytes is {}, but the {} objects take {}", host_bytes, count, bytes);
      if (count > 0) std::memcpy(host, list->data(), bytes);
    }
    if (out_count != nullptr) *out_count = count;
  });
}
