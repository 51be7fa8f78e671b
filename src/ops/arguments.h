// The arguments of one call in the text, matched to the operator's parameters and read by kind.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/syntax.h"
#include "ops/coefficients.h"
#include "ops/operator.h"
#include "ops/term.h"
#include "ops/window.h"

namespace dwell::ops {

struct BorderRule {
  Border border = Border::kClamp;
  Number value{};
};

class Arguments {
 public:
  // All that needs the names of the text, for an operator that is bound late.
  struct Resolved {
    std::vector<std::optional<Term>> terms;  // for each parameter that is given, and is no word
    std::optional<int> kernel;
    bool follows_size = false;
  };

  // When the text is read. A number that must be known and is not throws NotYetKnown.
  Arguments(const Operator& callee, const lang::Item& call, Scope& scope);

  // When the operator is lowered, with a scope that knows no names.
  Arguments(const Operator& callee, const lang::Item& call, Scope& scope, const Resolved& resolved, Sliders& sliders,
            const SideOf& side_of, SampleType input);

  // Refuses unknown names and words.
  [[nodiscard]] Resolved resolve_all() const;

  [[nodiscard]] const lang::Expr* find(std::string_view name) const { return given_[index_of(name)]; }
  [[nodiscard]] bool given(std::string_view name) const { return find(name) != nullptr; }

  // For each parameter; null where it was left out.
  [[nodiscard]] std::span<const lang::Expr* const> expressions() const { return given_; }

  // What messages call the operator, and an argument.
  [[nodiscard]] std::string_view callee() const { return callee_.name; }
  [[nodiscard]] std::string title(std::string_view name) const;

  // Of the argument, or of the call if it was left out.
  [[nodiscard]] lang::Position position(std::string_view name) const;

  [[nodiscard]] Term term(std::string_view name) const;
  [[nodiscard]] Term resolved(const lang::Expr& expr) const {
    return resolve(expr, scope_);
  }  // one made from an argument
  [[nodiscard]] Number number(std::string_view name) const;
  [[nodiscard]] int whole(std::string_view name, int low, int high) const;

  // A number that the operator works out from the argument `name`, and that sets a window or a shape.
  [[nodiscard]] double known(std::string_view name, const Number& number) const {
    return fixed(number, sliders_, position(name), title(name));
  }

  // In lower case; nothing if the argument is no plain word.
  [[nodiscard]] std::optional<std::string> word(std::string_view name) const;

  // A name, an @buffer, `input` or `v`.
  [[nodiscard]] Term image(std::string_view name) const;

  // The place of the word among the program's kernels.
  [[nodiscard]] int kernel(std::string_view name) const;

  // A $value is checked when it is set, and each time that it is evaluated. `demand` follows "must be" in the error.
  [[nodiscard]] Number checked(std::string_view name, std::function<bool(double)> test, std::string demand) const;
  [[nodiscard]] Number positive(std::string_view name) const;  // and finite
  [[nodiscard]] Number within(std::string_view name, double low, double high) const;
  [[nodiscard]] Number whole_within(std::string_view name, int64_t low, int64_t high) const;

  // For an operator's own checks. See Scope::check_when_set.
  void check_when_set(const Number& checked) const { scope_.check_when_set(checked); }

  // Has a $value refused when it is set, if that leaves this part of the argument `name` not finite.
  void finite_when_set(std::string_view name, const Term& part) const;

  // The place of the word among the parameter's choices. `advice` gives a reason to refuse other words.
  using Advice = std::string (*)(const std::string& word);
  [[nodiscard]] int choice(std::string_view name, Advice advice = nullptr) const;

  enum class Form { kList, kRows, kListOrRows };  // a list is one row; for kListOrRows, one column
  [[nodiscard]] Coefficients coefficients(std::string_view name, Form form) const;

  // For an operator that works out many numbers from few, when the text is read.
  void count_numbers(int count) const { scope_.count_terms(count, at_); }

  [[nodiscard]] std::optional<SampleType> type() const;

  // The user's type=, also where a built-in definition gives this step another.
  [[nodiscard]] std::optional<SampleType> final_type() const;

  // Whether a built-in definition gives a type that goes by the input's. That is a guess until the call is bound late.
  [[nodiscard]] bool goes_by_type() const { return goes_by_type_; }

  [[nodiscard]] BorderRule border() const;
  [[nodiscard]] Anchor anchor() const;
  [[nodiscard]] Rectangle rectangle() const;  // from w, h, z and anchor

 private:
  [[nodiscard]] size_t index_of(std::string_view name) const;
  [[nodiscard]] SampleType type_in(const lang::Expr& expr) const;
  [[nodiscard]] int choice_in(const lang::Expr* expr, std::string_view name, Advice advice) const;
  [[nodiscard]] size_t named_index(const lang::Argument& argument) const;
  [[nodiscard]] Number checked(std::string_view name, const Number& value, std::function<bool(double)> test,
                               std::string demand) const;

  const Operator& callee_;
  lang::Position at_;
  Scope& scope_;
  std::vector<const lang::Expr*> given_;      // for each parameter
  std::vector<std::optional<Term>> settled_;  // likewise, when it is bound late
  mutable std::optional<int> kernel_;
  Sliders* sliders_ = nullptr;
  SampleType input_type_ = SampleType::kF32;
  mutable bool goes_by_type_ = false;
};

}  // namespace dwell::ops
