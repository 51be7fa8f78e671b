#include "cli/library.h"

#include "cli/errors.h"

namespace dwell::cli {

void check(dwell_status status) {
  if (status == DWELL_OK) return;
  const auto part = [](const char* key) {
    std::array<char, 4096> text{};
    dwell_last_error_part(key, text.data(), text.size());
    return std::string(text.data());
  };
  std::string message = part("cause");
  while (message.ends_with('\n')) message.pop_back();
  if (part("remedy") == "dwell_pipeline_reset_state")
    throw Error("{}; add --per-file to start each input afresh, or first bring the frames to one size and type",
                message);

  // A frame's tag is its number.
  if (const std::string tag = part("tag"); !tag.empty()) message = fmt::format("in frame {}, {}", tag, message);

  switch (status) {
    case DWELL_ERROR_ARGUMENT:
    case DWELL_ERROR_UNSET: throw UsageError("{}", message);
    case DWELL_ERROR_PIPELINE:
    case DWELL_ERROR_SHAPE:
    case DWELL_ERROR_TYPE:
    case DWELL_ERROR_MEMORY: throw Error("{}", message);
    case DWELL_ERROR_RESULT: throw ResultError("{}", message);
    default: throw FatalError("{}", message);
  }
}

Handle create_buffer(const Handle& context, const Shape& shape) {
  return Handle(dwell_buffer_create, context.get(), shape.type, shape.width, shape.height, shape.channels);
}

void upload(const Handle& buffer, const Frame& frame) {
  check(dwell_upload(buffer.get(), frame.shape().type, frame.row(0), frame.shape().bytes(), 0));
}

void download(const Handle& buffer, Frame& frame) {
  check(dwell_download(buffer.get(), frame.shape().type, frame.row(0), frame.shape().bytes(), 0));
}

Frame read_objects(const Handle& pipeline_or_feed, const std::string& output, int64_t columns) {
  Shape shape{DWELL_F64, columns, 0, 1};
  check(dwell_objects_read(pipeline_or_feed.get(), output.c_str(), shape.type, nullptr, 0, &shape.height));
  Frame rows(shape);
  check(dwell_objects_read(pipeline_or_feed.get(), output.c_str(), shape.type, rows.row(0), shape.bytes(), nullptr));
  return rows;
}

std::string library_version() {
  int32_t major = 0;
  int32_t minor = 0;
  int32_t patch = 0;
  check(dwell_version(&major, &minor, &patch));
  return fmt::format("{}.{}.{}", major, minor, patch);
}

}  // namespace dwell::cli
