#include "ops/stage_builder.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "ir/evaluate.h"
#include "ops/storage_types.h"

namespace dwell::ops {

ir::Precision stage_precision(SampleType input, std::optional<SampleType> result) {
  return std::max(ir::precision_of(input), ir::precision_of(result.value_or(input)));
}

StageBuilder::StageBuilder(Lowering& lowering, ImageId input, ir::Precision precision)
    : lowering_(lowering), input_(input), precision_(precision) {}

StageBuilder::StageBuilder(Lowering& lowering, ImageId input, std::optional<SampleType> result)
    : StageBuilder(lowering, input, stage_precision(lowering.format(input).type, result)) {}

void StageBuilder::broadcast_to_read(const ir::Operation& operation) {
  Stack read = lowering_.stack(operation.index);
  if (operation.place.z != ir::Place::kOwn) read.depth = 1;
  if (operation.place.plane != ir::Place::kOwn) read.planes = 1;
  broadcast(read);
}

NodeId StageBuilder::read(ir::Operation operation) {
  broadcast_to_read(operation);
  const ir::Image& image = lowering_.image(operation.index);
  operation.precision = ir::precision_of(image.format.type);
  return nodes_.add(std::move(operation), image.range);
}

NodeId StageBuilder::load(ImageId image, int channel, const ir::Place& place) {
  return read({.op = Op::kLoad, .index = image, .channel = channel, .place = place});
}

NodeId StageBuilder::load_channel(ImageId image, int channel, ir::Place place) {
  if (lowering_.stack(image).planes > 1) place.plane = std::exchange(channel, 0);
  return load(image, channel, place);
}

NodeId StageBuilder::spread(ImageId image, int channel, const ir::Place& place) {
  const Size own = lowering_.size(image);
  if (own == size()) return load(image, channel, place);
  if (own == Size{1, 1}) return element(image, 0, 0, channel, place);
  const auto position = [&](Op axis, int64_t side) {
    return side == 1 ? constant(0)
                     : apply_in(side > kLongestExactSide ? ir::Precision::kF64 : ir::Precision::kF32, axis, {});
  };
  return rounded(read({.op = Op::kGather,
                       .operands = {position(Op::kX, own.width), position(Op::kY, own.height)},
                       .index = image,
                       .channel = channel,
                       .place = place,
                       .inside = true}));
}

NodeId StageBuilder::in_slice(int dz, Border border, NodeId fill, const std::function<NodeId(const ir::Place&)>& read) {
  if (dz == 0) return read({});
  if (border != Border::kConstant) return read({.dz = dz, .border = border});
  return apply(Op::kSelect, {add({.op = Op::kHasSlice, .place = {.dz = dz}}), read({.dz = dz}), fill});
}

NodeId StageBuilder::slice(int channel, int dz, const BorderRule& rule) {
  return in_slice(dz, rule.border, fill(rule, format().type),
                  [&](const ir::Place& place) { return load(input_, channel, place); });
}

std::vector<NodeId> StageBuilder::slices(int channel, const Cuboid& window, const BorderRule& rule) {
  std::vector<NodeId> all;
  for (int dz = window.z; dz <= window.last_z(); ++dz) all.push_back(slice(channel, dz, rule));
  return all;
}

NodeId StageBuilder::over_depth(Op op, int channel, const Cuboid& window, const BorderRule& rule) {
  if (!window.is_shallow()) {
    along_z();
    return over(op, window.pillar(), extended(channel, rule));
  }
  const Op pairwise = op == Op::kWindowSum ? Op::kAdd : (op == Op::kWindowMin ? Op::kMin : Op::kMax);
  const std::vector<NodeId> all = slices(channel, window, rule);
  return std::accumulate(all.begin() + 1, all.end(), all.front(), [&](NodeId a, NodeId b) {
    return apply(pairwise, {a, b});
  });
}

NodeId StageBuilder::fill(const BorderRule& rule, SampleType type) {
  const auto [entry, added] = fills_.try_emplace(type, 0);
  if (added) entry->second = store(number(checked_fill(lowering_, rule, type)), type);
  return entry->second;
}

NodeId StageBuilder::element(ImageId image, int x, int y, int channel, const ir::Place& place) {
  return rounded(
      read({.op = Op::kElement, .index = image, .channel = channel, .place = place, .window = {x, y, 1, 1}}));
}

NodeId StageBuilder::look_up(ImageId table, int channel, NodeId index) {
  return rounded(read({.op = Op::kTable, .operands = {index}, .index = table, .channel = channel}));
}

NodeId StageBuilder::gather(ImageId image, int channel, NodeId x, NodeId y, bool inside) {
  return rounded(read({.op = Op::kGather, .operands = {x, y}, .index = image, .channel = channel, .inside = inside}));
}

NodeId StageBuilder::uniform(double value) {
  return add({.op = Op::kUniform, .index = lowering_.add_uniform(Number(value))});
}

NodeId StageBuilder::constant(double value) { return nodes_.constant(ir::round_to(precision_, value)); }

NodeId StageBuilder::number(const Number& value) {
  if (value.literal()) return constant(*value.literal());
  return add({.op = Op::kUniform, .index = lowering_.add_uniform(value)});
}

std::vector<NodeId> StageBuilder::numbers(const Coefficients& coefficients) {
  std::vector<NodeId> result;
  if (coefficients.bound) {
    const ImageId image = lowering_.resolve(*coefficients.bound, input_);
    const Size size = lowering_.size(image);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) result.push_back(element(image, x, y, 0));
    }
    return result;
  }
  const size_t count = coefficients.literals.size();
  int uniform = coefficients.literal() ? 0 : lowering_.add_uniforms(count, coefficients.compute);
  for (const std::optional<double>& literal : coefficients.literals) {
    result.push_back(literal ? constant(*literal) : add({.op = Op::kUniform, .index = uniform}));
    ++uniform;
  }
  return result;
}

