// Only the wide functions are used: the narrow ones lose what the user's code page lacks.
#include <fmt/core.h>
#include <windows.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "base/platform.h"
#include "base/platform/confinement.h"
#include "base/platform/huge_pages.h"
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

// With none of these flags, the loader would also look in the working folder, for the library and for its imports.
HMODULE load(const std::wstring& name, DWORD places, DWORD& error) {
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);  // or a damaged file opens a dialog
  const HMODULE handle = LoadLibraryExW(name.c_str(), nullptr, places);
  error = GetLastError();
  SetThreadErrorMode(mode, nullptr);
  return handle;
}

// Given a full path with backslashes, the loader can look for the library's own imports beside it.
HMODULE load_file(const std::string& path, DWORD& error) {
  const std::wstring name = widen(path);
  return load(fetch([&](wchar_t* to, DWORD room) { return GetFullPathNameW(name.c_str(), room, to, nullptr); }),
              LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, error);
}

// Of the job object that this process is in, as in a container. All zeros outside one.
template <class Limits>
Limits job_limits(JOBOBJECTINFOCLASS kind) {
  Limits limits{};
  return QueryInformationJobObject(nullptr, kind, &limits, sizeof limits, nullptr) != 0 ? limits : Limits{};
}

}  // namespace

std::filesystem::path to_path(std::string_view text) { return widen(text); }

std::string to_text(const std::filesystem::path& path) { return narrow(path.native()); }

// MinGW's std::filesystem does not know network shares.
bool is_absolute(std::string_view path) {
  return path.starts_with("\\\\") || path.starts_with("//") || to_path(path).is_absolute();
}

char list_separator() { return ';'; }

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
  const auto machine = static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
  int cores = allowed != 0 ? std::popcount(allowed) : machine;
  const auto rate = job_limits<JOBOBJECT_CPU_RATE_CONTROL_INFORMATION>(JobObjectCpuRateControlInformation);
  constexpr int kWholeMachine = 10'000;
  if ((rate.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP) != 0)
    cores = std::min(cores, (static_cast<int>(rate.CpuRate) * machine + kWholeMachine - 1) / kWholeMachine);
  return std::max(cores, 1);
}

int64_t usable_memory() {
  // Asked once: Wine gives 0 to a thread that asks during another's first call.
  static const uint64_t kPhysical = [] {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    return GlobalMemoryStatusEx(&status) != 0 ? status.ullTotalPhys : INT64_MAX;
  }();
  uint64_t bytes = kPhysical;
  const auto job = job_limits<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>(JobObjectExtendedLimitInformation);
  const DWORD limited = job.BasicLimitInformation.LimitFlags;
  if ((limited & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) bytes = std::min(bytes, job.JobMemoryLimit);
  if ((limited & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0) bytes = std::min(bytes, job.ProcessMemoryLimit);
  return static_cast<int64_t>(bytes);
}

// Windows refuses the allocation that would pass a limit.
std::optional<int64_t> memory_left() { return std::nullopt; }

// Windows gives them only to a process with a special right.
void prefer_huge_pages(void* /*start*/, int64_t /*bytes*/) {}

bool is_read_only(uint64_t address, int64_t bytes) {
  MEMORY_BASIC_INFORMATION region{};
  for (uint64_t at = address;
       at < address + bytes && VirtualQuery(reinterpret_cast<void*>(at), &region, sizeof region) != 0;
       at = reinterpret_cast<uintptr_t>(region.BaseAddress) + region.RegionSize) {
    if ((region.Protect & (PAGE_READONLY | PAGE_EXECUTE_READ)) != 0) return true;
  }
  return false;
}

unsigned fork_count() { return 0; }

std::optional<std::string> user_cache_folder() { return folder_setting("LOCALAPPDATA"); }

// Windows installs the driver for a card that it finds, so without the driver there is none.
bool has_nvidia_gpu() { return false; }

bool gpus_are_hidden() { return setting("CUDA_VISIBLE_DEVICES").value_or("").starts_with('-'); }

std::string cuda_driver_name() { return "nvcuda.dll"; }

std::vector<std::string> nvrtc_names() { return {"nvrtc64_130_0.dll", "nvrtc64_120_0.dll"}; }

std::vector<std::string> nvrtc_folders() {
  const std::optional<std::string> toolkit = folder_setting("CUDA_PATH");
  if (!toolkit) return {};
  return {*toolkit + "\\bin\\x64", *toolkit + "\\bin"};
}

std::vector<std::string> toolkit_roots() {
  std::vector<std::string> roots;
  if (const std::optional<std::string> toolkit = folder_setting("CUDA_PATH")) roots.push_back(*toolkit);
  for (const std::string& folder : folders_setting("PATH")) roots.push_back(folder + "\\..");
  return roots;
}

std::string nvrtc_builtins_name(int major, int minor) { return fmt::format("nvrtc-builtins64_{}{}.dll", major, minor); }

std::optional<SharedLibrary> SharedLibrary::open(const std::string& path, std::string& reason, Owner owner) {
  HMODULE handle = nullptr;
  DWORD error = 0;
  if (path.find_first_of("/\\") != std::string::npos) {
    handle = load_file(path, error);
  } else {
    handle = load(widen(path),
                  owner == Owner::kSystem ? LOAD_LIBRARY_SEARCH_SYSTEM32 : LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, error);
    for (const std::string& folder : folders_setting("PATH")) {
      const std::string file = fmt::format("{}\\{}", folder, path);
      if (handle == nullptr && GetFileAttributesW(widen(file).c_str()) != INVALID_FILE_ATTRIBUTES)
        handle = load_file(file, error);
    }
  }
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

// A DLL's signal handlers and locale are those of its own C library.
Confinement::Confinement(const SharedLibrary& /*library*/) {}
Confinement::~Confinement() = default;

}  // namespace dwell::platform

// The DLL stays until the process ends, as the C++ run time inside it expects. Unloaded, that would leave behind its
// locks and each thread's variables.
extern "C" BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* /*reserved*/) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                            reinterpret_cast<LPCWSTR>(self), &self);
}
