#include "reference/expression.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "reference/arithmetic.h"

namespace dwell::reference {
namespace {

Constant combine(Function<double> function, const std::vector<Constant>& operands) {
  Constant result;
  size_t length = 0;
  for (const Constant& operand : operands) length = std::max(length, operand.items.size());
  for (size_t i = 0; i < length; ++i) {
    std::vector<Constant> items = operands;
    for (Constant& item : items) {
      if (!item.items.empty()) item = Constant(item.items.at(i));
    }
    result.items.push_back(combine(function, items));
  }
  std::array<double, 3> values{};
  for (size_t i = 0; i < operands.size(); ++i) {
    values.at(i) = operands[i].value;
    result.literal = result.literal && operands[i].literal;
  }
  result.value = function(values[0], values[1], values[2]);
  return result;
}

}  // namespace

Constant constant(const Expression& expression, const Scope& scope) {
  if (expression.kind == Expression::Kind::kNumber) return {expression.number, true, {}};
  if (expression.kind == Expression::Kind::kValue) return {scope.value(expression.text), false, {}};
  if (const Volume* own = scope.find_volume("v"); own != nullptr && expression.kind == Expression::Kind::kWord) {
    const std::map<std::string, int64_t> sides{
        {"width", own->at(0).width()}, {"height", own->at(0).height()}, {"depth", own->depth()}};
    if (sides.contains(expression.text)) return {static_cast<double>(sides.at(expression.text)), false, {}};
  }
  std::vector<Constant> operands;
  operands.reserve(expression.operands.size());
  for (const Expression& operand : expression.operands) operands.push_back(constant(operand, scope));
  if (expression.kind == Expression::Kind::kList) return {0, true, operands};
  const Function<double> function = function_named<double>(lower_case(expression.text));
  if (function == nullptr) throw std::invalid_argument("reference: not a constant: " + expression.text);
  return combine(function, operands);
}

bool reads_an_image(const Expression& expression, const Scope& scope) {
  return (expression.kind == Expression::Kind::kWord && scope.find(expression.text) != nullptr) ||
         std::ranges::any_of(expression.operands, [&](const Expression& one) { return reads_an_image(one, scope); });
}

std::vector<Constant> flatten(const Constant& list) {
  if (list.items.empty()) return {list};
  std::vector<Constant> numbers;
  for (const Constant& item : list.items) {
    const std::vector<Constant> part = flatten(item);
    numbers.insert(numbers.end(), part.begin(), part.end());
  }
  return numbers;
}

}  // namespace dwell::reference
