#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "base/per_process.h"
#include "base/platform.h"
#include "base/platform/cgroups.h"
#include "base/platform/huge_pages.h"
#include "base/platform/paths.h"
#include "base/platform/wait.h"

namespace dwell::platform {
namespace {

// Read once, as pools need a total that stays as it is.
struct Limits {
  explicit Limits(const ControlGroups& groups = ControlGroups()) : cores(groups.cores()), memory(groups.memory()) {}

  std::optional<int> cores;
  std::optional<int64_t> memory;
};

// Those that the environment names, then the usual ones.
std::vector<std::string> installed_toolkits() {
  std::vector<std::string> roots;
  for (const char* name : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"}) {
    if (const std::optional<std::string> root = folder_setting(name)) roots.push_back(*root);
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda"});
  return roots;
}

}  // namespace

std::filesystem::path to_path(std::string_view text) { return text; }

std::string to_text(const std::filesystem::path& path) { return path.string(); }

bool is_absolute(std::string_view path) { return path.starts_with('/'); }

char list_separator() { return ':'; }

std::optional<std::string> setting(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == 0) return std::nullopt;
  return value;
}

void wait_briefly(std::condition_variable& changed, std::unique_lock<std::mutex>& lock,
                  std::chrono::steady_clock::time_point until) {
  changed.wait_until(lock, until);
}

int usable_cores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(cores, 1, per_process<Limits>().cores.value_or(INT32_MAX));
}

int64_t usable_memory() {
  return std::min(int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE),
                  per_process<Limits>().memory.value_or(INT64_MAX));
}

std::optional<int64_t> memory_left() {
  return per_process<Limits>().memory ? ControlGroups().memory_left() : std::nullopt;
}

void prefer_huge_pages(void* start, int64_t bytes) {
  constexpr uintptr_t kHugePage = 2 << 20;
  const uintptr_t first = (reinterpret_cast<uintptr_t>(start) + kHugePage - 1) / kHugePage * kHugePage;
  const uintptr_t end = (reinterpret_cast<uintptr_t>(start) + bytes) / kHugePage * kHugePage;
  if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_HUGEPAGE);  // it is only advice
}

bool is_read_only(uint64_t address, int64_t bytes) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {  // start-end rwxp ..., in order
    uint64_t start = 0;
    uint64_t end = 0;
    const char* const last = line.data() + line.size();
    const char* const rights =
        std::from_chars(std::from_chars(line.data(), last, start, 16).ptr + 1, last, end, 16).ptr + 1;
    if (start >= address + bytes) break;
    if (end > address && rights[1] != 'w') return true;
  }
  return false;
}

unsigned fork_count() {
  static std::atomic<unsigned> count{0};
  [[maybe_unused]] static const int kWatching = pthread_atfork(nullptr, nullptr, [] { ++count; });
  return count.load(std::memory_order_relaxed);
}

std::optional<std::string> user_cache_folder() {
  if (std::optional<std::string> folder = folder_setting("XDG_CACHE_HOME")) return folder;
  if (const std::optional<std::string> home = folder_setting("HOME")) return *home + "/.cache";
  return std::nullopt;
}

bool has_nvidia_gpu() {
  namespace fs = std::filesystem;
  const auto first_word = [](const fs::path& path) {
    std::string word;
    std::ifstream(path) >> word;
    return word;
  };
  std::error_code error;
  if (fs::exists("/dev/nvidiactl", error)) return true;
  // A card that NVIDIA's driver or a virtual machine has, with no device file here, is kept from this process.
  for (fs::directory_iterator card("/sys/bus/pci/devices", error); card != fs::directory_iterator();
       card.increment(error)) {
    if (first_word(card->path() / "vendor") != "0x10de" || !first_word(card->path() / "class").starts_with("0x03"))
      continue;
    const fs::path driver = fs::read_symlink(card->path() / "driver", error).filename();
    if (driver.empty() || driver == "nouveau") return true;
  }
  return false;
}

bool gpus_are_hidden() {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return visible != nullptr && (*visible == 0 || *visible == '-');
}

std::string cuda_driver_name() { return "libcuda.so.1"; }

std::vector<std::string> nvrtc_names() { return {"libnvrtc.so.13", "libnvrtc.so.12"}; }

std::vector<std::string> nvrtc_folders() {
  std::vector<std::string> folders;
  for (const std::string& root : installed_toolkits()) folders.insert(folders.end(), {root + "/lib64", root + "/lib"});
  return folders;
}

std::vector<std::string> toolkit_roots() {
  namespace fs = std::filesystem;
  std::vector<std::string> roots = installed_toolkits();
  for (const char* list : {"LD_LIBRARY_PATH", "PATH"}) {
    for (const std::string& folder : folders_setting(list)) roots.push_back(folder + "/..");
  }
  std::error_code error;
  for (fs::directory_iterator entry("/usr/local", error); entry != fs::directory_iterator(); entry.increment(error)) {
    if (entry->path().filename().string().starts_with("cuda-")) roots.push_back(entry->path());
  }
  if (const std::optional<std::string> conda = folder_setting("CONDA_PREFIX")) {
    for (const char* target : {"/targets/x86_64-linux", "/targets/sbsa-linux"}) roots.push_back(*conda + target);
  }
  roots.emplace_back("/usr");
  return roots;
}

std::string nvrtc_builtins_name(int major, int minor) {
  return fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
}

std::optional<SharedLibrary> SharedLibrary::open(const std::string& path, std::string& reason, Owner /*owner*/) {
  // The search path in NVRTC 12.9 has an empty entry, which means the working folder. It is not searched for an import
  // that is already loaded.
  for (const char* import : {"libpthread.so.0", "librt.so.1", "libdl.so.2"}) dlopen(import, RTLD_NOW | RTLD_LOCAL);
  if (void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return SharedLibrary(handle, path);
  reason = dlerror();
  return std::nullopt;
}

void* SharedLibrary::symbol(const char* name) const { return dlsym(handle_, name); }

std::string SharedLibrary::file_of(const char* own_symbol) const {
  Dl_info found{};
  return dladdr(symbol(own_symbol), &found) != 0 ? found.dli_fname : path_;
}

}  // namespace dwell::platform