ImageId StageBuilder::table(const Coefficients& coefficients) {
  const auto samples = [compute = coefficients.compute, precision = precision_](Values values) {
    std::vector<double> entries = compute(values);
    for (double& entry : entries) entry = ir::round_to(precision, entry);
    return entries;
  };
  return lowering_.add_table({float_type(), 1}, std::ssize(coefficients.literals), coefficients.literal(), samples);
}

NodeId StageBuilder::weighted_sum(std::span<const NodeId> weights, std::span<const NodeId> values) {
  std::optional<NodeId> sum;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (nodes_[weights[i]].is_constant(0)) continue;
    sum = sum ? apply(Op::kFma, {values[i], weights[i], *sum}) : apply(Op::kMultiply, {values[i], weights[i]});
  }
  return sum ? *sum : constant(0);
}

NodeId StageBuilder::extend(NodeId source, Border border, NodeId fill) {
  ir::Operation extension{
      .op = Op::kExtend, .precision = nodes_[source].precision, .operands = {source}, .border = border};
  if (border == Border::kConstant) {
    extension.operands.push_back(fill);
    extension.precision = std::max(extension.precision, nodes_[fill].precision);
  }
  return nodes_.add(std::move(extension));
}

NodeId StageBuilder::over(Op op, const ir::Window& window, std::vector<NodeId> extended) {
  // Picking samples needs no more precision than they have.
  const ir::Precision precision = op == Op::kWindowSum ? precision_ : nodes_[extended.front()].precision;
  return nodes_.add({.op = op, .precision = precision, .operands = std::move(extended), .window = window});
}

NodeId StageBuilder::add(ir::Operation operation) {
  if (operation.reads_image()) broadcast_to_read(operation);
  operation.precision = precision_;
  return nodes_.add(std::move(operation));
}

ImageId StageBuilder::finish(std::vector<NodeId> channels, SampleType type, Layout layout) {
  std::vector<NodeId> values = channels;
  const ir::Nodes computed = nodes_.extract(values);
  for (NodeId& channel : channels) channel = store(channel, type);
  ir::Image image{{type, 1}, lowering_.image(sized_like_).sized_like, range(channels[0]), stack_, layout};
  for (const NodeId channel : channels) image.range = hull(image.range, range(channel));
  const ImageId result = add_stage({.label = {}, .nodes = {}, .channels = std::move(channels)}, image);
  check_i64(lowering_, computed, result, keeps_i64(lowering_, computed, values));
  return result;
}

ImageId StageBuilder::finish_measure(const ir::Measure& measure, std::vector<NodeId> values,
                                     std::vector<NodeId> seconds, SampleType type) {
  if (const int64_t pixels = measure.pixels(size(), stack_.depth); pixels > UINT32_MAX) {
    lowering_.refuse("the image is {}, but at most {} pixels can be measured at once; crop or bin it first",
                     to_string(lowering_.shape(sized_like_)), UINT32_MAX);
  }
  const SampleType own = info(type).only_for_storing() ? SampleType::kF64 : type;
  const ir::Image over{{own, 1}, lowering_.image(sized_like_).sized_like, ir::Range::of(own), stack_};
  const ir::Image image{over.format, lowering_.sized(measure.of(size())), over.range, measure.of(stack_)};
  if (!measure.x && !measure.y) along_z();
  std::vector<NodeId> roots = values;
  roots.insert(roots.end(), seconds.begin(), seconds.end());
  const ir::Nodes computed = nodes_.extract(roots);
  const ImageId result = add_stage({.label = {},
                                    .nodes = {},
                                    .channels = std::move(values),
                                    .measure = along_z_ ? ir::Measure{measure.kind, false, true} : measure,
                                    .over = lowering_.add_image(over),
                                    .seconds = std::move(seconds)},
                                   image);
  const bool picks = measure.kind == ir::Measure::Kind::kLeast || measure.kind == ir::Measure::Kind::kGreatest;
  check_i64(lowering_, computed, result, picks && keeps_i64(lowering_, computed, roots));
  return own == type ? result : copy_stage(lowering_, result, type);
}

