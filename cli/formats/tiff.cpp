// Reads a TIFF file as a sequence of frames. tiff_stack.cpp lists its directories, tiff_previews.cpp takes out those
// that are no frames, and tiff_page.cpp decodes each.

#include "cli/formats/tiff.h"

#include <algorithm>

#include "cli/errors.h"
#include "cli/formats/tiff_previews.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

using namespace std::string_view_literals;

// Microscopy programs measure what is stored, and save how they displayed it. Only the first page names the program.
TiffMeaning meaning_of(const TiffHead& head, const ReadOptions& options) {
  const bool imagej = head.stack.kind == StackDescription::Kind::kImageJ;
  const bool described = imagej || head.stack.kind == StackDescription::Kind::kOme ||
                         head.description.starts_with("SCIFIO=") || head.description.starts_with("<MetaData>");
  const bool tagged = std::ranges::any_of(std::array{kImageJTag, kMicroManagerTag, kMetaMorphTag, kZeissLsmTag},
                                          [&](int tag) { return head.directory.count(tag) > 0; });
  return {.indices = options.palette_indices,
          .measured = described || tagged || head.software.starts_with("OME Bio-Formats"),
          .from_numpy = head.is_from_tifffile(),
          .calibration = head.description.starts_with("ImageJ=") ? Calibration(head.description) : Calibration()};
}

class TiffReader final : public Reader {
 public:
  TiffReader(File file, const ReadOptions& options) : file_(std::move(file)) {
    if (file_.read_text(12).ends_with("CR\2\0"sv)) {
      throw Error("the file is a Canon CR2, whose raw data dwell cannot decode; convert it to uncompressed DNG");
    }
    const TiffHead head(file_);
    meaning_ = meaning_of(head, options);
    entries_ = list_directories(file_, head);
    drop_previews(head, entries_);
    if (const int64_t copies = drop_reduced_copies(file_, head, meaning_, entries_); copies > 0) {
      notes_.push_back(fmt::format("ignoring {} that only repeat{} another at a smaller size", counted(copies, "page"),
                                   copies == 1 ? "s" : ""));
    }
    for (const TiffEntry& entry : entries_) starts_.push_back(std::exchange(frames_, frames_ + entry.images));
    first_ = find(0);
    note_channels(head.stack);
  }

  Shape shape() const override { return first_.shape; }
  Metadata metadata() const override { return first_.metadata; }
  std::optional<int64_t> frames() const override { return frames_; }

  std::vector<std::string> notes() const override {
    std::vector<std::string> notes = Reader::notes();
    notes.insert(notes.end(), notes_.begin(), notes_.end());
    return notes;
  }

  Place find(int64_t index) override {
    const TiffEntry& entry = entries_[entry_of(index)];
    const TiffCursor cursor(file_, entry.offset);
    const TiffPage page(cursor, meaning_);
    return {page.shape(), index, page.metadata(entry.orientation)};
  }

  bool read(const Place& place, Frame& frame) override {
    const size_t at = entry_of(place.position);
    TiffCursor cursor(file_, entries_[at].offset);
    const TiffPage page(cursor, meaning_);
    cursor.shift((place.position - starts_[at]) * entries_[at].image_bytes);
    if (page.shape() != frame.shape()) throw Error("the file has changed since the job began");
    page.read(frame);
    return true;
  }

 private:
  size_t entry_of(int64_t index) const { return std::ranges::upper_bound(starts_, index) - starts_.begin() - 1; }

  void note_channels(const StackDescription& stack) {
    if (stack.channels > first_.shape.channels && frames_ % stack.channels == 0 && frames_ != stack.pages_per_channel) {
      const std::string advice = fmt::format("; --frames 0::{} takes the first channel", stack.channels);
      notes_.push_back(fmt::format("the pages are {} channels, but each is read as a frame{}", stack.channels,
                                   stack.channels_alternate ? advice : ""));
    }
  }

  File file_;
  TiffMeaning meaning_;
  std::vector<TiffEntry> entries_;
  std::vector<int64_t> starts_;  // each entry's first frame
  int64_t frames_ = 0;
  Place first_;
  std::vector<std::string> notes_;
};

std::unique_ptr<Reader> read_tiff(File file, const ReadOptions& options) {
  return std::make_unique<TiffReader>(std::move(file), options);
}

}  // namespace

const Format kTiff{"TIFF",    {".tif", ".tiff"}, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, Holds::kAnyFrames, false,
                   read_tiff, write_tiff};

}  // namespace dwell::cli
