// watershed, reconstruct and peaks.
#include "ops/formula.h"
#include "ops/volumes.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

struct Adjacency {
  bool deep;
  int rank;  // see ir::Flood
};

Adjacency adjacency_of(const Arguments& arguments) {
  const std::string_view name = "connectivity";
  const auto is_valid = [](double n) { return n == 4 || n == 8 || n == 6 || n == 18 || n == 26; };
  const double count = arguments.known(name, arguments.checked(name, is_valid, "4 or 8, or for a volume 6, 18 or 26"));
  return {count != 4 && count != 8, count <= 6 ? 1 : (count <= 18 ? 2 : 3)};
}

ImageId flood_operand(const Lowering& lowering, const Term& term, ImageId input, std::string_view what) {
  const ImageId image = lowering.resolve(term.image, input);
  require_one_channel(lowering, image, what);
  if (lowering.size(image) == lowering.size(input)) return image;
  lang::throw_at(DWELL_ERROR_SHAPE, term.at,
                 fmt::format("{} must have the size of the input, {}, not {}", what, to_string(lowering.size(input)),
                             to_string(lowering.size(image))));
}

ImageId add_flood(Lowering& lowering, flood::Task task, Adjacency adjacency, std::vector<ImageId> inputs,
                  SampleType type) {
  if (adjacency.deep) inputs.front() = with_depth(lowering, inputs.front());
  ir::Image result = lowering.blank({type, 1}, inputs.front());
  for (const ImageId input : inputs) result.stack = lowering.broadcast(result.stack, lowering.stack(input));
  result.range.ends_only = task == flood::Task::kFirsts;
  const ir::Flood method{task, volume_extents(lowering, result), adjacency.deep, adjacency.rank};
  return lowering.add_primitive({method, std::move(inputs)}, result);
}

Lower bind_watershed(const Arguments& arguments) {
  std::optional<Term> mask;
  if (arguments.given("mask")) mask = arguments.image("mask");
  return [markers = arguments.image("markers"), mask, adjacency = adjacency_of(arguments)](Lowering& lowering,
                                                                                           ImageId input) {
    require_one_channel(lowering, input, "watershed's input");
    if (const TypeInfo& type = info(lowering.format(input).type); type.bytes > 4)
      lowering.refuse("watershed takes samples of up to 32 bits, not {}; put convert(f32) before it", type.name);
    const ImageId labels = flood_operand(lowering, markers, input, "watershed's markers");
    require_labels(lowering, labels, "watershed's markers");
    std::vector inputs{input, labels};
    if (mask) inputs.push_back(as_flags(lowering, flood_operand(lowering, *mask, input, "watershed's mask")));
    return add_flood(lowering, flood::Task::kWatershed, adjacency, std::move(inputs), lowering.format(labels).type);
  };
}

Lower bind_reconstruct(const Arguments& arguments) {
  const flood::Task task = arguments.choice("method") == 0 ? flood::Task::kDilate : flood::Task::kErode;
  return [mask = arguments.image("mask"), task, adjacency = adjacency_of(arguments)](Lowering& lowering, ImageId seed) {
    require_one_channel(lowering, seed, "reconstruct's input");
    const ImageId bound = flood_operand(lowering, mask, seed, "reconstruct's mask");
    const SampleType type = lowering.format(bound).type;
    if (lowering.format(seed).type != type) seed = copy_stage(lowering, seed, type);
    return add_flood(lowering, task, adjacency, {seed, bound}, type);
  };
}

// The greatest sample of each window's part within the image. The window holds its anchor.
ImageId greatest_within(Lowering& lowering, ImageId image, const Cuboid& window) {
  const SampleType type = lowering.format(image).type;
  if (window.depth > 1) {
    StageBuilder stage(lowering, image, std::nullopt);
    image = stage.finish({stage.over_depth(Op::kWindowMax, 0, window, {})}, type);
  }
  for (const ir::Window& line : {window.slice.row(), window.slice.column()}) {
    if (line.area() == 1) continue;
    StageBuilder stage(lowering, image, std::nullopt);
    image = stage.finish({stage.over(Op::kWindowMax, line, stage.extended(0, {}))}, type);
  }
  return image;
}

Cuboid centred_cuboid(int radius, int z_radius) {
  return {{-radius, -radius, 2 * radius + 1, 2 * radius + 1}, -z_radius, 2 * z_radius + 1};
}

