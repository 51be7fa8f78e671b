#include <utility>
#include <vector>

#include "cpu/program.h"

namespace dwell::cpu {

void narrow_sums(Program& program) {
  std::vector<int> readers(program.planes.size());
  std::vector<Instruction*> float_sums(program.planes.size());  // by result
  for (Instruction& instruction : program.instructions) {
    for (const Operand& operand : instruction.operands) ++readers[operand.plane];
    if (instruction.key.family == Family::kSum && instruction.key.lane == SampleType::kF32)
      float_sums[instruction.results.front()] = &instruction;
  }
  for (Instruction& conversion : program.instructions) {
    const TypeInfo& lane = info(conversion.key.lane);
    if (conversion.key.family != Family::kConvert || lane.bytes > 2 || lane.only_for_storing()) continue;
    const Operand& from = conversion.operands.front();
    Instruction* sum = float_sums[from.plane];
    if (sum == nullptr || readers[from.plane] > 1 || from.dx != 0 || from.dy != 0) continue;
    // The conversion is left with a result that nothing else reads, so find_halos drops it.
    sum->key.lane = conversion.key.lane;
    std::swap(sum->results, conversion.results);
  }
}

}  // namespace dwell::cpu
