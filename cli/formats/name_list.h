#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dwell::cli {

// Names go into XML and UTF-16, so they must be printable UTF-8.
bool is_printable(const std::string& name);

// Names in a row take no memory while they are equal, or differ by one evenly spaced number, as in "Pos 009 (GFP)".
class NameList {
 public:
  // One that is not printable becomes empty.
  void push_back(const std::string& name);

  std::string at(int64_t index) const;

 private:
  struct Run {
    std::string name(int64_t index) const;

    // Makes the pattern that leads from the first name to this one, if there is any.
    void aim_at(const std::string& second);

    int64_t first;
    std::string text;  // the first name
    int64_t step = 0;
    uint32_t start = 0;  // of the number in the text
    uint32_t digits = 0;
  };

  std::vector<Run> runs_;
  int64_t size_ = 0;
};

}  // namespace dwell::cli
