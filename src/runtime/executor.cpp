#include "runtime/executor.h"

#include <algorithm>
#include <utility>

#include "base/trace.h"
#include "runtime/user/stage.h"

namespace dwell::runtime {

using backend::View;

namespace {

bool has_usual_layout(const ir::Image& image) { return image.layout == usual_layout(image.channels()); }

View word_at(uint64_t address) { return {address, sizeof(uint32_t), {{SampleType::kU32, 1}, {1, 1}}}; }

}  // namespace

std::optional<Pool::Block> Executor::take_alarms(Pool& pool, const Variant& variant) {
  bool wanted = false;
  plan::for_each_step<plan::Loop>(variant.plan().steps,
                                  [&](const plan::Loop& loop) { wanted = wanted || loop.head.changed; });
  if (!wanted) return std::nullopt;
  return pool.take(std::ssize(variant.graph().checks) * int64_t{sizeof(uint32_t)});
}

Executor::Executor(Context& context, const Variant& variant, RunLists& lists,
                   std::span<const std::shared_ptr<const KernelCode>> kernels, History& history, const View* state)
    : context_(context),
      variant_(variant),
      history_(history),
      kernels_(kernels),
      shapes_(lists.shapes),
      alarms_(take_alarms(context.pool(), variant)),
      views_(lists.images),
      operands_(lists.operands),
      launch_uniforms_(lists.launch_uniforms) {
  const std::span<const std::optional<View>> outputs = lists.outputs;
  shapes_.clear();
  for (const View& input : lists.inputs) shapes_.push_back(input.shape);
  views_ = lists.inputs;
  views_.resize(variant.graph().images.size());
  for (const ir::ImageId like : variant.plan().temporaries) scratch(variant.shape(like, shapes_));
  for (const auto& [image, temporary] : variant.plan().temporary_of) views_[image] = scratch_[temporary].view;
  if (const int64_t bytes = variant.workspace_bytes(shapes_); bytes > 0) workspace_.emplace(context.pool().take(bytes));
  place_states(state);
  for (ir::ImageId input = 0; input < variant.graph().input_count; ++input) {
    if (usable(input, views_[input])) continue;
    repacked_.emplace_back(input, views_[input]);
    views_[input] = scratch(shapes_[input]);
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    const ir::ImageId image = variant.graph().outputs[i];
    const bool direct = outputs[i] && usable(image, *outputs[i]) && !overwrites_input(i, *outputs[i]);
    if (direct) {
      views_[image] = *outputs[i];
    } else if (has_usual_layout(variant.graph().images[image])) {
      views_[image] = scratch(variant.shape(image, shapes_));
    } else {
      views_[image] = scratch_.emplace_back(context.pool(), outputs[i]->packed_alike(0)).view;
    }
    if (outputs[i] && !direct) deferred_.emplace_back(image, *outputs[i]);
  }
}

void Executor::place_states(const View* bound) {
  const std::vector<ir::State>& states = variant_.graph().states;
  const std::optional<plan::ResultState>& result = variant_.plan().result_state;
  state_is_bound_ = bound != nullptr;
  for (size_t i = 0; i < states.size(); ++i) {
    const bool is_bound = state_is_bound_ && i == result->index;
    View& before = views_[states[i].before] = is_bound ? *bound : history_.before(i);
    const View& after = views_[states[i].after] = is_bound ? *bound : history_.after(i);
    if (is_bound && !result->in_place) {
      repacked_.emplace_back(states[i].before, *bound);
      before = scratch_.emplace_back(context_.pool(), *bound).view;
    }
    if (variant_.graph().frames_in_turn > 1) {
      spare_states_.push_back(scratch(after.shape));
      continue;
    }
    // In a batch, all frames write the second image, and all but the first read it: see ir::Place::recalled.
    before.shape.frames = 2;
    before.strides.t = static_cast<int64_t>(after.address - before.address);
  }
}

bool Executor::usable(ir::ImageId image, const View& view) const {
  constexpr uint64_t kWidestVector = 32;
  if (variant_.plan().externals.empty() || variant_.graph().images[image].layout != Layout::kPixels) return true;
  View starts = view;
  starts.shape.size = {1, 1};
  starts.shape.format.channels = 1;
  return (view.shape.size.height == 1 || view.strides.y == view.shape.row_bytes()) &&
         starts.address_bits() % kWidestVector == 0;
}

bool Executor::overwrites_input(size_t output, const View& view) const {
  const plan::Plan& plan = variant_.plan();
  const int written = plan.written[output];
  for (ir::ImageId input = 0; input < variant_.graph().input_count; ++input) {
    if (variant_.graph().frames_in_turn > 1 && view != views_[input] && view.overlaps(views_[input])) return true;
    if (plan.last_read[input] < written || !view.overlaps(views_[input])) continue;
    if (plan.last_read[input] > written || view != views_[input] ||
        !plan::works_in_place(variant_.graph(), plan.steps[written], input))
      return true;
  }
  return false;
}

void Executor::run(const HostNumbers& numbers, const KeptImages& kept, std::span<const std::shared_ptr<Check>> checks,
                   const Share& share) {
  checks_ = checks;
  source_on_host_ = share.source_on_host;
  band_.reset();
  const std::vector<ir::Table>& tables = variant_.graph().tables;
  for (size_t i = 0; i < tables.size(); ++i) views_[tables[i].image] = numbers.table(i);
  uniforms_ = numbers.uniforms();
  totals_ = numbers.totals();
  for (size_t i = 0; i < checks.size(); ++i) {
    if (const std::optional<ir::ImageId> alarm = variant_.graph().checks[i].alarm)
      views_[*alarm] = word_at(checks[i]->address());
  }
  for (const auto& [image, view] : repacked_)
    context_.queue().copy(view, {views_[image].address, views_[image].strides, view.shape});
  if (!std::exchange(has_run_, true)) run_invariants(kept);
  if (const std::optional<Rows>& rows = share.rows) {
    const int64_t halo = variant_.plan().reach->rows();
    band_ = {rows->first - halo, rows->end + halo};
  }
  variant_.graph().frames_in_turn > 1 ? run_frames_in_turn() : run_frame();
  for (const auto& [image, view] : deferred_) context_.queue().copy(views_[image], view);
}

void Executor::run_invariants(const KeptImages& kept) {
  const plan::Plan& plan = variant_.plan();
  for (size_t i = 0; i < plan.kept.size(); ++i) views_[plan.kept[i]] = kept.view(i);
  for (size_t i = 0; i < plan.invariants.size(); ++i) {
    if (!kept.is_due(i)) continue;
    for (const int step : plan.invariants[i].steps) execute(plan.invariant_steps().subspan(step, 1));
  }
}

void Executor::run_frame() {
  const plan::Plan& plan = variant_.plan();
  const std::span<const plan::Step> steps = plan.frame_steps();
  const size_t harmless = state_is_bound_ ? plan.result_state->first_write - plan.first_of_frame : steps.size();
  execute(steps.first(harmless));
  if (state_is_bound_) history_.overwrite_bound();
  execute(steps.subspan(harmless));
}

// Frames take turns between a state's next image and a spare one, so that the last frame writes the former, and a run
// that is interrupted has not touched what came before it.
void Executor::run_frames_in_turn() {
  const ir::Graph& graph = variant_.graph();
  const std::vector<View> whole = views_;
  std::vector<double> uniforms(uniforms_.begin(), uniforms_.end());
  uniforms_ = uniforms;
  for (int64_t t = 0; t < graph.frames_in_turn; ++t) {
    const auto take_frame = [&](ir::ImageId image) {
      if (whole[image].shape.frames == 1) return;
      views_[image].address = whole[image].address + t * whole[image].strides.t;
      views_[image].shape.frames = 1;
    };
    for (ir::ImageId input = 0; input < graph.input_count; ++input) take_frame(input);
    std::ranges::for_each(graph.outputs, take_frame);
    for (size_t i = 0; i < graph.states.size(); ++i) {
      const ir::State& state = graph.states[i];
      if (t > 0) views_[state.before] = views_[state.after];
      views_[state.after] = (graph.frames_in_turn - t) % 2 == 1 ? whole[state.after] : spare_states_[i];
    }
    run_frame();
    uniforms[*graph.frames_uniform] += 1;
  }
  uniforms_ = {};
  views_ = whole;
}

void Executor::execute(std::span<const plan::Step> steps) {
  for (const plan::Step& step : steps) {
    pacer_.before_step(context_.device(), context_.queue());
    std::visit([this](const auto& one) { execute(one); }, step);
  }
}

View Executor::view_of(ir::ImageId image) const {
  const ir::Image& about = variant_.graph().images[image];
  if (!about.part) return views_[image];
  const auto x = static_cast<int64_t>(uniforms_[about.part->origin_uniform]);
  const auto y = static_cast<int64_t>(uniforms_[about.part->origin_uniform + 1]);
  const Size size = variant_.size(image, shapes_);
  return view_of(about.part->of).part(Rect{x, y, x + size.width, y + size.height});
}

backend::Launch Executor::launch_for(size_t outputs, const Stack& stack, std::span<const int> uniforms,
                                     const ir::Reach& reach, std::string_view name) {
  launch_uniforms_.clear();
  for (const int uniform : uniforms) launch_uniforms_.push_back(uniforms_[uniform]);
  const std::span<const View> views = operands_.views();
  const Size size = operands_.size();
  Rect region = Rect::of(size);
  if (band_) {
    band_ = {band_->first + reach.rows(), band_->end - reach.rows()};
    if (size == views_.front().shape.size) region = region.intersection({0, band_->first, size.width, band_->end});
  }
  return {.size = size,
          .region = region,
          .inputs = views.first(views.size() - outputs),
          .outputs = views.last(outputs),
          .uniforms = launch_uniforms_,
          .name = name,
          .stack = stack,
          .steps = operands_.steps()};
}

void Executor::execute(const plan::PassStep& step) {
  operands_.restart(variant_.size(step.sized_like, shapes_));
  for (const auto* list : {&step.inputs, &step.outputs}) {
    for (const plan::Operand& operand : *list) operands_.add(view_of(operand.image), operand.place);
  }
  Stack stack = step.stack;
  if (step.along_z) stack = operands_.turn_to_z(step);
  if (step.rows_alike) stack = operands_.join_signals(step);
  backend::Launch launch = launch_for(step.outputs.size(), stack, step.uniforms, step.reach, step.label);
  launch.region.x1 -= launch.size.width % step.pass.step.width;
  launch.region.y1 -= launch.size.height % step.pass.step.height;
  launch.totals = totals_;
  launch.reads_host = source_on_host_ && &step == std::get_if<plan::PassStep>(variant_.plan().frame_steps().data());
  const Trace trace(step.label.c_str());
  context_.queue().launch(variant_.kernel(step), launch);
}

void Executor::execute(const plan::PrimitiveStep& step) {
  const auto add = [&](ir::ImageId image) {
    step.takes_whole_arrays() ? operands_.add_whole(view_of(image)) : operands_.add(view_of(image));
  };
  operands_.restart(variant_.size(step.result, shapes_));
  std::ranges::for_each(step.inputs, add);
  add(step.result);
  backend::Launch launch = launch_for(1, step.stack, step.uniforms, step.reach.value_or(ir::Reach{}), step.label);
  launch.totals = totals_;
  if (workspace_) launch.workspace = workspace_->address();
  if (step.check) launch.report = checks_[*step.check]->address();
  const Trace trace(step.label.c_str());
  const auto* measuring = std::get_if<ir::Objects>(&step.method);
  if (measuring == nullptr || measuring->task != ir::Objects::Task::kList)
    return context_.queue().perform(variant_.procedure(step), launch);
  const std::vector<ir::ImageId>& outputs = variant_.graph().outputs;
  lists_[std::ranges::find(outputs, step.result) - outputs.begin()].objects =
      std::make_shared<ObjectList>(list_objects(context_, *measuring, variant_.procedure(step), launch));
}

void Executor::execute(const ir::External& step) {
  const Stack& stack = variant_.graph().images[step.result].stack;
  for (int64_t number = 0; number < stack.count(); ++number) {
    if (number > 0) pacer_.before_step(context_.device(), context_.queue());
    const auto slice_of = [&](ir::ImageId image) {
      const View& all = views_[image];
      return View(all.address + number / stack.depth % all.shape.frames * all.strides.t +
                      number % stack.depth % all.shape.depth * all.strides.z,
                  all.shape.row_bytes(), {all.shape.format, all.shape.size});
    };
    const View result = slice_of(step.result);
    if (step.fill == ir::External::Fill::kZero) context_.queue().clear(result.address, result.shape.bytes());
    if (step.fill == ir::External::Fill::kInput) context_.queue().copy(slice_of(step.input), result);
    StageCall(*kernels_[step.kernel], step, slice_of, uniforms_).launch();
  }
}

void Executor::execute(const plan::Loop& loop) {
  const ir::RepeatHead& head = loop.head;
  int64_t left = head.count ? *head.count : static_cast<int64_t>(uniforms_[head.count_uniform]);
  views_[head.next] = views_[head.initial];
  if (head.changed) return run_until_stable(loop, left);
  if (left == 0) context_.queue().copy(views_[head.initial], views_[head.result]);
  size_t turn = 0;
  for (const plan::Unrolled& body : loop.bodies) {
    while (left >= body.rounds) {
      left -= body.rounds;
      views_[head.carried] = views_[head.next];
      views_[head.next] = left == 0 ? views_[head.result] : scratch_[loop.scratch[turn++ % 2]].view;
      execute(body.steps);
    }
  }
}

// Once a round has changed nothing, no later one does. So it is enough to look now and then, at the last round of a
// launch, and always at the round of the limit. A look costs a GPU a wait, so they grow rarer as the loop goes on.
void Executor::run_until_stable(const plan::Loop& loop, int64_t limit) {
  constexpr int64_t kMostUnseenTurns = 15;
  const ir::RepeatHead& head = loop.head;
  const size_t check = check_of(*head.changed);
  const View alarm = views_[*head.changed] = word_at(alarms_->address() + check * sizeof(uint32_t));
  const bool looks_are_free = context_.device().shares_host_memory();
  bool changing = true;
  int64_t left = unsettled_.contains(check) ? 1 : limit;  // the result is spoilt already
  for (int64_t turn = 0, next_look = 0; changing && left > 0; ++turn) {
    const plan::Unrolled& body = loop.bodies.front().rounds <= left ? loop.bodies.front() : loop.bodies.back();
    left -= body.rounds;
    const bool looks = turn == next_look || left == 0;
    if (looks) context_.queue().clear(alarm.address, sizeof(uint32_t));
    views_[head.carried] = views_[head.next];
    views_[head.next] = scratch_[loop.scratch[turn % 2]].view;
    execute(body.steps);
    if (!looks) continue;
    changing = is_raised(alarm);
    next_look = turn + 1 + (looks_are_free ? 0 : std::min(turn / 4, kMostUnseenTurns));
  }
  if (changing && unsettled_.insert(check).second) checks_[check]->raise(static_cast<uint32_t>(limit));
  context_.queue().copy(views_[head.next], views_[head.result]);
}

size_t Executor::check_of(ir::ImageId alarm) const {
  const std::vector<ir::Check>& checks = variant_.graph().checks;
  return std::ranges::find(checks, alarm, &ir::Check::alarm) - checks.begin();
}

bool Executor::is_raised(const View& alarm) {
  pacer_.catch_up(context_.device(), context_.queue());
  uint32_t word = 0;
  std::atomic<int64_t> uncounted{0};  // it is not the caller's data
  backend::Queue& queue = context_.queue();
  queue.complete([&] { queue.download(alarm, word_at(reinterpret_cast<uintptr_t>(&word)), uncounted); });
  return word != 0;
}

}  // namespace dwell::runtime
