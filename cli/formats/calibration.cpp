#include "cli/formats/calibration.h"

#include <cmath>
#include <limits>

#include "cli/errors.h"
#include "cli/formats/tiff_description.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

// ImageJ holds a signed sample as an unsigned one that is this much larger.
constexpr int kSignedOffset = 32768;

// Functions 0 to 3 are the polynomials of degree 1 to 4.
constexpr int kLastPolynomial = 3;

}  // namespace

Calibration::Calibration(std::string_view description)
    : function_(parse_number<int>(imagej_value(description, "cf")).value_or(kNone)),
      clips_at_zero_(imagej_value(description, "zeroclip") == "true") {
  for (int power = 0; function_ <= kLastPolynomial && power <= function_ + 1; ++power) {
    const std::optional<double> value = parse_number<double>(imagej_value(description, fmt::format("c{}", power)));
    if (!value || !std::isfinite(*value)) throw Error("ImageJ's calibration function lacks its coefficient c{}", power);
    coefficients_.push_back(*value);
  }

  // ImageJ ignores a function whose values have no unit.
  if (description.find("\nvunit=") == std::string_view::npos && !is_line(-kSignedOffset)) function_ = kNone;
}

bool Calibration::is_line(double offset) const { return coefficients_ == std::vector{offset, 1.0}; }

bool Calibration::changes(const Shape& stored) const {
  if (function_ < 0 || function_ == kNone || stored.channels > 1 || stored.type > Type::kI16) return false;
  return !is_line(stored.type == Type::kI16 ? -kSignedOffset : 0);
}

Type Calibration::type_for(const Shape& stored) const {
  if (!changes(stored)) return stored.type;
  if (function_ > kLastPolynomial) {
    throw Error(
        "ImageJ measures the file through calibration function {}, and dwell has only its lines and polynomials; in "
        "ImageJ, apply it with Image > Type > 32-bit, or remove it with Analyze > Calibrate",
        function_);
  }
  return stored.type == Type::kU16 && is_line(-kSignedOffset) ? Type::kI16 : Type::kF32;
}

// Going backwards, no value lands on a sample that is still to be read.
void Calibration::apply(const Shape& stored, Frame& frame) const {
  if (!changes(stored)) return;
  uint8_t* bytes = frame.row(0);
  const int64_t count = stored.width * stored.height;
  if (frame.shape().type == Type::kI16) {
    for (int64_t i = 0; i < count; ++i) bytes[2 * i + 1] ^= kSignedOffset >> 8;
    return;
  }
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const Frame samples(stored, frame.row(0));
  const bool clips = clips_at_zero_ && stored.type == Type::kU8;  // as ImageJ's measurements do
  for (int64_t i = count - 1; i >= 0; --i) {
    const double x = samples.sample(i) + (stored.type == Type::kI16 ? kSignedOffset : 0);
    double y = 0;
    for (size_t power = coefficients_.size(); power-- > 0;) y = y * x + coefficients_[power];
    if (clips && y < 0) y = 0;
    const auto value = static_cast<float>(std::abs(y) > std::numeric_limits<float>::max() ? y * kInfinity : y);
    std::memcpy(bytes + i * sizeof value, &value, sizeof value);
  }
}

}  // namespace dwell::cli
