#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "backend/device.h"
#include "base/error.h"

namespace dwell::cuda {

// The GPU with this ordinal, or the first usable one.
std::unique_ptr<backend::Device> open(std::optional<int> ordinal);

// Whether `error`, which `open` threw, is about a GPU that is there and that the user has not hidden.
bool left_gpu_unused(const Error& error);

// Each GPU; or, when CUDA cannot start, one entry that says why.
std::vector<backend::Description> describe_devices();

}  // namespace dwell::cuda
