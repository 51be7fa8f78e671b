#include "lang/expansion.h"

#include <algorithm>
#include <utility>

namespace dwell::lang {
namespace {

constexpr size_t kMaxCopied = size_t{1} << 18;

class Copier {
 public:
  Copier(const Call& call, size_t& copied) : call_(call), copied_(copied) {}

  // A default may use the parameters before it.
  void add(const Definition::Parameter& parameter, const Expr* argument) {
    if (argument == nullptr && !parameter.fallback) return left_out_.push_back(parameter.name);
    values_.push_back(
        {&parameter, argument != nullptr ? from_caller(*argument) : from_caller(from_body(*parameter.fallback))});
  }

  Block from_body(const Block& block) {
    Block copy;
    for (const Statement& statement : block) {
      const Position at = within_call(statement.at);
      if (statement.role == Statement::Role::kOutput)
        fail_at(at, "an output cannot stand inside a definition; name the call's result instead");
      if (find(statement.name) != nullptr) fail_at(at, "'{}' is a parameter; choose another name", statement.name);
      copy.push_back({statement.role, statement.name, {}, at});
      for (const Item& item : statement.items) copy.back().items.push_back(from_body(item));
    }
    return copy;
  }

  void require_all_used() const {
    for (const Value& value : values_) {
      if (!value.used) fail_at(value.parameter->at, "'{}' is never used; use it, or remove it", value.parameter->name);
    }
  }

 private:
  struct Value {
    const Definition::Parameter* parameter;
    Expr expr;
    bool used = false;
  };

  const Expr* find(std::string_view name) {
    for (Value& value : values_) {
      if (value.parameter->name != name) continue;
      value.used = true;
      return &value.expr;
    }
    return nullptr;
  }

  [[nodiscard]] Position within_call(Position at) const {
    at.within = &call_;
    return at;
  }

  void count() {
    if (++copied_ > kMaxCopied)
      fail_at(call_.at, "with its definitions written out, the text has more than {} words and numbers", kMaxCopied);
  }

  // With each operand as `convert` gives it.
  template <class Convert>
  Expr rebuilt(const Expr& expr, const Position& at, const Convert& convert) {
    count();
    Expr copy{expr.kind, expr.text, expr.number, {}, at, expr.given_to};
    for (const Expr& operand : expr.operands)
      copy.height = std::max(copy.height, copy.operands.emplace_back(convert(operand)).height + 1);
    if (copy.height > kMaxHeight + 1)
      fail_at(at, "with its arguments, this expression chains more than {} operations; split it", kMaxHeight);
    return copy;
  }

  Expr counted(const Expr& expr) {
    return rebuilt(expr, expr.at, [&](const Expr& operand) { return counted(operand); });
  }

  Expr from_caller(const Expr& expr) {
    Expr copy = rebuilt(expr, expr.at, [&](const Expr& operand) { return from_caller(operand); });
    if (copy.given_to == nullptr) copy.given_to = &call_;
    return copy;
  }

  Expr from_body(const Expr& expr) {
    if (const Expr* value = expr.kind == Expr::Kind::kWord ? find(expr.text) : nullptr) return counted(*value);
    return rebuilt(expr, within_call(expr.at), [&](const Expr& operand) { return from_body(operand); });
  }

  Item from_body(const Item& item) {
    count();
    Item copy{item.kind, item.word, item.bracketed, {}, from_body(item.body), within_call(item.at)};
    for (const Argument& argument : item.arguments) {
      if (argument.value.kind == Expr::Kind::kWord && std::ranges::count(left_out_, argument.value.text) > 0) continue;
      copy.arguments.push_back({argument.name, from_body(argument.value), within_call(argument.at)});
    }
    const Expr* value = item.kind == Item::Kind::kWord ? find(item.word) : nullptr;
    if (value == nullptr) return copy;
    const bool is_buffer = value->kind == Expr::Kind::kInput && !item.bracketed;
    if (value->kind != Expr::Kind::kWord && !is_buffer)
      fail_at(copy.at, "'{}' stands for an image or an operator here, so its argument must be a name", item.word);
    copy.kind = is_buffer ? Item::Kind::kInput : Item::Kind::kWord;
    copy.word = value->text;
    copy.at = value->at;
    if (!is_buffer && value->text == "v") {
      copy.word = "input";
      copy.at.within = value->given_to;
    }
    return copy;
  }

  const Call& call_;
  size_t& copied_;
  std::vector<Value> values_;
  std::vector<std::string_view> left_out_;
};

}  // namespace

Block Expander::expand(const Definition& definition, std::span<const Expr* const> arguments, const Call& call) {
  Copier copier(call, copied_);
  for (size_t i = 0; i < arguments.size(); ++i) copier.add(definition.parameters[i], arguments[i]);
  Block body = copier.from_body(definition.body);
  copier.require_all_used();
  return body;
}

}  // namespace dwell::lang
