// Builds one stage in one precision.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ops/arguments.h"
#include "ops/fill.h"
#include "ops/lowering.h"

namespace dwell::ops {

using ir::ImageId;
using ir::NodeId;
using ir::Op;

// f64 if the input or the type that was asked for needs it.
ir::Precision stage_precision(SampleType input, std::optional<SampleType> result);

class StageBuilder {
 public:
  // The result will have the size of `input`.
  StageBuilder(Lowering& lowering, ImageId input, ir::Precision precision);

  // In the precision for `input` and `result`.
  StageBuilder(Lowering& lowering, ImageId input, std::optional<SampleType> result);

  // Gives the result the size of another image. Only images of that size can then be loaded.
  void resize_like(ImageId image) { sized_like_ = image; }

  // The result has the channels that `finish` is given, however many planes the input has. Planes can then be read only
  // by their numbers.
  void mix_channels() { stack_.planes = 1; }

  // Likewise it has one slice, unless it reads slices other than by their numbers.
  void mix_slices() { stack_.depth = 1; }

  // It has only the frames, slices and planes of the images that it reads.
  void ignore_input() { stack_ = {}; }

  // Gives the result the slices of `stack` too. Those of each image that it reads come without asking.
  void broadcast(const Stack& stack) { stack_ = lowering_.broadcast(stack_, stack); }

  // See ir::Stage.
  void along_z() { along_z_ = true; }
  void set_grid(ir::Grid grid) { grid_ = grid; }

  [[nodiscard]] Size size() const { return lowering_.size(sized_like_); }
  [[nodiscard]] ImageId input() const { return input_; }
  [[nodiscard]] Lowering& lowering() const { return lowering_; }
  [[nodiscard]] PixelFormat format() const { return lowering_.format(input_); }
  [[nodiscard]] ir::Precision precision() const { return precision_; }
  [[nodiscard]] SampleType float_type() const { return ir::float_type(precision_); }
  [[nodiscard]] const ir::Range& range(NodeId node) const { return nodes_[node].range; }
  [[nodiscard]] ir::Precision precision_of(NodeId node) const { return nodes_[node].precision; }

  NodeId load(int channel) { return load(input_, channel); }
  NodeId load(ImageId image, int channel, const ir::Place& place = {});

  // Channel `channel` of all that an image has, also if it has planes.
  NodeId load_channel(ImageId image, int channel, ir::Place place = {});

  // Of an image that has the stage's length, or a length of 1, along each of x and y.
  NodeId spread(ImageId image, int channel, const ir::Place& place = {});

  // What `read` gives for the place `dz` slices away, past the ends by `border`. `fill` counts only for a constant one.
  NodeId in_slice(int dz, Border border, NodeId fill, const std::function<NodeId(const ir::Place&)>& read);

  // The input's channel, `dz` slices away.
  NodeId slice(int channel, int dz, const BorderRule& rule);

  // The same for each slice of a window.
  std::vector<NodeId> slices(int channel, const Cuboid& window, const BorderRule& rule);

  // The sum, minimum or maximum of the input's channel along a window's depth. The stage can have no other window.
  NodeId over_depth(Op op, int channel, const Cuboid& window, const BorderRule& rule);

  // These round to the stage's precision.
  NodeId element(ImageId image, int x, int y, int channel, const ir::Place& place = {});
  NodeId look_up(ImageId table, int channel, NodeId index);
  NodeId gather(ImageId image, int channel, NodeId x, NodeId y, bool inside = false);
  NodeId constant(double value);
  NodeId uniform(double value);  // for a number that depends on a size, which must stay out of the kernel
  NodeId number(const Number& value);
  std::vector<NodeId> numbers(const Coefficients& coefficients);  // in reading order

  // The same as an image of one row. They must not be bound.
  ImageId table(const Coefficients& coefficients);

