#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cli/job/progress.h"
#include "cli/job/publisher.h"
#include "cli/job/source.h"
#include "cli/resume/recipes.h"

namespace dwell::cli {

struct Tally {
  int64_t frames = 0;
  int64_t failures = 0;        // inputs
  std::optional<Shape> shape;  // while all the results have had the same
};

// The file of one frame, still to be written.
struct Parcel {
  OwnFile file;
  size_t output;  // whose frame it takes
  size_t destination;
  std::optional<Digest> recipe;
};

// Gives results to their destinations, and keeps the score. It is called in the order of the frames.
class Delivery {
 public:
  Delivery(const Destinations& destinations, Recipes recipes, Progress& progress);

  // Comes first for every frame.
  void receive(const Item& item);

  // Whether the task has ended. Frames of it that were already under way are then to be dropped.
  bool has_ended(const Task& task) const { return ended_ == &task; }

  // Throws an Error unless results of these shapes could be delivered.
  void require_fit(const Task& task, std::span<const Shape> shapes) const;

  // A frame goes to all the outputs or to none, so that they stay in step. Returns the files that the
  // caller still has to write.
  std::vector<Parcel> deliver(const Task& task, int64_t number, std::span<const Frame> results);

  // Whether deliver() leaves this output's frame for the caller to encode. Any thread may ask.
  bool leaves(const Task& task, size_t output) const;

  // A frame is done, whether or not its results were wanted.
  void count(const std::optional<Shape>& result);

  // Returns the files that the task has filled.
  std::vector<Written> succeed(const Task& task);
  void fail(const Task& task, std::string_view problem);

  // Whether some input has ended well enough for its results to be kept.
  bool any_usable() const { return any_usable_; }

  // Returns the files that the whole job has filled.
  std::vector<Written> finish();

  const Tally& tally() const { return tally_; }

 private:
  std::vector<Written> end(const Task& task, bool usable);

  const Destinations& destinations_;
  std::vector<const Destination*> by_output_;
  Recipes recipes_;
  Progress& progress_;
  Tally tally_;
  int64_t task_frames_ = 0;
  const Task* begun_ = nullptr;
  const Task* ended_ = nullptr;
  bool any_usable_ = false;
};

}  // namespace dwell::cli
