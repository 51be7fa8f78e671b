#include "runtime/pipeline.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/per_process.h"
#include "base/text.h"

namespace dwell::runtime {
namespace {

std::optional<size_t> index_of(std::span<const std::string> names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? std::nullopt : std::optional<size_t>(found - names.begin());
}

[[noreturn]] void refuse_name(std::string_view name, std::string_view kind, std::span<const std::string> known) {
  if (name.starts_with('$') || name.starts_with('@')) {
    fail(DWELL_ERROR_ARGUMENT, "the name '{}' must come without its {}", name, name.front());
  }
  fail(DWELL_ERROR_ARGUMENT, "the pipeline has no {} named '{}' (it has {}){}", kind, name,
       known.empty() ? "none" : join(known, ", "), suggestion(name, known));
}

}  // namespace

Pipeline::Pipeline(std::shared_ptr<Context> context, std::string text,
                   const std::shared_ptr<const backend::Bundle>& bundle)
    : context_(std::move(context)),
      variants_(
          std::make_shared<Variants>(std::move(text), bundle ? context_->device().generator_for(bundle) : nullptr)) {
  if (!names().kernels.empty()) context_->interop(fmt::format("the stage kernel({})", names().kernels.front()));
  settings_.kernels.resize(names().kernels.size());
  settings_.values.resize(names().values.size());
  settings_.inputs.resize(names().inputs.size());
  settings_.declared.resize(names().inputs.size());
  settings_.outputs.resize(names().outputs.size());
  reset_state();
}

Pipeline::Pipeline(const Pipeline& other, Settings settings)
    : context_(other.context_), variants_(other.variants_), settings_(std::move(settings)) {}

template <class T>
T Pipeline::change(T& setting, std::type_identity_t<T> value) {
  const std::lock_guard lock(mutex_);
  const std::lock_guard whole(fork_lock());
  return std::exchange(setting, std::move(value));
}

std::shared_ptr<Pipeline> Pipeline::heir(const std::shared_ptr<Context>& context) const {
  auto heir = std::make_shared<Pipeline>(context, text());
  for (const auto* buffers : {&settings_.inputs, &settings_.outputs}) {
    for (const std::optional<Buffer>& buffer : *buffers) {
      if (buffer) buffer->move_to(context);
    }
  }
  if (settings_.state) settings_.state->move_to(context);
  const bool remembers = settings_.history->frames() > 0;  // a first frame may have been taking its memory
  if (remembers) settings_.history->move_to(*context);
  heir->settings_ = settings_;
  if (!remembers) heir->reset_state();
  return heir;
}

size_t Pipeline::output_index(std::string_view name) const {
  if (name.empty()) return 0;
  const std::optional<size_t> named = index_of(names().outputs, name);
  if (!named) refuse_name(name, "output", names().outputs);
  return *named + 1;
}

size_t Pipeline::input_index(std::string_view name) const {
  const std::optional<size_t> index = index_of(names().inputs, name);
  if (!index) refuse_name(name, "@input", names().inputs);
  return *index;
}

Settings Pipeline::settings() const {
  const std::lock_guard lock(mutex_);
  return settings_;
}

void Pipeline::check_context(const Buffer& buffer, std::string_view argument) const {
  if (&buffer.context() == context_.get()) return;
  fail(DWELL_ERROR_ARGUMENT, advice("; bring it over with ", "dwell_copy"),
       "{} belongs to another context than the pipeline", argument);
}

void Pipeline::set(std::string_view name, double value) {
  const std::optional<size_t> index = index_of(names().values, name);
  if (!index) refuse_name(name, "$value", names().values);
  variants_->program().check_value(*index, value);
  change(settings_.values[*index], value);
}

void Pipeline::bind(std::string_view name, const Buffer* buffer) {
  if (buffer != nullptr) check_context(*buffer, "buffer");
  const std::optional<size_t> input = index_of(names().inputs, name);
  const std::optional<size_t> output = index_of(names().outputs, name);
  if (!input && !output) {
    std::vector<std::string> known = names().inputs;
    known.insert(known.end(), names().outputs.begin(), names().outputs.end());
    refuse_name(name, "@input or output", known);
  }
  change(input ? settings_.inputs[*input] : settings_.outputs[*output],
         buffer != nullptr ? std::optional(*buffer) : std::nullopt);
  if (input) change(settings_.declared[*input], std::nullopt);
}

void Pipeline::declare(std::string_view name, const Shape& shape) {
  change(settings_.declared[input_index(name)], shape);
}

Pipeline::Outline Pipeline::outline(const Shape& input) {
  const std::lock_guard lock(mutex_);
  std::vector<Shape> shapes{input};
  for (size_t i = 0; i < settings_.inputs.size(); ++i)
    shapes.push_back(settings_.declared[i] ? *settings_.declared[i] : bound_shape(settings_, i));
  const std::shared_ptr<Variant> variant = instance_for(shapes, settings_).variant;
  variant->require_countable(shapes);
  return {variant, std::move(shapes)};
}

const Shape& Pipeline::bound_shape(const Settings& settings, size_t input) const {
  if (const std::optional<Buffer>& buffer = settings.inputs[input]) return buffer->shape();
  fail(DWELL_ERROR_UNSET, call_first("dwell_pipeline_bind"), "@{} is not bound", names().inputs[input]);
}

void Pipeline::bind_kernel(std::string_view name, std::shared_ptr<const KernelCode> code) {
  const std::optional<size_t> index = index_of(names().kernels, name);
  if (!index) refuse_name(name, "kernel", names().kernels);
  if (code && &code->context() != context_.get()) {
    fail(DWELL_ERROR_ARGUMENT, "kernel belongs to another context than the pipeline; create it in the pipeline's");
  }
  change(settings_.kernels[*index], std::move(code));
}

void Pipeline::list_objects(std::string_view output, bool listed) {
  const size_t index = output_index(output);
  if (names().table_rows[index] == 0) {
    fail(DWELL_ERROR_ARGUMENT, "{} is no table of objects; its last stage must be objects",
         output.empty() ? "the result" : fmt::format("the output '{}'", output));
  }
  const std::lock_guard lock(mutex_);
  const std::lock_guard whole(fork_lock());
  if (listed) {
    settings_.listed.insert(index);
  } else {
    settings_.listed.erase(index);
  }
}

std::shared_ptr<const ObjectList> Pipeline::objects(size_t output) const {
  const std::lock_guard lock(mutex_);
  const auto list = lists_.find(output);
  if (list == lists_.end()) return nullptr;
  const std::lock_guard order(context_->order());
  context_->check_log().require(list->second.checks);
  return list->second.objects;
}

void Pipeline::reset_state() { change(settings_.history, std::make_shared<History>()); }

void Pipeline::bind_state(const Buffer* buffer) {
  std::optional<Buffer> state;
  if (buffer != nullptr) {
    check_context(state.emplace(*buffer), "buffer");
    if (names().stateful.empty()) fail(DWELL_ERROR_ARGUMENT, "the pipeline remembers no frames, so it has no state");
    if (buffer->view().layout() != usual_layout(buffer->shape().format.channels)) {
      fail(DWELL_ERROR_SHAPE, "buffer is {}, but a state has its axes in the order {}", to_string(buffer->shape()),
           buffer->shape().format.channels > kMaxChannels ? "zcyx" : "zyxc");
    }
  }
  auto history = std::make_shared<History>();
  const std::lock_guard lock(mutex_);
  const std::lock_guard whole(fork_lock());
  settings_.state.swap(state);
  settings_.history.swap(history);
}

Pipeline::Instance& Pipeline::instance_for(std::span<const Shape> inputs, const Settings& settings,
                                           std::vector<Layout> layouts) {
  const auto serves = [&](const auto& known) { return known.second.variant->serves(settings.values); };
  if (latest_ != nullptr && std::ranges::equal(inputs, latest_inputs_) && latest_->first.layouts == layouts &&
      latest_->first.listed == settings.listed && serves(*latest_)) {
    return latest_->second;
  }
  latest_ = nullptr;
  const Variants::Key key{variants_->program().key(inputs), settings.listed, std::move(layouts)};
  const auto [first, end] = instances_.equal_range(key);
  auto found = std::find_if(first, end, serves);
  if (found == end) {
    std::shared_ptr<Variant> variant = variants_->get(key, inputs, settings.values, *context_);
    if (instances_.size() >= Variants::kKept) instances_.clear();
    found = instances_.emplace(key, Instance{std::move(variant), {}});
  }
  latest_inputs_.assign(inputs.begin(), inputs.end());
  latest_ = &*found;
  return found->second;
}

}  // namespace dwell::runtime
