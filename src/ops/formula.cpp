#include "ops/formula.h"

#include <algorithm>
#include <array>

#include "ir/evaluate.h"
#include "ops/positions.h"

namespace dwell::ops {

Formula::Formula(Number number) : part_(std::make_shared<Part>(Part{std::move(number), nullptr, {}})) {}

Formula::Formula(Make make, std::vector<Formula> operands)
    : part_(std::make_shared<Part>(Part{{}, std::move(make), std::move(operands)})) {}

Formula Formula::of(Op op, std::vector<Formula> operands) {
  if (operands.empty() || !std::ranges::all_of(operands, [](const Formula& one) { return one.number() != nullptr; }))
    return Formula([op](StageBuilder& stage, const auto& nodes) { return stage.apply(op, nodes); },
                   std::move(operands));
  operands.resize(3);
  const auto evaluate = [op](double a, double b, double c) {
    return ir::evaluate(op, ir::Precision::kF64, std::array{a, b, c});
  };
  return Number::of(evaluate, *operands[0].number(), *operands[1].number(), *operands[2].number());
}

Formula Formula::node(NodeId id) {
  return Formula([id](StageBuilder&, const auto&) { return id; });
}

Formula Formula::sample(int channel) {
  return Formula([channel](StageBuilder& stage, const auto&) { return stage.load(channel); });
}

Formula Formula::sample(ImageId image, int channel, const ir::Place& place) {
  return Formula([=](StageBuilder& stage, const auto&) { return stage.load(image, channel, place); });
}

Formula Formula::gathered(ImageId image, int channel, const Formula& x, const Formula& y, bool inside) {
  return Formula(
      [=](StageBuilder& stage, const auto& at) { return stage.gather(image, channel, at[0], at[1], inside); }, {x, y});
}

Formula Formula::length(int64_t value) {
  return Formula(
      [value](StageBuilder& stage, const auto&) { return Positions(stage, stage.precision()).whole(value); });
}

Formula Formula::single(const Term& term, std::string what) {
  if (term.kind == Term::Kind::kNumber) return term.number;
  return Formula(
      [term, what = std::move(what)](StageBuilder& stage, const auto&) { return single_number(stage, term, what); });
}

std::vector<NodeId> Formula::all_in(StageBuilder& stage, const std::vector<Formula>& formulas) {
  std::map<const Part*, NodeId> made;
  std::vector<NodeId> nodes;
  nodes.reserve(formulas.size());
  for (const Formula& formula : formulas) nodes.push_back(formula.in(stage, made));
  return nodes;
}

NodeId Formula::in(StageBuilder& stage, std::map<const Part*, NodeId>& made) const {
  if (const auto found = made.find(part_.get()); found != made.end()) return found->second;
  std::vector<NodeId> operands;
  for (const Formula& operand : part_->operands) operands.push_back(operand.in(stage, made));
  return made[part_.get()] = part_->make ? part_->make(stage, operands) : stage.number(part_->number);
}

Formula weighted(const std::vector<double>& weights, std::vector<Formula> values) {
  const size_t count = values.size();
  values.insert(values.end(), weights.begin(), weights.end());
  const auto make = [count](StageBuilder& stage, std::span<const NodeId> nodes) {
    return stage.weighted_sum(nodes.subspan(count), nodes.first(count));
  };
  return Formula(make, std::move(values));
}

ImageId finish(StageBuilder& stage, const std::vector<Formula>& channels, SampleType type) {
  return stage.finish(Formula::all_in(stage, channels), type);
}

}  // namespace dwell::ops
