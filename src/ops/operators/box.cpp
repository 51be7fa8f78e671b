// box_sum and box_mean.
#include "ops/box.h"

namespace dwell::ops {
namespace {

Lower bind_box(const Arguments& arguments, bool mean) {
  const Box box{arguments.rectangle(), arguments.border(), arguments.type(), mean, arguments.position("w")};
  return [box](Lowering& lowering, ImageId input) { return add_box(box, lowering, input); };
}

}  // namespace

std::vector<Operator> box_operators() {
  return {
      {"box_sum", "The sum of a rectangle. For integers it is exact, and i32 or i64.", rectangle_parameters(),
       [](const Arguments& arguments) { return bind_box(arguments, false); }, kWindow},
      {"box_mean", "The mean of a rectangle. For integers it is the exact quotient, rounded.", rectangle_parameters(),
       [](const Arguments& arguments) { return bind_box(arguments, true); }, kSmoothing},
  };
}

}  // namespace dwell::ops
