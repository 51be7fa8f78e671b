#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace dwell::cli {

// Evenly spaced pages, previews counted. File 0 is the one that was opened, and its sisters follow.
struct PageRun {
  int64_t at(int64_t index) const { return page + index * step; }

  size_t file = 0;
  int64_t page = 0;
  int64_t count = 1;
  int64_t step = 1;  // of any sign
};

// The pages of one array after another. Arrays take no memory while each has the pages of the one before, shifted by
// the same number.
class PageOrder {
 public:
  // An array has at least one page.
  void append(const std::vector<PageRun>& array);

  int64_t count() const { return count_; }

  // A run of one page.
  PageRun at(int64_t index) const;

 private:
  struct Group {
    int64_t start;
    int64_t pages;  // of each array
    int64_t shift = 0;
  };

  struct Listed {
    int64_t start;
    PageRun run;
  };

  bool extend_last_group(const std::vector<PageRun>& array);

  std::vector<Group> groups_;
  std::vector<Listed> runs_;  // of each group's first array
  int64_t count_ = 0;
};

}  // namespace dwell::cli
