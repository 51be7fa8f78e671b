// Whole numbers that integers compute in place of floats, at the ends of their ranges.
#include <gmock/gmock.h>

#include "suite/device.h"
#include "suite/trial.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

struct WholeCase {
  std::string text;
  std::vector<Type> types;  // the first is tried at every depth
};

std::ostream& operator<<(std::ostream& out, const WholeCase& given) { return out << given.text; }

class Integers : public DeviceTest, public testing::WithParamInterface<WholeCase> {};

TEST_P(Integers, FollowTheReference) {
  for (const Type type : GetParam().types) {
    const Image image = harsh({type, is_sample() ? 150 : 1100, 37, type == kU32 ? 2 : 1}, 1);
    EXPECT_TRUE(Trial(GetParam().text, image, 1).packed(shared_context())) << static_cast<int>(type);
    if (is_sample()) break;
  }
}

INSTANTIATE_TEST_SUITE_P(
    , Integers,
    testing::ValuesIn(std::vector<WholeCase>{
        {"map(abs(v - v(1, -1)) + (v <= v(-2, 0) ? -v : 3 * v), type=i32)", {kI32, kU32}},
        {"map(v % 7 + (-v) % ((v(0, 1) & 15) + 1) + x % 2, type=u8)", {kI32, kU32, kI16, kU8}},
        {"map((v >> (y & 63)) + ((v & 0) << (x & 63)), type=i64)", {kU32, kI32, kI8}},
        {"a = map(v >> 3 & 0xFFF, type=u16); a | erode(3) | map(v * 0.3 + (a ^ floor(v / 3)))", {kU16, kI32, kU8}},
        {"dilate(3, border=constant, value=7) | correlate([[1, -2, 1]], type=f32)", {kU32, kI32}},
        {"box_sum(41, 35, type=i64)", {kU16, kI32, kU32, kI16}},
        {"erode(45, 1, border=constant, value=9) | dilate(1, 70)", {kI32, kU32}},
        {"median(3) | map(v + 1, type=f64) | convert(i16)", {kI32, kU32}},
        {"median(3) | erode(5, 3) | map(max(v, 300), type=u16) | dilate(2)", {kU16, kU8, kI16}},
        {"gaussian(1) | median(5) | convert(u8)", {kU16}},
        {"a = median(3, border=constant, value=$fill); a | flip(horizontal) | map(v - a(1, 1) + (a & 1))", {kU16}},
        {"map(v & 0xFFF, type=u16) | median(3) | map(min(v, 200), type=u8)", {kU32, kU16}},
        {"repeat(6) { correlate([[1, 2, 1]] / 4) | correlate([[1], [6], [1]] / 8) }", {kU8}},
        {"box_sum(3, 2, type=u16) | map(v * 0.375, type=u8) | map(v * 200 + v(1, 0) * 57, type=u16)", {kU8}},
        {"a = map(v * 8 + 7, type=u16); a | map(v * 0.75, type=u16) | map(v * 0.5 + (a * 0.5 > 99), type=u8)", {kU8}},
        {"gamma($gain, white=60000) | convert(u8, scale=1/257) | dilate(2)", {kU16, kI16}},
        {"a = gamma(2.2, white=4095, type=f32); a | map(v / 3 - 99, type=i8) | map(v + a(1, 0))", {kU16}},
        {"map([v, 65535 - v], type=u16) | gamma(0.7, white=65535) | map([v[1] / 300, v[0] / 300], type=u8)", {kU16}},
        {"lut([5, 300, 70000, -4], type=i32) | map(v % 7 > 2 ? v : 9, type=i16)", {kI16, kF32}},
        {"box_mean(12, 10)", {kU16, kI16}},
        {"map(v > 0 ? v | 0x7FFC : v, type=u16) | box_mean(64, 2) | box_mean(9, 9, type=i32)", {kU16}},
        {"map((x <= v) + (77 - x) % 9, type=u8)", {kI32}},
        {"map(v & 0x7FF, type=f16)", {kU32, kU16}},
        {"map(v - minimum + maximum(axis=x) - minimum(axis=y), type=i64)", {kI32, kU32}},
        {"map(v & 0) | map(v + 2147483647, type=i32) | minimum(axis=x)", {kI32}},
        {"map(mean + std + sum(axis=x) + sum(axis=y), type=f64)", {kU32, kI32, kU16}},
    }));

}  // namespace
}  // namespace dwell::test
