// Where each image's samples come from. A type does not tell what full brightness is, nor a size whether an image is a
// measurement or a signal. Its ranges decide only what is refused, so they may be nominal.
#pragma once

#include <map>
#include <set>
#include <string_view>

#include "ir/graph.h"
#include "ops/operator.h"

namespace dwell::ops {

class Lowering;

struct Origin {
  enum class Source {
    kNone,    // numbers and positions alone
    kFloats,  // an image that came in as floats
    kLevels,  // integer samples, or a scale that the text chose
  };

  Source source = Source::kNone;
  ir::Range range{};               // but for rounding, and overshoot at edges
  std::string_view measurement{};  // the operator whose 1x1 result this is made from
  bool signal = false;             // it is one row, of an array that came in with no y axis

  [[nodiscard]] bool has_white_of_one() const;
};

class Origins {
 public:
  explicit Origins(const Lowering& lowering) : lowering_(lowering) {}

  [[nodiscard]] Origin of(ir::ImageId image) const;
  void set(ir::ImageId image, const Origin& origin) { known_[image] = origin; }

  // Whether it has one slice because it comes from a measurement along z, and not because all slices share it.
  [[nodiscard]] bool is_projection(ir::ImageId image) const { return projections_.contains(image); }

  // Whether an operator may take 1 for the full brightness of a float image.
  bool assume_white_of_one(ir::ImageId image);

  void follow(const ir::Stage& stage);

  // Round the lowering of an operator. The first refuses a measurement where an image is needed.
  void enter(std::string_view name, const Traits& traits, ir::ImageId input) const;
  void leave(std::string_view name, const Traits& traits, ir::ImageId input, ir::ImageId result);

  // Round the lowering of a loop's body, which is done once for all rounds. The first gives the second's `mark`.
  int enter(const ir::RepeatHead& loop);
  void leave(const ir::RepeatHead& loop, int mark);

  // Likewise for a state, which is lowered once for all frames. `value` is `first` or `recalled`.
  void enter_state(ir::ImageId first, ir::ImageId recalled, ir::ImageId value);
  void leave_state(ir::ImageId recalled, ir::ImageId next);

 private:
  void follow_depth(ir::ImageId source, ir::ImageId result);

  const Lowering& lowering_;
  std::set<ir::ImageId> projections_;
  std::map<ir::ImageId, Origin> known_;
  bool state_leaves_floats_ = false;  // one that began as floats does not keep their scale
  int assumptions_ = 0;
};

}  // namespace dwell::ops
