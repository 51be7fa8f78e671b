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

// The variables that name folders count only if absolute: the working folder may hold anybody's files.
std::optional<std::string> folder_setting(const char* name);

// The absolute ones in a list such as PATH.
std::vector<std::string> folders_setting(const char* name);

// The cores that this process may keep busy, and the memory that it may hold. Both follow a container's limits.
int usable_cores();
int64_t usable_memory();

// How much more memory fits under a limit at which the system would end the process. Nothing if there is none.
std::optional<int64_t> memory_left();

// Whether `bytes` more fit under that limit. An allocation succeeds either way, so ask first.
bool has_room_for(int64_t bytes);

// Makes new memory count against that limit now, and not when it is first used, if it is enough to matter.
void commit(std::byte* start, int64_t bytes);

// Whether any of these bytes are mapped without the right to write.
bool is_read_only(uint64_t address, int64_t bytes);

// A memcpy whose stores go straight to memory, where the processor can do that.
void copy_past_cache(std::byte* to, const std::byte* from, size_t bytes);

// Grows by one in the child at each fork that follows the first call.
unsigned fork_count();

// The user's folder for caches, or nothing if there is no home.
std::optional<std::string> user_cache_folder();

// dwell's own: DWELL_CACHE_DIR, or else one in that.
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

// Folders whose `include` may be a CUDA toolkit's.
std::vector<std::string> toolkit_roots();

class SharedLibrary {
 public:
  // Whose a library is. Windows looks beside the program only for the program's own.
  enum class Owner { kProgram, kSystem };

  // Gives nothing, and the loader's reason, if `path` does not load. Neither a bare name nor what the library imports
  // is looked for in the working folder. The library is never unmapped: NVIDIA's keep threads and exit handlers.
  static std::optional<SharedLibrary> open(const std::string& path, std::string& reason, Owner owner = Owner::kProgram);

  // Null if there is no such symbol.
  [[nodiscard]] void* symbol(const char* name) const;

  // Where the loader found it. `own_symbol` is any that it defines.
  [[nodiscard]] std::string file_of(const char* own_symbol) const;

  [[nodiscard]] void* handle() const { return handle_; }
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
