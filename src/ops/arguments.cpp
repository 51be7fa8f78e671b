#include "ops/arguments.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "ir/builder.h"
#include "ops/advice.h"

namespace dwell::ops {

using lang::fail_at;
using Use = Parameter::Use;

namespace {

std::vector<std::string> choices_of(const Parameter& parameter) {
  std::vector<std::string> choices(1);
  for (const char c : parameter.kind) {
    if (c == '|') {
      choices.emplace_back();
    } else {
      choices.back() += c;
    }
  }
  return choices;
}

bool takes(const Parameter& parameter, std::string_view kind) {
  return parameter.kind.find(kind) != std::string_view::npos;
}

bool is_expression(const Parameter& parameter) { return takes(parameter, "expression"); }

}  // namespace

Arguments::Arguments(const Operator& callee, const lang::Item& call, Scope& scope)
    : callee_(callee), at_(call.at), scope_(scope), given_(callee.parameters.size()) {
  const std::vector<Parameter>& parameters = callee.parameters;
  bool named = false;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const lang::Argument& argument = call.arguments[i];
    if (named && argument.name.empty())
      fail_at(argument.at, "an argument by position cannot follow one by name; decimals take a point, as in 1.5");
    named = !argument.name.empty();
    if (!named && (i >= parameters.size() || parameters[i].use == Use::kNamed)) {
      fail_at(argument.at, "too many arguments for {}; those with '=' go by name, and decimals take a point, as in 1.5",
              callee.signature());
    }
    const size_t index = named ? named_index(argument) : i;
    if (given_[index] != nullptr) fail_at(argument.at, "{} is given twice", title(parameters[index].name));
    given_[index] = &argument.value;
    if (parameters[index].name == "z") scope.name_z();
    scope.count_terms(written_out_terms(argument.value), argument.at);
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].use != Use::kRequired || given_[i] != nullptr) continue;
    fail_at(at_, "{} is missing; the call is {}", title(parameters[i].name), callee.signature());
  }
}

Arguments::Arguments(const Operator& callee, const lang::Item& call, Scope& scope, const Resolved& resolved,
                     Sliders& sliders, const SideOf& side_of, SampleType input)
    : Arguments(callee, call, scope) {
  kernel_ = resolved.kernel;
  sliders_ = &sliders;
  input_type_ = input;
  for (size_t i = 0; i < given_.size(); ++i) {
    const std::optional<Term>& one = resolved.terms[i];
    settled_.push_back(one ? std::optional(settled(*one, is_expression(callee.parameters[i]), sliders, side_of)) : one);
  }
}

Arguments::Resolved Arguments::resolve_all() const {
  Resolved all{std::vector<std::optional<Term>>(given_.size()), kernel_};
  for (size_t i = 0; i < given_.size(); ++i) {
    if (given_[i] == nullptr) continue;
    const Parameter& parameter = callee_.parameters[i];
    const lang::Expr& expr = *given_[i];
    if (parameter.name == "type") {
      std::ignore = type();
    } else if (takes(parameter, "|")) {
      std::ignore = choice(parameter.name, parameter.name == "border" ? advise_on_border : nullptr);
    } else if (expr.kind == lang::Expr::Kind::kInput && takes(parameter, "list")) {
      all.terms[i] = {.kind = Term::Kind::kSample, .at = expr.at, .image = scope_.input(expr.text, expr.at, true)};
    } else if (expr.kind != lang::Expr::Kind::kWord || is_expression(parameter) || takes(parameter, "number") ||
               takes(parameter, "image") || takes(parameter, "@buffer") || parameter.kind == "list") {
      const Term& one = all.terms[i].emplace(resolve(expr, scope_));
      if (one.is_image() && takes(parameter, "list")) scope_.see_size();
      all.follows_size = all.follows_size || lateness_of(one, is_expression(parameter)).by_size;
    }
  }
  return all;
}

size_t Arguments::named_index(const lang::Argument& argument) const {
  std::vector<std::string> names;
  for (const Parameter& parameter : callee_.parameters) names.emplace_back(parameter.name);
  const auto found = std::find(names.begin(), names.end(), lower_case(argument.name));
  if (found == names.end()) {
    fail_at(argument.at, "{} has no argument '{}'{}", callee_.signature(), argument.name,
            suggestion(argument.name, names));
  }
  return static_cast<size_t>(found - names.begin());
}

size_t Arguments::index_of(std::string_view name) const {
  for (size_t i = 0; i < callee_.parameters.size(); ++i) {
    if (callee_.parameters[i].name == name) return i;
  }
  bug("an operator reads an argument that it does not declare");
}

