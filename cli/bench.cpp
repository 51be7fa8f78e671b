// `dwell bench`: what one frame of the user's costs at each step, and what a loop of them reaches.

#include <algorithm>
#include <chrono>
#include <set>

#include "cli/commands.h"
#include "cli/errors.h"
#include "cli/job/volumes.h"
#include "cli/library_errors.h"
#include "cli/processor.h"

namespace dwell::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr Milliseconds kStepTime{150};
constexpr Milliseconds kLoopTime{400};

// The median of the milliseconds that `sample` returns, after one call that warms up.
template <class Sample>
double median_of(Sample sample) {
  sample();
  std::vector<double> times;
  for (const auto end = Clock::now() + kStepTime; times.empty() || Clock::now() < end;) times.push_back(sample());
  const auto middle = times.begin() + times.size() / 2;
  std::nth_element(times.begin(), middle, times.end());
  return *middle;
}

template <class Step>
double milliseconds_of(Step step) {
  const auto start = Clock::now();
  step();
  return Milliseconds(Clock::now() - start).count();
}

Frame first_frame(const Options& options, const Pipeline& pipeline) {
  const Input input = find_inputs_for(pipeline, options).front();
  try {
    if (!input.problem.empty()) throw Error("{}", input.problem);
    return input.open(options.reading)->read_first();
  } catch (const Error& error) {
    throw Error("{}: {}", input.name(), error.what());
  }
}

// Every output of the pipeline is computed and downloaded.
class Bench {
 public:
  Bench(const Pipeline& pipeline, const Frame& frame)
      : pipeline_(pipeline),
        context_(pipeline.context()),
        frame_(frame),
        clone_(pipeline.handle().clone()),
        processor_(pipeline, clone_, frame.shape(), pipeline.outputs()) {}

  void print_frames() const {
    fmt::print("device    {}\ninput     {}\n", pipeline_.device(), text_of(frame_.shape()));
    const std::vector<std::string> names = pipeline_.outputs();
    for (size_t i = 0; i < names.size(); ++i) {
      fmt::print("{:10}{}{}\n", i == 0 ? "result" : "output", text_of(processor_.output_shapes()[i]),
                 i == 0 ? "" : ", " + names[i]);
    }
  }

  void print_steps() const {
    const Buffer input(context_, frame_.shape().array());
    const Buffer result(context_, processor_.output_shapes().front().array());
    input.upload(frame_.samples());
    const double compute = time_compute(input, result);
    if (!pipeline_.has_bus()) {
      fmt::print("\ncompute  {:9.3f} ms\n", compute);
      fmt::print("The CPU has no bus, so nothing is uploaded or downloaded, and compute is the limit.\n");
      return;
    }
    const double up = time_upload(input);
    const double down = time_download(result);
    const int64_t up_bytes = frame_.shape().bytes();
    const int64_t down_bytes = pipeline_.frame_bytes(frame_.shape()) - up_bytes;
    fmt::print("\nupload   {:9.3f} ms {:7.1f} GB/s\n", up, static_cast<double>(up_bytes) / up / 1e6);
    fmt::print("compute  {:9.3f} ms\n", compute);
    fmt::print("download {:9.3f} ms {:7.1f} GB/s\n", down, static_cast<double>(down_bytes) / down / 1e6);
    const auto [time, name] =
        std::max<std::pair<double, std::string_view>>({{up, "upload"}, {compute, "compute"}, {down, "download"}});
    fmt::print("The limit is {}, at {:.1f} frames per second.\n", name, 1e3 / time);
  }

  void print_loops() {
    fmt::print("\n");
    print_rate("zero-copy feed", &Bench::feed_rate);
    print_rate("dwell_process, ordinary memory", &Bench::process_rate);
  }

 private:
  // A device may have room for a frame, and not for a feed of them.
  void print_rate(std::string_view loop, double (Bench::*measure)()) {
    try {
      fmt::print("{:31}{:9.1f} frames per second\n", loop, reworded([&] { return (this->*measure)(); }));
    } catch (const FatalError&) {
      throw;
    } catch (const Error& error) {
      fmt::print("{:31}not measured: {}\n", loop, error.what());
    }
  }

