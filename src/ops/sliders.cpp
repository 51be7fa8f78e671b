#include "ops/sliders.h"

#include <algorithm>
#include <cmath>

namespace dwell::ops {

NotYetKnown::NotYetKnown(const lang::Position& at, std::string_view what)
    : Error(DWELL_ERROR_PIPELINE, lang::located(at, fmt::format("{} is needed when the pipeline is created, so it "
                                                                "cannot be a $value or follow a size; write a number",
                                                                what))) {}

double Sliders::fix(const Number& number, std::optional<double> guess) {
  try {
    const double value = number.given(values_);
    if (number.reads_values()) fixed_.emplace_back(number, value);
    return value;
  } catch (const UnsetValue&) {
    if (unset_ == Unset::kRefuse || !guess) throw;
    guessed_ = true;
    return *guess;
  }
}

std::function<bool(GivenValues)> Sliders::test() const {
  if (fixed_.empty()) return nullptr;
  return [numbers = fixed_](GivenValues values) {
    try {
      return std::ranges::all_of(numbers, [&](const auto& one) { return one.first.given(values) == one.second; });
    } catch (const UnsetValue&) {
      return false;
    }
  };
}

double fixed(const Number& number, Sliders* sliders, const lang::Position& at, std::string_view what,
             std::optional<double> guess) {
  if (number.literal()) return *number.literal();
  if (sliders == nullptr) throw NotYetKnown(at, what);
  return sliders->fix(number, guess);
}

Number without_fraction(const Number& number) {
  constexpr double kPastRounding = 1 + 0x1p-46;  // 100 * 0.29 is just under 29
  if (!number.follows_size()) return number;
  return Number::of([](double value) { return value == std::trunc(value) ? value : std::trunc(value * kPastRounding); },
                    number);
}

}  // namespace dwell::ops
