#include "runtime/variant.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "plan/cut.h"
#include "plan/hoist.h"
#include "plan/tallies.h"

namespace dwell::runtime {

ir::Graph graph_for(const ops::Program& program, std::span<const Shape> inputs, const std::set<size_t>& listed,
                    std::span<const Layout> layouts, ops::GivenValues values) {
  ir::Graph graph = program.lower(inputs, listed, layouts, values);
  if (inputs.front().frames == 1 || plan::states_scan(graph)) return graph;
  std::vector<Shape> frames(inputs.begin(), inputs.end());
  for (Shape& frame : frames) frame.frames = 1;
  graph = program.lower(frames, listed, layouts, values);
  graph.frames_in_turn = inputs.front().frames;
  for (ir::ImageId input = 0; input < graph.input_count; ++input) {
    if (inputs[input].frames > 1) graph.inputs_in_turn.push_back(input);
  }
  return graph;
}

Variant::Variant(const ops::Program& program, std::span<const Shape> inputs, const Context& context,
                 const std::set<size_t>& listed, std::span<const Layout> layouts, ops::GivenValues values,
                 backend::Generator* bundled)
    : generator_(bundled != nullptr ? *bundled : context.device().generator()),
      graph_(graph_for(program, inputs, listed, layouts, values)) {
  const plan::CostModel cost = [&](const plan::Pass& pass) { return generator_.cost(pass); };
  const bool fuse = bundled != nullptr || context.fuses();
  if (fuse) graph_ = plan::hoist(std::move(graph_), cost);
  plan_ = plan::make_plan(graph_, cost, fuse);
  plan::for_each_step<plan::PrimitiveStep>(plan_.steps, [&](const plan::PrimitiveStep& step) {
    procedures_.push_back(generator_.choose(step));
    const int64_t each = procedures_.back()->totals_bytes(size(step.inputs.front(), inputs), size(step.result, inputs));
    totals_bytes_ = std::max(totals_bytes_, each * step.stack.count());
  });
  plan::for_each_step<plan::PassStep>(plan_.steps, [&](const plan::PassStep& step) {
    const Size own = size(step.sized_like, inputs);
    totals_bytes_ =
        std::max(totals_bytes_, plan::Tallies(step.pass).bytes(step.launch_size(own), step.launch_stack(own)));
  });
  plain_ = graph_.frames_in_turn == 1 && std::ranges::all_of(graph_.images, [](const ir::Image& image) {
             return image.stack == Stack{} && image.layout == Layout::kPixels;
           });
  const auto add = [&](ir::ImageId image) {
    const Shape fixed = shape(image, inputs);
    if (graph_.images[image].sized_like >= graph_.input_count)
      fixed_bytes_ += fixed.samples() * info(fixed.format.type).bytes;
  };
  std::ranges::for_each(plan_.temporaries, add);
  std::ranges::for_each(plan_.kept, add);
  std::ranges::for_each(graph_.tables, add, &ir::Table::image);
  std::ranges::for_each(graph_.outputs, add);
  std::set<int> remembered;
  for (const std::vector<int>& checks : std::span(plan_.checks).subspan(graph_.outputs.size()))
    remembered.insert(checks.begin(), checks.end());
  for (const int check : remembered)
    graph_.checks[check].message +=
        ". The pipeline remembers that frame, so later results that use it fail too, until its state is reset";
  device_bytes_ = context.device().total_memory();
}

void Variant::require_countable(std::span<const Shape> inputs) const {
  for (ir::ImageId image = 0; !plain_ && std::cmp_less(image, graph_.images.size()); ++image) {
    const Shape one = shape(image, inputs);
    if (one.is_countable()) continue;
    fail(DWELL_ERROR_MEMORY, "the pipeline would make an array of {}, which is larger than any memory", to_string(one));
  }
}

void Variant::require_room() const {
  if (fixed_bytes_ <= static_cast<double>(device_bytes_)) return;
  fail(DWELL_ERROR_MEMORY,
       "out of memory: the images that this pipeline makes take {:.0f} bytes, but the device has {} in all; make them "
       "smaller",
       fixed_bytes_, device_bytes_);
}

Shape Variant::shape(ir::ImageId image, std::span<const Shape> inputs) const {
  const ir::Image& about = graph_.images[image];
  const bool in_turn = graph_.frames_in_turn > 1 && std::ranges::count(graph_.outputs, image) > 0;
  const Shape shape{{about.format.type, about.channels()},
                    size(image, inputs),
                    about.stack.depth,
                    in_turn ? graph_.frames_in_turn : about.stack.frames};
  return shape.in_order(inputs.front().axes);
}

std::vector<Shape> Variant::state_shapes(std::span<const Shape> inputs) const {
  std::vector<Shape> shapes;
  shapes.reserve(graph_.states.size());
  for (const ir::State& state : graph_.states) shapes.emplace_back(shape(state.before, inputs)).frames = 1;
  return shapes;
}

int64_t Variant::workspace_bytes(std::span<const Shape> inputs) const {
  int64_t most = 0;
  plan::for_each_step<plan::PrimitiveStep>(plan_.steps, [&](const plan::PrimitiveStep& step) {
    const backend::Procedure& one = procedure(step);
    const Size input = shape(step.inputs.front(), inputs).size;
    const Size result = shape(step.result, inputs).size;
    const int64_t others = one.slices_at_once(input, result, step.stack.count()) - 1;
    most = std::max(most, others * one.workspace_step(input, result) + one.workspace_bytes(input, result));
  });
  return most;
}

void Variant::compile() {
  const std::lock_guard lock(mutex_);
  if (compiled_) return;
  kernels_.clear();
  generator_.prepare(plan_.steps, procedures_);
  plan::for_each_step<plan::PassStep>(
      plan_.steps, [&](const plan::PassStep& step) { kernels_.push_back(generator_.compile(step.pass)); });
  for (const std::unique_ptr<backend::Procedure>& one : procedures_) generator_.compile(*one);
  compiled_ = true;
}

std::shared_ptr<Variant> Variants::get(const Key& key, std::span<const Shape> inputs, ops::GivenValues values,
                                       const Context& context) {
  const std::lock_guard lock(mutex_);
  for (auto [known, end] = known_.equal_range(key); known != end; ++known) {
    if (known->second->serves(values)) return known->second;
  }
  auto variant = std::make_shared<Variant>(program_, inputs, context, key.listed, key.layouts, values, bundled_.get());
  if (known_.size() >= kKept) known_.clear();
  return known_.emplace(key, std::move(variant))->second;
}

}  // namespace dwell::runtime
