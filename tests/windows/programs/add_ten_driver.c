/* The fake driver, for nvcc's images of examples/add_ten.cu. It cannot run their code, so a launch does what that
 * kernel would, for each thread of the grid that it is given. */
#define cuModuleLoadData load_fake_image
#define cuLaunchKernelEx count_launch
#include "fake_driver.c"
#undef cuModuleLoadData
#undef cuLaunchKernelEx

int cuModuleLoadData(void** out, const char* image) { return add(kModule, NULL, 1, out); }

int cuLaunchKernelEx(const Launch* launch, void* function, void** parameters, void** extra) {
  float* const values = *(float**)parameters[0];
  const unsigned count = *(unsigned*)parameters[1];
  on_device((char*)values, count * sizeof(float));
  for (unsigned i = 0; i < launch->grid[0] * launch->block[0] && i < count; ++i) values[i] += 10;
  return count_launch(launch, function, parameters, extra);
}
