// All that differs between operating systems and processors.
#pragma once

#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace dwell::platform {

// An environment variable, unless it is unset or empty.
std::optional<std::string> setting(const char* name);

// The same for a whole number. Throws if it is anything else, or out of range.
std::optional<int> number_setting(const char* name, int lowest, int highest);

// Whether a switch that is on by default has not been set to 0.
inline bool enabled(const char* name) { return setting(name) != "0"; }

// Whether one that is off by default has been set to anything else.
inline bool requested(const char* name) { return setting(name).value_or("0") != "0"; }

// The cores that this process may run on.
int usable_cores();

int64_t physical_memory();

// A memcpy whose stores go straight to memory, where the processor can do that.
void copy_past_cache(std::byte* to, const std::byte* from, size_t bytes);

// Grows by one in the child at each fork that follows the first call.
unsigned fork_count();

// The user's folder for caches, or nothing if there is no home.
std::optional<std::string> cache_folder();

// Makes `path` and its parents; the last is open to this user alone.
bool make_private_folder(const std::string& path);

// Whether this process has an NVIDIA GPU, as far as the system can tell without CUDA.
bool has_nvidia_gpu();

// Whether CUDA_VISIBLE_DEVICES is set to hide every GPU.
bool gpus_are_hidden();

// File names and folders of NVIDIA's libraries, the preferred first.
std::string cuda_driver_name();
std::vector<std::string> nvrtc_names();
std::vector<std::string> nvrtc_folders();
std::string nvrtc_builtins_name(int major, int minor);

class SharedLibrary {
 public:
  // Gives nothing, and the loader's reason, if `path` does not load. The library is never unmapped:
  // NVIDIA's keep threads and exit handlers of their own.
  static std::optional<SharedLibrary> open(const std::string& path, std::string& reason);

  // Null if there is no such symbol.
  [[nodiscard]] void* symbol(const char* name) const;

  // Where the loader found it. `own_symbol` is any that it defines.
  [[nodiscard]] std::string file_of(const char* own_symbol) const;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  SharedLibrary(void* handle, std::string path) : handle_(handle), path_(std::move(path)) {}

  void* handle_;
  std::string path_;
};

// Rounds to nearest, keeps subnormals and masks traps on this thread, until the end of the scope.
class DefaultFloatMode {
 public:
  DefaultFloatMode();
  ~DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

 private:
#ifdef __x86_64__
  unsigned saved_;
#else
  std::fenv_t saved_;
#endif
};

}  // namespace dwell::platform
