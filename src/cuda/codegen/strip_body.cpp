// Each value of the schedule becomes one line over a lane's pixels, inside a loop down the rows.
#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "cuda/codegen/bodies.h"
#include "cuda/codegen/strip_values.h"
#include "cuda/codegen/tally_writer.h"

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

class StripWriter : StripValues {
 public:
  using StripValues::StripValues;

  std::string run() {
    // The first time round learns how far each row is widened.
    write_step();
    state_ = Writer(1);
    reads_ = Writer(2);
    step_ = Writer(3);
    defined_.clear();
    write_step();

    Writer out;
    out.open("DWELL_INLINE void strips(const Arguments& a{}{})", plan_.borders ? "" : ", const Slice& slice",
             tallies_.parameter());
    if (plan_.borders) {
      out.line("const BorderStrip<{}, {}> strip(a.layout, a.lanes);", plan_.pixels, plan_.streams);
      out.line("const Slice slice = strip.slice(a.lanes);");
    }
    write_images(out, pass_);
    write_preamble(out);
    out.append(state_.text());
    tallies_.write_strip_start(out, plan_.pixels);
    const std::string first = plus("strip.y0", -static_cast<int>(plan_.lags.reach.up));
    out.line("#pragma unroll 1");
    out.open("for (int t = {}; t < {}; t += {})",
             plan_.period > 1 ? fmt::format("({}) & ~{}", first, plan_.period - 1) : first,
             plus("strip.y1", output_lag()), plan_.batch_rows);
    out.append(reads_.text());
    for (size_t slot = 0; slot < pass_.outputs.size(); ++slot) {
      if (!pass_.outputs[slot].measure)
        out.line("{} out{}[{}];", output_type(slot), slot, plan_.batch_rows / pass_.step.height);
    }
    tallies_.write_batch_start(out, plan_.pixels, plan_.batch_rows);
    out.line("#pragma unroll");
    out.open("for (int row = 0; row < {}; ++row)", plan_.batch_rows);
    out.append(step_.text());
    out.close();
    for (size_t slot = 0; slot < pass_.outputs.size(); ++slot) {
      if (pass_.outputs[slot].measure) continue;
      out.line("{3}strip.write{0}(out{1}, result{1}, {2});",
               pass_.step.height > 1 ? fmt::format("<{}>", pass_.step.height) : "", slot,
               plus("t", first_written_row() - output_lag()), unless_written(slot));
    }
    tallies_.write_batch_end(out, plus("t", -output_lag()));
    out.close();
    tallies_.write_strip_end(out);
    out.close();
    return out.text();
  }

 private:
  // A bound state may have the result's memory.
  [[nodiscard]] std::string unless_written(size_t slot) const {
    const size_t twin = std::ranges::find(pass_.outputs, pass_.outputs[slot]) - pass_.outputs.begin();
    return twin == slot ? "" : fmt::format("if (result{}.data != result{}.data) ", slot, twin);
  }

  // Of a batch.
  [[nodiscard]] int first_written_row() const { return output_lag() % static_cast<int>(pass_.step.height); }

  [[nodiscard]] std::string output_type(size_t slot) const {
    return pixels_type(pass_.outputs[slot].format, plan_.pixels / pass_.step.width, pass_.outputs[slot].mirrored);
  }

  void write_preamble(Writer& out) const {
    std::set forms(plan_.forms.begin(), plan_.forms.end());
    forms.insert(converted_to_.begin(), converted_to_.end());
    for (const SampleType form : forms) {
      out.line(
          "using {} = {}{}>;", type_name(form),
          is_packed(form) ? fmt::format("Packed{}<", type_name(form)) : fmt::format("Lanes<{}, ", scalar_type(form)),
          plan_.pixels);
    }
    for (size_t slot = 0; slot < plan_.shared_tables.size(); ++slot) {
      const Node& table = nodes_[plan_.shared_tables[slot]];
      out.line("const SharedTable table{}_{}({}, {});", table.index, table.channel,
               input_channel(pass_, table.index, table.channel), slot);
    }
    if (!plan_.shared_tables.empty()) out.line("__syncthreads();");
    if (!plan_.borders) {
      out.line("const Strip<{}, {}, {}, {}{}> strip(a.layout);", plan_.pixels, plan_.left_lanes, plan_.right_lanes,
               plan_.streams, plan_.stacked_bands ? ", true" : "");
    }
    if (!plan_.stacked_bands) out.line("if (strip.idle()) return;");
    write_uniforms(out, pass_);
  }

