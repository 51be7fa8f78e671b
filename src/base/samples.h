// The host's types for samples of all ten kinds.
#pragma once

#include "base/image.h"
#include "base/portable/storage.h"

namespace dwell {

// The conversions select rather than branch, which lets a loop over them vectorise.
class F16 {
 public:
  F16() = default;

  // `value` is one that binary16 holds.
  template <class Real>
  explicit F16(Real value) {
    const uint32_t all = math::to_bits(static_cast<float>(value));
    const uint32_t magnitude = all & ~kSign;
    const uint32_t subnormal = math::to_bits(math::from_bits(magnitude) + 0.5F) & 0x3FF;  // counts units of 2^-24
    const uint32_t finite = magnitude < kLeastNormal ? subnormal : (magnitude - kRebias) >> kDropped;
    const uint32_t bits = magnitude < kInfinite ? finite : (magnitude == kInfinite ? 0x7C00 : 0x7E00);
    bits_ = static_cast<uint16_t>(bits | (all & kSign) >> 16);
  }

  template <class Real>
  explicit operator Real() const {
    const uint32_t moved = ((bits_ & 0x7FFFU) << kDropped) + kRebias;
    const float subnormal = math::from_bits(moved + kOne) - math::from_bits(kLeastNormal);
    const uint32_t finite = moved < kLeastNormal ? math::to_bits(subnormal) : moved;
    return math::from_bits((moved < kInfinite - kRebias ? finite : moved + kRebias) | (bits_ & 0x8000U) << 16);
  }

 private:
  // As the bits of a float.
  static constexpr int kDropped = 13;
  static constexpr uint32_t kSign = 1U << 31;
  static constexpr uint32_t kOne = 1U << 23;  // in the exponent
  static constexpr uint32_t kRebias = (127 - 15) * kOne;
  static constexpr uint32_t kLeastNormal = kRebias + kOne;
  static constexpr uint32_t kInfinite = 255 * kOne;

  uint16_t bits_;
};

class I64 {
 public:
  I64() = default;
  explicit I64(double whole) : value_(math::to_i64(whole)) {}
  explicit operator double() const { return math::from_i64(value_); }

 private:
  int64_t value_;
};

// As with_type, and for the types that are only for storing too.
template <class Function>
decltype(auto) with_any_type(SampleType type, Function&& function) {
  switch (type) {
    case SampleType::kI8: return function(int8_t{});
    case SampleType::kF16: return function(F16{});
    case SampleType::kI64: return function(I64{});
    default: return with_type(type, function);
  }
}

}  // namespace dwell
