// Your own DLL, which labview_own_dll.c and csharp_own_dll give a dwell buffer to. It knows nothing of dwell.
//
// nvcc -shared -Xcompiler -fPIC own_dll.cu -o libown_dll.so, or on Windows nvcc -shared own_dll.cu -o own_dll.dll
#include <cstdint>

#include "add_ten.cu"

#ifdef _WIN32
#define EXPORT extern "C" __declspec(dllexport)
#else
#define EXPORT extern "C" __attribute__((visibility("default")))
#endif

// One way: the DLL launches its kernel on the buffer's address. The default stream is ordered with dwell's work, so
// nothing has to wait. Both functions give a cudaError_t.
EXPORT int own_add_ten(uint64_t address, int count) {
  float* const values = reinterpret_cast<float*>(address);

  // Each thread has its own current GPU, and each call may come on another thread.
  cudaPointerAttributes memory{};
  if (const cudaError_t status = cudaPointerGetAttributes(&memory, values)) return status;
  if (memory.type != cudaMemoryTypeDevice) return cudaErrorInvalidDevicePointer;
  if (const cudaError_t status = cudaSetDevice(memory.device)) return status;

  add_ten<<<(count + 255) / 256, 256>>>(values, count);
  return cudaGetLastError();
}

// The other: the DLL hands its kernel to dwell, which checks the arguments and launches it.
EXPORT int own_kernel(uint64_t* out) {
  cudaKernel_t kernel = nullptr;
  const cudaError_t status = cudaGetKernel(&kernel, add_ten);
  *out = reinterpret_cast<uint64_t>(kernel);
  return status;
}
