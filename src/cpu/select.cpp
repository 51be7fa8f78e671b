// Instruction selection. Work is done in floats, except that small integers are picked among, and exact
// sums of them taken, in narrow lanes.
#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "cpu/program.h"
#include "cpu/runs.h"
#include "ir/builder.h"

namespace dwell::cpu {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

constexpr Displacement kWrapped{0, 0, {Border::kWrap}};

// A column this tall waits for the cache rather than for arithmetic, so it is summed for two rows at once.
constexpr int kShortestPairedColumn = 9;

bool is_float(SampleType lane) { return !info(lane).integer; }

SampleType float_lane(SampleType lane) { return ir::float_type(ir::precision_of(lane)); }

std::optional<SampleType> narrow_lane(const ir::Range& range) {
  for (const SampleType lane : {SampleType::kU8, SampleType::kU16, SampleType::kI16}) {
    if (range.fits(lane)) return lane;
  }
  return std::nullopt;
}

class Selector {
 public:
  explicit Selector(const plan::Pass& pass)
      : pass_(pass), nodes_(pass.nodes), runs_(find_runs(pass)), planes_(nodes_.size(), kAbsent) {}

  Program run() {
    for (NodeId id = 0; std::cmp_less(id, nodes_.size()); ++id) {
      const Node& node = nodes_[id];
      const bool alias = node.op == Op::kExtend || (node.op == Op::kShift && !node.looped());
      if (node.varying && !alias && !runs_.absorbed[id]) planes_[id] = compute(id);
    }
    std::vector<Instruction> merges;  // last, so that a pass in place has read a line before it writes it
    for (int slot = 0; std::cmp_less(slot, pass_.outputs.size()); ++slot) {
      const plan::Output& output = pass_.outputs[slot];
      if (output.measure) continue;
      merges.push_back({.key = {.family = Family::kMerge,
                                .lane = output.format.type,
                                .channels = output.format.channels,
                                .mapped = output.mirrored || pass_.step.width > 1},
                        .operands = operands(output.channels, output.format.type),
                        .image = slot,
                        .step = pass_.step,
                        .mirrored = output.mirrored});
    }
    program_.step = pass_.step;
    program_.tallies = plan::Tallies(pass_);
    for (int index = 0; std::cmp_less(index, program_.tallies.all.size()); ++index) tally(index);
    program_.instructions.insert(program_.instructions.end(), merges.begin(), merges.end());
    return std::move(program_);
  }

 private:
  PlaneId add_plane(const Plane& plane) {
    program_.planes.push_back(plane);
    return static_cast<PlaneId>(program_.planes.size()) - 1;
  }

  PlaneId emit(Instruction instruction, bool wrapped = false) {
    instruction.results = {add_plane({.lane = instruction.key.lane, .wrapped = wrapped})};
    program_.instructions.push_back(std::move(instruction));
    return program_.instructions.back().results.front();
  }

  PlaneId copy(const Operand& from, SampleType lane) {
    const Plane source = program_.planes[from.plane];
    const bool outside_too = source.wrapped && from.edge.border != Border::kWrap;
    return emit({.key = {.family = Family::kConvert, .lane = lane, .other = source.lane}, .operands = {from}},
                outside_too);
  }

  // By way of the floats, if need be.
  PlaneId converted(PlaneId plane, SampleType lane) {
    const SampleType own = program_.planes[plane].lane;
    if (own == lane) return plane;
    if (const auto known = conversions_.find({plane, lane}); known != conversions_.end()) return known->second;
    const SampleType before = converts(own, lane) ? own : float_lane(lane != float_lane(lane) ? lane : own);
    return conversions_[{plane, lane}] = copy({converted(plane, before)}, lane);
  }

  PlaneId uniform(NodeId id, SampleType lane) {
    const auto [entry, added] = uniforms_.try_emplace({id, lane}, 0);
    if (added) entry->second = add_plane({.lane = lane, .uniform = id});
    return entry->second;
  }

