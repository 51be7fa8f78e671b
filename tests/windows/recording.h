// Jobs with what one system made of them, in a file for another system to run again.
#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>

#include "reference/reference.h"
#include "support/abi.h"

namespace dwell::test {

struct Recording {
  reference::Job job;
  Image input;
  std::map<std::string, Image> outputs{};  // the result has no name
};

// Runs the job twice, so that operators that remember frames have one, and gives each output. There are none if the
// run fails because its result cannot be right.
std::map<std::string, Image> play(const Context& context, const Recording& recording);

void write(std::ostream& file, const Recording& recording);

// Nothing at the end of the file.
std::optional<Recording> read_recording(std::istream& file);

}  // namespace dwell::test
