// One job on one image: the reference works it out once, and dwell must match it however the memory is laid out.
// Where the reference finds that the run cannot be right, dwell must say so, unless no output depends on that.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "suite/jobs.h"
#include "support/host_frame.h"

namespace dwell::test {

class Trial {
 public:
  Trial(Job job, Image input);

  // With the $values and @inputs that make_job gives.
  Trial(const std::string& text, const Image& input, uint64_t seed = 0);

  // From now on the pipeline is loaded from these bytes, which are a bundle of the job's text.
  void use_bundle(std::string bytes) { bundle_ = std::move(bytes); }

  [[nodiscard]] const Image& expected() const { return expected_.image; }

  // Each image is a buffer of its own.
  [[nodiscard]] testing::AssertionResult packed(const Context& context) const;

  // Each image is a view of a parent of odd width, the source `offset` pixels in. The rest of each parent must not
  // change, and what it holds must not be read.
  [[nodiscard]] testing::AssertionResult on_views(const Context& context, int offset) const;

  // The destination is the source, moved by (dx, dy) within one parent. It must have the source's format.
  [[nodiscard]] testing::AssertionResult overlapping(const Context& context, int dx, int dy) const;
  [[nodiscard]] bool keeps_shape() const { return expected_.image.shape() == input_.shape(); }

  // Through dwell_process.
  [[nodiscard]] testing::AssertionResult from_host(const Context& context, const Placement& from = {},
                                                   const Placement& to = {}) const;

 private:
  class Layout;

  // `run` gets a pipeline with its values set and its inputs and outputs bound.
  testing::AssertionResult attempt(const Context& context, int offset, const std::string& manner,
                                   const std::function<void(const Pipeline&, Layout&)>& run) const;

  Job job_;
  std::string bundle_;
  Image input_;
  reference::Result expected_;
};

}  // namespace dwell::test
