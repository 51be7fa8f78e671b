#pragma once

#include <atomic>
#include <string>

namespace dwell::cli {

// A name for a file that is not finished. Whatever still has that name is removed when this is destroyed.
class Temporary {
 public:
  // Beside the target, since a rename cannot cross file systems. Hidden, so that no job takes it for an input.
  explicit Temporary(const std::string& target);
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary();

  const char* path() const { return path_.c_str(); }

  // For a signal handler that then ends the process.
  static void remove_all();

 private:
  const std::string path_;
  std::atomic<const char*>* slot_ = nullptr;  // where the signal handler finds it
};

}  // namespace dwell::cli