  void write_step() {
    for (NodeId id = 0; std::cmp_less(id, nodes_.size()); ++id) {
      for (const Instance& instance : plan_.lags.instances[id]) {
        write_value(id, instance.lag);
        if (plan_.borders) write_clamps(id, instance);
      }
    }
    for (size_t slot = 0; slot < pass_.outputs.size(); ++slot) {
      const plan::Output& output = pass_.outputs[slot];
      if (output.measure) continue;
      const bool converts = converts_to_bytes(output);
      std::vector<std::string> channels;
      for (const NodeId channel : output.channels) {
        const std::string all = converts ? unrounded(channel, output_lag()) : for_output(channel, output.format.type);
        const int64_t step = output.mirrored ? -pass_.step.width : pass_.step.width;
        channels.push_back(step == 1 ? all : fmt::format("every<{}>({})", step, all));
      }
      const std::string place = pass_.step.height == 1 ? fmt::format("out{}[row]", slot)
                                                       : fmt::format("if (row % {0} == {1}) out{2}[row / {0}]",
                                                                     pass_.step.height, first_written_row(), slot);
      step_.line("{} = {}::{}({});", place, output_type(slot), converts ? "storing" : "of", join(channels, ", "));
    }
    tallies_.write_row(step_, plan_.pixels, plus("t + row", -output_lag()),
                       [&](NodeId id, SampleType form) { return as_lanes(id, output_lag(), form); });
    for (NodeId id = 0; std::cmp_less(id, nodes_.size()); ++id) {
      for (const Instance& instance : plan_.lags.instances[id]) {
        for (int lag = instance.lag + instance.history; lag > instance.lag; --lag) {
          state_.line("{} {} = 0;", type_name(plan_.forms[id]), name(id, lag));
          step_.line("{} = {};", name(id, lag), name(id, lag - 1));
        }
      }
    }
  }

  // That gains only where it also does the rounding.
  [[nodiscard]] bool converts_to_bytes(const plan::Output& output) const {
    const auto is_float = [&](NodeId id) { return form_of(id) == SampleType::kF32; };
    const auto is_rounded = [&](NodeId id) { return step_of_store(id, output_lag(), "unrounded").has_value(); };
    return output.format.type == SampleType::kU8 && std::ranges::all_of(output.channels, is_float) &&
           std::ranges::any_of(output.channels, is_rounded);
  }

  std::string for_output(NodeId channel, SampleType type) {
    const SampleType own = form_of(channel);
    if (type == SampleType::kF16) return as_lanes(channel, output_lag(), SampleType::kF32);
    if (stores_packed(pass_, own, type))
      return info(own).integer ? as_lanes(channel, output_lag(), own) : biased_value(channel, output_lag(), own);
    if (info(type).bytes > 2 || info(unpacked(own)).integer) return as_lanes(channel, output_lag(), unpacked(own));
    return biased_value(channel, output_lag(), SampleType::kF32);
  }

  void write_value(NodeId id, int lag) {
    const Node& node = nodes_[id];
    if (node.reads_window()) return write_window(id, lag);
    current_ = plan_.lags.by_column[id] ? &state_ : &step_;
    const std::string text = expression(id, lag);
    std::exchange(current_, &step_)
        ->line("{}{} {} = {};", keeps_last_row(id) ? "" : "const ", type_name(plan_.forms[id]), name(id, lag), text);
  }

  void write_clamps(NodeId id, const Instance& instance) {
    const int lag = instance.lag;
    const std::string y = plus("t + row", -lag);
    if (keeps_last_row(id)) step_.line("if (strip.is_below({})) {} = {};", y, name(id, lag), name(id, lag + 1));
    for (int age = 1; plan_.borders->read_above.contains(id) && age <= instance.history; ++age)
      step_.line("if ({} == 0) {} = {};", y, name(id, lag + age), name(id, lag));
  }

