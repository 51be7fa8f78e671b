#include "runtime/executor.h"

#include <algorithm>

#include "base/trace.h"
#include "runtime/user/stage.h"

namespace dwell::runtime {

using backend::View;

Executor::Executor(Context& context, const Variant& variant, std::span<const View> inputs,
                   std::span<const std::optional<View>> outputs,
                   std::span<const std::shared_ptr<const KernelCode>> kernels, const History& history)
    : context_(context), variant_(variant), kernels_(kernels), views_(variant.graph().images.size()) {
  shapes_.reserve(inputs.size());
  for (const View& input : inputs) shapes_.push_back(input.shape);
  std::copy(inputs.begin(), inputs.end(), views_.begin());
  for (const plan::Temporary& temporary : variant.plan().temporaries) {
    scratch({temporary.format, variant.shape(temporary.sized_like, shapes_).size});
  }
  for (const auto& [image, temporary] : variant.plan().homes) views_[image] = scratch_[temporary].view;
  if (const int64_t bytes = variant.workspace_bytes(shapes_); bytes > 0) workspace_.emplace(context.pool().take(bytes));
  const std::vector<ir::State>& states = variant.graph().states;
  for (size_t i = 0; i < states.size(); ++i) {
    views_[states[i].before] = history.before(i);
    views_[states[i].after] = history.after(i);
  }
  for (ir::ImageId input = 0; input < variant.graph().input_count; ++input) {
    if (usable(views_[input])) continue;
    repacked_.emplace_back(input, views_[input]);
    views_[input] = scratch(shapes_[input]);
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    const ir::ImageId image = variant.graph().outputs[i];
    const bool direct = outputs[i] && usable(*outputs[i]) && !overwrites_input(i, *outputs[i]);
    views_[image] = direct ? *outputs[i] : scratch(variant.shape(image, shapes_));
    if (outputs[i] && !direct) deferred_.emplace_back(image, *outputs[i]);
  }
}

bool Executor::usable(const View& view) const {
  constexpr uint64_t kWidestVector = 32;
  return variant_.plan().externals.empty() || (view.contiguous() && view.address % kWidestVector == 0);
}

bool Executor::overwrites_input(size_t output, const View& view) const {
  const plan::Plan& plan = variant_.plan();
  const int written = plan.written[output];
  for (ir::ImageId input = 0; input < variant_.graph().input_count; ++input) {
    if (plan.last_read[input] < written || !view.overlaps(views_[input])) continue;
    if (plan.last_read[input] > written || view != views_[input] ||
        !plan::works_in_place(variant_.graph(), plan.steps[written], input))
      return true;
  }
  return false;
}

void Executor::run(const HostNumbers& numbers, std::span<const std::shared_ptr<Check>> checks, const Share& share) {
  checks_ = checks;
  source_on_host_ = share.source_on_host;
  band_.reset();
  if (const std::optional<Rows>& rows = share.rows) {
    const int64_t halo = variant_.plan().reach->rows();
    band_ = {rows->first - halo, rows->end + halo};
  }
  const std::vector<ir::Table>& tables = variant_.graph().tables;
  for (size_t i = 0; i < tables.size(); ++i) views_[tables[i].image] = numbers.table(i);
  uniforms_ = numbers.uniforms();
  for (const auto& [image, view] : repacked_) context_.queue().copy(view, views_[image]);
  run(variant_.plan().steps);
  for (const auto& [image, view] : deferred_) context_.queue().copy(views_[image], view);
}

void Executor::run(const plan::Steps& steps) {
  for (const plan::Step& step : steps) {
    pacer_.before_step(context_.device(), context_.queue());
    std::visit([this](const auto& one) { run(one); }, step);
  }
}

View Executor::view_of(ir::ImageId image) const {
  const ir::Image& about = variant_.graph().images[image];
  if (!about.part) return views_[image];
  const auto x = static_cast<int64_t>(uniforms_[about.part->origin_uniform]);
  const auto y = static_cast<int64_t>(uniforms_[about.part->origin_uniform + 1]);
  const Size size = variant_.shape(image, shapes_).size;
  return view_of(about.part->of).part({x, y, x + size.width, y + size.height});
}

backend::Launch Executor::launch_for(std::span<const ir::ImageId> inputs, std::span<const ir::ImageId> outputs,
                                     std::span<const int> uniforms, const ir::Reach& reach, std::string_view name) {
  launch_views_.clear();
  for (const ir::ImageId image : inputs) launch_views_.push_back(view_of(image));
  for (const ir::ImageId image : outputs) launch_views_.push_back(views_[image]);
  launch_uniforms_.clear();
  for (const int uniform : uniforms) launch_uniforms_.push_back(uniforms_[uniform]);
  const std::span<const View> views = launch_views_;
  const Size size = views.back().shape.size;
  Rect region = Rect::of(size);
  if (band_) {
    band_ = {band_->first + reach.rows(), band_->end - reach.rows()};
    if (size == views_.front().shape.size) region = region.intersection({0, band_->first, size.width, band_->end});
  }
  return {size, region, views.first(inputs.size()), views.last(outputs.size()), launch_uniforms_, name};
}

void Executor::run(const plan::PassStep& step) {
  backend::Launch launch = launch_for(step.inputs, step.outputs, step.uniforms, step.reach, step.label);
  launch.reads_host = source_on_host_ && step.number == 0;
  const Trace trace(step.label.c_str());
  context_.queue().launch(variant_.kernel(step), launch);
}

void Executor::run(const plan::PrimitiveStep& step) {
  backend::Launch launch =
      launch_for(step.inputs, {&step.result, 1}, step.uniforms, step.reach.value_or(ir::Reach{}), step.label);
  if (workspace_) launch.workspace = workspace_->address();
  if (step.check) launch.report = checks_[*step.check]->address();
  const Trace trace(step.label.c_str());
  const auto* regions = std::get_if<ir::Regions>(&step.method);
  if (regions == nullptr || regions->task != ir::Regions::Task::kList)
    return context_.queue().perform(variant_.procedure(step), launch);
  const std::vector<ir::ImageId>& outputs = variant_.graph().outputs;
  lists_[std::ranges::find(outputs, step.result) - outputs.begin()].objects =
      std::make_shared<ObjectList>(list_objects(context_, variant_.procedure(step), launch));
}

void Executor::run(const ir::External& step) {
  const View& result = views_[step.result];
  if (step.fill == ir::External::Fill::kZero) context_.queue().clear(result.address, result.shape.bytes());
  if (step.fill == ir::External::Fill::kInput) context_.queue().copy(views_[step.input], result);
  const KernelCode& code = *kernels_[step.kernel];
  StageCall call(
      code, step, [&](ir::ImageId image) { return views_[image]; }, uniforms_);
  call.launch();
}

void Executor::run(const plan::Loop& loop) {
  const ir::RepeatHead& head = loop.head;
  int64_t left = head.count ? *head.count : static_cast<int64_t>(uniforms_[head.count_uniform]);
  views_[head.next] = views_[head.initial];
  if (left == 0) context_.queue().copy(views_[head.initial], views_[head.result]);
  size_t turn = 0;
  for (const plan::Stride& stride : loop.strides) {
    while (left >= stride.rounds) {
      left -= stride.rounds;
      views_[head.carried] = views_[head.next];
      views_[head.next] = left == 0 ? views_[head.result] : scratch_[loop.scratch[turn++ % 2]].view;
      run(stride.steps);
    }
  }
}

}  // namespace dwell::runtime
