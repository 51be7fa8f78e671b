// What a pass or a procedure is given each time that it runs.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "backend/view.h"

namespace dwell::backend {

// A place in a stack; or, in bytes, an image's step from one place to the next.
struct Slice {
  int64_t t = 0;
  int64_t z = 0;
  int64_t c = 0;
};

// The same work for each slice of a stack. The views are those of the first, and have rows of whole pixels.
struct Launch {
  Size size;    // of the whole image, whose edges the borders lie at
  Rect region;  // the part of the outputs to compute
  std::span<const View> inputs;
  std::span<const View> outputs;  // apart from the inputs, unless a pass without reach has the very same view
  std::span<const double> uniforms;
  std::string_view name{};  // for messages
  bool reads_host = false;  // an input is pinned host memory
  uint64_t workspace = 0;   // for a procedure: aligned to 64 bytes, and holding whatever was left there
  uint64_t report = 0;      // for a procedure with a check: a u32 in pinned memory, which it writes only on a fault
  uint64_t totals = 0;      // for a pass that measures: see plan::Tallies. They are zero before and after.
  Stack stack{};
  std::span<const Slice> steps{};  // of each input, then each output; 0 where one image serves all along an axis

  // Planes turn fastest, and frames slowest.
  [[nodiscard]] Slice slice(int64_t number) const {
    return {number / stack.planes / stack.depth, number / stack.planes % stack.depth, number % stack.planes};
  }
};

// A launch with its views moved to one slice at a time.
class SliceLaunch : public Launch {
 public:
  explicit SliceLaunch(const Launch& whole) : Launch(whole), whole_(whole) {
    views_.assign(whole.inputs.begin(), whole.inputs.end());
    views_.insert(views_.end(), whole.outputs.begin(), whole.outputs.end());
    inputs = std::span(views_).first(whole.inputs.size());
    outputs = std::span(views_).last(whole.outputs.size());
  }
  SliceLaunch(const SliceLaunch&) = delete;
  SliceLaunch& operator=(const SliceLaunch&) = delete;
  ~SliceLaunch() = default;

  void move_to(const Slice& at) {
    for (size_t image = 0; image < views_.size(); ++image) move_image(image, at);
  }

  // `image` counts the inputs, then the outputs.
  void move_image(size_t image, const Slice& at) {
    const View& first = image < inputs.size() ? whole_.inputs[image] : whole_.outputs[image - inputs.size()];
    const Slice& step = steps[image];
    views_[image].address = first.address + at.t * step.t + at.z * step.z + at.c * step.c;
  }

 private:
  const Launch& whole_;
  std::vector<View> views_;
};

}  // namespace dwell::backend
