#include "cuda/codegen/strip_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "cuda/codegen/tally_writer.h"
#include "cuda/device/layout.h"

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

constexpr double kTypicalBand = 96;  // rows

// Four blocks fit a multiprocessor up to 128 registers. Past the second limit, a thread would spill.
constexpr int kRegisterBudget = 128;
constexpr int kMostRegisters = 216;

// These bound a kernel's code, and so the time that it takes to compile.
constexpr double kMostRowWork = 700;
constexpr double kMostLoopWork = 2400;
constexpr size_t kMostSharedTables = 32;

// What a pass asks of a lane, whatever its number of pixels.
struct Demand {
  double work = 0;         // for each pixel
  double state_words = 0;  // for each pixel: histories and running results
  double live_words = 0;   // for each pixel: the most that are alive within a step
  double shuffles = 0;     // for each row
  double row_work = 0;     // for each row: merging tallies
  double row_words = 0;    // for each row of a batch
  int batch_words = 0;     // for each pixel of a batch
  bool tallies_columns = false;
  int widest_halo = 0;
  int longest_history = 0;
  std::vector<PixelFormat> reads;    // the rows that each step reads
  std::vector<PixelFormat> gathers;  // the image of each sample that it gathers for a pixel
};

// The most words that are computed and still to be read.
double peak_live_words(const plan::Pass& pass, const std::vector<SampleType>& forms) {
  const ir::Nodes& nodes = pass.nodes;
  std::vector<size_t> last_reader(nodes.size(), nodes.size());
  for (size_t id = 0; id < nodes.size(); ++id) {
    if (is_alias(nodes[id])) continue;
    for (const NodeId operand : nodes[id].operands) last_reader[see_through(nodes, operand).node] = id;
  }
  std::vector<double> ending(nodes.size() + 1);
  double live = 0;
  double peak = 0;
  for (size_t id = 0; id < nodes.size(); ++id) {
    live -= ending[id];
    if (!nodes[id].varying || is_alias(nodes[id])) continue;
    live += words_of(forms[id]);
    ending[last_reader[id]] += words_of(forms[id]);
    peak = std::max(peak, live);
  }
  return peak;
}

Demand measure(const plan::Pass& pass, const Lags& lags, const std::vector<SampleType>& forms) {
  const ir::Nodes& nodes = pass.nodes;
  Demand demand;
  std::map<std::pair<int, int>, PixelFormat> reads;               // by input and lag
  std::map<std::pair<NodeId, int>, std::pair<int, int>> widened;  // left and right, by node and lag
  std::set<NodeId> kept;                                          // from before the first row
  for (size_t id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    const double words = words_of(forms[id]);
    const ir::Window window = node.reads_window() ? node.window : ir::Window{};
    if (lags.by_column[id]) continue;
    for (const NodeId operand : node.operands) {
      if (lags.by_column[operand] && kept.insert(operand).second) demand.state_words += words_of(forms[operand]);
    }
    for (const Instance& instance : lags.instances[id]) {
      demand.work += (division_of(nodes, node) == Division::kByReciprocal ? 3 : plan::work_of(nodes, node)) * words;
      demand.state_words += (instance.history + window.height - 1) * words;
      demand.longest_history = std::max(demand.longest_history, instance.history);
      if (node.op == Op::kLoad) reads[{node.index, instance.lag}] = pass.inputs[node.index];
      if (node.op == Op::kGather) demand.gathers.push_back(pass.inputs[node.index]);
      for (const NodeId operand : node.operands) {
        const Offset source = see_through(nodes, operand);
        if (!nodes[source.node].varying) continue;
        auto& [left, right] = widened[{source.node, instance.lag - window.last_y() - source.dy}];
        left = std::max(left, -source.dx - window.x);
        right = std::max(right, source.dx + window.last_x());
      }
    }
  }
  for (const auto& [source, sides] : widened) {
    const int bytes = info(forms[source.first]).bytes;
    const int halo = bytes == 1 ? divide_up(sides.first, 4) + divide_up(sides.second, 4)
                                : (sides.first + sides.second) * divide_up(bytes, 4);
    demand.shuffles += halo;
    demand.widest_halo = std::max(demand.widest_halo, halo);
  }
  for (const auto& read : reads) demand.reads.push_back(read.second);
  for (const plan::Output& output : pass.outputs) demand.work += output.measure ? 0 : output.format.channels;
  for (const plan::Tally& tally : plan::Tallies(pass).all) {
    const TallyForm form = form_of(nodes, tally);
    demand.work += form.work + (tally.measure.x ? 0 : kPerAtomic / kTypicalBand);
    if (!tally.measure.x) demand.state_words += form.words;
    demand.tallies_columns = demand.tallies_columns || !tally.measure.x;
    if (tally.measure.y) continue;
    demand.row_work += 2 * form.merging;
    demand.row_words += form.words;
  }
  demand.batch_words = static_cast<int>(TallyWriter(pass).batched().size());
  demand.live_words = peak_live_words(pass, forms);
  return demand;
}

