#include "plan/cut.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "plan/entries.h"
#include "plan/fuser.h"

namespace dwell::plan {
namespace {

using ir::ImageId;

constexpr size_t kMaxFusedStages = 32;
constexpr size_t kMaxFusedNodes = 2048;  // keeps planning quick
constexpr int kMaxFusedRounds = 16;
constexpr int kMaxRoundsUnseen = 8;  // of a loop that ends when nothing changes; all but one may be in vain
constexpr int kMaxMisses = 2;        // a pass that is too large can shrink when one more stage ends a wide value
constexpr double kOversized = 1e9;   // the cost of a lone stage that the device would rather not have

// Trying every pass takes hundreds of times the work of trying the chosen ones. So that stops when the passes tried
// have this many stages in all, which is what a run of kMaxFusedStages takes.
constexpr size_t kMostStagesTried = kMaxFusedStages * (kMaxFusedStages + 1) * (kMaxFusedStages + 2) / 6;
constexpr size_t kMostStagesPastBest = 6;  // from then on

// What needs a measurement waits for all that does not, so that several measurements can share a pass.
void sort_by_measurements(const ir::Graph& graph, std::vector<const Entry*>& entries) {
  std::map<const Entry*, int> waits;
  std::map<ImageId, int> readers_wait;
  for (const Entry* entry : entries) {
    std::set<ImageId> reads;
    collect_reads(graph, *entry, reads);
    int& own = waits[entry];
    for (const ImageId image : reads) own = std::max(own, readers_wait[image]);
    const auto* stage = std::get_if<ir::Stage>(entry);
    readers_wait[result_of(*entry)] = own + (stage != nullptr && stage->measure ? 1 : 0);
  }
  std::ranges::stable_sort(entries, {}, [&](const Entry* entry) { return waits.at(entry); });
}

// The entries of a block that its results need, and its alarms.
struct Needed {
  std::vector<const Entry*> entries;
  std::map<ImageId, size_t> last_reader;  // a place in `entries`; past the end for a result
  std::set<size_t> joined;                // the entries that must share a pass with the one before

  Needed(const ir::Graph& graph, std::span<const Entry> block, const std::vector<ImageId>& results) {
    std::set<ImageId> wanted(results.begin(), results.end());
    for (auto entry = block.rbegin(); entry != block.rend(); ++entry) {
      if (!wanted.contains(result_of(*entry)) && !is_alarm(*entry)) continue;
      entries.push_back(&*entry);
      collect_reads(graph, *entry, wanted);
    }
    std::reverse(entries.begin(), entries.end());
    sort_by_measurements(graph, entries);
    for (size_t i = 0; i < entries.size(); ++i) {
      std::set<ImageId> reads;
      collect_reads(graph, *entries[i], reads);
      for (const ImageId image : reads) last_reader[image] = i;
      if (is_alarm(*entries[i])) last_reader[result_of(*entries[i])] = entries.size();
    }
    for (const ImageId result : results) last_reader[result] = entries.size();
    for (const ir::State& state : graph.states) {
      if (graph.images[state.after].stack.frames > 1) join_users(graph, state);
    }
  }

  // In a batch a state has room for one frame, so one pass must do all with it before the next frame comes.
  void join_users(const ir::Graph& graph, const ir::State& state) {
    std::optional<size_t> first;
    for (size_t i = 0; i < entries.size(); ++i) {
      std::set<ImageId> used{result_of(*entries[i])};
      collect_reads(graph, *entries[i], used);
      if (!used.contains(state.before) && !used.contains(state.after)) continue;
      first = first.value_or(i);
      for (size_t later = *first + 1; later <= i; ++later) joined.insert(later);
    }
  }

  // What entries [first, end) must leave in memory.
  [[nodiscard]] std::vector<ImageId> outputs(size_t first, size_t end) const {
    std::vector<ImageId> images;
    for (size_t i = first; i < end; ++i) {
      if (last_reader.at(result_of(*entries[i])) >= end) images.push_back(result_of(*entries[i]));
    }
    return images;
  }
};

class Cutter {
 public:
  Cutter(const ir::Graph& graph, const CostModel& cost, bool fuse) : graph_(graph), cost_(cost), fuse_(fuse) {
    weigh(graph.block);
  }

