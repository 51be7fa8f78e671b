#include "base/portable/objects.h"

#include <algorithm>
#include <cstring>

#include "api/arguments.h"
#include "api/barrier.h"
#include "api/handles.h"
#include "base/text.h"
#include "runtime/feed.h"

using namespace dwell;
using namespace dwell::api;

namespace {

struct NamedList {
  std::shared_ptr<const runtime::ObjectList> objects;
  std::string columns;  // see ops::Traits
};

NamedList list_of(dwell_handle handle, std::string_view output) {
  constexpr std::string_view kArgument = "pipeline_or_feed";
  const auto list_in = [&](auto& source, const runtime::Pipeline& pipeline) {
    const size_t index = pipeline.output_index(output);
    NamedList list{source.objects(index), pipeline.names().columns[index]};
    if (!list.objects)
      fail(DWELL_ERROR_ARGUMENT, advice("; call ", "dwell_pipeline_list_objects", " before it"),
           "the frame has no such list");
    return list;
  };
  if (has_kind(handle, Kind::kFeed)) {
    const auto feed = find<runtime::Feed>(handle, kArgument);
    return list_in(*feed, feed->pipeline());
  }
  const auto pipeline = find<runtime::Pipeline>(handle, kArgument);
  return list_in(*pipeline, *pipeline);
}

// Gives the number of objects.
int64_t read_columns(const runtime::ObjectList& list, int64_t first, int64_t columns, int32_t host_type, void* host,
                     int64_t host_bytes) {
  if (host_type != DWELL_F64) fail(DWELL_ERROR_TYPE, "host_type is {}, but a list of objects is f64", host_type);
  const int64_t count = list.count();
  if (host == nullptr && host_bytes == 0) return count;
  const int64_t row_bytes = columns * int64_t{sizeof(double)};
  if (host == nullptr) fail(DWELL_ERROR_ARGUMENT, "host is null, but host_bytes is {}", host_bytes);
  if (host_bytes < count * row_bytes)
    fail(DWELL_ERROR_SIZE, "host_bytes is {}, but the {} objects take {}", host_bytes, count, count * row_bytes);
  for (int64_t row = 0; row < count; ++row)
    std::memcpy(static_cast<std::byte*>(host) + row * row_bytes, &list.cells[row * list.columns + first], row_bytes);
  return count;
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
    const NamedList list = list_of(pipeline_or_feed, optional_text(output));
    const int64_t count = read_columns(*list.objects, 0, objects::kColumns, host_type, host, host_bytes);
    if (out_count != nullptr) *out_count = count;
  });
}

dwell_status dwell_objects_read_column(dwell_handle pipeline_or_feed, const char* output, const char* column,
                                       int32_t host_type, void* host, int64_t host_bytes, int64_t* out_count) {
  return guarded(__func__, [&] {
    const NamedList list = list_of(pipeline_or_feed, optional_text(output));
    const std::string_view name = required_text(column, "column");
    const std::vector<std::string> names = list_items(list.columns);
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
      fail(DWELL_ERROR_ARGUMENT, "the list has no column '{}'; choose {}", name, alternatives(names));
    const int64_t count = read_columns(*list.objects, found - names.begin(), 1, host_type, host, host_bytes);
    if (out_count != nullptr) *out_count = count;
  });
}
