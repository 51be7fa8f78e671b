#include "cli/formats/motion_jpeg.h"

#include <optional>

#include "cli/formats/scanner.h"

namespace dwell::cli {
namespace {

// Moves to the code of the marker that follows the next start of a picture, which coded data cannot hold. Streams put
// padding or MIME headers between pictures.
bool find_picture(Scanner& bytes) {
  constexpr uint32_t kStart = 0xFFD8FF;
  uint32_t window = 0;
  while (window != kStart && bytes.peek() != Scanner::kEnd) window = (window << 8 | bytes.take()) & 0xFFFFFF;
  return window == kStart;
}

// Goes through the segments, and so past a thumbnail inside one, to the frame header. Nothing if they have none.
std::optional<Shape> take_picture_shape(Scanner& bytes) {
  const auto take = [&] { return bytes.peek() == Scanner::kEnd ? 0 : int{bytes.take()}; };
  const auto take_word = [&] {
    const int high = take();
    return high << 8 | take();
  };
  for (int code = take(); code >= 0xC0; code = take()) {
    if (code == 0xFF) continue;  // padding
    const int length = take_word();
    if (code <= 0xCF && code != 0xC4 && code != 0xC8 && code != 0xCC) {  // those three are not frame headers
      const int bits = take();
      const int height = take_word();
      const int width = take_word();
      if (bits != 8) break;
      return Shape{Type::kU8, width, height, take()};
    }
    for (int i = 2; i < length; ++i) take();
    if (take() != 0xFF) break;
  }
  return std::nullopt;
}

// Samsung's phones list their attachments in a table at the end of the file.
bool has_samsung_trailer(const File& file) {
  std::array<uint8_t, 4> last{};
  file.read_exactly_at(file.size().value_or(0) - static_cast<int64_t>(last.size()), last);
  return last == std::array<uint8_t, 4>{'S', 'E', 'F', 'T'};
}

}  // namespace

bool is_motion_jpeg(const File& file, int64_t end, const Shape& shape, int64_t attachments) {
  constexpr int kMostUnlisted = 4;  // more make a video whose size changes
  Scanner bytes(file, end);
  for (int64_t unlisted = -attachments; find_picture(bytes);) {
    const bool adjoins = bytes.position() == end + 3;
    const std::optional<Shape> next = take_picture_shape(bytes);
    if ((!next && !adjoins) || ++unlisted <= 0) continue;
    if (!next || unlisted > kMostUnlisted || (next->channels == shape.channels && next->bytes() >= shape.bytes())) {
      return !has_samsung_trailer(file);
    }
  }
  return false;
}

}  // namespace dwell::cli
