#include "ops/volumes.h"

#include "ops/formula.h"

namespace dwell::ops {

void require_one_channel(const Lowering& lowering, ImageId image, std::string_view what) {
  if (const PixelFormat format = lowering.shape(image).format; format.channels != 1)
    lowering.refuse("{} must have one channel, but is {}; pick one, as with reorder([0])", what, to_string(format));
}

void require_labels(const Lowering& lowering, ImageId image, std::string_view what) {
  require_one_channel(lowering, image, what);
  if (const TypeInfo& type = info(lowering.format(image).type); !type.integer)
    lowering.refuse("{} must be integer labels, not {}; label makes them from a mask", what, type.name);
}

PerAxis volume_extents(const Lowering& lowering, const ir::Image& result) {
  const Size size = lowering.size(result.sized_like);
  if (size.width * size.height > INT32_MAX / result.stack.count()) {
    lowering.refuse("this takes at most {} samples in a run, but is given {} slices of {}; work on them in parts",
                    INT32_MAX, result.stack.count(), to_string(size));
  }
  return {result.stack.frames, result.stack.depth, size.height, size.width, 1};
}

ImageId as_flags(Lowering& lowering, ImageId image) {
  if (info(lowering.format(image).type).integer) return image;
  StageBuilder stage(lowering, image, std::nullopt);
  return finish(stage, {Formula::of(Op::kNotEqual, {Formula::sample(0), 0})}, SampleType::kU8);
}

}  // namespace dwell::ops