// What a lane's accesses to one row of each image come to.
struct Traffic {
  int bytes = 0;
  double work = 0;
  double slow_bytes = 0;  // weighted by how far below the memory's best they move

  // False if the lane's part is too large.
  bool add(int lane_bytes, bool write) {
    bytes += lane_bytes;
    work += lane_bytes % 4 == 0 ? 6 + lane_bytes / 8.0 : 14 + lane_bytes;
    // A lane that moves little leaves memory idle. One that takes several 16-byte accesses uses half a sector in each,
    // which the L1 cache makes up for in reading.
    double slowness = lane_bytes % 4 != 0 ? 2 : (lane_bytes < 8 ? 1.15 : 1);
    if (lane_bytes > 16 && lane_bytes % 16 == 0) slowness = write ? 1.35 : 1.08;
    slow_bytes += slowness * lane_bytes;
    return lane_bytes <= (write ? 32 : 48);
  }

  // Positions are taken to advance a pixel at a time. A load then touches a line of the cache for each word that lies
  // between two lanes, and the cache looks up one line while four instructions issue.
  void add_gather(PixelFormat source, int pixels) { work += pixels * std::max(4, source.bytes() * pixels); }
};

// Enough rows to keep memory busy. A history turns without moves when its length plus one divides them.
int choose_batch_rows(const Demand& demand, const StripPlan& plan, int row_bytes) {
  constexpr int kMostGathers = 96;  // in a batch
  constexpr int kMostBatchWords = 64;
  const int bytes_in_flight = plan.streams ? 32 : 96;
  int rows = std::clamp(2 * bytes_in_flight / std::max(row_bytes, 1), plan.streams ? 1 : 2, 8);
  if (demand.tallies_columns || demand.row_work > 0) rows = std::clamp(256 / std::max(row_bytes, 1), rows, 8);
  rows = std::min(rows, static_cast<int>(kMostLoopWork / (demand.work * plan.pixels)));
  if (demand.batch_words > 0) rows = std::min(std::max(rows, 4), kMostBatchWords / (demand.batch_words * plan.pixels));
  if (!demand.gathers.empty())
    rows = std::min(rows, kMostGathers / (static_cast<int>(demand.gathers.size()) * plan.pixels));
  if (demand.longest_history == 2 && rows >= 3) rows = rows >= 6 ? 6 : 3;
  return std::max(rows / plan.period, 1) * plan.period;
}

// Memory is fastest when the rows in use at one time lie close together, and no sector is shared between two warps.
// A pass with arithmetic to spare spends it on that: on the halo of short bands, and on lanes that it leaves idle.
void favour_memory(const plan::Pass& pass, StripPlan& plan) {
  constexpr double kAffordable = 0.6;  // of the memory's time
  constexpr int kSector = 32;
  constexpr double kTallestShortBand = 16;  // taller ones were measured to gain nothing
  const int writing_lanes = device::kWarp - plan.left_lanes - plan.right_lanes;
  const auto share = [&](int lanes) {
    return plan.work * device::kWarp / lanes / (kPerByte * (pass.bytes_read() + pass.bytes_written()));
  };
  if (share(writing_lanes) >= kAffordable) return;
  const int granule = kSector / std::gcd(kSector, pass.outputs.front().format.bytes() * plan.pixels /
                                                      static_cast<int>(pass.step.width));
  const int aligned_lanes = writing_lanes / granule * granule;
  if (aligned_lanes > 0 && share(aligned_lanes) < 0.9 * kAffordable) {
    plan.granule = granule;
    plan.right_lanes += writing_lanes - aligned_lanes;
  }
  const double used = share(device::kWarp - plan.left_lanes - plan.right_lanes);
  const int64_t halo = plan.lags.reach.rows() + plan.period - 1;
  const double rows = static_cast<double>(halo) * std::max(2.0, 8 * used);
  if (rows <= kTallestShortBand) plan.short_band = std::max(static_cast<int>(rows), 1);
}

