// The part of the CUDA driver API that dwell uses, declared here so that no toolkit is needed.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dwell::fake {

using Handle = void*;
using DevicePointer = uint64_t;

enum Result : int {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kNoDevice = 100,
  kInvalidDevice = 101,
  kInvalidImage = 200,
  kNoBinaryForGpu = 209,
  kUnsupportedPtx = 222,
  kInvalidHandle = 400,
  kNotFound = 500,
  kNotReady = 600,
  kIllegalAddress = 700,
  kAssertion = 710,
  kAlreadyRegistered = 712,
  kLaunchFailed = 719,
  kUnknown = 999,
};

enum MemoryType : int { kUnknownMemory = 0, kHostMemory = 1, kDeviceMemory = 2 };

enum PointerAttribute : int { kMemoryType = 2, kDevicePointer = 3, kOrdinal = 9, kRangeStart = 11, kRangeSize = 12 };

enum FunctionAttribute : int { kMostThreads = 0, kStaticSharedBytes = 1, kMostDynamicSharedBytes = 8 };

// One end of a CUDA_MEMCPY2D.
struct CopyEnd {
  size_t x_bytes = 0;
  size_t y = 0;
  MemoryType type = kDeviceMemory;
  const void* host = nullptr;
  DevicePointer device = 0;
  Handle array = nullptr;
  size_t pitch = 0;
};

struct Copy {
  CopyEnd from;
  CopyEnd to;
  size_t row_bytes = 0;
  size_t rows = 0;
};

// Stream handles that need no creating. Null means the first.
enum DefaultStream : uintptr_t { kLegacyStream = 1, kPerThreadStream = 2 };

struct LaunchConfig {
  unsigned grid[3];
  unsigned block[3];
  unsigned shared_bytes;
  Handle stream;
  const void* attributes = nullptr;
  unsigned attribute_count = 0;
};

// Keys in cuLaunchKernelEx's `extra`.
enum LaunchKey : uintptr_t { kLaunchEnd = 0, kLaunchBuffer = 1, kLaunchBufferSize = 2 };

extern "C" {
Result cuInit(unsigned flags);
Result cuDriverGetVersion(int* version);
Result cuGetErrorName(Result error, const char** name);
Result cuGetErrorString(Result error, const char** text);
Result cuDeviceGetCount(int* count);
Result cuDeviceGet(int* device, int ordinal);
Result cuDeviceGetName(char* name, int bytes, int device);
Result cuDeviceGetAttribute(int* value, int attribute, int device);
Result cuDeviceTotalMem_v2(size_t* bytes, int device);
Result cuDevicePrimaryCtxRetain(Handle* context, int device);
Result cuDevicePrimaryCtxRelease_v2(int device);
Result cuCtxPushCurrent_v2(Handle context);
Result cuCtxPopCurrent_v2(Handle* context);
Result cuCtxSynchronize();

Result cuMemGetInfo_v2(size_t* free_bytes, size_t* total_bytes);
Result cuMemAlloc_v2(DevicePointer* pointer, size_t bytes);
Result cuMemFree_v2(DevicePointer pointer);
Result cuMemHostAlloc(void** pointer, size_t bytes, unsigned flags);
Result cuMemFreeHost(void* pointer);
Result cuMemHostRegister_v2(void* pointer, size_t bytes, unsigned flags);
Result cuMemHostUnregister(void* pointer);
Result cuPointerGetAttributes(unsigned count, const PointerAttribute* attributes, void** values, DevicePointer pointer);

Result cuMemcpyHtoDAsync_v2(DevicePointer to, const void* from, size_t bytes, Handle stream);
Result cuMemcpyDtoHAsync_v2(void* to, DevicePointer from, size_t bytes, Handle stream);
Result cuMemcpyDtoDAsync_v2(DevicePointer to, DevicePointer from, size_t bytes, Handle stream);
Result cuMemcpy2DAsync_v2(const Copy* copy, Handle stream);
Result cuMemsetD8Async(DevicePointer to, unsigned char value, size_t bytes, Handle stream);

Result cuStreamCreate(Handle* stream, unsigned flags);
Result cuStreamDestroy_v2(Handle stream);
Result cuStreamSynchronize(Handle stream);
Result cuStreamWaitEvent(Handle stream, Handle event, unsigned flags);
Result cuEventCreate(Handle* event, unsigned flags);
Result cuEventDestroy_v2(Handle event);
Result cuEventRecord(Handle event, Handle stream);
Result cuEventQuery(Handle event);
Result cuEventSynchronize(Handle event);
Result cuEventElapsedTime(float* milliseconds, Handle start, Handle stop);

Result cuModuleLoadData(Handle* module, const void* image);
Result cuModuleUnload(Handle module);
Result cuModuleGetFunction(Handle* function, Handle module, const char* name);
Result cuModuleGetGlobal_v2(DevicePointer* pointer, size_t* bytes, Handle module, const char* name);
Result cuFuncGetAttribute(int* value, FunctionAttribute attribute, Handle function);
Result cuFuncSetAttribute(Handle function, FunctionAttribute attribute, int value);
Result cuLibraryLoadData(Handle* library, const void* image, void* jit_options, void* jit_values, unsigned jit_count,
                         void* options, void* values, unsigned count);
Result cuLibraryUnload(Handle library);
Result cuLibraryGetKernel(Handle* kernel, Handle library, const char* name);
Result cuKernelGetFunction(Handle* function, Handle kernel);
Result cuFuncGetModule(Handle* module, Handle function);
Result cuFuncGetName(const char** name, Handle function);
Result cuFuncGetParamInfo(Handle function, size_t index, size_t* offset, size_t* bytes);
Result cuModuleGetFunctionCount(unsigned* count, Handle module);
Result cuModuleEnumerateFunctions(Handle* functions, unsigned count, Handle module);
Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Handle function, int threads, size_t shared_bytes);
Result cuLaunchKernelEx(const LaunchConfig* config, Handle function, void** parameters, void** extra);
}

}  // namespace dwell::fake
