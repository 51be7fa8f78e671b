#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

namespace dwell::ops {

// A pipeline's $values, in order of first use.
using Values = std::span<const double>;

// The same before a run, when some may not be set. Those past the end are not.
using GivenValues = std::span<const std::optional<double>>;

struct UnsetValue : std::exception {
  explicit UnsetValue(size_t place) : index(place) {}

  size_t index;
};

// An f64 that the host knows before a launch: a literal, or a function of the $values.
class Number {
 public:
  Number() : Number(0.0) {}
  explicit Number(double literal) : literal_(literal) {}

  // `function` of `inputs`, evaluated now if all of those are literal.
  template <class Combine, class... Numbers>
  static Number of(Combine function, const Numbers&... inputs) {
    if ((inputs.literal() && ...)) return Number(function(*inputs.literal()...));
    Number number([=](const Source& source) { return function(inputs.from(source)...); }, kNoValue);
    (number.also_reads(inputs), ...);
    return number;
  }

  static Number value(int index) {
    return {[index](const Source& source) { return source[index]; }, index};
  }

  // An image's width, height or depth. It is no literal, so that it stays out of kernels.
  static Number side(double length) {
    Number number([length](const Source&) { return length; }, kNoValue);
    number.follows_size_ = true;
    return number;
  }

  // The place of the $value that it depends on, if that is exactly one.
  [[nodiscard]] std::optional<int> sole_value() const { return reads_ >= 0 ? std::optional(reads_) : std::nullopt; }
  [[nodiscard]] bool reads_values() const { return reads_ != kNoValue; }
  [[nodiscard]] bool follows_size() const { return follows_size_; }

  [[nodiscard]] const std::optional<double>& literal() const { return literal_; }
  double operator()(Values values) const { return from({values, {}}); }

  // Throws UnsetValue.
  [[nodiscard]] double given(GivenValues values) const { return from({{}, values}); }

 private:
  static constexpr int kNoValue = -1;
  static constexpr int kSeveralValues = -2;

  struct Source {
    Values all;
    GivenValues some;

    double operator[](size_t index) const {
      if (index < all.size()) return all[index];
      if (index < some.size() && some[index]) return *some[index];
      throw UnsetValue(index);
    }
  };

  using Function = std::function<double(const Source&)>;

  Number(Function function, int reads)
      : function_(std::make_shared<const Function>(std::move(function))), reads_(reads) {}

  [[nodiscard]] double from(const Source& source) const { return literal_ ? *literal_ : (*function_)(source); }

  void also_reads(const Number& other) {
    if (other.reads_ != kNoValue && other.reads_ != reads_) reads_ = reads_ == kNoValue ? other.reads_ : kSeveralValues;
    follows_size_ = follows_size_ || other.follows_size_;
  }

  std::optional<double> literal_;
  std::shared_ptr<const Function> function_;
  int reads_ = kNoValue;
  bool follows_size_ = false;
};

}  // namespace dwell::ops
