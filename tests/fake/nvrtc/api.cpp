#include "nvrtc/api.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>

#include "control.h"
#include "image.h"
#include "nvrtc/build.h"
#include "nvrtc/user_build.h"
#include "violation.h"

namespace dwell::fake {

struct Program {
  Source source;
  std::string log;
  std::optional<Image> image;
  std::string ptx;  // of a user's kernel
  std::vector<std::string> lowered_names;
};

namespace {

constexpr std::array kArchitectures{75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};

std::atomic<int> reported_minor = kNvrtcMinor;
std::atomic<int64_t> compilations = 0;
std::atomic<int64_t> programs = 0;
std::function<bool()> may_compile;

// Takes the target out of the options, since the real NVRTC is given targets of the rig's choosing.
Image read_options(std::span<const char* const> options, Source& source) {
  Image image;
  bool contracts = true;
  source.options.clear();
  for (const std::string option : options) {
    if (option.starts_with("--gpu-architecture=") || option.starts_with("-arch=")) {
      image.is_ptx = option.find("=compute_") != std::string::npos;
      image.architecture = std::stoi(option.substr(option.rfind('_') + 1));
    } else {
      contracts = contracts && !option.ends_with("-fmad=false");
      source.options.push_back(option);
    }
  }
  image.is_users = source.names.empty() ? 0 : 1;
  require(!contracts || image.is_users != 0,
          "a generated kernel is compiled without --fmad=false, so a real GPU would give other bits");
  return image;
}

int launch_bound(const std::string& text) {
  constexpr std::string_view kStart = "__launch_bounds__(";
  const size_t at = text.find(kStart);
  return at == std::string::npos ? 0 : std::atoi(&text[at + kStart.size()]);  // NOLINT(cert-err34-c): 0 is none
}

NvrtcResult build(Program& program, Image image) {
  std::string path;
  if (image.is_users == 0) {
    path = build_kernel(program.source);
    image.most_threads = launch_bound(program.source.text);
  } else {
    UserBuild built = build_users_kernel(program.source, image.architecture, image.is_ptx != 0);
    program.log = std::move(built.log);
    if (built.result != kNvrtcSuccess) return static_cast<NvrtcResult>(built.result);
    program.ptx = built.ptx + '\0';
    program.lowered_names = std::move(built.lowered_names);
    image.is_built = built.library.empty() ? 0 : 1;
    path = built.library + built.host_log;
  }
  require(path.size() < image.library.size(), "the build folder's path is too long");
  std::ranges::copy(path, image.library.begin());
  program.image = image;
  return kNvrtcSuccess;
}

// The form that was compiled for is what the driver loads. PTX that comes with a cubin is only for reading.
std::string output(const Program& program, bool ptx) {
  require(program.image.has_value(), "the output of a program that has not compiled was asked for");
  if ((program.image->is_ptx != 0) != ptx) return ptx ? program.ptx : "";
  const std::string image(reinterpret_cast<const char*>(&*program.image), sizeof(Image));
  return ptx ? program.ptx + image : image + program.ptx;
}

NvrtcResult copy_output(const Program& program, bool ptx, char* out) {
  std::ranges::copy(output(program, ptx), out);
  return kNvrtcSuccess;
}

}  // namespace

void reset_nvrtc(int minor_version) {
  reported_minor = minor_version;
  compilations = 0;
  programs = 0;
  may_compile = nullptr;
}

void before_compiling(std::function<bool()> proceed) { may_compile = std::move(proceed); }

int64_t nvrtc_compilations() { return compilations; }

int64_t live_nvrtc_programs() { return programs; }

NvrtcResult nvrtcVersion(int* major, int* minor) {
  *major = 13;
  *minor = reported_minor;
  return kNvrtcSuccess;
}

const char* nvrtcGetErrorString(NvrtcResult result) {
  switch (result) {
    case kNvrtcSuccess: return "NVRTC_SUCCESS";
    case kNvrtcInvalidOption: return "NVRTC_ERROR_INVALID_OPTION";
    case kNvrtcCompilation: return "NVRTC_ERROR_COMPILATION";
  }
  return "NVRTC_ERROR unknown";
}

NvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  *count = kArchitectures.size();
  return kNvrtcSuccess;
}

NvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  std::ranges::copy(kArchitectures, architectures);
  return kNvrtcSuccess;
}

NvrtcResult nvrtcCreateProgram(Program** program, const char* source, const char* name, int header_count,
                               const char* const* headers, const char* const* header_names) {
  auto made = std::make_unique<Program>();
  made->source.text = source;
  made->source.file_name = name;
  for (int i = 0; i < header_count; ++i) made->source.headers[header_names[i]] = headers[i];
  *program = made.release();
  ++programs;
  return kNvrtcSuccess;
}

NvrtcResult nvrtcCompileProgram(Program* program, int option_count, const char* const* options) {
  if (!is_reassembly(program->source)) ++compilations;
  if (may_compile && !may_compile()) return kNvrtcCompilation;
  Image image = read_options({options, static_cast<size_t>(option_count)}, program->source);
  if (std::ranges::find(kArchitectures, image.architecture) == kArchitectures.end()) {
    program->log = "invalid value for --gpu-architecture";
    return kNvrtcInvalidOption;
  }
  try {
    return build(*program, image);
  } catch (const std::runtime_error& error) {
    program->log = error.what();
    return kNvrtcCompilation;
  }
}

NvrtcResult nvrtcAddNameExpression(Program* program, const char* expression) {
  require(!program->image, "a name expression was added after compiling");
  program->source.names.emplace_back(expression);
  return kNvrtcSuccess;
}

NvrtcResult nvrtcGetLoweredName(Program* program, const char* expression, const char** lowered) {
  const std::vector<std::string>& names = program->source.names;
  const size_t index = std::ranges::find(names, expression) - names.begin();
  require(index < program->lowered_names.size(), "a lowered name was asked for that has not been compiled");
  *lowered = program->lowered_names[index].c_str();
  return kNvrtcSuccess;
}

NvrtcResult nvrtcDestroyProgram(Program** program) {
  require(*program != nullptr, "a program was destroyed twice");
  const std::unique_ptr<Program> owned(*program);
  *program = nullptr;
  --programs;
  return kNvrtcSuccess;
}

NvrtcResult nvrtcGetProgramLogSize(Program* program, size_t* bytes) {
  *bytes = program->log.size() + 1;
  return kNvrtcSuccess;
}

NvrtcResult nvrtcGetProgramLog(Program* program, char* log) {
  std::memcpy(log, program->log.c_str(), program->log.size() + 1);
  return kNvrtcSuccess;
}

NvrtcResult nvrtcGetCUBINSize(Program* program, size_t* bytes) {
  *bytes = output(*program, false).size();
  return kNvrtcSuccess;
}

NvrtcResult nvrtcGetCUBIN(Program* program, char* cubin) { return copy_output(*program, false, cubin); }

NvrtcResult nvrtcGetPTXSize(Program* program, size_t* bytes) {
  *bytes = output(*program, true).size();
  return kNvrtcSuccess;
}

NvrtcResult nvrtcGetPTX(Program* program, char* ptx) { return copy_output(*program, true, ptx); }

}  // namespace dwell::fake
