#include "cli/pipeline.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/alpha.h"
#include "cli/bundle.h"
#include "cli/errors.h"
#include "cli/formats/file.h"
#include "cli/messages.h"
#include "cli/source_file.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

std::string device_for(const Options& options) {
  const bool is_auto = options.device.empty() || lower_case(options.device) == "auto";
  return is_auto && is_bundle(options.pipeline) ? bundle_info(options.pipeline, "device") : options.device;
}

Handle create_pipeline(const Handle& context, const std::string& argument, Digest& digest) {
  if (is_bundle(argument)) {
    digest = digest.with(bundle_info(argument, "text"));
    return Handle(dwell_pipeline_load, context.get(), argument.c_str());
  }
  const bool from_file = is_pipeline_file(argument);
  const std::string text = from_file ? read_source(argument) : argument;
  digest = digest.with(text);
  try {
    return Handle(dwell_pipeline_create, context.get(), text.c_str());
  } catch (const FatalError&) {
    throw;
  } catch (const Error& error) {
    if (from_file) throw UsageError("{}: {}", argument, error.what());
    if (access(argument.c_str(), F_OK) != 0) throw UsageError("{}", error.what());
    throw UsageError("{}\nThe pipeline comes before the inputs, and is read from a file only if it ends in .dwell.",
                     error.what());
  }
}

bool is_given(const std::string& name, const std::vector<Assignment>& given) {
  return std::any_of(given.begin(), given.end(), [&](const Assignment& one) { return one.name == name; });
}

Shape prepare_output(const Handle& pipeline, const Shape& input, const std::string& name) {
  Shape shape;
  check(dwell_pipeline_prepare(pipeline.get(), input.type, input.width, input.height, input.channels, name.c_str(),
                               &shape.type, &shape.width, &shape.height, &shape.channels));
  return shape;
}

}  // namespace

bool is_pipeline_file(const std::string& argument) { return extension_of(argument) == ".dwell" || is_bundle(argument); }

// A function's name may hold colons, and so may a file's.
KernelFile::KernelFile(const Assignment& kernel) : path(kernel.text), function(kernel.name) {
  if (access(path.c_str(), F_OK) == 0) return;
  for (size_t colon = path.find(':'); colon != std::string::npos; colon = path.find(':', colon + 1)) {
    if (access(path.substr(0, colon).c_str(), F_OK) != 0) continue;
    function = path.substr(colon + 1);
    path.resize(colon);
    return;
  }
}

Pipeline::Pipeline(const Options& options)
    : context_(dwell_open, device_for(options).c_str()),
      pipeline_(create_pipeline(context_, options.pipeline, digest_)) {
  const std::string fallback = text_of(dwell_context_info, context_.get(), "fallback");
  if (!fallback.empty()) say("warning: {}", fallback);
  require_known("values", "--set", options.values);
  require_known("inputs", "--bind", options.bindings);
  require_known("outputs", "--output", options.named_outputs);
  require_known("kernels", "--kernel", options.kernels);
  for (const std::string& name : names("kernels")) {
    if (!is_given(name, options.kernels))
      throw UsageError("the pipeline uses kernel({0}): add --kernel {0}=FILE", name);
  }
  for (const std::string& name : names("inputs")) {
    if (!is_given(name, options.bindings)) throw UsageError("the pipeline uses @{0}: add --bind {0}=FILE", name);
  }
  for (const Assignment& value : options.values) {
    const double number = parse_value(value);
    check(dwell_pipeline_set(pipeline_.get(), value.name.c_str(), number));
    digest_ = digest_.with(value.name).with(std::bit_cast<int64_t>(number));
  }
  for (const Assignment& binding : options.bindings) bind_file(binding, options);
  for (const Assignment& kernel : options.kernels) bind_kernel(kernel, options.kernel_options);
}

void Pipeline::require_values(const Options& options) const {
  for (const std::string& name : names("values")) {
    if (!is_given(name, options.values)) throw UsageError("the pipeline uses ${0}: add --set {0}=VALUE", name);
  }
}

std::string Pipeline::device() const {
  return fmt::format("{}, {}", text_of(dwell_context_info, context_.get(), "id"),
                     text_of(dwell_context_info, context_.get(), "name"));
}

bool Pipeline::has_bus() const { return text_of(dwell_context_info, context_.get(), "id") != "cpu"; }

