// Launches.
#include <cstring>
#include <utility>

#include "driver/state.h"
#include "files.h"

namespace dwell::fake {
namespace {

constexpr size_t kMaxArgumentBytes = 4096;

std::vector<std::byte> copy_extra(const warp::Entry& entry, void** extra) {
  const std::byte* buffer = nullptr;
  size_t bytes = 0;
  for (; reinterpret_cast<uintptr_t>(extra[0]) != kLaunchEnd; extra += 2) {
    switch (reinterpret_cast<uintptr_t>(extra[0])) {
      case kLaunchBuffer: buffer = static_cast<const std::byte*>(extra[1]); break;
      case kLaunchBufferSize: bytes = *static_cast<const size_t*>(extra[1]); break;
      default: violation("a launch has an unknown key in `extra`");
    }
  }
  if (buffer == nullptr || bytes != entry.argument_bytes) {
    violation("a launch passes " + std::to_string(bytes) + " bytes to a kernel that takes " +
              std::to_string(entry.argument_bytes));
  }
  return {buffer, buffer + bytes};
}

std::vector<std::byte> copy_arguments(const warp::Entry& entry, void** parameters, void** extra) {
  require(entry.argument_bytes <= kMaxArgumentBytes || entry.slots != nullptr, "a kernel's arguments are over 4 KB");
  require(parameters == nullptr || extra == nullptr, "a launch passes its arguments in two ways");
  if (extra != nullptr) return copy_extra(entry, extra);
  require(entry.slots != nullptr, "a generated kernel's arguments must come through `extra`");
  require(parameters != nullptr || entry.slot_count == 0, "a launch passes no arguments");
  std::vector<std::byte> arguments(entry.argument_bytes);
  for (unsigned i = 0; i < entry.slot_count; ++i) {
    std::memcpy(&arguments[entry.slots[i].offset], parameters[i], entry.slots[i].bytes);
  }
  return arguments;
}

// Any word may be a pointer. One that is not is most unlikely to lie in an allocation.
std::vector<Extent> pointed_at(const std::vector<std::byte>& arguments) {
  std::vector<Extent> found;
  for (size_t at = 0; at + sizeof(uint64_t) <= arguments.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &arguments[at], sizeof(word));
    if (range_at(word) != nullptr) found.push_back({word, word + 1});
  }
  return found;
}

bool is_within(warp::Index size, const std::array<unsigned, 3>& largest) {
  return size.x >= 1 && size.y >= 1 && size.z >= 1 && size.x <= largest[0] && size.y <= largest[1] &&
         size.z <= largest[2];
}

void check_limits(const Function& kernel, const warp::Launch& launch) {
  const warp::Index& threads = launch.threads;
  require(is_within(launch.blocks, kLargestGrid), "a grid is empty, or over the device's limits");
  require(is_within(threads, kLargestBlock), "a block is empty, or over the device's limits");
  require(std::cmp_less_equal(threads.x * threads.y * threads.z, kernel.most_threads),
          "a block has more threads than its kernel allows");
  require(std::cmp_less_equal(launch.shared_bytes, kernel.most_dynamic_shared_bytes),
          "a launch asks for more shared memory than 48 KB, or than cuFuncSetAttribute has allowed");
  require(kernel.is_users || std::cmp_equal(threads.x, kernel.most_threads),
          "a generated kernel is not given blocks that are a row of as many threads as its launch bounds say");
}

void require_runnable(const Function& kernel, const Module& module) {
  if (kernel.entry != nullptr) return;
  violation("the kernel " + kernel.name + " compiles with NVRTC, but only a real GPU can run it, since " +
            (module.library != nullptr ? "no name expression names it"
                                       : "g++ cannot build it with the rig's shim:\n" + read_file(module.host_log)));
}

}  // namespace

Result cuLaunchKernelEx(const LaunchConfig* config, Handle function, void** parameters, void** extra) {
  const unsigned* grid = config->grid;
  const unsigned* block = config->block;
  return call(__func__, Needs::kContext, [&](State& now) {
    const Function& kernel = look_up(now.functions, function);
    const Module& module = now.modules.at(kernel.module);
    if (module.is_from_nvcc && kernel.device != context_stack().back()) return kInvalidHandle;
    require_current(kernel.device);
    require_runnable(kernel, module);
    warp::Launch launch{
        kernel.entry,         nullptr,        {grid[0], grid[1], grid[2]}, {block[0], block[1], block[2]},
        config->shared_bytes, kernel.is_users};
    check_limits(kernel, launch);
    require(config->attribute_count == 0 || !kernel.is_users,
            "a kernel that does not wait for the one before it may start early");
    ++now.traffic.kernels;
    const std::vector<std::byte> arguments = copy_arguments(*kernel.entry, parameters, extra);
    const auto form = kernel.form ? std::make_shared<Form::Call>(kernel.form, parameters) : nullptr;
    const auto run = [library = module.library, device = kernel.device, launch, arguments, form]() mutable {
      launch.arguments = arguments.data();
      if (form) launch.prologue = form.get();
      if (const warp::Fault fault = warp::run_grid(launch); fault != warp::kNoFault)
        lose(device, static_cast<Result>(fault));
    };
    enqueue(config->stream, {run, pointed_at(arguments)});
    return kSuccess;
  });
}

}  // namespace dwell::fake
