#include "cli/job/sizing.h"

#include <algorithm>
#include <map>
#include <string>

#include "cli/errors.h"

namespace dwell::cli {
namespace {

// Enough to read, upload, compute, download and write at once.
constexpr int kLeastUnderWay = 4;

constexpr int64_t kSmallBytes = 128 << 10;

constexpr int64_t kMostCodecs = 64;  // each holds files open
constexpr int64_t kMostPoolBytes = int64_t{1} << 30;

int64_t allowance(const Pipeline& pipeline, const char* key) { return std::stoll(pipeline.context().info(key)); }

struct Census {
  int64_t frames = 0;
  Shape commonest;
  int64_t commonest_frames = 0;
  int64_t largest_bytes = 0;
  bool decodes = false;  // some input may be compressed
  bool encodes = false;  // some frame gets a file of its own
};

Census take_census(const std::vector<Task>& tasks, const Destinations& destinations) {
  Census census;
  std::map<std::string, int64_t> frames_by_shape;
  for (const Task& task : tasks) {
    const Input& input = task.input;
    if (!input.problem.empty()) continue;
    census.frames += task.frames.count();
    if (const int64_t frames = frames_by_shape[text_of(input.shape)] += task.frames.count();
        !input.metadata.alpha && frames > census.commonest_frames) {
      census.commonest = input.shape;
      census.commonest_frames = frames;
    }
    census.largest_bytes = std::max(census.largest_bytes, input.shape.bytes());
    census.decodes = census.decodes || (input.format != &kRaw && input.format != &kNpy);
    for (const auto& destination : destinations) census.encodes = census.encodes || destination->gives_own_files(task);
  }
  return census;
}

// With its outputs. Nothing if the pipeline does not suit the shape, which each such input will report.
std::optional<int64_t> frame_bytes(const Pipeline& pipeline, const Shape& shape) {
  try {
    return pipeline.frame_bytes(shape);
  } catch (const FatalError&) {
    throw;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Sizing size_job(const Pipeline& pipeline, const std::vector<Task>& tasks, const Destinations& destinations) {
  const Census census = take_census(tasks, destinations);
  Sizing sizing;
  sizing.codecs = static_cast<int>(std::min(allowance(pipeline, "threads"), kMostCodecs));
  sizing.pool_bytes = std::min(allowance(pipeline, "host_memory") / 8, kMostPoolBytes);

  // Copying a small frame takes less time than waking a thread for it, and the system's buffers hold many of them.
  const bool codecs = census.decodes || census.encodes;
  if (!codecs && census.largest_bytes < kSmallBytes) return sizing;

  // The two more keep the codecs busy while frames are computed and written.
  const int workers = codecs ? std::max(sizing.codecs + 2, kLeastUnderWay) : kLeastUnderWay;
  sizing.workers = std::clamp<int64_t>(census.frames, 1, workers);

  // A feed may take half the memory, and has a slot more than its depth.
  const int64_t feed_bytes = sizing.pool_bytes / 2;
  if (census.commonest_frames < kLeastUnderWay || census.commonest.bytes() > feed_bytes) return sizing;
  const std::optional<int64_t> slot_bytes = frame_bytes(pipeline, census.commonest);
  if (!slot_bytes) return sizing;
  const int depth = std::min<int64_t>(census.decodes ? sizing.workers : kLeastUnderWay, feed_bytes / *slot_bytes - 1);
  if (depth < 2) return sizing;
  sizing.feed_shape = census.commonest;
  sizing.feed_depth = depth;
  sizing.pool_bytes -= (depth + 1) * *slot_bytes;
  return sizing;
}

}  // namespace dwell::cli
