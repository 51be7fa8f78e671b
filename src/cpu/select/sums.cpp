// Weighted sums, with their scaling and rounding.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "cpu/select/selector.h"

namespace dwell::cpu {
namespace {

// A column this tall waits for the cache rather than for arithmetic, so it is summed for several rows at once.
constexpr int kShortestTallColumn = 7;
static_assert(kShortestTallColumn >= kRowsTogether);

// For more, it pays to widen their bytes once.
constexpr size_t kMostWidenedTerms = 3;

// With those of the window, whose value is its kExtend.
std::vector<Sum::Term> all_terms(const ir::Nodes& nodes, const Sum& sum) {
  std::vector<Sum::Term> terms;
  if (sum.window) {
    const Node& window = nodes[*sum.window];
    for (const ir::Tap& tap : taps_of(nodes, window))
      terms.push_back({window.operands[0], window.op == Op::kTaps ? Weight{1, tap.weight} : Weight{}});
  }
  terms.insert(terms.end(), sum.terms.begin(), sum.terms.end());
  return terms;
}

ir::Range weight_range(const ir::Nodes& nodes, const Weight& weight) {
  const ir::Range range = weight.node ? nodes[*weight.node].range : ir::Range::exactly(1);
  return weight.factor > 0 ? range : ir::Range{-range.high, -range.low, range.step, range.nan};
}

struct WholeSum {
  ir::Range values;  // that a lane must hold. Products and partial sums may wrap round.
  int shift = 0;     // to the right, which does the scaling
};

// If integers give the sum that `precision` does.
std::optional<WholeSum> as_whole(const ir::Nodes& nodes, const Sum& sum, ir::Precision precision) {
  if (sum.window && nodes[*sum.window].op == Op::kWideTaps) return std::nullopt;
  ir::Range total{0, 0, 1, false};
  ir::Range samples = total;
  double largest = 0;  // of any partial sum
  for (const Sum::Term& term : all_terms(nodes, sum)) {
    const ir::Range& value = nodes[term.value].range;
    const ir::Range weight = weight_range(nodes, term.weight);
    if (!value.whole() || !weight.fits(SampleType::kI32)) return std::nullopt;
    const auto [low, high] = std::minmax(
        {value.low * weight.low, value.low * weight.high, value.high * weight.low, value.high * weight.high});
    total.low += low;
    total.high += high;
    largest += std::max(-low, high);
    samples = hull(samples, value);
  }
  if (largest >= ir::format_of(precision).units) return std::nullopt;
  if (!sum.scale) return WholeSum{hull(samples, total)};
  const Node& scale = nodes[*sum.scale->node];
  if (!sum.store || scale.op != Op::kConstant || scale.constant() != scale.range.step || scale.constant() >= 1)
    return std::nullopt;
  const double divisor = 1 / scale.constant();
  // There must be room to round, and a lane that is shifted is wider than a byte and than the shift.
  total.high = std::max({total.high + divisor / 2, divisor, double{kByteValues}});
  return WholeSum{hull(samples, total), std::ilogb(divisor)};
}

// The two terms that a term is the sum of, if it is one, or is a row's such sum of neighbours read from another row.
std::optional<std::array<Sum::Term, 2>> addends_of(const ir::Nodes& nodes, const Sum::Term& term) {
  const Node* node = &nodes[term.value];
  const auto is_shift = [](const Node& own) { return own.op == Op::kShift && !own.looped(); };
  int dy = 0;
  if (is_shift(*node) && node->window.x == 0 && term.dy == 0) {
    dy = node->window.y;
    const Border border = nodes[node->operands[0]].border;
    const auto is_beside = [&](NodeId id) {
      return is_shift(nodes[id]) && nodes[id].window.y == 0 && nodes[nodes[id].operands[0]].border == border;
    };
    node = &nodes[nodes[node->operands[0]].operands[0]];
    if (border == Border::kConstant || !std::ranges::all_of(node->operands, is_beside)) return std::nullopt;
  }
  if (node->op != Op::kAdd || !node->varying) return std::nullopt;
  return {{{{node->operands[0], term.weight, dy}, {node->operands[1], term.weight, dy}}}};
}

}  // namespace

void Selector::add_terms(const Sum& run, Instruction& instruction) {
  const SampleType lane = instruction.key.first == SampleType::kU8 ? SampleType::kU8 : instruction.key.lane;
  if (run.window) {
    const Node& window = nodes_[*run.window];
    if (const std::optional<NodeId> start = window.start()) {
      instruction.operands.push_back(operand(*start, lane));
      instruction.weights.emplace_back();
      instruction.first_tap = 1;
    }
    const std::vector<Operand> all = samples(window, lane);
    for (size_t i = 0; i < all.size(); ++i) {
      Weight weight;
      if (window.op == Op::kTaps) weight.node = window.operands[1 + i];
      if (weight.node && nodes_[*weight.node].is_constant(0)) continue;
      instruction.operands.push_back(all[i]);
      instruction.weights.push_back(weight);
    }
    if (window.op == Op::kWideTaps) instruction.image = window.index;
    instruction.order = window.weights;
  }
  for (const Sum::Term& term : run.terms) {
    instruction.operands.push_back(operand(term.value, lane));
    instruction.operands.back().dy += term.dy;
    instruction.weights.push_back(term.weight);
  }
}

// The same sum in up to `most` terms, from the parts of other sums. find_halos drops those that lose their readers.
Sum Selector::opened(Sum run, size_t most) const {
  const auto has_line = [&](const Sum::Term& term) {
    return !runs_.absorbed[term.value] && nodes_[term.value].range.fits(SampleType::kU16);
  };
  for (size_t i = 0; i < run.terms.size() && run.terms.size() < most; ++i) {
    const auto addends = addends_of(nodes_, run.terms[i]);
    if (!addends || !std::ranges::all_of(*addends, has_line)) continue;
    run.terms[i] = addends->front();
    run.terms.push_back(addends->back());
  }
  return run;
}

// A rounded mean of two or four samples, of which some may be the same, needs no wider lane than they do. Else kAbsent.
PlaneId Selector::mean(const Sum& run, int shift) {
  ir::Range values = ir::Range::exactly(0);
  double count = 0;
  for (const Sum::Term& term : all_terms(nodes_, run)) {
    const ir::Range weight = weight_range(nodes_, term.weight);
    const bool in_floats = is_float(held_as(term.value).value_or(SampleType::kU8));
    if (weight.low != weight.high || weight.low < 1 || in_floats) return kAbsent;
    count += weight.low;
    values = hull(values, nodes_[term.value].range);
  }
  if (shift < 1 || shift > 2 || count != 1 << shift || !values.fits(SampleType::kU16) ||
      !values.fits(nodes_[*run.store].type))
    return kAbsent;
  Instruction terms{.key = {.family = Family::kMean, .lane = *narrow_lane(values)}};
  add_terms(run, terms);
  Instruction instruction{.key = terms.key};
  std::vector<Operand>& all = instruction.operands;
  std::optional<Operand> doubled;
  for (size_t i = 0; i < terms.operands.size(); ++i) {
    auto times = static_cast<int>(weight_range(nodes_, terms.weights[i]).low);
    if (times >= 2 && shift == 2 && !doubled) {
      doubled = terms.operands[i];
      times -= 2;
    }
    all.insert(all.end(), times, terms.operands[i]);
  }
  if (doubled) all.push_back(*doubled);
  return emit(std::move(instruction));
}

// Nor does a sum or difference that is stored to the type of its two terms. Else kAbsent.
PlaneId Selector::saturated(const Sum& run) {
  if (!run.store || run.window || run.scale || run.terms.size() != 2) return kAbsent;
  const TypeInfo& type = info(nodes_[*run.store].type);
  const auto suits = [&](const Sum::Term& term) {
    return !term.weight.node && nodes_[term.value].range.fits(type.type) &&
           !is_float(held_as(term.value).value_or(type.type));
  };
  if (type.bytes > 2 || type.only_for_storing() || !std::ranges::all_of(run.terms, suits)) return kAbsent;
  Instruction instruction{.key = {.family = Family::kSaturate,
                                  .lane = type.type,
                                  .op = run.terms[1].weight.factor > 0 ? Op::kAdd : Op::kSubtract}};
  add_terms(run, instruction);
  return emit(std::move(instruction));
}

PlaneId Selector::sum(NodeId id, Sum run) {
  const Node& node = nodes_[id];
  // Integer lanes can take a lone fraction only as a scale, which they shift by.
  if (!run.window && !run.scale && run.terms.size() == 1) {
    Sum scaled = run;
    scaled.scale = std::exchange(scaled.terms.front().weight, {});
    if (scaled.scale->node && as_whole(nodes_, scaled, node.precision)) run = scaled;
  }
  SampleType lane = ir::float_type(node.precision);
  const std::optional<WholeSum> whole = as_whole(nodes_, run, node.precision);
  if (whole) {
    PlaneId plane = run.scale ? mean(run, whole->shift) : saturated(run);
    if (plane == kAbsent && run.scale) plane = mean(opened(run, whole->shift == 1 ? 2 : 4), whole->shift);
    if (plane != kAbsent) return plane;
    std::vector<NodeId> read;
    for (const Sum::Term& term : all_terms(nodes_, run)) read.push_back(term.value);
    lane = lane_for(id, read, hull(whole->values, node.range));
  }
  Instruction instruction{.key = {.family = Family::kSum, .lane = lane, .other = lane}, .scale = run.scale};
  const auto is_in_bytes = [&](const Sum::Term& term) {
    const Node& value = nodes_[term.value];
    const NodeId source = value.op == Op::kExtend ? value.operands[0] : term.value;
    return value.range.fits(SampleType::kU8) && held_as(source) == SampleType::kU8;
  };
  if (info(lane).bytes == 2) {
    const std::vector<Sum::Term> terms = all_terms(nodes_, run);
    if (terms.size() <= kMostWidenedTerms && std::ranges::all_of(terms, is_in_bytes))
      instruction.key.first = SampleType::kU8;
  }
  add_terms(run, instruction);
  if (run.window && run.terms.empty() && is_float(lane)) {
    const ir::Window& window = nodes_[*run.window].window;
    if (window.width == 1 && window.height >= kShortestTallColumn && std::ssize(instruction.operands) == window.height)
      instruction.scratch = add_plane({.lane = lane, .depth = kRowsTogether - 1});
  }
  if (run.store) {
    const Node& store = nodes_[*run.store];
    instruction.finish = {.shift = whole ? whole->shift : 0,
                          .steps = ir::store_steps(nodes_[store.operands[0]].range, store.type),
                          .lowest = info(store.type).lowest,
                          .highest = info(store.type).highest};
  }
  const PlaneId plane = emit(std::move(instruction));
  // The sum narrows for nothing, and its readers then take several times as many samples to a vector.
  const std::optional<SampleType> narrow = narrow_lane(node.range);
  return run.store && lane == SampleType::kF32 && narrow && !read_as_float_[id] ? converted(plane, *narrow) : plane;
}

}  // namespace dwell::cpu
