#include "cli/formats/stack_reader.h"

#include <algorithm>
#include <limits>

#include "cli/errors.h"
#include "cli/formats/strided.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

void rename_axes(Series& series, const ReadOptions& options) {
  std::string letters = options.axes;
  const std::string own = series.letters();

  // A picture's samples need no letter, and can only be channels.
  if (own.ends_with('s') && !letters.ends_with('s'))
    letters = letters.substr(0, letters.size() - (letters.ends_with('c') ? 1 : 0)) + 's';
  if (letters.size() != own.size()) {
    if (options.takes_pages()) return;
    throw Error("--axes {} does not fit the file, whose axes are {}; give a letter for each", options.axes,
                text_of(series));
  }
  for (size_t i = 0; i < own.size(); ++i) series.axes[i].letter = letters[i];

  // What was known of an axis does not hold for another.
  const auto stays = [&](char letter) { return own.find(letter) == letters.find(letter); };
  if (!stays('x') || !stays('y')) series.scale.x = series.scale.y = 0;
  if (!stays('z') && own.find('z') != std::string::npos) series.scale.z = 0;
  if (!stays('c')) series.channel_names.clear();
  series.scale = series.scale.checked();
}

// Pages may share their bytes, so the file's length does not bound this. Within it, no product of axes overflows.
int64_t checked_bytes(const Series& series, int64_t most) {
  if (series.pages() > most / series.page.bytes() / series.arrays)
    throw Error("a stack of {} of {} is too large", counted(series.arrays * series.pages(), "page"),
                text_of(series.page));
  return series.arrays * series.pages() * series.page.bytes();
}

int64_t find_channel(const Series& series, const std::string& word) {
  const std::optional<int64_t> number = parse_number<int64_t>(word);
  if (number && *number >= 0 && *number < series.channels()) return *number;
  const std::vector<std::string>& names = series.channel_names;
  const bool exact = std::ranges::count(names, word) > 0;
  const auto matches = [&](const std::string& name) {
    return exact ? name == word : lower_case(name) == lower_case(word);
  };
  const int64_t count = std::ranges::count_if(names, matches);
  if (count == 1) return std::ranges::find_if(names, matches) - names.begin();
  if (count > 1) throw Error("--channel {}: {} channels have that name; give its number, from 0", word, count);
  throw Error("--channel {}: the file has {}, counted from 0{}", word, counted(series.channels(), "channel"),
              names.empty() ? "" : ": " + joined(names, ", "));
}

// Where one plane of a frame, or the part of it that a page holds, comes from.
struct Piece {
  Spot from;
  int64_t to;  // in samples
};

// What a frame is made of.
struct Assembly {
  std::vector<Piece> pieces;  // by their pages
  std::vector<Place> pages;   // each once
  bool whole = false;         // each page is a slice as it is
};

class StackReader final : public Reader {
 public:
  StackReader(std::unique_ptr<Reader> pages, Layout layout, const ReadOptions& options)
      : pages_(std::move(pages)), volumes_(options.volumes), layout_{{}, std::move(layout.sisters)} {
    int64_t positions = 0;
    int64_t room = kMostArrayBytes;
    for (const auto& stored : layout.series) {
      if (pages_->frames()) room -= checked_bytes(*stored, room);
      auto series = std::make_shared<Series>(*stored);
      if (!options.axes.empty()) rename_axes(*series, options);
      Part& part = parts_.emplace_back(Part{series, frames_, {}});
      series->first_position = positions;
      for (const std::string& word : options.channels) part.channels.push_back(find_channel(*series, word));
      if (!part.channels.empty() && !series->channel_names.empty()) {
        std::vector<std::string> names;
        for (const int64_t channel : part.channels) names.push_back(series->channel_names[channel]);
        series->channel_names = std::move(names);
      }
      frames_ += series->positions() * series->frames(volumes_);
      positions += series->positions();
      layout_.series.push_back(std::move(series));
    }
    shape_ = shape_of_frames(*parts_.front().series, parts_.front());

    // tifffile takes the first axis of any array for channels, unless it is told otherwise.
    constexpr int kUsualChannels = 8;
    const Series& first = *parts_.front().series;
    if (!options.axes.empty()) return;
    if (first.letters() == "cyx" && first.channel_names.empty() && shape_.channels > kUsualChannels)
      doubt_ = "all its pages are marked as channels; if they are times or slices, add --axes tyx or zyx";
    if (!first.has('t') && std::ranges::count(first.letters(), 'i') > 1) {
      doubt_ = fmt::format("its axes are {}, and those without a name are taken as one sequence; name them with --axes",
                           text_of(first));
    }
  }

