#include "cpu/binding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/samples.h"
#include "cpu/totals.h"
#include "ir/evaluate.h"

namespace dwell::cpu {
namespace {

using ir::Op;

double sample_of(const backend::View& image, int64_t x, int64_t y, int channel) {
  return with_any_type(image.shape.format.type, [&](auto sample) {
    std::memcpy(&sample, image.row(y) + (x * image.shape.format.channels + channel) * sizeof sample, sizeof sample);
    return static_cast<double>(sample);
  });
}

double given_number(const ir::Node& node, const backend::Launch& launch, const backend::Slice& at) {
  if (node.op == Op::kConstant) return node.constant();
  if (node.op == Op::kUniform) return launch.uniforms[node.index];
  if (node.op == Op::kElement) return sample_of(launch.inputs[node.index], node.window.x, node.window.y, node.channel);
  const int64_t z = at.z + node.place.dz;
  const std::array<std::pair<Op, int64_t>, 7> places{{{Op::kHasSlice, z >= 0 && z < launch.stack.depth ? 1 : 0},
                                                      {Op::kFrame, at.t},
                                                      {Op::kPlane, at.c},
                                                      {Op::kZ, at.z},
                                                      {Op::kDepth, launch.stack.depth},
                                                      {Op::kWidth, launch.size.width},
                                                      {Op::kHeight, launch.size.height}}};
  return static_cast<double>(std::ranges::find(places, node.op, &std::pair<Op, int64_t>::first)->second);
}

double evaluate_uniform(const ir::Node& node, std::span<const double> earlier, const backend::Launch& launch,
                        const backend::Slice& at) {
  std::array<double, 3> operands{};
  for (size_t i = 0; i < node.operands.size(); ++i) operands[i] = earlier[node.operands[i]];
  if (node.arithmetic()) return ir::evaluate(node, operands);
  if (node.operands.empty()) return ir::round_to(node.precision, given_number(node, launch, at));
  const backend::View& image = launch.inputs[node.index];
  const auto place = [](double position, int64_t side) {
    return std::min(static_cast<int64_t>(ir::stored(SampleType::kU32, position)), side - 1);
  };
  return sample_of(image, place(operands[0], image.shape.size.width), place(operands[1], image.shape.size.height),
                   node.channel);
}

// The weights of a wide window come from an image, which may mark some of them as skipped.
std::vector<double> take_wide_weights(const backend::View& image, std::vector<double> weights, Call& call) {
  const Size size = image.shape.size;
  const int64_t count = size.width * size.height;
  std::vector<double> kept;
  for (int64_t i = 0; std::cmp_less(i, weights.size()); ++i) {
    if (const int64_t tap = i - call.instruction->first_tap; tap >= 0 && tap < count) {
      const int64_t place = call.instruction->order == ir::Weights::kReversed ? count - 1 - tap : tap;
      weights[i] = sample_of(image, place % size.width, place / size.width, 0);
      if (call.instruction->order == ir::Weights::kSparse && weights[i] == 0 && std::signbit(weights[i])) continue;
    }
    call.rearranged.push_back(call.operands[i]);
    kept.push_back(weights[i]);
  }
  call.operands = call.rearranged;
  return kept;
}

std::vector<std::byte> byte_entries(const backend::View& table, int channel) {
  std::array<double, kByteValues> entries{};
  for (int64_t i = 0; i < kByteValues; ++i)
    entries[i] = sample_of(table, std::min(i, table.shape.size.width - 1), 0, channel);
  return as_samples(entries, SampleType::kU8);
}

// Integers may wrap round on the way to their sum, so a weight counts only modulo the lane's size.
std::vector<std::byte> weights_in(SampleType lane, std::vector<double> weights) {
  const TypeInfo& type = info(lane);
  for (double& weight : weights) {
    if (type.integer) weight = math::mod(weight - type.lowest, type.highest - type.lowest + 1) + type.lowest;
  }
  return as_samples(weights, lane);
}

// 1, unless all terms lie in rows of one length.
int neighbours_in_row(std::span<const Operand> terms) {
  const auto follows = [&](size_t i) {
    Operand next = terms[i - 1];
    ++next.dx;
    return terms[i] == next;
  };
  size_t length = 1;
  while (length < terms.size() && follows(length)) ++length;
  for (size_t i = length; i < terms.size(); ++i) {
    if (i % length != 0 && !follows(i)) return 1;
  }
  return terms.size() % length == 0 ? static_cast<int>(length) : 1;
}

// An interval cannot be empty, so where no integer passes, all do, and the two choices change places.
void bind_limit(const Limit& limit, double value, Call& call) {
  const TypeInfo& lane = info(call.instruction->key.other);
  const auto bits_of = [](double number) { return math::to_bits(std::abs(static_cast<float>(number))); };
  double first = lane.lowest;
  double last = limit.of_magnitude ? bits_of(kInfinity) : lane.highest;
  double number = std::clamp(value, first - 1, last + 1);
  if (limit.of_magnitude) number = value < 0 ? -1.0 : bits_of(value);
  if (limit.op == Op::kEqual || !limit.on_right)
    first = std::max(first, limit.op == Op::kLess ? std::floor(number) + 1 : std::ceil(number));
  if (limit.op == Op::kEqual || limit.on_right)
    last = std::min(last, limit.op == Op::kLess ? std::ceil(number) - 1 : std::floor(number));
  if (first <= last && !std::isnan(value)) {
    call.line.interval = {static_cast<uint32_t>(static_cast<int64_t>(first)), static_cast<uint32_t>(last - first),
                          limit.of_magnitude ? INT32_MAX : UINT32_MAX};
    return;
  }
  call.line.interval = {0, UINT32_MAX};
  call.rearranged = {call.operands[0], call.operands[2], call.operands[1]};
  call.operands = call.rearranged;
}

void find_idle(std::vector<Call>& calls, size_t planes) {
  std::vector<bool> read(planes);
  for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
    const std::vector<PlaneId>& results = call->instruction->results;
    call->idle = !results.empty() && std::ranges::none_of(results, [&](PlaneId id) { return read[id]; });
    for (const Operand& operand : call->operands) read[operand.plane] = read[operand.plane] || !call->idle;
  }
}

}  // namespace

