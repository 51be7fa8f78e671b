// The CUDA driver, loaded at run time. dwell builds with no toolkit, so the few types are declared here.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <mutex>
#include <new>
#include <string>

#include "base/error.h"
#include "base/platform.h"
#include "cuda/health.h"

namespace dwell::cuda {

using Result = int;
using DevicePointer = unsigned long long;
using ContextHandle = struct ContextTag*;
using StreamHandle = struct StreamTag*;
using EventHandle = struct EventTag*;
using ModuleHandle = struct ModuleTag*;
using FunctionHandle = struct FunctionTag*;
using KernelHandle = struct KernelTag*;

constexpr Result kSuccess = 0;
constexpr Result kInvalidValue = 1;
constexpr Result kOutOfMemory = 2;
constexpr Result kInvalidContext = 201;
constexpr Result kInvalidHandle = 400;
constexpr Result kNotFound = 500;
constexpr Result kNotReady = 600;
constexpr Result kAlreadyRegistered = 712;
constexpr Result kNotSupported = 801;

// The machine has no GPU, as against one that dwell cannot use.
struct NoGpu : Error {
  explicit NoGpu(const std::string& message) : Error(DWELL_ERROR_NO_DEVICE, message) {}
};

// After such an error, every call in the context fails.
bool is_sticky(Result result);

// One side of CUDA_MEMCPY2D.
struct CopySide {
  enum MemoryType : unsigned { kHost = 1, kDevice = 2 };

  size_t x_bytes;
  size_t y;
  MemoryType type;
  void* host;
  DevicePointer device;
  void* array;
  size_t pitch;
};

struct Copy2d {
  CopySide from;
  CopySide to;
  size_t width_bytes;
  size_t height;
};

// CUlaunchAttribute, with an int for its value.
struct LaunchAttribute {
  enum Id : int { kMayStartEarly = 6 };  // CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION

  Id id;
  alignas(8) std::array<int, 16> value;
};

struct LaunchConfig {
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  unsigned shared_bytes;
  StreamHandle stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

// Throws if the library lacks it.
void* require_symbol(const platform::SharedLibrary& library, const char* symbol);

// A function of a loaded library. It knows its name, for messages.
template <class... Parameters>
struct Entry {
  const char* name;
  int (*function)(Parameters...);

  Entry(const platform::SharedLibrary& library, const char* symbol)
      : name(symbol), function(reinterpret_cast<int (*)(Parameters...)>(require_symbol(library, symbol))) {}

  // For one that the library may lack.
  Entry(const platform::SharedLibrary& library, const char* symbol, std::nothrow_t /*unused*/)
      : name(symbol), function(reinterpret_cast<int (*)(Parameters...)>(library.symbol(symbol))) {}

  explicit operator bool() const { return function != nullptr; }
};

// Each symbol is named with its version, so its signature cannot change under us.
class Driver {
  platform::SharedLibrary library_;

 public:
  // Loads and starts the driver, or says why not.
  Driver();

  // Throws unless the call succeeds.
  template <class... Parameters, class... Arguments>
  void call(const Entry<Parameters...>& entry, Arguments... arguments) const {
    check(entry.function(arguments...), entry.name);
  }

  void check(Result result, const char* name) const;
  [[nodiscard]] std::string explain(Result result) const;
  [[nodiscard]] Health& health(int device) const;

  Entry<unsigned> init{library_, "cuInit"};
  Entry<int*> get_version{library_, "cuDriverGetVersion"};
  Entry<Result, const char**> error_name{library_, "cuGetErrorName"};
  Entry<Result, const char**> error_text{library_, "cuGetErrorString"};

  // 1000 * major + 10 * minor. The driver starts here, as one that is too old lacks some of what follows.
  int version = start();

