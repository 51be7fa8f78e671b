#include "cli/formats/imagej.h"

#include <cmath>
#include <numeric>

#include "cli/errors.h"
#include "cli/formats/tiff_layout.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

constexpr uint32_t kMagic = 0x494A494A;   // "IJIJ"
constexpr uint32_t kLabels = 0x6C61626C;  // "labl"

// The version that other programs than ImageJ give.
constexpr std::string_view kOtherWriter = "ImageJ=1.11a\n";

// One tag has a header and then entries, and the other the size of each. The header counts the entries of each kind.
class Labels {
 public:
  explicit Labels(const TiffDirectory& directory) : directory_(directory) {
    const uint64_t header_bytes = directory.number(kImageJTag);
    if (header_bytes < 4 || header_bytes > directory.count(kImageJValuesTag)) return;
    const std::vector<uint64_t> header = directory.numbers_at(directory.start(kImageJValuesTag), header_bytes / 4, 4);
    for (size_t i = 1; header[0] == kMagic && i + 1 < header.size() && count_ == 0; i += 2)
      (header[i] == kLabels ? count_ : first_) += header[i + 1];
    if (first_ + count_ > directory.count(kImageJTag)) count_ = 0;
  }

  // Its first line. Empty if the page has none. Pages may not fall from call to call.
  std::string of(uint64_t page) {
    constexpr uint64_t kSizesAtOnce = 4096;
    if (page >= count_) return "";
    while (passed_ < first_ + page) {
      const std::vector<uint64_t> sizes =
          directory_.numbers(kImageJTag, std::min(first_ + page - passed_, kSizesAtOnce), passed_);
      passed_bytes_ = std::accumulate(sizes.begin(), sizes.end(), passed_bytes_);
      passed_ += sizes.size();
    }
    std::string label;
    failure_of([&] {
      const std::vector<uint64_t> units = directory_.numbers_at(directory_.start(kImageJValuesTag) + passed_bytes_,
                                                                directory_.numbers(kImageJTag, 1, passed_)[0] / 2, 2);
      label = std::filesystem::path(std::u16string(units.begin(), std::ranges::find(units, '\n'))).string();
    });
    return label;
  }

  uint64_t count() const { return count_; }

 private:
  const TiffDirectory& directory_;
  uint64_t first_ = 1;
  uint64_t count_ = 0;
  uint64_t passed_ = 0;  // entries
  uint64_t passed_bytes_ = 0;
};

// A label names a channel if it is the same on the channel's first and last pages. Bio-Formats' only count the pages.
std::vector<std::string> channel_names(const TiffDirectory& directory, const Series& series) {
  Labels labels(directory);
  Labels last_labels = labels;
  const int64_t channels = series.count("c");
  if (channels > kMostChannels) return {};
  const int64_t last = series.spot("itz", series.count("itz") - 1).page;
  std::vector<std::string> names;
  for (int64_t channel = 0; channel < channels; ++channel) {
    const int64_t page = series.spot("c", channel).page;
    const bool one_each = std::cmp_equal(labels.count(), channels);
    const std::string name = labels.of(one_each ? channel : page);
    if (name.starts_with("c:") || (!one_each && name != last_labels.of(page + last))) return {};
    names.push_back(name);
  }
  return names;
}

Scale scale_of(const TiffDirectory& directory, std::string_view text, bool has_slices) {
  const auto number = [&](std::string_view key) { return parse_number<double>(imagej_value(text, key)).value_or(0); };
  const auto unit = [&](std::string_view key) { return unit_named(imagej_value(text, key)); };
  const bool says_unit = !imagej_value(text, "unit").empty();
  Scale scale = says_unit && unit("unit").empty() ? Scale{} : scale_by_resolution(directory, unit("unit"));
  const auto length = [&](double size, std::string_view key) {
    return unit(key).empty() ? size : Scale{.x = size, .unit = unit(key)}.in(scale.unit).x;
  };

  // ImageJ itself leaves out a spacing of 1.
  const bool implied =
      has_slices && says_unit && !text.starts_with(kOtherWriter) && imagej_value(text, "spacing").empty();
  scale.y = length(scale.y, "yunit");
  scale.z = length(implied ? 1 : std::abs(number("spacing")), "zunit");
  const std::string_view time_unit = imagej_value(text, "tunit");
  scale.seconds = number("finterval") * (time_unit.empty() ? 1 : seconds_in(time_unit));
  return scale;
}

}  // namespace