  // Dynamic programming over the places between entries.
  [[nodiscard]] Steps cut(const Needed& needed) {
    std::vector<Best> best(needed.entries.size() + 1);
    best[0].cost = 0;
    for (size_t first = 0, next = 1; first < needed.entries.size(); first = next++) {
      if (const auto* repeat = std::get_if<ir::Repeat>(needed.entries[first])) {
        best[first + 1] = {best[first].cost, first, loop(*repeat)};
      } else if (const auto* external = std::get_if<ir::External>(needed.entries[first])) {
        best[first + 1] = {best[first].cost, first, *external};
      } else if (const auto* primitive = std::get_if<ir::Primitive>(needed.entries[first])) {
        best[first + 1] = {best[first].cost, first, with_formats(*primitive)};
      } else if (!needed.joined.contains(first)) {
        next = try_passes_from(first, needed, best);
      }
    }
    Steps steps;
    for (size_t end = needed.entries.size(); end > 0; end = best[end].first) steps.push_back(std::move(best[end].step));
    std::reverse(steps.begin(), steps.end());
    return steps;
  }

 private:
  // The cheapest way to some place: the last step, and where that starts.
  struct Best {
    double cost = kInfinity;
    size_t first = 0;
    Step step{};
  };

  struct Priced {
    PassStep step;
    double cost;
  };

  // Plans must not depend on sizes, so only a bin is taken to change the number of pixels.
  void weigh(const ir::Block& block) {
    for (const Entry& entry : block) {
      double share = 0;
      if (const auto* stage = std::get_if<ir::Stage>(&entry)) {
        for (const ir::Node& node : stage->nodes) {
          if (node.op == ir::Op::kLoad || node.op == ir::Op::kGather)
            share = std::max(share, share_of(node.index) / node.place.map.block_pixels());
        }
      }
      if (share > 0) shares_[result_of(entry)] = share;
    }
  }

  [[nodiscard]] double share_of(ImageId image) const {
    const auto found = shares_.find(graph_.whole(image));
    return found != shares_.end() ? found->second : 1;
  }

  [[nodiscard]] PrimitiveStep with_formats(const ir::Primitive& primitive) const {
    PrimitiveStep step{primitive, {}, graph_.images[primitive.result].format};
    if (!primitive.takes_whole_arrays()) step.stack = graph_.images[primitive.result].stack;
    for (const ImageId input : primitive.inputs) step.input_formats.push_back(graph_.images[input].format);
    return step;
  }

  [[nodiscard]] std::optional<Priced> price(const Fuser& fuser, const std::vector<ImageId>& outputs, bool lone) const {
    std::optional<PassStep> step = fuser.finish(outputs);
    if (!step && lone) bug("a stage cannot be a pass");
    const bool sensible = step && (lone || step->pass.nodes.size() <= kMaxFusedNodes);
    const std::optional<double> cost = sensible ? cost_(step->pass) : std::nullopt;
    if (!cost && !lone) return std::nullopt;
    const Size block = step->pass.step;
    const double pixels = share_of(outputs.back()) * static_cast<double>(block.width * block.height);
    return Priced{std::move(*step), cost ? *cost * pixels : kOversized};
  }

  [[nodiscard]] double work_in(const ir::Stage& stage) const {
    double work = 1;
    for (const ir::Node& node : stage.nodes) work += work_of(stage.nodes, node);
    return work * share_of(stage.result);
  }

