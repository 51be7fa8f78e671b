// A regular way from the pixels of one image to those of another: flips, and the blocks of small bins.
#pragma once

#include <compare>
#include <string>

namespace dwell::ir {

// Pixel i of n is pixel `before + step * (mirrored ? n - 1 - i : i) + phase` of the other image.
//
//   before   block 0     block 1    after
//   .  .  [  .  x  . ] [  .  x  . ]  .        step 3, phase 1
struct AxisMap {
  static constexpr int kLongestStep = 4;

  int step = 1;
  int phase = 0;
  bool mirrored = false;
  int before = 0;  // the pixels that are in no block
  int after = 0;

  // This map, and then `next` from where it leads.
  [[nodiscard]] AxisMap then(const AxisMap& next) const {
    const AxisMap own = next.mirrored ? AxisMap{step, step - 1 - phase, !mirrored, after, before} : *this;
    return {own.step * next.step, own.phase * next.step + next.phase, own.mirrored,
            own.before * next.step + next.before, own.after * next.step + next.after};
  }

  auto operator<=>(const AxisMap&) const = default;
};

struct IndexMap {
  AxisMap x{};
  AxisMap y{};

  [[nodiscard]] bool is_identity() const { return *this == IndexMap{}; }
  [[nodiscard]] IndexMap then(const IndexMap& next) const { return {x.then(next.x), y.then(next.y)}; }
  [[nodiscard]] int block_pixels() const { return x.step * y.step; }

  auto operator<=>(const IndexMap&) const = default;
};

std::string to_string(const IndexMap& map);

}  // namespace dwell::ir
