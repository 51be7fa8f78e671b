// cumsum, as stages. Each function here gives f64.
#include <algorithm>
#include <cmath>

#include "ops/resample.h"
#include "ops/samples.h"
#include "ops/storage_types.h"

namespace dwell::ops {
namespace {

constexpr int kScanBlock = ir::AxisMap::kLongestStep;
constexpr int kScanSlices = 8;
constexpr int kScanPlanes = 32;

// Of all blocks along the axis but the last.
ImageId block_sums(Lowering& lowering, ImageId input, bool along_x) {
  Size size = lowering.size(input);
  int64_t& length = along_x ? size.width : size.height;
  const auto last = static_cast<int>((length - 1) % kScanBlock + 1);
  length = (length - last) / kScanBlock;
  StageBuilder stage(lowering, input, ir::Precision::kF64);
  stage.resize_like(lowering.sized(size));
  const NodeId zero = stage.uniform(0);  // hides the sums' range, so that all levels share their kernels
  return stage.finish_each(SampleType::kF64, [&](int channel) {
    NodeId sum = zero;
    for (int phase = 0; phase < kScanBlock; ++phase) {
      ir::Place place;
      (along_x ? place.map.x : place.map.y) = {.step = kScanBlock, .phase = phase, .after = last};
      sum = stage.apply(Op::kAdd, {sum, stage.load(input, channel, place)});
    }
    return sum;
  });
}

// A line of one block carries nothing. It gathers from some f64 image all the same, to have the kernel of a long one.
ImageId stand_in_for_blocks(Lowering& lowering, ImageId input) {
  const PixelFormat format = lowering.format(input);
  if (format.type == SampleType::kF64) return input;
  return lowering.add_line_table({SampleType::kF64, format.channels}, 1, {},
                                 [format](Values) { return std::vector<double>(format.channels); });
}

// The sum so far within a block, plus the cumulative sum of the blocks before.
ImageId scan_lines(Lowering& lowering, ImageId input, bool along_x) {
  const Size size = lowering.size(input);
  const ImageId earlier = (along_x ? size.width : size.height) > kScanBlock
                              ? scan_lines(lowering, block_sums(lowering, input, along_x), along_x)
                              : stand_in_for_blocks(lowering, input);
  StageBuilder stage(lowering, input, ir::Precision::kF64);
  const NodeId x = position_along(stage, Axis::kX, size.width);
  const NodeId y = position_along(stage, Axis::kY, size.height);
  const NodeId zero = stage.constant(0);
  const NodeId block =
      stage.apply(Op::kFloor, {stage.apply(Op::kDivide, {along_x ? x : y, stage.constant(kScanBlock)})});
  const NodeId phase = stage.apply(Op::kAnd, {along_x ? x : y, stage.constant(kScanBlock - 1)});
  const NodeId before = stage.apply(Op::kSubtract, {block, stage.constant(1)});
  return stage.finish_each(SampleType::kF64, [&](int channel) {
    NodeId sum = zero;
    for (int back = kScanBlock - 1; back > 0; --back) {
      const NodeId sample = stage.shift(stage.extended(channel, {}), along_x ? -back : 0, along_x ? 0 : -back);
      const NodeId in_block = stage.apply(Op::kLessEqual, {stage.constant(back), phase});
      sum = stage.apply(Op::kAdd, {sum, stage.apply(Op::kSelect, {in_block, sample, zero})});
    }
    sum = stage.apply(Op::kAdd, {sum, stage.load(channel)});
    const NodeId carried = stage.gather(earlier, channel, along_x ? before : x, along_x ? y : before);
    return stage.apply(Op::kAdd, {stage.apply(Op::kSelect, {block, carried, zero}), sum});
  });
}

// A stage cannot change the depth, so each round makes every slice the sum of kScanSlices times as many.
ImageId scan_slices(Lowering& lowering, ImageId image) {
  const int64_t depth = lowering.stack(image).depth;
  if (depth > kMaxWindow) lowering.refuse("cumsum goes along at most {} slices, not {}", kMaxWindow, depth);
  for (int apart = 1; apart < depth; apart *= kScanSlices) {
    StageBuilder stage(lowering, image, ir::Precision::kF64);
    image = stage.finish_each(SampleType::kF64, [&](int channel) {
      NodeId sum = stage.constant(0);
      for (int back = (kScanSlices - 1) * apart; back >= 0; back -= apart) {
        if (back < kMaxWindow) sum = stage.apply(Op::kAdd, {sum, stage.slice(channel, -back, {Border::kConstant})});
      }
      return sum;
    });
  }
  return image;
}

ImageId scan_channels(Lowering& lowering, ImageId input) {
  const int count = lowering.image(input).channels();
  std::optional<ImageId> sums;
  for (int first = 0; first < count; first += kScanPlanes) {
    StageBuilder stage(lowering, input, ir::Precision::kF64);
    sums = stage.finish_each(SampleType::kF64, [&](int channel) {
      const NodeId own = count > kMaxChannels ? stage.apply(Op::kPlane, {}) : stage.constant(channel);
      NodeId sum = sums ? stage.load(*sums, channel) : stage.constant(0);
      for (int other = first; other < std::min(first + kScanPlanes, count); ++other) {
        const NodeId counts = stage.apply(Op::kLessEqual, {stage.constant(other), own});
        sum = stage.apply(Op::kSelect, {counts, stage.apply(Op::kAdd, {sum, stage.load_channel(input, other)}), sum});
      }
      return sum;
    });
  }
  return *sums;
}

Lower bind_cumsum(const Arguments& arguments) {
  return [along = measured_axes(arguments), type = arguments.type()](Lowering& lowering, ImageId input) {
    ImageId image = with_axes(lowering, input, along);
    const PerAxis extents = lowering.shape(image).extents();
    const bool is_integer = info(lowering.format(image).type).integer;
    double largest = lowering.image(image).range.magnitude();
    if (lowering.format(image).type == SampleType::kI64) image = widened(lowering, image);
    for (const Axis axis : along) {
      if (extents[axis] == 1) continue;
      if (axis == Axis::kX || axis == Axis::kY) image = scan_lines(lowering, image, axis == Axis::kX);
      if (axis == Axis::kZ) image = scan_slices(lowering, image);
      if (axis == Axis::kC) image = scan_channels(lowering, image);
      // Each partial sum is the difference of two results.
      largest *= static_cast<double>(extents[axis]);
      if (!is_integer || largest < kLargestExact) continue;
      require_within(lowering, image, {1 - kLargestExact / 2, kLargestExact / 2 - 1}, image,
                     "a sum of integers reaches 2^52, from where it may not be exact; convert(f64) first to have it "
                     "rounded");
    }
    return as_type(lowering, image, type.value_or(SampleType::kF64));
  };
}

}  // namespace

std::vector<Operator> cumsum_operators() {
  return {{"cumsum",
           "The sum of each sample and all before it along some axes, as f64.",
           with_type({axis_parameter()}),
           bind_cumsum,
           {.sees_size = true, .any_channels = true}}};
}

}  // namespace dwell::ops
