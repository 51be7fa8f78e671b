#include "reference/spectral.h"

#include <array>
#include <cmath>
#include <complex>
#include <numbers>

#include "base/portable_math.h"
#include "reference/arguments.h"

namespace dwell::reference {
namespace {

template <class T>
using Numbers = std::vector<std::complex<T>>;

bool is_smooth(int64_t n) {
  if (n == 1) return true;
  return (n % 2 == 0 && is_smooth(n / 2)) || (n % 3 == 0 && is_smooth(n / 3)) || (n % 5 == 0 && is_smooth(n / 5));
}

int64_t padded(int64_t least) {
  int64_t n = least;
  while (n % (least > 64 ? 16 : 2) != 0 || !is_smooth(n)) ++n;
  return n;
}

template <class T>
std::complex<T> unit_root(int64_t k, int64_t n) {
  const int64_t q = (8 * k + n) / (2 * n);
  const double angle = std::numbers::pi / 2 * (static_cast<double>(4 * k - q * n) / static_cast<double>(n));
  const auto c = static_cast<T>(math::cos(angle));
  const auto s = static_cast<T>(math::sin(angle));
  return std::array<std::complex<T>, 4>{{{c, -s}, {-s, -c}, {-c, s}, {s, c}}}.at(q % 4);
}

template <class T>
std::complex<T> product(std::complex<T> a, std::complex<T> b) {
  return {std::fma(a.real(), b.real(), -(a.imag() * b.imag())), std::fma(a.real(), b.imag(), a.imag() * b.real())};
}

template <class T>
std::complex<T> add_product(std::complex<T> a, std::complex<T> w, std::complex<T> b) {
  return {std::fma(w.real(), b.real(), std::fma(-w.imag(), b.imag(), a.real())),
          std::fma(w.real(), b.imag(), std::fma(w.imag(), b.real(), a.imag()))};
}

template <class T>
std::complex<T> fma_of_parts(T factor, std::complex<T> a, std::complex<T> b) {
  return {std::fma(factor, a.real(), b.real()), std::fma(factor, a.imag(), b.imag())};
}

template <class T>
std::complex<T> times_i(std::complex<T> a) {
  return {-a.imag(), a.real()};
}

template <class T>
Numbers<T> turns_over(int r) {
  Numbers<T> turns;
  for (int j = 0; j < r; ++j) {
    const long double angle = 2 * std::numbers::pi_v<long double> * j / r;
    turns.emplace_back(static_cast<double>(std::cos(angle)), static_cast<double>(std::sin(angle)));
  }
  return turns;
}

// Of 3 or 5 numbers.
template <class T>
Numbers<T> odd_transform(const Numbers<T>& t) {
  const int64_t r = std::ssize(t);
  static const std::array kTurns{turns_over<T>(3), turns_over<T>(5)};
  const Numbers<T>& turns = kTurns.at(r / 5);
  Numbers<T> result(r, t[0]);
  for (int64_t q = 1; 2 * q < r; ++q) {
    result[0] += t[q] + t[r - q];
    std::complex<T> a = t[0];
    std::complex<T> b = 0;
    for (int64_t j = 1; 2 * j < r; ++j) {
      a = fma_of_parts(turns[j * q % r].real(), t[j] + t[r - j], a);
      b = fma_of_parts(turns[j * q % r].imag(), t[j] - t[r - j], b);
    }
    result[q] = a - times_i(b);
    result[r - q] = a + times_i(b);
  }
  return result;
}

template <class T>
Numbers<T> smooth_transform(const Numbers<T>& x) {
  const int64_t n = std::ssize(x);
  if (n == 1) return x;
  const int64_t r = n % 5 == 0 ? 5 : (n % 3 == 0 ? 3 : 2);
  const int64_t m = n / r;
  std::vector<Numbers<T>> parts(r, Numbers<T>(m));
  for (int64_t i = 0; i < n; ++i) parts[i % r][i / r] = x[i];
  for (Numbers<T>& part : parts) part = smooth_transform(part);
  Numbers<T> result(n);
  for (int64_t k = 0; k < m; ++k) {
    if (r == 2) {
      result[k] = add_product(parts[0][k], unit_root<T>(k, n), parts[1][k]);
      result[k + m] = fma_of_parts<T>(2, parts[0][k], -result[k]);
      continue;
    }
    Numbers<T> t{parts[0][k]};
    for (int64_t j = 1; j < r; ++j) t.push_back(product(parts[j][k], unit_root<T>(j * k, n)));
    t = odd_transform(t);
    for (int64_t j = 0; j < r; ++j) result[k + j * m] = t[j];
  }
  return result;
}

template <class T>
Numbers<T> line_transform(Numbers<T> x) {
  const int64_t n = std::ssize(x);
  if (is_smooth(n)) return smooth_transform(x);
  const int64_t m = padded(2 * n - 1);
  Numbers<T> chirp(m);
  for (int64_t k = 0; k < n; ++k) {
    chirp[k] = chirp[(m - k) % m] = unit_root<T>(k * k % (2 * n), 2 * n);
    x[k] = product(x[k], chirp[k]);
  }
  x.resize(m);
  x = smooth_transform(x);
  const Numbers<T> filter = smooth_transform(chirp);
  for (int64_t k = 0; k < m; ++k)
    x[k] = product(std::conj(x[k]), filter[k] * static_cast<T>(1 / static_cast<double>(m)));
  x = smooth_transform(x);
  x.resize(n);
  for (int64_t k = 0; k < n; ++k) x[k] = product(std::conj(x[k]), chirp[k]);
  return x;
}

// Elements 0 to n / 2.
template <class T>
Numbers<T> real_transform(const Numbers<T>& x) {
  const int64_t n = std::ssize(x);
  const int64_t h = n / 2;
  if (n % 2 != 0 || !is_smooth(n)) {
    const Numbers<T> all = line_transform(x);
    return {all.begin(), all.begin() + h + 1};
  }
  Numbers<T> z(h);
  for (int64_t k = 0; k < h; ++k) z[k] = {x[2 * k].real(), x[2 * k + 1].real()};
  z = smooth_transform(z);
  Numbers<T> result(h + 1);
  for (int64_t k = 0; k <= h; ++k) {
    const std::complex<T> other = std::conj(z[(h - k) % h]);
    result[k] = add_product(z[k % h] + other, unit_root<T>(k, n), -times_i(z[k % h] - other)) * T{0.5};
  }
  return result;
}

// From elements 0 to n / 2 of a line whose transform is real.
template <class T>
Numbers<T> transform_to_real(const Numbers<T>& y) {
  const int64_t h = std::ssize(y) - 1;
  Numbers<T> z(h);
  for (int64_t k = 0; k < h; ++k) {
    const std::complex<T> other = std::conj(y[h - k]);
    z[k] = add_product(y[k] + other, unit_root<T>(k, 2 * h), times_i(y[k] - other));
  }
  Numbers<T> result;
  for (const std::complex<T>& pair : smooth_transform(z)) result.insert(result.end(), {pair.real(), pair.imag()});
  return result;
}

using Point = std::array<int64_t, 3>;  // x, y and z

void for_each_point(const Point& sides, const std::function<void(const Point&)>& visit) {
  for (int64_t i = 0; i < sides[0] * sides[1] * sides[2]; ++i)
    visit({i % sides[0], i / sides[0] % sides[1], i / sides[0] / sides[1]});
}

template <class T>
struct ComplexVolume {
  Point sides;
  Numbers<T> numbers = Numbers<T>(sides[0] * sides[1] * sides[2]);

