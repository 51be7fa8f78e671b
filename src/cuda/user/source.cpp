#include "cuda/user/source.h"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "cuda/user/accesses.h"
#include "cuda/user/includes.h"
#include "cuda/user/names.h"
#include "cuda/user/scanning.h"
#include "cuda/user/threads.h"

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

// NVRTC takes no PTX, but passes inline assembly on as it is, so the module goes between the halves of an empty
// kernel. Unlike the driver's compiler, that gives a cubin for the cache, and works where NVRTC is newer than the
// driver. Nothing if it is refused, as when a kernel has no room for more parameters.
std::optional<std::string> assembled(const Compiler& compiler, const std::string& ptx,
                                     const std::vector<std::string>& users_options) {
  std::vector<std::string> options;
  for (const std::string& option : users_options) {
    if (option.starts_with("-include") || option.starts_with("--pre-include")) continue;
    options.push_back(option == "-lineinfo" || option == "--generate-line-info" ? "--ptxas-options=-lineinfo" : option);
  }
  const std::string source = fmt::format(
      "extern \"C\" __global__ void dwell_head() {{ asm volatile(R\"dwell(ret;\n}}{}\n.entry "
      "dwell_tail()\n{{\n)dwell\"); }}",
      ptx.substr(ptx.find('\n', ptx.find(".address_size"))));
  Compiler::Answer answer = compiler.run({source, "forms.cu", {}, options, {"dwell_head"}});
  if (!answer.failure.empty()) return std::nullopt;
  return std::move(answer.code);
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

UserSource::UserSource(std::string text, std::string name, const std::string& options, std::vector<EntryForm> forms)
    : text_(std::move(text)), name_(std::move(name)), options_(split_options(options)), forms_(std::move(forms)) {
  if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
  if (name_.empty()) fail(DWELL_ERROR_ARGUMENT, "name is empty; pass the name of a __global__ function");
}

std::optional<std::string> UserSource::key() const {
  const std::optional<std::string> included = included_text(text_, options_);
  if (!included) return std::nullopt;
  std::string key = join(options_, "\n") + "\n";
  for (const EntryForm form : forms_) key += form.symbol(" ");
  for (const Header& header : headers()) key += Digest::of(header.text).hex();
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
  const std::string ptx = answer.ptx.substr(0, answer.ptx.find('\0'));
  const std::string entries = entries_for(ptx, forms_);
  std::optional<std::string> code = entries.empty() ? std::nullopt : assembled(compiler, ptx + entries, options_);
  const std::vector<std::string> names =
      parameter_names(text_ + "\n" + included_text(text_, options_).value_or(""), name_);
  return {fmt::format("{}\n{}\n{}\n{}\f{}", answer.lowered_names.front(), answer.lowered_names.back(), join(names, ","),
                      ptx, answer.log),
          code ? std::move(*code) : std::move(answer.code)};
}

std::string UserSource::read_notes(const std::string& notes, backend::UserKernel& kernel) {
  std::istringstream lines(notes);
  std::string symbol;
  std::string signature;
  std::string names;
  std::string ptx;
  std::getline(lines, symbol);
  std::getline(lines, signature);
  std::getline(lines, names);
  std::getline(lines, ptx, '\f');
  std::getline(lines, kernel.log, '\0');
  kernel.parameters = parameters_in(signature);
  if (const std::vector<std::string_view> each = comma_separated(names); each.size() == kernel.parameters.size()) {
    for (size_t index = 0; index < each.size(); ++index) kernel.parameters[index].name = each[index];
  }
  const ptx::Module module(std::move(ptx));
  const ptx::Function* entry = module.find(symbol);
  if (entry == nullptr) fail(DWELL_ERROR_COMPILE, "the kernel '{}' is declared, but not defined", kernel.name);
  kernel.use = thread_use(module, *entry);
  learn_accesses(module, *entry, kernel);
  return symbol;
}

}  // namespace dwell::cuda