bool Pipeline::remembers() const { return !names("stateful").empty(); }

std::string Pipeline::explain(const Shape& input, bool with_source) const {
  return text_of(dwell_pipeline_explain, pipeline_.get(), input.type, input.width, input.height, input.channels,
                 with_source ? 1 : 0);
}

std::vector<std::string> Pipeline::outputs() const {
  std::vector<std::string> all = names("outputs");
  all.emplace(all.begin());
  return all;
}

std::string Pipeline::about(const char* key, const std::string& output) const {
  const std::vector<std::string> all = outputs();
  const std::string text = text_of(dwell_pipeline_info, pipeline_.get(), key);
  return std::string(split(text, '\n').at(std::ranges::find(all, output) - all.begin()));
}

bool Pipeline::gives_objects(const std::string& output) const {
  int32_t kind = 0;
  check(dwell_pipeline_output_kind(pipeline_.get(), output.c_str(), &kind));
  return kind == DWELL_OUTPUT_TABLE;
}

bool Pipeline::may_address_alpha() const {
  return !names("kernels").empty() || text_of(dwell_pipeline_info, pipeline_.get(), "reads_c") != "0";
}

void Pipeline::bind_pictures_for(const Handle& runner, const Shape& input) const {
  for (const OpaquePicture& picture : opaque_pictures_) {
    const Handle& buffer = input.channels == picture.channels - 1 ? picture.colours : picture.whole;
    check(dwell_pipeline_bind(runner.get(), picture.name.c_str(), buffer.get()));
  }
}

std::vector<std::string> Pipeline::columns(const std::string& output) const {
  const std::string line = about("columns", output);
  if (line.empty()) return {};
  const std::vector<std::string_view> names = split(line, '\t');
  return {names.begin(), names.end()};
}

Shape Pipeline::output_shape(const Shape& input, const std::string& output) const {
  const Handle clone(dwell_pipeline_clone, pipeline_.get());
  bind_pictures_for(clone, input);
  return prepare_output(clone, input, output);
}

int64_t Pipeline::frame_bytes(const Shape& input) const {
  int64_t bytes = input.bytes();
  for (const std::string& output : outputs()) bytes += output_shape(input, output).bytes();
  return bytes;
}

std::vector<std::string> Pipeline::names(const char* kind) const {
  return lines(text_of(dwell_pipeline_info, pipeline_.get(), kind));
}

// The library binds @inputs and outputs through one call, so it cannot tell that the wrong flag was used.
void Pipeline::require_known(const char* kind, std::string_view flag, const std::vector<Assignment>& given) const {
  const std::vector<std::string> known = names(kind);
  for (const Assignment& one : given) {
    if (std::find(known.begin(), known.end(), one.name) != known.end()) continue;
    std::string list;
    for (const std::string& name : known) list += (list.empty() ? "" : ", ") + name;
    throw UsageError("{} {}={}: '{}' is not among the pipeline's {} ({})", flag, one.name, one.text, one.name, kind,
                     list.empty() ? "it has none" : list);
  }
}

void Pipeline::bind_file(const Assignment& binding, const Options& options) {
  try {
    const Image image = open_image(binding.text, options.reading);
    const std::optional<int64_t> frames = image.reader->frames();
    if (!frames) throw Error("a bound image comes from a file, not a pipe");
    if (*frames != 1) throw Error("it holds {} frames, but a bound image is one", *frames);
    for (const std::string& note : image.reader->notes()) {
      if (!options.quiet) say("{}: {}", binding.text, note);
    }
    Frame frame = image.reader->read_first();
    digest_ = digest_.with(binding.name).with(frame.shape().text()).with(frame.bytes());
    Handle buffer = create_buffer(context_, frame.shape());
    upload(buffer, frame);
    check(dwell_pipeline_bind(pipeline_.get(), binding.name.c_str(), buffer.get()));
    if (!image.reader->metadata().alpha || may_address_alpha() || !is_opaque(frame)) return;
    digest_ = digest_.with("opaque");
    const Frame colours = drop_alpha(frame);
    opaque_pictures_.push_back(
        {binding.name, frame.shape().channels, std::move(buffer), create_buffer(context_, colours.shape())});
    upload(opaque_pictures_.back().colours, colours);
  } catch (const Error& error) {
    throw FatalError("--bind {}={}: {}", binding.name, binding.text, error.what());
  }
}

