#include "plan/plan.h"

#include <algorithm>
#include <map>
#include <utility>

#include "plan/cut.h"
#include "plan/demands.h"
#include "plan/entries.h"
#include "plan/invariants.h"

namespace dwell::plan {
namespace {

using ir::ImageId;

// The planes of an output come together.
std::vector<ImageId> images_of(const std::vector<Operand>& operands) {
  std::vector<ImageId> images;
  for (const Operand& operand : operands) {
    if (images.empty() || images.back() != operand.image) images.push_back(operand.image);
  }
  return images;
}

void note_reads(const ir::Graph& graph, const Step& step, int place, std::map<ImageId, int>& last) {
  std::vector<ImageId> reads;
  if (const auto* pass = std::get_if<PassStep>(&step)) reads = images_of(pass->inputs);
  if (const auto* external = std::get_if<ir::External>(&step)) reads = external->reads();
  if (const auto* primitive = std::get_if<PrimitiveStep>(&step)) reads = primitive->inputs;
  if (const auto* loop = std::get_if<Loop>(&step)) {
    reads = {loop->head.initial};
    for (const Unrolled& body : loop->bodies) {
      for (const Step& inner : body.steps) note_reads(graph, inner, place, last);
    }
  }
  for (const ImageId image : reads) last[graph.whole(image)] = place;
}

// Of each image that `steps` read, the last one that does.
std::map<ImageId, int> last_readers(const ir::Graph& graph, const Steps& steps) {
  std::map<ImageId, int> last;
  for (int i = 0; std::cmp_less(i, steps.size()); ++i) note_reads(graph, steps[i], i, last);
  return last;
}

std::vector<ImageId> results_of(const Step& step) {
  if (const auto* pass = std::get_if<PassStep>(&step)) return images_of(pass->outputs);
  if (const auto* primitive = std::get_if<PrimitiveStep>(&step)) return {primitive->result};
  const Loop* loop = std::get_if<Loop>(&step);
  return {loop != nullptr ? loop->head.result : std::get<ir::External>(step).result};
}

// Gives each image between passes a temporary, and reuses one as soon as its last reader is done.
class Allocator {
 public:
  Allocator(const ir::Graph& graph, Plan& plan) : graph_(graph), plan_(plan) {}

  // `results` have their memory elsewhere.
  void assign(Steps& steps, const std::vector<ImageId>& results) {
    std::map<ImageId, int> last = last_readers(graph_, steps);
    std::multimap<int, int> frees;  // the last step that needs a temporary
    for (int i = 0; std::cmp_less(i, steps.size()); ++i) {
      for (const ImageId image : results_of(steps[i])) {
        if (std::find(results.begin(), results.end(), image) != results.end()) continue;
        if (std::ranges::count(graph_.checks, image, &ir::Check::alarm) > 0) continue;
        plan_.temporary_of.emplace_back(image, take(image));
        frees.emplace(std::max(i, last[image]), plan_.temporary_of.back().second);
      }
      if (Loop* loop = std::get_if<Loop>(&steps[i]); loop != nullptr && !loop->bodies.empty()) {
        for (int& scratch : loop->scratch) frees.emplace(i, scratch = take(loop->head.next));
        for (Unrolled& body : loop->bodies) assign(body.steps, {loop->head.next});
      }
      const auto [first, end] = frees.equal_range(i);
      for (auto done = first; done != end; ++done) vacant_.push_back(done->second);
    }
  }

 private:
  int take(ImageId image) {
    const ir::Image& wanted = graph_.images[image];
    const auto found = std::ranges::find_if(vacant_, [&](int i) {
      const ir::Image& held = graph_.images[plan_.temporaries[i]];
      return held.format == wanted.format && held.sized_like == wanted.sized_like && held.stack == wanted.stack;
    });
    if (found == vacant_.end()) {
      plan_.temporaries.push_back(image);
      return static_cast<int>(plan_.temporaries.size()) - 1;
    }
    const int temporary = *found;
    vacant_.erase(found);
    return temporary;
  }

