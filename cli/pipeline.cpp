#include "cli/pipeline.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/alpha.h"
#include "cli/errors.h"
#include "cli/formats/file.h"
#include "cli/library_errors.h"
#include "cli/messages.h"
#include "cli/source_file.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

std::string device_for(const Options& options, const std::optional<BundleFile>& bundle) {
  const bool is_auto = options.device.empty() || lower_case(options.device) == "auto";
  return is_auto && bundle ? bundle->info("device") : options.device;
}

dwell::Pipeline load_pipeline(const Context& context, const BundleFile& bundle, Digest& digest) {
  digest = digest.with(bundle.info("text"));
  return bundle.load(context);
}

dwell::Pipeline create_pipeline(const Context& context, const std::string& argument, Digest& digest) {
  const bool from_file = is_pipeline_file(argument);
  const std::string text = from_file ? read_pipeline(argument) : argument;
  try {
    dwell::Pipeline pipeline = reworded([&] { return dwell::Pipeline(context, text); });
    digest = digest.with(pipeline.info("text"));
    return pipeline;
  } catch (const FatalError&) {
    throw;
  } catch (const Error& error) {
    if (from_file) throw TextError("{}: {}", argument, error.what());
    if (access(argument.c_str(), F_OK) != 0) throw TextError("{}", error.what());
    throw TextError("{}\nThe pipeline comes before the inputs, and is read from a file only if it ends in .dwell.",
                    error.what());
  }
}

Buffer uploaded(const Context& context, const Frame& frame) {
  return reworded([&] {
    Buffer buffer(context, frame.shape().array());
    buffer.upload(frame.samples());
    return buffer;
  });
}

// The file of FILE[:MORE], where both may hold colons. All of the text if there is no such file.
std::string path_before_colon(const std::string& text) {
  if (access(text.c_str(), F_OK) == 0) return text;
  for (size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
    if (access(text.substr(0, colon).c_str(), F_OK) == 0) return text.substr(0, colon);
  }
  return text;
}

bool is_given(const std::string& name, const std::vector<Assignment>& given) {
  return std::any_of(given.begin(), given.end(), [&](const Assignment& one) { return one.name == name; });
}

}  // namespace

bool is_pipeline_file(const std::string& argument) { return extension_of(argument) == ".dwell" || is_bundle(argument); }

// Only the long form takes every result. But the short one's errors give a shape as the command does, width first.
Shape prepare(const dwell::Pipeline& runner, const Shape& input, const std::string& output) {
  try {
    return Shape::of(runner.prepare(input.array(), output));
  } catch (const dwell::Error&) {
    if (const std::optional<dwell::Shape> image = input.short_form()) runner.prepare(*image, output);
    throw;
  }
}

KernelFile::KernelFile(const Assignment& kernel) : path(path_before_colon(kernel.text)), function(kernel.name) {
  if (path != kernel.text) function = kernel.text.substr(path.size() + 1);
}

BoundFile::BoundFile(const Assignment& binding) : path(path_before_colon(binding.text)) {
  if (path == binding.text) return;
  const std::string argument = fmt::format("--bind {}={}", binding.name, binding.text);
  const std::string more = binding.text.substr(path.size() + 1);
  if (more.find_first_of(kDigits) == std::string::npos) {
    axes = parse_axes(argument, more);
  } else {
    raw = parse_raw_layout(argument, more);
  }
}

Pipeline::Pipeline(const Options& options)
    : Pipeline(options, is_bundle(options.pipeline) ? std::optional(BundleFile(options.pipeline)) : std::nullopt) {}

Pipeline::Pipeline(const Options& options, const std::optional<BundleFile>& bundle)
    : context_(device_for(options, bundle)),
      pipeline_(bundle ? load_pipeline(context_, *bundle, digest_)
                       : create_pipeline(context_, options.pipeline, digest_)) {
  const std::string fallback = context_.fallback();
  if (!fallback.empty()) say("warning: {}", fallback);
  require_known("values", "--set", options.values);
  require_known("inputs", "--bind", options.bindings);
  require_known("outputs", "--output", options.named_outputs);
  require_known("kernels", "--kernel", options.kernels);
  for (const std::string& name : pipeline_.kernel_names()) {
    if (!is_given(name, options.kernels))
      throw UsageError("the pipeline uses kernel({0}): add --kernel {0}=FILE", name);
  }
  for (const std::string& name : pipeline_.input_names()) {
    if (!is_given(name, options.bindings)) throw UsageError("the pipeline uses @{0}: add --bind {0}=FILE", name);
  }
  for (const Assignment& value : options.values) {
    const double number = parse_value(value);
    pipeline_.set(value.name, number);
    digest_ = digest_.with(value.name).with(std::bit_cast<int64_t>(number));
  }
  for (const Assignment& binding : options.bindings) bind_file(binding, options);
  for (const Assignment& kernel : options.kernels) bind_kernel(kernel, options.kernel_options);
}

void Pipeline::require_values(const Options& options) const {
  for (const std::string& name : pipeline_.value_names()) {
    if (!is_given(name, options.values)) throw UsageError("the pipeline uses ${0}: add --set {0}=VALUE", name);
  }
}

std::vector<std::string> Pipeline::outputs() const {
  std::vector<std::string> all = pipeline_.output_names();
  all.emplace(all.begin());
  return all;
}

