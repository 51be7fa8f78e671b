// NVRTC, loaded at run time, set up for one kind of GPU.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/digest.h"
#include "base/platform.h"
#include "cuda/toolkit_headers.h"

namespace dwell::cuda {

constexpr int kOldestCapability = 60;

struct Header {
  const char* name;
  const char* text;
};

struct Binary {
  std::string notes;  // text that its maker will need again
  std::string code;   // a cubin, or PTX for a GPU that is newer than NVRTC
};

// Of all that a generated kernel's code depends on but the compiler: its source, the headers that it includes, and the
// options. Bundles store it.
Digest kernel_key(const std::string& source);

// DWELL_NVRTC, in a form that a change of the working folder does not affect.
std::optional<std::string> chosen_nvrtc();

// Any thread may call it.
class Compiler {
 public:
  struct Request {
    std::string source;
    const char* file_name;
    std::vector<Header> headers;
    std::vector<std::string> options;  // the architecture is added
    std::vector<std::string> names;    // of kernels, as C++ expressions
    std::string target{};              // "sm_90" or "compute_90", in place of the GPU's own
  };

  struct Answer {
    std::string failure;  // empty if it compiled
    std::string log;
    std::string code;
    std::string ptx;  // only if there are names
    std::vector<std::string> lowered_names;
  };

  // Finds an NVRTC that suits the driver and the GPU, or says why there is none. `capability` is 90 for 9.0.
  Compiler(int driver_version, int capability, const std::optional<std::string>& chosen = chosen_nvrtc());
  ~Compiler();
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;

  // "NVRTC 13.0"
  [[nodiscard]] const std::string& name() const { return name_; }

  // As 1000 * major + 10 * minor.
  [[nodiscard]] int version() const { return version_; }

  // All that it compiles for, in rising order.
  [[nodiscard]] const std::vector<int>& architectures() const { return architectures_; }

  // All but the source that the code depends on.
  [[nodiscard]] std::string fingerprint() const;

  // Those of the toolkit's headers, if any are installed.
  [[nodiscard]] const std::vector<std::string>& include_folders() const { return headers_.folders; }

  [[nodiscard]] Answer run(const Request& request) const;
  [[nodiscard]] Binary compile_pass(const std::string& source, const std::string& target = "") const;

 private:
  struct Functions;

  // Throws if it does not suit.
  void adopt(const platform::SharedLibrary& library, int driver_version, int capability);

  std::unique_ptr<Functions> nvrtc_;
  std::string name_;
  int version_ = 0;
  std::vector<int> architectures_;
  std::string target_;
  ToolkitHeaders headers_;
  std::string missing_builtins_;  // their file's name, unless they are loaded
};

// Does jobs 0 to count - 1 on threads that end with the call. After a failure or an interruption no further job begins,
// and it throws when those under way have ended.
void compile_side_by_side(size_t count, int threads, const std::function<void(size_t)>& job);

// A GPU's compiler, which is not loaded until it is wanted. Any thread may call it.
class LazyCompiler {
 public:
  LazyCompiler(int driver_version, int capability) : driver_version_(driver_version), capability_(capability) {}

  // If there is none, the error names both ways out.
  const Compiler& get();

 private:
  int driver_version_;
  int capability_;
  std::optional<std::string> chosen_ = chosen_nvrtc();
  std::mutex mutex_;
  std::optional<Compiler> compiler_;
};

}  // namespace dwell::cuda
