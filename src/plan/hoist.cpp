#include "plan/hoist.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "plan/entries.h"
#include "plan/fuser.h"
#include "plan/split.h"
#include "plan/tables.h"

namespace dwell::plan {
namespace {

constexpr size_t kMostStagesLeft = 32;  // in one pass
constexpr double kWorthKeeping = 1.25;  // times the cost of a copy

// What changes from one frame to the next, or from one round.
struct Variation {
  std::set<ir::ImageId> images;
  bool checks = false;  // they must stay too, since the block may not run at all
};

const ir::Stage* pointwise_stage(const Entry& entry) {
  const auto* stage = std::get_if<ir::Stage>(&entry);
  const bool is_pointwise =
      stage != nullptr && !stage->measure && std::ranges::none_of(stage->nodes, &ir::Node::reads_window);
  return is_pointwise ? stage : nullptr;
}

class Hoister {
 public:
  Hoister(ir::Graph& graph, const CostModel& cost) : graph_(graph), cost_(cost) {}

  void hoist_all() {
    hoist_from_loops(graph_.block);
    Variation frames{{graph_.inputs_in_turn.begin(), graph_.inputs_in_turn.end()}};
    frames.images.insert(0);
    for (const ir::State& state : graph_.states) frames.images.insert({state.before, state.after});
    copy_invariant_outputs(frames);
    frames.images.insert(graph_.outputs.begin(), graph_.outputs.end());
    ir::Block invariant = take_invariant(graph_.block, std::move(frames));
    graph_.invariant_entries = invariant.size();
    graph_.block.insert(graph_.block.begin(), std::move_iterator(invariant.begin()),
                        std::move_iterator(invariant.end()));
    leave_one_frame();
  }

 private:
  void hoist_from_loops(ir::Block& block) {
    ir::Block all;
    for (Entry& entry : block) {
      if (auto* repeat = std::get_if<ir::Repeat>(&entry); repeat != nullptr && repeat->count != 0) {
        hoist_from_loops(repeat->body);
        const bool may_not_run = !repeat->count && !repeat->changed;
        std::ranges::move(take_invariant(repeat->body, {{repeat->carried, repeat->next}, may_not_run}),
                          std::back_inserter(all));
      }
      all.push_back(std::move(entry));
    }
    block = std::move(all);
  }

  [[nodiscard]] bool varies(const ir::Node& node, const Variation& variation) const {
    if (node.op == ir::Op::kUniform) return node.index == graph_.frames_uniform;
    return node.op == ir::Op::kFrame || (node.reads_image() && variation.images.contains(graph_.whole(node.index)));
  }

  // A user's kernel may have a memory of its own, and a list of objects goes to the host.
  [[nodiscard]] bool varies(const Entry& entry, const Variation& variation) const {
    const auto is_varying = [&](ir::ImageId image) { return variation.images.contains(graph_.whole(image)); };
    const auto any_varies = [&](const auto& all) {
      return std::ranges::any_of(all, [&](const auto& one) { return this->varies(one, variation); });
    };
    if (is_varying(result_of(entry)) || std::holds_alternative<ir::External>(entry)) return true;
    if (const auto* stage = std::get_if<ir::Stage>(&entry)) {
      const bool is_free = std::ranges::none_of(stage->nodes, &ir::Node::varying);  // as part of another pass
      return any_varies(stage->nodes) || (stage->is_alarm() && (variation.checks || is_free));
    }
    if (const auto* repeat = std::get_if<ir::Repeat>(&entry))
      return is_varying(repeat->initial) || any_varies(repeat->body);
    const auto& primitive = std::get<ir::Primitive>(entry);
    const auto* objects = std::get_if<ir::Objects>(&primitive.method);
    return std::ranges::any_of(primitive.inputs, is_varying) || (variation.checks && primitive.check) ||
           (objects != nullptr && objects->task == ir::Objects::Task::kList);
  }

  // Each run must write its outputs, so the work for a costly one gets an image of its own.
  void copy_invariant_outputs(Variation variation) {
    ir::Block copies;
    for (const Entry& entry : graph_.block) {
      const ir::ImageId result = result_of(entry);
      if (varies(entry, variation)) variation.images.insert(result);
      const auto output = std::ranges::find(graph_.outputs, result);
      if (output == graph_.outputs.end() || variation.images.contains(result)) continue;
      const ir::Image image = graph_.images[result];
      const bool stage_copies = image.layout == usual_layout(image.channels()) && image.format.type != SampleType::kI64;
      if (!stage_copies || is_cheap(entry, graph_.block, variation)) continue;
      *output = static_cast<ir::ImageId>(graph_.images.size());
      graph_.images.push_back(image);
      copies.emplace_back(copy_of(result, *output));
    }
    std::ranges::move(copies, std::back_inserter(graph_.block));
  }

  [[nodiscard]] ir::Stage copy_of(ir::ImageId source, ir::ImageId result) const {
    const ir::Image& image = graph_.images[source];
    ir::Builder nodes;
    ir::Stage stage{.label = "a copy", .nodes = {}, .channels = {}, .result = result};
    for (int channel = 0; channel < image.format.channels; ++channel) {
      const ir::Precision precision = ir::precision_of(image.format.type);
      stage.channels.push_back(
          nodes.add({.op = ir::Op::kLoad, .precision = precision, .index = source, .channel = channel}, image.range));
    }
    stage.nodes = nodes.extract(stage.channels);
    return stage;
  }

  // Of one pass that ends in the last of these.
  [[nodiscard]] std::optional<PassStep> fused(const std::vector<const ir::Stage*>& stages) const {
    Fuser fuser(graph_);
    const auto joins = [&](const ir::Stage* stage) { return stage != nullptr && fuser.add(*stage); };
    if (stages.size() > kMostStagesLeft || !std::ranges::all_of(stages, joins)) return std::nullopt;
    return fuser.finish({stages.back()->result});
  }

