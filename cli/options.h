#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "cli/formats/format.h"

namespace dwell::cli {

// Which frames of the whole input a job takes: Python's slice, without negative numbers.
struct FrameRange {
  static constexpr int64_t kNoEnd = std::numeric_limits<int64_t>::max();

  int64_t start = 0;
  int64_t stop = kNoEnd;
  int64_t step = 1;

  // The part that lies in [first, end).
  FrameRange within(int64_t first, int64_t end) const;
  int64_t count() const { return start < stop ? (stop - start - 1) / step + 1 : 0; }
  bool operator==(const FrameRange&) const = default;
};

// NAME=TEXT
struct Assignment {
  std::string name;
  std::string text;
};

// An array that stands in for a file.
struct ArrayInput {
  ArrayShape shape;
  std::string result_axes;
};

// What a command was given. Each command takes only some of it.
struct Options {
  std::string pipeline;
  std::vector<std::string> inputs;
  std::optional<ArrayInput> array;
  std::string output;
  std::string device = "auto";
  ReadOptions reading;
  WriteOptions writing;
  FrameRange frames;
  std::vector<Assignment> values;
  std::vector<Assignment> bindings;
  std::vector<Assignment> kernels;
  std::string kernel_options;
  std::vector<Assignment> named_outputs;
  const Format* format = nullptr;
  std::string operator_name;
  std::vector<std::string> input_types;
  std::vector<std::string> architectures;
  bool last = false;
  bool per_file = false;
  bool resume = false;
  bool traffic = false;
  bool json = false;
  bool source = false;
  bool quiet = false;
};

// Each throws a UsageError that shows the right form.
ArrayInput parse_array(const std::string& text);
bool parse_palette(const std::string& text);  // whether it asks for indices
std::string parse_axes(const std::string& argument, const std::string& text);
std::vector<std::string> parse_channels(const std::string& text);
FrameRange parse_frames(const std::string& text);
const Format* parse_format(const std::string& text);
int parse_quality(const std::string& text);
Ratio parse_rate(const std::string& text);
double parse_value(const Assignment& value);
std::vector<Assignment> parse_assignments(std::string_view flag, std::string_view form,
                                          const std::vector<std::string>& texts);

}  // namespace dwell::cli
