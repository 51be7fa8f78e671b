#include "plan/fuser.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "ir/evaluate.h"
#include "ir/integers.h"

namespace dwell::plan {
namespace {

using ir::Op;

template <class T>
int place_in(std::vector<T>& list, const T& value) {
  const auto found = std::find(list.begin(), list.end(), value);
  if (found != list.end()) return static_cast<int>(found - list.begin());
  list.push_back(value);
  return static_cast<int>(list.size()) - 1;
}

bool holds(SampleType type, const ir::Nodes& nodes, const ir::Node& value) {
  if (type == SampleType::kF16) {
    if (value.op == Op::kNarrow) return holds(type, nodes, nodes[value.operands[0]]);
    if (value.op != Op::kConstant) return value.op == Op::kToHalf;
    return value.range.nan || ir::stored(type, value.constant()) == value.constant();
  }
  return info(type).integer ? value.range.fits(type) : value.precision <= ir::precision_of(type);
}

// Whether a node reads far from its own position in something that exists only near it. A conversion that
// changes no sample leaves a bare load behind, whose type need not hold the converted image's border.
bool reads_too_far(const ir::Graph& graph, const ir::Nodes& nodes, const ir::Node& node) {
  return std::ranges::any_of(node.extended(), [&](ir::NodeId id) {
    const ir::Node& extended = nodes[id];
    const ir::Node& source = nodes[extended.operands[0]];
    if (source.op != Op::kLoad) return extended.border == Border::kWrap || node.looped();
    return node.looped() && extended.border == Border::kConstant &&
           !holds(graph.images[source.index].format.type, nodes, nodes[extended.operands[1]]);
  });
}

// Whether a node would give another value if the rows of the image were its slices, or the rows of several frames.
bool tells_rows_apart(const ir::Graph& graph, const ir::Node& node) {
  if (node.reads_window() && (node.window.y != 0 || node.window.height > 1)) return true;
  if (node.gathers()) return graph.images[node.index].stack != Stack{};
  if (!node.place.map.is_identity()) return true;
  return node.place.dz != 0 || node.op == Op::kY || node.op == Op::kHeight || node.op == Op::kParity ||
         node.op == Op::kPlane || node.op == Op::kFrame || node.op == Op::kZ || node.op == Op::kDepth;
}

bool tells_position_or_size(const ir::Operation& node) {
  return node.traits().kind == ir::OpKind::kPosition || node.op == Op::kWidth || node.op == Op::kHeight;
}

bool has_few_planes(const ir::Image& image) { return image.layout == Layout::kPlanes && image.format.channels > 1; }

// In a scan, a thread may read only the state that it wrote itself, and threads do not wait for each other.
bool breaks_scan(const ir::Node& node) { return node.reads_window() || node.op == Op::kTable; }

ir::IndexMap without_phase(ir::IndexMap map) {
  map.x.phase = map.y.phase = 0;
  return map;
}

bool has_short_steps(const ir::IndexMap& map) { return std::max(map.x.step, map.y.step) <= ir::AxisMap::kLongestStep; }

}  // namespace

bool Fuser::shares_launch(const ir::Stage& stage) {
  const ir::Image& result = graph_.images[stage.domain()];
  Stack stack = result.stack;
  if (stage.channels.size() > 1) stack.planes = 1;
  if (!computed_.empty() && stack_ != stack) return false;
  stack_ = stack;
  along_z_ = along_z_ || stage.along_z;
  along_y_ = along_y_ || (stage.measure && !stage.is_alarm() && !stage.along_z);
  along_y_ = along_y_ || (!stage.along_z && std::ranges::any_of(stage.nodes, [&](const ir::Node& node) {
               return tells_rows_apart(graph_, node) || (node.reads_image() && is_recalled(node.index));
             }));
  return !along_z_ || !along_y_;
}

const Fuser::Computed* Fuser::source_of(const ir::Node& read) const {
  const auto found = read.reads_image() ? computed_.find(read.index) : computed_.end();
  return found != computed_.end() ? &found->second : nullptr;
}

// The pixels that the stage will be computed among. Nothing if it needs both its own and those of a window.
std::optional<Fuser::Computed> Fuser::placement_of(const ir::Stage& stage) const {
  Computed own{.channels = {}, .sized_like = graph_.images[stage.domain()].sized_like, .measure = stage.measure};
  bool moved = false;
  for (const ir::Node& node : stage.nodes) {
    const Computed* source = source_of(node);
    own.has_window = own.has_window || node.reads_window() || (source != nullptr && source->has_window);
    if (source == nullptr || !source->has_window || node.place.map.then(source->map).is_identity()) continue;
    own.sized_like = source->sized_like;
    own.map = without_phase(node.place.map.then(source->map));
    moved = true;
  }
  if (!moved) return own;
  const auto can_move = [&](const ir::Node& node) {
    const Computed* source = source_of(node);
    if (node.op == Op::kLoad) {
      return source != nullptr && source->sized_like == own.sized_like &&
             without_phase(node.place.map.then(source->map)) == own.map;
    }
    return !node.reads_window() && !tells_position_or_size(node);
  };
  const bool starts_at_corner = own.map.x.before == 0 && own.map.y.before == 0;
  const bool able = starts_at_corner && has_short_steps(own.map) && !stage.measure;
  return able && std::ranges::all_of(stage.nodes, can_move) ? std::optional(own) : std::nullopt;
}

// `read` has its operands' new ids. Nothing if the pass does not have that sample at hand.
std::optional<ir::NodeId> Fuser::computed_value(const ir::Node& read, const Computed& reader) {
  const std::optional<ir::Part>& part = graph_.images[read.index].part;
  const auto found = computed_.find(part ? part->of : read.index);
  const Computed* source = found != computed_.end() && !(part && found->second.has_window) ? &found->second : nullptr;
  const bool picks_plane = read.place.plane != ir::Place::kOwn;
  if (source == nullptr || source->measure || (read.op != Op::kLoad && read.op != Op::kGather) ||
      read.place.z != ir::Place::kOwn || (picks_plane && stack_.planes > 1))
    return std::nullopt;
  std::optional value = source->channels[picks_plane ? read.place.plane : read.channel];
  if (read.place.dz != 0) value = in_another_slice(*value, read.place);
  if (value && part) value = in_part(*value, part->origin_uniform);
  if (!value) return std::nullopt;
  if (read.op == Op::kGather) return source->has_window ? std::nullopt : at_position(*value, read);
  const ir::IndexMap map = read.place.map.then(source->map);
  if (map.is_identity()) return value;
  if (reader.map.is_identity()) return through_map(*value, map, source->sized_like == reader.sized_like);
  const ir::Precision precision = nodes_[*value].precision;
  return nodes_.add({.op = Op::kShift,
                     .precision = precision,
                     .operands = {nodes_.apply(Op::kExtend, precision, {*value})},
                     .window = {map.x.phase, map.y.phase, 1, 1}});
}

// Computes `value` again. Nothing if that is too much work, or needs a state of a batch.
std::optional<ir::NodeId> Fuser::substituted(ir::NodeId value, const Substitute& substitute) {
  constexpr size_t kMostRepeatedNodes = 64;
  std::vector roots{value};
  const ir::Nodes needed = nodes_.extract(roots);
  if (needed.size() > kMostRepeatedNodes) return std::nullopt;
  std::vector<ir::NodeId> ids;
  for (const ir::Node& node : needed) {
    if (node.reads_image() && is_recalled(node.index)) return std::nullopt;
    ir::Operation operation = static_cast<const ir::Operation&>(node);
    for (ir::NodeId& operand : operation.operands) operand = ids[operand];
    const std::optional<ir::NodeId> id = substitute(std::move(operation), node.range);
    if (!id) return std::nullopt;
    ids.push_back(*id);
  }
  return ids[roots.front()];
}

// Nothing if it depends on z in any other way than through the samples of its own slice.
std::optional<ir::NodeId> Fuser::in_another_slice(ir::NodeId value, const ir::Place& place) {
  return substituted(value, [&](ir::Operation node, const ir::Range& range) -> std::optional<ir::NodeId> {
    if (node.place.dz != 0 || node.op == Op::kZ) return std::nullopt;
    if (node.reads_image() && node.place.z == ir::Place::kOwn && graph_.images[node.index].stack.depth > 1) {
      node.place.dz = place.dz;
      node.place.border = place.border;
    }
    return nodes_.add(std::move(node), range);
  });
}

std::optional<ir::NodeId> Fuser::in_part(ir::NodeId value, int origin_uniform) {
  return substituted(value, [&](ir::Operation node, const ir::Range& range) -> std::optional<ir::NodeId> {
    if (tells_position_or_size(node) || !node.place.map.is_identity()) return std::nullopt;
    if (node.op != Op::kLoad) return nodes_.add(std::move(node), range);
    const auto same = std::ranges::find_if(graph_.images, [&](const ir::Image& image) {
      return image.part && image.part->of == node.index && image.part->origin_uniform == origin_uniform;
    });
    if (same == graph_.images.end()) return std::nullopt;
    node.index = static_cast<ir::ImageId>(same - graph_.images.begin());
    return nodes_.add(std::move(node), range);
  });
}

// A kernel knows only its own size, so a position can follow a map only where that is enough.
std::optional<ir::NodeId> Fuser::through_map(ir::NodeId value, const ir::IndexMap& map, bool same_size) {
  return substituted(value, [&](ir::Operation node, const ir::Range& range) -> std::optional<ir::NodeId> {
    const bool is_side = node.op == Op::kWidth || node.op == Op::kHeight;
    if (node.op == Op::kParity || (is_side && !same_size)) return std::nullopt;
    if (node.op == Op::kLoad) node.place.map = map.then(node.place.map);
    if (!has_short_steps(node.place.map)) return std::nullopt;
    const ir::NodeId id = nodes_.add(node, range);
    if (node.op != Op::kX && node.op != Op::kY) return id;
    const ir::AxisMap& axis = node.op == Op::kX ? map.x : map.y;
    // With a mirror and a step, `before` is 0 for only some sizes, and those should not have a plan of their own.
    if (axis.before != 0 || (axis.mirrored && axis.step > 1)) return std::nullopt;
    const auto apply = [&](Op op, std::vector<ir::NodeId> operands) {
      return nodes_.apply(op, node.precision, std::move(operands));
    };
    ir::NodeId block = id;
    if (axis.mirrored) {
      const ir::NodeId side = apply(node.op == Op::kX ? Op::kWidth : Op::kHeight, {});
      block = apply(Op::kMax,
                    {apply(Op::kSubtract, {apply(Op::kSubtract, {side, id}), nodes_.constant(1)}), nodes_.constant(0)});
    }
    return apply(Op::kAdd, {apply(Op::kMultiply, {block, nodes_.constant(axis.step)}), nodes_.constant(axis.phase)});
  });
}

std::optional<ir::NodeId> Fuser::at_position(ir::NodeId value, const ir::Operation& gather) {
  return substituted(value, [&](ir::Operation node, const ir::Range& range) -> std::optional<ir::NodeId> {
    if (node.op == Op::kX || node.op == Op::kY)
      return gather.inside ? std::optional(gather.operands[node.op == Op::kX ? 0 : 1]) : std::nullopt;
    if (tells_position_or_size(node) || !node.place.map.is_identity()) return std::nullopt;
    if (node.op == Op::kLoad) {
      node.op = Op::kGather;
      node.operands = gather.operands;
      node.inside = gather.inside;
    }
    return nodes_.add(std::move(node), range);
  });
}

bool Fuser::is_recalled(ir::ImageId image) const {
  return graph_.images[image].stack.frames > 1 && std::ranges::count(graph_.states, image, &ir::State::before) > 0;
}

std::optional<int64_t> Fuser::stack_width(const PassStep& step) const {
  const auto has_own_table = [&](const ir::Node& node) {
    return node.op == Op::kTable && graph_.images[step.inputs[node.index].image].stack != Stack{};
  };
  // Planes may also be made from one image, in a graph that serves all sizes.
  if (stack_ == Stack{} || graph_.input_sizes.empty() || std::ranges::any_of(step.pass.nodes, has_own_table))
    return std::nullopt;
  const ir::ImageId like = step.sized_like;
  const Size size = like < graph_.input_count ? graph_.input_sizes[like] : graph_.sizes.at(like);
  const double slices =
      static_cast<double>(stack_.frames * stack_.planes) * static_cast<double>(along_z_ ? size.height : stack_.depth);
  return slices * static_cast<double>(size.width) < 0x1p30 ? std::optional(size.width) : std::nullopt;
}

bool Fuser::add(const ir::Stage& stage) {
  std::optional<Computed> own = placement_of(stage);
  if (!own || !shares_launch(stage)) return false;
  std::vector<ir::NodeId> ids;
  for (ir::Node node : stage.nodes) {
    for (ir::NodeId& operand : node.operands) operand = ids[operand];
    const bool is_computed = node.reads_image() && computed_.contains(graph_.whole(node.index));
    const std::optional<ir::NodeId> id = is_computed ? computed_value(node, *own) : nodes_.add(node, node.range);
    if (!id) return false;
    ids.push_back(*id);
  }
  for (const ir::NodeId channel : stage.channels) own->channels.push_back(ids[channel]);
  for (const ir::NodeId second : stage.seconds) own->seconds.push_back(ids[second]);
  computed_[stage.result] = std::move(*own);
  if (!stage.is_alarm() && (labels_.empty() || labels_.back() != stage.label)) labels_.push_back(stage.label);
  if (stage.is_alarm() && labels_.empty()) labels_.push_back("the check of " + stage.label);
  return true;
}

// `roots` has each output's channels, and then its seconds. False if they do not range over the same pixels.
bool Fuser::add_outputs(const std::vector<ir::ImageId>& outputs, std::span<const ir::NodeId> roots,
                        PassStep& step) const {
  Pass& pass = step.pass;
  const Computed& first = computed_.at(outputs.front());
  step.sized_like = first.sized_like;
  pass.step = {first.map.x.step, first.map.y.step};
  auto root = roots.begin();
  for (const ir::ImageId output : outputs) {
    const ir::Image& image = graph_.images[output];
    const Computed& own = computed_.at(output);
    if (own.sized_like != step.sized_like || Size{own.map.x.step, own.map.y.step} != pass.step) return false;
    const auto count = static_cast<int>(own.channels.size());
    const bool as_planes = image.layout == Layout::kPlanes && count > 1;
    const int each = as_planes ? 1 : count;
    for (int channel = 0; channel < count; channel += each) {
      const auto seconds = root + (own.seconds.empty() ? 0 : count + channel);
      pass.outputs.push_back({{image.format.type, each},
                              {root + channel, root + channel + each},
                              own.map.x.mirrored,
                              own.measure,
                              {seconds, seconds + (own.seconds.empty() ? 0 : each)}});
      step.outputs.push_back({output,
                              {.plane = as_planes ? channel : ir::Place::kOwn,
                               .map = {{.mirrored = own.map.x.mirrored}, {.mirrored = own.map.y.mirrored}}}});
    }
    root += count + std::ssize(own.seconds);
  }
  return true;
}

std::optional<PassStep> Fuser::finish(const std::vector<ir::ImageId>& outputs) const {
  std::vector<ir::NodeId> roots;
  for (const ir::ImageId output : outputs) {
    const Computed& own = computed_.at(output);
    roots.insert(roots.end(), own.channels.begin(), own.channels.end());
    roots.insert(roots.end(), own.seconds.begin(), own.seconds.end());
  }
  PassStep step;
  Pass& pass = step.pass;
  pass.nodes = nodes_.extract(roots);
  if (!add_outputs(outputs, roots, step)) return std::nullopt;
  for (const ir::Node& node : pass.nodes) {
    if (reads_too_far(graph_, pass.nodes, node)) return std::nullopt;
  }
  step.stack = stack_;
  step.along_z = along_z_;
  step.rows_alike = !along_z_ && !along_y_;
  for (ir::Node& node : pass.nodes) {
    if (node.op == Op::kUniform) node.index = place_in(step.uniforms, node.index);
    if (!node.reads_image()) continue;
    if (has_few_planes(graph_.images[node.index])) node.place.plane = std::exchange(node.channel, 0);
    node.place.recalled = is_recalled(node.index);
    const PixelFormat format = graph_.images[node.index].format;
    const int channels = node.place.plane == ir::Place::kOwn ? format.channels : 1;
    node.channel += std::exchange(node.place.map.x.phase, 0) * channels;
    node.index = place_in(step.inputs, {node.index, node.place, node.gathers()});
    pass.inputs.resize(step.inputs.size(), {format.type, channels * node.place.map.x.step});
  }
  if (pass.is_scan() && std::ranges::any_of(pass.nodes, breaks_scan)) return std::nullopt;
  ir::choose_integers(pass.nodes, pass.inputs, pass.roots());
  pass.one_slice = stack_ == Stack{} && !along_z_;
  pass.stack_width = stack_width(step);
  pass.uniform_count = static_cast<int>(step.uniforms.size());
  step.label = join(labels_, " | ");
  return step;
}

}  // namespace dwell::plan
