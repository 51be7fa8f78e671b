#include "ops/late_call.h"

#include <memory>
#include <set>
#include <tuple>

#include "ops/lowering.h"

namespace dwell::ops {
namespace {

struct LateCall {
  Operator callee;
  lang::Item call;
  Arguments::Resolved resolved;

  [[nodiscard]] Lower bind(Scope& scope, Sliders& sliders, const SideOf& side_of, SampleType input) const {
    return callee.bind(Arguments(callee, call, scope, resolved, sliders, side_of, input));
  }

  // Throws if the text alone rules out this value.
  void try_value(int index, double value) const {
    std::vector<std::optional<double>> values(index + 1);
    values.back() = value;
    Sliders sliders(values, Sliders::Unset::kGuess);
    Scope scope;
    try {
      std::ignore = bind(scope, sliders, nullptr, SampleType::kF32);
    } catch (const UnsetValue&) {
      // It takes another $value to tell.
    } catch (const Error& error) {
      if (!sliders.has_guessed() || error.status() == DWELL_ERROR_ARGUMENT)
        throw Error(DWELL_ERROR_ARGUMENT, error.what());
    }
    const auto [first, end] = scope.value_checks().equal_range(index);
    for (auto check = first; check != end; ++check) std::ignore = check->second.given(values);
  }
};

void collect_values(const lang::Expr& expr, Scope& scope, std::set<int>& values) {
  if (expr.kind == lang::Expr::Kind::kValue) values.insert(scope.value(expr.text, expr.at));
  for (const lang::Expr& operand : expr.operands) collect_values(operand, scope, values);
}

}  // namespace

Lower bind_late(const Operator& callee, const lang::Item& call, const Arguments& arguments, bool slides, Scope& scope) {
  const auto late = std::make_shared<const LateCall>(LateCall{callee, call, arguments.resolve_all()});
  std::set<int> values;
  for (const lang::Argument& argument : call.arguments) {
    if (slides) collect_values(argument.value, scope, values);
  }
  for (const int index : values) {
    scope.add_slider(index);
    if (late->resolved.follows_size) continue;
    const auto check = [late, index](double value) {
      late->try_value(index, value);
      return value;
    };
    scope.check_when_set(Number::of(check, Number::value(index)));
  }
  if (late->resolved.follows_size) scope.see_size();
  return [late](Lowering& lowering, ir::ImageId input) {
    Scope own;
    const Lower lower = late->bind(own, lowering.sliders(), sides_for(lowering, input), lowering.format(input).type);
    return lower(lowering, own.take_names_z() ? with_depth(lowering, input) : input);
  };
}

SideOf sides_for(Lowering& lowering, ir::ImageId input) {
  return [&lowering, input](const Term& side) {
    const Axis axis = side.op == ir::Op::kWidth ? Axis::kX : (side.op == ir::Op::kHeight ? Axis::kY : Axis::kZ);
    lowering.note_length(axis);
    return static_cast<double>(lowering.shape(lowering.resolve(side.image, input)).extents()[axis]);
  };
}

}  // namespace dwell::ops
