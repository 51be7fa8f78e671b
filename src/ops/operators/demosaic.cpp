#include <array>
#include <utility>

#include "ops/stage_builder.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

std::string advise_on_pattern(const std::string& word) {
  if (word.size() != 2) return "read the top-left 2x2 row by row";
  return "two-letter names mean different things in OpenCV and GenICam, so spell out the top-left 2x2, row by row";
}

// A stored estimate of each colour at a position, named for where that colour's nearest samples lie.
struct Neighbours {
  NodeId own;
  NodeId beside;
  NodeId over_under;
  NodeId cross;
  NodeId corners;
};

Neighbours bilinear(StageBuilder& stage, SampleType type) {
  const NodeId own = stage.load(0);
  const NodeId mosaic = stage.extend(own, Border::kMirror, own);
  const auto sum = [&](std::initializer_list<std::pair<int, int>> offsets) {
    NodeId total = stage.constant(0);
    for (const auto& [dx, dy] : offsets) total = stage.apply(Op::kAdd, {total, stage.shift(mosaic, dx, dy)});
    return total;
  };
  const NodeId beside = sum({{-1, 0}, {1, 0}});
  const NodeId over_under = sum({{0, -1}, {0, 1}});
  NodeId cross = sum({{0, -1}, {-1, 0}, {1, 0}, {0, 1}});
  NodeId corners = sum({{-1, -1}, {1, -1}, {-1, 1}, {1, 1}});
  if (info(stage.format().type).integer) {
    // Sums of integers are exact in any order, so the pairs can be shared.
    const NodeId pairs = stage.extend(beside, Border::kMirror, own);
    cross = stage.apply(Op::kAdd, {beside, over_under});
    corners = stage.apply(Op::kAdd, {stage.shift(pairs, 0, -1), stage.shift(pairs, 0, 1)});
  }
  const auto mean = [&](NodeId total, double weight) {
    return stage.store(stage.apply(Op::kMultiply, {total, stage.constant(weight)}), type);
  };
  return {stage.store(own, type), mean(beside, 0.5), mean(over_under, 0.5), mean(cross, 0.25), mean(corners, 0.25)};
}

// Malvar, He and Cutler correct the bilinear means by the curvature of the position's own colour.
Neighbours malvar(StageBuilder& stage, SampleType type) {
  const NodeId own = stage.load(0);
  const auto pair = [&](NodeId value, int dx, int dy) {
    const NodeId extended = stage.extend(value, Border::kMirror, value);
    return stage.apply(Op::kAdd, {stage.shift(extended, -dx, -dy), stage.shift(extended, dx, dy)});
  };
  const NodeId beside = pair(own, 1, 0);
  const std::array sums{own, beside, pair(own, 0, 1), pair(beside, 0, 1), pair(own, 2, 0), pair(own, 0, 2)};
  const auto estimate = [&](const std::array<double, 6>& eighths) {
    std::array<NodeId, 6> weights{};
    for (size_t i = 0; i < weights.size(); ++i) weights[i] = stage.constant(eighths[i] / 8);
    return stage.store(stage.weighted_sum(weights, sums), type);
  };
  return {stage.store(own, type), estimate({5, 4, 0, -1, -1, 0.5}), estimate({5, 0, 4, -1, 0.5, -1}),
          estimate({4, 2, 2, 0, -1, -1}), estimate({6, 0, 0, 2, -1.5, -1.5})};
}

Lower bind_demosaic(const Arguments& arguments) {
  // The patterns are declared in the order of red's place in the 2x2.
  const int red = arguments.choice("pattern", advise_on_pattern);
  const auto neighbours = arguments.choice("method") == 0 ? bilinear : malvar;
  return [red, neighbours, type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    if (stage.format().channels != 1) {
      lowering.refuse("demosaic needs a mosaic of 1 channel, but its input has {} channels", stage.format().channels);
    }
    const SampleType result = type.value_or(stage.format().type);
    const Neighbours n = neighbours(stage, result);
    // On red, beside red, over or under red, and on blue.
    const auto by_place = [&](std::array<NodeId, 4> values) {
      return stage.apply(Op::kParity, {values[red], values[red ^ 1], values[red ^ 2], values[red ^ 3]});
    };
    return stage.finish(
        {by_place({n.own, n.beside, n.over_under, n.corners}), by_place({n.cross, n.own, n.own, n.cross}),
         by_place({n.corners, n.over_under, n.beside, n.own})},
        result);
  };
}

}  // namespace

std::vector<Operator> demosaic_operators() {
  return {{"demosaic", "RGB from a Bayer mosaic of one channel.",
           with_type({{"pattern", Use::kRequired, "rggb|grbg|gbrg|bggr", "", "The top-left 2x2, row by row."},
                      {"method", Use::kNamed, "bilinear|malvar", "bilinear", "How missing colours are estimated."}}),
           bind_demosaic, kSmoothingPixels}};
}

}  // namespace dwell::ops
