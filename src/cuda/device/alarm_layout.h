// What the host tells the kernel that looks for a flag. The host and NVRTC both compile this file.
#pragma once

#include "cuda/device/layout.h"

namespace dwell::device {

// A thread's piece of a row.
struct alignas(16) Flags {
  unsigned long long first, second;
};

struct AlarmArguments {
  Image flags;
  unsigned* report;
  int pieces_across;
};

template <class Visit>
constexpr void for_each_pointer(AlarmArguments& arguments, const Visit& visit) {
  visit(arguments.flags.data, kFirstInput);
}

}  // namespace dwell::device
