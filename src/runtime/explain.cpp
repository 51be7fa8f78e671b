#include "runtime/explain.h"

#include <fmt/core.h>

#include "ir/print.h"

namespace dwell::runtime {
namespace {

std::string megabytes(double bytes) { return fmt::format("{:.{}f} MB", bytes / 1e6, bytes < 1e5 ? 6 : 1); }

class Explainer {
 public:
  Explainer(const Variant& variant, std::span<const Shape> inputs, const ops::Interface& names)
      : variant_(variant), inputs_(inputs), names_(names) {}

  void steps(std::span<const plan::Step> list, const std::string& indent, double times) {
    for (const plan::Step& step : list) std::visit([&](const auto& one) { this->describe(one, indent, times); }, step);
  }

  void heading(const std::string& words) { text_ += words + ":\n"; }

  // They do not count towards the total.
  void invariants(const plan::Plan& plan) {
    if (plan.invariants.empty()) return;
    heading("only when the @inputs or $values that they read have changed");
    steps(plan.invariant_steps(), "  ", 0);
    text_ += fmt::format("  {} kept between runs\n", megabytes(bytes_of(plan.kept)));
    open_count_ = false;
  }

  [[nodiscard]] std::string text() const {
    return text_ + fmt::format("total: {} launch{}, {} moved{}\n", launches_, launches_ == 1 ? "" : "es",
                               megabytes(bytes_), open_count_ ? ", and the loops whose count is not known yet" : "");
  }

 private:
  void describe(const plan::PassStep& step, const std::string& indent, double times) {
    const Size size = variant_.size(step.sized_like, inputs_);
    const double pixels = static_cast<double>(size.width) * static_cast<double>(size.height * step.stack.count());
    const double read = pixels * step.pass.bytes_read();
    double written = pixels * step.pass.bytes_written();
    for (size_t i = 0; i < step.outputs.size(); ++i) {
      const plan::Output& output = step.pass.outputs[i];
      if (!output.measure || output.measure->is_alarm()) continue;
      const Size results = output.measure->of(step.launch_size(size));
      written += static_cast<double>(results.width * results.height *
                                     output.measure->of(step.launch_stack(size)).count() * output.format.bytes());
    }
    text_ += fmt::format("{0}pass {1}: {2}\n{0}  reads {3}, writes {4}\n{0}  {5}\n", indent, step.number + 1,
                         step.label, megabytes(read), megabytes(written), variant_.generator().strategy(step.pass));
    launches_ += times * step.pass.launches();
    bytes_ += times * (read + written);
  }

  void describe(const plan::PrimitiveStep& step, const std::string& indent, double times) {
    const backend::Procedure& procedure = variant_.procedure(step);
    const Shape result = variant_.shape(step.result, inputs_);
    const double read = bytes_of(step.inputs);
    const double written = bytes_of({step.result});
    text_ += fmt::format("{0}{1}\n{0}  reads {2}, writes {3}\n{0}  {4}\n", indent, step.label, megabytes(read),
                         megabytes(written), procedure.strategy());
    launches_ += times * procedure.launches(variant_.shape(step.inputs.front(), inputs_).size, result.size);
    bytes_ += times * (read + written);
  }

  [[nodiscard]] double slices_of(ir::ImageId image) const {
    return static_cast<double>(variant_.graph().images[image].stack.count());
  }

  [[nodiscard]] double bytes_of(const std::vector<ir::ImageId>& images) const {
    double bytes = 0;
    for (const ir::ImageId image : images) {
      Shape shape = variant_.shape(image, inputs_);
      shape.frames = variant_.graph().images[image].stack.frames;
      bytes += static_cast<double>(shape.bytes());
    }
    return bytes;
  }

  void describe(const ir::External& step, const std::string& indent, double times) {
    const double read = bytes_of(step.reads());
    const double written = bytes_of({step.result});
    const int fills = step.fill == ir::External::Fill::kNone ? 0 : 1;
    text_ += fmt::format("{0}your kernel {1}\n{0}  reads {2}, writes {3}{4}\n", indent, names_.kernels[step.kernel],
                         megabytes(read), megabytes(written), fills > 0 ? ", which are filled first" : "");
    launches_ += times * (1 + fills) * slices_of(step.result);
    bytes_ += times * (read + written * (1 + fills));
  }

  void describe(const plan::Loop& loop, const std::string& indent, double times) {
    const std::optional<int64_t> count = loop.head.changed ? std::nullopt : loop.head.count;
    const std::string_view open = loop.head.changed ? "until nothing changes" : "as often as a $value or a size says";
    text_ += indent + (count ? fmt::format("repeat {} times:\n", *count) : fmt::format("repeat, {}:\n", open));
    open_count_ = open_count_ || !count;
    if (count == 0) {
      text_ += indent + "  a copy\n";
      launches_ += times;
      bytes_ += times * 2 * bytes_of({loop.head.result});
    }
    int64_t left = count.value_or(0);
    for (const plan::Unrolled& body : loop.bodies) {
      const int64_t turns = left / body.rounds;
      left %= body.rounds;
      text_ += fmt::format("{}  {}{} round{} at once:\n", indent, count ? fmt::format("{} x ", turns) : "", body.rounds,
                           body.rounds == 1 ? "" : "s");
      steps(body.steps, indent + "    ", times * static_cast<double>(turns));
    }
  }

  const Variant& variant_;
  std::span<const Shape> inputs_;
  const ops::Interface& names_;
  std::string text_;
  double launches_ = 0;
  double bytes_ = 0;
  bool open_count_ = false;
};

}  // namespace

std::string explain(const Variant& variant, std::span<const Shape> inputs, const ops::Interface& names,
                    const backend::Device& device, bool with_source) {
  std::string text = fmt::format("device: {}, {}\ninput: {}\n", device.description().id, device.description().name,
                                 to_string(inputs.front()));
  const std::vector<ir::ImageId>& outputs = variant.graph().outputs;
  for (size_t i = 0; i < outputs.size(); ++i) {
    text += fmt::format("{}: {}\n", i == 0 ? "result" : "output " + names.outputs[i - 1],
                        to_string(variant.shape(outputs[i], inputs)));
  }
  const plan::Plan& plan = variant.plan();
  Explainer explainer(variant, inputs, names);
  const int64_t turns = variant.graph().frames_in_turn;
  explainer.invariants(plan);
  if (turns > 1)
    explainer.heading(
        fmt::format("for each of {} frames in turn, since each needs a state from the one before", turns));
  explainer.steps(plan.frame_steps(), turns > 1 ? "  " : "", static_cast<double>(turns));
  text += explainer.text();
  if (with_source) {
    text += "\n// ---- the graph\n" + to_string(variant.graph());
    plan::for_each_step<plan::PassStep>(plan.steps, [&](const plan::PassStep& step) {
      text +=
          fmt::format("\n// ---- pass {}: {}\n{}", step.number + 1, step.label, variant.generator().source(step.pass));
    });
    plan::for_each_step<plan::PrimitiveStep>(plan.steps, [&](const plan::PrimitiveStep& step) {
      for (const std::string& source : variant.procedure(step).sources())
        text += fmt::format("\n// ---- {}\n{}", step.label, source);
    });
  }
  return text;
}

}  // namespace dwell::runtime
