// Conversions that a sum of floats can do on its way.
#include <utility>
#include <vector>

#include "cpu/program.h"

namespace dwell::cpu {
namespace {

// Where a sum's one reader only narrows it.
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

// Which operand of a short sum could be read before its conversion, or kAbsent. Terms of weight 1 or -1 may change
// places.
int widened_term(const Instruction& sum, const std::vector<const Instruction*>& widenings) {
  if (sum.key.family != Family::kSum || sum.key.other != SampleType::kF32 || sum.operands.size() > 2 ||
      sum.image != kAbsent)
    return kAbsent;
  const auto suits = [&](const Operand& term) {
    return widenings[term.plane] != nullptr && term == Operand{term.plane};
  };
  if (suits(sum.operands.front())) return 0;
  return suits(sum.operands.back()) && !sum.weights.front().node && !sum.weights.back().node ? 1 : kAbsent;
}

// Where only such sums read a conversion. A kEither does not count, as it mostly wants a first frame's value.
void widen_terms(Program& program) {
  std::vector<const Instruction*> widenings(program.planes.size());  // by result
  for (const Instruction& instruction : program.instructions) {
    const RoutineKey& key = instruction.key;
    if (key.family == Family::kConvert && key.lane == SampleType::kF32 &&
        (key.other == SampleType::kU8 || key.other == SampleType::kU16) &&
        !program.planes[instruction.results.front()].wrapped)
      widenings[instruction.results.front()] = &instruction;
  }
  for (const Instruction& reader : program.instructions) {
    const int term = widened_term(reader, widenings);
    for (int i = 0; reader.key.family != Family::kEither && std::cmp_less(i, reader.operands.size()); ++i) {
      if (i != term) widenings[reader.operands[i].plane] = nullptr;
    }
  }
  for (Instruction& sum : program.instructions) {
    const int term = widened_term(sum, widenings);
    if (term == kAbsent) continue;
    std::swap(sum.operands.front(), sum.operands[term]);
    std::swap(sum.weights.front(), sum.weights[term]);
    const Instruction& conversion = *widenings[sum.operands.front().plane];
    sum.key.first = conversion.key.other;
    sum.operands.front() = conversion.operands.front();
  }
}

}  // namespace

void absorb_conversions(Program& program) {
  narrow_sums(program);
  widen_terms(program);
}

}  // namespace dwell::cpu
