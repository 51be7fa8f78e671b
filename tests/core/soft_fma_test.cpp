// The Windows DLL uses it only on a processor without the instruction, so it is checked here, against the C library.
#include "base/platform/soft_fma.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace dwell::platform {
namespace {

template <class T>
void expect_exact(T a, T b, T c) {
  const T wanted = std::fma(a, b, c);
  const T got = soft_fma(a, b, c);
  if (std::isnan(wanted) ? std::isnan(got) : got == wanted && std::signbit(got) == std::signbit(wanted)) return;
  FAIL() << std::hexfloat << "fma(" << a << ", " << b << ", " << c << ") is " << wanted << ", not " << got;
}

template <class T>
void check_special_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{0,
                        1,
                        T{0.5},
                        1 + Limits::epsilon(),
                        Limits::denorm_min(),
                        Limits::min(),
                        Limits::max(),
                        Limits::infinity(),
                        Limits::quiet_NaN()};
  for (const T value : std::vector(values)) values.push_back(-value);
  for (const T a : values) {
    for (const T b : values) {
      for (const T c : values) expect_exact(a, b, c);
    }
  }
}

// Short significands make ties, and the addends cancel the product, overlap it, or lie far to either side.
template <class T>
void check_random_values() {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(1);
  const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
  const auto number = [&](int exponent) {
    const int digits = random() % 2 == 0 ? Limits::digits : between(1, Limits::digits);
    const T size = std::ldexp(static_cast<T>(random() >> (64 - digits) | 1), exponent - digits);
    return random() % 2 == 0 ? size : -size;
  };
  for (int i = 0; i < 300000 && !testing::Test::HasFailure(); ++i) {
    const int first = between(Limits::min_exponent - Limits::digits, Limits::max_exponent);
    const int product = between(Limits::min_exponent - 2 * Limits::digits, Limits::max_exponent + 2);
    const T a = number(first);
    const T b = number(product - first);
    for (const T c : {-a * b, number(product + between(-3 * Limits::digits, 3 * Limits::digits)), number(first)})
      expect_exact(a, b, c);
  }
}

TEST(SoftFma, RoundsOnceForSpecialValues) {
  check_special_values<float>();
  check_special_values<double>();
}

TEST(SoftFma, IsRightWhereTheUcrtIsReportedWrong) {
  EXPECT_EQ(soft_fma(-1.9369631e13F, 2.1513551e-7F, -1.7354427e-24F), -4167095.75F);
  EXPECT_EQ(soft_fma(1 + 0x1p-52, 1.5, -0x1p-52), 1.5);
}

TEST(SoftFma, RoundsOnceForRandomValues) {
  check_random_values<float>();
  check_random_values<double>();
}

}  // namespace
}  // namespace dwell::platform
