#include "cuda/user/machine_code.h"

#include <algorithm>

#include "cuda/user/image.h"

namespace dwell::cuda {
namespace {

struct MachineInstruction {
  uint64_t low;
  uint64_t high;

  [[nodiscard]] int bits(int first, int count) const {
    return static_cast<int>((first < 64 ? low >> first : high >> (first - 64)) & ((1U << count) - 1));
  }
  [[nodiscard]] bool is(std::initializer_list<int> opcodes) const {
    return std::ranges::count(opcodes, bits(0, 12)) > 0;
  }
};

constexpr int kS2r = 0x919;  // these two read a special register
constexpr int kS2ur = 0x9C3;
constexpr int kLdc = 0xB82;  // these three load from constant memory
constexpr int kUldc = 0xAB9;
constexpr int kLdcu = 0x7AC;
constexpr int kBar = 0xB1D;

// LDS, LDSM, the two forms of STS, and those of ATOMS.
bool uses_shared_memory(const MachineInstruction& one) {
  return one.is({0x984, 0x83B, 0x388, 0x988, 0x38C, 0x98C, 0x38D});
}

// The bytes of the driver's bank of constants that it reads, as the first and the one past the last.
std::pair<int, int> constants_read(const MachineInstruction& one, int architecture) {
  const bool loads = one.is({kLdc, kUldc, kLdcu});
  const int form = one.bits(9, 3);
  const bool has_operand = architecture < 100 && (form == 3 || form == 5) && !one.is({kBar});
  if ((!loads && !has_operand) || one.bits(54, 5) != 0) return {0, 0};
  const int first = one.is({kLdcu}) ? one.bits(37, 17) : one.bits(38, 16);
  return {first, first + (loads ? 4 << std::clamp(one.bits(73, 3) - 4, 0, 2) : 4)};
}

}  // namespace

backend::ThreadUse machine_thread_use(std::string_view code, int architecture) {
  if (architecture < 70 || architecture > 121) return backend::ThreadUse::unknown();
  constexpr int kThreadX = 0x21;
  constexpr int kBlockX = 0x25;
  const int block_size_x = architecture < 100 ? 0 : 0x360;
  backend::ThreadUse use{.reads{}, .multiplies_24_bits = true, .whole_blocks = true};
  for (size_t at = 0; at < code.size(); at += sizeof(MachineInstruction)) {
    const auto one = image_field<MachineInstruction>(code, at);
    const int special = one.is({kS2r, kS2ur}) ? one.bits(72, 8) : 0;
    const auto [first, end] = constants_read(one, architecture);
    use.shared_memory |= uses_shared_memory(one);
    for (int axis = 0; axis < 3; ++axis) {
      use.reads[axis].thread |= special == kThreadX + axis;
      use.reads[axis].block |= special == kBlockX + axis;
      use.reads[axis].block_size |= first <= block_size_x + 4 * axis && block_size_x + 4 * axis < end;
    }
  }
  return use;
}

}  // namespace dwell::cuda
