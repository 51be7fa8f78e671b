// A number without rounding, for sums of doubles and of their products.
#pragma once

#include <array>
#include <cstdint>

namespace dwell::reference {

class Exact {
 public:
  // Infinities and NaN act as in floating point.
  void add(double a, double b = 1);

  // Adds `times` the product of two finite numbers that `add` has made.
  void add(int64_t times, const Exact& a, const Exact& b);

  [[nodiscard]] bool finite() const { return beyond_ == 0; }

  // This times 2^scale, to the nearest double.
  [[nodiscard]] double rounded(int scale = 0) const;

  // Rounded down to a multiple of kBits, which is even.
  [[nodiscard]] int log2() const;

 private:
  static constexpr int kBits = 16;
  static constexpr int kPoint = 150;  // digits

  using Digits = std::array<int64_t, 2 * kPoint>;

  // Of the magnitude, each below 2^kBits.
  [[nodiscard]] Digits carried(bool& negative) const;

  Digits digits_{};  // from the lowest, with no carries
  double beyond_ = 0;
};

}  // namespace dwell::reference