std::string Pipeline::about(const char* key, const std::string& output) const {
  const std::vector<std::string> all = outputs();
  const std::string text = pipeline_.info(key);
  return std::string(split(text, '\n').at(std::ranges::find(all, output) - all.begin()));
}

bool Pipeline::may_address_alpha() const {
  return !pipeline_.kernel_names().empty() || pipeline_.info("reads_c") != "0";
}

void Pipeline::bind_pictures_for(const dwell::Pipeline& runner, const Shape& input) const {
  for (const OpaquePicture& picture : opaque_pictures_) {
    runner.bind(picture.name, input.channels == picture.channels - 1 ? picture.colours : picture.whole);
  }
}

std::vector<std::string> Pipeline::columns(const std::string& output) const {
  const std::string line = about("columns", output);
  if (line.empty()) return {};
  const std::vector<std::string_view> names = split(line, '\t');
  return {names.begin(), names.end()};
}

dwell::Pipeline Pipeline::clone_for(const Shape& input) const {
  dwell::Pipeline clone = pipeline_.clone();
  bind_pictures_for(clone, input);
  return clone;
}

Shape Pipeline::output_shape(const Shape& input, const std::string& output) const {
  return reworded([&] { return prepare(clone_for(input), input, output); });
}

bool Pipeline::suits(const Shape& input) const {
  return !failure_of([&] { clone_for(input).plan_output(input.array()); });
}

Geometry Pipeline::geometry(const Shape& input, const std::string& output) const {
  return reworded([&] {
    const dwell::Pipeline clone = clone_for(input);
    const PlannedOutput planned = clone.plan_output(input.array(), output);
    return Geometry{clone.plan_pixel(input.array(), output), planned.aligned.find('c') != std::string::npos,
                    planned.shape.extent('z') > 1};
  });
}

Scale Geometry::scale_for(const Scale& input) const {
  Scale scale = input;
  scale.x = pixel.width * (pixel.transposed ? input.y : input.x);
  scale.y = pixel.height * (pixel.transposed ? input.x : input.y);
  return scale.checked();
}

int64_t Pipeline::frame_bytes(const Shape& input) const {
  int64_t bytes = input.bytes();
  for (const std::string& output : outputs()) bytes += output_shape(input, output).bytes();
  return bytes;
}

// The library binds @inputs and outputs through one call, so it cannot tell that the wrong flag was used.
void Pipeline::require_known(const char* kind, std::string_view flag, const std::vector<Assignment>& given) const {
  const std::vector<std::string> known = lines(pipeline_.info(kind));
  for (const Assignment& one : given) {
    if (std::find(known.begin(), known.end(), one.name) != known.end()) continue;
    std::string list;
    for (const std::string& name : known) list += (list.empty() ? "" : ", ") + name;
    throw UsageError("{} {}={}: '{}' is not among the pipeline's {} ({})", flag, one.name, one.text, one.name, kind,
                     list.empty() ? "it has none" : list);
  }
}

void Pipeline::bind_file(const Assignment& binding, const Options& options) {
  const BoundFile file(binding);
  ReadOptions reading{.raw = file.raw ? file.raw : options.reading.raw,
                      .palette_indices = options.reading.palette_indices,
                      .axes = file.axes,
                      .volumes = true};
  try {
    if (is_stream(file.path)) throw Error("a bound image comes from a file, not a pipe");
    Image image = open_image(file.path, reading);

    // A dark or a flat has the input's channels. The samples of a table's or a map's pixels are something else.
    const std::shared_ptr<const Series> series = image.reader->metadata().series;
    if (!options.reading.channels.empty() && series && series->is_planar() && series->channels() > 1) {
      reading.channels = options.reading.channels;
      image = open_image(file.path, reading);
    }
    if (const int64_t frames = image.reader->frames().value_or(0); frames != 1) {
      throw Error("it holds {} frames, but a bound image is one; if they are slices, write {}:zyx", frames, file.path);
    }
    binds_volume_ = binds_volume_ || image.reader->shape().depth > 1;
    for (const std::string& note : image.reader->notes()) {
      if (!options.quiet) say("{}: {}", binding.text, note);
    }
    Frame frame = image.reader->read_first();
    digest_ = digest_.with(binding.name).with(text_of(frame.shape())).with(frame.bytes());
    Buffer buffer = uploaded(context_, frame);
    reworded([&] { pipeline_.bind(binding.name, buffer); });
    if (!image.reader->metadata().alpha || may_address_alpha() || !is_opaque(frame)) return;
    digest_ = digest_.with("opaque");
    opaque_pictures_.push_back(
        {binding.name, frame.shape().channels, std::move(buffer), uploaded(context_, drop_alpha(frame))});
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
    reworded([&] {
      const Kernel kernel = is_compiled ? Kernel::load(context_, image.data(), image.size(), file.function)
                                        : Kernel(context_, source, file.function, all_options);
      digest_ = digest_.with(assignment.name).with(kernel.digest());
      pipeline_.bind(assignment.name, kernel);
    });
  } catch (const Error& error) {
    throw FatalError("--kernel {}={}: {}", assignment.name, assignment.text, error.what());
  }
}

}  // namespace dwell::cli
