// Histograms, percentiles and levels. Their kernels are in device/counting.cuh.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cuda/device/measure_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

using device::kCountThreads;
using Kind = ir::Reduce::Kind;

// Each block clears its counters and hands them over, so there are only as many as keep memory busy.
constexpr int kCountingBlocksPerMultiprocessor = 2;

// For block_sum of any of the kernels' types.
constexpr int kSumBytes = kCountThreads / device::kWarp * sizeof(measure::Pair<measure::Mass>);

device::Sequence as_sequence(const backend::Launch& launch, size_t input, int64_t depth) {
  const backend::View& view = launch.inputs[input];
  const backend::Slice& step = launch.steps[input];
  const uint64_t starts = view.address | step.t | step.z | step.c;
  const Size size = view.shape.size;
  const bool contiguous = view.contiguous() && (depth == 1 || step.z == view.shape.row_bytes() * size.height);
  const bool whole_rows =
      view.strides.y % device::kVectorBytes == 0 && view.shape.row_bytes() % device::kVectorBytes == 0;
  return {as_argument(view), step.z, static_cast<unsigned>(size.width * size.height * depth), contiguous,
          starts % device::kVectorBytes == 0 && (contiguous || whole_rows)};
}

// How many blocks give each thread one batch.
int64_t blocks_for_batches(int64_t pixels, int bytes) {
  return divide_up(pixels, int64_t{kCountThreads} * device::group_pixels(bytes) * device::batch_groups(bytes));
}

device::WholeBins as_whole_bins(const measure::Bins& bins) {
  constexpr double kFarthest = 1 << 24;
  const int shift = std::ilogb(bins.step);
  const bool fits = bins.low == std::floor(bins.low) && bins.low >= -kFarthest && bins.high <= kFarthest &&
                    shift >= 0 && bins.high == bins.low + std::ldexp(bins.count, shift) &&
                    bins.step == std::ldexp(1, shift);
  if (!fits) return {0, 0, -1};
  return {static_cast<int>(bins.low), bins.count << shift, shift};
}

class Counting final : public Procedure {
 public:
  Counting(const ir::Reduce& method, PixelFormat input, SampleType result)
      : kind_(method.kind),
        rule_(method.level_rule()),
        bins_(kind_ == Kind::kPercentile ? device::kDigits : method.bins),
        depth_(method.depth),
        masked_(method.masked),
        input_(input),
        result_(result) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    return static_cast<int64_t>(sizeof(device::Progress) + sizeof(unsigned) * counters());
  }

  [[nodiscard]] int launches(Size /*input*/, Size /*result*/) const override {
    return 1 + reads() + (finishing_blocks() > 0 ? 1 : 0);
  }

  [[nodiscard]] std::string strategy() const override {
    return fmt::format("{}, counted {}", reads() == 1 ? "one read" : fmt::format("{} reads", reads()),
                       copies() > 0 ? "in shared memory" : "in shared memory as far as it has room");
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const char* name =
        rule_ >= 0 ? "Level" : std::array{"Histogram", "Percentile", "Otsu"}.at(static_cast<size_t>(kind_));
    const std::string function = fmt::format("{}<{}, {}, {}, {}, {}>::run", name, info(input_.type).name,
                                             input_.channels, bins_, masked_, info(result_).name);
    return {kernel_source("counting.cuh", "CountArguments", function, kCountThreads)};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    device::CountArguments arguments = arguments_for(launch);
    const int64_t blocks = std::min(blocks_for_batches(arguments.input.pixels, input_.bytes()),
                                    launcher.share_of(kCountingBlocksPerMultiprocessor));
    const int words = copies() > 0 ? copies() * block_counters() : device::kSharedCounters;
    launcher.clear_workspace();
    for (int digit = reads() - 1; digit >= 0; --digit) {
      arguments.shift = digit * device::kDigitBits;
      launcher.launch(0, blocks, arguments, std::max(words * int{sizeof(unsigned)}, kSumBytes), kCountThreads);
    }
    arguments.finishes = true;
    if (finishing_blocks() > 0) launcher.launch(0, finishing_blocks(), arguments, kSumBytes, kCountThreads);
  }

 private:
  [[nodiscard]] int counters() const { return bins_ * input_.channels; }

  [[nodiscard]] int block_counters() const {
    return device::block_counters(info(input_.type).bytes, input_.channels, bins_);
  }
  [[nodiscard]] int copies() const { return device::counter_copies(block_counters()); }

  [[nodiscard]] int reads() const {
    return kind_ == Kind::kPercentile ? 8 * info(input_.type).bytes / device::kDigitBits : 1;
  }

  [[nodiscard]] int finishing_blocks() const {
    if (rule_ >= 0) return input_.channels;
    if (counters() <= device::kSharedCounters) return 0;
    return divide_up(counters(), kind_ == Kind::kOtsu ? device::kSectionBins : kCountThreads);
  }

  [[nodiscard]] device::CountArguments arguments_for(const backend::Launch& launch) const {
    device::CountArguments arguments{};
    arguments.input = as_sequence(launch, 0, depth_);
    if (masked_) arguments.mask = as_sequence(launch, launch.inputs.size() - 1, depth_);
    arguments.progress = reinterpret_cast<device::Progress*>(launch.workspace);
    arguments.counts = reinterpret_cast<unsigned*>(launch.workspace + sizeof(device::Progress));
    arguments.result = reinterpret_cast<void*>(launch.outputs[0].address);
    if (launch.inputs.size() > 1) arguments.extremes = reinterpret_cast<const void*>(launch.inputs[1].address);
    if (rule_ >= 0) arguments.rule = static_cast<measure::LevelRule>(rule_);
    if (kind_ == Kind::kPercentile) arguments.share = launch.uniforms[0];
    if (kind_ == Kind::kHistogram) {
      arguments.bins = measure::Bins::between(launch.uniforms[0], launch.uniforms[1], bins_);
      arguments.whole_bins = as_whole_bins(arguments.bins);
    }
    return arguments;
  }

  Kind kind_;
  int rule_;
  int bins_;
  int64_t depth_;
  bool masked_;
  PixelFormat input_;
  SampleType result_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Reduce& method, const plan::PrimitiveStep& step) {
  return std::make_unique<Counting>(method, step.input_formats.front(), step.result_format.type);
}

}  // namespace dwell::cuda
