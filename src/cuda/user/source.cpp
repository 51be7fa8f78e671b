#include "cuda/user/source.h"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "cuda/user/includes.h"

namespace dwell::cuda {
namespace {

constexpr std::array kOwnHeaders{
#include "user_headers.inc"
};

// Those of the C library, and those of CUDA whose device side NVRTC has built in.
constexpr std::array kStandIns{"assert.h",
                               "cassert",
                               "cfloat",
                               "climits",
                               "cmath",
                               "cstddef",
                               "cstdint",
                               "cstdio",
                               "cstdlib",
                               "cstring",
                               "float.h",
                               "limits.h",
                               "math.h",
                               "stddef.h",
                               "stdint.h",
                               "stdio.h",
                               "stdlib.h",
                               "string.h",
                               "cuda.h",
                               "cuda_runtime.h",
                               "cuda_runtime_api.h",
                               "device_launch_parameters.h"};

std::vector<Header> headers() {
  std::vector<Header> all(kOwnHeaders.begin(), kOwnHeaders.end());
  for (const char* name : kStandIns) all.push_back({name, "#include <dwell_standard.cuh>\n"});
  all.push_back({"limits", "#include <cuda/std/limits>\nnamespace std { using cuda::std::numeric_limits; }\n"});
  all.push_back({"type_traits", "#include <cuda/std/type_traits>\nnamespace std { using namespace cuda::std; }\n"});
  return all;
}

// "-I folder" and "-D name" become one word, as NVRTC wants them.
std::vector<std::string> split_options(const std::string& text) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (const char c : text) {
    const std::string& word = words.back();
    if (c == '"') {
      quoted = !quoted;
    } else if (quoted || (c != ' ' && c != '\t' && c != '\n' && c != '\r')) {
      words.back() += c;
    } else if (!word.empty() && word != "-I" && word != "-D" && word != "-U") {
      words.emplace_back();
    }
  }
  if (quoted) fail(DWELL_ERROR_ARGUMENT, "options has a double quote that is never closed: {}", text);
  if (words.back().empty()) words.pop_back();
  for (const std::string& word : words) {
    if (!word.starts_with("-arch") && !word.starts_with("--gpu-architecture")) continue;
    fail(DWELL_ERROR_ARGUMENT, "options has {}, but dwell compiles for the context's GPU; leave it out", word);
  }
  return words;
}

// A flag for each special register that the kernel reads, and one for shared memory. If it makes calls, all the
// module's device functions count.
std::string things_used(std::string_view module, const std::string& symbol) {
  const auto body_at = [&](size_t start) { return module.substr(start, module.find("\n}", start) - start); };
  const size_t entry = module.find(".entry " + symbol + "(");
  std::string ptx(entry == std::string_view::npos ? module : body_at(entry));
  if (ptx.find("call") != std::string::npos) {
    for (size_t at = module.find(".func "); at != std::string_view::npos; at = module.find(".func ", at + 1)) {
      if (module.find('{', at) < module.find(';', at)) ptx += body_at(at);  // not a mere declaration
    }
  }
  std::string flags;
  for (const char axis : {'x', 'y', 'z'}) {
    for (const char* name : {"tid", "ctaid", "ntid"})
      flags += ptx.find(fmt::format("%{}.{}", name, axis)) != std::string_view::npos ? '1' : '0';
  }
  return flags + (ptx.find(".shared.") != std::string::npos || ptx.find(".shared::") != std::string::npos ? '1' : '0');
}

// Each code of dwell_signature.cuh is mangled as Ly, its digits, and E.
std::vector<backend::Parameter> parameters_in(const std::string& mangled) {
  std::vector<backend::Parameter> parameters;
  for (size_t at = mangled.find("Ly"); at != std::string::npos; at = mangled.find("Ly", at + 1)) {
    uint64_t code = 0;
    std::from_chars(mangled.data() + at + 2, mangled.data() + mangled.size(), code);
    parameters.push_back({.pointer = (code >> 17 & 1) != 0,
                          .constant = (code >> 16 & 1) != 0,
                          .kind = static_cast<backend::Parameter::Kind>(code & 0xFF),
                          .lanes = static_cast<int>(code >> 8 & 0xFF),
                          .bytes = static_cast<int64_t>(code >> 40),
                          .alignment = std::max<int64_t>(static_cast<int64_t>(code >> 24 & 0xFFFF), 1)});
  }
  return parameters;
}

std::string advice_for(const std::string& log) {
  const auto has = [&](const char* text) { return log.find(text) != std::string::npos; };
  if (has("kernel.cu(") && (has("<<<") || has("cudaMalloc") || has("\"iostream\"") || has("host function")))
    return "; NVRTC takes no host code, so put that inside #ifndef __CUDACC_RTC__";
  if (has("open source file")) return "; give the header's folder with -I";
  return "";
}

}  // namespace

