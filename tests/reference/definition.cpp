// A call of a definition becomes repeat(1) { in = identity; ... }, whose names are given the call's number.
#include <map>

#include "reference/syntax.h"

namespace dwell::reference {
namespace {

using Words = std::map<std::string, Expression>;

Expression word(const std::string& text) { return {Expression::Kind::kWord, text, {}}; }

Expression replace(Expression expression, const Words& words) {
  for (Expression& operand : expression.operands) operand = replace(operand, words);
  const auto found = words.find(expression.text);
  if (expression.kind != Expression::Kind::kWord || found == words.end()) return expression;
  if (expression.operands.empty()) return found->second;
  expression.text = found->second.text;  // of a neighbour
  return expression;
}

std::vector<Statement> replace(std::vector<Statement> block, Words words, const std::string& suffix) {
  for (Statement& statement : block) {
    for (Stage& stage : statement.stages) {
      stage.word = replace(word(stage.word), words).text;
      for (Argument& argument : stage.arguments) argument.value = replace(argument.value, words);
      stage.block = replace(stage.block, words, suffix);
    }
    if (statement.name.empty()) continue;
    words[statement.name] = word(statement.name + suffix);
    statement.name += suffix;
  }
  return block;
}

}  // namespace

Stage write_out(const Definition& definition, const Stage& call, int number) {
  const std::string suffix = std::string("#").append(std::to_string(number));
  const std::string input = "the input" + suffix;
  Words words{{"input", word(input)}};
  for (size_t i = 0; i < definition.parameters.size(); ++i) {
    const Argument& parameter = definition.parameters[i];
    const std::string& name = parameter.name.empty() ? parameter.value.text : parameter.name;
    Expression value = replace(replace(parameter.value, {{"v", word(input)}}), words);
    for (size_t j = 0; j < call.arguments.size(); ++j) {
      const Argument& argument = call.arguments[j];
      if (argument.name.empty() ? j == i : argument.name == lower_case(name))
        value = replace(argument.value, {{"v", word(input)}});
    }
    words[name] = value;
  }
  Stage once{"repeat", {{"", {Expression::Kind::kNumber, "", {}, 1}}}, replace(definition.block, words, suffix)};
  once.block.insert(once.block.begin(), {input, false, {{"identity", {}, {}}}});
  return once;
}

}  // namespace dwell::reference
