#include "ops/definitions.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "lang/parser.h"

namespace dwell::ops {
namespace {

constexpr size_t kMaxDefinitions = 1024;
constexpr size_t kMaxParameters = 64;

// Like an operator's, they are matched in lower case.
std::vector<std::string> parameter_names(const lang::Definition& definition) {
  if (definition.parameters.size() > kMaxParameters)
    lang::fail_at(definition.at, "{} has more than {} parameters", definition.name, kMaxParameters);
  std::vector<std::string> names;
  bool after_default = false;
  for (const lang::Definition::Parameter& parameter : definition.parameters) {
    require_free_name(parameter.name, parameter.at);
    if (std::ranges::count(names, lower_case(parameter.name)) > 0)
      lang::fail_at(parameter.at, "{} has two parameters called '{}'", definition.name, parameter.name);
    if (after_default && !parameter.fallback)
      lang::fail_at(parameter.at, "'{}' has no default, so it must come before those that have", parameter.name);
    after_default = parameter.fallback.has_value();
    names.push_back(lower_case(parameter.name));
  }
  return names;
}

std::vector<lang::Definition> built_in_definitions() {
  struct Header {
    const char* name;
    const char* text;
  };
  constexpr std::array kFiles{
#include "composites.inc"
  };
  std::vector<lang::Definition> all;
  for (const Header& file : kFiles) std::ranges::move(lang::parse_definitions(file.text), std::back_inserter(all));
  return all;
}

}  // namespace

Definitions::Definitions(std::vector<lang::Definition> all, std::deque<lang::Call>& calls)
    : all_(std::move(all)), calls_(calls) {
  for (const lang::Definition& definition : all_) {
    if (names_.size() == kMaxDefinitions) lang::fail_at(definition.at, "more than {} definitions", kMaxDefinitions);
    require_free_name(definition.name, definition.at);
    if (has(definition.name))
      lang::fail_at(definition.at, "'{}' is already defined; choose another name", definition.name);
    parameter_names(definition);
    names_.push_back(lower_case(definition.name));
  }
}

size_t Definitions::visible_count(const lang::Position& at) const {
  return at.within != nullptr ? at.within->definition : names_.size();
}

std::vector<std::string> Definitions::names(const lang::Position& at) const {
  const std::span seen = std::span(names_).first(visible_count(at));
  return {seen.begin(), seen.end()};
}

bool Definitions::has(std::string_view word) const { return std::ranges::count(names_, lower_case(word)) > 0; }

std::optional<Definitions::Expansion> Definitions::expand(const lang::Item& item, Scope& scope) {
  const size_t index = std::ranges::find(names_, lower_case(item.word)) - names_.begin();
  if (index >= visible_count(item.at)) return std::nullopt;
  const lang::Definition& definition = all_[index];
  const std::vector<std::string> parameters = parameter_names(definition);
  Operator declaration{definition.name, "", {}, nullptr};
  for (size_t i = 0; i < parameters.size(); ++i) {
    const auto use = definition.parameters[i].fallback ? Parameter::Use::kNamed : Parameter::Use::kRequired;
    declaration.parameters.push_back({parameters[i], use, "", "", ""});
  }
  const Arguments arguments(declaration, item, scope);
  std::ignore = scope.take_names_z();  // a parameter called z means only what the body does with it
  const lang::Call& call = calls_.emplace_back(lang::Call{definition.name, item.at, index});
  return Expansion{expander_.expand(definition, arguments.expressions(), call),
                   {definition.at.text, definition.at.offset, &call, definition.at.file}};
}

Definitions::Expansion Definitions::expand(const Operator& callee, const lang::Item& item, const Arguments& arguments) {
  if (built_in_.empty()) built_in_ = built_in_definitions();
  const auto definition = std::ranges::find(built_in_, callee.name, &lang::Definition::name);
  if (definition == built_in_.end() || definition->parameters.size() != callee.parameters.size())
    bug("an operator's definition does not match its declaration");
  std::vector<const lang::Expr*> given;
  for (const lang::Definition::Parameter& parameter : definition->parameters)
    given.push_back(arguments.find(parameter.name));
  const lang::Call& call = calls_.emplace_back(lang::Call{callee.name, item.at, 0, true});
  return {expander_.expand(*definition, given, call), {.text = definition->at.text, .within = &call}};
}

}  // namespace dwell::ops
