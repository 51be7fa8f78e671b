// dwell_fake_twin SOURCE TWIN KERNEL...
// Writes what the fake driver runs in place of nvcc's images of SOURCE: the fake NVRTC's build of those kernels.
#include <cstdio>

#include "files.h"
#include "nvrtc/api.h"

int main(int argc, char** argv) try {
  using namespace dwell::fake;
  if (argc < 4) throw std::runtime_error("usage: SOURCE TWIN KERNEL...");
  Program* program = nullptr;
  nvrtcCreateProgram(&program, read_file(argv[1]).c_str(), "kernel.cu", 0, nullptr, nullptr);
  for (int i = 3; i < argc; ++i) nvrtcAddNameExpression(program, argv[i]);
  const char* const target = "--gpu-architecture=sm_90";
  const bool compiled = nvrtcCompileProgram(program, 1, &target) == kNvrtcSuccess;
  size_t bytes = 0;
  (compiled ? nvrtcGetCUBINSize : nvrtcGetProgramLogSize)(program, &bytes);
  std::string output(bytes, '\0');
  (compiled ? nvrtcGetCUBIN : nvrtcGetProgramLog)(program, output.data());
  if (!compiled) throw std::runtime_error(output);
  write_file(argv[2], output);
  return 0;
} catch (const std::runtime_error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
