#include "cli/library_errors.h"

#include "cli/errors.h"

namespace dwell::cli {

std::string message_of(const dwell::Error& error) {
  std::string message = error.cause();
  while (message.ends_with('\n')) message.pop_back();
  if (error.remedy() == "dwell_pipeline_reset_state")
    message += "; add --per-file to start each input afresh, or first bring the frames to one size and type";
  const std::optional<int64_t> frame = error.tag();
  return frame ? fmt::format("in frame {}, {}", *frame, message) : message;
}

void throw_reworded(const dwell::Error& error) {
  const std::string message = message_of(error);
  switch (error.status()) {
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

}  // namespace dwell::cli
