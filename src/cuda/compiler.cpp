#include "cuda/compiler.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>
#include <filesystem>
#include <set>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/image.h"
#include "base/platform/confinement.h"
#include "base/platform/paths.h"
#include "base/workers.h"
#include "cuda/driver.h"

namespace dwell::cuda {

using ProgramHandle = struct ProgramTag*;

namespace {

constexpr std::array kHeaders{
#include "embedded_headers.inc"
};

// Unless told, NVRTC contracts a * b + c. Its defaults keep subnormals and round division and roots correctly.
constexpr std::array kOptions{"--std=c++20", "--fmad=false", "--device-as-default-execution-space"};

std::vector<std::string> candidate_paths(const std::optional<std::string>& chosen) {
  if (chosen) return {*chosen};
  std::vector<std::string> paths;
  for (const std::string& name : platform::nvrtc_names()) {
    paths.push_back(name);
    for (const std::string& folder : platform::nvrtc_folders()) paths.push_back(folder + "/" + name);
  }
  return paths;
}

// Their places in kHeaders.
void add_included_headers(std::string_view text, std::set<size_t>& found) {
  constexpr std::string_view kInclude = "#include \"";
  for (size_t at = text.find(kInclude); at != std::string_view::npos; at = text.find(kInclude, at)) {
    at += kInclude.size();
    const std::string_view name = text.substr(at, text.find('"', at) - at);
    const size_t index = std::ranges::find(kHeaders, name, &Header::name) - kHeaders.begin();
    if (index == kHeaders.size()) bug("a kernel includes a header that is not embedded");
    if (found.insert(index).second) add_included_headers(kHeaders[index].text, found);
  }
}

}  // namespace

Digest kernel_key(const std::string& source) {
  std::set<size_t> included;
  add_included_headers(source, included);
  std::string all = source + '\0';
  for (const size_t index : included) (all += kHeaders[index].text) += '\0';
  for (const char* option : kOptions) (all += option) += '\0';
  return Digest::of(all);
}

struct Compiler::Functions {
  platform::SharedLibrary library;
  Entry<int*, int*> version{library, "nvrtcVersion"};
  Entry<int*> architecture_count{library, "nvrtcGetNumSupportedArchs"};
  Entry<int*> architectures{library, "nvrtcGetSupportedArchs"};
  Entry<ProgramHandle*, const char*, const char*, int, const char* const*, const char* const*> create{
      library, "nvrtcCreateProgram"};
  Entry<ProgramHandle, int, const char* const*> compile{library, "nvrtcCompileProgram"};
  Entry<ProgramHandle, const char*> add_name{library, "nvrtcAddNameExpression"};
  Entry<ProgramHandle, const char*, const char**> lowered_name{library, "nvrtcGetLoweredName"};
  Entry<ProgramHandle*> destroy{library, "nvrtcDestroyProgram"};
  Entry<ProgramHandle, size_t*> log_size{library, "nvrtcGetProgramLogSize"};
  Entry<ProgramHandle, char*> log{library, "nvrtcGetProgramLog"};
  Entry<ProgramHandle, size_t*> cubin_size{library, "nvrtcGetCUBINSize"};
  Entry<ProgramHandle, char*> cubin{library, "nvrtcGetCUBIN"};
  Entry<ProgramHandle, size_t*> ptx_size{library, "nvrtcGetPTXSize"};
  Entry<ProgramHandle, char*> ptx{library, "nvrtcGetPTX"};
  const char* (*error_text)(int) = reinterpret_cast<const char* (*)(int)>(require_symbol(library,
                                                                                         "nvrtcGetErrorString"));

  template <class... Parameters, class... Arguments>
  void call(const Entry<Parameters...>& entry, Arguments... arguments) const {
    if (const int result = entry.function(arguments...); result != 0)
      fail(DWELL_ERROR_COMPILE, "{} gave {}", entry.name, error_text(result));
  }

