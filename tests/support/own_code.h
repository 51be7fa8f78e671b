// Stands in for a program that nvcc has compiled: it loads a library of kernels as the CUDA runtime does, through the
// driver that dwell uses. The runtime itself cannot run on the fake GPU.
#pragma once

#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

#include "support/images.h"

namespace dwell::test {

class OwnCode {
 public:
  // dwell has started the driver.
  explicit OwnCode(int device = 0) : device_(device) {
    call("cuDevicePrimaryCtxRetain", &context_, device);
    call("cuLibraryLoadData", &library_, image_.c_str(), nullptr, nullptr, 0U, nullptr, nullptr, 0U);
  }
  ~OwnCode() {
    attempt("cuLibraryUnload", library_);
    attempt("cuDevicePrimaryCtxRelease_v2", device_);
    dlclose(driver_);
  }
  OwnCode(const OwnCode&) = delete;
  OwnCode& operator=(const OwnCode&) = delete;

  // As cudaGetKernel.
  [[nodiscard]] uint64_t kernel(const char* symbol) const {
    uint64_t found = 0;
    call("cuLibraryGetKernel", &found, library_, symbol);
    return found;
  }

  // As cudaGetFuncBySymbol.
  [[nodiscard]] uint64_t function(const char* symbol) const {
    uint64_t found = 0;
    call_in_context("cuKernelGetFunction", &found, kernel(symbol));
    return found;
  }

  // As <<<blocks, threads>>>.
  template <class... Arguments>
  void launch(const char* symbol, unsigned blocks, unsigned threads, Arguments... arguments) const {
    struct Config {
      std::array<unsigned, 7> grid_block_and_shared;
      void* stream = nullptr;
      void* attributes = nullptr;
      unsigned attribute_count = 0;
    };
    const Config config{{blocks, 1, 1, threads, 1, 1, 0}};
    std::array<void*, sizeof...(Arguments)> values{&arguments...};
    call_in_context("cuLaunchKernelEx", &config, function(symbol), values.data(), nullptr);
  }

 private:
  static void* open_driver() {
    const char* chosen = std::getenv("DWELL_CUDA_DRIVER");
    return dlopen(chosen != nullptr ? chosen : "libcuda.so.1", RTLD_NOW);
  }

  template <class... Arguments>
  int attempt(const char* name, Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(driver_, name))(arguments...);
  }

  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    if (const int result = attempt(name, arguments...); result != 0)
      throw std::runtime_error(std::string(name) + " gave " + std::to_string(result));
  }

  template <class... Arguments>
  void call_in_context(const char* name, Arguments... arguments) const {
    void* popped = nullptr;
    call("cuCtxPushCurrent_v2", context_);
    call(name, arguments...);
    call("cuCtxPopCurrent_v2", &popped);
  }

  void* driver_ = open_driver();
  std::string image_ = device_image("kernels.fatbin");
  int device_;
  void* context_ = nullptr;
  void* library_ = nullptr;
};

}  // namespace dwell::test
