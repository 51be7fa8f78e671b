#pragma once

#include <filesystem>

#include "cli/formats/page_order.h"
#include "cli/formats/tiff.h"
#include "cli/formats/tiff_stack.h"

namespace dwell::cli {

// The pages of a TIFF file that are no previews, or those of it and its sisters that have been selected.
class TiffPages : public Reader {
 public:
  TiffPages(File file, const ReadOptions& options);

  Shape shape() const override { return first_.shape; }
  Metadata metadata() const override { return first_.metadata; }
  std::optional<int64_t> frames() const override { return count_; }
  std::vector<std::string> notes() const override;
  Place find(int64_t index) override;
  bool read(const Place& place, Frame& frame) override;

  const TiffHead& head() const { return head_; }
  const std::filesystem::path& path() const { return path_; }
  const std::string& path_of(size_t file) const { return paths_[file]; }
  int64_t count() const { return count_; }
  void note(std::string text) { notes_.push_back(std::move(text)); }
  void note_unfit();

  // These two are for before select().
  TiffDirectory directory(int64_t index) const { return head_.directory.at(entry_of(index).offset); }
  bool is_preview(int64_t page) const;

  int64_t chain_length(size_t file) const { return chains_[file].back().page + chains_[file].back().images; }

  // Opens a file that is named from this one's folder, and notes that the pages depend on it.
  File open_sister(const std::string& name);
  const std::vector<std::string>& sisters() const { return sisters_; }

  // The number of such a file, which is a TIFF. If it has OME-XML, `uuid` must be in that.
  size_t add_sister(const std::string& name, std::string_view uuid = "");

  // Each must be in its file.
  void select(PageOrder order);

 private:
  TiffEntry entry_of(int64_t index) const;
  void leave_out_previews();

  // Calls `use` with the cursor of a page.
  template <class Use>
  auto with_cursor(const TiffEntry& entry, Use use) const;

  File file_;
  std::filesystem::path path_;
  TiffHead head_;
  TiffMeaning meaning_;
  std::vector<std::vector<TiffEntry>> chains_;  // of each file
  std::vector<std::string> paths_;              // of each file. Sisters are not held open: there may be thousands.
  std::vector<std::string> sisters_;
  std::vector<TiffEntry> entries_;
  std::vector<int64_t> starts_;  // each entry's first page
  std::optional<PageOrder> selected_;
  int64_t count_ = 0;
  Place first_;
  std::vector<std::string> notes_;
};

}  // namespace dwell::cli
