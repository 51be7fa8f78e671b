#include "cli/output/routes.h"

#include <algorithm>

#include "cli/errors.h"
#include "cli/output/paths.h"

namespace dwell::cli {
namespace {

// A -o or an --output.
struct Request {
  std::string name;  // "" for the result
  std::string output;
  std::string owner;  // as it was typed
};

std::vector<Request> requests_in(const Options& options) {
  std::vector<Request> requests;
  if (!options.output.empty()) requests.push_back({"", options.output, "-o " + options.output});
  for (const auto& [name, output] : options.named_outputs) {
    requests.push_back({name, output, fmt::format("--output {}={}", name, output)});
  }
  return requests;
}

// The same for every spelling of an OUTPUT argument.
std::string place_of(const std::string& output) {
  return output == "-" ? output : resolved(is_folder_output(output) ? output + "/." : output);
}

// Those that name the same table are a group. The order is that of the command line, with -o first.
std::vector<std::vector<Request>> group_requests(const Options& options) {
  std::vector<std::vector<Request>> groups;
  for (const Request& request : requests_in(options)) {
    const std::string place = place_of(request.output);
    if (place == "/dev/null") continue;
    const Format* table = table_format_for(request.output, options.format);
    const auto shared = std::ranges::find_if(groups, [&](const std::vector<Request>& group) {
      const std::string& other = group.front().output;
      return table != nullptr && table_format_for(other, options.format) == table && place_of(other) == place;
    });
    (shared != groups.end() ? *shared : groups.emplace_back()).push_back(request);
  }
  return groups;
}

// For the first input that the pipeline suits. The others report why it does not.
PlannedPixel pixel_of(const Pipeline& pipeline, const std::string& output, const std::vector<Task>& tasks) {
  PlannedPixel pixel;
  for (const Task& task : tasks) {
    if (task.input.problem.empty() && !failure_of([&] { pixel = pipeline.geometry(task.input.shape, output).pixel; }))
      break;
  }
  return pixel;
}

Table make_table(const Format& format, const std::vector<Request>& group, const Pipeline& pipeline,
                 const std::vector<Task>& tasks) {
  Survey inputs;
  for (const Task& task : tasks) inputs.add(task.input);
  std::vector<Measurement> measurements;
  for (const Request& request : group) {
    measurements.push_back({request.name.empty() ? "result" : request.name, pipeline.columns(request.name),
                            pipeline.gives_table(request.name), pipeline.gives_objects(request.name)});
    if (!inputs.scale.unit.empty()) {
      const PlannedPixel pixel = pixel_of(pipeline, request.name, tasks);
      measurements.back().has_size = pixel.width > 0;
      measurements.back().counted = pixel.counted;
    }

    // A frame without objects has no record, so whatever shared the records would be lost.
    if (measurements.back().has_rows && group.size() > 1) {
      throw UsageError("{} gives a record for each {}, so it cannot share a table; give it a file of its own",
                       request.owner, measurements.back().lists_objects ? "object" : "row");
    }
  }
  return {format, std::move(measurements), std::move(inputs)};
}

}  // namespace

bool any_output(const Options& options, bool (*test)(const std::string& output)) {
  return std::ranges::any_of(requests_in(options), test, &Request::output);
}

Routes make_routes(const Options& options, const Pipeline& pipeline, const std::vector<Task>& tasks, Claims& claims) {
  if (options.output.empty() && options.named_outputs.empty()) {
    throw UsageError("run needs -o OUTPUT or --output NAME=OUTPUT: a file, a folder, a pattern such as %04d.png, or -");
  }
  if (options.format != nullptr && !any_output(options, is_folder_output) &&
      !(options.format->is_table() && any_output(options, is_stream))) {
    throw UsageError("--format is for an output that is a folder{}; a file's extension gives its format",
                     options.format->is_table() ? " or -" : "");
  }

  Routes routes;
  for (const std::vector<Request>& group : group_requests(options)) {
    const Request& first = group.front();
    std::optional<Table> table;
    if (const Format* format = table_format_for(first.output, options.format)) {
      table = make_table(*format, group, pipeline, tasks);
    }
    routes.destinations.push_back(
        make_destination(first.output, first.owner, std::move(table), options, tasks, claims));
    for (const Request& request : group) routes.outputs.push_back(request.name);
  }
  return routes;
}

}  // namespace dwell::cli
