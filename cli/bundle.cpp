#include "cli/bundle.h"

#include <filesystem>

#include "cli/errors.h"
#include "cli/formats/cells.h"
#include "cli/formats/file.h"
#include "cli/library_errors.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

constexpr std::string_view kBundleStart = "\211dwell\r\n";

}  // namespace

bool is_bundle(const std::string& path) {
  if (extension_of(path) == ".dwellc") return true;
  if (std::error_code error; path == "-" || !std::filesystem::is_regular_file(path, error)) return false;
  try {
    return File::open_to_read(path).read_text(kBundleStart.size()) == kBundleStart;
  } catch (const Error&) {
    return false;  // whatever reads it next says why
  }
}

BundleFile::BundleFile(std::string path) : path_(std::move(path)) {
  std::error_code problem;
  const uintmax_t size = std::filesystem::file_size(path_, problem);
  if (problem) throw FatalError("{0}: cannot read the bundle {0}: {1}", path_, problem.message());
  try {
    const File file = File::open_to_read(path_);
    bytes_ = file.read_text(kBundleStart.size());
    if (bytes_ == kBundleStart) bytes_ += file.read_text(size);  // another kind of file may be huge
  } catch (const Error& error) {
    throw FatalError("{0}: cannot read the bundle {0}: {1}", path_, error.what());
  }
}

std::string BundleFile::info(const char* key) const {
  try {
    return bundle_info(bytes_.data(), bytes_.size(), key);
  } catch (const dwell::Error& error) {
    throw FatalError("{}: {}", path_, message_of(error));
  }
}

dwell::Pipeline BundleFile::load(const Context& context) const {
  return dwell::Pipeline::load(context, bytes_.data(), bytes_.size());
}

std::string BundleFile::describe(bool json) const {
  if (json) {
    std::string object = fmt::format(R"({{"file": {}, "format": {})", json_string(path_), info("format"));
    for (const char* key : {"release", "compiler", "inputs", "architectures", "text"})
      object += fmt::format(R"(, "{}": {})", key, json_string(info(key)));
    return object + "}\n";
  }
  std::string text =
      fmt::format("{}: a bundle of format {}, from dwell {} and {}\n  inputs: {}\n  architectures: {}\n", path_,
                  info("format"), info("release"), info("compiler"), info("inputs"), info("architectures"));
  for (const std::string& line : lines(info("text"))) text += fmt::format("  text: {}\n", line);
  return text;
}

}  // namespace dwell::cli
