#include "ops/term.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/text.h"
#include "ir/evaluate.h"
#include "ops/advice.h"
#include "ops/bits.h"
#include "ops/operator.h"

namespace dwell::ops {
namespace {

using ir::Op;
using lang::Expr;
using lang::fail_at;

struct Function {
  std::string_view name;
  Op op;
  size_t arguments;
};

// min and max take more arguments too. clamp has no node of its own.
constexpr std::array<Function, 18> kFunctions{{
    {"abs", Op::kAbs, 1},
    {"min", Op::kMin, 2},
    {"max", Op::kMax, 2},
    {"clamp", Op::kMin, 3},
    {"floor", Op::kFloor, 1},
    {"ceil", Op::kCeil, 1},
    {"round", Op::kRound, 1},
    {"sqrt", Op::kSqrt, 1},
    {"fma", Op::kFma, 3},
    {"exp", Op::kExp, 1},
    {"log", Op::kLog, 1},
    {"pow", Op::kPow, 2},
    {"sin", Op::kSin, 1},
    {"cos", Op::kCos, 1},
    {"tan", Op::kTan, 1},
    {"atan2", Op::kAtan2, 2},
    {"log10", Op::kLog10, 1},
    {"hypot", Op::kHypot, 2},
}};

constexpr std::array<Function, 11> kOperators{{
    {"+", Op::kAdd, 2},
    {"-", Op::kSubtract, 2},
    {"*", Op::kMultiply, 2},
    {"/", Op::kDivide, 2},
    {"%", Op::kMod, 2},
    {"<", Op::kLess, 2},
    {"<=", Op::kLessEqual, 2},
    {"==", Op::kEqual, 2},
    {"!=", Op::kNotEqual, 2},
    {"-", Op::kNegate, 1},
    {"?", Op::kSelect, 3},
}};

constexpr std::array<Function, 6> kBitOperators{{
    {"&", Op::kAnd, 2},
    {"|", Op::kOr, 2},
    {"^", Op::kXor, 2},
    {"~", Op::kXor, 1},
    {"<<", Op::kShiftLeft, 2},
    {">>", Op::kShiftRight, 2},
}};

constexpr std::array<Function, 6> kCoordinates{{
    {"x", Op::kX, 0},
    {"y", Op::kY, 0},
    {"width", Op::kWidth, 0},
    {"height", Op::kHeight, 0},
    {"z", Op::kZ, 0},
    {"depth", Op::kDepth, 0},
}};

constexpr size_t kMaxMinMaxArguments = 256;

const Function* find_function(std::string_view word) {
  const std::string name = lower_case(word);
  const auto* found = std::find_if(kFunctions.begin(), kFunctions.end(), [&](auto& f) { return f.name == name; });
  return found == kFunctions.end() ? nullptr : found;
}

Number fold(Op op, const std::vector<Term>& operands) {
  const auto evaluate = [op](double a, double b = 0, double c = 0) {
    return ir::evaluate(op, ir::Precision::kF64, std::array{a, b, c});
  };
  // A function of $values holds its operands, and a long list makes many.
  if (operands.size() == 1) return Number::of(evaluate, operands[0].number);
  if (operands.size() == 2) return Number::of(evaluate, operands[0].number, operands[1].number);
  return Number::of(evaluate, operands[0].number, operands[1].number, operands[2].number);
}

bool same_shape(const Term& a, const Term& b) {
  return std::equal(a.operands.begin(), a.operands.end(), b.operands.begin(), b.operands.end(), same_shape);
}

// The term itself, or the items of a list.
template <class Visit>
void for_each_number(Term& term, const Visit& visit) {
  if (term.kind == Term::Kind::kNumber) visit(term.number);
  if (term.kind != Term::Kind::kList) return;
  for (Term& item : term.operands) for_each_number(item, visit);
}

// Constant lists of one shape combine element by element, and a number goes with every element.
Term apply(Op op, const lang::Position& at, std::vector<Term> operands, Term::Kind kind = Term::Kind::kApply) {
  Term whole{.kind = kind, .at = at, .op = op};
  const bool bits = kind == Term::Kind::kBits;
  for (size_t i = 0; bits && i < operands.size(); ++i)
    for_each_number(operands[i], [&](Number& number) { number = checked_operand(whole, i, number); });
  if (!std::all_of(operands.begin(), operands.end(), [](const Term& term) { return term.constant(); })) {
    whole.operands = std::move(operands);
    return whole;
  }
  const Term* first_list = nullptr;
  for (const Term& operand : operands) {
    if (operand.kind != Term::Kind::kList) continue;
    if (first_list == nullptr) first_list = &operand;
    if (!same_shape(*first_list, operand)) {
      fail_at(at, "these lists differ in shape ({} and {} elements); lists combine element by element",
              first_list->operands.size(), operand.operands.size());
    }
  }
  const size_t length = first_list == nullptr ? 0 : first_list->operands.size();
  if (length == 0)
    return {.at = at, .number = bits ? fold_bits(whole, operands[0].number, operands[1].number) : fold(op, operands)};
  Term list{.kind = Term::Kind::kList, .at = at};
  for (size_t i = 0; i < length; ++i) {
    std::vector<Term> elements;
    elements.reserve(operands.size());
    for (const Term& operand : operands) {
      const std::vector<Term>& own = operand.operands;
      elements.push_back(own.empty() ? operand : own[i]);
    }
    list.operands.push_back(apply(op, at, std::move(elements), kind));
  }
  return list;
}

template <class... Terms>
Term apply_to(Op op, const lang::Position& at, Terms... terms) {
  std::vector<Term> operands;
  (operands.push_back(std::move(terms)), ...);
  return apply(op, at, std::move(operands));
}

Term apply_bits(Op op, const lang::Position& at, std::vector<Term> operands, Scope& scope) {
  if (operands.size() == 1) operands.push_back(literal(-1, at));
  Term term = apply(op, at, std::move(operands), Term::Kind::kBits);
  const auto check = [&](const Number& number) { scope.check_when_set(number); };
  for (Term& part : term.kind == Term::Kind::kBits ? std::span(term.operands) : std::span(&term, 1))
    for_each_number(part, check);
  return term;
}

Term apply_operator(const Expr& expr, std::vector<Term> operands, Scope& scope) {
  const std::string_view symbol = expr.text;
  const lang::Position& at = expr.at;
  if (symbol == "!") return apply_to(Op::kEqual, at, std::move(operands[0]), literal(0, at));
  if (symbol == ">" || symbol == ">=") {
    return apply_to(symbol == ">" ? Op::kLess : Op::kLessEqual, at, std::move(operands[1]), std::move(operands[0]));
  }
  if (symbol == "&&" || symbol == "||") {
    // Beside an image, a literal is rounded to the stage's precision before it is tested.
    std::vector<Term> test{std::move(operands[1]), literal(0, at)};
    Term second = operands[0].constant() ? apply(Op::kNotEqual, at, std::move(test))
                                         : applied(Op::kNotEqual, at, std::move(test));
    if (symbol == "&&") return apply_to(Op::kSelect, at, std::move(operands[0]), std::move(second), literal(0, at));
    return apply_to(Op::kSelect, at, std::move(operands[0]), literal(1, at), std::move(second));
  }
  for (const Function& known : kOperators) {
    if (known.name == symbol && known.arguments == operands.size()) return apply(known.op, at, std::move(operands));
  }
  for (const Function& known : kBitOperators) {
    if (known.name == symbol) return apply_bits(known.op, at, std::move(operands), scope);
  }
  bug("an operator that the parser knows has no meaning");
}

Term call(const Function& function, const lang::Position& at, std::vector<Term> arguments) {
  const size_t count = arguments.size();
  if (function.name == "min" || function.name == "max") {
    if (count < 2 || count > kMaxMinMaxArguments) {
      fail_at(at, "{} takes 2 to {} arguments, not {}", function.name, kMaxMinMaxArguments, count);
    }
    // Pairwise, so that the term stays shallow.
    for (size_t i = 0; i + 1 < arguments.size(); i += 2) {
      arguments.push_back(apply_to(function.op, at, std::move(arguments[i]), std::move(arguments[i + 1])));
    }
    return std::move(arguments.back());
  }
  if (count != function.arguments) {
    fail_at(at, "{} takes {} argument{}, not {}{}", function.name, function.arguments,
            function.arguments == 1 ? "" : "s", count,
            count > function.arguments ? "; a number takes no comma, as in 1000 or 0.5" : "");
  }
  if (function.name != "clamp") return apply(function.op, at, std::move(arguments));
  Term raised = apply_to(Op::kMax, at, std::move(arguments[0]), std::move(arguments[1]));
  return apply_to(Op::kMin, at, std::move(raised), std::move(arguments[2]));
}

// What `v` means in `expr`.
ImageRef subject_of(const Expr& expr, Scope& scope) {
  if (expr.given_to == nullptr) return {};
  return scope.find("input", {.text = expr.at.text, .within = expr.given_to}).value_or(ImageRef{});
}

// Nothing unless `word` is a measuring operator that no name hides.
std::optional<Term> resolve_measurement(const Expr& word, std::span<const Expr> arguments, Scope& scope) {
  if (word.kind != Expr::Kind::kWord || scope.find(word.text, word.at)) return std::nullopt;
  lang::Item call{.word = word.text, .arguments = {}, .body = {}, .at = word.at};
  for (const Expr& argument : arguments) {
    const bool named = argument.kind == Expr::Kind::kNamed;
    call.arguments.push_back({named ? argument.text : "", named ? argument.operands.front() : argument, argument.at});
  }
  const std::optional<ImageRef> result = scope.measure(call, subject_of(word, scope));
  if (!result) return std::nullopt;
  return Term{.kind = Term::Kind::kSample, .at = word.at, .image = *result};
}

Term resolve_word(const Expr& expr, Scope& scope) {
  if (expr.text == "v") return {.kind = Term::Kind::kSample, .at = expr.at, .image = subject_of(expr, scope)};
  if (expr.text == "c") {
    scope.read_c();
    return {.kind = Term::Kind::kChannel, .at = expr.at};
  }
  if (const std::optional<ImageRef> image = scope.find(expr.text, expr.at)) {
    return {.kind = Term::Kind::kSample, .at = expr.at, .image = *image};
  }
  for (const Function& coordinate : kCoordinates) {
    if (coordinate.name != expr.text) continue;
    if (coordinate.op == Op::kZ || coordinate.op == Op::kDepth) scope.name_z();
    return {.kind = Term::Kind::kApply, .at = expr.at, .op = coordinate.op, .image = subject_of(expr, scope)};
  }
  if (lower_case(expr.text) == "pi") return literal(std::numbers::pi, expr.at);
  if (std::optional<Term> measured = resolve_measurement(expr, {}, scope)) return std::move(*measured);
  if (find_function(expr.text) != nullptr) fail_at(expr.at, "'{0}' is a function; write {0}(...)", expr.text);
  if (std::ranges::count(operators(), lower_case(expr.text), &Operator::name) > 0)
    refuse_as_operand(expr.text, expr.at);
  if (const std::string advice = advise_on_function(lower_case(expr.text)); !advice.empty())
    fail_at(expr.at, "unknown name '{}'; {}", expr.text, advice);
  std::vector<std::string> known = scope.visible_names(expr.at);
  known.insert(known.end(), {"v", "c", "pi"});
  for (const Function& function : kCoordinates) known.emplace_back(function.name);
  for (const Function& function : kFunctions) known.emplace_back(function.name);
  const std::string hint = suggestion(expr.text, known);
  fail_at(expr.at, "unknown name '{}'{}", expr.text,
          hint.empty() ? fmt::format("; a number set at run time is ${0}, and a bound buffer @{0}", expr.text) : hint);
}

std::vector<Term> resolve_all(std::span<const Expr> exprs, Scope& scope) {
  std::vector<Term> terms;
  terms.reserve(exprs.size());
  for (const Expr& expr : exprs) terms.push_back(resolve(expr, scope));
  return terms;
}

bool is_side(const Term& term) {
  return term.kind == Term::Kind::kApply && (term.op == Op::kWidth || term.op == Op::kHeight || term.op == Op::kDepth);
}

bool is_operation(const Term& term) { return term.kind == Term::Kind::kApply || term.kind == Term::Kind::kBits; }

bool is_late_number(const Term& term) {
  if (term.kind == Term::Kind::kNumber) return !term.number.literal();
  const auto is_number = [](const Term& operand) {
    return operand.kind == Term::Kind::kNumber || is_late_number(operand);
  };
  return is_side(term) ||
         (is_operation(term) && !term.operands.empty() && std::ranges::all_of(term.operands, is_number));
}

// With `patient`, offsets that are not known yet are left out.
Term at_offsets(Term sample, std::span<const Term> offsets, bool patient = false) {
  const std::array places{&sample.dx, &sample.dy, &sample.dz};
  for (size_t i = 0; i < offsets.size(); ++i) {
    if (patient && is_late_number(offsets[i])) continue;
    *places[i] = whole_number(offsets[i], fmt::format("the offset d{}", "xyz"[i]), -kMaxWindow, kMaxWindow);
  }
  return sample;
}

Term in_channel(Term sample, const Term& channel) {
  sample.channel = whole_number(channel, "the channel", 0, kMaxPlanes - 1);
  return sample;
}

Term resolve_call(const Expr& expr, Scope& scope) {
  const Expr& callee = expr.operands.front();
  const std::span<const Expr> arguments = std::span(expr.operands).subspan(1);
  const Function* function = callee.kind == Expr::Kind::kWord ? find_function(callee.text) : nullptr;
  if (function != nullptr && !scope.find(callee.text, callee.at))
    return call(*function, expr.at, resolve_all(arguments, scope));
  if (std::optional<Term> measured = resolve_measurement(callee, arguments, scope)) return std::move(*measured);
  Term sample = resolve(callee, scope);
  if (sample.kind != Term::Kind::kSample || (callee.kind != Expr::Kind::kWord && callee.kind != Expr::Kind::kInput)) {
    fail_at(expr.at, "only a function or an image takes brackets, as in v(dx, dy)[k]; is a '*' missing?");
  }
  const auto is_literal = [&](const Expr& argument) { return resolve(argument, scope).constant(); };
  const bool are_offsets = arguments.size() == 2 || arguments.size() == 3;
  if (function != nullptr && (!are_offsets || !std::ranges::all_of(arguments, is_literal)))
    fail_at(expr.at, "'{}' names an image here, which hides the function; give the image another name", callee.text);
  if (!are_offsets)
    fail_at(expr.at, "a neighbour takes two or three offsets, as in v(dx, dy) or v(dx, dy, dz), not {}",
            arguments.size());
  if (arguments.size() == 3) scope.name_z();
  std::vector<Term> offsets = resolve_all(arguments, scope);
  sample = at_offsets(std::move(sample), offsets, true);
  if (std::ranges::none_of(offsets, is_late_number)) return sample;
  offsets.insert(offsets.begin(), std::move(sample));
  return {.kind = Term::Kind::kLateNeighbour, .at = expr.at, .operands = std::move(offsets)};
}

Term resolve_index(const Expr& expr, Scope& scope) {
  Term sample = resolve(expr.operands[0], scope);
  const bool is_sample = sample.kind == Term::Kind::kSample;
  if ((!is_sample && sample.kind != Term::Kind::kLateNeighbour) || sample.channel)
    fail_at(expr.at, "only an image takes a channel, as in v[0]");
  const Term channel = resolve(expr.operands[1], scope);
  if (!is_late_number(channel)) {
    Term picked = in_channel(sample, channel);
    if (is_sample) return picked;
  }
  return {.kind = Term::Kind::kLatePick, .at = expr.at, .operands = {sample, channel}};
}

bool has_late_numbers(const Term& term) {
  return term.kind == Term::Kind::kLateNeighbour || term.kind == Term::Kind::kLatePick;
}

// Arithmetic on a list makes new items.
void give_sliders(Term& term, Sliders& sliders) {
  if (std::exchange(term.sliders, &sliders) != nullptr) return;
  for (Term& operand : term.operands) give_sliders(operand, sliders);
}

struct WrittenOut {
  double elements = 0;
  double terms = 0;
};

WrittenOut write_out(const Expr& expr) {
  if (expr.operands.empty()) return {1, 1};
  WrittenOut all;
  double widest = 1;
  double terms_each = 1;
  for (const Expr& operand : expr.operands) {
    const WrittenOut one = write_out(operand);
    all = {all.elements + one.elements, all.terms + one.terms};
    widest = std::max(widest, one.elements);
    terms_each += one.terms / one.elements;
  }
  return expr.kind == Expr::Kind::kList ? all : WrittenOut{widest, widest * terms_each};
}

}  // namespace

double written_out_terms(const Expr& expr) { return write_out(expr).terms; }

Term applied(Op op, const lang::Position& at, std::vector<Term> operands) {
  return {.kind = Term::Kind::kApply, .at = at, .op = op, .operands = std::move(operands)};
}

Term literal(double value, const lang::Position& at) { return {.at = at, .number = Number(value)}; }

bool Term::constant() const {
  if (kind != Kind::kList) return kind == Kind::kNumber;
  return std::all_of(operands.begin(), operands.end(), [](const Term& element) { return element.constant(); });
}

void refuse_as_operand(std::string_view name, const lang::Position& at) {
  fail_at(at, "'{0}' is an operator; name its result in a statement of its own, as in a = {0}; map(v - a)", name);
}

Term resolve(const Expr& expr, Scope& scope) {
  switch (expr.kind) {
    case Expr::Kind::kNumber: return literal(expr.number, expr.at);
    case Expr::Kind::kWord: return resolve_word(expr, scope);
    case Expr::Kind::kValue: return {.at = expr.at, .number = Number::value(scope.value(expr.text, expr.at))};
    case Expr::Kind::kInput:
      return {.kind = Term::Kind::kSample, .at = expr.at, .image = scope.input(expr.text, expr.at)};
    case Expr::Kind::kList:
      return {.kind = Term::Kind::kList, .at = expr.at, .operands = resolve_all(expr.operands, scope)};
    case Expr::Kind::kOperator: return apply_operator(expr, resolve_all(expr.operands, scope), scope);
    case Expr::Kind::kCall: return resolve_call(expr, scope);
    case Expr::Kind::kNamed:
      fail_at(expr.at, "in an expression, only a measurement takes arguments by name; to compare, write ==");
    case Expr::Kind::kIndex: break;
  }
  return resolve_index(expr, scope);
}

Lateness lateness_of(const Term& term, bool is_expression) {
  if (is_side(term)) return {!is_expression, !is_expression};
  Lateness all{has_late_numbers(term)};
  for (const Term& operand : term.operands) {
    const Lateness one = lateness_of(operand, is_expression && !has_late_numbers(term));
    all = {all.late || one.late, all.by_size || one.by_size};
  }
  return all;
}

Term settled(const Term& term, bool is_expression, Sliders& sliders, const SideOf& side_of) {
  std::vector<Term> operands;
  operands.reserve(term.operands.size());
  for (const Term& operand : term.operands)
    operands.push_back(settled(operand, is_expression && !has_late_numbers(term), sliders, side_of));
  Term result = [&]() -> Term {
    if (term.kind == Term::Kind::kLateNeighbour) return at_offsets(operands[0], std::span(operands).subspan(1));
    if (term.kind == Term::Kind::kLatePick) return in_channel(operands[0], operands[1]);
    if (is_side(term) && !is_expression) return {.at = term.at, .number = Number::side(side_of(term))};
    if (operands.empty()) return term;
    if (is_operation(term) && !is_expression) return apply(term.op, term.at, std::move(operands), term.kind);
    return {.kind = term.kind, .at = term.at, .op = term.op, .operands = std::move(operands)};
  }();
  give_sliders(result, sliders);
  return result;
}

int whole_number(const Term& term, std::string_view what, int low, int high) {
  if (term.kind != Term::Kind::kNumber) fail_at(term.at, "{} must be a whole number", what);
  const double value = fixed(without_fraction(term.number), term.sliders, term.at, what, low);
  if (value != std::floor(value) || value < low || value > high) {
    lang::throw_at(term.number.reads_values() ? DWELL_ERROR_ARGUMENT : DWELL_ERROR_PIPELINE, term.at,
                   fmt::format("{} is {}, but must be a whole number from {} to {}", what, value, low, high));
  }
  return static_cast<int>(value);
}

}  // namespace dwell::ops
