// Operators that take a smoothed image from the image itself.
#include <cmath>

#include "reference/operators.h"

namespace dwell::reference {
namespace {

Image unsharp(const Arguments& arguments) {
  const Image& input = arguments.input();
  const Image blur = blurred(arguments);
  return in_precision(arguments.precision(), [&]<class T>(T) {
    const auto amount = static_cast<T>(arguments.number_or("amount", 1));
    const auto threshold = static_cast<T>(arguments.number_or("threshold", 0));
    return generate(with_type(input.shape(), arguments.type_or(input.type())), [&](int64_t x, int64_t y, int c) {
      const auto v = static_cast<T>(input.at(x, y, c));
      const T detail = v - static_cast<T>(blur.at(x, y, c));
      return std::fabs(detail) < threshold ? v : v + amount * detail;
    });
  });
}

Image less(const Image& a, const Image& b, const Arguments& arguments) {
  const bool is_signed = !is_float(a.type()) && info(a.type()).lowest < 0;
  const Type type = arguments.type_or(is_signed ? arguments.precision() : a.type());
  return in_precision(arguments.precision(), [&]<class T>(T) {
    return generate(with_type(a.shape(), type), [&](int64_t x, int64_t y, int c) {
      return static_cast<T>(a.at(x, y, c)) - static_cast<T>(b.at(x, y, c));
    });
  });
}

Image top_hat(const Arguments& arguments) { return less(arguments.input(), opened(arguments), arguments); }
Image black_hat(const Arguments& arguments) { return less(closed(arguments), arguments.input(), arguments); }

}  // namespace

Operators sharpen_operators() { return {{"unsharp", unsharp}, {"top_hat", top_hat}, {"black_hat", black_hat}}; }

}  // namespace dwell::reference
