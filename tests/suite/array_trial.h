// A Trial on an array with axes. The reference sees its frames one by one, and knows nothing of orders or strides.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "reference/reference.h"
#include "support/arrays.h"

namespace dwell::test {

class ArrayTrial {
 public:
  // The $values and @inputs are those of jobs.cpp, and some kernels and matrices. The seed decides along which of t and
  // z an image operand is 1 long, and the order of each other array's axes.
  ArrayTrial(const std::string& text, Array input, std::string axes, uint64_t seed = 0);

  // On harsh samples.
  ArrayTrial(const std::string& text, const ArrayShape& input, uint64_t seed = 0)
      : ArrayTrial(text, filled(input, harsh, seed), input.axes, seed) {}

  [[nodiscard]] const Array& expected() const { return expected_.array; }

  [[nodiscard]] testing::AssertionResult on_device(const Context& context, Spacing spacing = Spacing::kPacked) const;
  [[nodiscard]] testing::AssertionResult from_host(const Context& context, Spacing spacing = Spacing::kPacked) const;
  [[nodiscard]] testing::AssertionResult through_feed(const Context& context, Spacing spacing = Spacing::kPacked) const;

  // The result overwrites the source if it has its shape. Otherwise this is on_device.
  [[nodiscard]] testing::AssertionResult in_place(const Context& context) const;

  // One pipeline takes the frames in batches of these lengths, in turn and over again. A lone frame has no t axis.
  [[nodiscard]] testing::AssertionResult in_batches(const Context& context, const std::vector<int64_t>& lengths) const;

 private:
  class Batch;

  testing::AssertionResult attempt(const Context& context, const std::string& manner, Spacing spacing,
                                   const std::vector<int64_t>& lengths, const std::function<void(Batch&)>& run) const;

  Array input_;
  std::string axes_;
  uint64_t seed_;
  reference::ArrayJob job_;
  reference::ArrayResult expected_;
};

}  // namespace dwell::test
