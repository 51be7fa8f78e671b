// The five axes that an array may have, and numbers for each.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace dwell {

enum class Axis : char { kT = 't', kZ = 'z', kY = 'y', kX = 'x', kC = 'c' };

inline constexpr std::array kAllAxes{Axis::kT, Axis::kZ, Axis::kY, Axis::kX, Axis::kC};

constexpr char letter(Axis axis) { return static_cast<char>(axis); }

// Some axes, in the caller's order. In a packed array the last is innermost.
class Axes {
 public:
  // An image that was given as a width, a height and channels.
  constexpr Axes() = default;

  // `letters` are different ones of "tzyxc".
  constexpr explicit Axes(std::string_view letters) : order_{}, rank_(0), named_(true) {
    for (const char one : letters) order_[rank_++] = Axis{one};
  }

  [[nodiscard]] constexpr const Axis* begin() const { return order_.data(); }
  [[nodiscard]] constexpr const Axis* end() const { return order_.data() + rank_; }
  [[nodiscard]] constexpr int rank() const { return rank_; }
  [[nodiscard]] constexpr Axis operator[](int place) const { return order_[place]; }
  [[nodiscard]] constexpr bool has(Axis axis) const { return std::find(begin(), end(), axis) != end(); }
  [[nodiscard]] constexpr bool named() const { return named_; }
  [[nodiscard]] std::string letters() const;

  // With one more: c comes last, and any other before the first of those that follow it in "tzyx".
  [[nodiscard]] Axes with(Axis axis) const;

  auto operator<=>(const Axes&) const = default;

 private:
  std::array<Axis, kAllAxes.size()> order_{Axis::kY, Axis::kX, Axis::kC};
  uint8_t rank_ = 3;
  bool named_ = false;
};

// Extents, strides or a position.
struct PerAxis {
  int64_t t = 0;
  int64_t z = 0;
  int64_t y = 0;
  int64_t x = 0;
  int64_t c = 0;

  constexpr int64_t& operator[](Axis axis) { return this->*member(axis); }
  constexpr int64_t operator[](Axis axis) const { return this->*member(axis); }

  bool operator==(const PerAxis&) const = default;

 private:
  static constexpr int64_t PerAxis::*member(Axis axis) {
    switch (axis) {
      case Axis::kT: return &PerAxis::t;
      case Axis::kZ: return &PerAxis::z;
      case Axis::kY: return &PerAxis::y;
      case Axis::kX: return &PerAxis::x;
      case Axis::kC: break;
    }
    return &PerAxis::c;
  }
};

// A part of an array. The ends are excluded.
struct Region {
  PerAxis first;
  PerAxis end;

  [[nodiscard]] bool meets(const Region& other) const;

  // Regions that do not overlap, and together hold all of this one but `hole`.
  [[nodiscard]] std::vector<Region> without(const Region& hole) const;
};

// How many images there are along each axis that a launch steps over. Channels are such planes only where there are
// more than a pixel can have.
struct Stack {
  int64_t frames = 1;
  int64_t depth = 1;
  int64_t planes = 1;

  [[nodiscard]] int64_t count() const { return frames * depth * planes; }

  bool operator==(const Stack&) const = default;
};

}  // namespace dwell
