#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backend/device.h"
#include "base/error.h"

namespace dwell::cuda {

// The GPU with this ordinal, or the first usable one. It needs only the driver.
std::unique_ptr<backend::Device> open(std::optional<int> ordinal);

// The first GPU that an NVRTC is found for, so that it runs any pipeline.
std::unique_ptr<backend::Device> open_with_compiler();

// The id of the first GPU for which `bundle` has every kernel of `graphs`.
std::optional<std::string> gpu_for(const backend::Bundle& bundle, std::span<const ir::Graph> graphs);

// Whether `error`, which one of those threw, is about a GPU that is there and that the user has not hidden.
bool left_gpu_unused(const Error& error);

// Each GPU; or, when CUDA cannot start, one entry that says why.
std::vector<backend::Description> describe_devices();

}  // namespace dwell::cuda
