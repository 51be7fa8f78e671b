// How a file's pages make arrays with axes.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/frame.h"

namespace dwell::cli {

class NameList;

struct Axis {
  enum class Along { kPages, kRows, kColumns, kSamples };

  // t, z, y, x or c; s for the samples of a picture's pixel, p for stage positions, and i for what the file does not
  // name. The last two may be repeated.
  char letter;
  int64_t length = 1;
  Along along = Along::kPages;
  int64_t step = 0;  // in pages

  bool operator==(const Axis&) const = default;
};

// A place in a series.
struct Spot {
  int64_t page = 0;
  int64_t sample = 0;  // within that page

  Spot operator+(const Spot& other) const { return {page + other.page, sample + other.sample}; }
};

// One array of a file, or several in a row that differ only by name. Its frames go through the slices, then the times,
// then the positions, then the arrays.
struct Series {
  Series() = default;

  // With a page for each place along these axes, the last being the fastest. Those of length 1 are left out.
  Series(std::string_view letters, const std::vector<int64_t>& lengths);

  // Sets the steps for that order of pages.
  void number_pages();

  // Gives the axes within a page its lengths, and adds those that are lacking.
  void set_page(const Shape& shape);

  std::string letters() const;
  bool has(char letter) const { return std::ranges::count(axes, letter, &Axis::letter) > 0; }

  // The product of the lengths of all the axes that have one of these letters.
  int64_t count(std::string_view wanted) const;

  // Place `index` of that many.
  Spot spot(std::string_view wanted, int64_t index) const;

  // Unnamed axes are a sequence, as time is. Beside a time, each place along them is a sequence of its own.
  std::string_view time_letters() const { return has('t') ? "t" : "i"; }
  std::string_view position_letters() const { return has('t') ? "pi" : "p"; }

  // These two are of each array.
  int64_t pages() const;
  int64_t array_positions() const { return count(position_letters()); }

  int64_t positions() const { return arrays * array_positions(); }
  int64_t channels() const { return count("cs"); }

  // Of each position. A frame is a slice, or with `volumes` all of them.
  int64_t frames(bool volumes) const { return count(time_letters()) * (volumes ? 1 : count("z")); }

  // Whether each channel is a plane, and not a sample of every pixel.
  bool is_planar() const { return letters().find('c') < letters().find('x'); }

  // Of each plane's pixel, in a result with so many channels. Planes may be RGB, but are no longer if some are taken.
  int samples_among(int count_of_channels) const {
    return count_of_channels == channels() ? static_cast<int>(count("s")) : 1;
  }

  // Of the array that has this position of the file. It may be empty.
  std::string name_at(int64_t position) const;

  std::vector<Axis> axes;  // in the file's order
  int64_t arrays = 1;
  int64_t first_array = 0;  // these three count through the file
  int64_t first_page = 0;
  int64_t first_position = 0;
  Shape page;
  Scale scale;
  std::vector<std::string> channel_names;  // one for each, or none
  std::shared_ptr<const NameList> names;   // of all the file's arrays, or null
  bool boolean = false;                    // it is read as u8
};

// Adds the file's next array, to the last series if that is like it.
void append_array(std::vector<Series>& all, Series array);

// What a file says of its pages. It has no series if that is nothing.
struct Layout {
  std::vector<std::shared_ptr<const Series>> series;
  std::vector<std::string> sisters;  // the other files that it is read from

  bool has(char letter) const {
    return std::ranges::any_of(series, [&](const auto& one) { return one->has(letter); });
  }
  int64_t positions() const;
};

// Whether these are letters for an array's axes: x is among them, and only i and p are repeated.
bool are_axes(std::string_view letters);

// As in "zcyx 17x2x88x89".
std::string text_of(const Series& series);

// The product, or 0 if a factor is not positive or it is too large.
int64_t product_of(std::span<const int64_t> factors);

}  // namespace dwell::cli