  // Gives the next place to try. In a hurry, that is the end of the pass that does the most work for its cost.
  size_t try_passes_from(size_t first, const Needed& needed, std::vector<Best>& best) {
    const bool hurry = stages_tried_ > kMostStagesTried;
    Fuser fuser(graph_);
    size_t shortest = first + 1;
    while (needed.joined.contains(shortest)) ++shortest;
    const size_t limit = std::clamp(first + (fuse_ ? kMaxFusedStages : 1), shortest, needed.entries.size());
    int misses = 0;
    double work = 0;
    double lowest_rate = kInfinity;
    size_t thriftiest = shortest;
    for (size_t end = first + 1; end <= limit && misses <= kMaxMisses; ++end) {
      const auto* stage = std::get_if<ir::Stage>(needed.entries[end - 1]);
      if (stage == nullptr || (hurry && end > thriftiest + kMostStagesPastBest) || !fuser.add(*stage)) break;
      work += work_in(*stage);
      if (needed.joined.contains(end)) continue;
      stages_tried_ += end - first;
      std::optional<Priced> pass = price(fuser, needed.outputs(first, end), end == shortest);
      misses = pass ? 0 : misses + 1;
      if (!pass) continue;
      if (const double rate = pass->cost / work; rate < lowest_rate)
        std::tie(lowest_rate, thriftiest) = std::pair{rate, end};
      const auto offer = [&](double cost, Step step) {
        if (best[first].cost + cost < best[end].cost) best[end] = {best[first].cost + cost, first, std::move(step)};
      };
      if (stage->alone && end == first + 1) {
        Pass same = pass->step.pass;
        same.as_primitive = &std::get<ir::Resample>(stage->alone->method);
        if (const std::optional<double> cost = cost_(same))
          offer(*cost * share_of(stage->result), with_formats(*stage->alone));
      }
      offer(pass->cost, std::move(pass->step));
    }
    return hurry ? thriftiest : first + 1;
  }

  // Passes of 1, 2, ... rounds, for as long as the device takes them.
  [[nodiscard]] std::vector<Priced> deep_passes(const ir::Repeat& repeat, const Needed& body) const {
    std::vector<Priced> passes;
    Fuser fuser(graph_);
    std::vector outputs{repeat.next};
    if (repeat.changed) outputs.push_back(*repeat.changed);  // of the last round
    const int64_t most = repeat.changed ? kMaxRoundsUnseen : kMaxFusedRounds;
    while (std::cmp_less(passes.size(), std::min(most, repeat.count.value_or(most)))) {
      for (const Entry* entry : body.entries) {
        if (!fuser.add(std::get<ir::Stage>(*entry))) return passes;
      }
      std::optional<Priced> pass = price(fuser, outputs, false);
      if (!pass) break;
      if (!passes.empty()) pass->step.label = passes.front().step.label;
      passes.push_back(std::move(*pass));
      fuser.rename(repeat.next, repeat.carried);
    }
    return passes;
  }

  // `longest`, and the powers of two that the rest of the count can need.
  static std::vector<int> unrollings(int longest, std::optional<int64_t> count) {
    std::vector<int> lengths{longest};
    for (unsigned power = std::bit_floor(static_cast<unsigned>(longest - 1)); power > 0; power /= 2) {
      if (!count || (*count % longest & power) != 0) lengths.push_back(static_cast<int>(power));
    }
    return lengths;
  }

  static int cheapest_unrolling(const std::vector<Priced>& passes, std::optional<int64_t> count) {
    int cheapest = 1;
    double lowest = kInfinity;
    for (int rounds = 1; std::cmp_less_equal(rounds, passes.size()); ++rounds) {
      double total = passes[rounds - 1].cost / rounds;
      if (count) {
        // Each further kernel has to be compiled, so it is charged as if it were a round more.
        total = 0;
        int64_t left = *count;
        for (const int length : unrollings(rounds, count)) {
          const int64_t launches = left / length;
          total += static_cast<double>(launches) * passes[length - 1].cost + passes[0].cost;
          left %= length;
        }
      }
      if (total < lowest) std::tie(lowest, cheapest) = std::pair{total, rounds};
    }
    return cheapest;
  }

