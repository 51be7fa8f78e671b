// Only the wide functions are used: the narrow ones lose what the user's code page lacks.
#include <fmt/core.h>
#include <windows.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <thread>

#include "base/platform.h"
#include "base/platform/paths.h"
#include "base/platform/wait.h"

namespace dwell::platform {
namespace {

constexpr DWORD kLongestText = 32768;  // of a path or a variable

std::wstring widen(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                  static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

// `write(to, room)` gives the length that it wrote, or `room` or more if that was too little.
template <class Write>
std::wstring fetch(const Write& write) {
  for (const DWORD room : {DWORD{MAX_PATH}, kLongestText}) {
    std::wstring text(room, L'\0');
    if (const DWORD length = write(text.data(), room); length < room) return text.substr(0, length);
  }
  return {};
}

std::string explain(DWORD error) {
  std::wstring text = fetch([&](wchar_t* to, DWORD room) {
    return FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                          nullptr, error, 0, to, room, nullptr);
  });
  text.erase(text.find_last_not_of(L". \r\n") + 1);
  return fmt::format("Windows error {}{}{}", error, text.empty() ? "" : ", ", narrow(text));
}

}  // namespace

std::filesystem::path to_path(std::string_view text) { return widen(text); }

std::string to_text(const std::filesystem::path& path) { return narrow(path.native()); }

// The C library's getenv has a copy of its own, which misses what .NET or another C library sets.
std::optional<std::string> setting(const char* name) {
  const std::wstring value =
      fetch([wide = widen(name)](wchar_t* to, DWORD room) { return GetEnvironmentVariableW(wide.c_str(), to, room); });
  if (value.empty()) return std::nullopt;
  return narrow(value);
}

// A condition variable's timeout lasts until the next tick of the system's clock, and those are 15.6 ms apart.
void wait_briefly(std::condition_variable& /*changed*/, std::unique_lock<std::mutex>& lock,
                  std::chrono::steady_clock::time_point until) {
  using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;
  constexpr DWORD kHighResolution = 2;  // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, from Windows 10 1803 on
  lock.unlock();
  const std::unique_ptr<void, decltype(&CloseHandle)> timer(
      CreateWaitableTimerExW(nullptr, nullptr, kHighResolution, TIMER_ALL_ACCESS), CloseHandle);
  LARGE_INTEGER due{};  // negative for a time from now
  due.QuadPart = -std::chrono::ceil<Ticks>(until - std::chrono::steady_clock::now()).count();
  if (due.QuadPart < 0 && timer && SetWaitableTimer(timer.get(), &due, 0, nullptr, nullptr, FALSE) != 0) {
    WaitForSingleObject(timer.get(), INFINITE);
  } else {
    SwitchToThread();
  }
  lock.lock();
}

int usable_cores() {
  DWORD_PTR allowed = 0;  // stays 0 in a process that spans processor groups
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  return allowed != 0 ? std::popcount(allowed) : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

int64_t physical_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  return GlobalMemoryStatusEx(&status) != 0 ? static_cast<int64_t>(status.ullTotalPhys) : INT64_MAX;
}

unsigned fork_count() { return 0; }

std::optional<std::string> cache_folder() { return setting("LOCALAPPDATA"); }

// Windows installs the driver for a card that it finds, so without the driver there is none.
bool has_nvidia_gpu() { return false; }

bool gpus_are_hidden() { return setting("CUDA_VISIBLE_DEVICES").value_or("").starts_with('-'); }

std::string cuda_driver_name() { return "nvcuda.dll"; }

std::vector<std::string> nvrtc_names() { return {"nvrtc64_130_0.dll", "nvrtc64_120_0.dll"}; }

std::vector<std::string> nvrtc_folders() {
  const std::optional<std::string> toolkit = setting("CUDA_PATH");
  if (!toolkit) return {};
  return {*toolkit + "\\bin\\x64", *toolkit + "\\bin"};
}

std::string nvrtc_builtins_name(int major, int minor) { return fmt::format("nvrtc-builtins64_{}{}.dll", major, minor); }

std::optional<SharedLibrary> SharedLibrary::open(const std::string& path, std::string& reason) {
  // Given a full path with backslashes, the loader can look for the library's own imports beside it.
  const bool has_folder = path.find_first_of("/\\") != std::string::npos;
  std::wstring name = widen(path);
  if (has_folder)
    name = fetch([&](wchar_t* to, DWORD room) { return GetFullPathNameW(name.c_str(), room, to, nullptr); });

  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);  // or a damaged file opens a dialog
  const HMODULE handle = LoadLibraryExW(name.c_str(), nullptr, has_folder ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  const DWORD error = GetLastError();
  SetThreadErrorMode(mode, nullptr);
  if (handle != nullptr) return SharedLibrary(handle, path);
  reason = fmt::format("{}: {}", path, explain(error));
  return std::nullopt;
}

void* SharedLibrary::symbol(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

std::string SharedLibrary::file_of(const char* /*own_symbol*/) const {
  return narrow(
      fetch([&](wchar_t* to, DWORD room) { return GetModuleFileNameW(static_cast<HMODULE>(handle_), to, room); }));
}

}  // namespace dwell::platform