Binding::Binding(const Compiled& compiled, const backend::Launch& launch, const backend::Slice& at)
    : calls(compiled.routines.size()) {
  values.reserve(compiled.nodes.size());
  for (const ir::Node& node : compiled.nodes)
    values.push_back(node.varying ? 0 : evaluate_uniform(node, values, launch, at));
  const auto number = [&](const Weight& weight) { return weight.factor * value(weight.node.value_or(kOne)); };
  const plan::Tallies& tallies = compiled.program.tallies;
  plan::TotalsLayout layout;
  bool has_either = false;
  for (size_t i = 0; i < calls.size(); ++i) {
    const Instruction& instruction = compiled.program.instructions[i];
    Call& call = calls[i];
    call.routine = compiled.routines[i];
    call.instruction = &instruction;
    call.operands = instruction.operands;
    if (instruction.key.family == Family::kTable || instruction.key.family == Family::kPlace ||
        instruction.key.family == Family::kGather)
      call.line.table = &launch.inputs[instruction.image];
    if (instruction.key.family == Family::kByteTable) {
      call.weights = byte_entries(launch.inputs[instruction.image], instruction.channel);
      call.line.weights = call.weights.data();
    }
    if (instruction.key.family == Family::kSum) {
      std::vector<double> weights;
      for (const Weight& weight : instruction.weights) weights.push_back(number(weight));
      if (instruction.image != kAbsent) weights = take_wide_weights(launch.inputs[instruction.image], weights, call);
      call.weights = weights_in(instruction.key.other, std::move(weights));
      call.line.weights = call.weights.data();
      call.line.window = neighbours_in_row(call.operands);
      call.line.finish = instruction.finish;
      call.line.finish.scales = instruction.scale.has_value();
      call.line.finish.scale = number(instruction.scale.value_or(Weight{}));
    }
    if (instruction.key.family == Family::kWithin) bind_limit(instruction.limit, value(instruction.limit.node), call);
    if (instruction.key.family == Family::kEither)
      call.operands = call.operands.subspan(value(instruction.limit.node) != 0 ? 0 : 1, 1);
    if (instruction.key.family == Family::kMedian || instruction.key.family == Family::kHuang)
      call.line.window = instruction.operands.front().columns;
    if (instruction.tally != kAbsent) {
      layout = tallies.layout(instruction.tally, layout.end, launch.size, launch.stack);
      call.line.tally = target_of(tallies, instruction.tally, layout, launch, at);
    }
    call.line.channels = instruction.key.channels;
    call.line.step = static_cast<int>(instruction.step.width);
    call.line.mirrored = instruction.mirrored;
    call.line.channel = instruction.channel;
    call.line.one_row = instruction.key.family == Family::kGather &&
                        !compiled.program.planes[instruction.operands[1].plane].varies_along_x;
    call.line.same_columns =
        call.line.one_row && !compiled.program.planes[instruction.operands[0].plane].varies_along_y;
    call.line.count = static_cast<int>(call.operands.size());
    line_count += call.pointer_count();
    has_either = has_either || instruction.key.family == Family::kEither;
  }
  if (has_either) find_idle(calls, compiled.program.planes.size());
}

}  // namespace dwell::cpu