  const ir::Graph& graph_;
  Plan& plan_;
  std::vector<int> vacant_;
};

bool is_unbounded(const ir::Graph& graph, const PassStep& step) {
  if (step.pass.launches() > 1 || step.pass.step != Size{1, 1}) return true;
  if (!std::ranges::all_of(step.outputs, [](const Operand& one) { return one.place.map.is_identity(); })) return true;
  return std::ranges::any_of(step.pass.nodes, [&](const ir::Node& node) {
    return needs_whole_image(graph, node, node.reads_image() ? step.inputs[node.index].image : 0);
  });
}

// Adds up the steps, so it is a bound and not always tight.
std::optional<ir::Reach> reach_of(const ir::Graph& graph, std::span<const Step> steps) {
  ir::Reach total;
  for (const Step& step : steps) {
    if (const auto* pass = std::get_if<PassStep>(&step)) {
      if (is_unbounded(graph, *pass)) return std::nullopt;
      total = total + pass->reach;
      continue;
    }
    if (const auto* primitive = std::get_if<PrimitiveStep>(&step)) {
      if (!primitive->reach) return std::nullopt;
      total = total + *primitive->reach;
      continue;
    }
    if (std::holds_alternative<ir::External>(step)) return std::nullopt;
    const Loop& loop = std::get<Loop>(step);
    if (!loop.head.count || loop.head.changed) return std::nullopt;
    int64_t left = *loop.head.count;
    for (const Unrolled& body : loop.bodies) {
      const std::optional<ir::Reach> once = reach_of(graph, body.steps);
      if (!once) return std::nullopt;
      const auto all = [times = left / body.rounds](int64_t side) { return std::min(side, kMaxSide) * times; };
      total = total + ir::Reach{all(once->left), all(once->right), all(once->up),
                                all(once->down), all(once->front), all(once->back)};
      if (std::max({total.left, total.right, total.up, total.down, total.front, total.back}) > kMaxSide)
        return std::nullopt;
      left %= body.rounds;
    }
  }
  return total;
}

int writer_of(const Steps& steps, ImageId image) {
  const auto writes = [&](const Step& step) { return std::ranges::count(results_of(step), image) > 0; };
  return static_cast<int>(std::ranges::find_if(steps, writes) - steps.begin());
}

std::optional<ResultState> result_state_of(const ir::Graph& graph, const Steps& steps) {
  for (size_t index = 0; const ir::State& state : graph.states) {
    if (original_of(graph, state.after) != original_of(graph, graph.outputs.front())) {
      ++index;
      continue;
    }
    const int write = std::min(writer_of(steps, state.after), writer_of(steps, graph.outputs.front()));
    const int read = last_readers(graph, steps).try_emplace(state.before, -1).first->second;
    const bool in_place = read < write || (read == write && works_in_place(graph, steps[write], state.before));
    return ResultState{index, write, in_place && graph.frames_in_turn == 1};
  }
  return std::nullopt;
}

std::vector<int> checks_of(const ir::Graph& graph, ImageId result) {
  if (graph.checks.empty()) return {};
  const std::set<ImageId> sources = sources_of(graph, result);
  std::vector<int> checks;
  for (int i = 0; std::cmp_less(i, graph.checks.size()); ++i) {
    if (sources.contains(graph.checks[i].spoils)) checks.push_back(i);
  }
  return checks;
}

}  // namespace

bool works_in_place(const ir::Graph& graph, const Step& step, ImageId image) {
  const auto* pass = std::get_if<PassStep>(&step);
  if (pass == nullptr) return false;
  return std::ranges::none_of(pass->pass.nodes, [&](const ir::Node& node) {
    if (node.reads_window()) return true;
    if (!node.reads_image()) return false;
    const ImageId read = pass->inputs[node.index].image;
    const bool elsewhere = node.place.dz != 0 || node.place.z != ir::Place::kOwn || !node.place.map.is_identity() ||
                           graph.images[read].stack != pass->stack ||
                           (node.place.plane != ir::Place::kOwn && pass->stack.planes > 1);
    return graph.whole(read) == image && (node.gathers() || read != image || elsewhere);
  });
}

Plan make_plan(const ir::Graph& graph, const CostModel& cost, bool fuse) {
  Plan plan = cut_into_passes(graph, cost, fuse);
  plan.invariants = group_invariants(graph, plan.invariant_steps());
  for_each_step<PassStep>(plan.steps, [&](PassStep& step) {
    step.number = plan.pass_count++;
    step.reach = ir::reach_of(step.pass.nodes);
    if (!step.along_z) return;
    std::swap(step.reach.up, step.reach.front);
    std::swap(step.reach.down, step.reach.back);
  });
  int primitive_count = 0;
  for_each_step<PrimitiveStep>(plan.steps, [&](PrimitiveStep& step) { step.number = primitive_count++; });
  for_each_step<ir::External>(plan.steps, [&](const ir::External& step) { plan.externals.push_back(step); });
  std::vector<ImageId> lasting = graph.results();
  lasting.insert(lasting.end(), plan.kept.begin(), plan.kept.end());
  Allocator(graph, plan).assign(plan.steps, lasting);
  plan.last_read.assign(graph.input_count, -1);
  for (const auto& [image, step] : last_readers(graph, plan.steps)) {
    if (image < graph.input_count) plan.last_read[image] = step;
  }
  for (const ImageId output : graph.outputs) plan.written.push_back(writer_of(plan.steps, output));
  plan.result_state = result_state_of(graph, plan.steps);
  for (const ImageId result : graph.results()) plan.checks.push_back(checks_of(graph, result));
  const bool has_parts =
      std::ranges::any_of(graph.images, [](const ir::Image& image) { return image.part.has_value(); });
  if (graph.states.empty() && !has_parts) plan.reach = reach_of(graph, plan.frame_steps());
  return plan;
}

}  // namespace dwell::plan
