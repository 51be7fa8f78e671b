#include "model/commons.h"
#include "model/frames.h"

namespace dwell::test::model {
namespace {

void create_pipeline(Player& player) {
  Call call(player, "dwell_pipeline_create");
  const auto context = call.handle<ContextModel>();
  PipelineModel pipeline;
  pipeline.setup.recipe = recipes()[player.random.next() % (player.commons.few_kernels() ? 2 : recipes().size())];
  const char* text = pipeline.setup.recipe.text;
  if (call.slip()) {
    text = player.random.pick<const char*>({nullptr, "", "dilate(3", "dilute(3)"});
    call.refuse_if(true, text == nullptr ? DWELL_ERROR_ARGUMENT : DWELL_ERROR_PIPELINE);
  }
  dwell_pipeline id = 0;
  if (call.accepted(dwell_pipeline_create(context->id, text, call.out(id))))
    player.adopt(pipeline, id, context->family);
}

void clone_pipeline(Player& player) {
  Call call(player, "dwell_pipeline_clone");
  PipelineModel clone = *call.handle<PipelineModel>();
  clone.setup.last_frame = Setup().last_frame;
  dwell_pipeline id = 0;
  if (call.accepted(dwell_pipeline_clone(clone.id, call.out(id)))) player.adopt(clone, id, clone.family);
}

void ask_values(Player& player) {
  Call call(player, "dwell_pipeline_info");
  const auto pipeline = call.handle<PipelineModel>();
  const char* key = call.word("values");
  require_text(call, pipeline->setup.recipe.has_level ? "level\n" : "", [&](char* text, int64_t bytes, int64_t* out) {
    return dwell_pipeline_info(pipeline->id, key, text, bytes, out);
  });
}

std::shared_ptr<PipelineModel> pipeline_that(Call& call, bool Recipe::*has) {
  auto pipeline = call.handle(
      call.player().any<PipelineModel>([&](const PipelineModel& one) { return one.setup.recipe.*has || call.slip(); }));
  call.refuse_if(!(pipeline->setup.recipe.*has), DWELL_ERROR_ARGUMENT);
  return pipeline;
}

void set_level(Player& player) {
  Call call(player, "dwell_pipeline_set");
  const auto pipeline = pipeline_that(call, &Recipe::has_level);
  const double level = player.random.between(0, 255);
  if (call.accepted(dwell_pipeline_set(pipeline->id, call.word("level"), level))) pipeline->setup.level = level;
}

void bind(Player& player) {
  Call call(player, "dwell_pipeline_bind");
  const bool is_mask = player.random.one_in(2);
  const auto pipeline = pipeline_that(call, is_mask ? &Recipe::has_mask : &Recipe::has_other);
  const Shape input = any_input(player, pipeline->setup);
  const auto fitting = fitting_buffer(player, pipeline->family, is_mask ? mask_shape(input) : input);
  const auto buffer = Call(player, "").handle(fitting);
  const bool unbinds = buffer->id == 0;
  call.refuse_if(!unbinds && buffer != fitting, DWELL_ERROR_HANDLE);
  call.refuse_if(!unbinds && buffer->family != pipeline->family, DWELL_ERROR_ARGUMENT);
  if (!call.accepted(dwell_pipeline_bind(pipeline->id, call.word(is_mask ? "mask" : "other"), buffer->id))) return;
  (is_mask ? pipeline->setup.mask : pipeline->setup.other) = unbinds ? std::nullopt : std::optional(*buffer);
}

void reset_state(Player& player) {
  Call call(player, "dwell_pipeline_reset_state");
  const auto pipeline = call.handle<PipelineModel>();
  if (call.accepted(dwell_pipeline_reset_state(pipeline->id))) pipeline->setup.last_frame = Setup().last_frame;
}

void prepare(Player& player) {
  Call call(player, "dwell_pipeline_prepare");
  const auto pipeline = call.handle<PipelineModel>();
  const Shape input = any_input(player, pipeline->setup);
  const ShapeArguments given = call.shape(input);
  const OutputChoice output(call, pipeline->setup.recipe, input);
  expect_inputs(call, pipeline->setup, input);
  call.allocates_in(*pipeline->family);
  ShapeArguments got{};
  if (!call.accepted(dwell_pipeline_prepare(pipeline->id, given.type, given.width, given.height, given.channels,
                                            output.name, &got.type, &got.width, &got.height, &got.channels)))
    return;
  require(output.shape == Shape{static_cast<Type>(got.type), got.width, got.height, got.channels}, "a wrong shape");
}

void run(Player& player) {
  Call call(player, "dwell_run");
  const auto pipeline = call.handle<PipelineModel>();
  const Setup& setup = pipeline->setup;
  const auto source = call.handle(fitting_buffer(player, pipeline->family, any_input(player, setup)));
  const Shape result = setup.recipe.result(source->shape);
  const auto target = call.handle(fitting_buffer(player, pipeline->family, result));
  call.refuse_if(source->family != pipeline->family || target->family != pipeline->family, DWELL_ERROR_ARGUMENT);
  call.refuse_unless_equal(target->shape, result);
  call.refuse_if(setup.mask && setup.mask->overlaps(*target), DWELL_ERROR_ARGUMENT);
  expect_frame(call, setup, source->shape);
  call.allocates_in(*pipeline->family);
  if (call.accepted(dwell_run(pipeline->id, source->id, target->id)))
    target->write(compute(setup, source->read()).image);
}

void process(Player& player) {
  Call call(player, "dwell_process");
  const auto pipeline = call.handle<PipelineModel>();
  const Image input = player.any_image(any_input(player, pipeline->setup));
  const HostMemory from(call, input);
  const HostMemory to(call, pipeline->setup.recipe.result(input.shape()));  // in pinned memory the two may overlap
  const int32_t type = from.type == code(input.type()) ? from.type : 0;     // another valid one would be another input
  call.refuse_if(type == 0, DWELL_ERROR_ARGUMENT);
  expect_frame(call, pipeline->setup, input.shape());
  call.allocates_in(*pipeline->family);
  if (call.accepted(dwell_process(pipeline->id, type, input.width(), input.height(), input.channels(), from.start,
                                  from.bytes, from.stride, to.type, to.start, to.bytes, to.stride)))
    to.require_holds(compute(pipeline->setup, input).image);
}

}  // namespace

std::vector<Move> pipeline_moves() {
  return {{5, create_pipeline}, {1, clone_pipeline}, {1, ask_values}, {6, set_level}, {8, bind},
          {2, reset_state},     {2, prepare},        {14, run},       {8, process}};
}

}  // namespace dwell::test::model
