#include "cuda/codegen/run_plan.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "cuda/codegen/tile_plan.h"
#include "cuda/device/layout.h"
#include "ir/builder.h"

namespace dwell::cuda {
namespace {

using device::kBlockWarps;
using device::kWarp;
using ir::Node;
using ir::NodeId;
using ir::Op;

bool is_tap_sum(const Node& node) { return node.op == Op::kTaps || node.op == Op::kWideTaps; }

constexpr int kShortestWindow = 9;

// What follows the window is written out for each pixel of a run, and so are taps that are not in a table.
constexpr double kMostFinishingWork = 100;
constexpr int kMostWrittenTaps = 200;

bool alike(const ir::Nodes& nodes, const Node& a, const Node& b) {
  return a.op == b.op && a.window == b.window && a.held_as() == b.held_as() && a.index == b.index &&
         a.weights == b.weights && nodes[a.operands[0]].border == nodes[b.operands[0]].border &&
         (a.op != Op::kTaps || std::equal(a.operands.begin() + 1, a.operands.end(), b.operands.begin() + 1));
}

bool suits(const ir::Nodes& nodes, const Node& node) {
  const ir::Window& window = node.window;
  if (nodes[nodes[node.operands[0]].operands[0]].op != Op::kLoad) return false;
  if (node.op == Op::kWideTaps) return !node.start() || nodes[*node.start()].op == Op::kLoad;
  if (node.op == Op::kMedian) return window.width < kWarp && node.operands.size() == 1;
  if (window.area() < kShortestWindow || std::min(window.width, window.height) > 1) return false;
  return std::cmp_equal(taps_of(nodes, node).size(), window.area());  // none is skipped
}

bool plan_median(const ir::Nodes& nodes, RunPlan& plan) {
  constexpr int kMostMaskWords = 32;
  const Node& node = nodes[plan.windows.front()];
  ir::Range range = nodes[node.operands[0]].range;
  for (const NodeId id : plan.windows) range = hull(range, nodes[nodes[id].operands[0]].range);
  plan.key_type = ir::rank_type(range, node.precision);
  if (plan.key_type == SampleType::kF64) return false;
  const TypeInfo& type = info(plan.key_type);
  plan.key_bits =
      type.lowest == 0 ? std::max<int>(std::bit_width(static_cast<uint64_t>(range.high)), 1) : 8 * type.bytes;
  const int words = divide_up(node.window.height, 32 / node.window.width);
  plan.kind = RunPlan::Kind::kMedian;
  plan.length = std::clamp(kMostMaskWords / words, 1, 8);
  plan.runs = kBlockWarps;
  plan.shared_bytes = 8 * plan.key_bits * device::median_plane_rows(plan.length, node.window.height);
  plan.work = plan.key_bits * (8.0 * words + 20);
  return true;
}

void plan_row(const Node& node, int sample_bytes, std::optional<int64_t> width, RunPlan& plan) {
  constexpr int kMostRows = 8;
  while (width && plan.rows < std::min(kMostRows, plan.length) && *width * plan.rows * 2 <= kWarp * plan.length)
    plan.rows *= 2;
  const double loading =
      5.0 * plan.rows * device::row_run_chunks(plan.length, node.window.width, plan.rows) / kWarp + 2;
  const bool taps = is_tap_sum(node);
  plan.runs = kWarp / plan.rows;
  plan.shared_bytes =
      kBlockWarps * plan.rows * device::row_run_cells(plan.length, node.window.width, plan.rows) * sample_bytes;
  plan.work = 3 + node.window.height * (loading + (taps ? 1.2 * node.window.width : 8));
}

void plan_column(const Node& node, int sample_bytes, RunPlan& plan) {
  constexpr int kFewChunks = 4;  // are as quickly read again
  constexpr int kMostRuns = 32;
  constexpr double kPerLoad = 5;
  const int height = node.window.height;
  const auto rows_bytes = [&] { return 4 * plan.length * device::column_run_chunks(plan.length, height, plan.runs); };
  plan.kind = RunPlan::Kind::kColumn;
  if (!is_tap_sum(node) && height > kFewChunks * plan.length) {
    // A tile as tall as the window loads each row about twice to combine its chunks.
    plan.runs = std::min(round_up(height / plan.length, kBlockWarps), kMostRuns);
    const int chunks = device::column_run_chunks(plan.length, height, plan.runs);
    plan.shared_bytes = rows_bytes() + static_cast<int>(plan.windows.size()) * chunks * kWarp * sample_bytes;
    plan.shares_chunks = plan.shared_bytes <= kMostSharedBytes;
    plan.work = (kPerLoad + 1) * (2.5 + static_cast<double>(chunks) / plan.runs);
    if (plan.shares_chunks) return;
  }
  plan.runs = kBlockWarps;
  plan.shared_bytes = rows_bytes();
  const double loads = 1 + static_cast<double>(height) / plan.length;
  plan.work = kPerLoad * loads + (is_tap_sum(node) ? height : loads + 2);
}

}  // namespace

Size RunPlan::tile() const {
  return kind == Kind::kRow ? Size{int64_t{runs} * length, rows} : Size{kWarp, int64_t{runs} * length};
}

std::optional<RunPlan> plan_runs(const plan::Pass& pass, std::optional<int64_t> width) {
  const ir::Nodes& nodes = pass.nodes;
  RunPlan plan;
  double finishing = 0;
  for (NodeId id = 0; std::cmp_less(id, nodes.size()); ++id) {
    const Node& node = nodes[id];
    if (!node.reads_window()) {
      finishing += plan::work_of(nodes, node);
      continue;
    }
    plan.windows.push_back(id);
    if (!suits(nodes, node) || !alike(nodes, nodes[plan.windows.front()], node)) return std::nullopt;
  }
  if (plan.windows.empty() || plan.windows.size() > kMaxChannels || finishing > kMostFinishingWork) return std::nullopt;

  const Node& node = nodes[plan.windows.front()];
  const int count = static_cast<int>(plan.windows.size());
  const int sample_bytes = info(node.held_as()).bytes;
  const bool any_order = !is_tap_sum(node);
  const bool much_code = node.op == Op::kTaps && node.window.area() * count > kMostWrittenTaps / 2;
  if (count * sample_bytes > 12 || much_code || (any_order && node.window.area() <= plan.length)) plan.length /= 2;
  if (node.op == Op::kMedian) {
    if (!plan_median(nodes, plan)) return std::nullopt;
  } else if (node.window.width > 1) {
    plan_row(node, sample_bytes, width, plan);
  } else {
    plan_column(node, sample_bytes, plan);
  }
  plan.weights_offset = round_up(plan.shared_bytes, 16);
  const int64_t weights = node.op == Op::kWideTaps ? node.window.area() * sample_bytes : 0;
  if (plan.weights_offset + weights > kMostSharedBytes) return std::nullopt;
  plan.shared_bytes = static_cast<int>(plan.weights_offset + weights);
  plan.work = plan.work * count * (sample_bytes == 8 && node.op != Op::kMedian ? 2 : 1) + finishing;
  for (const plan::Output& output : pass.outputs) plan.work += output.measure ? 0 : 3 + 2 * output.format.channels;
  return plan;
}

}  // namespace dwell::cuda
