#include "cuda/user/ptx_parameters.h"

#include <algorithm>

#include "base/text.h"
#include "cuda/user/origins.h"
#include "cuda/user/scanning.h"

namespace dwell::cuda {
namespace {

using backend::Parameter;

// Of the type that `opcode` ends with, as in "ld.global.f32".
Parameter ptx_scalar(std::string_view opcode) {
  const std::string_view type = opcode.substr(opcode.rfind('.') + 1);
  const int bits = type.empty() ? 0 : parse_count(type.substr(1)).value_or(0);
  Parameter scalar = Parameter::of_size(bits / 8);
  if (type == "f32" || type == "f64") scalar.kind = Parameter::Kind::kFloat;
  if (bits != 0 && (type[0] == 'u' || type[0] == 's')) scalar.kind = Parameter::Kind::kInteger;
  return scalar;
}

// ".param .u64 .ptr .align 1 name", or ".param .align 8 .b8 name[16]"
Parameter as_declared(std::string_view declaration) {
  Parameter parameter = Parameter::of_size(0);
  for (size_t dot = declaration.find('.'); dot != std::string_view::npos && parameter.bytes == 0;
       dot = declaration.find('.', dot + 1))
    parameter = ptx_scalar(declaration.substr(dot, declaration.find_first_of(" \t\r\n.", dot + 1) - dot));
  if (const size_t open = declaration.find('['); open != std::string_view::npos) {
    parameter.kind = Parameter::Kind::kStruct;
    parameter.bytes *= parse_count(declaration.substr(open + 1, declaration.find(']') - open - 1)).value_or(0);
  }
  parameter.pointer = declaration.find(".ptr") != std::string_view::npos;
  return parameter;
}

bool copies_value(const ptx::Statement& statement, size_t /*source*/) {
  return statement.is("mov") || statement.is("cvta");
}

bool keeps_address(const ptx::Statement& statement, size_t source) {
  return copies_value(statement, source) || statement.is("add") || statement.is("sub") || statement.is("selp") ||
         statement.is("and") || statement.is("or") || (statement.is("mad") && source == 3);
}

bool goes_through(const ptx::Statement& statement, const Origins& origins, std::string_view root) {
  return !statement.has("param") && std::ranges::any_of(statement.operands, [&](std::string_view operand) {
    return (ptx::is_address(operand) || statement.is("cvta")) && origins.of(operand).contains(root);
  });
}

bool is_passed_on(const ptx::Statement& statement, const Origins& origins, std::string_view root) {
  return statement.is("st") && (statement.has("param") || statement.has("local")) &&
         origins.of(statement.operands.back()).contains(root);
}

// It has no size where the accesses differ in theirs.
Parameter pointer_by_use(const ptx::Function& entry, const Origins& addresses, std::string_view root) {
  std::optional<Parameter> element;
  int lanes = 0;
  for (const ptx::Statement& statement : entry.statements) {
    if (statement.is("cvta") || !goes_through(statement, addresses, root)) continue;
    const Parameter one = ptx_scalar(statement.opcode);
    if (!element) element = one;
    if (one.bytes != element->bytes) element->bytes = 0;
    if (one.kind != element->kind || element->bytes == 0) element->kind = Parameter::Kind::kUnknown;
    lanes = std::max(lanes, statement.has("v4") ? 4 : (statement.has("v2") ? 2 : 0));
  }
  Parameter pointer = element.value_or(Parameter::of_size(0));
  pointer.pointer = true;
  pointer.lanes = pointer.bytes == 0 ? 0 : lanes;
  pointer.bytes *= std::max(lanes, 1);
  pointer.alignment = std::clamp<int64_t>(pointer.bytes, 1, 16);
  return pointer;
}

void name_sides(const ptx::Function& entry, const std::map<std::string_view, Parameter*>& integers) {
  constexpr std::string_view kRow = "%ctaid.y";
  if (integers.size() != 2) return;
  std::map<std::string_view, Roots> roots{{kRow, {kRow}}};
  for (const auto& [name, parameter] : integers) roots[name] = {name};
  const Origins origins(entry, roots);
  Roots widths;
  for (const ptx::Statement& statement : entry.statements) {
    if ((!statement.is("mul") && !statement.is("mad")) || statement.operands.size() < 3) continue;
    for (const size_t side : {1, 2}) {
      const Roots factor = origins.of(statement.operands[side]);
      if (origins.of(statement.operands[3 - side]).contains(kRow) && factor.size() == 1 && !factor.contains(kRow))
        widths.insert(*factor.begin());
    }
  }
  if (widths.size() != 1) return;
  for (const auto& [name, parameter] : integers) parameter->name = widths.contains(name) ? "width" : "height";
}

}  // namespace

std::vector<Parameter> ptx_parameters(const ptx::Function& entry) {
  const std::vector<std::string_view> declarations = comma_separated(entry.parameters);
  std::map<std::string_view, Roots> roots;
  for (const std::string_view one : declarations) roots[ptx::declared_name(one)] = {ptx::declared_name(one)};
  const Origins copies(entry, roots, copies_value);
  const Origins addresses(entry, roots, keeps_address);

  std::vector<Parameter> parameters(declarations.size());
  std::map<std::string_view, Parameter*> integers;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const std::string_view name = ptx::declared_name(declarations[index]);
    const auto ever = [&](auto test, const Origins& origins) {
      return std::ranges::any_of(entry.statements, [&](const ptx::Statement& one) { return test(one, origins, name); });
    };
    Parameter& parameter = parameters[index] = as_declared(declarations[index]);
    if (parameter.bytes == 8 && parameter.kind != Parameter::Kind::kFloat &&
        parameter.kind != Parameter::Kind::kStruct) {
      if (parameter.pointer || ever(goes_through, copies)) {
        parameter = pointer_by_use(entry, addresses, name);
      } else if (ever(goes_through, addresses) || ever(is_passed_on, addresses)) {
        parameter.kind = Parameter::Kind::kUnknown;  // a pointer, or an offset from one
      }
    }
    if (!parameter.pointer && parameter.kind == Parameter::Kind::kInteger) integers[name] = &parameter;
  }
  name_sides(entry, integers);
  return parameters;
}

}  // namespace dwell::cuda
