// Numbers that set a window or a shape, but come from $values or from an image's size. An operator that has one is
// bound late, when it is lowered, and the graph then serves only the $values that give the same numbers.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/source.h"
#include "ops/number.h"

namespace dwell::ops {

// Stops the binding of an operator when the text is read. Where nothing can be bound late, it is the refusal.
class NotYetKnown : public Error {
 public:
  NotYetKnown(const lang::Position& at, std::string_view what);
};

class Sliders {
 public:
  enum class Unset { kRefuse, kGuess };  // guessing lets one $value be checked before the others are set

  Sliders() = default;
  explicit Sliders(GivenValues values, Unset unset = Unset::kRefuse) : values_(values), unset_(unset) {}

  // Throws UnsetValue, unless it may guess.
  double fix(const Number& number, std::optional<double> guess);
  [[nodiscard]] bool has_guessed() const { return guessed_; }

  // Whether other $values give all the fixed numbers too. Null if any do.
  [[nodiscard]] std::function<bool(GivenValues)> test() const;

 private:
  GivenValues values_;
  Unset unset_ = Unset::kRefuse;
  bool guessed_ = false;
  std::vector<std::pair<Number, double>> fixed_;
};

// What an operator must know to be bound. `sliders` is null when the text is read, and `what` names it in the error.
double fixed(const Number& number, Sliders* sliders, const lang::Position& at, std::string_view what,
             std::optional<double> guess = std::nullopt);

// For a place that needs a whole number: one that follows a size loses its fraction.
Number without_fraction(const Number& number);

}  // namespace dwell::ops
