#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace dwell::cli {

// What ImageJ, OME or tifffile says of a stack, in the description of its first page.
struct StackDescription {
  enum class Kind { kNone, kImageJ, kOme, kTifffile };

  // `pixels` and `samples`, for each pixel, are those of that page.
  StackDescription(std::string_view text, uint64_t pixels, uint64_t samples);

  Kind kind = Kind::kNone;
  int64_t images = 0;          // in this file; 0 if it does not say
  bool one_directory = false;  // the images may follow the first with no directories of their own
  int64_t channels = 0;
  bool channels_alternate = true;  // from each page to the next
  int64_t pages_per_channel = 0;   // if the channels may be in files of their own
  std::vector<int64_t> parts;      // what a file holds if it is one of several that each describe the whole stack
  std::vector<int64_t> previews;   // the pages that are named as a slide's label, overview or thumbnail

 private:
  void read_imagej(std::string_view text);
  void read_ome_channels(std::string_view text);
  void read_ome_pages(std::string_view text, uint64_t samples);
  void read_tifffile(std::string_view text, std::string_view shape, uint64_t page_samples);
};

// The value of a line `key=value` of ImageJ's description. Empty if there is none.
std::string_view imagej_value(std::string_view description, std::string_view key);

}  // namespace dwell::cli
