#pragma once

#include <optional>

#include "cli/digest.h"
#include "cli/output/routes.h"

namespace dwell::cli {

// Which frames cannot be done without the frames before them.
enum class Sequence { kNone, kEachInput, kWholeJob };

// A file's recipe is the hash of all that decides its bytes. This follows a job's tasks, in order.
class Recipes {
 public:
  // `routes` must outlive it.
  Recipes(const Options& options, const Pipeline& pipeline, const Routes& routes);

  // The part that every file of the job shares.
  const Digest& job() const { return job_; }
  Sequence sequence() const { return sequence_; }

  // `stamp` is that of the task's input, from before it was read.
  void begin(const Task& task, const std::optional<Digest>& stamp);

  // The task has failed, so a sequence that goes on lacks some of its frames.
  void fail() { task_.reset(); }

  // Of the file that a destination has for frame `number` of the current task. Nothing if it cannot be told.
  std::optional<Digest> of(size_t destination, const Task& task, int64_t number) const;

 private:
  const Destinations& destinations_;
  Sequence sequence_ = Sequence::kNone;
  bool selects_;
  Digest job_;
  std::optional<Digest> task_;
  std::vector<Digest> contents_;  // which outputs each destination takes, and how
};

}  // namespace dwell::cli
