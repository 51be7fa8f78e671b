// The windows are left to runs.cuh and median.cuh. What follows them is written as for single pixels.
#include <utility>

#include "base/text.h"
#include "cuda/codegen/bodies.h"
#include "cuda/codegen/tally_writer.h"

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

class RunWriter {
 public:
  RunWriter(const plan::Pass& pass, const RunPlan& plan)
      : pass_(pass),
        nodes_(pass.nodes),
        plan_(plan),
        first_(nodes_[plan.windows.front()]),
        type_(scalar_type(first_.held_as())) {}

  std::string run() {
    out_.open("DWELL_INLINE void runs(const Arguments& a, const Slice& slice{})", tallies_.parameter());
    write_images(out_, pass_);
    write_uniforms(out_, pass_);
    const ir::Window& window = first_.window;
    out_.line("using Own = Window<{}, {}, {}, {}, {}>;", window.x, window.y, window.width, window.height, has_fill());
    out_.line("{}<{}, {}, Own{}> runs(a.layout, a.border0);",
              std::array{"RowRuns", "ColumnRuns", "MedianRuns"}[static_cast<int>(plan_.kind)], type_, plan_.length,
              plan_.kind == RunPlan::Kind::kMedian
                  ? ""
                  : fmt::format(", {}", plan_.kind == RunPlan::Kind::kRow ? plan_.rows : plan_.runs));
    write_method();
    for (size_t slot = 0; plan_.shares_chunks && slot < plan_.windows.size(); ++slot) {
      out_.line("const auto chunks{} = runs.share({}, {}, method);", plan_.windows[slot], slot,
                source(plan_.windows[slot]));
    }
    if (plan_.shares_chunks || first_.op == Op::kWideTaps) out_.line("__syncthreads();");
    out_.line("#pragma unroll 1");
    out_.open("for (; runs.valid(); runs.advance())");
    for (const NodeId id : plan_.windows) {
      out_.line("{} run{}[{}] = {{}};", type_, id, plan_.length);
      if (const std::optional<NodeId> start = nodes_[id].start())
        out_.line("runs.start(run{}, {});", id, input_channel(pass_, nodes_[*start].index, nodes_[*start].channel));
      out_.line("runs.compute(run{}, {}, {});", id, source(id),
                plan_.shares_chunks ? fmt::format("chunks{}", id) : "method");
    }
    write_pixels();
    out_.close();
    out_.close();
    return out_.text();
  }

 private:
  [[nodiscard]] bool has_fill() const { return nodes_[first_.operands[0]].border == Border::kConstant; }

  // A channel, and what lies outside a constant border.
  [[nodiscard]] std::string source(NodeId id) const {
    const Node& extension = nodes_[nodes_[id].operands[0]];
    const Node& load = nodes_[extension.operands[0]];
    return fmt::format(
        "{}, {}", input_channel(pass_, load.index, load.channel, first_.held_as()),
        has_fill() ? scalar(nodes_, extension.operands[1], first_.held_as()) : literal(0, first_.held_as()));
  }

  void write_method() {
    if (first_.op == Op::kMedian)
      return out_.line("const Median<{}, {}> method{{}};", info(plan_.key_type).name, plan_.key_bits);
    if (first_.op == Op::kTaps) {
      std::vector<std::string> weights;
      for (const ir::Tap& tap : taps_of(nodes_, first_))
        weights.push_back(scalar(nodes_, tap.weight, first_.held_as()));
      return out_.line("const Taps<{}[{}], false> method{{{{{}}}}};", type_, weights.size(), join(weights, ", "));
    }
    if (first_.op != Op::kWideTaps) {
      return out_.line("const {} method{{}};",
                       first_.op == Op::kWindowSum ? "Sum" : (first_.op == Op::kWindowMin ? "Least" : "Greatest"));
    }
    // A finite sample times a zero changes no sum, so that tap need not be skipped.
    const bool sparse = first_.weights == ir::Weights::kSparse;
    const auto is_finite = [&](NodeId id) {
      const ir::Range& range = nodes_[nodes_[id].operands[0]].range;
      return range.finite() && !range.nan;
    };
    out_.line("const Taps<const {0}*, {1}> method{{shared_weights<Own::width, Own::height, {2}, {3}, {0}>({4}, {5})}};",
              type_, sparse && !std::ranges::all_of(plan_.windows, is_finite), first_.weights == ir::Weights::kReversed,
              sparse, input_channel(pass_, first_.index, 0), plan_.weights_offset);
  }

  void write_pixels() {
    std::vector<bool> needed(nodes_.size());
    for (const NodeId root : pass_.roots()) needed[root] = true;
    for (size_t id = nodes_.size(); id-- > 0;) {
      if (!needed[id] || nodes_[id].reads_window()) continue;
      for (const NodeId operand : nodes_[id].operands) needed[operand] = true;
    }
    out_.line("#pragma unroll");
    out_.open("for (int i = 0; i < {}; ++i)", plan_.length);
    out_.line("if (!runs.wants(i)) {};", plan_.rows > 1 ? "continue" : "break");
    out_.line("const int x = runs.x(i), y = runs.y(i);");
    for (NodeId id = 0; std::cmp_less(id, nodes_.size()); ++id) {
      if (!needed[id] || !nodes_[id].varying) continue;
      nodes_[id].reads_window() ? out_.line("const {0} v{1} = run{1}[i];", type_, id) : write_scalar(out_, pass_, id);
    }
    write_pixel(out_, pass_);
    tallies_.write_pixel(out_);
    out_.close();
  }

  const plan::Pass& pass_;
  const ir::Nodes& nodes_;
  const RunPlan& plan_;
  const Node& first_;
  std::string_view type_;
  TallyWriter tallies_{pass_};
  Writer out_;
};

}  // namespace

std::string write_run_body(const plan::Pass& pass, const RunPlan& plan) { return RunWriter(pass, plan).run(); }

}  // namespace dwell::cuda
