#include "cpu/select/selector.h"

namespace dwell::cpu {

Selector::Selector(const plan::Pass& pass)
    : pass_(pass),
      nodes_(pass.nodes),
      runs_(find_runs(pass)),
      read_as_float_(find_float_reads(pass)),
      planes_(nodes_.size(), kAbsent) {}

Program Selector::run() {
  for (NodeId id = 0; std::cmp_less(id, nodes_.size()); ++id) {
    const Node& node = nodes_[id];
    const bool alias = node.op == Op::kExtend || (node.op == Op::kShift && !node.looped());
    if (node.varying && !alias && !runs_.absorbed[id]) planes_[id] = compute(id);
  }
  std::vector<Instruction> merges;  // last, so that a pass in place has read a line before it writes it
  for (int slot = 0; std::cmp_less(slot, pass_.outputs.size()); ++slot) {
    const plan::Output& output = pass_.outputs[slot];
    if (output.measure) continue;
    merges.push_back({.key = {.family = Family::kMerge,
                              .lane = output.format.type,
                              .channels = output.format.channels,
                              .mapped = output.mirrored || pass_.step.width > 1},
                      .operands = operands(output.channels, output.format.type),
                      .image = slot,
                      .step = pass_.step,
                      .mirrored = output.mirrored});
  }
  program_.step = pass_.step;
  program_.tallies = plan::Tallies(pass_);
  for (int index = 0; std::cmp_less(index, program_.tallies.all.size()); ++index) tally(index);
  program_.instructions.insert(program_.instructions.end(), merges.begin(), merges.end());
  return std::move(program_);
}

PlaneId Selector::compute(NodeId id) {
  const Node& node = nodes_[id];
  if (const PlaneId mixed = as_blend(id); mixed != kAbsent) return mixed;
  if (runs_.sums[id]) return sum(id, *runs_.sums[id]);
  switch (node.traits().kind) {
    case ir::OpKind::kLoad: return load(node);
    case ir::OpKind::kWindow: return slides(nodes_, node) ? slide(id) : window(node);
    case ir::OpKind::kLookUp: return node.op == Op::kTable ? look_up(node) : gather(id);
    case ir::OpKind::kPosition:
    case ir::OpKind::kArithmetic: return one_pixel(id);
    case ir::OpKind::kUniform:
    case ir::OpKind::kBorder: break;
  }
  bug("this node needs no instruction");
}

void Selector::tally(int index) {
  const plan::Tally& own = program_.tallies.all[index];
  const bool sums = own.measure.kind == ir::Measure::Kind::kSum;
  RoutineKey key{.family = Family::kTally,
                 .lane = ir::float_type(own.precision(nodes_)),
                 .op = own.factor ? Op::kMultiply : Op::kAdd,
                 .measure = own.measure.kind,
                 .along_x = own.measure.x};
  std::vector ids{own.value};
  const Node& value = nodes_[own.value];
  if (sums && !own.factor && value.op == Op::kNotEqual && nodes_[value.operands[1]].is_constant(0)) {
    key.op = Op::kNotEqual;
    ids = {value.operands[0]};
  }
  std::optional<SampleType> lane = narrow_lane(nodes_[ids.front()].range);
  const SampleType held = held_as(ids.front()).value_or(SampleType::kF32);
  const bool in_words = held == SampleType::kI32 || held == SampleType::kU32;
  if (!lane && in_words && sums && (own.measure.x || !own.factor)) lane = held;
  const ir::Range terms = own.terms(nodes_);
  const bool in_singles =
      key.lane == SampleType::kF32 && !terms.whole() && own.factor && nodes_[*own.factor].range.fits(ir::kSingle);
  if (const std::optional<Op> position = own.position(nodes_); position && (lane || in_singles)) {
    key.op = *position;
  } else if (own.factor) {
    ids.push_back(*own.factor);
  }
  if (ids.front() == ids.back()) key.lane = lane.value_or(key.lane);
  const double largest = terms.whole() ? terms.magnitude() * kMostTallied : kInfinity;
  if (!is_float(key.lane)) key.other = largest <= INT32_MAX ? SampleType::kI32 : SampleType::kI64;
  if (is_float(key.lane) && largest < ir::kDouble.units) key.other = SampleType::kF64;
  Instruction instruction{.key = key, .operands = operands(ids, key.lane), .tally = index};
  for (const Instruction& other : program_.instructions) {
    if (other.tally != kAbsent && sums && other.key.op == Op::kAdd && other.key.lane == SampleType::kF32 &&
        other.key.other == SampleType::kF32 && other.operands.front() == instruction.operands.front() &&
        program_.tallies.all[other.tally].measure == own.measure)
      instruction.plain_sum = other.scratch;
  }
  instruction.scratch = add_plane({.lane = SampleType::kF64, .depth = kTallyBytes / sizeof(double)});
  program_.instructions.push_back(std::move(instruction));
}

Program select_instructions(const plan::Pass& pass) { return Selector(pass).run(); }

}  // namespace dwell::cpu
