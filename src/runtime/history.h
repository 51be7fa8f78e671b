// What a pipeline remembers of earlier frames. Each image has two homes: a frame reads one and writes the other.
//
// An image that is also the pipeline's result may *lodge* in the caller's buffer instead, which spares each frame a
// write. The caller cannot tell: the image is copied home before anything else changes that buffer, and if the buffer
// is released, its memory takes the home's place.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/context.h"

namespace dwell::runtime {

// All of it but `inherit` needs the context's order(). Where an image lies changes under fork_lock().
class History {
 public:
  // Refuses images of other shapes than those that it remembers.
  void check(std::span<const Shape> shapes) const;

  // Checks, and takes the memory: all of it or none. The homes of an image that may lodge are laid out as a buffer is.
  void reserve(Pool& pool, std::span<const Shape> shapes, std::optional<size_t> may_lodge);

  [[nodiscard]] int64_t frames() const { return frames_; }
  [[nodiscard]] backend::View before(size_t image) const;
  [[nodiscard]] backend::View after(size_t image) const;

  struct Lodging {
    size_t image = 0;
    backend::View view;

    bool operator==(const Lodging&) const = default;
  };

  // Ends a frame. With `lodging`, that image was written there and not to its home. `checks` has each image's.
  void advance(const std::optional<Lodging>& lodging, std::vector<Checks> checks);

  [[nodiscard]] bool has(const Lodging& lodging) const;

  // These two do nothing unless an image lodges at that address.
  void evict(uint64_t address, backend::Queue& queue);
  void inherit(Pool::Block block) noexcept;

  // In a forked child, once there is a frame. See api/inheritance.h.
  void move_to(Context& heir);

  // Evicting calls this too. What a caller does to one result it will do to the next, at more cost than lodging spares.
  void stop_lodging() { lodges_ = false; }
  [[nodiscard]] bool lodges() const { return lodges_; }

  // Those that each image depends on. Before the first frame there are no images.
  [[nodiscard]] std::span<const Checks> checks() const { return checks_; }

 private:
  [[nodiscard]] size_t latest(size_t image) const { return 2 * image + frames_ % 2; }

  std::vector<std::optional<Pool::Block>> blocks_;
  std::vector<backend::View> homes_;
  std::optional<Lodging> lodging_;
  std::vector<Checks> checks_;
  int64_t frames_ = 0;
  bool lodges_ = true;
};

}  // namespace dwell::runtime
