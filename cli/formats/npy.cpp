// NumPy's .npy: a signature, a version, the length of a Python dictionary, the dictionary, then the samples.

#include "cli/formats/npy.h"

#include <vector>

#include "cli/errors.h"
#include "cli/formats/raw.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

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

std::vector<int64_t> parse_lengths(std::string_view dictionary) {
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

// Release 0.1.0 left no comment on a sequence of the tables that `objects` gives. A row of one starts with its label,
// from 1, and ends with the highest label. A table without objects is all 0.
bool are_object_tables(const File& file, const PackedFrames& layout, const std::vector<int64_t>& lengths) {
  using Row = std::array<double, 10>;
  const int64_t rows = (file.size().value_or(0) - layout.offset) / int64_t{sizeof(Row)};
  if (layout.shape.type != Type::kF64 || lengths.size() != 3 || lengths[2] != std::ssize(Row()) ||
      lengths[0] > rows / lengths[1]) {
    return false;
  }
  const auto row = [&](int64_t table, int64_t label) {
    std::array<uint8_t, sizeof(Row)> bytes{};
    file.read_exactly_at(layout.offset + (table * lengths[1] + label - 1) * std::ssize(bytes), bytes);
    return std::bit_cast<Row>(bytes);
  };
  for (int64_t table = 0; table < lengths[0]; ++table) {
    const Row first = row(table, 1);
    if (first.front() == 0 && first.back() == 0) continue;
    if (first.front() != 1 || !(first.back() >= 1)) return false;
    const double label = std::min(first.back(), static_cast<double>(lengths[1]));
    const Row last = row(table, static_cast<int64_t>(label));
    if (last.front() != label || last.back() != first.back()) return false;
    return label > 1 || row(table, lengths[1]).back() == 0;
  }
  return false;
}

// By --axes, or the comment that dwell leaves, or the shape, or the content.
std::string letters_for(const File& file, const PackedFrames& layout, std::string_view dictionary,
                        const std::vector<int64_t>& lengths, const std::string& given) {
  const size_t comment = dictionary.rfind(kNpyAxesComment);
  std::string letters = given;
  if (letters.empty() && comment != std::string_view::npos) {
    const std::string_view rest = dictionary.substr(comment + kNpyAxesComment.size());
    letters = rest.substr(0, rest.find_first_of(" \n"));
    if (!are_axes(letters) || letters.size() != lengths.size()) throw_damaged();
  }
  if (letters.empty()) letters = guess_npy_axes(lengths);
  if (letters.empty() && are_object_tables(file, layout, lengths)) letters = "iyx";
  if (letters.size() == std::max<size_t>(lengths.size(), 1)) return letters;
  if (!given.empty())
    throw Error("--axes {} does not fit the array of {}; give a letter for each axis", given, npy_shape(lengths));
  const std::string_view choices =
      lengths.size() == 3   ? "--axes yxc if the last are channels, or tyx or zyx if the first are frames or slices"
      : lengths.size() == 4 ? "--axes, such as tzyx, zcyx or tyxc"
                            : "--axes, such as tzcyx";
  throw Error("the shape {} does not tell which axis is which; add {}", npy_shape(lengths), choices);
}

// Its pages are its last two axes, or three if those are an image of whole pixels.
Series series_of(const std::string& letters, std::vector<int64_t> lengths, Type type, bool fortran) {
  using Along = Axis::Along;
  if (lengths.empty()) lengths = {1};
  if (product_of(lengths) == 0) throw Error("the array of {} is too large", npy_shape(lengths));
  Series series;
  for (size_t i = 0; i < letters.size(); ++i) series.axes.push_back({letters[i], lengths[i]});
  auto axis = series.axes.rbegin();
  const auto take = [&](Along along) {
    if (axis == series.axes.rend()) return int64_t{1};
    axis->along = along;
    return (axis++)->length;
  };
  const int64_t channels = letters.ends_with("xc") || letters.ends_with("xs") ? take(Along::kSamples) : 1;
  const int64_t width = take(Along::kColumns);
  series.page = checked_shape(type, width, take(Along::kRows), channels);
  if (fortran) std::ranges::reverse(series.axes);
  series.number_pages();
  if (fortran) std::ranges::reverse(series.axes);
  return series;
}

class NpyReader final : public Reader {
 public:
  NpyReader(std::unique_ptr<Reader> pages, Series series)
      : pages_(std::move(pages)), series_(std::make_shared<Series>(std::move(series))) {}

  Shape shape() const override { return pages_->shape(); }
  std::optional<int64_t> frames() const override { return pages_->frames(); }
  Layout layout() const override { return {{series_}, {}}; }
  bool read(const Place& place, Frame& frame) override { return pages_->read(place, frame); }

 private:
  std::unique_ptr<Reader> pages_;
  std::shared_ptr<const Series> series_;
};

// Only its type is set, and how that is stored.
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
  return {.shape = {*type}, .big_endian = dtype[0] == '>', .boolean = boolean};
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
    if (!kNpySignature.starts_with(next.substr(0, kNpySignature.size()))) {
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

std::unique_ptr<Reader> read_npy(File file, const ReadOptions& options) {
  constexpr uint32_t kLongestDictionary = 1 << 20;
  std::array<uint8_t, 8> start{};
  file.read_exactly(start);
  const int version = start[kNpySignature.size()];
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
  const std::vector<int64_t> lengths = parse_lengths(dictionary);
  layout.offset = static_cast<int64_t>(start.size() + length_size + length);
  const std::string letters = letters_for(file, layout, dictionary, lengths, options.axes);
  Series series = series_of(letters, lengths, layout.shape.type, fortran);
  series.boolean = layout.boolean;
  layout.shape = series.page;
  layout.frames = series.pages();
  const int64_t held = std::max<int64_t>(file.size().value_or(0) - layout.offset, 0);
  if (held / layout.shape.bytes() < layout.frames) {
    throw Error("the file is cut short: its header promises {} of {} bytes, but {} bytes follow",
                counted(layout.frames, "frame"), layout.shape.bytes(), held);
  }
  add_appended_arrays(file, fortran, layout);
  if (const int64_t arrays = layout.frames / layout.group; arrays > 1) {
    Axis& first = series.axes.front();
    if (first.along == Axis::Along::kPages && series.time_letters().front() == first.letter) {
      first.length *= arrays;
    } else {
      series.axes.insert(series.axes.begin(), {'i', arrays, Axis::Along::kPages, layout.group});
    }
  }
  return std::make_unique<NpyReader>((fortran ? read_fortran : read_packed)(std::move(file), layout),
                                     std::move(series));
}

}  // namespace

std::string guess_npy_axes(std::span<const int64_t> lengths) {
  constexpr int64_t kMostColours = 4;
  constexpr int64_t kNarrow = 64;
  if (lengths.size() < 3) return lengths.size() == 2 ? "yx" : "x";
  if (lengths.size() <= 4 && lengths.back() <= kMostColours) return lengths.size() == 3 ? "yxc" : "iyxc";
  if (lengths.size() > 3) return "";

  // A short last axis may be channels or slices as well as columns.
  const bool is_short = lengths[2] <= std::min(lengths[0], lengths[1]) / 2;
  return is_short && (lengths[2] <= kNarrow || lengths[0] == lengths[1]) ? "" : "iyx";
}

std::string npy_shape(std::span<const int64_t> lengths) {
  std::vector<std::string> numbers;
  for (const int64_t length : lengths) numbers.push_back(std::to_string(length));
  return fmt::format("({}{})", joined(numbers, ", "), lengths.size() == 1 ? "," : "");
}

const Format kNpy{"NPY", {".npy"}, {kNpySignature}, Holds::kEqualFrames, false, read_npy, write_npy};

}  // namespace dwell::cli
