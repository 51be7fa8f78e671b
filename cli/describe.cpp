// The commands that only print: info, explain, ops and devices.

#include <algorithm>

#include "cli/bundle.h"
#include "cli/commands.h"
#include "cli/errors.h"
#include "cli/formats/cells.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/pipeline.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

int64_t count_frames(const Input& input, const Options& options) {
  if (!input.problem.empty()) throw Error("{}", input.problem);
  if (input.frames) return *input.frames;
  const Image stream = open_image(input.path, options.reading);
  int64_t count = 0;
  for (Frame frame(input.shape); stream.reader->read(stream.reader->find(count), frame);) ++count;
  return count;
}

void print_operator(int32_t index, bool with_arguments) {
  fmt::print("{}\n    {}\n", text_of(dwell_operator_info, index, "signature"),
             text_of(dwell_operator_info, index, "summary"));
  if (!with_arguments) return;
  for (const std::string& line : lines(text_of(dwell_operator_info, index, "arguments"))) {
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
      is_bundle(path) ? fmt::print("{}", describe_bundle(path, options.json)) : images.inputs.push_back(path);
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
      if (options.json) {
        fmt::print(R"({{"file": {}, "frames": {}, "width": {}, "height": {}, "channels": {}, "type": "{}"}}{})",
                   json_string(input.path), frames, shape.width, shape.height, shape.channels, shape.sample().name,
                   '\n');
      } else {
        fmt::print("{}: {}, {} of {}\n", input.name(), input.format->name, counted(frames, "frame"), shape.text());
      }
    } catch (const Error& error) {
      report(input, error.what());
      status = kExitFailed;
    }
  }
  return status;
}

int explain_command(const Options& options) {
  const Pipeline pipeline(options);
  const Input input = find_inputs(options).front();
  if (!input.problem.empty()) throw Error("{}: {}", input.name(), input.problem);
  const std::string text = pipeline.explain(input.shape, options.source);
  fmt::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
  return 0;
}

int ops_command(const Options& options) {
  const std::string wanted = lower_case(options.operator_name);
  int32_t count = 0;
  check(dwell_operator_count(&count));
  std::string names;
  for (int32_t index = 0; index < count; ++index) {
    const std::string name = text_of(dwell_operator_info, index, "name");
    if (wanted.empty() || name == wanted) print_operator(index, name == wanted);
    if (name == wanted) return 0;
    names += (names.empty() ? "" : ", ") + name;
  }
  if (!wanted.empty()) throw UsageError("there is no operator '{}'; there are {}", options.operator_name, names);
  return 0;
}

int devices_command(const Options& /*options*/) {
  int32_t count = 0;
  check(dwell_device_count(&count));
  for (int32_t index = 0; index < count; ++index) {
    const auto info = [&](const char* key) { return text_of(dwell_device_info, index, key); };
    const std::string problem = info("problem");
    const std::string verdict = info("opens") == "yes" ? "limited: " : "not usable: ";
    std::string id = info("id");
    for (const std::string& line : {info("name"), info("details"), problem.empty() ? "" : verdict + problem}) {
      if (!line.empty()) fmt::print("{:8}{}\n", std::exchange(id, ""), line);
    }
  }
  try {
    const Handle context(dwell_open, "auto");
    fmt::print("{:8}takes {}: {}\n", "auto", text_of(dwell_context_info, context.get(), "id"),
               text_of(dwell_context_info, context.get(), "reason"));
  } catch (const Error& error) {
    fmt::print("{:8}not usable: {}\n", "auto", error.what());
  }
  return 0;
}

}  // namespace dwell::cli