// Windows leave room for few warps, which could not hide the wait for a batch unless they have much arithmetic. Even
// then, windows of a few rows were measured to gain.
bool gains_by_prefetching(const plan::Pass& pass, const StripPlan& plan) {
  const int64_t rows = plan.lags.reach.rows();
  const bool busy = plan.work > 1.2 * kPerByte * (pass.bytes_read() + pass.bytes_written());
  return rows > 0 && !plan.short_band && !(busy && rows > 4 && plan.registers <= kRegisterBudget);
}

// Fills in the rest of `plan` for its number of pixels. False if that does not fit.
bool size_strip(const plan::Pass& pass, const Options& options, const Demand& demand, StripPlan& plan) {
  constexpr int kBaseRegisters = 16;
  constexpr double kMostLiveWords = 6;  // past this, the compiler finishes pixels one by one
  const ir::Reach& reach = plan.lags.reach;
  const int pixels = plan.pixels;
  plan.left_lanes = divide_up(static_cast<int>(reach.left), pixels);
  plan.right_lanes = divide_up(static_cast<int>(reach.right), pixels);
  const int writing_lanes = device::kWarp - plan.left_lanes - plan.right_lanes;
  if (writing_lanes < device::kWarp / 4 || (pixels > 2 && demand.work * pixels > kMostRowWork)) return false;

  Traffic traffic;
  for (const PixelFormat& format : demand.reads) {
    if (!traffic.add(format.bytes() * pixels, false)) return false;
  }
  for (const plan::Output& output : pass.outputs) {
    if (!output.measure && !traffic.add(output.format.bytes() * pixels / static_cast<int>(pass.step.width), true))
      return false;
  }
  for (const PixelFormat& format : demand.gathers) traffic.add_gather(format, pixels);
  plan.batch_rows = choose_batch_rows(demand, plan, traffic.bytes);
  plan.registers = kBaseRegisters + demand.widest_halo + plan.batch_rows * traffic.bytes / 7 +
                   static_cast<int>((demand.state_words + std::min(demand.live_words, kMostLiveWords)) * pixels);
  plan.registers += static_cast<int>(demand.gathers.size()) * pixels;  // a row of them is in flight
  plan.registers += (static_cast<int>(demand.row_words) + demand.batch_words * pixels / 2) * plan.batch_rows;
  if (plan.registers > kMostRegisters) return false;
  plan.work = demand.work + (2 * demand.shuffles + demand.row_work + traffic.work) / pixels;
  const double redundancy = static_cast<double>(device::kWarp) / writing_lanes *
                            (1 + static_cast<double>(reach.up + reach.down) / kTypicalBand);
  const double crowding = std::pow(std::max(1.0, static_cast<double>(plan.registers) / kRegisterBudget), 1.5);
  plan.cost = overlapped(with_doubles(pass, options, plan.work) * redundancy, pass,
                         traffic.slow_bytes / std::max(traffic.bytes, 1)) *
              crowding;
  return true;
}

// Minima and maxima issue at half rate, and leave the units that multiply idle. Where they would set the pace, two sums
// take the place of some maxima.
std::map<NodeId, NodeId> spare_maxima(const plan::Pass& pass, const StripPlan& plan) {
  const ir::Nodes& nodes = pass.nodes;
  std::map<std::vector<NodeId>, NodeId> minima;
  std::vector<std::pair<NodeId, NodeId>> pairs;
  double picks = 0;
  for (NodeId id = 0; std::cmp_less(id, nodes.size()); ++id) {
    const Node& node = nodes[id];
    if ((node.op != Op::kMin && node.op != Op::kMax) || plan.forms[id] != SampleType::kU16) continue;
    picks += 0.5;
    if (plan.lags.instances[id].size() != 1) continue;
    if (node.op == Op::kMin) minima[node.operands] = id;
    const auto twin = minima.find(node.operands);
    if (node.op == Op::kMax && twin != minima.end() &&
        plan.lags.instances[twin->second].front().lag == plan.lags.instances[id].front().lag)
      pairs.emplace_back(id, twin->second);
  }
  const double wanted = 2 * picks - plan.work;  // spread evenly. This many were measured to do best.
  std::map<NodeId, NodeId> chosen;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (static_cast<double>(chosen.size() * pairs.size()) < wanted * static_cast<double>(i + 1))
      chosen.insert(pairs[i]);
  }
  return chosen;
}