  Shape shape() const override { return shape_; }
  Metadata metadata() const override { return metadata_of(pages_->metadata(), parts_.front().series, parts_.front()); }
  std::optional<int64_t> frames() const override { return pages_->frames() ? std::optional(frames_) : std::nullopt; }
  Layout layout() const override { return layout_; }
  void interrupt() override { pages_->interrupt(); }

  std::vector<std::string> notes() const override {
    std::vector<std::string> notes = pages_->notes();
    if (!doubt_.empty()) notes.push_back(doubt_);
    return notes;
  }

  Place find(int64_t index) override {
    const Part& part = *std::prev(std::ranges::upper_bound(parts_, index, {}, &Part::first_frame));
    std::shared_ptr<const Series> series = part.series;
    const int64_t each = series->frames(volumes_);
    const int64_t position = (index - part.first_frame) / each;
    const int64_t number = (index - part.first_frame) % each;
    const int64_t slices = volumes_ ? 1 : series->count("z");
    const Spot origin = Spot{series->first_page + position / series->array_positions() * series->pages()} +
                        series->spot(series->position_letters(), position % series->array_positions()) +
                        series->spot(series->time_letters(), number / slices) + series->spot("z", number % slices);

    auto assembly = std::make_shared<Assembly>();
    assembly->pages.push_back(pages_->find(origin.page + first_page_of_channels(*series, part)));
    if (assembly->pages.front().shape != series->page)
      series = for_other_page(*series, assembly->pages.front().shape, part);
    Place place{shape_of_frames(*series, part), index, metadata_of(assembly->pages.front().metadata, series, part)};
    place.metadata.at = {series->first_position + position, number / slices,
                         volumes_ || !series->has('z') ? std::nullopt : std::optional(number % slices)};
    place.followers = each - 1 - number;
    cut(*series, part, origin, place.shape, *assembly);
    place.decoded = std::move(assembly);
    return place;
  }

  bool read(const Place& place, Frame& frame) override {
    const Assembly& assembly = *static_cast<const Assembly*>(place.decoded.get());
    const Series& series = *place.metadata.series;
    const Shape& shape = frame.shape();
    const int size = sample_of(shape).bytes;
    const auto within_page = [&](std::string_view axis) { return series.spot(axis, 1).sample; };
    const int64_t across = within_page("x");
    const int64_t down = within_page("y");

    std::optional<Frame> own;
    auto piece = assembly.pieces.begin();
    for (const Place& page : assembly.pages) {
      if (assembly.whole) {
        Frame slice(page.shape, frame.row(0) + (piece++)->to * size);
        if (!pages_->read(page, slice)) return false;
        continue;
      }
      if (!pages_->read(page, own ? *own : own.emplace(page.shape))) return false;
      for (const int64_t number = piece->from.page; piece != assembly.pieces.end() && piece->from.page == number;
           ++piece) {
        copy_strided({own->row(0) + piece->from.sample * size, across, down},
                     {frame.row(0) + piece->to * size, shape.channels, shape.width * shape.channels},
                     across == 0 ? 1 : shape.width, down == 0 ? 1 : shape.height, size);
      }
    }
    return true;
  }

 private:
  struct Part {
    std::shared_ptr<const Series> series;
    int64_t first_frame;
    std::vector<int64_t> channels;  // those that are picked; empty for all
  };

  Shape shape_of_frames(const Series& series, const Part& part) const {
    if (part.channels.empty() && series.channels() > kMostChannels) {
      throw Error(
          "a frame has at most {} channels, but the axes are {}; give others with --axes, or take some with --channel",
          kMostChannels, text_of(series));
    }
    const Shape slice = checked_shape(series.page.type, series.count("x"), series.count("y"),
                                      part.channels.empty() ? series.channels() : std::ssize(part.channels));
    return volumes_ && series.has('z') ? volume_of(slice, series.count("z")) : slice;
  }

