#include "cuda/driver.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "base/cuda_version.h"
#include "base/error.h"

namespace dwell::cuda {
namespace {

constexpr int kOldestDriver = 12000;
constexpr Result kNotInitialized = 3;
constexpr Result kStubLibrary = 34;
constexpr Result kNoDevice = 100;
constexpr Result kDriverMismatch = 803;

// The fork count of the process that started the driver, plus one.
std::atomic<unsigned> started_by{0};

[[noreturn]] void fail_without_driver(const std::string& message) {
  if (platform::has_nvidia_gpu()) throw Error(DWELL_ERROR_NO_DEVICE, message);
  throw NoGpu(message);
}

platform::SharedLibrary load_driver() {
  if (started_by != 0 && started_by != platform::fork_count() + 1) {
    fail(DWELL_ERROR_FORKED,
         "CUDA was started before a fork and cannot be used in the child; start workers as new processes, or open "
         "\"cpu\"");
  }
  const std::optional<std::string> chosen = platform::setting("DWELL_CUDA_DRIVER");
  std::string reason;
  if (auto library = platform::SharedLibrary::open(chosen.value_or(platform::cuda_driver_name()), reason,
                                                   platform::SharedLibrary::Owner::kSystem))
    return *library;
  fail_without_driver(fmt::format("the NVIDIA driver was not found ({}); {}, or open \"cpu\"", reason,
                                  chosen ? "correct DWELL_CUDA_DRIVER" : "install version 525 or newer"));
}

const char* remedy_for(Result result) {
  switch (result) {
    case kNotInitialized: return "if this process was forked from one that uses CUDA, start it as a new process";
    case kStubLibrary: return "take the toolkit's stubs folder off the loader's path, and install version 525 or newer";
    case kDriverMismatch: return "its library and its kernel module differ, so restart the machine after an update";
    default: return "see what nvidia-smi says, and check CUDA_VISIBLE_DEVICES";
  }
}

}  // namespace

bool is_sticky(Result result) {
  constexpr std::array kSticky{226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
  return std::find(kSticky.begin(), kSticky.end(), result) != kSticky.end();
}

void* require_symbol(const platform::SharedLibrary& library, const char* symbol) {
  if (void* address = library.symbol(symbol)) return address;
  fail(DWELL_ERROR_NO_DEVICE,
       "{} has no {}, so it is too old or another library; dwell needs the driver and NVRTC of CUDA 12 or newer",
       library.path(), symbol);
}

Driver::Driver() : library_(load_driver()) {}

int Driver::start() const {
  if (const Result result = init.function(0); result != kSuccess) {
    const std::string message =
        fmt::format("the NVIDIA driver found no GPU to use: cuInit gave {}; {}", explain(result), remedy_for(result));
    if (result == kNoDevice) throw NoGpu(message);
    if (result == kStubLibrary) fail_without_driver(message);
    throw Error(DWELL_ERROR_NO_DEVICE, message);
  }
  started_by = platform::fork_count() + 1;
  int found = 0;
  call(get_version, &found);
  if (found < kOldestDriver) {
    fail(DWELL_ERROR_NO_DEVICE,
         "the NVIDIA driver is too old: it has CUDA {}, and dwell needs 12.0; install version 525 or newer",
         cuda_version_text(found));
  }
  return found;
}

std::string Driver::explain(Result result) const {
  const char* name = nullptr;
  const char* text = nullptr;
  error_name.function(result, &name);
  error_text.function(result, &text);
  return fmt::format("{} ({}: {})", name != nullptr ? name : "an unknown error", result,
                     text != nullptr ? text : "no text");
}

Health& Driver::health(int device) const {
  const std::lock_guard lock(mutex_);
  return health_.try_emplace(device, device).first->second;
}

void Driver::check(Result result, const char* name) const {
  if (result == kSuccess) return;
  if (is_sticky(result)) {
    fail(DWELL_ERROR_DEVICE_LOST, "device lost: {} gave {}; the process must restart to use the GPU again", name,
         explain(result));
  }
  if (result == kOutOfMemory)
    fail(DWELL_ERROR_MEMORY, advice(", or call ", "dwell_pool_trim"), "out of memory: {} gave {}; release buffers",
         name, explain(result));
  fail(DWELL_ERROR_DRIVER, "the driver's {} gave {}", name, explain(result));
}

}  // namespace dwell::cuda
