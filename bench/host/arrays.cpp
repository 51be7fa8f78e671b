// Batches, volumes and measurements along axes, beside the same pixels as one image, as single frames or as a copy.
#include <array>
#include <cstdio>
#include <string_view>

#include "host/frames.h"
#include "host/parts.h"
#include "host/report.h"

namespace dwell::bench {
namespace {

constexpr const char* kCells = "median(3) | gaussian(2) | threshold(32768) | open(3)";
constexpr int64_t kFrames = 1024;
constexpr int64_t kSide = 128;
constexpr int64_t kLargeSide = 4096;
static_assert(kFrames * kSide * kSide == kLargeSide * kLargeSide);

// An input of random samples, with its axes.
struct Input {
  Input(int32_t sample_type, std::string letters, std::vector<int64_t> lengths)
      : type(sample_type), axes(std::move(letters)), extents(std::move(lengths)) {
    int64_t samples = 1;
    for (const int64_t extent : extents) samples *= extent;
    bytes = random_pixels({type, samples, 1, 1});
  }

  [[nodiscard]] int32_t rank() const { return static_cast<int32_t>(extents.size()); }

  int32_t type;
  std::string axes;
  std::vector<int64_t> extents;
  Bytes bytes;
};

// A pipeline that is prepared for an input. The device and the input must outlive it.
class ArrayJob {
 public:
  ArrayJob(const Device& device, const std::string& text, const Input& input, const char* result_axes = "")
      : device_(device), input_(input), pipeline_(make_pipeline(device, text)) {
    check(dwell_pipeline_prepare_array(pipeline_.id(), input.type, input.axes.c_str(), input.extents.data(),
                                       input.rank(), result_axes, "", &type_, axes_.data(), axes_.size(),
                                       extents_.data(), DWELL_MAX_AXES));
    int64_t samples = 1;
    for (int32_t axis = 0; axis < rank(); ++axis) samples *= extents_[axis];
    result_.resize(Shape{type_, samples, 1, 1}.bytes());
  }

  const Bytes& process() {
    check(dwell_process_array(pipeline_.id(), input_.type, input_.axes.c_str(), input_.extents.data(), nullptr,
                              input_.rank(), input_.bytes.data(), std::ssize(input_.bytes), type_, axes_.data(),
                              extents_.data(), nullptr, rank(), result_.data(), std::ssize(result_)));
    return result_;
  }

  // Of the device, for one run between buffers. The result is checked against the CPU's.
  double microseconds(const Bytes& expected) {
    constexpr int64_t kPastTheL2Bytes = 200 << 20;
    const auto rotation = static_cast<int>(kPastTheL2Bytes / std::ssize(input_.bytes) + 1);
    std::vector<Handle> sources(rotation);
    std::vector<Handle> targets(rotation);
    const auto run = [&](int turn) { check(dwell_run(pipeline_.id(), sources[turn].id(), targets[turn].id())); };
    for (int turn = 0; turn < rotation; ++turn) {
      check(dwell_buffer_create_array(device_.id(), input_.type, input_.axes.c_str(), input_.extents.data(),
                                      input_.rank(), sources[turn].out()));
      check(dwell_buffer_create_array(device_.id(), type_, axes_.data(), extents_.data(), rank(), targets[turn].out()));
      check(dwell_upload(sources[turn].id(), input_.type, input_.bytes.data(), std::ssize(input_.bytes), 0));
      check(dwell_pipeline_reset_state(pipeline_.id()));
      run(turn);
    }
    check(dwell_download(targets.back().id(), type_, result_.data(), std::ssize(result_), 0));
    expect_right(result_ == expected, "a run on " + input_.axes);
    Handle timer;
    check(dwell_timer_create(device_.id(), timer.out()));
    return median_microseconds(rotation, 40, run, [&](const std::function<void()>& work) {
      double milliseconds = 0;
      check(dwell_timer_start(timer.id()));
      work();
      check(dwell_timer_stop(timer.id()));
      check(dwell_timer_elapsed(timer.id(), &milliseconds));
      return milliseconds;
    });
  }

  // Of the device's memory, for one run between buffers.
  int64_t bytes_reserved() {
    check(dwell_pool_trim(device_.id(), 0));
    const int64_t before = device_.counter("bytes_reserved");
    process();
    return device_.counter("bytes_reserved") - before;
  }

 private:
  [[nodiscard]] int32_t rank() const { return static_cast<int32_t>(std::string_view(axes_.data()).size()); }