std::string Arguments::title(std::string_view name) const { return fmt::format("{}'s {}", callee_.name, name); }

lang::Position Arguments::position(std::string_view name) const { return given(name) ? find(name)->at : at_; }

Term Arguments::term(std::string_view name) const {
  const size_t index = index_of(name);
  const Parameter& parameter = callee_.parameters[index];
  if (given_[index] == nullptr) return {.at = at_, .number = Number(parse_count(parameter.fallback).value())};
  if (index < settled_.size() && settled_[index]) return *settled_[index];
  Term value = resolve(*given_[index], scope_);
  if (lateness_of(value, is_expression(parameter)).late) throw NotYetKnown(value.at, title(name));
  return value;
}

Number Arguments::number(std::string_view name) const {
  const Term value = term(name);
  if (value.kind == Term::Kind::kNumber) return value.number;
  fail_at(value.at, "{} must be a number or a $value{}", title(name),
          value.constant() ? "" : "; to compute with a measurement or an image, use map");
}

int Arguments::whole(std::string_view name, int low, int high) const {
  return whole_number(term(name), title(name), low, high);
}

std::optional<std::string> Arguments::word(std::string_view name) const {
  const lang::Expr& expr = *find(name);
  return expr.kind == lang::Expr::Kind::kWord ? std::optional(lower_case(expr.text)) : std::nullopt;
}

Term Arguments::image(std::string_view name) const {
  Term value = term(name);
  if (!value.is_image()) fail_at(value.at, "{} must be an image: a name, an @buffer or input", title(name));
  return value;
}

int Arguments::kernel(std::string_view name) const {
  const lang::Expr& expr = *find(name);
  if (expr.kind != lang::Expr::Kind::kWord)
    fail_at(expr.at, "{} must be a plain word, as in kernel(blur)", title(name));
  if (!kernel_) kernel_ = scope_.kernel(expr.text, expr.at);
  return *kernel_;
}

Number Arguments::checked(std::string_view name, std::function<bool(double)> test, std::string demand) const {
  return checked(name, number(name), std::move(test), std::move(demand));
}

Number Arguments::checked(std::string_view name, const Number& value, std::function<bool(double)> test,
                          std::string demand) const {
  const dwell_status status = value.reads_values() ? DWELL_ERROR_ARGUMENT : DWELL_ERROR_PIPELINE;
  const auto check = [status, at = position(name), what = title(name), test = std::move(test),
                      demand = std::move(demand)](double given_value) {
    if (test(given_value)) return given_value;
    lang::throw_at(status, at, fmt::format("{} is {}, but must be {}", what, given_value, demand));
  };
  Number result = Number::of(check, value);
  if (!result.reads_values()) result({});
  check_when_set(result);
  return result;
}

void Arguments::finite_when_set(std::string_view name, const Term& part) const {
  const auto check = [at = part.at, what = title(name)](double value) {
    if (std::isfinite(value)) return value;
    lang::throw_at(DWELL_ERROR_ARGUMENT, at, fmt::format("{} holds {}, but must be finite", what, value));
  };
  if (!part.number.literal()) check_when_set(Number::of(check, part.number));
}

Number Arguments::positive(std::string_view name) const {
  return checked(
      name, [](double value) { return value > 0 && std::isfinite(value); }, "finite and greater than 0");
}

Number Arguments::within(std::string_view name, double low, double high) const {
  return checked(
      name, [=](double value) { return value >= low && value <= high; }, fmt::format("from {} to {}", low, high));
}

Number Arguments::whole_within(std::string_view name, int64_t low, int64_t high) const {
  const auto test = [=](double value) {
    return value >= static_cast<double>(low) && value <= static_cast<double>(high) && value == std::floor(value);
  };
  return checked(name, without_fraction(number(name)), test, fmt::format("a whole number from {} to {}", low, high));
}

int Arguments::choice(std::string_view name, Advice advice) const { return choice_in(find(name), name, advice); }

int Arguments::choice_in(const lang::Expr* expr, std::string_view name, Advice advice) const {
  const Parameter& parameter = callee_.parameters[index_of(name)];
  const std::vector<std::string> choices = choices_of(parameter);
  if (expr != nullptr && expr->kind != lang::Expr::Kind::kWord) {
    fail_at(expr->at, "{} must be {}", title(name), alternatives(choices));
  }
  const std::string word = lower_case(expr != nullptr ? expr->text : parameter.fallback);
  const auto found = std::find(choices.begin(), choices.end(), word);
  if (found != choices.end()) return static_cast<int>(found - choices.begin());
  const std::string reason = advice != nullptr ? advice(word) : "";
  fail_at(expr != nullptr ? expr->at : at_, "{} is '{}', but must be {}{}", title(name), word, alternatives(choices),
          reason.empty() ? suggestion(word, choices) : "; " + reason);
}

