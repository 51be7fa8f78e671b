// Start-up, error names, devices and their primary contexts.
#include <unistd.h>

#include <array>
#include <cstdio>

#include "driver/state.h"

namespace dwell::fake {
namespace {

struct ErrorText {
  Result error;
  const char* name;
  const char* text;
};

constexpr std::array<ErrorText, 16> kErrors{{
    {kSuccess, "CUDA_SUCCESS", "no error"},
    {kInvalidValue, "CUDA_ERROR_INVALID_VALUE", "invalid argument"},
    {kOutOfMemory, "CUDA_ERROR_OUT_OF_MEMORY", "out of memory"},
    {kNoDevice, "CUDA_ERROR_NO_DEVICE", "no CUDA-capable device is detected"},
    {kInvalidDevice, "CUDA_ERROR_INVALID_DEVICE", "invalid device ordinal"},
    {kInvalidImage, "CUDA_ERROR_INVALID_IMAGE", "device kernel image is invalid"},
    {kNoBinaryForGpu, "CUDA_ERROR_NO_BINARY_FOR_GPU", "no kernel image is available for execution on the device"},
    {kUnsupportedPtx, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION", "the PTX is from an unsupported toolchain"},
    {kInvalidHandle, "CUDA_ERROR_INVALID_HANDLE", "invalid resource handle"},
    {kNotFound, "CUDA_ERROR_NOT_FOUND", "named symbol not found"},
    {kNotReady, "CUDA_ERROR_NOT_READY", "device not ready"},
    {kIllegalAddress, "CUDA_ERROR_ILLEGAL_ADDRESS", "an illegal memory access was encountered"},
    {kAssertion, "CUDA_ERROR_ASSERT", "device-side assert triggered"},
    {kAlreadyRegistered, "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", "the range is already mapped"},
    {kLaunchFailed, "CUDA_ERROR_LAUNCH_FAILED", "unspecified launch failure"},
    {kUnknown, "CUDA_ERROR_UNKNOWN", "unknown error"},
}};

// These look-ups are neither counted nor failed: they are how a failure gets its name.
Result describe(Result error, const char* ErrorText::*field, const char** out) {
  *out = nullptr;
  for (const ErrorText& known : kErrors) {
    if (known.error == error) *out = known.*field;
  }
  return *out != nullptr ? kSuccess : kInvalidValue;
}

Result device_call(const char* function, int device, const std::function<void(State&)>& body) {
  return call(function, Needs::kInit, [&](State& now) {
    if (device < 0 || device >= now.machine.gpus) return kInvalidDevice;
    body(now);
    return kSuccess;
  });
}

int attribute_of(const Machine& machine, int attribute) {
  enum {
    kThreads = 1,
    kBlockX = 2,
    kGridX = 5,
    kMultiprocessors = 16,
    kMajor = 75,
    kMinor = 76,
    kSharedOnRequest = 97
  };
  if (attribute >= kBlockX && attribute < kBlockX + 3) return static_cast<int>(kLargestBlock[attribute - kBlockX]);
  if (attribute >= kGridX && attribute < kGridX + 3) return static_cast<int>(kLargestGrid[attribute - kGridX]);
  switch (attribute) {
    case kThreads: return kMostThreadsInBlock;
    case kSharedOnRequest: return kSharedBytesOnRequest;
    case kMultiprocessors: return machine.multiprocessors;
    case kMajor: return machine.architecture / 10;
    case kMinor: return machine.architecture % 10;
    default: violation("device attribute " + std::to_string(attribute) + " is not modelled");
  }
}

}  // namespace

Result cuGetErrorName(Result error, const char** name) { return describe(error, &ErrorText::name, name); }

Result cuGetErrorString(Result error, const char** text) { return describe(error, &ErrorText::text, text); }

Result cuInit(unsigned flags) {
  return call(__func__, Needs::kNothing, [&](State& now) {
    require(flags == 0, "cuInit takes no flags");
    if (now.machine.gpus == 0) return kNoDevice;
    now.initialised_in = getpid();
    return kSuccess;
  });
}

Result cuDriverGetVersion(int* version) {
  return call(__func__, Needs::kNothing, [&](State& now) {
    *version = now.machine.driver_version;
    return kSuccess;
  });
}

Result cuDeviceGetCount(int* count) {
  return device_call(__func__, 0, [&](State& now) { *count = now.machine.gpus; });
}

Result cuDeviceGet(int* device, int ordinal) {
  return device_call(__func__, ordinal, [&](State&) { *device = ordinal; });
}

Result cuDeviceGetName(char* name, int bytes, int device) {
  return device_call(__func__, device, [&](State&) { std::snprintf(name, bytes, "Fake GPU %d", device); });
}

Result cuDeviceGetAttribute(int* value, int attribute, int device) {
  return device_call(__func__, device, [&](State& now) { *value = attribute_of(now.machine, attribute); });
}

Result cuDeviceTotalMem_v2(size_t* bytes, int device) {
  return device_call(__func__, device, [&](State& now) { *bytes = now.machine.memory_bytes; });
}

Result cuDevicePrimaryCtxRetain(Handle* context, int device) {
  return device_call(__func__, device, [&](State& now) {
    ++now.retains[device];
    *context = context_of(device);
  });
}

Result cuDevicePrimaryCtxRelease_v2(int device) {
  return call(__func__, Needs::kInitToCleanUp, [&](State& now) {
    require(now.retains[device]-- > 0, "a primary context was released more often than it was retained");
    return kSuccess;
  });
}

Result cuCtxPushCurrent_v2(Handle context) {
  return call(__func__, Needs::kInit, [&](State& now) {
    for (const auto& [device, count] : now.retains) {
      if (count == 0 || context_of(device) != context) continue;
      context_stack().push_back(device);
      ++now.pushes;
      return kSuccess;
    }
    violation("a context was pushed that is not retained");
  });
}

Result cuCtxPopCurrent_v2(Handle* context) {
  return call(__func__, Needs::kInitToCleanUp, [&](State& now) {
    require(!context_stack().empty(), "a context was popped that was not pushed");
    if (context != nullptr) *context = current_context();
    context_stack().pop_back();
    --now.pushes;
    return kSuccess;
  });
}

}  // namespace dwell::fake