  std::string expression(NodeId id, int lag) {
    const Node& node = nodes_[id];
    const SampleType form = plan_.forms[id];
    const std::string_view type = type_name(form);
    switch (node.traits().kind) {
      case ir::OpKind::kPosition:
        if (node.op == Op::kX) return fmt::format("{}::counting(strip.x)", type);
        if (node.op == Op::kY) return fmt::format("{}({})", scalar_type(form), plus("t + row", -lag));
        return by_parity(values(node, lag, form), lag, type);
      case ir::OpKind::kLoad: return loaded(node, lag, form);
      case ir::OpKind::kLookUp: return node.op == Op::kTable ? look_up(node, lag, form) : gather(node, lag, type);
      case ir::OpKind::kArithmetic: return calculation(id, lag);
      case ir::OpKind::kUniform:
      case ir::OpKind::kBorder:
      case ir::OpKind::kWindow: break;
    }
    bug("this node is no line of a strip");
  }

  std::string calculation(NodeId id, int lag) {
    const Node& node = nodes_[id];
    const SampleType form = plan_.forms[id];
    if (form == SampleType::kU16 && node.op == Op::kMultiply && nodes_[node.operands[1]].range.step < 1)
      return fmt::format("rounded_product({})", join(values(node, lag, form), ", "));
    if (const auto lesser = plan_.minima.find(id); lesser != plan_.minima.end())
      return fmt::format("other_of({}, {})", join(values(node, lag, form), ", "), name(lesser->second, lag));
    if (form == SampleType::kU8 && node.op == Op::kSelect) {
      return fmt::format("Masks::where({}, {}, {})", as_lanes(node.operands[0], lag, SampleType::kF32),
                         value(node.operands[1], lag, form), value(node.operands[2], lag, form));
    }
    if (node.op == Op::kLess && form == SampleType::kF32 && !nodes_[node.operands[0]].varying) {
      if (const std::optional<std::string> unrounded = step_of_store(node.operands[1], lag, "clamped"))
        return fmt::format("less(before_rounding({}), {})", value(node.operands[0], lag, form), *unrounded);
    }
    return node.op == Op::kStore ? store(id, lag) : arithmetic(nodes_, node, values(node, lag, form));
  }

  std::vector<std::string> values(const Node& node, int lag, SampleType form) {
    std::vector<std::string> all;
    for (const NodeId operand : node.operands) all.push_back(value(operand, lag, form));
    return all;
  }

  static std::string by_parity(const std::vector<std::string>& choices, int lag, std::string_view type) {
    return fmt::format("row % 2 == {0} ? {1}::by_column({2}, {3}) : {1}::by_column({4}, {5})", lag & 1, type,
                       choices[0], choices[1], choices[2], choices[3]);
  }

  std::string gather(const Node& node, int lag, std::string_view type) {
    const auto position = [&](NodeId operand) { return as_lanes(operand, lag, nodes_[operand].held_as()); };
    const std::string x = position(node.operands[0]);
    return fmt::format("{}::gather({}, {}, {})", type, input_channel(pass_, node.index, node.channel, node.held_as()),
                       x, position(node.operands[1]));
  }

  std::string look_up(const Node& node, int lag, SampleType form) {
    const NodeId index = node.operands[0];
    if (nodes_[index].op == Op::kY) {
      return fmt::format("{}({}.entry({}))", type_name(form), input_channel(pass_, node.index, node.channel),
                         plus("t + row", -lag));
    }
    if (is_small_look_up(pass_, node) && step_of_store(index, lag, "unrounded"))
      return fmt::format("Floats::look_up(ByteTable{{table{}_{}}}, {})", node.index, node.channel,
                         unrounded(index, lag));
    if (is_small_look_up(pass_, node)) {
      return fmt::format("Floats::look_up(table{}_{}, {})", node.index, node.channel,
                         biased_value(index, lag, SampleType::kF32));
    }
    if (nodes_[index].range.fits(SampleType::kU16)) {
      return fmt::format("{}::look_up(WordTable{{{}}}, {})", type_name(form),
                         input_channel(pass_, node.index, node.channel), biased_value(index, lag, SampleType::kF32));
    }
    return fmt::format("{}::look_up({}, {})", type_name(form), input_channel(pass_, node.index, node.channel),
                       value(index, lag, nodes_[index].held_as()));
  }

