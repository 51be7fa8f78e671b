#include "cuda/toolkit_headers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <tuple>

#include "base/platform.h"
#include "base/platform/paths.h"

namespace dwell::cuda {
namespace {

namespace fs = std::filesystem;

// The headers of one toolkit, or of the wheels in one Python environment.
struct HeaderSet {
  std::vector<fs::path> folders;
  int version = 0;

  // Wheels can be installed one by one, and many headers need those of another.
  [[nodiscard]] bool is_whole() const {
    return std::ranges::all_of(std::array{"cuda/std/limits", "crt/mma.h"}, [&](const char* name) {
      std::error_code error;
      return std::ranges::any_of(folders, [&](const fs::path& folder) { return fs::exists(folder / name, error); });
    });
  }
};

std::optional<int> version_in(const fs::path& include) {
  constexpr std::string_view kDefinition = "#define CUDART_VERSION";
  std::ifstream file(include / "cuda_runtime_api.h");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(kDefinition)) return static_cast<int>(std::strtol(&line[kDefinition.size()], nullptr, 10));
  }
  return std::nullopt;
}

// Those beside NVRTC come first.
std::vector<HeaderSet> installed_sets(const fs::path& nvrtc_folder, int nvrtc_version) {
  std::vector<HeaderSet> sets;
  const auto add = [&](const fs::path& root, int assumed_version) {
    std::error_code error;
    if (!fs::exists(root / "include" / "cuda_fp16.h", error)) return;
    const fs::path include = platform::resolved(root / "include");
    for (const HeaderSet& known : sets) {
      if (known.folders[0] == include ||
          fs::equivalent(known.folders[0] / "cuda_fp16.h", include / "cuda_fp16.h", error))
        return;
    }
    HeaderSet& set = sets.emplace_back(HeaderSet{{include}, version_in(include).value_or(assumed_version)});
    std::vector<fs::path> others{include / "cccl"};
    if (root.filename() == "cuda_runtime") {
      for (const char* wheel : {"cuda_cccl", "cuda_nvcc", "curand"})
        others.push_back(root.parent_path() / wheel / "include");
    }
    for (const fs::path& folder : others) {
      if (fs::exists(folder, error)) set.folders.push_back(folder);
    }
  };
  const fs::path above = nvrtc_folder.parent_path();
  add(above, nvrtc_version);
  add(above.parent_path(), nvrtc_version);                   // of bin/x64, or lib/x86_64-linux-gnu
  add(above.parent_path() / "cuda_runtime", nvrtc_version);  // each wheel of CUDA 12 has a folder of its own
  for (const std::string& root : platform::toolkit_roots()) add(platform::to_path(root), 0);
  return sets;
}

}  // namespace

ToolkitHeaders find_toolkit_headers(const std::string& nvrtc_file, int version) {
  std::vector<HeaderSet> sets =
      installed_sets(platform::resolved(platform::to_path(nvrtc_file)).parent_path(), version);
  const auto same_major = [&](const HeaderSet& set) { return set.version / 1000 == version / 1000; };
  // Newer headers may use what this compiler lacks.
  std::ranges::stable_sort(sets, {}, [&](const HeaderSet& set) {
    return std::tuple(!same_major(set), !set.is_whole(), set.version > version, std::abs(set.version - version));
  });
  ToolkitHeaders found;
  found.want_another_nvrtc = std::ranges::any_of(
      sets, [&](const HeaderSet& set) { return !same_major(sets[0]) || (set.is_whole() && !sets[0].is_whole()); });
  // Later sets supply only the files that the first lacks. Two major versions are never mixed.
  for (const HeaderSet& set : sets) {
    if (set.version / 1000 != sets[0].version / 1000) continue;
    for (const fs::path& folder : set.folders) {
      std::error_code error;
      found.folders.push_back(platform::to_text(folder));
      found.fingerprint += fmt::format(" {} {} {}", found.folders.back(), set.version,
                                       fs::last_write_time(folder, error).time_since_epoch().count());
    }
  }
  return found;
}

}  // namespace dwell::cuda