  PlaneId load(const Node& node, const Displacement& from = {}) {
    const bool wrapped = from == kWrapped;
    const auto [entry, added] = loads_.try_emplace({node.index, from}, static_cast<PlaneId>(program_.planes.size()));
    if (added) {
      const PixelFormat format = pass_.inputs[node.index];
      const ir::AxisMap& map = node.place.map.x;
      Instruction split{.key = {.family = Family::kSplit,
                                .lane = format.type,
                                .channels = format.channels,
                                .mapped = map.mirrored || map.step > 1},
                        .image = node.index,
                        .step = {map.step, 1},
                        .mirrored = map.mirrored,
                        .from = from};
      for (int c = 0; c < format.channels; ++c)
        split.results.push_back(add_plane({.lane = format.type, .wrapped = wrapped}));
      program_.instructions.push_back(std::move(split));
    }
    return entry->second + node.channel;
  }

  Edge edge_of(const Node& extension, SampleType lane) {
    return {extension.border, extension.border == Border::kConstant ? uniform(extension.operands[1], lane) : kAbsent};
  }

  // A kExtend node at no offset. A plane's margins can hold one border, so a second takes a copy.
  Operand extended(NodeId id, SampleType lane, bool sideways) {
    const Node& node = nodes_[id];
    if (node.border == Border::kWrap)
      return {converted(load(nodes_[node.operands[0]], kWrapped), lane), 0, 0, {Border::kWrap}};
    const auto [entry, added] = extensions_.try_emplace({id, lane}, Operand{});
    Operand& result = entry->second;
    if (added) {
      const Operand source = operand(node.operands[0], lane);
      result.plane = planes_[node.operands[0]] != kAbsent ? source.plane : copy(source, lane);
      result.edge = edge_of(node, lane);
    }
    if (sideways) {
      if (program_.planes[result.plane].pad.value_or(result.edge) != result.edge)
        result.plane = copy({result.plane}, lane);
      program_.planes[result.plane].pad = result.edge;
    }
    return result;
  }

  // Each sample of a node's window, in reading order.
  std::vector<Operand> samples(const Node& node, SampleType lane, int columns = 1) {
    std::vector<Operand> all;
    for (const NodeId source : node.extended()) {
      Operand sample = extended(source, lane, node.window.reach_x() > 0);
      sample.columns = columns;
      for (sample.dy = node.window.y; sample.dy <= node.window.last_y(); ++sample.dy) {
        for (sample.dx = node.window.x; sample.dx <= node.window.last_x(); sample.dx += columns) all.push_back(sample);
      }
    }
    return all;
  }

  Operand operand(NodeId id, SampleType lane) {
    if (!nodes_[id].varying) return {uniform(id, lane)};
    const SampleType wider = info(lane).wider;  // only such a plane has margins
    if (planes_[id] == kAbsent && wider != lane) return {converted(copy(operand(id, wider), wider), lane)};
    if (planes_[id] == kAbsent) return samples(nodes_[id], lane).front();
    return {converted(planes_[id], lane)};
  }

  std::vector<Operand> operands(std::span<const NodeId> ids, SampleType lane) {
    std::vector<Operand> all;
    for (const NodeId id : ids) all.push_back(operand(id, lane));
    return all;
  }

  [[nodiscard]] bool held_as(NodeId id, bool (*test)(SampleType)) const {
    return planes_[id] != kAbsent && test(program_.planes[planes_[id]].lane);
  }

  // A narrow lane, if all of `ids` fit one and none has to leave the floats for this reader alone.
  [[nodiscard]] SampleType picking_lane(std::span<const NodeId> ids, SampleType otherwise) const {
    ir::Range all = nodes_[ids.front()].range;
    bool summed = false;
    for (const NodeId id : ids) {
      if (held_as(id, is_float)) return otherwise;
      summed = summed || held_as(id, [](SampleType lane) { return lane == SampleType::kI16; });
      all = hull(all, nodes_[id].range);
    }
    return summed && all.fits(SampleType::kI16) ? SampleType::kI16 : narrow_lane(all).value_or(otherwise);
  }