  const Device& device_;
  const Input& input_;
  Handle pipeline_;
  int32_t type_ = 0;
  std::array<char, DWELL_MAX_AXES + 1> axes_{};
  std::array<int64_t, DWELL_MAX_AXES> extents_{};
  Bytes result_;
};

double checked_microseconds(const Device& device, const std::string& text, const Input& input,
                            const char* result_axes = "") {
  const Device cpu("cpu");
  return ArrayJob(device, text, input, result_axes).microseconds(ArrayJob(cpu, text, input, result_axes).process());
}

void compare_on_device(const Device& device, const std::string& name, const std::string& text, int32_t type,
                       const Target& target) {
  print_comparison({name, checked_microseconds(device, text, Input(type, "tyx", {kFrames, kSide, kSide}))},
                   {"one image", checked_microseconds(device, text, Input(type, "yx", {kLargeSide, kLargeSide}))},
                   target);
}

void compare_from_host(const Device& device, const std::string& name, const std::string& text, int32_t type) {
  const Input input(type, "tyx", {kFrames, kSide, kSide});
  ArrayJob job(device, text, input);
  const Bytes& together = job.process();
  Bytes apart(together.size());
  const Handle pipeline = make_pipeline(device, text);
  int32_t result_type = 0;
  check(dwell_pipeline_prepare(pipeline.id(), type, kSide, kSide, 1, "", &result_type, nullptr, nullptr, nullptr));
  const auto one_by_one = [&, in = std::ssize(input.bytes) / kFrames, out = std::ssize(apart) / kFrames] {
    for (int64_t frame = 0; frame < kFrames; ++frame) {
      check(dwell_process(pipeline.id(), type, kSide, kSide, 1, &input.bytes[frame * in], in, 0, result_type,
                          &apart[frame * out], out, 0));
    }
  };
  const std::vector<double> times = race(0.2, {calls(1, [&] { job.process(); }), calls(1, one_by_one)});
  expect_right(together == apart, "a batch from host to host");
  print_comparison({name + ", host to host", times[0]}, {"a call for each frame", times[1]}, {"at least 5", 0.2});
}

void compare_growth(const Device& device, const std::string& text) {
  constexpr int kTimes = 10;  // the pool has blocks of just these two sizes, so it rounds neither up
  const Input small(DWELL_U16, "zyx", {32, 512, 512});
  const Input large(DWELL_U16, "zyx", {32 * kTimes, 512, 512});
  print_comparison({"`" + text + "`, 320 slices", checked_microseconds(device, text, large)},
                   {"32 slices", checked_microseconds(device, text, small)}, {"at most 10 times as long", kTimes});
  const auto mebibytes = [&](const Input& input) { return ArrayJob(device, text, input).bytes_reserved() / 0x1p20; };
  print_comparison({"its memory, in MiB", mebibytes(large)}, {"32 slices", mebibytes(small)},
                   {"at most 10 times as much", kTimes});
}

}  // namespace

void bench_batches() {
  const Device device = open_device();
  begin_comparisons("Batches", device,
                    "1,024 frames of 128x128 in one call, beside one image of 4096x4096, which has as many pixels. The "
                    "first rows are the device's time, and the others the host's, from pageable memory.");
  const Target target{"at least 0.8", 1 / 0.8};
  compare_on_device(device, "cells", kCells, DWELL_U16, target);
  compare_on_device(device, "`box_sum(50, 1)` on i32", "box_sum(50, 1)", DWELL_I32, target);
  compare_on_device(device, "`box_sum(50, 1)` on u16", "box_sum(50, 1)", DWELL_U16, target);
  compare_on_device(device, "`running_mean(weight=0.1)` on u16", "running_mean(weight=0.1)", DWELL_U16, {});
  compare_from_host(device, "cells", kCells, DWELL_U16);
  compare_from_host(device, "`box_sum(50, 1)` on i32", "box_sum(50, 1)", DWELL_I32);
}

void bench_volumes() {
  const Device device = open_device();
  begin_comparisons("Volumes and orders", device, "The device's time. Slices are 512x512 of u16.");
  compare_growth(device, "gaussian(2, z=2)");
  compare_growth(device, "median(3, z=3)");
  const Input frames(DWELL_U8, "tyxc", {32, 640, 640, 3});
  const std::string scale = "map(v / 255, type=f16)";
  print_comparison({"32 RGB frames of 640x640 to f16 planes", checked_microseconds(device, scale, frames, "tcyx")},
                   {"to f16 pixels", checked_microseconds(device, scale, frames)});
  print_comparison(
      {"`identity` on 2048x2048x5 u16, `yxc` to `cyx`",
       checked_microseconds(device, "identity", Input(DWELL_U16, "yxc", {2048, 2048, 5}), "cyx")},
      {"`cyx` to `cyx`", checked_microseconds(device, "identity", Input(DWELL_U16, "cyx", {5, 2048, 2048}))});
}

void bench_axes() {
  const Device device = open_device();
  const Device cpu("cpu");
  print_heading("Along axes", device,
                "The device's time in us for 4096x4096, or along z for 16 slices of 1024x1024. The share is of the "
                "bandwidth of a copy of that input, and counts one read of the input and one write of the result.");
  std::vector<std::string> texts{"identity"};
  for (const char* measure : {"sum", "maximum", "argmax"}) {
    for (const char* axis : {"x", "y", "z"}) texts.push_back(std::string(measure) + "(axis=" + axis + ")");
  }
  for (const char* size :
       {"1, 1", "4, 300", "1, 4096", "4096, 1", "100, 100", "1001, 1001", "2560, 2560", "6000, 6000"})
    texts.push_back(std::string("resize(") + size + ", method=area)");
  std::vector<std::string> cells(texts.size());
  for (const int32_t type : {DWELL_U8, DWELL_U16, DWELL_F32}) {
    const Input image(type, "yx", {kLargeSide, kLargeSide});
    const Input volume(type, "zyx", {16, kLargeSide / 4, kLargeSide / 4});
    double copy_rate = 0;
    for (size_t row = 0; row < texts.size(); ++row) {
      const Input& input = texts[row].ends_with("z)") ? volume : image;
      const Bytes expected = ArrayJob(cpu, texts[row], input).process();
      const double microseconds = ArrayJob(device, texts[row], input).microseconds(expected);
      const double rate = static_cast<double>(input.bytes.size() + expected.size()) / microseconds;
      if (row == 0) copy_rate = rate;
      std::array<char, 64> cell{};
      std::snprintf(cell.data(), cell.size(), " %.1f / %.0f%% |", microseconds, 100 * rate / copy_rate);
      cells[row] += cell.data();
    }
  }
  std::puts("| Pipeline | u8 | u16 | f32 |\n|---|--:|--:|--:|");
  for (size_t row = 0; row < texts.size(); ++row) std::printf("| `%s` |%s\n", texts[row].c_str(), cells[row].c_str());
}

}  // namespace dwell::bench
