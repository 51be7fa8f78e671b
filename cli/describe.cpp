// The commands that only print: info, explain, ops and devices.

#include <algorithm>

#include "cli/bundle.h"
#include "cli/commands.h"
#include "cli/errors.h"
#include "cli/formats/cells.h"
#include "cli/job/volumes.h"
#include "cli/layout_text.h"
#include "cli/library_errors.h"
#include "cli/messages.h"
#include "cli/pipeline.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

int64_t count_frames(const Input& input, const Options& options) {
  if (!input.problem.empty()) throw Error("{}", input.problem);
  if (input.frames) return *input.frames;
  const std::shared_ptr<Reader> stream = input.open(options.reading);
  int64_t count = 0;
  for (Frame frame(input.shape); stream->read(stream->find(count), frame);) ++count;
  return count;
}

std::string explain_input(const Pipeline& pipeline, const Options& options) {
  const Input input = find_inputs_for(pipeline, options).front();
  if (!input.problem.empty()) throw Error("{}: {}", input.name(), input.problem);
  const std::optional<dwell::Shape> image = input.shape.short_form();
  return image ? pipeline.handle().explain(*image, options.source)
               : pipeline.handle().explain(input.shape.array(), options.source);
}

void print_operator(const OperatorInfo& one, bool with_arguments) {
  fmt::print("{}\n    {}\n", one.signature, one.summary);
  if (!with_arguments) return;
  for (const std::string& line : lines(one.arguments)) {
    std::vector<std::string_view> fields = split(line, '\t');  // name, kind, default, description
    fields.resize(4);
    fmt::print("\n  {}: {}{}{}\n    {}\n", fields[0], fields[1], fields[2].empty() ? "" : "; default ", fields[2],
               fields[3]);
  }
}

}  // namespace

int info_command(const Options& options) {
  int status = 0;
  Options images = options;
  images.inputs.clear();
  for (const std::string& path : options.inputs) {
    try {
      is_bundle(path) ? fmt::print("{}", BundleFile(path).describe(options.json)) : images.inputs.push_back(path);
    } catch (const Error& error) {
      say("{}", error.what());
      status = kExitFailed;
    }
  }
  if (images.inputs.empty()) return status;
  for (const Input& input : find_inputs(images)) {
    try {
      const int64_t frames = count_frames(input, options);
      const Shape& shape = input.shape;
      const Ratio rate = input.metadata.playback.rate;
      if (options.json) {
        fmt::print(R"({{"file": {}, "frames": {}, "width": {}, "height": {}, "channels": {}, "type": "{}"{}{}}}{})",
                   json_string(input.path), frames, shape.width, shape.height, shape.channels, sample_of(shape).name,
                   rate ? fmt::format(R"(, "fps": {})", rate.value()) : "", describe_layout(input.layout, true), '\n');
      } else {
        fmt::print("{}: {}, {} of {}{}{}\n", input.name(), input.format->name, counted(frames, "frame"), text_of(shape),
                   rate ? fmt::format(", {:g} frames per second", rate.value()) : "",
                   describe_layout(input.layout, false));
      }
    } catch (const Error& error) {
      report(input, error.what());
      status = kExitFailed;
    }
  }
  return status;
}

int explain_command(const Options& options) {
  if (!options.array && options.inputs.empty()) throw UsageError("INPUT is required; see 'dwell explain --help'");
  const Pipeline pipeline(options);
  const std::optional<ArrayInput>& array = options.array;
  const std::string text = array ? pipeline.handle().explain(array->shape, options.source, array->result_axes)
                                 : explain_input(pipeline, options);
  fmt::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
  return 0;
}

int ops_command(const Options& options) {
  const std::string wanted = lower_case(options.operator_name);
  std::string names;
  for (const OperatorInfo& one : operators()) {
    if (wanted.empty() || one.name == wanted) print_operator(one, one.name == wanted);
    if (one.name == wanted) return 0;
    names += (names.empty() ? "" : ", ") + one.name;
  }
  if (!wanted.empty()) throw UsageError("there is no operator '{}'; there are {}", options.operator_name, names);
  return 0;
}

int devices_command(const Options& /*options*/) {
  for (DeviceInfo& device : devices()) {
    if (!device.problem.empty()) device.problem.insert(0, device.opens ? "limited: " : "not usable: ");
    for (const std::string& line : {device.name, device.details, device.problem}) {
      if (!line.empty()) fmt::print("{:8}{}\n", std::exchange(device.id, ""), line);
    }
  }
  try {
    const Context context("auto");
    fmt::print("{:8}takes {}: {}\n", "auto", context.id(), context.reason());
  } catch (const dwell::Error& error) {
    fmt::print("{:8}not usable: {}\n", "auto", message_of(error));
  }
  return 0;
}

}  // namespace dwell::cli
