#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/options.h"

namespace dwell::cli {

// A file or a stream, as its header describes it. It is not held open: a folder may have thousands.
struct Input {
  std::string path;
  std::string problem;  // why it cannot be read, if so; then format and shape mean nothing
  const Format* format = nullptr;
  Shape shape;
  std::optional<int64_t> frames;  // nothing for a stream
  std::vector<std::string> notes;
  Metadata metadata;  // of the first frame, as the shape is
  Layout layout{};
  bool volumes = false;              // a frame has all its slices
  std::shared_ptr<Reader> stream{};  // a clip in a pipe, which had to be opened to tell its shape

  std::shared_ptr<Reader> open(ReadOptions options) const;

  // Makes each frame a volume. The file has a z axis.
  void take_volumes();

  // For messages.
  std::string name() const { return path == "-" ? "standard input" : path; }
};

// The inputs that the arguments stand for, with folders opened out in natural order. Prints their notes.
std::vector<Input> find_inputs(const Options& options);

// Prints a line on standard error.
void report(const Input& input, std::string_view problem);

// If a channel has one number in one input, and another in another.
void warn_of_moved_channels(const std::vector<Input>& inputs);

}  // namespace dwell::cli
