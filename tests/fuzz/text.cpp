// Any text is refused with a message, or is a matrix or a raw layout that stays the same when it is printed and read.
#include <algorithm>

#include "cli/errors.h"
#include "cli/formats/raw.h"
#include "cli/text.h"
#include "tests/fuzz/memory_file.h"

namespace dwell::cli {
namespace {

std::string printed_matrix(std::string_view text) {
  const Frame numbers = kMatrix.read(file_with(text), {})->read_first();
  std::string printed;
  for (int64_t i = 0; i < numbers.shape().width * numbers.shape().height; ++i) {
    printed += fmt::format("{}{:.17e}", i % numbers.shape().width == 0 ? '\n' : '\t', numbers.sample(i));
  }
  return printed;
}

void try_matrix(std::string_view text) {
  std::string printed;
  try {
    printed = printed_matrix(text);
  } catch (const Error&) {
    return;
  }
  if (printed.find_first_of(kDigits) == std::string::npos) return;  // only NaN or infinity
  require(printed_matrix(printed) == printed, "A matrix changes when it is printed and read.");
}

// The first line is the layout of the rest.
void try_layout(std::string_view text) {
  const size_t end = std::min(text.find('\n'), text.size());
  try {
    const RawLayout layout = parse_raw_layout("", std::string(text.substr(0, end)));
    require(text_of(parse_raw_layout("", text_of(layout))) == text_of(layout),
            "A layout changes when it is printed and read.");
    const std::string_view bytes = text.substr(std::min(end + 1, text.size()));
    const Frame from_file = read_raw(file_with(bytes), layout)->read_first();
    const Frame from_pipe = read_raw_stream(file_with(bytes), layout)->read_first();
    require(std::ranges::equal(from_file.bytes(), from_pipe.bytes()), "A file and a stream give different frames.");
  } catch (const Error&) {
    // As it should be, for most.
  }
}

}  // namespace
}  // namespace dwell::cli

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  dwell::cli::try_matrix(text);
  dwell::cli::try_layout(text);
  return 0;
}
