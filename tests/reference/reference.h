// A naive implementation of the pipeline language, written apart from the library to be its judge. It shares only
// the maths routines with it. It takes its text to be valid, and throws where it cannot go on.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "reference/array.h"

namespace dwell::reference {

// Names come without their $ or @.
struct Job {
  std::string text;
  std::map<std::string, double> values = {};
  std::map<std::string, Image> inputs = {};
};

struct Result {
  Image image;
  std::map<std::string, Image> outputs;

  // Some stage has had no right result, in this frame or an earlier one. What depends on it holds made-up samples.
  bool fails = false;
};

Result evaluate(const Job& job, const Image& input);

// For frames that go through one pipeline in turn.
std::vector<Result> evaluate_each(const Job& job, const std::vector<Image>& frames);

// The same for arrays. An @input has one frame, or one for each of the input's.
struct ArrayJob {
  std::string text;
  std::map<std::string, double> values = {};
  std::map<std::string, Array> inputs = {};
};

struct ArrayResult {
  Array array;
  std::map<std::string, Array> outputs;
  bool fails = false;
};

ArrayResult evaluate(const ArrayJob& job, const Array& input);

}  // namespace dwell::reference
