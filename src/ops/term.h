// An expression with its words resolved. Parts made only of literals and $values are folded into Numbers,
// so a constant argument is a term that holds only numbers and lists.
#pragma once

#include <optional>
#include <vector>

#include "ir/node.h"
#include "lang/syntax.h"
#include "ops/number.h"
#include "ops/scope.h"

namespace dwell::ops {

// The longest side of a window, and the largest offset of a neighbour.
constexpr int kMaxWindow = 16385;

struct Term {
  enum class Kind {
    kNumber,
    kList,     // of `operands`
    kApply,    // `op` on `operands`; with none, a position or a size
    kSample,   // of `image`
    kChannel,  // c
  };

  Kind kind = Kind::kNumber;
  lang::Position at{};
  Number number{};
  ir::Op op = ir::Op::kConstant;
  std::vector<Term> operands{};
  ImageRef image{};
  int dx = 0;
  int dy = 0;
  int dz = 0;
  std::optional<int> channel{};

  [[nodiscard]] bool constant() const;
  [[nodiscard]] bool is_image() const { return kind == Kind::kSample && dx == 0 && dy == 0 && dz == 0 && !channel; }
};

// The parts of a term. `applied` folds nothing.
Term applied(ir::Op op, const lang::Position& at, std::vector<Term> operands);
Term literal(double value, const lang::Position& at);
inline Term own_sample(const lang::Position& at) { return {.kind = Term::Kind::kSample, .at = at}; }

Term resolve(const lang::Expr& expr, Scope& scope);

// The numbers and operations in `expr`, with arithmetic on a list counted for each element. That bounds the work of
// resolving it, and of evaluating it.
double written_out_terms(const lang::Expr& expr);

// A term that has to be a literal whole number from `low` to `high`. `what` names it in the error.
int whole_number(const Term& term, std::string_view what, int low, int high);

}  // namespace dwell::ops