  std::string fetch(ProgramHandle program, const Entry<ProgramHandle, size_t*>& size,
                    const Entry<ProgramHandle, char*>& bytes) const {
    size_t count = 0;
    call(size, program, &count);
    std::string text(count, '\0');
    call(bytes, program, text.data());
    return text;
  }
};

std::optional<std::string> chosen_nvrtc() {
  std::optional<std::string> chosen = platform::setting("DWELL_NVRTC");
  if (!chosen || !platform::to_path(*chosen).has_parent_path() || platform::is_absolute(*chosen)) return chosen;
  return platform::to_text(std::filesystem::absolute(platform::to_path(*chosen)));
}

Compiler::Compiler(int driver_version, int capability, const std::optional<std::string>& chosen) {
  std::string unsuitable;
  std::string missing;
  std::optional<platform::SharedLibrary> first_suitable;
  for (const std::string& path : candidate_paths(chosen)) {
    std::string reason;
    const std::optional<platform::SharedLibrary> library = platform::SharedLibrary::open(path, reason);
    if (!library) {
      if (missing.empty()) missing = reason;
      continue;
    }
    try {
      // Major versions do not take each other's headers, so a wheel of 13 must not displace a whole toolkit of 12.
      adopt(*library, driver_version, capability);
      if (!headers_.want_another_nvrtc) return;
      if (!first_suitable) first_suitable = library;
    } catch (const Error& error) {
      if (unsuitable.empty()) unsuitable = error.what();
    }
  }
  if (first_suitable) {
    adopt(*first_suitable, driver_version, capability);
    return;
  }
  const bool takes_13 = driver_version >= 13000 && capability >= 75;
  fail(DWELL_ERROR_NO_DEVICE, "{}; install NVRTC {}, from NVIDIA's toolkit or `pip install {}`; {}",
       unsuitable.empty() ? fmt::format("NVRTC was not found ({})", missing) : unsuitable, takes_13 ? 13 : 12,
       takes_13 ? "nvidia-cuda-nvrtc" : "nvidia-cuda-nvrtc-cu12",
       chosen ? "correct or unset DWELL_NVRTC" : "give its path in DWELL_NVRTC if it is still not found");
}

Compiler::~Compiler() = default;

void Compiler::adopt(const platform::SharedLibrary& library, int driver_version, int capability) {
  nvrtc_ = std::make_unique<Functions>(Functions{library});
  int major = 0;
  int minor = 0;
  nvrtc_->call(nvrtc_->version, &major, &minor);
  name_ = fmt::format("NVRTC {}.{}", major, minor);
  version_ = 1000 * major + 10 * minor;
  if (major < 12) fail(DWELL_ERROR_NO_DEVICE, "{} is too old: dwell needs 12 or newer", name_);
  if (major > driver_version / 1000) {
    fail(DWELL_ERROR_NO_DEVICE, "{} is newer than the driver, which needs NVRTC {}", name_, driver_version / 1000);
  }
  int count = 0;
  nvrtc_->call(nvrtc_->architecture_count, &count);
  architectures_.resize(count);
  nvrtc_->call(nvrtc_->architectures, architectures_.data());
  std::ranges::sort(architectures_);
  const auto newer = std::ranges::upper_bound(architectures_, capability);
  if (newer == architectures_.begin()) {
    fail(DWELL_ERROR_NO_DEVICE, "{} no longer compiles for compute capability {}.{}, which needs NVRTC 12", name_,
         capability / 10, capability % 10);
  }
  const int nearest = *std::prev(newer);
  target_ = fmt::format("{}_{}", nearest == capability ? "sm" : "compute", nearest);

  const std::string file = library.file_of("nvrtcVersion");
  headers_ = find_toolkit_headers(file, version_);

  // NVRTC opens its builtins by bare name, which the loader answers with a library that is already loaded.
  const std::string builtins = platform::nvrtc_builtins_name(major, minor);
  std::string ignored;
  const bool loaded = platform::SharedLibrary::open(file.substr(0, file.find_last_of("/\\") + 1) + builtins, ignored) ||
                      platform::SharedLibrary::open(builtins, ignored);
  missing_builtins_ = loaded ? "" : builtins;
}

std::string Compiler::fingerprint() const {
  std::string text = name_ + " " + target_ + headers_.fingerprint;
  for (const char* option : kOptions) text += fmt::format(" {}", option);
  for (const Header& header : kHeaders) text += " " + Digest::of(header.text).hex();
  return text;
}

Compiler::Answer Compiler::run(const Request& request) const {
  if (std::error_code error; !missing_builtins_.empty() && std::filesystem::exists(missing_builtins_, error)) {
    fail(DWELL_ERROR_COMPILE, "{} would load {} from the working folder; put that file beside {}", name_,
         missing_builtins_, nvrtc_->library.file_of("nvrtcVersion"));
  }
  const platform::Confinement confinement(nvrtc_->library);
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const Header& header : request.headers) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  ProgramHandle program = nullptr;
  nvrtc_->call(nvrtc_->create, &program, request.source.c_str(), request.file_name, static_cast<int>(names.size()),
               texts.data(), names.data());
  const std::unique_ptr<ProgramHandle, int (*)(ProgramHandle*)> owner(&program, nvrtc_->destroy.function);
  for (const std::string& name : request.names) nvrtc_->call(nvrtc_->add_name, program, name.c_str());
  const std::string& target = request.target.empty() ? target_ : request.target;
  const bool ptx = target.starts_with("compute_");
  const std::string architecture = "--gpu-architecture=" + target;
  std::vector<const char*> options{architecture.c_str()};
  for (const std::string& option : request.options) options.push_back(option.c_str());

