// What the host tells the kernels that work on objects. The host and NVRTC both compile this file.
#pragma once

#include "cuda/device/layout.h"

namespace dwell::device {

// A warp walks down a band of kWarp columns, and loads this many rows at once.
constexpr int kObjectBatchRows = 8;

constexpr int kLargestTermTally = 24;  // bytes

struct ObjectArguments {
  Image labels;
  Image second;  // of the inputs, if there is one
  Image last;
  Image result;
  unsigned char* workspace;
  unsigned* report;  // may be null
  unsigned rows;     // of the ledger
  int row_words;     // further ones
  int strips;
  int band_rows;
  bool has_mean;
  bool hashed;
  bool fitted;  // the ledger follows the highest label, which is known, and `rows` is only its room
};

template <class Visit>
constexpr void for_each_pointer(ObjectArguments& arguments, const Visit& visit) {
  visit(arguments.labels.data, kFirstInput);
  visit(arguments.second.data, kSecondInput);
  visit(arguments.last.data, kLastInput);
  visit(arguments.result.data, kResult);
  visit(arguments.workspace, kWorkspace);
}

struct FormulaArguments {
  static constexpr int kUniforms = 32;

  ObjectArguments objects;
  double uniforms[kUniforms];
};

template <class Visit>
constexpr void for_each_pointer(FormulaArguments& arguments, const Visit& visit) {
  for_each_pointer(arguments.objects, visit);
}

}  // namespace dwell::device