void Pipeline::bind_kernel(const Assignment& assignment, const std::string& options) {
  const KernelFile file(assignment);
  const std::string extension = extension_of(file.path);
  const bool is_compiled = extension == ".ptx" || extension == ".cubin" || extension == ".fatbin";
  const std::string source = is_compiled ? "" : read_source(file.path);
  const std::string all_options =
      fmt::format("-I\"{}\" {}", std::filesystem::absolute(file.path).parent_path().string(), options);
  try {
    std::error_code not_a_file;
    const uintmax_t bytes = std::min(std::filesystem::file_size(file.path, not_a_file), uintmax_t{1} << 28);
    const std::string image = is_compiled ? File::open_to_read(file.path).read_text(bytes) : "";
    const Handle kernel =
        is_compiled
            ? Handle(dwell_kernel_load, context_.get(), image.data(), std::ssize(image), file.function.c_str())
            : Handle(dwell_kernel_create, context_.get(), source.c_str(), file.function.c_str(), all_options.c_str());
    digest_ = digest_.with(assignment.name).with(text_of(dwell_kernel_info, kernel.get(), "digest"));
    check(dwell_pipeline_bind_kernel(pipeline_.get(), assignment.name.c_str(), kernel.get()));
  } catch (const Error& error) {
    throw FatalError("--kernel {}={}: {}", assignment.name, assignment.text, error.what());
  }
}

Processor::Processor(const Pipeline& pipeline, const Handle& runner, const Shape& input,
                     const std::vector<std::string>& outputs)
    : pipeline_(pipeline), runner_(runner), input_(input), output_shapes_(outputs.size()) {
  pipeline.bind_pictures_for(runner_, input);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].empty()) {
      result_index_ = i;
      continue;
    }
    output_shapes_[i] = prepare_output(runner_, input, outputs[i]);
    named_buffers_.emplace_back(i, create_buffer(pipeline.context(), output_shapes_[i]));
    check(dwell_pipeline_bind(runner_.get(), outputs[i].c_str(), named_buffers_.back().second.get()));
  }
  result_shape_ = prepare_output(runner_, input, "");
  if (result_index_) output_shapes_[*result_index_] = result_shape_;
}

void Processor::process(const Frame& input, std::span<Frame> results) {
  result_index_ ? process_into(input, results[*result_index_]) : compute(input);
  download_named(results);
}

void Processor::process_into(const Frame& input, Frame& result) const {
  check(dwell_process(runner_.get(), input_.type, input_.width, input_.height, input_.channels, input.row(0),
                      input_.bytes(), 0, result.shape().type, result.row(0), result.shape().bytes(), 0));
}

// dwell_process would download the result. On the CPU that costs nothing, and saves a copy of the input.
void Processor::compute(const Frame& input) {
  if (!pipeline_.has_bus()) {
    if (!result_frame_) result_frame_.emplace(result_shape_);
    spoilt_ = nullptr;
    try {
      process_into(input, *result_frame_);
    } catch (const ResultError&) {
      spoilt_ = std::current_exception();
    }
    return;
  }
  if (!input_buffer_) input_buffer_.emplace(create_buffer(pipeline_.context(), input_));
  if (!result_buffer_) result_buffer_.emplace(create_buffer(pipeline_.context(), result_shape_));
  upload(*input_buffer_, input);
  run(*input_buffer_, *result_buffer_);

  // So that a kernel's fault is this frame's, even if nothing is downloaded. What cannot be right fails if it is
  // fetched.
  if (const dwell_status status = dwell_sync(pipeline_.context().get()); status != DWELL_ERROR_RESULT) check(status);
}

void Processor::fetch(std::span<Frame> results) const {
  if (result_index_ && spoilt_) std::rethrow_exception(spoilt_);
  if (result_index_ && result_frame_) results[*result_index_].copy_from(*result_frame_);
  if (result_index_ && result_buffer_) download(*result_buffer_, results[*result_index_]);
  download_named(results);
}

void Processor::run(const Handle& input, const Handle& result) const {
  check(dwell_run(runner_.get(), input.get(), result.get()));
}

void Processor::download_named(std::span<Frame> results) const {
  for (const auto& [index, buffer] : named_buffers_) download(buffer, results[index]);
}

}  // namespace dwell::cli