  [[nodiscard]] Loop loop(const ir::Repeat& repeat) {
    Loop result{static_cast<const ir::RepeatHead&>(repeat), {}, {}};
    if (repeat.count == 0) return result;
    const Needed body(graph_, repeat.body, {repeat.next});
    Steps once = cut(body);
    const auto* only = once.size() == 1 ? std::get_if<PassStep>(&once.front()) : nullptr;
    const auto has_check = [&](const Entry* entry) { return is_alarm(*entry) && result_of(*entry) != repeat.changed; };
    const bool one_pass =
        fuse_ && only != nullptr && only->pass.launches() == 1 && std::ranges::none_of(body.entries, has_check);
    std::vector<Priced> passes = one_pass ? deep_passes(repeat, body) : std::vector<Priced>{};
    if (passes.empty()) {
      result.bodies.push_back({1, std::move(once)});
      return result;
    }
    const int longest = cheapest_unrolling(passes, repeat.changed ? std::nullopt : repeat.count);
    std::vector<int> lengths = unrollings(longest, repeat.count);
    if (repeat.changed && lengths.size() > 1) lengths = {longest, 1};  // a limit is seldom reached
    for (const int rounds : lengths) {
      result.bodies.push_back({rounds, {}});
      result.bodies.back().steps.emplace_back(std::move(passes[rounds - 1].step));
    }
    return result;
  }

  const ir::Graph& graph_;
  const CostModel& cost_;
  bool fuse_;
  std::map<ImageId, double> shares_;  // of the input's pixels that a stage ranges over
  size_t stages_tried_ = 0;
};

}  // namespace

std::set<ImageId> sources_of(const ir::Graph& graph, ImageId image) {
  std::set<ImageId> sources{image};
  const bool is_batch = graph.frames_in_turn > 1 || graph.images.front().stack.frames > 1;
  for (bool grew = true; std::exchange(grew, false);) {
    for (auto entry = graph.block.rbegin(); entry != graph.block.rend(); ++entry) {
      if (sources.contains(result_of(*entry))) collect_reads(graph, *entry, sources);
    }
    for (const ir::State& state : graph.states) {
      if (is_batch && sources.contains(state.before) && sources.insert(state.after).second) grew = true;
    }
  }
  return sources;
}

bool states_scan(const ir::Graph& graph) {
  constexpr size_t kMostOperands = 32;  // with these, a kernel's arguments have room
  constexpr size_t kMostUniforms = 128;
  if (graph.states.empty()) return true;
  const Needed needed(graph, graph.block, graph.results());
  for (size_t first = 0, end = 0; first < needed.entries.size(); first = end) {
    for (end = first + 1; needed.joined.contains(end);) ++end;
    if (end == first + 1) continue;
    Fuser fuser(graph);
    for (size_t i = first; i < end; ++i) {
      const auto* stage = std::get_if<ir::Stage>(needed.entries[i]);
      if (stage == nullptr || !fuser.add(*stage)) return false;
    }
    const std::optional<PassStep> step = fuser.finish(needed.outputs(first, end));
    if (!step || step->pass.nodes.size() > kMaxFusedNodes || step->uniforms.size() > kMostUniforms ||
        step->inputs.size() + step->outputs.size() > kMostOperands)
      return false;
  }
  return true;
}

Plan cut_into_passes(const ir::Graph& graph, const CostModel& cost, bool fuse) {
  Cutter cutter(graph, cost, fuse);
  const std::span<const Entry> invariant = std::span(graph.block).first(graph.invariant_entries);
  const Needed frame(graph, std::span(graph.block).subspan(invariant.size()), graph.results());
  Plan plan;
  for (const Entry& entry : invariant) {
    if (frame.last_reader.contains(result_of(entry))) plan.kept.push_back(result_of(entry));
  }
  plan.steps = cutter.cut(Needed(graph, invariant, plan.kept));
  plan.first_of_frame = plan.steps.size();
  std::ranges::move(cutter.cut(frame), std::back_inserter(plan.steps));
  return plan;
}

}  // namespace dwell::plan
