// An expression with its words resolved. Parts made only of literals and $values are folded into Numbers,
// so a constant argument is a term that holds only numbers and lists.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ir/node.h"
#include "lang/syntax.h"
#include "ops/number.h"
#include "ops/scope.h"
#include "ops/sliders.h"

namespace dwell::ops {

// The longest side of a window, and the largest offset of a neighbour.
constexpr int kMaxWindow = 16385;

struct Term {
  enum class Kind {
    kNumber,
    kList,     // of `operands`
    kApply,    // `op` on `operands`; with none, a position, or a size (as a number, that of `image`)
    kBits,     // kAnd, kOr, kXor or a shift; see bits.h
    kSample,   // of `image`
    kChannel,  // c

    // Until they are settled: the sample operands[0], with numbers that are no literals.
    kLateNeighbour,  // at the offsets that follow
    kLatePick,       // its channel operands[1]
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
  Sliders* sliders = nullptr;  // while its operator is bound late

  [[nodiscard]] bool constant() const;
  [[nodiscard]] bool is_image() const { return kind == Kind::kSample && dx == 0 && dy == 0 && dz == 0 && !channel; }
};

// The parts of a term. `applied` folds nothing.
Term applied(ir::Op op, const lang::Position& at, std::vector<Term> operands);
Term literal(double value, const lang::Position& at);
inline Term own_sample(const lang::Position& at) { return {.kind = Term::Kind::kSample, .at = at}; }

Term resolve(const lang::Expr& expr, Scope& scope);

// For an operator or a definition that stands in an expression.
[[noreturn]] void refuse_as_operand(std::string_view name, const lang::Position& at);

// The numbers and operations in `expr`, with arithmetic on a list counted for each element. That bounds the work of
// resolving it, and of evaluating it.
double written_out_terms(const lang::Expr& expr);

// What a term lacks until its operator is lowered. In an expression, a size is an operand like x, except in offsets.
struct Lateness {
  bool late = false;
  bool by_size = false;
};

Lateness lateness_of(const Term& term, bool is_expression);

// The length that a kApply of kWidth, kHeight or kDepth stands for.
using SideOf = std::function<double(const Term& side)>;

// The term without what it lacked.
Term settled(const Term& term, bool is_expression, Sliders& sliders, const SideOf& side_of);

// A term that has to be a whole number from `low` to `high`. `what` names it in the error. Throws NotYetKnown.
int whole_number(const Term& term, std::string_view what, int low, int high);

}  // namespace dwell::ops
