// tiff_stack.cpp lists a file's directories, tiff_previews.cpp takes out those that are no frames, and tiff_page.cpp
// decodes each.

#include "cli/formats/tiff_pages.h"

#include <algorithm>

#include "cli/errors.h"
#include "cli/formats/tiff_previews.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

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

template <class Step>
auto naming_sister(const std::string& path, Step step) {
  try {
    return step();
  } catch (const Error& error) {
    throw Error("the stack goes on in {}: {}", path, error.what());
  }
}

}  // namespace

TiffPages::TiffPages(File file, const ReadOptions& options)
    : file_(std::move(file)),
      path_(options.path),
      head_(file_),
      meaning_(meaning_of(head_, options)),
      chains_{list_directories(file_, head_)},
      paths_{options.path} {
  if (head_.directory.text(TIFFTAG_IMAGEDESCRIPTION).contains("</scn>")) {
    throw Error("a Leica SCN slide mixes overviews with its regions; export the region as OME-TIFF");
  }
  entries_ = chains_.front();
  if (may_have_previews(head_, entries_)) leave_out_previews();
  for (const TiffEntry& entry : entries_) starts_.push_back(std::exchange(count_, count_ + entry.images));
  first_ = TiffPages::find(0);
}

void TiffPages::leave_out_previews() {
  drop_previews(head_, entries_);
  if (const int64_t copies = drop_reduced_copies(head_, meaning_, entries_); copies > 0) {
    notes_.push_back(fmt::format("ignoring {} that only repeat{} another at a smaller size", counted(copies, "page"),
                                 copies == 1 ? "s" : ""));
  }
}

TiffEntry TiffPages::entry_of(int64_t index) const {
  if (selected_) {
    const PageRun one = selected_->at(index);
    const TiffEntry& run = *std::prev(std::ranges::upper_bound(chains_[one.file], one.page, {}, &TiffEntry::page));
    TiffEntry entry = run.part(one.page - run.page, 1);
    entry.file = one.file;
    return entry;
  }
  const size_t at = std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
  return entries_[at].part(index - starts_[at], 1);
}

std::vector<std::string> TiffPages::notes() const {
  std::vector<std::string> notes = Reader::notes();
  notes.insert(notes.end(), notes_.begin(), notes_.end());
  return notes;
}

void TiffPages::note_unfit() {
  notes_.emplace_back("its metadata does not fit its pages, so each page is read as a frame");
}

template <class Use>
auto TiffPages::with_cursor(const TiffEntry& entry, Use use) const {
  const auto open = [&](const TiffDirectory& first) {
    TiffCursor cursor(first.at(entry.offset));
    return use(cursor);
  };
  if (entry.file == 0) return open(head_.directory);
  return naming_sister(paths_[entry.file], [&] { return open(TiffDirectory(File::open_to_read(paths_[entry.file]))); });
}

Place TiffPages::find(int64_t index) {
  const TiffEntry entry = entry_of(index);
  return with_cursor(entry, [&](const TiffCursor& cursor) {
    const TiffPage page(cursor, meaning_);
    return Place{page.shape(), index, page.metadata(entry.orientation)};
  });
}

bool TiffPages::read(const Place& place, Frame& frame) {
  const TiffEntry entry = entry_of(place.position);
  return with_cursor(entry, [&](TiffCursor& cursor) {
    const TiffPage page(cursor, meaning_);
    cursor.shift(entry.shift);
    if (page.shape() != frame.shape()) throw Error("the file has changed since the job began");
    page.read(frame);
    return true;
  });
}

bool TiffPages::is_preview(int64_t page) const {
  const auto after = std::ranges::upper_bound(entries_, page, {}, &TiffEntry::page);
  return after == entries_.begin() || page >= std::prev(after)->page + std::prev(after)->images;
}

File TiffPages::open_sister(const std::string& name) {
  const std::string& path = sisters_.emplace_back(path_.parent_path() / name);
  return naming_sister(path, [&] {
    if (is_stream(path)) throw Error("it is a pipe or a device");
    return File::open_to_read(path);
  });
}

size_t TiffPages::add_sister(const std::string& name, std::string_view uuid) {
  const File file = open_sister(name);
  naming_sister(paths_.emplace_back(sisters_.back()), [&] {
    const TiffHead head(file);
    if (head.stack.kind == StackDescription::Kind::kOme && head.stack_description.contains(" UUID=") &&
        !head.stack_description.contains(uuid)) {
      throw Error("that file belongs to another set");
    }
    chains_.push_back(list_directories(file, head));
  });
  return chains_.size() - 1;
}

void TiffPages::select(PageOrder order) {
  count_ = order.count();
  selected_ = std::move(order);
  first_ = TiffPages::find(0);
}

}  // namespace dwell::cli