  NodeId apply(Op op, std::vector<NodeId> operands) { return nodes_.apply(op, precision_, std::move(operands)); }
  // In another precision than the stage's. The operands must be exact there.
  NodeId apply_in(ir::Precision precision, Op op, std::vector<NodeId> operands) {
    return nodes_.apply(op, precision, std::move(operands));
  }
  // What `build` gives while the stage has another precision.
  template <class Build>
  NodeId in_precision(ir::Precision precision, const Build& build) {
    const ir::Precision own = std::exchange(precision_, precision);
    const NodeId result = build();
    precision_ = own;
    return result;
  }

  NodeId store(NodeId value, SampleType type) { return nodes_.store(value, type); }

  // The first product, then an fma for each further one. Weights that are a literal zero are skipped.
  NodeId weighted_sum(std::span<const NodeId> weights, std::span<const NodeId> values);

  // A border's value as an image of `type` would hold it. A stage has one rule.
  NodeId fill(const BorderRule& rule, SampleType type);
  NodeId extend(NodeId source, Border border, NodeId fill);  // `fill` counts only for a constant border

  // The input's channel, continued past its edge.
  NodeId extended(int channel, const BorderRule& rule) {
    return extend(load(channel), rule.border, fill(rule, format().type));
  }

  NodeId shift(NodeId extended, int dx, int dy) { return over(Op::kShift, {dx, dy, 1, 1}, extended); }
  NodeId over(Op op, const ir::Window& window, NodeId extended) { return over(op, window, std::vector{extended}); }
  NodeId over(Op op, const ir::Window& window, std::vector<NodeId> extended);  // several only for a median
  NodeId add(ir::Operation operation);

  // Stores `channels` as `type`, and adds the stage to the graph.
  ImageId finish(std::vector<NodeId> channels, SampleType type, Layout layout = Layout::kPixels);

  // In place of storing the values, measures them. The operator needs Traits::sees_size.
  ImageId finish_measure(const ir::Measure& measure, std::vector<NodeId> values, std::vector<NodeId> seconds,
                         SampleType type);

  // A check that fails where `flag` is not 0.
  void finish_alarm(NodeId flag, ImageId spoils, std::string_view message);

  // As `finish`, for each of the input's channels.
  ImageId finish_each(SampleType type, const std::function<NodeId(int channel)>& compute);

 private:
  ImageId add_stage(ir::Stage stage, const ir::Image& result);
  NodeId read(ir::Operation operation);
  void broadcast_to_read(const ir::Operation& operation);
  NodeId rounded(NodeId value) { return store(value, float_type()); }

  Lowering& lowering_;
  ImageId input_;
  ImageId sized_like_ = input_;
  Stack stack_ = lowering_.stack(input_);
  bool along_z_ = false;
  ir::Grid grid_ = ir::Grid::kSame;
  ir::Precision precision_;
  ir::Builder nodes_;
  std::map<SampleType, NodeId> fills_;
};

// A stage that copies `input`, storing it as `type` if one is given.
ImageId copy_stage(Lowering& lowering, ImageId input, std::optional<SampleType> type = std::nullopt);

// `image` itself, unless it has another type than the one that is asked for.
inline ImageId as_type(Lowering& lowering, ImageId image, std::optional<SampleType> type) {
  return !type || *type == lowering.format(image).type ? image : copy_stage(lowering, image, type);
}

// A copy of `input`, each slice of which is the one `dz` away. A looped window reads only loads, so with a constant
// border it needs this.
ImageId shifted_along_z(Lowering& lowering, ImageId input, ir::Precision precision, int dz, const BorderRule& rule);

// It keeps every bit, even of an i64.
ImageId copy_in_layout(Lowering& lowering, ImageId image, Layout layout);

// These give `image` itself where it already is so, and else a copy.
ImageId in_usual_layout(Lowering& lowering, ImageId image);
ImageId with_all_slices(Lowering& lowering, ImageId image);  // of the pipeline's input, unless it is a projection

// A check that fails if a sample of `image` lies outside `range`.
void require_within(Lowering& lowering, ImageId image, const ir::Range& range, ImageId spoils,
                    std::string_view message);

}  // namespace dwell::ops
