#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dwell::cli {

// tifffile's JSON, on the first page of each array.
struct TifffileArray {
  // Nothing if the text is something else.
  static std::optional<TifffileArray> parse(std::string_view text);

  std::vector<int64_t> lengths;
  std::string axes;  // tifffile's letters; empty if it gives none
  bool truncated = false;
  std::string unit;  // these two are not its own, but users add them as for ImageJ
  double spacing = 0;
};

// What ImageJ or tifffile promises in the description of a stack's first page.
struct StackDescription {
  enum class Kind { kNone, kImageJ, kOme, kTifffile };

  // `samples` is the number in that page.
  StackDescription(std::string_view text, uint64_t samples);

  Kind kind = Kind::kNone;
  int64_t images = 0;          // in this file; 0 if it does not say
  bool one_directory = false;  // the images may follow the first with no directories of their own
  std::vector<int64_t> parts;  // what a file holds if it is one of several that each describe the whole stack
};

// The value of a line `key=value` of ImageJ's description. Empty if there is none.
std::string_view imagej_value(std::string_view description, std::string_view key);

// The same for a count, which is 1 if there is none.
int64_t imagej_count(std::string_view description, std::string_view key);

}  // namespace dwell::cli
