#include "cli/source_file.h"

#include <iconv.h>

#include <filesystem>
#include <memory>

#include "cli/errors.h"
#include "cli/formats/file.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

// As Notepad's "Unicode" and PowerShell's > save it. iconv takes the byte order from the mark.
std::string from_utf16(std::string bytes, const std::string& path) {
  iconv_t opened = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(opened) == -1) {
    throw FatalError("{}: this system cannot convert UTF-16; save the file as UTF-8", path);
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  if (in_left > 0) throw UsageError("{}: the UTF-16 text is damaged at byte {}", path, bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string read_source(const std::string& path) {
  constexpr size_t kMostBytes = size_t{1} << 20;
  std::string text;
  try {
    text = File::open_to_read(path).read_text(kMostBytes + 1);
  } catch (const Error& error) {
    throw FatalError("{}: {}", path, error.what());
  }
  if (text.size() > kMostBytes) throw UsageError("{}: a pipeline or a kernel is at most {} bytes", path, kMostBytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(std::move(text), path);
  if (text.find('\0') != std::string::npos) {
    throw UsageError("{}: not UTF-8 text, nor UTF-16 with a byte-order mark; save it as UTF-8", path);
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());

  // A lone CR ends a line too, also among other line ends: taking it out would add the next line to a comment.
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r') {
      plain += text[i];
    } else if (text[i + 1] != '\n' && text[i + 1] != '\r') {
      plain += '\n';
    }
  }
  return plain;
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
