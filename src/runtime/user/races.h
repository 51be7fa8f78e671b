// The debug mode's search for a result that depends on the order of a kernel's threads.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "runtime/context.h"
#include "runtime/user/signature.h"

namespace dwell::runtime {

// It waits for the device.
bool differ(backend::Queue& queue, const backend::View& a, const backend::View& b);

// Runs the launch as two halves, in several orders, and compares what they write. It gives the message for a
// difference, and leaves all memory as it was. `values` point to those of `arguments`. It needs the context's
// order(), and waits for the device.
std::optional<std::string> find_race(Context& context, const backend::UserKernel& kernel, const backend::Grid& grid,
                                     std::span<const KernelArgument> arguments, std::span<void*> values);

}  // namespace dwell::runtime
