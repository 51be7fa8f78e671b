#include "ops/window.h"

#include <array>

#include "base/text.h"
#include "ops/stage_builder.h"

namespace dwell::ops {

Cuboid Anchor::window(const Sides& sides) const {
  const std::array lengths{static_cast<int>(sides.width), static_cast<int>(sides.height.value_or(sides.width)),
                           static_cast<int>(sides.depth)};
  const auto offset = [&](size_t axis) {
    if (axis >= place.size()) return -(lengths[axis] / 2);
    if (place[axis] < lengths[axis]) return -place[axis];
    std::vector<std::string> numbers;
    std::vector<std::string> size;
    for (size_t i = 0; i < place.size(); ++i) {
      numbers.push_back(std::to_string(place[i]));
      size.push_back(std::to_string(lengths[i]));
    }
    lang::fail_at(at, "the anchor [{}] lies outside the {} window", join(numbers, ", "), join(size, "x"));
  };
  return {{offset(0), offset(1), lengths[0], lengths[1]}, offset(2), lengths[2]};
}

Cuboid Anchor::window(const Sides& sides, const Lowering& lowering, ImageId input) const {
  if (sides.height > 1) require_rows(lowering, input, fmt::format("a window {} high", *sides.height));
  if (place.size() > 1 && place[1] > 0) require_rows(lowering, input, fmt::format("an anchor in row {}", place[1]));
  return window(lowering.is_signal(input) ? Sides{sides.width, 1, sides.depth} : sides);
}

void require_rows(const Lowering& lowering, ImageId input, std::string_view what) {
  if (!lowering.is_signal(input)) return;
  lowering.refuse("{} needs rows, but the input here is {}: a signal, with no y axis", what,
                  to_string(lowering.shape(input)));
}

ImageId with_depth(Lowering& lowering, ImageId input) {
  if (!lowering.axes(lowering.input()).has(Axis::kZ) && lowering.stack(input).depth == 1) {
    lowering.refuse(
        "this works along z, but the input is {}, with no z axis; name its axes, such as zyx, or leave z out",
        to_string(lowering.shape(lowering.input())));
  }
  return with_all_slices(lowering, input);
}

}  // namespace dwell::ops