UserSource::UserSource(std::string text, std::string name, const std::string& options)
    : text_(std::move(text)), name_(std::move(name)), options_(split_options(options)) {
  if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
  if (name_.empty()) fail(DWELL_ERROR_ARGUMENT, "name is empty; pass the name of a __global__ function");
}

std::optional<std::string> UserSource::key() const {
  const std::optional<std::string> included = included_text(text_, options_);
  if (!included) return std::nullopt;
  std::string key = join(options_, "\n") + "\n";
  for (const Header& header : headers()) key += fmt::format("{:x} ", std::hash<std::string_view>()(header.text));
  return key + '\0' + text_ + '\0' + *included;
}

Binary UserSource::compile(const Compiler& compiler) const {
  std::vector<std::string> options = options_;
  const auto given = [&](std::string_view a, std::string_view b) {
    return std::ranges::any_of(options_,
                               [&](const std::string& word) { return word.starts_with(a) || word.starts_with(b); });
  };
  if (!given("-std", "--std")) options.emplace_back("--std=c++17");
  if (!given("-default-device", "--device-as-default")) options.emplace_back("--device-as-default-execution-space");
  options.emplace_back("--pre-include=dwell_signature.cuh");
  for (const std::string& folder : compiler.include_folders()) options.push_back("-I" + folder);

  const std::string probe = fmt::format("dwell_probe::dwell_signature<decltype(dwell_probe::dwell_codes(&{}))>", name_);
  Compiler::Answer answer = compiler.run({text_, "kernel.cu", headers(), options, {name_, probe}});
  if (!answer.failure.empty()) {
    // The rest of such a log is about the probe.
    if (const size_t at = answer.log.find("__nv_name_map");
        at != std::string::npos && answer.log.find("kernel.cu(") == std::string::npos) {
      fail(DWELL_ERROR_COMPILE,
           "{} cannot compile the kernel '{}'; name must be a __global__ function that is not overloaded, with any "
           "template arguments\n{}",
           compiler.name(), name_, answer.log.substr(at, answer.log.find('\n', at) - at));
    }
    fail(DWELL_ERROR_COMPILE, "{} cannot compile the kernel '{}'{}\n{}", compiler.name(), name_, advice_for(answer.log),
         answer.log.empty() ? answer.failure : answer.log);
  }
  const std::string& symbol = answer.lowered_names.front();
  return {
      fmt::format("{}\n{}\n{}\n{}", symbol, answer.lowered_names.back(), things_used(answer.ptx, symbol), answer.log),
      std::move(answer.code)};
}

std::string UserSource::read_notes(const std::string& notes, backend::UserKernel& kernel) {
  std::istringstream lines(notes);
  std::string symbol;
  std::string signature;
  std::string flags;
  std::getline(lines, symbol);
  std::getline(lines, signature);
  std::getline(lines, flags);
  std::getline(lines, kernel.log, '\0');
  kernel.parameters = parameters_in(signature);
  kernel.uses_shared_memory = flags.back() == '1';
  for (size_t axis = 0; axis < kernel.reads.size(); ++axis)
    kernel.reads[axis] = {flags.at(3 * axis) == '1', flags.at(3 * axis + 1) == '1', flags.at(3 * axis + 2) == '1'};
  return symbol;
}

}  // namespace dwell::cuda
