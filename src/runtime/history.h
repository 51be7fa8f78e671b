// What a pipeline remembers of earlier frames. Each image has two homes: a run reads one and writes the other, so a
// run that fails leaves them as they were.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/context.h"

namespace dwell::runtime {

// It needs the context's order().
class History {
 public:
  // Refuses images of other shapes than those that it remembers.
  void check(std::span<const Shape> shapes) const;

  // Checks, and takes the memory: all of it or none.
  void reserve(Pool& pool, std::span<const Shape> shapes);

  [[nodiscard]] int64_t frames() const { return frames_; }
  [[nodiscard]] const backend::View& before(size_t image) const { return homes_[latest(image)]; }
  [[nodiscard]] const backend::View& after(size_t image) const { return homes_[latest(image) ^ 1]; }

  // Ends a run. `checks` has each image's.
  void advance(int64_t frames, std::vector<Checks> checks);

  // In a forked child, once there is a frame. See api/inheritance.h.
  void move_to(Context& heir);

  // Those that each image depends on. Before the first frame there are no images.
  [[nodiscard]] std::span<const Checks> checks() const { return checks_; }

 private:
  [[nodiscard]] size_t latest(size_t image) const { return 2 * image + turn_; }

  std::vector<std::optional<Pool::Block>> blocks_;
  std::vector<backend::View> homes_;
  std::vector<Checks> checks_;
  int64_t frames_ = 0;
  size_t turn_ = 0;
};

}  // namespace dwell::runtime
