// A copy between two views of matching shapes, in as few loops as their strides allow.
#pragma once

#include <array>

#include "backend/view.h"

namespace dwell::backend {

class Transfer {
 public:
  // One axis, or several that continue each other in both views. Strides are in bytes.
  struct Loop {
    int64_t count = 1;
    int64_t from = 0;
    int64_t to = 0;
  };

  using Loops = std::array<Loop, kAllAxes.size()>;

  Transfer(const View& from, const View& to);

  // First the loop that is innermost in the target; then, of the others, the one that is innermost in the source. A
  // rectangle of those two is close together on both sides.
  [[nodiscard]] Loops loops_for_tiles() const;

  // The sides of such a rectangle, of at most `samples`. It is square unless one of the loops is short.
  static std::array<int64_t, 2> tile_of(const Loops& loops, int64_t samples);

  // Whether a GPU's driver makes the copy quickly: `for_each_rows` makes one call, of an image or of rows that are
  // long.
  [[nodiscard]] bool is_rows() const {
    constexpr int64_t kShortRow = 64;
    return images_ || rank_ == 0 || (is_dense() && (rank_ == 1 || (rank_ == 2 && row_bytes() >= kShortRow)));
  }

  // That lie together on both sides.
  [[nodiscard]] int64_t row_bytes() const { return is_dense() ? sample_ * loops_[0].count : sample_; }

  // Calls `function` with pairs of images of bytes, which together are the copy.
  template <class Function>
  void for_each_rows(const Function& function) const {
    const int64_t bytes = row_bytes();
    const Loops loops = loops_round_rows();
    const Shape shape{{SampleType::kU8, 1}, {bytes, loops[0].count}};
    for_each_start(loops, 1, [&, down = loops[0]](uint64_t from, uint64_t to) {
      const bool one_row = down.count == 1;
      function(View(from, one_row ? bytes : down.from, shape), View(to, one_row ? bytes : down.to, shape));
    });
  }

  // Both views are in the host's memory.
  void copy_on_host() const;

 private:
  [[nodiscard]] bool is_dense() const { return rank_ > 0 && loops_[0].from == sample_ && loops_[0].to == sample_; }

  // The longest first.
  [[nodiscard]] Loops loops_round_rows() const;

  // Calls `function` with the two addresses at each turn of the loops from `first` on.
  template <class Function>
  void for_each_start(const Loops& loops, size_t first, const Function& function) const {
    int64_t turns = 1;
    for (size_t i = first; i < loops.size(); ++i) turns *= loops[i].count;
    for (int64_t turn = 0; turn < turns; ++turn) {
      uint64_t from = from_;
      uint64_t to = to_;
      int64_t rest = turn;
      for (size_t i = first; rest > 0; rest /= loops[i++].count) {
        from += rest % loops[i].count * loops[i].from;
        to += rest % loops[i].count * loops[i].to;
      }
      function(from, to);
    }
  }

  uint64_t from_;
  uint64_t to_;
  int64_t sample_;
  bool images_;
  Loops loops_{};  // the target's innermost first
  int rank_ = 0;
};

// Cuts a copy into about `count` smaller ones, for threads.
class TransferParts {
 public:
  TransferParts(const View& from, const View& to, int64_t count);

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] Region region(int64_t index) const;
  [[nodiscard]] Transfer operator[](int64_t index) const {
    return {from_.part(region(index)), to_.part(region(index))};
  }

 private:
  View from_;
  View to_;
  Axis axis_ = Axis::kX;
  int64_t count_;
};

}  // namespace dwell::backend