  static Metadata metadata_of(Metadata page, const std::shared_ptr<const Series>& series, const Part& part) {
    const char last = series->axes.back().letter;
    const bool is_picture = series->has('s') ? !series->has('c') : last == 'c' && series->page.channels > 1;
    page.alpha = page.alpha && is_picture && part.channels.empty();
    page.series = series;
    page.scale = series->scale;
    return page;
  }

  static int64_t first_page_of_channels(const Series& series, const Part& part) {
    return part.channels.empty() ? 0 : series.spot("cs", std::ranges::min(part.channels)).page;
  }

  // Pages may differ in size and type where each is a frame.
  std::shared_ptr<const Series> for_other_page(const Series& series, const Shape& page, const Part& part) const {
    auto other = std::make_shared<Series>(series);
    other->set_page(page);
    checked_bytes(*other, kMostArrayBytes);
    other->scale = {};
    other->channel_names.clear();
    if (other->frames(volumes_) != series.frames(volumes_) || other->positions() != series.positions())
      throw_unequal(series.page, page);
    if (!part.channels.empty()) find_channel(*other, std::to_string(std::ranges::max(part.channels)));
    return other;
  }

  [[noreturn]] static void throw_unequal(const Shape& one, const Shape& other) {
    throw Error("pages of {} and {} cannot be one array; --axes iyx reads each as a frame", text_of(one),
                text_of(other));
  }

  // The first of the pages has been found.
  void cut(const Series& series, const Part& part, const Spot& origin, const Shape& shape, Assembly& assembly) const {
    const auto pages_along = [&](std::string_view axis) {
      return series.spot(axis, 1).page > 0 ? series.count(axis) : 1;
    };
    const int64_t rows = pages_along("y");
    const int64_t columns = pages_along("x");
    assembly.whole = part.channels.empty() && series.page == shape.slice() &&
                     (shape.width == 1 || series.spot("x", 1).sample == shape.channels) &&
                     (shape.height == 1 || series.spot("y", 1).sample == shape.width * shape.channels) &&
                     series.spot("cs", shape.channels - 1).sample == shape.channels - 1;
    for (int64_t z = 0; z < shape.slices(); ++z) {
      for (int64_t c = 0; c < (assembly.whole ? 1 : shape.channels); ++c) {
        const Spot plane =
            origin + series.spot("z", z) + series.spot("cs", part.channels.empty() ? c : part.channels[c]);
        for (int64_t i = 0; i < rows * columns; ++i) {
          const int64_t pixel = (z * shape.height + i / columns) * shape.width + i % columns;
          assembly.pieces.push_back(
              {plane + series.spot("y", i / columns) + series.spot("x", i % columns), pixel * shape.channels + c});
        }
      }
    }
    std::ranges::sort(assembly.pieces, {}, [](const Piece& piece) { return piece.from.page; });
    for (size_t i = 1; i < assembly.pieces.size(); ++i) {
      if (assembly.pieces[i].from.page == assembly.pieces[i - 1].from.page) continue;
      const Place& page = assembly.pages.emplace_back(pages_->find(assembly.pieces[i].from.page));
      if (page.shape != series.page) throw_unequal(series.page, page.shape);
    }
  }

  std::unique_ptr<Reader> pages_;
  bool volumes_;
  Layout layout_;
  std::vector<Part> parts_;
  int64_t frames_ = 0;
  Shape shape_;
  std::string doubt_;  // about the axes
};

}  // namespace

std::unique_ptr<Reader> read_stack(std::unique_ptr<Reader> pages, const ReadOptions& options) {
  Layout layout = pages->layout();
  if (layout.series.empty()) {
    if (options.axes.empty() && options.channels.empty()) return pages;
    Series series("i", {pages->frames().value_or(std::numeric_limits<int64_t>::max())});
    series.set_page(pages->shape());
    layout.series = {std::make_shared<Series>(std::move(series))};
  }
  return std::make_unique<StackReader>(std::move(pages), std::move(layout), options);
}

}  // namespace dwell::cli
