#include "runtime/run.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "plan/cut.h"
#include "runtime/explain.h"
#include "runtime/input_list.h"
#include "runtime/making_room.h"
#include "runtime/user/stage.h"

namespace dwell::runtime {
namespace {

using backend::View;

const std::vector<Shape>& list_inputs(const Shape& input, const Pipeline& pipeline, const Settings& settings,
                                      std::vector<Shape>& shapes) {
  shapes = {input};
  for (size_t i = 0; i < settings.inputs.size(); ++i) shapes.push_back(pipeline.bound_shape(settings, i));
  return shapes;
}

[[noreturn]] void refuse_output(const Shape& given, const Shape& wanted, std::string_view what) {
  fail(given.format.type != wanted.format.type ? DWELL_ERROR_TYPE : DWELL_ERROR_SHAPE,
       advice("; ", "dwell_pipeline_prepare", " tells what to create"), "{} is {}, but the pipeline gives {}", what,
       to_string(given), to_string(wanted.in_order(given.axes)));
}

}  // namespace

Shape ResultAxes::of(const Shape& result) const {
  if (!axes) return result;
  const Shape wanted = result.in_order(*axes);
  if (wanted.axes == *axes) return wanted;
  fail(DWELL_ERROR_SHAPE, "the result is {}, so its axes cannot be '{}'; name each that is longer than 1",
       to_string(result), axes->letters());
}

Run::Run(Pipeline& pipeline, const Shape& input, const Settings* settings)
    : lock_(pipeline.mutex_),
      pipeline_(pipeline),
      context_(*pipeline.context()),
      names_(pipeline.names()),
      settings_(settings != nullptr ? *settings : pipeline.settings_),
      inputs_(list_inputs(input, pipeline, settings_, pipeline.run_lists_.planned_shapes)),
      instance_(&pipeline.instance_for(inputs_, settings_)) {
  variant().require_countable(inputs_);
}

void Run::arrange(const View& source, std::span<const View> outputs) {
  const auto for_each_view = [&](const auto& function) {
    function(&source);
    for (const std::optional<Buffer>& input : settings_.inputs) function(&input->view());
    for (const View& output : outputs) function(&output);
    for (const std::optional<Buffer>& output : std::span(settings_.outputs).subspan(outputs.size() - 1))
      function(output ? &output->view() : nullptr);
  };
  bool usual = true;
  for_each_view([&](const View* view) {
    usual = usual && (view == nullptr || view->layout() == usual_layout(view->shape.format.channels));
  });
  if (usual) return;
  std::vector<Layout> layouts;
  for_each_view([&](const View* view) { layouts.push_back(view != nullptr ? view->layout() : Layout::kPixels); });
  instance_ = &pipeline_.instance_for(inputs_, settings_, std::move(layouts));
}

Shape Run::output_shape(size_t index) const { return variant().shape(variant().graph().outputs[index], inputs_); }

bool Run::reads_source_once() const {
  constexpr int64_t kShortStretch = 128;
  const plan::Plan& plan = variant().plan();
  const auto* first = std::get_if<plan::PassStep>(plan.frame_steps().data());
  return variant().is_plain() && std::cmp_less_equal(plan.last_read.front(), plan.first_of_frame) && first != nullptr &&
         first->reach.rows() == 0 && !first->pass.measures() &&
         std::ranges::count(first->pass.nodes, ir::Op::kGather, &ir::Node::op) == 0 &&
         first->reach.left + first->reach.right <= kShortStretch;
}

std::string Run::explain(bool with_source) const {
  return runtime::explain(variant(), inputs_, names_, context_.device(), with_source);
}

void Run::compile() {
  try {
    making_room(context_.pool(), [&] { instance_->variant->compile(); });
  } catch (const Error& error) {
    if (error.status() != DWELL_ERROR_NO_DEVICE) throw;
    fail(error.status(), "the GPU has no code for the input {}{}: {}",
         describe_inputs(inputs_, variant().graph(), names_), describe_sliders(settings_.values, names_), error.what());
  }
}

void Run::warm_up(size_t placed) {
  check_bound_kernels({});
  variant().require_room();
  compile();
  const Scratch::Spacing spacing = Executor::spacing_for(variant().plan());
  std::vector<Scratch> warm;
  for (const ir::ImageId like : variant().plan().temporaries)
    warm.emplace_back(context_.pool(), variant().shape(like, inputs_), spacing);
  for (size_t i = placed; i <= settings_.outputs.size(); ++i) {
    if (!settings_.outputs[i - 1]) warm.emplace_back(context_.pool(), output_shape(i), spacing);
  }
  if (variant().graph().frames_in_turn > 1) {
    for (const Shape& state : variant().state_shapes(inputs_)) warm.emplace_back(context_.pool(), state, spacing);
  }
  History history;
  history.reserve(context_.pool(), variant().state_shapes(inputs_), bound_state());
  if (bound_state() && !variant().plan().result_state->in_place)
    warm.emplace_back(context_.pool(), settings_.state->view());
  const int64_t workspace_bytes = variant().workspace_bytes(inputs_);
  const auto workspace = workspace_bytes > 0 ? std::optional(context_.pool().take(workspace_bytes)) : std::nullopt;
  const auto alarms = Executor::take_alarms(context_.pool(), variant());
  reserve_kept();
  if (variant().graph().checks.empty()) return;
  const std::lock_guard order(context_.order());
  context_.check_log().reserve();
}

void Run::reserve_kept() {
  instance_->numbers.reserve(variant().graph(), variant().totals_bytes(), context_.pool());
  pipeline_.kept_.reserve(context_.pool(), instance_->variant, inputs_, Executor::spacing_for(variant().plan()));
}

std::optional<size_t> Run::bound_state() const {
  if (!settings_.state) return std::nullopt;
  if (const std::optional<plan::ResultState>& state = variant().plan().result_state) return state->index;
  fail(DWELL_ERROR_ARGUMENT,
       "a state is bound, but the result is none: the pipeline must end in running_sum, running_min, running_max, "
       "running_mean(weight=) or a next statement, and keep that state's type");
}

void Run::check_state(const Buffer* source, const Buffer* result) const {
  const std::optional<size_t> index = bound_state();
  if (!index) return;
  const Buffer& state = *settings_.state;
  state.require_open();
  if (const Shape wanted = variant().state_shapes(inputs_)[*index]; !state.shape().matches(wanted))
    refuse_output(state.shape(), wanted, "the buffer bound as the state");
  const auto refuse_overlap = [&](const Buffer* other, std::string_view sign, std::string_view name) {
    if (other == nullptr || !state.view().overlaps(other->view())) return;
    fail(DWELL_ERROR_ARGUMENT,
         "the state overlaps {}{}; it may be the whole of dst, and otherwise needs its own memory", sign, name);
  };
  refuse_overlap(source, "", "src");
  if (result != nullptr && (result->shape().frames > 1 || result->view() != state.view()))
    refuse_overlap(result, "", "dst");
  for (size_t i = 0; i < names_.inputs.size(); ++i) refuse_overlap(&*settings_.inputs[i], "@", names_.inputs[i]);
  for (size_t i = 0; i < names_.outputs.size(); ++i) {
    if (settings_.outputs[i]) refuse_overlap(&*settings_.outputs[i], "the output ", names_.outputs[i]);
  }
}

void Run::check_named_outputs(const Buffer* result) const {
  for (size_t i = 0; i < names_.outputs.size(); ++i) {
    const std::optional<Buffer>& output = settings_.outputs[i];
    if (!output) continue;
    const std::string& name = names_.outputs[i];
    if (!output->shape().matches(output_shape(i + 1)))
      refuse_output(output->shape(), output_shape(i + 1), "the buffer bound to " + name);
    const auto refuse_overlap = [&](const Buffer& other, std::string_view other_name) {
      if (!output->view().overlaps(other.view())) return;
      fail(DWELL_ERROR_ARGUMENT, "the output '{}' overlaps {}; give each its own memory", name, other_name);
    };
    if (result != nullptr) refuse_overlap(*result, "dst");
    for (size_t j = 0; j < i; ++j) {
      if (settings_.outputs[j]) refuse_overlap(*settings_.outputs[j], names_.outputs[j]);
    }
  }
}

void Run::check_bound_kernels(std::span<const double> uniforms) const {
  const auto anywhere = [&](ir::ImageId image) {
    const Shape shape{variant().graph().images[image].format, variant().shape(image, inputs_).size};
    return View{0, shape.row_bytes(), shape};
  };
  for (const ir::External& stage : variant().plan().externals) {
    if (const std::shared_ptr<const KernelCode>& code = settings_.kernels[stage.kernel]) {
      [[maybe_unused]] const StageCall trial(*code, stage, anywhere, uniforms);
    }
  }
}

void Run::check(const Buffer* source, const Buffer* result) {
  if (result != nullptr && !result->shape().matches(output_shape(0)))
    refuse_output(result->shape(), output_shape(0), "dst");
  check_named_outputs(result);
  check_state(source, result);
  for (const auto* buffers : {&settings_.inputs, &settings_.outputs}) {
    for (const std::optional<Buffer>& buffer : *buffers) {
      if (buffer) buffer->require_open();
    }
  }
  std::vector<double> values;
  for (size_t i = 0; i < settings_.values.size(); ++i) {
    if (!settings_.values[i]) {
      fail(DWELL_ERROR_UNSET, call_first("dwell_pipeline_set"), "${} is not set", names_.values[i]);
    }
    values.push_back(*settings_.values[i]);
  }
  variant().require_room();
  instance_->numbers.evaluate(variant().graph(), values);
  for (size_t i = 0; i < settings_.kernels.size(); ++i) {
    if (settings_.kernels[i]) continue;
    fail(DWELL_ERROR_UNSET, call_first("dwell_pipeline_bind_kernel"), "the kernel {} is not bound", names_.kernels[i]);
  }
  check_bound_kernels(instance_->numbers.uniforms());
  if (!variant().graph().states.empty()) {
    const std::lock_guard order(context_.order());
    settings_.history->check(variant().state_shapes(inputs_));
  }
  compile();
}

void Run::place(const View& source, std::span<const View> outputs) {
  RunLists& lists = pipeline_.run_lists_;
  lists.inputs = {source};
  for (const std::optional<Buffer>& input : settings_.inputs) lists.inputs.push_back(input->view());
  lists.outputs.assign(outputs.begin(), outputs.end());
  for (const std::optional<Buffer>& output : std::span(settings_.outputs).subspan(outputs.size() - 1))
    lists.outputs.push_back(output ? std::optional(output->view()) : std::nullopt);
  outputs_ = outputs;
  settings_.history->reserve(context_.pool(), variant().state_shapes(inputs_), bound_state());
  executor_.emplace(context_, variant(), lists, settings_.kernels, *settings_.history,
                    settings_.state ? &settings_.state->view() : nullptr);
}

std::optional<int64_t> Run::halo() const {
  if (!variant().is_plain() || inputs_.front().axes.has(Axis::kZ)) return std::nullopt;
  for (const std::optional<Buffer>& output : settings_.outputs) {
    for (const std::optional<Buffer>& input : settings_.inputs) {
      if (output && output->view().overlaps(input->view())) return std::nullopt;
    }
  }
  const std::optional<ir::Reach>& reach = variant().plan().reach;
  return reach ? std::optional(reach->rows()) : std::nullopt;
}

void Run::begin(const Checks& source) {
  checks_ = context_.check_log().open(variant().graph().checks);
  reserve_kept();
  pipeline_.kept_.begin_run(variant(), instance_->numbers, settings_.inputs, checks_);
  const auto inherit = [&](ir::ImageId image, const Checks& checks) {
    if (!checks.empty()) inherited_[image].add(checks);
  };
  ir::ImageId image = 0;
  inherit(image, source);
  for (const std::optional<Buffer>& input : settings_.inputs) {
    input->before_reading();
    inherit(++image, input->checks());
  }
  const std::span<const Checks> remembered = settings_.history->checks();
  for (size_t i = 0; i < remembered.size(); ++i) inherit(variant().graph().states[i].before, remembered[i]);
  for (const std::optional<Buffer>& output : settings_.outputs) {
    if (output) output->before_writing();
  }
  if (const std::optional<size_t> state = bound_state()) {
    if (!remembered.empty()) inherit(variant().graph().states[*state].before, settings_.state->checks());
    settings_.state->before_writing();
  }
  instance_->numbers.upload(context_);
  if (const std::optional<int> frames = variant().graph().frames_uniform)
    instance_->numbers.overwrite(*frames, static_cast<double>(settings_.history->frames()));
}

void Run::end() {
  instance_->numbers.end_run();
  pipeline_.kept_.end_run(variant());
  lists_ = executor_->take_lists();
  for (auto& [output, list] : lists_) list.checks = checks(output);
  executor_.reset();
  std::vector<Checks> remembered;
  for (size_t i = variant().graph().outputs.size(); i < variant().plan().checks.size(); ++i)
    remembered.push_back(checks(i));
  if (const std::optional<size_t> state = bound_state()) settings_.state->after_writing(remembered[*state]);
  settings_.history->advance(inputs_.front().frames, std::move(remembered));
  for (size_t i = 0; i < settings_.outputs.size(); ++i) {
    const std::optional<Buffer>& output = settings_.outputs[i];
    if (!output) continue;
    if (i + 1 < outputs_.size()) context_.queue().copy(outputs_[i + 1], output->view());
    output->after_writing(checks(i + 1));
  }
}

Checks Run::checks(size_t output) const {
  Checks all;
  if (!inherited_.empty()) {
    const std::set<ir::ImageId> sources = plan::sources_of(variant().graph(), variant().graph().results()[output]);
    for (const auto& [image, checks] : inherited_) {
      if (sources.contains(image)) all.add(checks);
    }
  }
  for (const int own : variant().plan().checks[output]) all.add(checks_[own]);
  return all;
}

void Run::hand_over() {
  pipeline_.lists_ = take_lists();
  for (size_t i = 0; i < settings_.outputs.size(); ++i) {
    if (settings_.outputs[i] && settings_.outputs[i]->is_shared()) context_.check_log().require(checks(i + 1));
  }
  if (settings_.state && settings_.state->is_shared())
    context_.check_log().require(checks(variant().graph().outputs.size() + *bound_state()));
}

void run(Pipeline& pipeline, const Buffer& source, const Buffer& target) {
  pipeline.check_context(source, "src");
  pipeline.check_context(target, "dst");
  Run one(pipeline, source.shape());
  one.arrange(source.view(), std::span(&target.view(), 1));
  one.check(&source, &target);
  const std::lock_guard order(pipeline.context()->order());
  one.place(source.view(), std::span(&target.view(), 1));
  one.begin(source.checks());
  source.before_reading();
  target.before_writing();
  one.compute();
  one.end();
  target.after_writing(one.checks(0));
  one.hand_over();
  if (target.is_shared()) pipeline.context()->check_log().require(one.checks(0));
}

}  // namespace dwell::runtime