  [[nodiscard]] bool may_be_nan(std::span<const NodeId> ids) const {
    return std::any_of(ids.begin(), ids.end(), [&](NodeId id) { return nodes_[id].range.nan; });
  }

  void add_window_terms(const Node& window, Instruction& instruction) {
    if (const std::optional<NodeId> start = window.start()) {
      instruction.operands.push_back(operand(*start, instruction.key.lane));
      instruction.weights.emplace_back();
      instruction.first_tap = 1;
    }
    const std::vector<Operand> all = samples(window, instruction.key.lane);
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

  PlaneId sum(Sum run, SampleType lane) {
    // Integer lanes can take a lone fraction only as a scale, which they shift by.
    if (!run.window && !run.scale && run.terms.size() == 1) {
      Sum scaled = run;
      scaled.scale = std::exchange(scaled.terms.front().weight, {});
      if (scaled.scale->node && integer_shift(nodes_, scaled)) run = scaled;
    }
    const std::optional<int> shift = integer_shift(nodes_, run);
    if (shift &&
        std::none_of(run.terms.begin(), run.terms.end(), [&](auto& term) { return held_as(term.value, is_float); })) {
      lane = SampleType::kI16;
    }
    Instruction instruction{.key = {.family = Family::kSum, .lane = lane, .other = lane}, .scale = run.scale};
    if (run.window) add_window_terms(nodes_[*run.window], instruction);
    for (const Sum::Term& term : run.terms) {
      instruction.operands.push_back(operand(term.value, lane));
      instruction.weights.push_back(term.weight);
    }
    if (run.window && run.terms.empty() && is_float(lane)) {
      const ir::Window& window = nodes_[*run.window].window;
      if (window.width == 1 && window.height >= kShortestPairedColumn &&
          std::ssize(instruction.operands) == window.height)
        instruction.scratch = add_plane({.lane = lane});
    }
    if (run.store) {
      const Node& store = nodes_[*run.store];
      instruction.finish = {.shift = shift.value_or(0),
                            .steps = ir::store_steps(nodes_[store.operands[0]].range, store.type),
                            .lowest = info(store.type).lowest,
                            .highest = info(store.type).highest};
    }
    return emit(std::move(instruction));
  }

  PlaneId slide(const Node& node) {
    const ir::Window& window = node.window;
    const ir::Range& range = nodes_[node.operands[0]].range;
    const SampleType own = ir::float_type(node.precision);
    const bool sums = node.op == Op::kWindowSum;
    const bool along = window.width > 1;
    RoutineKey key{.family = !sums ? Family::kExtreme : (along ? Family::kRowSum : Family::kColumnSum),
                   .lane = narrow_lane(sums ? node.range : range).value_or(own),
                   .op = node.op == Op::kWindowMin ? Op::kMin : Op::kMax,
                   .nan = range.nan};
    if (sums && key.lane == SampleType::kU8) key.lane = SampleType::kU16;
    key.other = key.lane;
    // A column's rows wait in their ring in the narrowest type that holds them.
    if (sums && !along) key.other = narrow_lane(range).value_or(range.fits(ir::kSingle) ? SampleType::kF32 : own);
    const Operand source = extended(node.operands[0], key.other, window.reach_x() > 0);
    return emit({.key = key,
                 .operands = {{source.plane, window.x, window.y, source.edge, window.width, window.height}},
                 .scratch = add_plane({.lane = key.lane, .depth = sums ? 1 : window.height})});
  }

  // A comparison chooses between 1 and 0, and a selection by a number compares that with 0.
  PlaneId choose(const Node& node, SampleType lane) {
    const bool selects = node.op == Op::kSelect;
    const Node* test = !selects ? &node : (runs_.absorbed[node.operands[0]] ? &nodes_[node.operands[0]] : nullptr);
    const auto literal = [&](NodeId marker) { return Operand{uniform(marker, lane)}; };
    std::vector<Operand> all =
        test != nullptr ? operands(test->operands, lane) : std::vector{operand(node.operands[0], lane), literal(kZero)};
    all.push_back(selects ? operand(node.operands[1], lane) : literal(kOne));
    all.push_back(selects ? operand(node.operands[2], lane) : literal(kZero));
    const Op op = test != nullptr ? test->op : Op::kNotEqual;
    if (op == Op::kNotEqual) std::swap(all[2], all[3]);
    return emit({.key = {.family = Family::kChoose, .lane = lane, .op = op == Op::kNotEqual ? Op::kEqual : op},
                 .operands = all});
  }

  // A lane has to hold the count of the window's samples too.
  PlaneId median(const Node& node, SampleType otherwise) {
    const SampleType held = narrow_lane(node.range).value_or(otherwise);
    const SampleType lane =
        held == SampleType::kU8 && node.window.area() * std::ssize(node.operands) > UINT8_MAX ? SampleType::kI16 : held;
    return emit({.key = {.family = Family::kMedian, .lane = lane, .other = held},
                 .operands = samples(node, lane, node.window.width)});
  }

  PlaneId look_up(const Node& node) {
    const Node& index = nodes_[node.operands[0]];
    RoutineKey key{
        .family = Family::kTable, .lane = pass_.inputs[node.index].type, .other = ir::float_type(index.precision)};
    if (index.range.fits(SampleType::kU8) && node.range.fits(SampleType::kU8))
      key = {.family = Family::kByteTable, .lane = SampleType::kU8, .other = SampleType::kU8};
    return emit(
        {.key = key, .operands = operands(node.operands, key.other), .image = node.index, .channel = node.channel});
  }

  Operand place(const Node& gather, int axis) {
    const NodeId position = gather.operands[axis];
    const auto [entry, added] = places_.try_emplace({gather.index, position, axis}, 0);
    const SampleType lane = ir::float_type(nodes_[position].precision);
    if (added) {
      entry->second = emit({.key = {.family = Family::kPlace, .lane = SampleType::kI32, .other = lane},
                            .operands = {operand(position, lane)},
                            .image = gather.index,
                            .channel = axis});
    }
    return {entry->second};
  }

  // Short samples share a word, which lies within their pixel. lay_out drops whichever of their two forms is not read.
  PlaneId gather(const Node& node) {
    const PixelFormat format = pass_.inputs[node.index];
    const TypeInfo& sample = info(format.type);
    const int bytes = std::clamp(4, sample.bytes, format.bytes());
    const int byte = node.channel * sample.bytes;
    const int first = std::min(byte / bytes * bytes, format.bytes() - bytes);
    const auto [word, added] = words_.try_emplace({node.index, node.operands, first}, 0);
    if (added) {
      word->second = emit({.key = {.family = Family::kGather,
                                   .lane = sample.bytes < 4 ? SampleType::kU32 : sample.type,
                                   .channels = bytes},
                           .operands = {place(node, 0), place(node, 1)},
                           .image = node.index,
                           .channel = first});
    }
    if (sample.bytes >= 4) return word->second;
    const auto extract = [&, from = word->second](SampleType lane) {
      return emit({.key = {.family = Family::kExtract, .lane = lane, .other = sample.type},
                   .operands = {{from}},
                   .channel = byte - first});
    };
    const PlaneId own = extract(sample.type);
    if (!sample.integer) return own;
    const PlaneId real = extract(SampleType::kF32);
    conversions_[{real, sample.type}] = own;
    extractions_[real] = program_.instructions.back();
    return real;
  }

  // Whether a node is a + (b - a) * t, where all three vary.
  [[nodiscard]] bool is_blend(const Node& sum) const {
    const auto is = [&](const Node& node, Op op) {
      return node.op == op && node.precision == sum.precision &&
             std::ranges::all_of(node.operands, [&](NodeId id) { return nodes_[id].varying; });
    };
    if (!is(sum, Op::kAdd) || !is(nodes_[sum.operands[1]], Op::kMultiply)) return false;
    const Node& difference = nodes_[nodes_[sum.operands[1]].operands[0]];
    if (!is(difference, Op::kSubtract) || difference.operands[1] != sum.operands[0]) return false;
    return !runs_.absorbed[difference.operands[0]] || is_blend(nodes_[difference.operands[0]]);
  }

  // lay_out drops the instructions of its parts, unless they have other readers.
  PlaneId blend(const Node& sum, bool guarded) {
    const SampleType lane = ir::float_type(sum.precision);
    const Node& step = nodes_[sum.operands[1]];
    const std::array ids{sum.operands[0], nodes_[step.operands[0]].operands[0], step.operands[1]};
    if (runs_.absorbed[ids[1]]) planes_[ids[1]] = blend(nodes_[ids[1]], false);
    Instruction mix{.key = {.family = Family::kBlend, .lane = lane, .other = lane, .nan = guarded},
                    .operands = operands(ids, lane)};
    const auto a = extractions_.find(planes_[ids[0]]);
    const auto b = extractions_.find(planes_[ids[1]]);
    if (lane == SampleType::kF32 && !guarded && a != extractions_.end() && b != extractions_.end() &&
        a->second.key.other == b->second.key.other && a->second.channel == b->second.channel) {
      mix.key.other = a->second.key.other;
      mix.channel = a->second.channel;
      mix.operands = {a->second.operands[0], b->second.operands[0], mix.operands[2]};
    }
    return emit(std::move(mix));
  }

  // Also one that is stored, or skipped where its weight is 0. Else kAbsent.
  PlaneId as_blend(NodeId id) {
    const Node& node = nodes_[id];
    if (is_blend(node)) return blend(node, false);
    if (node.op == Op::kStore && runs_.absorbed[node.operands[0]] && is_blend(nodes_[node.operands[0]])) {
      planes_[node.operands[0]] = blend(nodes_[node.operands[0]], false);
      Sum stored = *runs_.sums[id];
      stored.terms = {{node.operands[0], {}}};
      return sum(stored, ir::float_type(node.precision));
    }
    if (node.op != Op::kSelect) return kAbsent;
    const Node& mixed = nodes_[node.operands[1]];
    const bool guards = is_blend(mixed) && mixed.precision == node.precision && node.operands[2] == mixed.operands[0] &&
                        node.operands[0] == nodes_[mixed.operands[1]].operands[1];
    return guards ? blend(mixed, true) : kAbsent;
  }

  // Sums take 32-bit samples as they are loaded.
  [[nodiscard]] std::optional<SampleType> integer_lane(NodeId id, bool wide) const {
    if (const std::optional<SampleType> narrow = narrow_lane(nodes_[id].range)) return narrow;
    const auto is_word = [](SampleType lane) { return lane == SampleType::kI32 || lane == SampleType::kU32; };
    return wide && held_as(id, is_word) ? std::optional(program_.planes[planes_[id]].lane) : std::nullopt;
  }

  void tally(int index) {
    const plan::Tally& own = program_.tallies.all[index];
    const bool sums = own.measure.kind == ir::Measure::Kind::kSum;
    RoutineKey key{.family = Family::kTally,
                   .lane = ir::float_type(own.precision(nodes_)),
                   .op = own.factor ? Op::kMultiply : Op::kAdd,
                   .measure = own.measure.kind,
                   .along_x = own.measure.x};
    std::vector ids{own.value};
    const Node& value = nodes_[own.value];
    if (sums && !own.factor && value.op == Op::kNotEqual && nodes_[value.operands[1]].is_constant(0)) {
      key.op = Op::kNotEqual;
      ids = {value.operands[0]};
    }
    const std::optional<SampleType> lane = integer_lane(ids.front(), sums && (own.measure.x || !own.factor));
    if (const std::optional<Op> position = own.position(nodes_); lane && position) {
      key.op = *position;
    } else if (own.factor) {
      ids.push_back(*own.factor);
    }
    if (ids.front() == ids.back()) key.lane = lane.value_or(key.lane);
    const ir::Range terms = own.terms(nodes_);
    const double largest = terms.whole() ? terms.magnitude() * kMostTallied : kInfinity;
    if (!is_float(key.lane)) key.other = largest <= INT32_MAX ? SampleType::kI32 : SampleType::kI64;
    if (is_float(key.lane) && largest < ir::kDouble.units) key.other = SampleType::kF64;
    Instruction instruction{.key = key, .operands = operands(ids, key.lane), .tally = index};
    instruction.scratch = add_plane({.lane = SampleType::kF64, .depth = kTallyBytes / sizeof(double)});
    program_.instructions.push_back(std::move(instruction));
  }

  // One that is no sum, and does not slide.
  PlaneId window(const Node& node, SampleType lane) {
    const Node& extension = nodes_[node.operands[0]];
    if (node.op == Op::kMedian) return median(node, lane);
    if (node.op == Op::kShift) {
      const Node& input = nodes_[extension.operands[0]];
      return load(input, {node.window.x, node.window.y, edge_of(extension, pass_.inputs[input.index].type)});
    }
    const SampleType picking = narrow_lane(extension.range).value_or(lane);
    return emit({.key = {.family = Family::kExtreme,
                         .lane = picking,
                         .op = node.op == Op::kWindowMin ? Op::kMin : Op::kMax,
                         .nan = may_be_nan(node.operands)},
                 .operands = samples(node, picking)});
  }

  PlaneId one_pixel(NodeId id, SampleType lane) {
    const Node& node = nodes_[id];
    if (node.op == Op::kSelect || is_comparison(node.op)) return choose(node, lane);
    if (node.op == Op::kNarrow) return copy(operand(node.operands[0], SampleType::kF64), SampleType::kF32);
    if (node.op != Op::kMin && node.op != Op::kMax && node.op != Op::kParity) {
      return emit({.key = {.family = Family::kArithmetic, .lane = lane, .op = node.op},
                   .operands = operands(node.operands, lane)});
    }
    const std::vector<NodeId>& ids = node.op == Op::kParity ? node.operands : runs_.extremes[id];
    const SampleType picking = picking_lane(ids, lane);
    const Family family = node.op == Op::kParity ? Family::kParity : Family::kExtreme;
    return emit({.key = {.family = family, .lane = picking, .op = node.op, .nan = may_be_nan(ids)},
                 .operands = operands(ids, picking)});
  }

  PlaneId compute(NodeId id) {
    const Node& node = nodes_[id];
    const SampleType lane = ir::float_type(node.precision);
    if (const PlaneId mixed = as_blend(id); mixed != kAbsent) return mixed;
    if (runs_.sums[id]) return sum(*runs_.sums[id], lane);
    switch (node.traits().kind) {
      case ir::OpKind::kLoad: return load(node);
      case ir::OpKind::kWindow: return slides(nodes_, node) ? slide(node) : window(node, lane);
      case ir::OpKind::kLookUp: return node.op == Op::kTable ? look_up(node) : gather(node);
      case ir::OpKind::kPosition:
      case ir::OpKind::kArithmetic: return one_pixel(id, lane);
      case ir::OpKind::kUniform:
      case ir::OpKind::kBorder: break;
    }
    bug("this node needs no instruction");
  }

  const plan::Pass& pass_;
  const ir::Nodes& nodes_;
  Runs runs_;
  Program program_;
  std::vector<PlaneId> planes_;  // for each node that an instruction computes
  std::map<std::pair<PlaneId, SampleType>, PlaneId> conversions_;
  std::map<std::pair<NodeId, SampleType>, PlaneId> uniforms_;
  std::map<std::pair<NodeId, SampleType>, Operand> extensions_;
  std::map<std::pair<int, Displacement>, PlaneId> loads_;   // of channel 0, by input
  std::map<std::tuple<int, NodeId, int>, PlaneId> places_;  // by input, position and axis
  std::map<PlaneId, Instruction> extractions_;              // by their result
  std::map<std::tuple<int, std::vector<NodeId>, int>, PlaneId>
      words_;  // gathered, by input, position and place in the pixel
};

}  // namespace

Program select_instructions(const plan::Pass& pass) { return Selector(pass).run(); }

}  // namespace dwell::cpu