  // Whether a node is an exact product of a value and a constant, which can share an fma with the rounder.
  [[nodiscard]] bool is_exact_scaling(NodeId id, int lag, SampleType form) const {
    const Node& node = nodes_[id];
    return node.op == Op::kMultiply && plan_.forms[id] == form && nodes_[node.operands[1]].op == Op::kConstant &&
           node.range.fits(form == SampleType::kF64 ? ir::kDouble : ir::kSingle) && is_newest(id, lag);
  }

  std::string store(NodeId id, int lag) {
    const Node& node = nodes_[id];
    const SampleType form = plan_.forms[id];
    const NodeId operand = node.operands[0];
    const std::string given = value(operand, lag, form);
    if (plan_.converts_to_bytes && node.type == SampleType::kU8 && form == SampleType::kF32)
      define(name(id, lag) + "_unrounded", given);
    std::string within = clamped(nodes_, node, given);
    if (form == SampleType::kU16 || !ir::store_steps(nodes_[operand].range, node.type).round) return within;
    if (!rounds_by_bias(node)) return "round(" + within + ")";
    if (within == given && is_exact_scaling(operand, lag, form)) {
      const Node& product = nodes_[operand];
      within = value(product.operands[0], lag, form) + ", " + value(product.operands[1], lag, form);
    } else if (form == SampleType::kF32) {
      within = define(name(id, lag) + "_clamped", within);
    }
    return "unbiased(" + define(name(id, lag) + "_biased", "biased(" + within + ")") + ")";
  }

  // Each new row advances one running result for each row of the window. They are written from the last
  // to the first, so that each continues what the one before it held a step ago. Written from the first to the
  // last, they take the row as often as a clamped border repeats it.
  void write_window(NodeId id, int lag) {
    const ir::Window& window = nodes_[id].window;
    const std::vector<ir::Tap> taps = taps_of(nodes_, nodes_[id]);
    if (plan_.borders && plan_.borders->windows.contains(id)) {
      std::vector<std::string> lines;
      for (int dy = taps.front().dy; dy < window.last_y(); ++dy) advance(id, lag, taps, dy, lines);
      step_.open("if ({} == 0)", plus("t + row", window.last_y() - lag));
      for (const std::string& line : lines) step_.line("{}", line);
      step_.close();
    }
    for (int dy = window.last_y(); dy >= taps.front().dy; --dy) {
      std::vector<std::string> lines;
      advance(id, lag, taps, dy, lines);
      const std::string_view type = type_name(plan_.forms[id]);
      if (dy == window.last_y()) {
        lines.front().insert(0, fmt::format("{} ", type));
      } else {
        state_.line("{} {}_run{} = 0;", type, name(id, lag), dy - taps.front().dy);
      }
      for (const std::string& line : lines) step_.line("{}", line);
    }
  }

  // Adds the lines that make the running result for row `dy` of the window from the one before it and the new row.
  void advance(NodeId id, int lag, const std::vector<ir::Tap>& taps, int dy, std::vector<std::string>& lines) {
    const Node& node = nodes_[id];
    const SampleType form = plan_.forms[id];
    const auto running = [&](int row) {
      return row == node.window.last_y() ? name(id, lag)
                                         : fmt::format("{}_run{}", name(id, lag), row - taps.front().dy);
    };
    std::string result = dy == taps.front().dy ? "" : running(dy - 1);
    for (const ir::Tap& tap : taps) {
      if (tap.dy != dy) continue;
      const std::string sample = value(node.operands[0], lag - node.window.last_y(), form, tap.dx);
      const std::string next = node.op == Op::kTaps
                                   ? add_tap(nodes_[tap.weight], value(tap.weight, lag, form), sample, result)
                                   : add_sample(node.op, sample, result);
      result = running(dy);
      lines.push_back(fmt::format("{} = {};", result, next));
    }
    if (result != running(dy)) lines.push_back(fmt::format("{} = {};", running(dy), result));
  }

  TallyWriter tallies_{pass_};
};

}  // namespace

std::string write_strip_body(const plan::Pass& pass, const StripPlan& plan) { return StripWriter(pass, plan).run(); }

}  // namespace dwell::cuda
