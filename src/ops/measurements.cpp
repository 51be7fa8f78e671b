#include "ops/measurements.h"

#include <utility>

#include "ops/stage_builder.h"

namespace dwell::ops {

using Kind = ir::Measure::Kind;

ImageId measure_each(Lowering& lowering, ImageId input, const ir::Measure& measure, SampleType type) {
  StageBuilder stage(lowering, input, std::nullopt);
  std::vector<NodeId> values(stage.format().channels);
  for (int channel = 0; channel < stage.format().channels; ++channel) values[channel] = stage.load(channel);
  return stage.finish_measure(measure, std::move(values), {}, type);
}

ImageId mean_of(Lowering& lowering, ImageId input, std::optional<SampleType> type) {
  const SampleType own = ir::float_type(ir::precision_of(lowering.format(input).type));
  return measure_each(lowering, input, {Kind::kMean}, type.value_or(own));
}

ImageId extremes_of(Lowering& lowering, ImageId input) {
  const SampleType type = lowering.format(input).type;
  ImageId finite = input;
  if (!info(type).integer) {
    StageBuilder stage(lowering, input, std::nullopt);
    finite = stage.finish_each(stage.float_type(), [&](int channel) {
      return stage.apply(Op::kFma, {stage.load(channel), stage.constant(0), stage.load(channel)});
    });
  }
  const ImageId least = measure_each(lowering, finite, {Kind::kLeast}, info(type).wider);
  const ImageId greatest = measure_each(lowering, finite, {Kind::kGreatest}, info(type).wider);
  StageBuilder stage(lowering, least, std::nullopt);
  stage.resize_like(lowering.sized({2, 1}));
  return stage.finish_each(type, [&](int channel) {
    return stage.apply(Op::kSelect, {stage.apply(Op::kX, {}), stage.element(greatest, 0, 0, channel),
                                     stage.element(least, 0, 0, channel)});
  });
}

ImageId add_measurement(Lowering& lowering, ir::Primitive primitive, PixelFormat format, int64_t width) {
  // With no more, u32 holds every count and 64 bits every sum of integers.
  constexpr int64_t kMostPixels = UINT32_MAX;
  const Size size = lowering.size(primitive.inputs.front());
  if (size.width * size.height > kMostPixels) {
    lowering.refuse("the image is {}, but at most {} pixels can be measured at once; crop or bin it first",
                    to_string(size), kMostPixels);
  }
  return lowering.add_primitive(std::move(primitive), lowering.blank(format, lowering.sized({width, 1})));
}

}  // namespace dwell::ops
