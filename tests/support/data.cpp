#include "support/data.h"

#include <limits>

namespace dwell::test {
namespace {

constexpr int64_t kPatchWidth = 19;
constexpr int64_t kPatchHeight = 9;

// An i64 goes past 32 bits, but stays where sums are exact.
reference::TypeInfo span_of(Type type) {
  return type == Type::kI64 ? reference::TypeInfo{"", 8, -0x1p35, 0x1p35} : info(type);
}

double ordinary(Type type, Random& random) {
  if (is_float(type)) return random.real(-64, 320);
  return random.real(span_of(type).lowest - 0.5, span_of(type).highest + 0.5);
}

template <class T>
double special_float(Random& random) {
  using Limits = std::numeric_limits<T>;
  // The whole numbers are the edges of integer types and of the range in which f32 counts in ones and in halves.
  const auto size = random.pick<double>({Limits::quiet_NaN(), Limits::infinity(), 0, Limits::denorm_min(),
                                         Limits::min(), Limits::min() / 3, Limits::max(), 0.5, 1, 255.5, 32767.5,
                                         65535.5, 0x1p22 + 0.5, 0x1p23 + 1, 0x1p24, 0x1p31, 0x1p32, 1e20});
  return random.one_in(2) ? size : -size;
}

double special(Type type, Random& random) {
  if (type == Type::kF32) return special_float<float>(random);
  if (type == Type::kF64) return special_float<double>(random);
  if (type == Type::kF16) {
    return random.pick<double>({NAN, INFINITY, 0, 0x1p-24, 0x1p-14, 65504, 0.5, 1, 127.5, 2048}) * random.pick({1, -1});
  }
  const reference::TypeInfo range = span_of(type);
  return random.pick<double>(
      {range.lowest, range.lowest + 1, -1, 0, 1, 255, 256, 32768, 0x1p24 + 1, range.highest - 1});
}

double float_patch(Type type, int style, Random& random) {
  switch (style) {
    case 0: return special(type, random);
    case 1: return random.between(-9, 9) * (type == Type::kF16 ? 0x1p-22 : (type == Type::kF32 ? 0x1p-147 : 0x1p-1072));
    case 2: return random.one_in(8) ? ordinary(type, random) : std::numeric_limits<double>::quiet_NaN();
    case 3: return random.between(-8, 40) * 0.5;
    case 4: return random.real(0, 1);
    default: return ordinary(type, random);
  }
}

double integer_patch(Type type, int style, Random& random) {
  switch (style) {
    case 0: return special(type, random);
    case 1: return span_of(type).highest;
    case 2: return span_of(type).lowest;
    case 3: return random.between(-2, 12);
    case 4: return random.between(0, 300);
    case 5: return random.one_in(2) ? span_of(type).lowest : span_of(type).highest;
    default: return ordinary(type, random);
  }
}

}  // namespace

// SplitMix64.
uint64_t Random::next() {
  state_ += 0x9e3779b97f4a7c15;
  uint64_t mixed = (state_ ^ (state_ >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

uint64_t seed_from(std::string_view text) {
  uint64_t seed = 0;
  for (const char c : text) seed = Random(seed + static_cast<unsigned char>(c)).next();
  return seed;
}

Image noise(const Shape& shape, uint64_t seed) {
  Random random(seed);
  return generate(shape, [&](int64_t, int64_t, int) { return ordinary(shape.type, random); });
}

Image noise_between(const Shape& shape, double low, double high, uint64_t seed) {
  Random random(seed);
  return generate(shape, [&](int64_t, int64_t, int) { return random.real(low, high); });
}

Image harsh(const Shape& shape, uint64_t seed) {
  Random random(seed);
  return generate(shape, [&](int64_t x, int64_t y, int) {
    const int style = Random(seed + 1 + x / kPatchWidth + (y / kPatchHeight << 32)).between(0, 15);
    return is_float(shape.type) ? float_patch(shape.type, style, random) : integer_patch(shape.type, style, random);
  });
}

}  // namespace dwell::test