  // It broadcasts.
  std::complex<T>& operator[](const Point& at) {
    return numbers[(at[2] % sides[2] * sides[1] + at[1] % sides[1]) * sides[0] + at[0]];
  }

  // `function` gives lines of `length`.
  template <class Function>
  void change_lines(int axis, int64_t length, const Function& function) {
    Point others = sides;
    others[axis] = length;
    ComplexVolume changed{others};
    others[axis] = 1;
    for_each_point(others, [&](Point at) {
      Numbers<T> line;
      for (at[axis] = 0; at[axis] < sides[axis]; ++at[axis]) line.push_back((*this)[at]);
      line = function(line);
      for (at[axis] = 0; at[axis] < length; ++at[axis]) changed[at] = line.at(at[axis]);
    });
    *this = changed;
  }

  // A real one keeps the columns up to the middle.
  void transform(const Point& lengths, bool real) {
    if (lengths[0] > 1 && real) change_lines(0, lengths[0] / 2 + 1, real_transform<T>);
    for (int axis = real ? 1 : 0; axis < 3; ++axis) {
      if (lengths[axis] > 1) change_lines(axis, lengths[axis], line_transform<T>);
    }
  }
};

template <class T>
T one_over_count(const Point& lengths) {
  return static_cast<T>(1 / static_cast<double>(lengths[0] * lengths[1] * lengths[2]));
}

}  // namespace

std::vector<Image> transformed(const Slices& input, const std::string& axes, bool inverse, Type precision) {
  const Shape shape = input.at(0).shape();
  const Point sides{shape.width, shape.height, input.depth};
  const bool real = shape.channels == 1;
  Point lengths{1, 1, 1};
  for (const char letter : axes) lengths.at(letter - 'x') = sides.at(letter - 'x');
  std::vector<Image> slices;
  for (int64_t z = 0; z < input.depth; ++z) slices.push_back(input.at(z));
  std::vector result(input.depth, Image({precision, shape.width, shape.height, 2}));
  in_precision(precision, [&]<class T>(T) {
    ComplexVolume<T> volume{sides};
    for_each_point(sides, [&](const Point& at) {
      const auto part = [&](int c) { return static_cast<T>(slices[at[2]].at(at[0], at[1], c)); };
      volume[at] = {part(0), real ? 0 : (inverse ? -part(1) : part(1))};
    });
    volume.transform(lengths, real);
    for_each_point(sides, [&](const Point& at) {
      Point negated = at;
      for (int axis = 0; axis < 3; ++axis) {
        if (lengths[axis] > 1) negated[axis] = (sides[axis] - at[axis]) % sides[axis];
      }
      std::complex<T> value = at[0] < volume.sides[0] ? volume[at] : std::conj(volume[negated]);
      if (inverse) value = std::conj(value) * one_over_count<T>(lengths);
      result[at[2]].at(at[0], at[1], 0) = value.real();
      result[at[2]].at(at[0], at[1], 1) = value.imag();
    });
  });
  return result;
}

std::vector<Image> correlated_by_fft(const Slices& input, const std::vector<double>& taps, const Window& window,
                                     const Border& border, Type precision, bool inside) {
  Shape shape = with_type(input.at(0).shape(), precision);
  if (inside) shape = {precision, shape.width - window.width + 1, shape.height - window.height + 1, shape.channels};
  const Point sides{shape.width, shape.height, input.depth};
  const Point reach{window.width, window.height, window.depth};
  Point lengths{1, 1, 1};
  Point all = sides;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == 0 || reach[axis] > 1) all[axis] = lengths[axis] = padded(sides[axis] + reach[axis] - 1);
  }
  std::vector<Image> slices;
  for (int64_t z = 0; z < all[2]; ++z) {
    const Image slice = slice_at(input, z - window.anchor_z, border);
    slices.push_back(region(slice, -window.anchor_x, -window.anchor_y, all[0], all[1], border));
  }
  std::vector result(input.depth, Image(shape));
  in_precision(precision, [&]<class T>(T) {
    ComplexVolume<T> kernel{lengths};
    auto tap = taps.begin();
    for_each_point(reach, [&](const Point& at) { kernel[at] = static_cast<T>(*tap++); });
    kernel.transform(lengths, true);
    for (int c = 0; c < shape.channels; ++c) {
      ComplexVolume<T> volume{all};
      for_each_point(all, [&](const Point& at) { volume[at] = static_cast<T>(slices[at[2]].at(at[0], at[1], c)); });
      volume.transform(lengths, true);
      for_each_point(volume.sides, [&](const Point& at) { volume[at] = product(std::conj(volume[at]), kernel[at]); });
      for (const int axis : {2, 1}) {
        if (lengths[axis] > 1) volume.change_lines(axis, sides[axis], line_transform<T>);
      }
      volume.change_lines(0, sides[0], transform_to_real<T>);
      for_each_point(sides, [&](const Point& at) {
        result[at[2]].at(at[0], at[1], c) = volume[at].real() * one_over_count<T>(lengths);
      });
    }
  });
  return result;
}

}  // namespace dwell::reference
