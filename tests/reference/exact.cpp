#include "reference/exact.h"

#include <cmath>
#include <cstdlib>
#include <string>

namespace dwell::reference {

void Exact::add(double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) beyond_ += a * b;
  if (!finite() || a == 0 || b == 0) return;
  // Five digits hold a double. Each subtraction is exact.
  const auto split = [](double value, int& top) {
    top = static_cast<int>(std::floor(std::ilogb(value) / double{kBits}));
    value = std::ldexp(value, -top * kBits);
    std::array<int64_t, 5> digits{};
    for (int64_t& digit : digits) {
      digit = static_cast<int64_t>(value);
      value = (value - static_cast<double>(digit)) * (1 << kBits);
    }
    return digits;
  };
  int top_a = 0;
  int top_b = 0;
  const std::array left = split(a, top_a);
  const std::array right = split(b, top_b);
  for (int i = 0; i < std::ssize(left); ++i) {
    for (int j = 0; j < std::ssize(right); ++j) digits_.at(kPoint + top_a - i + top_b - j) += left[i] * right[j];
  }
}

void Exact::add(int64_t times, const Exact& a, const Exact& b) {
  bool a_negative = false;
  bool b_negative = false;
  const Digits left = a.carried(a_negative);
  const Digits right = b.carried(b_negative);
  if (a_negative != b_negative) times = -times;
  for (size_t i = 0; i < left.size(); ++i) {
    for (size_t j = 0; left[i] != 0 && j < right.size(); ++j) {
      if (right[j] != 0) digits_.at(i + j - kPoint) += times * left[i] * right[j];
    }
  }
}

Exact::Digits Exact::carried(bool& negative) const {
  Digits all{};
  for (const int sign : {1, -1}) {
    int64_t carry = 0;
    for (size_t i = 0; i < all.size(); ++i, carry >>= kBits) all[i] = (carry += sign * digits_[i]) & ((1 << kBits) - 1);
    negative = sign < 0;
    if (carry == 0) break;
  }
  return all;
}

// The C library rounds hexadecimal text correctly.
double Exact::rounded(int scale) const {
  if (!finite()) return beyond_;
  bool negative = false;
  const Digits all = carried(negative);
  std::string text = negative ? "-0x" : "0x";
  for (auto digit = all.rbegin(); digit != all.rend(); ++digit) {
    for (int shift = kBits - 4; shift >= 0; shift -= 4) text += "0123456789abcdef"[*digit >> shift & 15];
  }
  return std::strtod((text + "p" + std::to_string(scale - kPoint * kBits)).c_str(), nullptr);
}

int Exact::log2() const {
  bool negative = false;
  const Digits all = carried(negative);
  int top = 2 * kPoint - 1;
  while (top > 0 && all[top] == 0) --top;
  return (top - kPoint) * kBits;
}

}  // namespace dwell::reference