  // The frame lasts as long as `owners`.
  Frame pinned_frame(const Shape& shape, std::vector<Pinned<std::byte>>& owners) const {
    return {shape, owners.emplace_back(context_, shape.bytes()).data()};
  }

  double time_upload(const Buffer& input) const {
    std::vector<Pinned<std::byte>> owners;
    Frame pinned = pinned_frame(frame_.shape(), owners);
    pinned.copy_from(frame_);
    return median_of([&] {
      return milliseconds_of([&] {
        input.upload(pinned.samples());
        context_.sync();
      });
    });
  }

  double time_download(const Buffer& result) const {
    std::vector<Pinned<std::byte>> owners;
    std::vector<Frame> pinned;
    for (const Shape& shape : processor_.output_shapes()) pinned.push_back(pinned_frame(shape, owners));
    return median_of([&] {
      return milliseconds_of([&] {
        result.download(pinned.front().samples());
        processor_.download_named(pinned);
      });
    });
  }

  // A short run is timed in batches, or the timer would mostly see its own cost.
  double time_compute(const Buffer& input, const Buffer& result) const {
    constexpr double kBatchMilliseconds = 2;
    constexpr int kMostRuns = 256;
    const Timer timer(context_);
    int runs = 1;
    return median_of([&] {
      timer.start();
      for (int i = 0; i < runs; ++i) clone_.run(input, result);
      timer.stop();
      const double time = timer.elapsed().count();
      const double each = time / runs;
      if (time < kBatchMilliseconds && runs < kMostRuns) runs *= 2;
      return each;
    });
  }

  // Each slot is filled once, before the clock starts, as if a camera wrote it at no cost to the loop.
  double feed_rate() {
    constexpr int64_t kHugeBytes = int64_t{1} << 28;
    const int depth = pipeline_.frame_bytes(frame_.shape()) > kHugeBytes ? 2 : 4;
    const std::vector<std::string> outputs = pipeline_.outputs();
    pipeline_.bind_pictures_for(pipeline_.handle(), frame_.shape());
    const Feed feed(pipeline_.handle(), frame_.shape().array(), depth);
    std::set<std::byte*> filled;
    const auto push = [&] {
      Slot<std::byte> slot = feed.acquire_bytes();
      if (filled.insert(slot.data()).second) Frame(frame_.shape(), slot.data()).copy_from(frame_);
      slot.submit();
    };
    for (int i = 1; i < depth; ++i) push();
    const auto turn = [&] {
      push();
      feed.pop();
      for (const std::string& output : outputs) feed.borrow_bytes(output);
    };

    // The second of these brings the last slot round.
    turn();
    turn();
    return rate_of(turn);
  }

  double process_rate() {
    std::vector<Frame> results;
    for (const Shape& shape : processor_.output_shapes()) results.emplace_back(shape);
    const auto turn = [&] { processor_.process(frame_, results); };
    turn();
    return rate_of(turn);
  }

  template <class Turn>
  static double rate_of(Turn turn) {
    const auto start = Clock::now();
    for (int64_t turns = 1;; ++turns) {
      turn();
      if (const Milliseconds time = Clock::now() - start; time >= kLoopTime) return 1e3 * turns / time.count();
    }
  }

  const Pipeline& pipeline_;
  const Context& context_;
  const Frame& frame_;
  dwell::Pipeline clone_;  // or the feed would also fill the processor's buffers
  Processor processor_;
};

}  // namespace

int bench_command(const Options& options) {
  const Pipeline pipeline(options);
  pipeline.require_values(options);
  const Frame frame = first_frame(options, pipeline);
  Bench bench(pipeline, frame);
  bench.print_frames();
  bench.print_steps();
  bench.print_loops();
  return 0;
}

}  // namespace dwell::cli
