// Stands in for examples/own_dll.cu on the fake GPU, where the CUDA runtime cannot run. It makes the driver's calls
// that the runtime would, with nvcc's cubin of the same kernel.
#include "driver/api.h"
#include "files.h"

using namespace dwell::fake;

extern "C" int own_kernel(uint64_t* out) {
  static const std::string kImage = read_file(IMAGE);
  static Handle library = nullptr;
  if (library == nullptr) cuLibraryLoadData(&library, kImage.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  return cuLibraryGetKernel(reinterpret_cast<Handle*>(out), library, "_Z7add_tenPfi");
}

extern "C" int own_add_ten(uint64_t address, int count) {
  uint64_t kernel = 0;
  Handle context = nullptr;
  Handle function = nullptr;
  own_kernel(&kernel);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxPushCurrent_v2(context);
  cuKernelGetFunction(&function, reinterpret_cast<Handle>(kernel));
  const LaunchConfig config{{static_cast<unsigned>(count + 255) / 256, 1, 1}, {256, 1, 1}, 0, nullptr};
  void* arguments[] = {&address, &count};
  const Result result = cuLaunchKernelEx(&config, function, arguments, nullptr);
  cuCtxPopCurrent_v2(&context);
  cuDevicePrimaryCtxRelease_v2(0);
  return result;
}