  Entry<int*> device_count{library_, "cuDeviceGetCount"};
  Entry<int*, int> device_get{library_, "cuDeviceGet"};
  Entry<char*, int, int> device_name{library_, "cuDeviceGetName"};
  Entry<int*, int, int> device_attribute{library_, "cuDeviceGetAttribute"};
  Entry<size_t*, int> device_memory{library_, "cuDeviceTotalMem_v2"};
  Entry<ContextHandle*, int> context_retain{library_, "cuDevicePrimaryCtxRetain"};
  Entry<int> context_release{library_, "cuDevicePrimaryCtxRelease_v2"};
  Entry<ContextHandle> context_push{library_, "cuCtxPushCurrent_v2"};
  Entry<ContextHandle*> context_pop{library_, "cuCtxPopCurrent_v2"};
  Entry<> context_synchronize{library_, "cuCtxSynchronize"};
  Entry<size_t*, size_t*> memory_info{library_, "cuMemGetInfo_v2"};
  Entry<DevicePointer*, size_t> memory_allocate{library_, "cuMemAlloc_v2"};
  Entry<DevicePointer> memory_free{library_, "cuMemFree_v2"};
  Entry<void**, size_t, unsigned> host_allocate{library_, "cuMemHostAlloc"};
  Entry<void*> host_free{library_, "cuMemFreeHost"};
  Entry<void*, size_t, unsigned> host_register{library_, "cuMemHostRegister_v2"};
  Entry<void*> host_unregister{library_, "cuMemHostUnregister"};
  Entry<unsigned, int*, void**, DevicePointer> pointer_attributes{library_, "cuPointerGetAttributes"};
  Entry<DevicePointer, const void*, size_t, StreamHandle> copy_to_device{library_, "cuMemcpyHtoDAsync_v2"};
  Entry<void*, DevicePointer, size_t, StreamHandle> copy_to_host{library_, "cuMemcpyDtoHAsync_v2"};
  Entry<DevicePointer, DevicePointer, size_t, StreamHandle> copy_on_device{library_, "cuMemcpyDtoDAsync_v2"};
  Entry<const Copy2d*, StreamHandle> copy_2d{library_, "cuMemcpy2DAsync_v2"};
  Entry<DevicePointer, unsigned char, size_t, StreamHandle> fill{library_, "cuMemsetD8Async"};
  Entry<StreamHandle*, unsigned> stream_create{library_, "cuStreamCreate"};
  Entry<StreamHandle> stream_destroy{library_, "cuStreamDestroy_v2"};
  Entry<StreamHandle> stream_synchronize{library_, "cuStreamSynchronize"};
  Entry<StreamHandle, EventHandle, unsigned> stream_wait{library_, "cuStreamWaitEvent"};
  Entry<EventHandle*, unsigned> event_create{library_, "cuEventCreate"};
  Entry<EventHandle> event_destroy{library_, "cuEventDestroy_v2"};
  Entry<EventHandle, StreamHandle> event_record{library_, "cuEventRecord"};
  Entry<EventHandle> event_query{library_, "cuEventQuery"};
  Entry<EventHandle> event_synchronize{library_, "cuEventSynchronize"};
  Entry<float*, EventHandle, EventHandle> event_elapsed{library_, "cuEventElapsedTime"};
  Entry<ModuleHandle*, const void*> module_load{library_, "cuModuleLoadData"};
  Entry<ModuleHandle> module_unload{library_, "cuModuleUnload"};
  Entry<FunctionHandle*, ModuleHandle, const char*> module_function{library_, "cuModuleGetFunction"};
  Entry<DevicePointer*, size_t*, ModuleHandle, const char*> module_variable{library_, "cuModuleGetGlobal_v2"};
  Entry<int*, int, FunctionHandle> function_attribute{library_, "cuFuncGetAttribute"};
  Entry<FunctionHandle, int, int> function_set_attribute{library_, "cuFuncSetAttribute"};
  Entry<int*, FunctionHandle, int, size_t> occupancy{library_, "cuOccupancyMaxActiveBlocksPerMultiprocessor"};
  Entry<const LaunchConfig*, FunctionHandle, void**, void**> launch{library_, "cuLaunchKernelEx"};

  // See require_function_queries.
  Entry<const char**, FunctionHandle> function_name{library_, "cuFuncGetName", std::nothrow};
  Entry<FunctionHandle, size_t, size_t*, size_t*> function_parameter{library_, "cuFuncGetParamInfo", std::nothrow};
  Entry<ModuleHandle*, FunctionHandle> function_module{library_, "cuFuncGetModule", std::nothrow};
  Entry<FunctionHandle*, KernelHandle> kernel_function{library_, "cuKernelGetFunction", std::nothrow};
  Entry<unsigned*, ModuleHandle> module_function_count{library_, "cuModuleGetFunctionCount", std::nothrow};
  Entry<FunctionHandle*, unsigned, ModuleHandle> module_functions{library_, "cuModuleEnumerateFunctions", std::nothrow};

 private:
  [[nodiscard]] int start() const;

  mutable std::mutex mutex_;
  mutable std::map<int, Health> health_;
};

}  // namespace dwell::cuda
