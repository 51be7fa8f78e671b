#include "cli/output/temporary.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <random>

namespace dwell::cli {
namespace {

// A signal handler can take no lock. There are as many places as a process may usually have open files.
std::array<std::atomic<const char*>, 1024> temporary_paths{};
std::atomic<bool> ending = false;

std::string temporary_name(const std::string& target) {
  thread_local std::mt19937_64 random{std::random_device()()};
  return std::filesystem::path(target).replace_filename(fmt::format(".dwell-{:016x}.part", random()));
}

// The handler, on another thread, may be reading a path or may have passed its slot.
void stop_if_ending() {
  while (ending) pause();
}

}  // namespace

Temporary::Temporary(const std::string& target) : path_(temporary_name(target)) {
  for (std::atomic<const char*>& slot : temporary_paths) {
    if (const char* free = nullptr; slot.compare_exchange_strong(free, path())) {
      slot_ = &slot;
      break;
    }
  }
  stop_if_ending();
}

Temporary::~Temporary() {
  unlink(path());
  if (slot_ != nullptr) *slot_ = nullptr;
  stop_if_ending();
}

void Temporary::remove_all() {
  ending = true;
  for (const std::atomic<const char*>& slot : temporary_paths) {
    if (const char* path = slot) unlink(path);
  }
}

}  // namespace dwell::cli
