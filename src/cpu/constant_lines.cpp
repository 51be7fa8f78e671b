// What depends on x alone is computed once for a tile, and what depends on y alone once for a row. Positions for
// gathers are mostly that. What depends on y only through a gather's row is not computed again for the same row.
#include "cpu/program.h"

namespace dwell::cpu {

void find_constant_lines(Program& program) {
  std::vector<Plane>& planes = program.planes;
  for (Plane& plane : planes) plane.varies_along_x = plane.varies_along_y = !plane.uniform;
  for (const Instruction& instruction : program.instructions) {
    const Family family = instruction.key.family;
    const auto is_window = [](const Operand& operand) { return operand.reach_x() + operand.reach_y() > 0; };
    Plane* result = nullptr;
    if (family != Family::kSplit && family != Family::kParity && instruction.results.size() == 1 &&
        instruction.scratch == kAbsent && std::ranges::none_of(instruction.operands, is_window)) {
      result = &planes[instruction.results.front()];
      result->varies_along_x = family == Family::kArithmetic && instruction.key.op == ir::Op::kX;
      result->varies_along_y = family == Family::kArithmetic && instruction.key.op == ir::Op::kY;
      for (const Operand& operand : instruction.operands) {
        result->varies_along_x = result->varies_along_x || planes[operand.plane].varies_along_x;
        result->varies_along_y = result->varies_along_y || planes[operand.plane].varies_along_y;
      }
      const auto is_kept = [&](const Operand& operand) { return planes[operand.plane].is_kept(); };
      const bool gathers_row = family == Family::kGather && !planes[instruction.operands[0].plane].varies_along_y &&
                               !planes[instruction.operands[1].plane].varies_along_x;
      result->repeats = result->varies_along_x && result->varies_along_y && result->halo_y == 0 &&
                        (family == Family::kGather ? gathers_row : std::ranges::all_of(instruction.operands, is_kept));
    }
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      Plane& read = planes[instruction.operands[i].plane];
      const bool reads_first = result != nullptr && result->halo_x == read.halo_x &&
                               (!result->varies_along_x || (family == Family::kGather && i == 1));
      read.spread = read.spread || (!read.varies_along_x && !reads_first);
    }
  }
}

}  // namespace dwell::cpu
