// What a driver knows of a user's module, read from the PTX that the real NVRTC made of it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dwell::fake {

struct KernelFacts {
  std::optional<int> most_threads;  // from __launch_bounds__
  int static_shared_bytes = 0;
};

std::optional<KernelFacts> find_kernel(std::string_view ptx, const std::string& symbol);

std::vector<std::string> kernel_names(std::string_view ptx);

// The size of a __constant__ or __device__ variable.
std::optional<size_t> find_variable(std::string_view ptx, const std::string& symbol);

}  // namespace dwell::fake
