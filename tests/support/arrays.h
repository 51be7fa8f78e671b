// Arrays with axes as a caller's memory holds them, and on a device.
#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "reference/array.h"
#include "support/abi.h"
#include "support/data.h"

namespace dwell::test {

using reference::Array;
using reference::Volume;

// An axis that is not among `axes` has a length of 1.
struct ArrayShape {
  std::string axes;
  Shape slice;
  int64_t depth = 1;
  int64_t frames = 1;

  [[nodiscard]] bool has(char axis) const { return axes.find(axis) != std::string::npos; }
  [[nodiscard]] int64_t extent(char axis) const;
  [[nodiscard]] std::vector<int64_t> extents() const;  // in the order of `axes`

  bool operator==(const ArrayShape&) const = default;
};

ArrayShape shape_of(const Array& array, std::string axes);

// "zyx 30x512x512 u16"
std::string describe(const ArrayShape& shape);

// Each slice is fill(shape.slice, a seed of its own), as with noise and harsh.
Array filled(const ArrayShape& shape, Image (*fill)(const Shape&, uint64_t), uint64_t seed);

testing::AssertionResult same_bits(const Array& actual, const Array& expected);

// What dwell_pipeline_prepare_array tells of the result, or of a named output.
ArrayShape prepare(const Pipeline& pipeline, const ArrayShape& input, const std::string& dst_axes = "",
                   const std::string& output = "");

enum class Spacing {
  kPacked,
  kPart,  // of a packed array that is longer along every axis
  kGaps,  // of some whole samples, after each step along any axis
};

class ArrayMemory {
 public:
  ArrayMemory(const Array& array, const std::string& axes, Spacing spacing = Spacing::kPacked, uint64_t seed = 0);

  [[nodiscard]] const ArrayShape& shape() const { return shape_; }

  // Calls function(type, axes, extents, strides, rank, host, host_bytes), which is how the ABI takes a host's array.
  template <class Function>
  auto pass_to(const Function& function) {
    return function(code(shape_.slice.type), shape_.axes.c_str(), extents_.data(),
                    spacing_ == Spacing::kPacked ? nullptr : strides_.data(), rank(), bytes_.data() + first_,
                    std::ssize(bytes_) - first_);
  }

  // Moves it to a device, spaced as it is here: as a buffer, a view of one, or wrapped memory.
  dwell_buffer move_to(const Context& context);

  // Throws if a byte outside the samples has changed.
  [[nodiscard]] Array array() const;

 private:
  [[nodiscard]] int32_t rank() const { return static_cast<int32_t>(extents_.size()); }

  // Calls visit(offset here, offset in the slice's packed bytes) for each sample.
  template <class Visit>
  void each_sample(int64_t t, int64_t z, const Visit& visit) const;

  ArrayShape shape_;
  Spacing spacing_;
  std::vector<int64_t> extents_;
  std::vector<int64_t> strides_;
  std::vector<int64_t> starts_;  // within `whole_`
  std::vector<int64_t> whole_;   // the extents of what a part is part of
  int64_t first_ = 0;
  Bytes bytes_;
  Handle block_;  // that holds all of bytes_ on a device
  Handle buffer_;
};

void process(const Pipeline& pipeline, ArrayMemory& src, ArrayMemory& dst);

}  // namespace dwell::test