Coefficients Arguments::coefficients(std::string_view name, Form form) const {
  const lang::Expr& expr = *find(name);
  const Term list = term(name);
  if (expr.kind == lang::Expr::Kind::kInput) {
    scope_.input(expr.text, expr.at, true);
    return {expr.at, list.image, {}, {}, {}};
  }
  if (list.is_image() && list.image.kind != ImageRef::Kind::kOwn) {
    scope_.see_size();
    return {expr.at, list.image, {}, {}, {}, true};
  }
  const bool is_list = list.kind == Term::Kind::kList && list.constant();
  const bool rows = is_list && list.operands.front().kind == Term::Kind::kList;
  if (!is_list || (form == Form::kList && rows) || (form == Form::kRows && !rows)) {
    fail_at(list.at, "{} must be {}, an @buffer, or the name of an image", title(name),
            form == Form::kRows ? "a list of rows, as in [[1, 2, 1]]" : "a list of numbers, as in [1, 2, 1]");
  }
  const size_t width = rows ? list.operands.front().operands.size() : 1;
  std::vector<Number> numbers;
  for (const Term& element : list.operands) {
    if (rows && element.operands.size() != width) {
      fail_at(element.at, "this row has {} numbers, but the first has {}", element.operands.size(), width);
    }
    for (const Term& entry : rows ? std::span(element.operands) : std::span(&element, 1)) {
      if (entry.kind != Term::Kind::kNumber) fail_at(entry.at, "expected a number, but found a list");
      numbers.push_back(entry.number);
    }
  }
  const auto length = static_cast<int64_t>(list.operands.size());
  const Size size = form == Form::kList ? Size{length, 1} : Size{static_cast<int64_t>(width), length};
  return Coefficients::of(std::move(numbers), size, expr.at);
}

std::optional<SampleType> Arguments::type() const {
  if (!given("type")) return std::nullopt;
  return type_in(*find("type"));
}

// operators/composites.dwell tells what its words mean.
SampleType Arguments::type_in(const lang::Expr& expr) const {
  if (!lang::is_built_in(expr.at)) return kSampleTypes[choice_in(&expr, "type", advise_on_type)].type;
  if (const auto* named = std::ranges::find(kSampleTypes, expr.text, &TypeInfo::name); named != kSampleTypes.end())
    return named->type;
  goes_by_type_ = true;
  const SampleType result = expr.operands.empty() ? input_type_ : type_in(expr.operands.back());
  const bool is_signed = info(input_type_).integer && info(input_type_).lowest < 0;
  if (expr.text == "same" || (expr.text == "difference" && !is_signed)) return input_type_;
  return ir::float_type(std::max(ir::precision_of(input_type_), ir::precision_of(result)));
}

std::optional<SampleType> Arguments::final_type() const {
  const lang::Expr* expr = find("type");
  while (expr != nullptr && lang::is_built_in(expr->at))
    expr = expr->operands.empty() ? nullptr : &expr->operands.back();
  return expr != nullptr ? std::optional(type_in(*expr)) : std::nullopt;
}

BorderRule Arguments::border() const {
  const auto border = static_cast<Border>(choice("border", advise_on_border));
  if (given("value") && border != Border::kConstant) fail_at(position("value"), "value= needs border=constant");
  return {border, number("value")};
}

Anchor Arguments::anchor() const {
  if (!given("anchor")) return {{}, at_};
  const Term list = term("anchor");
  const size_t count = list.operands.size();
  if (list.kind != Term::Kind::kList || count < 2 || count > 3)
    fail_at(list.at, "{} must be [ax, ay] or [ax, ay, az]", title("anchor"));
  if (count == 3) scope_.name_z();
  Anchor anchor{{}, list.at};
  for (size_t i = 0; i < count; ++i)
    anchor.place.push_back(whole_number(list.operands[i], fmt::format("the anchor's {}", "xyz"[i]), 0, kMaxWindow - 1));
  return anchor;
}

Rectangle Arguments::rectangle() const {
  Sides sides{.width = whole("w", 1, kMaxWindow), .depth = whole("z", 1, kMaxWindow)};
  if (given("h")) sides.height = whole("h", 1, kMaxWindow);
  Rectangle asked{sides, anchor()};
  std::ignore = asked.anchor.window(sides);
  return asked;
}

}  // namespace dwell::ops
