#include "base/fourier_line.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "base/image.h"
#include "base/portable_math.h"

namespace dwell::fourier {
namespace {

constexpr std::array kRadices{2, 3, 5};

bool has_small_factors(int64_t length) {
  for (const int radix : kRadices) {
    while (length % radix == 0) length /= radix;
  }
  return length == 1;
}

// exp(-2 pi i k / n). Quarter turns are exact.
std::array<double, 2> root_of_unity(int64_t k, int64_t n) {
  const int64_t quarters = (8 * k + n) / (2 * n);
  const double angle = std::numbers::pi / 2 * (static_cast<double>(4 * k - quarters * n) / static_cast<double>(n));
  std::array root{math::cos(angle), -math::sin(angle)};
  for (int64_t turn = 0; turn < quarters; ++turn) root = {root[1], -root[0]};
  return root;
}

}  // namespace

int64_t padded_length(int64_t least) {
  const int64_t unit = least > 64 ? 16 : 2;
  int64_t length = round_up(least, unit);
  while (!has_small_factors(length)) length += unit;
  return length;
}

int64_t half_spectrum_width(int64_t length) { return round_up<int64_t>(length / 2 + 1, 16); }

LineMethod::LineMethod(int64_t line_length, bool real) : length(line_length) {
  if (!has_small_factors(length)) {
    kind = Kind::kChirped;
    inner = padded_length(2 * length - 1);
  } else if (real && length % 2 == 0) {
    kind = Kind::kHalved;
    inner = length / 2;
  }
}

int64_t LineMethod::table_entries() const {
  if (kind == Kind::kDirect) return inner;
  return kind == Kind::kHalved ? 2 * inner + 1 : 2 * inner;
}

std::vector<double> LineMethod::table() const {
  std::vector<double> entries(2 * table_entries());
  const auto set = [&](int64_t entry, int64_t k, int64_t n) {
    std::ranges::copy(root_of_unity(k, n), entries.begin() + 2 * entry);
  };
  int64_t m = 1;
  for (const int radix : kRadices) {
    for (; inner / m % radix == 0; m *= radix) {
      for (int64_t entry = m; entry < radix * m; ++entry) set(entry, entry / m * (entry % m), radix * m);
    }
  }
  for (int64_t k = 0; kind == Kind::kHalved && k <= inner; ++k) set(inner + k, k, length);
  for (int64_t k = 0; kind == Kind::kChirped && k < length; ++k) {
    set(inner + k, k * k % (2 * length), 2 * length);
    set(inner + (inner - k) % inner, k * k % (2 * length), 2 * length);
  }
  return entries;
}

}  // namespace dwell::fourier
