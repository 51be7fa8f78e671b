#include "cli/source_file.h"

#include <filesystem>

#include "cli/errors.h"
#include "cli/formats/text_file.h"
#include "cli/text.h"

namespace dwell::cli {

std::string read_source(const std::string& path) {
  constexpr int64_t kMostBytes = 1 << 20;
  try {
    return read_text_file(File::open_to_read(path), kMostBytes);
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", path, error.what());
  } catch (const Error& error) {
    throw FatalError("{}: {}", path, error.what());
  }
}

std::string read_pipeline(const std::string& path) {
  const std::string text = read_source(path);
  std::error_code not_a_file;
  const std::filesystem::path folder = std::filesystem::canonical(path, not_a_file).parent_path();
  // Outside comments, quotes stand only round such paths.
  std::string moved;
  size_t copied = 0;
  for (size_t at = text.find_first_of("#\""); at != std::string::npos; at = text.find_first_of("#\"", at + 1)) {
    const size_t end = text.find_first_of(text[at] == '#' ? "\n" : "\"\n", at + 1);
    if (end == std::string::npos) break;
    if (text[end] == '"' && lower_case(text.substr(at, end - at)).ends_with(".dwell")) {
      moved += text.substr(copied, at + 1 - copied) + (folder / text.substr(at + 1, end - at - 1)).string();
      copied = end;
    }
    at = end;
  }
  return moved + text.substr(copied);
}

}  // namespace dwell::cli
