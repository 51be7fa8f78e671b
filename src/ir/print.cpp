#include "ir/print.h"

#include <fmt/core.h>

#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace dwell::ir {
namespace {

std::string_view name_of(Measure::Kind kind) {
  switch (kind) {
    case Measure::Kind::kSum: return "sum";
    case Measure::Kind::kMean: return "mean";
    case Measure::Kind::kDeviation: return "deviation";
    case Measure::Kind::kMoment: return "moment";
    case Measure::Kind::kLeast: return "least";
    case Measure::Kind::kGreatest: return "greatest";
    case Measure::Kind::kFirstLeast: return "first_least";
    case Measure::Kind::kFirstGreatest: return "first_greatest";
    case Measure::Kind::kAlarm: return "alarm";
  }
  bug("a measure has no name");
}

std::string numbered(std::string_view word, std::span<const int> numbers) {
  std::vector<std::string> names;
  for (const int number : numbers) names.push_back(fmt::format("{}{}", word, number));
  return join(names, ", ");
}

std::string values_of(const Nodes& nodes, std::span<const NodeId> ids) {
  std::vector<std::string> names;
  for (const NodeId id : ids)
    names.push_back(nodes[id].op == Op::kConstant ? fmt::format("{:g}", nodes[id].constant()) : fmt::format("v{}", id));
  return join(names, ", ");
}

class Printer {
 public:
  explicit Printer(const Graph& graph) : graph_(graph) {}

  std::string text() && {
    for (ImageId image = 0; std::cmp_less(image, graph_.images.size()); ++image) {
      if (image < graph_.input_count) define(image, "input");
      if (const std::optional<Part>& part = graph_.images[image].part)
        define(image, fmt::format("part of image{} at uniform {}", part->of, part->origin_uniform));
    }
    for (const Table& table : graph_.tables) define(table.image, table.literal ? "table" : "table of $values");
    for (const State& state : graph_.states)
      define(state.before, fmt::format("state: image{} of the frame before", state.after));
    for (size_t place = 0; const auto& step : graph_.block) {
      if (place > 0 && place == graph_.invariant_entries) line("all above is the same in each frame");
      print_step(step);
      ++place;
    }
    for (int number = 0; const Check& check : graph_.checks) {
      line(fmt::format("check {}{} spoils image{}", number++,
                       check.alarm ? fmt::format(" of image{}", *check.alarm) : "", check.spoils));
    }
    line("outputs " + numbered("image", graph_.outputs));
    return std::move(text_);
  }

 private:
  void line(std::string_view words) { text_ += fmt::format("{:{}}{}\n", "", 2 * depth_, words); }

  void define(ImageId id, std::string_view what) {
    const Image& image = graph_.images[id];
    std::string about = fmt::format("{}x{}, ", info(image.format.type).name, image.channels());
    about += image.sized_like < graph_.input_count ? fmt::format("sized like image{}", image.sized_like)
                                                   : to_string(graph_.sizes.at(image.sized_like));
    if (image.stack.depth > 1) about += fmt::format(", {} slices", image.stack.depth);
    if (image.stack.frames > 1) about += fmt::format(", {} frames", image.stack.frames);
    if (image.layout != usual_layout(image.channels()))
      about += image.layout == Layout::kPlanes ? ", planar" : ", in another order";
    line(fmt::format("image{} ({}) = {}", id, about, what));
  }

  void print_step(const Block::value_type& step) {
    std::visit([this](const auto& one) { this->print(one); }, step);
  }

  void print(const Stage& stage) {
    define(stage.result, fmt::format("stage {}{}", stage.label, stage.along_z ? ", along z" : ""));
    ++depth_;
    std::istringstream nodes(to_string(stage.nodes, "image"));
    for (std::string node; std::getline(nodes, node);) line(node);
    std::string last = fmt::format("{} {}", stage.measure ? name_of(stage.measure->kind) : "result",
                                   values_of(stage.nodes, stage.channels));
    if (!stage.seconds.empty()) last += " with " + values_of(stage.nodes, stage.seconds);
    if (const std::optional<Measure>& measure = stage.measure; measure && !measure->is_alarm())
      last += fmt::format(" along {}{}{}", measure->z ? "z" : "", measure->y ? "y" : "", measure->x ? "x" : "");
    line(last);
    --depth_;
  }

  void print(const Repeat& repeat) {
    const std::string count =
        repeat.count ? std::to_string(*repeat.count) : fmt::format("(uniform {})", repeat.count_uniform);
    define(repeat.result, repeat.changed
                              ? fmt::format("repeat until image{} is 0, at most {} times", *repeat.changed, count)
                              : fmt::format("repeat {} times", count));
    ++depth_;
    define(repeat.carried, fmt::format("image{}, then image{} of the round before", repeat.initial, repeat.next));
    for (const auto& step : repeat.body) print_step(step);
    --depth_;
  }

  void print(const External& stage) {
    std::string call = fmt::format("kernel {} of image{}", stage.kernel, stage.input);
    for (const External::Argument& argument : stage.arguments)
      call += fmt::format(", {}{}", argument.image ? "image" : "uniform ", argument.index);
    define(stage.result, call);
  }

  void print(const Primitive& primitive) {
    std::string call = fmt::format("primitive {} of {}", primitive.label, numbered("image", primitive.inputs));
    if (!primitive.uniforms.empty()) call += ", " + numbered("uniform ", primitive.uniforms);
    if (primitive.check) call += fmt::format(", with check {}", *primitive.check);
    define(primitive.result, call);
  }

  const Graph& graph_;
  std::string text_;
  int depth_ = 0;
};

}  // namespace

std::string to_string(const Graph& graph) { return Printer(graph).text(); }

}  // namespace dwell::ir
