// A program with the numbers of one launch filled in.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "backend/device.h"
#include "cpu/program.h"

namespace dwell::cpu {

struct Compiled final : backend::Kernel {
  ir::Nodes nodes;
  Program program;
  std::vector<Routine> routines;  // for each instruction
  std::vector<ir::Place> places;  // for each input
  bool scans = false;             // see plan::Pass
};

// One instruction, ready to call.
struct Call {
  Routine routine = nullptr;
  const Instruction* instruction = nullptr;
  std::span<const Operand> operands;
  Line line;
  bool idle = false;  // only an operand that no kEither has chosen needs it

  std::vector<Operand> rearranged;  // `operands`, where this launch's numbers change them
  std::vector<std::byte> weights;

  // An image's pixels count as a line.
  [[nodiscard]] unsigned lines_read() const { return std::max<unsigned>(operands.size(), 1); }
  [[nodiscard]] unsigned pointer_count() const {
    return lines_read() + std::max<unsigned>(instruction->results.size(), 1);
  }
};

struct Binding {
  Binding(const Compiled& compiled, const backend::Launch& launch, const backend::Slice& at);

  [[nodiscard]] double value(ir::NodeId uniform) const {
    return uniform < 0 ? (uniform == kOne ? 1 : 0) : values[uniform];
  }

  std::vector<double> values;  // of the nodes that do not vary
  std::vector<Call> calls;
  size_t line_count = 0;  // of all operands and results
};

}  // namespace dwell::cpu