std::vector<NodeId> find_shared_tables(const plan::Pass& pass) {
  std::map<std::pair<int, int>, NodeId> first;
  for (NodeId id = 0; std::cmp_less(id, pass.nodes.size()); ++id) {
    if (is_small_look_up(pass, pass.nodes[id])) first.try_emplace({pass.nodes[id].index, pass.nodes[id].channel}, id);
  }
  std::vector<NodeId> tables;
  tables.reserve(first.size());
  for (const auto& entry : first) tables.push_back(entry.second);
  return tables;
}

}  // namespace

std::vector<StripPlan> plan_strips(const plan::Pass& pass, const Options& options, std::optional<int64_t> width) {
  const auto has = [&](const auto& test) { return std::any_of(pass.nodes.begin(), pass.nodes.end(), test); };
  if (!options.strips || has([](const Node& node) { return node.looped(); })) return {};
  if (!std::has_single_bit(static_cast<uint64_t>(pass.step.width * pass.step.height))) return {};
  StripPlan plan;
  plan.lags = find_lags(pass);
  if (width && !pass.is_scan() && !pass.measures() && !pass.moves_results()) {
    plan.borders = plan_borders(pass, plan.lags);
    if (!plan.borders) return {};
  }
  const int parity = has([](const Node& node) { return node.op == Op::kParity; }) ? 2 : 1;
  plan.period = std::max(parity, static_cast<int>(pass.step.height));
  plan.converts_to_bytes = options.bytes;
  plan.measures = pass.launches() > 1;
  plan.shared_tables = find_shared_tables(pass);
  if (plan.shared_tables.size() > kMostSharedTables) return {};
  plan.streams = plan.shared_tables.empty() && !has([](const Node& node) { return node.reads_window(); });
  plan.forms = choose_forms(pass, options);
  Demand demand = measure(pass, plan.lags, plan.forms);
  plan.stacked_bands = demand.tallies_columns;
  // Each warp ends in atomics, for columns one a pixel. So there are only as many of either as keep memory busy.
  if (plan.measures) plan.most_blocks = demand.tallies_columns && plan.lags.reach.rows() == 0 ? 4 : 8;
  const int most_pixels = device::kMostLanePixels / (demand.tallies_columns ? 2 : 1);
  std::vector<StripPlan> all;
  for (plan.pixels = most_pixels; plan.pixels >= std::max<int64_t>(parity, pass.step.width); plan.pixels /= 2) {
    if (plan.pixels < 4) {
      const bool pairs = plan.pixels == 2;
      plan.forms =
          choose_forms(pass, {.halves = pairs && options.halves, .shorts = pairs && options.shorts, .masks = false});
      demand = measure(pass, plan.lags, plan.forms);
    }
    if (plan.borders && *width % plan.pixels != 0) continue;
    if (!size_strip(pass, options, demand, plan)) continue;
    if (width && !plan.borders) {  // a warp then stays within one slice
      const int64_t warp_columns = int64_t{device::kWarp - plan.left_lanes - plan.right_lanes} * plan.pixels;
      plan.cost *= static_cast<double>(round_up(*width, warp_columns)) / static_cast<double>(*width);
    }
    plan.minima = spare_maxima(pass, plan);
    all.push_back(plan);
    // With tables, each short band's block would fill them again.
    if (plan.shared_tables.empty() && !plan.measures) favour_memory(pass, all.back());
    all.back().prefetches = gains_by_prefetching(pass, all.back());
  }
  return all;
}

bool is_small_look_up(const plan::Pass& pass, const Node& node) {
  if (node.op != Op::kTable || !node.varying || node.precision != ir::Precision::kF32) return false;
  static_assert(device::kSharedEntries == 256);
  return pass.nodes[node.operands[0]].range.fits(SampleType::kU8);
}

}  // namespace dwell::cuda
