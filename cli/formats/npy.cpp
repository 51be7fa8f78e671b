// NumPy's .npy: a signature, a version, the length of a Python dictionary, the dictionary, then the samples.

#include <vector>

#include "cli/errors.h"
#include "cli/formats/raw.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

constexpr std::string_view kSignature = "\x93NUMPY";

// A 3-D array could be one colour frame or a stack of grey ones. A last axis up to this long is channels.
constexpr int64_t kMostChannels = 4;

[[noreturn]] void throw_damaged() { throw Error("the NPY header is damaged"); }

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

// The rest of the dictionary from the value of `key` on.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) throw_damaged();
  return trimmed(dictionary.substr(colon + 1));
}

std::string_view enclosed(std::string_view text, char open, char close) {
  const size_t end = text.find(close, 1);
  if (!text.starts_with(open) || end == std::string_view::npos) throw_damaged();
  return text.substr(1, end - 1);
}

std::vector<int64_t> parse_axes(std::string_view dictionary) {
  std::vector<int64_t> axes;
  for (const std::string_view part : split(enclosed(value_of(dictionary, "shape"), '(', ')'), ',')) {
    std::string_view digits = trimmed(part);
    if (digits.ends_with('L')) digits.remove_suffix(1);  // Python 2
    if (digits.empty()) continue;
    const std::optional<int64_t> length = parse_number<int64_t>(digits);
    if (!length || *length < 0) throw_damaged();
    if (*length == 0) throw Error("the array is empty");
    axes.push_back(*length);
  }
  return axes;
}

// As frames, height, width, channels.
std::vector<int64_t> four_axes(std::vector<int64_t> axes) {
  if (axes.size() > 4) throw Error("the array has {} dimensions; dwell reads up to 4", axes.size());
  if (axes.size() < 3 || (axes.size() == 3 && axes.back() > kMostChannels)) axes.push_back(1);
  axes.insert(axes.begin(), 4 - axes.size(), 1);
  return axes;
}

PackedFrames parse_dictionary(std::string_view dictionary) {
  const std::string_view value = value_of(dictionary, "descr");
  const char quote = value.starts_with('"') ? '"' : '\'';
  const std::string_view dtype = value.starts_with('[') ? "a structure" : enclosed(value, quote, quote);
  const bool boolean = dtype.size() == 3 && dtype.ends_with("b1");
  const std::optional<Type> type =
      dtype.size() == 3 ? find_type(boolean ? 'u' : dtype[1], dtype[2] - '0') : std::nullopt;
  if (!type) {
    throw Error("the array's dtype is {}; save it as float64, or as int64 if that holds every value", dtype);
  }
  const std::vector<int64_t> axes = four_axes(parse_axes(dictionary));
  return {.shape = checked_shape(*type, axes[2], axes[1], axes[3]),
          .frames = axes[0],
          .big_endian = dtype[0] == '>',
          .boolean = boolean};
}

// numpy.save appends to an open file, each array with a header of its own. `layout` is that of the first.
void add_appended_arrays(const File& file, bool fortran, PackedFrames& layout) {
  const int64_t size = file.size().value_or(0);
  const int64_t array_bytes = layout.offset + layout.frames * layout.shape.bytes();
  file.seek(0);
  const std::string header = file.read_text(layout.offset);
  layout.group = layout.frames;
  layout.gap_bytes = layout.offset;
  for (int64_t at = array_bytes; at < size; at += array_bytes) {
    file.seek(at);
    const std::string next = file.read_text(header.size());
    if (!kSignature.starts_with(next.substr(0, kSignature.size()))) {
      if (size - at < layout.shape.bytes()) return;
      throw Error("the file is unfinished or damaged: its header promises {}, but {} more bytes follow",
                  counted(layout.frames, "frame"), size - at);
    }
    if (fortran || !header.starts_with(next)) {
      throw Error(
          "the file holds several arrays, not all of one shape and type in C order; save each in a file of its own");
    }
    if (size - at < array_bytes)
      throw Error("the file is cut short: the last of its arrays lacks {} bytes", array_bytes - (size - at));
    layout.frames += layout.group;
  }
}

std::unique_ptr<Reader> read_npy(File file, const ReadOptions& /*options*/) {
  constexpr uint32_t kLongestDictionary = 1 << 20;
  std::array<uint8_t, 8> start{};
  file.read_exactly(start);
  const int version = start[kSignature.size()];
  if (version < 1 || version > 3) throw Error("NPY version {} is not supported", version);

  std::array<uint8_t, 4> length_bytes{};
  const size_t length_size = version == 1 ? 2 : 4;
  file.read_exactly({length_bytes.data(), length_size});
  const auto length = std::bit_cast<uint32_t>(length_bytes);
  if (length > kLongestDictionary) throw_damaged();

  const std::string dictionary = file.read_text(length);
  PackedFrames layout = parse_dictionary(dictionary);
  const bool fortran = value_of(dictionary, "fortran_order").starts_with("True");
  if (!fortran && !value_of(dictionary, "fortran_order").starts_with("False")) throw_damaged();
  layout.offset = static_cast<int64_t>(start.size() + length_size + length);
  const int64_t held = std::max<int64_t>(file.size().value_or(0) - layout.offset, 0);
  if (held / layout.shape.bytes() < layout.frames) {
    throw Error("the file is cut short: its header promises {} of {} bytes, but {} bytes follow",
                counted(layout.frames, "frame"), layout.shape.bytes(), held);
  }
  add_appended_arrays(file, fortran, layout);
  return (fortran ? read_fortran : read_packed)(std::move(file), layout);
}

// The header has a fixed size and is written last, when the count of frames is known.
class NpyWriter final : public Writer {
 public:
  explicit NpyWriter(const File& file) : file_(file) { file_.seek(kHeaderBytes); }

  void write(const Frame& frame) override {
    file_.write(frame.bytes());
    shape_ = frame.shape();
    ++frames_;
  }

  void forget(int64_t count) override { frames_ -= count; }

  void finish() override {
    constexpr int kDictionaryBytes = kHeaderBytes - 10;
    const SampleType& type = sample_of(shape_);
    const std::string dictionary = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                               type.bytes == 1 ? '|' : '<', type.kind, type.bytes, axes());
    std::string header(kSignature);
    header += {1, 0, kDictionaryBytes, 0};
    header += dictionary;
    header.resize(kHeaderBytes - 1, ' ');
    header += '\n';
    file_.seek(0);
    file_.write({reinterpret_cast<const uint8_t*>(header.data()), header.size()});
  }

 private:
  static constexpr int kHeaderBytes = 128;

  // The fewest axes that four_axes reads back as the same frames.
  std::string axes() const {
    std::string text = fmt::format("{}, {}", shape_.height, shape_.width);
    if (frames_ > 1) text = fmt::format("{}, {}", frames_, text);
    if (shape_.channels > 1 || (frames_ > 1 && shape_.width <= kMostChannels)) {
      text += fmt::format(", {}", shape_.channels);
    }
    return text;
  }

  const File& file_;
  Shape shape_;
  int64_t frames_ = 0;
};

std::unique_ptr<Writer> write_npy(const File& file) { return std::make_unique<NpyWriter>(file); }

}  // namespace

const Format kNpy{"NPY", {".npy"}, {kSignature}, Holds::kEqualFrames, false, read_npy, write_npy};

}  // namespace dwell::cli
