#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "cli/formats/tiff_description.h"
#include "cli/formats/tiff_directory.h"

namespace dwell::cli {

// The private tags by which programs' files are known.
inline constexpr int kMetaMorphTag = 33628;
inline constexpr int kMetaMorphPlanesTag = 33629;  // a value for each
inline constexpr int kZeissLsmTag = 34412;
inline constexpr int kImageJTag = 50838;
inline constexpr int kImageJValuesTag = 50839;
inline constexpr int kMicroManagerTag = 51123;
inline constexpr int kHamamatsuSlideTag = 65420;

// The first directory of a file, which says who wrote it and what it holds.
struct TiffHead {
  explicit TiffHead(const File& file);

  bool is_from_tifffile() const;

  TiffDirectory directory;
  std::string description;  // the start of the first
  std::string software;
  FileText stack_description;
  std::string stack_text;  // see stack_text_of()
  StackDescription stack;
};

// The description that tells of a stack, if the directory has two.
FileText stack_description_of(const TiffDirectory& directory);

// All of it if it is ImageJ's or tifffile's, and otherwise its start. A long one also gives what follows its first
// element's start, since comments may come before that.
std::string stack_text_of(const FileText& description);

// A directory and the images under it, or directories in a row that are alike. So the list of a stack grows only by
// the offsets of directories that are unevenly spaced.
struct TiffEntry {
  explicit TiffEntry(const TiffDirectory& directory);

  bool has_sides_of(const TiffEntry& other) const { return width == other.width && height == other.height; }

  int64_t directories() const { return image_bytes > 0 ? 1 : images; }

  // The images of one of those.
  TiffEntry directory(int64_t index) const { return part(index, images / directories()); }

  // Some of its images.
  TiffEntry part(int64_t first, int64_t count) const;

  // Takes in the next directory, if that goes on in the same way.
  bool absorb(const TiffEntry& next);

  uint64_t offset;
  uint32_t width;
  uint32_t height;
  int orientation;
  bool reduced;  // by its own mark
  bool mask;
  bool tiled;
  bool has_children;  // SubIFDs
  size_t file = 0;    // see PageRun
  int64_t page = 0;   // the images before it in the chain, or before its parent
  int64_t images = 1;
  int64_t directory_bytes = 0;  // from each image's to the next,
  int64_t image_bytes = 0;      // or from each image to the next, under one directory
  int64_t shift = 0;            // of the first image from where its directory says

  // Of the directories from page `listed_from` on, until they come to be evenly spaced. Parts share them.
  std::shared_ptr<std::deque<uint64_t>> offsets;
  int64_t listed_from = 0;
};

// The file's chain of directories. Throws if the stack is unfinished or cut short.
std::vector<TiffEntry> list_directories(const File& file, const TiffHead& head);

}  // namespace dwell::cli
