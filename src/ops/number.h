#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

namespace dwell::ops {

// A pipeline's $values, in order of first use.
using Values = std::span<const double>;

// An f64 that the host knows before a launch: a literal, or a function of the $values.
class Number {
 public:
  using Function = std::function<double(Values)>;

  Number() : Number(0.0) {}
  explicit Number(double literal) : literal_(literal) {}

  // `function` of `inputs`, evaluated now if all of those are literal.
  template <class Combine, class... Numbers>
  static Number of(Combine function, const Numbers&... inputs) {
    if ((inputs.literal() && ...)) return Number(function(*inputs.literal()...));
    Number number([=](Values values) { return function(inputs(values)...); }, kNoValue);
    (number.also_reads(inputs), ...);
    return number;
  }

  static Number value(int index) {
    return {[index](Values values) { return values[index]; }, index};
  }

  // The place of the $value that it depends on, if that is exactly one.
  [[nodiscard]] std::optional<int> sole_value() const { return reads_ >= 0 ? std::optional(reads_) : std::nullopt; }

  [[nodiscard]] const std::optional<double>& literal() const { return literal_; }
  double operator()(Values values) const { return literal_ ? *literal_ : (*function_)(values); }

 private:
  static constexpr int kNoValue = -1;
  static constexpr int kSeveralValues = -2;

  Number(Function function, int reads)
      : function_(std::make_shared<const Function>(std::move(function))), reads_(reads) {}

  void also_reads(const Number& other) {
    if (other.reads_ != kNoValue && other.reads_ != reads_) reads_ = reads_ == kNoValue ? other.reads_ : kSeveralValues;
  }

  std::optional<double> literal_;
  std::shared_ptr<const Function> function_;
  int reads_ = kNoValue;
};

}  // namespace dwell::ops