  Answer answer;
  const int result = nvrtc_->compile.function(program, static_cast<int>(options.size()), options.data());
  answer.log = nvrtc_->fetch(program, nvrtc_->log_size, nvrtc_->log);
  answer.log.resize(std::min(answer.log.find('\0'), answer.log.size()));
  if (result != 0) {
    answer.failure = fmt::format("nvrtcCompileProgram gave {}", nvrtc_->error_text(result));
    return answer;
  }
  if (ptx || !request.names.empty()) answer.ptx = nvrtc_->fetch(program, nvrtc_->ptx_size, nvrtc_->ptx);
  answer.code = ptx ? answer.ptx : nvrtc_->fetch(program, nvrtc_->cubin_size, nvrtc_->cubin);
  for (const std::string& name : request.names) {
    const char* lowered = nullptr;
    nvrtc_->call(nvrtc_->lowered_name, program, name.c_str(), &lowered);
    answer.lowered_names.emplace_back(lowered);
  }
  return answer;
}

Binary Compiler::compile_pass(const std::string& source, const std::string& target) const {
  Answer answer =
      run({source, "pass.cu", {kHeaders.begin(), kHeaders.end()}, {kOptions.begin(), kOptions.end()}, {}, target});
  if (answer.failure.empty()) return {"", std::move(answer.code)};
  fail(DWELL_ERROR_COMPILE, "{} refused a generated kernel: {}; please report this with the pipeline's text\n{}", name_,
       answer.failure, answer.log);
}

void compile_side_by_side(size_t count, int threads, const std::function<void(size_t)>& job) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<bool> failed{false};
  const auto jobs = static_cast<int64_t>(count);
  const auto needed = static_cast<int>(std::min<int64_t>(threads, jobs));
  Workers().run_interruptibly(jobs, needed, kInfinity, [&](int64_t index, int) {
    try {
      if (!failed) job(index);
    } catch (...) {
      failures[index] = std::current_exception();
      failed = true;
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

const Compiler& LazyCompiler::get() {
  const std::lock_guard lock(mutex_);
  try {
    if (!compiler_) compiler_.emplace(driver_version_, capability_, chosen_);
  } catch (const Error& error) {
    fail(error.status(),
         "{}. Or do without NVRTC: compile pipelines ahead with `dwell compile` and kernels with nvcc, and load them "
         "on the device \"cuda\"",
         error.what());
  }
  return *compiler_;
}

}  // namespace dwell::cuda
