// What a pipeline remembers of earlier frames. Each state has two images: a run reads one and writes the other, so a
// run that fails leaves them as they were. A state in the caller's buffer has none here, and is lost by such a run.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/context.h"

namespace dwell::runtime {

// It needs the context's order().
class History {
 public:
  // Refuses images of other shapes than those that it remembers, and any once a state is lost.
  void check(std::span<const Shape> shapes) const;

  // Checks, and takes the memory: all of it or none. `bound` is the state that is in the caller's buffer.
  void reserve(Pool& pool, std::span<const Shape> shapes, std::optional<size_t> bound);

  [[nodiscard]] int64_t frames() const { return frames_; }
  [[nodiscard]] const backend::View& before(size_t image) const { return views_[latest(image)]; }
  [[nodiscard]] const backend::View& after(size_t image) const { return views_[latest(image) ^ 1]; }

  // That buffer is about to be written. Its state is lost unless the run ends.
  void overwrite_bound() { lost_ = true; }

  // Ends a run. `checks` has each image's.
  void advance(int64_t frames, std::vector<Checks> checks);

  // In a forked child, once there is a frame. See api/inheritance.h.
  void move_to(Context& heir);

  // Those that each image depends on. Before the first frame there are no images.
  [[nodiscard]] std::span<const Checks> checks() const { return checks_; }

 private:
  [[nodiscard]] size_t latest(size_t image) const { return 2 * image + turn_; }

  std::vector<std::optional<Pool::Block>> blocks_;
  std::vector<backend::View> views_;
  std::vector<Checks> checks_;
  int64_t frames_ = 0;
  size_t turn_ = 0;
  bool lost_ = false;
};

}  // namespace dwell::runtime