void StageBuilder::finish_alarm(NodeId flag, ImageId spoils, std::string_view message) {
  const ir::Image over{{SampleType::kU32, 1}, lowering_.image(sized_like_).sized_like, {}, stack_};
  const ImageId alarm = add_stage({.label = {},
                                   .nodes = {},
                                   .channels = {flag},
                                   .measure = ir::Measure{ir::Measure::Kind::kAlarm},
                                   .over = lowering_.add_image(over)},
                                  {over.format, over.sized_like, {}});
  lowering_.add_alarm(alarm, spoils, message);
}

// `result` gets its channels here.
ImageId StageBuilder::add_stage(ir::Stage stage, const ir::Image& result) {
  const auto count = static_cast<int>(stage.channels.size());
  if (count > 1 && stack_.planes > 1)
    lowering_.refuse("these images have {} and {} channels; they must agree, or one must have 1", count, stack_.planes);
  ir::Image image = result;
  image.format.channels = count;
  if (count > kMaxChannels) image.stack.planes = std::exchange(image.format.channels, 1);
  std::vector<NodeId> roots = stage.channels;
  roots.insert(roots.end(), stage.seconds.begin(), stage.seconds.end());
  stage.along_z = along_z_;
  stage.grid = grid_;
  stage.nodes = nodes_.extract(roots);
  stage.channels.assign(roots.begin(), roots.begin() + count);
  stage.seconds.assign(roots.begin() + count, roots.end());
  const ImageId id = stage.result = lowering_.add_image(image);
  lowering_.add_stage(std::move(stage));
  return id;
}

ImageId StageBuilder::finish_each(SampleType type, const std::function<NodeId(int)>& compute) {
  std::vector<NodeId> channels(format().channels);
  for (int channel = 0; channel < format().channels; ++channel) channels[channel] = compute(channel);
  return finish(std::move(channels), type);
}

ImageId copy_stage(Lowering& lowering, ImageId input, std::optional<SampleType> type) {
  StageBuilder stage(lowering, input, type);
  return stage.finish_each(type.value_or(stage.format().type), [&](int channel) { return stage.load(channel); });
}

ImageId shifted_along_z(Lowering& lowering, ImageId input, ir::Precision precision, int dz, const BorderRule& rule) {
  StageBuilder stage(lowering, input, precision);
  return stage.finish_each(stage.format().type, [&](int channel) { return stage.slice(channel, dz, rule); });
}

ImageId in_usual_layout(Lowering& lowering, ImageId image) {
  const Layout usual = usual_layout(lowering.image(image).channels());
  return lowering.image(image).layout == usual ? image : copy_in_layout(lowering, image, usual);
}

ImageId copy_in_layout(Lowering& lowering, ImageId image, Layout layout) {
  const bool too_wide = lowering.format(image).type == SampleType::kI64 && !lowering.holds_exactly(image);
  if (layout == Layout::kOther || too_wide) return lowering.add_reorder(image, layout);
  StageBuilder stage(lowering, image, std::nullopt);
  std::vector<NodeId> channels(stage.format().channels);
  for (int channel = 0; channel < stage.format().channels; ++channel) channels[channel] = stage.load(channel);
  const ImageId copy = stage.finish(std::move(channels), stage.format().type, layout);
  lowering.origins().set(copy, lowering.origins().of(image));
  return copy;
}

ImageId with_all_slices(Lowering& lowering, ImageId image) {
  const Stack own = lowering.stack(image);
  const bool keeps_depth = own.depth > 1 || lowering.origins().is_projection(image);
  const Stack all{lowering.stack(0).frames, keeps_depth ? own.depth : lowering.stack(0).depth, own.planes};
  if (own == all) return image;
  StageBuilder stage(lowering, image, std::nullopt);
  stage.broadcast(all);
  const ImageId copy = stage.finish_each(stage.format().type, [&](int channel) { return stage.load(channel); });
  lowering.origins().set(copy, lowering.origins().of(image));
  return copy;
}

void require_within(Lowering& lowering, ImageId image, const ir::Range& range, ImageId spoils,
                    std::string_view message) {
  StageBuilder stage(lowering, image, ir::Precision::kF64);
  NodeId lowest = stage.load(0);
  NodeId highest = lowest;
  for (int channel = 1; channel < stage.format().channels; ++channel) {
    lowest = stage.apply(Op::kMin, {lowest, stage.load(channel)});
    highest = stage.apply(Op::kMax, {highest, stage.load(channel)});
  }
  const NodeId outside = stage.apply(Op::kMax, {stage.apply(Op::kLess, {lowest, stage.constant(range.low)}),
                                                stage.apply(Op::kLess, {stage.constant(range.high), highest})});
  stage.finish_alarm(outside, spoils, message);
}

}  // namespace dwell::ops
