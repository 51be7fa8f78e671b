// How a strip holds each value in registers.
#pragma once

#include <vector>

#include "cuda/codegen/cost.h"

namespace dwell::cuda {

// Registers for one pixel.
inline double words_of(SampleType form) { return info(form).bytes / 4.0; }

// Away from the edges, borders do nothing and a shift is only an offset.
struct Offset {
  ir::NodeId node = 0;
  int dx = 0;
  int dy = 0;
};

Offset see_through(const ir::Nodes& nodes, ir::NodeId id);

inline bool is_alias(const ir::Node& node) { return node.op == ir::Op::kExtend || node.op == ir::Op::kShift; }

// Pixels share a register. u8 stands for masks.
inline bool is_packed(SampleType form) { return info(form).bytes < 4; }

// Whether an output of `type` is made from a packed form's own words.
bool stores_packed(const plan::Pass& pass, SampleType form, SampleType type);

// Each node's own type, or else f16, u16 or u8 where that is exact and saves more than converting costs.
std::vector<SampleType> choose_forms(const plan::Pass& pass, const Options& options);

}  // namespace dwell::cuda
