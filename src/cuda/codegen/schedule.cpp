#include "cuda/codegen/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cuda/codegen/tally_writer.h"
#include "cuda/device/layout.h"

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::Op;

constexpr double kTypicalSide = 2048;     // of an image
constexpr double kTileSlowness = 2;       // a tile's instructions wait on barriers and on shared memory
constexpr double kRunSlowness = 1.2;      // runs move single samples
constexpr double kPrimitivesShare = 0.8;  // of its stage's time; resizing and warping take 0.7 to 1

// These bound a kernel's code, and so the time that it takes to compile, and its arguments.
constexpr double kMostWork = 1500;
constexpr size_t kMostImages = 48;
constexpr int kMostElements = 160;  // each keeps a register
constexpr size_t kMostArgumentBytes = 4096;

// How many times the tile body computes each pixel, in a tile of a typical size.
double tile_redundancy(const TilePlan& tiles) {
  return (1 + tiles.phases.front().halo_x / 24.0) * (1 + tiles.phases.front().halo_y / 24.0);
}

bool within_limits(const plan::Pass& pass, const TilePlan& tiles) {
  constexpr int64_t kSmallestTile = 8;
  const int64_t columns = kSmallestTile + 2 * tiles.halo_x;
  const int64_t rows = kSmallestTile + 2 * tiles.halo_y;
  double work = 0;
  for (const Node& node : pass.nodes) work += node.looped() ? 50 : plan::work_of(pass.nodes, node);
  const size_t images = pass.inputs.size() + pass.outputs.size() + plan::Tallies(pass).all.size();
  const size_t argument_bytes = sizeof(device::Layout) + sizeof(device::LaneLayout) + images * sizeof(device::Images) +
                                (pass.uniform_count + tiles.borders.size() + pass.shifts().size()) * sizeof(double);
  return work <= kMostWork && tiles.shared_bytes(columns * rows, columns + rows) <= kMostSharedBytes &&
         std::ranges::count(pass.nodes, Op::kElement, &Node::op) <= kMostElements && images <= kMostImages &&
         argument_bytes <= kMostArgumentBytes;
}

}  // namespace

std::vector<Schedule> schedules_for(const plan::Pass& pass, const Options& options) {
  Schedule tiled{.body = {}, .tiles = plan_tiles(pass), .tally_bytes = TallyWriter(pass).shared_bytes()};
  tiled.oversized = !within_limits(pass, tiled.tiles);
  double tallying = 0;  // a pixel at a time
  for (const plan::Tally& tally : plan::Tallies(pass).all)
    tallying += form_of(pass.nodes, tally).work + (tally.measure.x && tally.measure.y ? 0 : kPerAtomic);
  const double tile_work =
      with_doubles(pass, options, kTileSlowness * tiled.tiles.work) * tile_redundancy(tiled.tiles) + tallying;

  std::vector<Schedule> all;
  const auto add = [&](auto body, double cost) -> Schedule& {
    all.push_back(tiled);
    all.back().body = std::move(body);
    all.back().cost = cost;
    return all.back();
  };
  if (const std::optional<RunPlan> runs = options.strips ? plan_runs(pass) : std::nullopt) {
    const double work = std::min(with_doubles(pass, options, runs->work), kSlowDouble * runs->work);  // they share sums
    add(*runs, overlapped(work + tallying, pass, kRunSlowness)).oversized = false;
  }
  for (StripPlan& strips : plan_strips(pass, options)) {
    const ir::Reach& reach = strips.lags.reach;
    const double edges = static_cast<double>(reach.left + reach.right + reach.up + reach.down) / kTypicalSide;
    const double cost = strips.cost + edges * tile_work;
    add(std::move(strips), cost);
  }
  add(std::monostate{}, overlapped(tile_work, pass, kTileSlowness));
  std::stable_sort(all.begin(), all.end());
  return all;
}

Schedule cheapest_schedule(const plan::Pass& pass, const Options& options) {
  Schedule best = std::move(schedules_for(pass, options).front());
  if (pass.as_primitive != nullptr) {
    best.cost *= kPrimitivesShare;
    best.oversized = false;
  }
  return best;
}

Schedule fitted_schedule(const plan::Pass& pass, const Options& options) {
  constexpr double kEdgesWorth = 2;  // with the lanes that narrow slices leave idle
  Schedule schedule = cheapest_schedule(pass, options);
  schedule.one_slice = pass.one_slice;
  if (!pass.stack_width) return schedule;
  if (schedule.runs() != nullptr) schedule.body = plan_runs(pass, pass.stack_width).value_or(*schedule.runs());
  if (schedule.strips() == nullptr || schedule.oversized) return schedule;
  const std::vector<StripPlan> fitted = plan_strips(pass, options, pass.stack_width);
  const auto best = std::ranges::min_element(fitted, {}, &StripPlan::cost);
  if (best == fitted.end() || (best->borders && best->cost >= kEdgesWorth * schedule.strips()->cost)) return schedule;
  schedule.body = *best;
  if (best->borders) schedule.tiles = {};
  return schedule;
}

std::string describe(const Schedule& schedule) {
  if (schedule.runs() != nullptr) {
    const std::array ways{"along rows", "down columns", "over bit planes"};
    return fmt::format("runs of {} pixels a thread, {}", schedule.runs()->length,
                       ways[static_cast<int>(schedule.runs()->kind)]);
  }
  const size_t phases = schedule.tiles.phases.size();
  const std::string tiles = fmt::format("tiles in {} phase{}", phases, phases == 1 ? "" : "s");
  if (schedule.strips() == nullptr) return tiles + " over the whole image";
  const StripPlan& strips = *schedule.strips();
  return fmt::format("register strips of {} pixel{} a lane, {} rows at a time, about {} registers{}; {}", strips.pixels,
                     strips.pixels == 1 ? "" : "s", strips.batch_rows, strips.registers,
                     std::ranges::any_of(strips.forms, is_packed) ? ", several to a register where exact" : "",
                     strips.borders ? "slices side by side, with their borders" : "the edges as " + tiles);
}

}  // namespace dwell::cuda
