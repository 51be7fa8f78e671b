#include <cstdlib>
#include <set>
#include <utility>

#include "base/text.h"
#include "cuda/codegen/bodies.h"
#include "cuda/codegen/tally_writer.h"
#include "ir/builder.h"

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

class TileWriter {
 public:
  TileWriter(const plan::Pass& pass, const TilePlan& plan) : pass_(pass), nodes_(pass.nodes), plan_(plan) {}

  std::string run() {
    out_.open("DWELL_INLINE void tiles(const Arguments& a, const Slice& slice{})", tallies_.parameter());
    write_images(out_, pass_);
    write_uniforms(out_, pass_);
    out_.line("const Tile<{}, {}, {}> tile(a.layout);", plan_.halo_x, plan_.halo_y, plan_.plane_words);
    for (size_t slot = 0; slot < plan_.borders.size(); ++slot) {
      if (plan_.halo_x > 0) out_.line("const Map columns{0} = tile.columns({0}, a.border{0});", slot);
      if (plan_.halo_y > 0) out_.line("const Map rows{0} = tile.rows({0}, a.border{0});", slot);
    }
    for (const Phase& phase : plan_.phases) {
      if (plan_.halo_x > 0 || plan_.halo_y > 0 || &phase != &plan_.phases.front()) out_.line("__syncthreads();");
      write_phase(phase);
    }
    out_.close();
    return out_.text();
  }

 private:
  void write_phase(const Phase& phase) {
    for (const NodeId id : phase.planes) {
      out_.line("const auto plane{} = tile.plane<{}>({});", id, scalar_type(nodes_[id].held_as()),
                plan_.plane_word[id]);
    }
    out_.line("#pragma unroll 1");
    out_.open("for (Cursor at = tile.cursor({}, {}); at.valid(); at.advance())", phase.halo_x, phase.halo_y);
    out_.line("const int x = at.x(), y = at.y();");
    defined_ = {phase.nodes.begin(), phase.nodes.end()};
    positions_.clear();
    for (const NodeId id : phase.nodes) write_node(id);
    for (const NodeId id : phase.planes) out_.line("plane{0}(x, y) = v{0};", id);
    if (&phase == &plan_.phases.back()) write_outputs();
    out_.close();
  }

  void write_outputs() {
    for (const NodeId id : pass_.roots()) fetch(id);
    write_pixel(out_, pass_);
    tallies_.write_pixel(out_);
  }

  // A value from an earlier phase.
  void fetch(NodeId id) {
    if (!nodes_[id].varying || !defined_.insert(id).second) return;
    out_.line("const {0} v{1} = plane{1}(x, y);", scalar_type(nodes_[id].held_as()), id);
  }

  void write_node(NodeId id) {
    const Node& node = nodes_[id];
    if (node.looped()) return write_looped(id);
    if (node.reads_window()) return write_window(id);
    for (const NodeId operand : node.operands) fetch(operand);
    write_scalar(out_, pass_, id);
  }

  // Something for `reader` to call with a position.
  [[nodiscard]] std::string source(const Node& extension, const Node& reader) const {
    const NodeId id = extension.operands[0];
    const Node& node = nodes_[id];
    if (node.op == Op::kLoad) return input_channel(pass_, node.index, node.channel, reader.held_as());
    if (node.varying) return fmt::format("plane{}", id);
    return fmt::format("Everywhere<{}>{{{}}}", scalar_type(node.held_as()), scalar(nodes_, id, node.held_as()));
  }

  // The folded x or y at an offset.
  std::string position(char axis, int slot, int offset) {
    std::string own(1, axis);
    if (offset == 0) return own;
    std::string name = fmt::format("{}{}_{}{}", axis, slot, offset < 0 ? "minus" : "plus", std::abs(offset));
    if (positions_.insert(name).second)
      out_.line("const int {} = {}{}({});", name, axis == 'x' ? "columns" : "rows", slot, plus(own, offset));
    return name;
  }

  std::string sample(const Node& reader, int dx, int dy) {
    const Node& extension = nodes_[reader.operands[0]];
    const int slot = plan_.border_slot[reader.operands[0]];
    const std::string x = position('x', slot, dx);
    const std::string y = position('y', slot, dy);
    if (extension.border == Border::kConstant) {
      return fmt::format("read_or({}, {}, {}, {})", source(extension, reader), x, y,
                         scalar(nodes_, extension.operands[1], reader.held_as()));
    }
    const std::string read = fmt::format("{}({}, {})", source(extension, reader), x, y);
    return nodes_[extension.operands[0]].held_as() == reader.held_as()
               ? read
               : fmt::format("as<{}>({})", scalar_type(reader.held_as()), read);
  }

  void write_window(NodeId id) {
    const Node& node = nodes_[id];
    std::string result;
    for (const ir::Tap& tap : taps_of(nodes_, node)) {
      const std::string value = sample(node, tap.dx, tap.dy);
      const std::string next =
          node.op == Op::kTaps ? add_tap(nodes_[tap.weight], scalar(nodes_, tap.weight, node.held_as()), value, result)
                               : add_sample(node.op, value, result);
      out_.line("{}v{} = {};", result.empty() ? fmt::format("{} ", scalar_type(node.held_as())) : "", id, next);
      result = fmt::format("v{}", id);
    }
  }

  [[nodiscard]] std::string wide_window(const Node& node, NodeId extended) const {
    const Node& extension = nodes_[extended];
    const std::string fill = extension.border == Border::kConstant
                                 ? scalar(nodes_, extension.operands[1], node.held_as())
                                 : literal(0, node.held_as());
    return fmt::format("wide_window<{}, {}>({}, a.layout, {}, {}, a.border{}, {})", node.window.width,
                       node.window.height, source(extension, node), plus("x", node.window.x), plus("y", node.window.y),
                       plan_.border_slot[extended], fill);
  }

  [[nodiscard]] std::string reduction(const Node& node) const {
    std::vector<std::string> windows;
    for (const NodeId extended : node.extended()) windows.push_back(wide_window(node, extended));
    if (node.op == Op::kWideTaps) {
      return fmt::format("{}.taps<{}, {}>({}, {})", windows[0], node.weights == ir::Weights::kReversed,
                         node.weights == ir::Weights::kSparse, input_channel(pass_, node.index, 0),
                         node.start() ? scalar(nodes_, *node.start(), node.held_as()) : "0");
    }
    if (node.op == Op::kMedian) {
      return fmt::format("median_of<{}, {}>({})", info(ir::rank_type(node.range, node.precision)).name,
                         scalar_type(node.held_as()), join(windows, ", "));
    }
    return fmt::format("{}.{}()", windows[0], node.op == Op::kShift ? "window_sum" : node.traits().name);
  }

  void write_looped(NodeId id) {
    const Node& node = nodes_[id];
    if (node.start()) fetch(*node.start());
    out_.line("const {} v{} = {};", scalar_type(node.held_as()), id, reduction(node));
  }

  const plan::Pass& pass_;
  const ir::Nodes& nodes_;
  const TilePlan& plan_;
  TallyWriter tallies_{pass_};
  Writer out_;
  std::set<NodeId> defined_;  // in this phase
  std::set<std::string> positions_;
};

}  // namespace

std::string write_tile_body(const plan::Pass& pass, const TilePlan& plan) { return TileWriter(pass, plan).run(); }

}  // namespace dwell::cuda
