#include "cuda/user/declaration.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "cuda/user/scanning.h"
#include "cuda/user/type_names.h"

namespace dwell::cuda {
namespace {

using backend::Parameter;
using ParameterKind = Parameter::Kind;

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : symbol;
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

// Where the parenthesis that ends `text` was opened.
size_t last_opening(std::string_view text) {
  size_t open = text.find('(');
  while (open != std::string_view::npos && closing(text, open) != text.size() - 1) open = text.find('(', open + 1);
  return open;
}

bool is_same_type(const Parameter& mangled, const Parameter& said) {
  if (mangled.pointer != said.pointer || mangled.constant != said.constant) return false;
  if (mangled.kind == ParameterKind::kUnknown || said.kind == ParameterKind::kUnknown) return true;
  return mangled.bytes == said.bytes &&
         (said.kind == ParameterKind::kStruct || (mangled.kind == said.kind && mangled.lanes == said.lanes));
}

bool has_types_of(const Declaration& mangled, const Declaration& wanted) {
  return !mangled.parameters || !wanted.parameters ||
         std::ranges::equal(*mangled.parameters, *wanted.parameters, is_same_type);
}

int64_t passed_bytes(const Parameter& parameter) { return parameter.pointer ? 8 : parameter.bytes; }

// An address may be declared as an integer, and PTX shows a pointer that is never followed as one.
bool can_be(const Parameter& compiled, const Parameter& said) {
  if (passed_bytes(said) == 0) return true;
  if (passed_bytes(said) != passed_bytes(compiled)) return false;
  const bool is_real = !said.pointer && said.lanes == 0 && said.kind == ParameterKind::kFloat;
  if (compiled.pointer || compiled.kind == ParameterKind::kInteger) return !is_real;
  if (compiled.kind == ParameterKind::kFloat) return is_real;
  return compiled.kind == ParameterKind::kUnknown ||
         (!said.pointer && (said.lanes > 0 || said.kind == ParameterKind::kStruct));
}

std::string_view nature_of(const Parameter& compiled) {
  if (compiled.pointer) return "a pointer";
  if (compiled.kind == ParameterKind::kFloat) return "a real";
  if (compiled.kind == ParameterKind::kInteger) return "an integer";
  return compiled.kind == ParameterKind::kStruct ? "a struct" : "a value";
}

}  // namespace

Declaration Declaration::parse(std::string text) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  text = without_comments(std::move(text));
  for (size_t at = 0; (at = text.find(kAnonymous)) != std::string::npos;) text.erase(at, kAnonymous.size());
  std::string_view rest = trimmed(text);
  for (const std::string_view word : {"extern \"C\" ", "static ", "__global__ ", "void "}) {
    if (rest.starts_with(word)) rest = trimmed(rest.substr(word.size()));
  }
  if (rest.ends_with(';')) rest = trimmed(rest.substr(0, rest.size() - 1));
  const size_t open = last_opening(rest);
  Declaration declaration{std::string(trimmed(rest.substr(0, open))), std::nullopt, std::string(rest)};
  if (open == std::string_view::npos) return declaration;
  const std::string_view list = trimmed(rest.substr(open + 1, rest.size() - open - 2));
  declaration.parameters.emplace();
  for (const std::string_view one : comma_separated(list == "void" ? "" : list))
    declaration.parameters->push_back(parse_parameter(one));
  return declaration;
}

Declaration Declaration::of_symbol(const std::string& symbol) { return parse(demangled(symbol)); }

std::string find_symbol(std::span<const std::string> symbols, const Declaration& wanted) {
  std::vector<std::string> all;
  std::vector<std::string> found;
  for (const std::string& symbol : symbols) {
    const Declaration own = Declaration::of_symbol(symbol);
    all.push_back(own.text);
    if ((symbol == wanted.name || without_spaces(own.name) == without_spaces(wanted.name)) && has_types_of(own, wanted))
      found.push_back(symbol);
  }
  if (found.size() == 1) return found.front();
  std::ranges::sort(all);
  fail(DWELL_ERROR_ARGUMENT, "name is '{}', but the code has {}; it has {}", wanted.text,
       found.empty() ? "no such kernel" : "several of that name, so add the parameters, as in \"add(float*, int)\"",
       all.empty() ? "none, and a template needs an explicit instantiation" : join(all, "; "));
}

std::vector<Parameter> settle_parameters(const std::string& symbol, const Declaration& wanted,
                                         std::vector<Parameter> compiled) {
  const Declaration own = Declaration::of_symbol(symbol);
  if (!has_types_of(own, wanted))
    fail(DWELL_ERROR_TYPE, "the declaration is '{}', but the kernel is {}", wanted.text, own.text);
  const Declaration& source = own.parameters ? own : wanted;
  if (!source.parameters) return compiled;
  if (source.parameters->size() != compiled.size()) {
    fail(DWELL_ERROR_TYPE, "'{}' declares {} parameters, but the compiled kernel has {}", source.text,
         source.parameters->size(), compiled.size());
  }
  for (size_t index = 0; index < compiled.size(); ++index) {
    Parameter said = (*source.parameters)[index];
    if (wanted.parameters) {
      if (said.kind == ParameterKind::kUnknown) said = (*wanted.parameters)[index];
      said.name = (*wanted.parameters)[index].name;
    }
    Parameter& known = compiled[index];
    if (!can_be(known, said)) {
      fail(DWELL_ERROR_TYPE, "parameter {} of '{}' is not that of the compiled kernel, which is {} of {} bytes", index,
           source.text, nature_of(known), passed_bytes(known));
    }
    if (said.name.empty()) said.name = known.name;
    if (passed_bytes(said) != 0) {
      known = said;
    } else {  // a struct or an enum, which only PTX tells apart
      known.name = said.name;
      if (!known.pointer && known.kind == ParameterKind::kUnknown) known.kind = ParameterKind::kStruct;
    }
  }
  return compiled;
}

}  // namespace dwell::cuda
