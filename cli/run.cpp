#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>

#include "cli/commands.h"
#include "cli/errors.h"
#include "cli/job/frame_loop.h"
#include "cli/job/recording.h"
#include "cli/job/volumes.h"
#include "cli/messages.h"
#include "cli/output/signals.h"
#include "cli/resume/skip.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

// Nothing if a stream decides.
std::optional<int64_t> count_frames(const std::vector<Task>& tasks) {
  int64_t count = 0;
  for (const Task& task : tasks) {
    if (!task.count()) return std::nullopt;
    count += *task.count();
  }
  return count;
}

void print_traffic(const Pipeline& pipeline) {
  if (!pipeline.has_bus()) {
    say("the CPU has no bus, so nothing is uploaded or downloaded");
    return;
  }
  const auto bytes = [&](const char* counter) { return counted(pipeline.context().counter(counter), "byte"); };
  say("{} uploaded, {} downloaded", bytes("bytes_uploaded"), bytes("bytes_downloaded"));
}

// The shape is there because raw output does not record it.
void summarize(const Tally& tally, size_t inputs, const Pipeline& pipeline, std::chrono::duration<double> time) {
  say("{}{} on {}, in {:.3f} s, {:.1f} frames per second{}", counted(tally.frames, "frame"),
      tally.shape ? " of " + text_of(*tally.shape) : "", pipeline.device(), time.count(),
      static_cast<double>(tally.frames) / time.count(),
      tally.failures > 0 ? fmt::format("; {} of {} failed", tally.failures, counted(inputs, "input")) : "");
}

// Returns nothing after a failure that has been reported. The progress bar is gone when this returns or throws.
std::optional<Tally> run_tasks(const Options& options, const Pipeline& pipeline, const std::vector<Task>& tasks,
                               const Routes& routes, const Recipes& recipes, const Journal& journal) {
  const bool live = !tasks.front().input.frames;
  const bool prints_records =
      isatty(STDOUT_FILENO) != 0 && any_output(options, [](const std::string& output) { return output == "-"; });
  Progress progress(options.quiet || prints_records, count_frames(tasks));
  Finishing finishing(pipeline, routes, tasks);
  const Sizing sizing = size_job(pipeline, tasks, routes.destinations);
  finishing.keep_alpha_beside_transparency(tasks, options, sizing);
  Source source(tasks, options.reading);
  const std::function<void()> end_stream = live ? source.open_stream() : [] {};
  Delivery delivery(routes.destinations, recipes, progress);
  Publisher publisher(journal, end_stream);
  const auto convey = [&] {
    const std::exception_ptr failure = failure_of([&] {
      FrameLoop(pipeline, routes.outputs, options.per_file, sizing, source, finishing, delivery, publisher).run();
    });
    progress.close();
    if (failure) std::rethrow_exception(failure);
  };

  if (live) {
    const GentleStop gentle(end_stream);
    if (!record_stream(convey, routes.destinations, publisher, delivery.tally(), options.last)) return std::nullopt;
    return delivery.tally();
  }
  const std::exception_ptr failure = failure_of([&] {
    convey();
    for (Written& file : delivery.finish()) publisher.publish(std::move(file));
  });
  publisher.finish();
  if (failure) std::rethrow_exception(failure);
  return delivery.tally();
}

// The files besides the inputs that the results depend on.
std::vector<std::string> sources_of(const Options& options) {
  std::vector<std::string> paths;
  for (const Assignment& binding : options.bindings) paths.push_back(BoundFile(binding).path);
  for (const Assignment& kernel : options.kernels) paths.push_back(KernelFile(kernel).path);
  if (is_pipeline_file(options.pipeline)) paths.push_back(options.pipeline);
  return paths;
}

void resume(const Options& options, const Destinations& destinations, const Recipes& recipes, Journal& journal,
            std::vector<Task>& tasks) {
  if (!tasks.front().input.frames) {
    throw UsageError("--resume is for files: a stream may bring other frames than it did before");
  }
  if (!journal.problem().empty()) {
    say("cannot record what is finished ({}); set DWELL_CACHE_DIR to a folder that can be written", journal.problem());
  }
  journal.load();
  const int64_t skipped = skip_finished(tasks, destinations, recipes, journal);
  if (options.quiet) return;
  const bool restarts = recipes.sequence() == Sequence::kWholeJob && !tasks.empty();
  say("skipping {}, {} to do{}", counted(skipped, "finished frame"), *count_frames(tasks),
      restarts ? ", since each frame needs those before it" : "");
}

}  // namespace

int run_command(const Options& given) {
  // A closed pipe and a limit on file size become failed writes, which are reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  end_at_signals();

  const Pipeline pipeline(given);
  pipeline.require_values(given);
  std::vector<Input> inputs = find_inputs_for(pipeline, given);
  if (pipeline.remembers()) refuse_slices_over_time(inputs);
  std::vector<Task> tasks = select_frames(inputs, given.frames, given.last);

  // A folder gets the last frame of each input, and nobody wants the inputs before it in that projection. Nor does
  // anybody want another stage position in it.
  Options options = given;
  options.per_file = given.per_file || (given.last && any_output(given, is_folder_output)) ||
                     std::ranges::any_of(inputs, [](const Input& input) { return input.layout.positions() > 1; });

  warn_of_moved_channels(inputs);

  Claims claims;
  for (const Input& input : inputs) {
    claims.protect(input.path);
    for (const std::string& sister : input.layout.sisters) claims.protect(sister);
  }
  for (const std::string& source : sources_of(options)) claims.protect(source);
  const Routes routes = make_routes(options, pipeline, tasks, claims);
  const Recipes recipes(options, pipeline, routes);
  Journal journal(pipeline.context().info("cache_folder"), recipes.job());
  if (options.resume) resume(options, routes.destinations, recipes, journal, tasks);
  if (tasks.empty()) return 0;
  Preflight preflight;
  for (const auto& destination : routes.destinations) destination->require_writable(tasks, preflight);

  const auto start = std::chrono::steady_clock::now();
  const std::optional<Tally> tally = run_tasks(options, pipeline, tasks, routes, recipes, journal);
  if (tally && options.traffic) print_traffic(pipeline);
  if (tally && !options.quiet && tally->frames > 0) {
    summarize(*tally, tasks.size(), pipeline, std::chrono::steady_clock::now() - start);
  }
  raise_held_signal();
  return tally && tally->failures == 0 ? 0 : kExitFailed;
}

}  // namespace dwell::cli