  // Whether it costs little more than a copy, with the invariant arithmetic of `block` that leads to it.
  [[nodiscard]] bool is_cheap(const Entry& entry, const ir::Block& block, const Variation& variation) const {
    const ir::Stage* last = pointwise_stage(entry);
    if (last == nullptr) return false;
    const ir::Image& image = graph_.images[last->result];
    std::vector chain{last};
    std::set<ir::ImageId> reads;
    collect_reads(graph_, entry, reads);
    for (auto earlier = block.rbegin(); earlier != block.rend(); ++earlier) {
      const ir::Stage* stage = pointwise_stage(*earlier);
      if (stage == nullptr || !reads.contains(stage->result) || variation.images.contains(stage->result)) continue;
      const ir::Image& own = graph_.images[stage->result];
      if (own.sized_like != image.sized_like || own.stack != image.stack) continue;
      chain.insert(chain.begin(), stage);
      collect_reads(graph_, *earlier, reads);
    }
    const auto cost_of = [&](const std::vector<const ir::Stage*>& stages) {
      const std::optional<PassStep> step = fused(stages);
      return (step ? cost_(step->pass) : std::nullopt).value_or(kInfinity);
    };
    const ir::Stage copy = copy_of(last->result, last->result);
    return cost_of(chain) < kWorthKeeping * cost_of({&copy});
  }

  // `before` are the entries before it, and gets the invariant part.
  void split_if_costly(ir::Stage& stage, ir::Block& before, const Variation& variation) {
    std::optional<Split> split =
        split_stage(graph_, stage, [&](const ir::Node& node) { return varies(node, variation); });
    if (!split) return;
    graph_.images.push_back(split->image);
    Entry invariant = std::move(split->invariant);
    if (is_cheap(invariant, before, variation)) return graph_.images.pop_back();
    before.push_back(std::move(invariant));
    stage = std::move(split->rest);
  }

  // Leaves in `block` what varies, and cheap stages that can share a pass with all their readers.
  ir::Block take_invariant(ir::Block& block, Variation variation) {
    ir::Block all;
    for (Entry& entry : block) {
      if (varies(entry, variation)) {
        auto* stage = std::get_if<ir::Stage>(&entry);
        const auto node_varies = [&](const ir::Node& node) { return varies(node, variation); };
        if (stage != nullptr && std::ranges::any_of(stage->nodes, node_varies)) split_if_costly(*stage, all, variation);
        variation.images.insert(result_of(entry));
      }
      all.push_back(std::move(entry));
    }

    std::vector<const ir::Stage*> left;         // the last first; null for what is no stage
    std::map<ir::ImageId, size_t> last_reader;  // a place in `left`
    std::set<ir::ImageId> read_by_taken;
    std::vector<bool> stays(all.size());
    for (size_t i = all.size(); i-- > 0;) {
      const ir::ImageId result = result_of(all[i]);
      left.push_back(std::get_if<ir::Stage>(&all[i]));
      stays[i] = variation.images.contains(result) ||
                 (last_reader.contains(result) && !read_by_taken.contains(result) && is_cheap(all[i], all, variation) &&
                  fused({left.rbegin(), left.rend() - static_cast<ptrdiff_t>(last_reader.at(result))}));
      std::set<ir::ImageId> reads;
      collect_reads(graph_, all[i], stays[i] ? reads : read_by_taken);
      for (const ir::ImageId image : reads) last_reader.try_emplace(image, left.size() - 1);
      if (!stays[i]) left.pop_back();
    }

    block.clear();
    ir::Block taken;
    for (size_t i = 0; i < all.size(); ++i) (stays[i] ? block : taken).push_back(std::move(all[i]));
    return taken;
  }

  // A stage has the frames of its operator's input, even if it reads only positions and single images. One frame then
  // serves a whole batch, unless a loop, a primitive or a part takes its shape from it.
  void leave_one_frame() {
    std::set<ir::ImageId> fixed;
    for (const Entry& entry : graph_.block) {
      if (std::holds_alternative<ir::Repeat>(entry)) collect_reads(graph_, entry, fixed);
      const auto* stage = std::get_if<ir::Stage>(&entry);
      const auto* primitive = stage != nullptr && stage->alone ? &*stage->alone : std::get_if<ir::Primitive>(&entry);
      if (primitive == nullptr) continue;
      const bool broadcasts = std::holds_alternative<ir::Resample>(primitive->method);
      fixed.insert(primitive->inputs.begin(), broadcasts ? primitive->inputs.begin() + 1 : primitive->inputs.end());
    }
    for (const ir::Image& image : graph_.images) {
      if (image.part) fixed.insert(image.part->of);
    }
    const auto reads_frames = [&](const ir::Node& node) {
      return node.reads_image() && graph_.images[node.index].stack.frames > 1;
    };
    for (const Entry& entry : std::span(graph_.block).first(graph_.invariant_entries)) {
      const auto* stage = std::get_if<ir::Stage>(&entry);
      if (stage == nullptr || stage->measure || fixed.contains(stage->result)) continue;
      if (std::ranges::none_of(stage->nodes, reads_frames)) graph_.images[stage->result].stack.frames = 1;
    }
  }

  ir::Graph& graph_;
  const CostModel& cost_;
};

}  // namespace

ir::Graph hoist(ir::Graph graph, const CostModel& cost) {
  narrow_tables(graph);
  Hoister(graph, cost).hoist_all();
  return graph;
}

}  // namespace dwell::plan
