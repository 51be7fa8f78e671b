#include "cli/bundle.h"

#include <filesystem>

#include "cli/errors.h"
#include "cli/formats/cells.h"
#include "cli/formats/file.h"
#include "cli/library.h"
#include "cli/text.h"

namespace dwell::cli {

bool is_bundle(const std::string& path) {
  constexpr std::string_view kStart = "\211dwell\r\n";
  if (extension_of(path) == ".dwellc") return true;
  if (std::error_code error; path == "-" || !std::filesystem::is_regular_file(path, error)) return false;
  try {
    return File::open_to_read(path).read_text(kStart.size()) == kStart;
  } catch (const Error&) {
    return false;  // whatever reads it next says why
  }
}

std::string bundle_info(const std::string& path, const char* key) {
  try {
    return text_of(dwell_bundle_info, path.c_str(), key);
  } catch (const Error& error) {
    throw FatalError("{}: {}", path, error.what());
  }
}

std::string describe_bundle(const std::string& path, bool json) {
  const auto info = [&](const char* key) { return bundle_info(path, key); };
  if (json) {
    std::string object = fmt::format(R"({{"file": {}, "format": {})", json_string(path), info("format"));
    for (const char* key : {"release", "compiler", "inputs", "architectures", "text"})
      object += fmt::format(R"(, "{}": {})", key, json_string(info(key)));
    return object + "}\n";
  }
  std::string text =
      fmt::format("{}: a bundle of format {}, from dwell {} and {}\n  inputs: {}\n  architectures: {}\n", path,
                  info("format"), info("release"), info("compiler"), info("inputs"), info("architectures"));
  for (const std::string& line : lines(info("text"))) text += fmt::format("  text: {}\n", line);
  return text;
}

}  // namespace dwell::cli