// Neighbours that both have nothing higher beside them are equal, so a region of such pixels is a whole plateau unless
// one of them is as high as a neighbour outside it.
ImageId first_of_each_summit(Lowering& lowering, ImageId input, const Formula& level, bool deep) {
  const Formula own = Formula::sample(0);
  const auto around = [&](ImageId image) {
    return Formula::sample(greatest_within(lowering, image, centred_cuboid(1, deep ? 1 : 0)), 0);
  };
  const auto computed = [&](const Formula& formula, SampleType type) {
    StageBuilder stage(lowering, input, std::nullopt);
    return finish(stage, {formula}, type);
  };
  const Formula is_top = Formula::sample(computed(least(own >= around(input), own > level), SampleType::kU8), 0);
  const SampleType floats = ir::float_type(stage_precision(lowering.format(input).type, std::nullopt));
  const ImageId others = computed(chosen(is_top, -kInfinity, own), floats);
  const ImageId classes = computed(chosen(is_top, 1 + (around(others) >= own), 0), SampleType::kU8);
  return add_flood(lowering, flood::Task::kFirsts, {deep, deep ? 3 : 2}, {classes}, SampleType::kU8);
}

// Clears each pixel of a mask that has another within the window, earlier in reading order.
ImageId without_followers(Lowering& lowering, ImageId mask, int radius, int z_radius) {
  const int side = 2 * radius + 1;
  const ImageId left = greatest_within(lowering, mask, {{1 - radius, 0, radius, 1}});
  const ImageId above = greatest_within(lowering, mask, {{-radius, 1 - radius, side, radius}});
  const ImageId front =
      z_radius > 0 ? greatest_within(lowering, mask, {centred_cuboid(radius, 0).slice, 1 - z_radius, z_radius}) : mask;
  StageBuilder stage(lowering, mask, std::nullopt);
  const NodeId zero = stage.constant(0);
  const auto moved = [&](ImageId image, int dx, int dy) {
    return Formula::node(stage.shift(stage.extend(stage.load(image, 0), Border::kConstant, zero), dx, dy));
  };
  Formula earlier = moved(left, -1, 0);
  earlier = greatest(earlier, moved(above, 0, -1));
  if (z_radius > 0) {
    const auto read = [&](const ir::Place& place) { return stage.load(front, 0, place); };
    earlier = greatest(earlier, Formula::node(stage.in_slice(-1, Border::kConstant, zero, read)));
  }
  return finish(stage, {chosen(earlier, 0, Formula::sample(0))}, SampleType::kU8);
}

Lower bind_peaks(const Arguments& arguments) {
  constexpr int kMaxRadius = kMaxWindow / 2;
  const int radius = arguments.whole("min_distance", 1, kMaxRadius);
  const int z_radius = arguments.given("z") ? arguments.whole("z", 1, kMaxRadius) : 0;
  const Formula level = arguments.given("level") ? Formula::single(arguments, "level") : -kInfinity;
  return [radius, z_radius, level](Lowering& lowering, ImageId input) {
    require_one_channel(lowering, input, "peaks's input");
    if (z_radius > 0) input = with_depth(lowering, input);
    const ImageId summits = first_of_each_summit(lowering, input, level, z_radius > 0);
    if (std::max(radius, z_radius) == 1) return summits;
    const Formula highest = Formula::sample(greatest_within(lowering, input, centred_cuboid(radius, z_radius)), 0);
    StageBuilder stage(lowering, input, std::nullopt);
    const ImageId unbeaten =
        finish(stage, {chosen(Formula::sample(0) >= highest, Formula::sample(summits, 0), 0)}, SampleType::kU8);
    return without_followers(lowering, unbeaten, radius, z_radius);
  };
}

}  // namespace

std::vector<Operator> flood_operators() {
  const auto connectivity = [](std::string_view fallback) {
    return Parameter{"connectivity", Use::kNamed, "4, 8, 6, 18 or 26", fallback,
                     "A pixel's neighbours: 4 or 8 in its slice, or 6, 18 or 26 in the volume."};
  };
  return {
      {"watershed",
       "Floods the image from labelled markers, and gives each pixel the label that reaches it.",
       {{"markers", Use::kRequired, "image", "", "Integer labels, and 0 elsewhere. The result has their type."},
        {"mask", Use::kNamed, "image", "none", "Where this is 0, nothing is flooded."},
        connectivity("4")},
       bind_watershed,
       {.sees_size = true, .needs_image = true}},
      {"reconstruct",
       "Grey reconstruction: dilates the image under a mask, or erodes it over one, until nothing changes.",
       {{"mask", Use::kRequired, "image", "", "What bounds the result, which has its type."},
        {"method", Use::kNamed, "dilation|erosion", "dilation", "Whether high samples spread, or low ones."},
        connectivity("8")},
       bind_reconstruct,
       {.sees_size = true, .needs_image = true}},
      {"peaks",
       "u8: 255 at each local maximum, and at one pixel of a plateau.",
       {{"min_distance", Use::kOptional, "whole number", "1",
         "Nothing so near along x and y is higher, or a peak too."},
        {"level", Use::kNamed, "number", "none", "A peak lies above this. It may be a measurement."},
        {"z", Use::kNamed, "whole number", "each slice alone", "The least distance along z."}},
       bind_peaks,
       {.sees_size = true, .needs_image = true}},
  };
}

}  // namespace dwell::ops
