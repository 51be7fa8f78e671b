// Netpbm's PBM, PGM and PPM: P and a digit, then width, height and (but for PBM) the largest value, then the samples.
// P1 to P3 hold them as text, and P4 to P6 as big-endian binary.

#include "cli/errors.h"
#include "cli/formats/format.h"
#include "cli/formats/samples.h"
#include "cli/formats/scanner.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

constexpr std::string_view kPnmBlanks = " \t\n\v\f\r";

bool is_among(std::string_view characters, int byte) {
  return characters.find(static_cast<char>(byte)) != std::string_view::npos;
}

void skip_comment(Scanner& text) {
  if (text.peek() != '#') return;
  while (text.peek() != Scanner::kEnd && !is_among("\r\n", text.peek())) text.take();
}

void skip_blanks(Scanner& text) {
  for (skip_comment(text); is_among(kPnmBlanks, text.peek()); skip_comment(text)) text.take();
}

int take_digit(Scanner& text) {
  const uint8_t byte = text.take();
  if (!is_among(kDigits, byte)) throw Error("the PNM is damaged: byte {} should be a digit", text.position() - 1);
  return byte - '0';
}

int64_t take_number(Scanner& text) {
  constexpr int64_t kLargest = 1'000'000'000'000;
  skip_blanks(text);
  int64_t value = take_digit(text);
  while (is_among(kDigits, text.peek())) {
    value = value * 10 + take_digit(text);
    if (value > kLargest) throw Error("the PNM is damaged: the number at byte {} is too large", text.position());
  }
  return value;
}

struct PnmHeader {
  PnmHeader(const File& file, int64_t start) {
    constexpr int kDeepest = 65535;
    Scanner text(file, start);
    const int kind = text.take() == 'P' ? text.take() - '0' : 0;
    if (kind < 1 || kind > 6) throw Error("the PNM is damaged: no image starts at byte {}", start);
    plain = kind <= 3;
    bitmap = kind % 3 == 1;
    const int64_t width = take_number(text);
    const int64_t height = take_number(text);
    if (!bitmap) largest = take_number(text);
    if (largest < 1 || largest > kDeepest) throw Error("the PNM's maxval is {}, not 1 to {}", largest, kDeepest);
    shape = checked_shape(largest > 255 ? Type::kU16 : Type::kU8, width, height, kind % 3 == 0 ? 3 : 1);

    skip_comment(text);
    const uint8_t blank = text.take();
    if (!is_among(kPnmBlanks, blank)) throw Error("the PNM header is damaged");

    // One blank ends the header, but programs on Windows write CRLF. Only the length tells that from a sample of 10.
    const int64_t rest = file.size().value_or(0) - text.position();
    if (blank == '\r' && text.peek() == '\n' && rest > least_bytes() &&
        (rest - 1 - least_bytes()) % (text.position() + 1 - start + least_bytes()) == 0) {
      text.take();
    }
    bytes = text.position() - start;
  }

  int64_t stored_row_bytes() const { return bitmap ? (shape.width + 7) / 8 : shape.row_bytes(); }

  // Of the samples. Exact, unless they are text.
  int64_t least_bytes() const {
    return plain ? shape.bytes() / sample_of(shape).bytes : stored_row_bytes() * shape.height;
  }

  bool operator==(const PnmHeader&) const = default;

  Shape shape;
  bool plain = false;
  bool bitmap = false;  // 1 is black
  int64_t largest = 1;
  int64_t bytes = 0;  // of the header
};

// Binary images may follow one another, as ffmpeg's image2pipe writes them.
class PnmReader final : public Reader {
 public:
  explicit PnmReader(File file) : file_(std::move(file)), header_(file_, 0) {
    const int64_t size = file_.size().value_or(0);
    require_room(size - header_.bytes, header_.least_bytes(), header_.shape);
    if (header_.plain) return;

    // Other bytes after an image are no fault. A part of a further image is a frame, which fails when it is read.
    if (Scanner(file_, image_bytes()).peek() != 'P') return;
    frames_ = size / image_bytes();
    Scanner rest(file_, frames_ * image_bytes());
    skip_blanks(rest);
    if (rest.peek() != Scanner::kEnd) ++frames_;
  }

  Shape shape() const override { return header_.shape; }
  std::optional<int64_t> frames() const override { return frames_; }

  bool read(const Place& place, Frame& frame) override {
    const int64_t start = place.position * image_bytes();
    if (start > 0 && PnmHeader(file_, start) != header_) {
      throw Error("the PNM's images have different headers; save each in a file of its own");
    }
    if (header_.plain) {
      read_plain(frame);
    } else if (header_.bitmap) {
      read_bits(start + header_.bytes, frame);
    } else {
      file_.read_exactly_at(start + header_.bytes, frame.bytes());
      swap_byte_order(frame);
    }
    return true;
  }

 private:
  int64_t image_bytes() const { return header_.bytes + header_.least_bytes(); }

  void read_plain(Frame& frame) const {
    Scanner text(file_, header_.bytes);
    const int size = sample_of(header_.shape).bytes;
    for (size_t at = 0; at < frame.bytes().size(); at += size) {
      skip_blanks(text);
      int64_t value = header_.bitmap ? take_digit(text) : take_number(text);
      if (value > header_.largest)
        throw Error("the PNM has a sample of {}, over its maxval {}", value, header_.largest);
      if (header_.bitmap) value = value == 0 ? 255 : 0;
      std::memcpy(frame.row(0) + at, &value, size);
    }
    skip_blanks(text);
    if (text.peek() == 'P' || is_among(kDigits, text.peek())) {
      throw Error("the PNM has more samples than its header's {}", text_of(header_.shape));
    }
  }

  void read_bits(int64_t offset, Frame& frame) const {
    std::vector<uint8_t> row(header_.stored_row_bytes());
    for (int64_t y = 0; y < header_.shape.height; ++y) {
      file_.read_exactly_at(offset + y * header_.stored_row_bytes(), row);
      uint8_t* out = frame.row(y);
      for (int64_t x = 0; x < header_.shape.width; ++x) out[x] = unpack(row.data(), x, 1) == 0 ? 255 : 0;
    }
  }

  File file_;
  PnmHeader header_;
  int64_t frames_ = 1;
};

std::unique_ptr<Reader> read_pnm(File file, const ReadOptions& /*options*/) {
  return std::make_unique<PnmReader>(std::move(file));
}

bool confirms_pnm(std::string_view start) {
  const size_t next = start.find_first_not_of(kPnmBlanks, 2);
  return next != std::string_view::npos && (start[next] == '#' || (next > 2 && is_among(kDigits, start[next])));
}

}  // namespace

const Format kPnm{.name = "PNM",
                  .extensions = {".pgm", ".ppm", ".pbm", ".pnm"},
                  .signatures = {"P1", "P2", "P3", "P4", "P5", "P6"},
                  .read = read_pnm,
                  .confirms = confirms_pnm};

}  // namespace dwell::cli
