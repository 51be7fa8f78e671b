#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "base/platform.h"
#include "base/platform/paths.h"
#include "base/platform/wait.h"

namespace dwell::platform {

std::filesystem::path to_path(std::string_view text) { return text; }

std::string to_text(const std::filesystem::path& path) { return path.string(); }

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
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

int64_t physical_memory() { return int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE); }

unsigned fork_count() {
  static std::atomic<unsigned> count{0};
  [[maybe_unused]] static const int kWatching = pthread_atfork(nullptr, nullptr, [] { ++count; });
  return count.load(std::memory_order_relaxed);
}

std::optional<std::string> cache_folder() {
  if (std::optional<std::string> folder = setting("XDG_CACHE_HOME")) return folder;
  if (const std::optional<std::string> home = setting("HOME")) return *home + "/.cache";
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
  for (const char* name : {"CUDA_PATH", "CUDA_HOME"}) {
    if (const std::optional<std::string> toolkit = setting(name)) folders.push_back(*toolkit + "/lib64");
  }
  if (const std::optional<std::string> conda = setting("CONDA_PREFIX")) folders.push_back(*conda + "/lib");
  folders.emplace_back("/usr/local/cuda/lib64");
  folders.emplace_back("/opt/cuda/lib64");
  return folders;
}

std::string nvrtc_builtins_name(int major, int minor) {
  return fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
}

std::optional<SharedLibrary> SharedLibrary::open(const std::string& path, std::string& reason) {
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
