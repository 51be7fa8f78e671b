// Valid pipelines made at random, for arrays with axes made at random.
#pragma once

#include <string>

#include "support/arrays.h"

namespace dwell::test {

struct ArrayPipeline {
  std::string text;  // its $ and @ names are those of ArrayTrial
  ArrayShape input;
};

// Every third seed takes its text from random_pipeline, which knows no axes. The others reach along z, and may be for a
// signal or for many channels.
ArrayPipeline array_pipeline(uint64_t seed);

}  // namespace dwell::test
