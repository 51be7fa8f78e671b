#include "plan/fuser.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "ir/evaluate.h"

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
  return node.place.dz != 0 || node.op == Op::kY || node.op == Op::kHeight || node.op == Op::kParity ||
         node.op == Op::kPlane || node.op == Op::kFrame || node.op == Op::kZ || node.op == Op::kDepth;
}

bool has_few_planes(const ir::Image& image) { return image.layout == Layout::kPlanes && image.format.channels > 1; }

// In a scan, a thread may read only the state that it wrote itself, and threads do not wait for each other.
bool breaks_scan(const ir::Node& node) { return node.reads_window() || node.op == Op::kTable; }

}  // namespace

bool Fuser::shares_launch(const ir::Stage& stage) {
  const ir::Image& result = graph_.images[stage.result];
  Stack stack = result.stack;
  if (stage.channels.size() > 1) stack.planes = 1;
  if (sized_like_ && (sized_like_ != result.sized_like || stack_ != stack)) return false;
  sized_like_ = result.sized_like;
  stack_ = stack;
  along_z_ = along_z_ || stage.along_z;
  along_y_ = along_y_ || (!stage.along_z && std::ranges::any_of(stage.nodes, [&](const ir::Node& node) {
               return tells_rows_apart(graph_, node) || (node.reads_image() && is_recalled(node.index));
             }));
  return !along_z_ || !along_y_;
}

// Nothing if the pass does not have that sample at hand.
std::optional<ir::NodeId> Fuser::computed_value(const ir::Node& read) {
  const auto computed = computed_.find(read.index);
  const bool picks_plane = read.place.plane != ir::Place::kOwn;
  if (computed == computed_.end() || read.gathers() || read.place.z != ir::Place::kOwn ||
      (picks_plane && stack_.planes > 1))
    return std::nullopt;
  const ir::NodeId value = computed->second[picks_plane ? read.place.plane : read.channel];
  return read.place.dz == 0 ? value : in_another_slice(value, read.place);
}

// Computes `value` again, from the slice that `place` names. Nothing if it depends on z in any other way than through
// the samples of its own slice, or is too much work to repeat.
std::optional<ir::NodeId> Fuser::in_another_slice(ir::NodeId value, const ir::Place& place) {
  constexpr size_t kMostRepeatedNodes = 64;
  std::vector roots{value};
  const ir::Nodes needed = nodes_.extract(roots);
  const auto is_tied_to_slice = [&](const ir::Node& node) {
    return node.place.dz != 0 || node.op == Op::kZ || (node.reads_image() && is_recalled(node.index));
  };
  if (needed.size() > kMostRepeatedNodes || std::ranges::any_of(needed, is_tied_to_slice)) return std::nullopt;
  std::vector<ir::NodeId> ids;
  for (const ir::Node& node : needed) {
    ir::Operation operation = static_cast<const ir::Operation&>(node);
    for (ir::NodeId& operand : operation.operands) operand = ids[operand];
    if (node.reads_image() && node.place.z == ir::Place::kOwn && graph_.images[node.index].stack.depth > 1) {
      operation.place.dz = place.dz;
      operation.place.border = place.border;
    }
    ids.push_back(nodes_.add(std::move(operation), node.range));
  }
  return ids[roots.front()];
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
  const Size size =
      *sized_like_ < graph_.input_count ? graph_.input_sizes[*sized_like_] : graph_.sizes.at(*sized_like_);
  const double slices =
      static_cast<double>(stack_.frames * stack_.planes) * static_cast<double>(along_z_ ? size.height : stack_.depth);
  return slices * static_cast<double>(size.width) < 0x1p30 ? std::optional(size.width) : std::nullopt;
}

bool Fuser::add(const ir::Stage& stage) {
  if (!shares_launch(stage)) return false;
  std::vector<ir::NodeId> ids;
  for (const ir::Node& node : stage.nodes) {
    if (node.reads_image() && computed_.contains(graph_.whole(node.index))) {
      const std::optional<ir::NodeId> value = computed_value(node);
      if (!value) return false;
      ids.push_back(*value);
      continue;
    }
    ir::Operation operation = static_cast<const ir::Operation&>(node);
    for (ir::NodeId& operand : operation.operands) operand = ids[operand];
    ids.push_back(nodes_.add(std::move(operation), node.range));
  }
  std::vector<ir::NodeId>& channels = computed_[stage.result];
  channels.clear();
  for (const ir::NodeId channel : stage.channels) channels.push_back(ids[channel]);
  if (labels_.empty() || labels_.back() != stage.label) labels_.push_back(stage.label);
  return true;
}

std::optional<PassStep> Fuser::finish(const std::vector<ir::ImageId>& outputs) const {
  std::vector<ir::NodeId> roots;
  for (const ir::ImageId output : outputs)
    roots.insert(roots.end(), computed_.at(output).begin(), computed_.at(output).end());
  PassStep step;
  Pass& pass = step.pass;
  pass.nodes = nodes_.extract(roots);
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
    node.index = place_in(step.inputs, {node.index, node.place, node.gathers()});
  }
  if (pass.is_scan() && std::ranges::any_of(pass.nodes, breaks_scan)) return std::nullopt;
  for (const Operand& input : step.inputs) {
    const PixelFormat format = graph_.images[input.image].format;
    pass.inputs.push_back({format.type, input.place.plane == ir::Place::kOwn ? format.channels : 1});
  }
  auto root = roots.begin();
  for (const ir::ImageId output : outputs) {
    const ir::Image& image = graph_.images[output];
    const auto count = static_cast<int>(computed_.at(output).size());
    if (image.layout == Layout::kPlanes && count > 1) {
      for (int plane = 0; plane < count; ++plane) {
        pass.outputs.push_back({{image.format.type, 1}, {root[plane]}});
        step.outputs.push_back({output, {.plane = plane}});
      }
    } else {
      pass.outputs.push_back({image.format, {root, root + count}});
      step.outputs.push_back({output});
    }
    root += count;
  }
  pass.one_slice = stack_ == Stack{} && !along_z_;
  pass.stack_width = stack_width(step);
  pass.uniform_count = static_cast<int>(step.uniforms.size());
  step.label = join(labels_, " | ");
  return step;
}

}  // namespace dwell::plan
