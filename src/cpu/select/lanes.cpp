#include "cpu/select/lanes.h"

namespace dwell::cpu {

std::optional<SampleType> whole_lane(const ir::Range& range, int least_bytes) {
  using enum SampleType;
  for (const SampleType lane : {kU8, kU16, kI16, kI32, kU32}) {
    if (info(lane).bytes >= least_bytes && range.fits(lane)) return lane;
  }
  return std::nullopt;
}

std::optional<SampleType> narrow_lane(const ir::Range& range) {
  const std::optional<SampleType> lane = whole_lane(range);
  return lane && info(*lane).bytes <= 2 ? lane : std::nullopt;
}

SampleType holding_lane(const ir::Range& range, ir::Precision precision) {
  return (precision == ir::Precision::kF64 ? whole_lane(range) : narrow_lane(range)).value_or(float_type(precision));
}

std::vector<bool> find_float_reads(const plan::Pass& pass) {
  std::vector<bool> as_float(pass.nodes.size());
  for (const plan::Output& output : pass.outputs) {
    if (output.measure || !is_float(output.format.type)) continue;
    for (const ir::NodeId channel : output.channels) as_float[channel] = true;
  }
  for (size_t id = pass.nodes.size(); id-- > 0;) {
    const ir::Node& node = pass.nodes[id];
    const bool passes_on = node.op == ir::Op::kExtend || node.op == ir::Op::kShift;
    const bool floats = passes_on ? as_float[id] : !node.integer && !narrow_lane(node.range);
    for (size_t i = node.op == ir::Op::kSelect ? 1 : 0; floats && i < node.operands.size(); ++i)
      as_float[node.operands[i]] = true;
  }
  return as_float;
}

}  // namespace dwell::cpu
