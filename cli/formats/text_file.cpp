#include "cli/formats/text_file.h"

#include <iconv.h>

#include <memory>

#include "cli/errors.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

// As Notepad's and Excel's "Unicode" and PowerShell's > save it. iconv takes the byte order from the mark.
std::string from_utf16(std::string bytes) {
  iconv_t opened = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(opened) == -1)
    throw Error("this system cannot convert UTF-16; save the file as UTF-8");
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  if (in_left > 0) throw UsageError("the UTF-16 text is damaged at byte {}", bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string read_text_file(const File& file, int64_t most_bytes) {
  std::string text = file.read_text(std::min(file.size().value_or(most_bytes), most_bytes) + 1);
  if (std::ssize(text) > most_bytes) throw UsageError("such a text file is at most {} bytes", most_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(std::move(text));
  if (text.find('\0') != std::string::npos) {
    throw UsageError("not UTF-8 text, nor UTF-16 with a byte-order mark; save it as UTF-8");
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

}  // namespace dwell::cli
