#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace dwell::cli {

// A path whose file name has a place for a frame's number: frames/%04d.png.
struct Pattern {
  std::string prefix;
  int digits = 0;
  std::string suffix;

  // Nothing if the file name holds no %d or %0Nd. Any other % is just a character.
  static std::optional<Pattern> parse(const std::string& text);

  std::string path(int64_t number) const;

  // The number that gives `candidate`, if one does.
  std::optional<int64_t> number_of(const std::string& candidate) const;
};

}  // namespace dwell::cli