std::vector<Series> imagej_series(TiffPages& pages) {
  if (pages.head().stack.kind != StackDescription::Kind::kImageJ) return {};
  const std::string& text = pages.head().stack_text;
  const TiffDirectory& directory = pages.head().directory;

  // The order starts with the fastest axis.
  std::string letters = lower_case(std::string(imagej_value(text, "order")));
  if (letters.starts_with("xy")) letters = letters.substr(2, 3);
  if (!std::ranges::is_permutation(letters, std::string_view("czt"))) letters = "czt";
  std::ranges::reverse(letters);

  // Bio-Formats counts the samples of a pixel as channels.
  const auto count = [&](char axis) {
    return imagej_count(text, axis == 'c' ? "channels" : (axis == 'z' ? "slices" : "frames"));
  };
  const bool in_page =
      count('c') == pages.shape().channels && product_of(std::array{count('z'), count('t')}) == pages.count();
  std::vector<int64_t> lengths;
  for (const char axis : letters) lengths.push_back(axis == 'c' && in_page ? 1 : count(axis));
  const int64_t described = product_of(lengths);
  const bool fits = described > 0 && pages.count() % described == 0;
  if (!fits) pages.note_unfit();
  lengths.insert(lengths.begin(), fits ? pages.count() / described : pages.count());

  Series series(fits ? 'i' + letters : "i", lengths);
  series.channel_names = channel_names(directory, series);
  if (in_page && count('c') > 1 && directory.number(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
    series.axes.push_back({'c', count('c'), Axis::Along::kSamples});
  series.scale = scale_of(directory, text, series.has('z'));
  return {series};
}

bool imagej_has(Type type) {
  return type == Type::kU8 || type == Type::kU16 || type == Type::kI16 || type == Type::kF32;
}

bool imagej_opens(const Block& block) {
  if (block.samples == 1) return imagej_has(block.shape.type);
  if (block.shape.type == Type::kU16) return block.samples == 3 && block.planes() == 1;
  return block.shape.type == Type::kU8 && (block.samples == 3 || (block.samples == 4 && block.metadata.alpha));
}

std::string imagej_description(const Block& block) {
  const int64_t channels = block.planes_per_frame();
  const int64_t frames = block.had('t') || channels > 1 || block.slices > 1 ? block.times : 1;
  std::string text = fmt::format("{}images={}\n", kOtherWriter, block.planes());
  int axes = 0;
  for (const auto& [key, length] : {std::pair{"channels", channels}, {"slices", block.slices}, {"frames", frames}}) {
    if (length == 1) continue;
    text += fmt::format("{}={}\n", key, length);
    ++axes;
  }
  if (axes > 1 || channels > 1) text += "hyperstack=true\n";

  // A composite has at most seven colours.
  if (channels > 1 && block.samples == 1) text += channels <= 7 ? "mode=composite\n" : "mode=grayscale\n";
  const Scale& scale = block.metadata.scale;
  if (scale.x > 0) text += fmt::format("unit={}\n", scale.unit);
  if (scale.x > 0 && scale.z > 0) text += fmt::format("spacing={}\n", scale.z);
  if (scale.seconds > 0) text += fmt::format("finterval={}\n", scale.seconds);
  return text;
}

ImageJLabels::ImageJLabels(const Block& block) {
  if (block.samples > 1 || block.channel_names().empty()) return;
  const std::array words{kMagic, kLabels, static_cast<uint32_t>(block.planes())};
  header.assign(reinterpret_cast<const char*>(words.data()), sizeof words);
  for (const std::string& name : block.channel_names()) {
    const std::u16string units = std::filesystem::path(name).u16string();
    sizes.push_back(2 * std::ssize(units));
    bytes.append(reinterpret_cast<const char*>(units.data()), sizes.back());
  }
}

}  // namespace dwell::cli
