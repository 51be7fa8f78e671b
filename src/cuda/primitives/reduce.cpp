// Folds. Their kernel is in device/fold.cuh.
#include "cuda/primitives/reduce.h"

#include <algorithm>

#include "base/error.h"

namespace dwell::cuda {
namespace {

using device::kFoldThreads;
using Kind = ir::Reduce::Kind;

// Of a fold in any order. They have enough loads in flight to keep memory busy, and registers allow them all at once.
constexpr int kBlocksPerMultiprocessor = 3;

constexpr int kSharedBytes = kFoldThreads / device::kWarp * measure::kLargestTotal;

std::string_view fold_name(Kind kind) {
  switch (kind) {
    case Kind::kMinimum: return "Minimum";
    case Kind::kMaximum: return "Maximum";
    case Kind::kExtremes: return "Extremes";
    case Kind::kSum: return "Sum";
    case Kind::kMean: return "Mean";
    case Kind::kDeviation: return "Deviation";
    case Kind::kCount: return "Count";
    case Kind::kCentroid: return "Centroid";
    default: bug("this measurement is no fold");
  }
}

class Folding final : public Procedure {
 public:
  Folding(Kind kind, PixelFormat input, SampleType result) : kind_(kind), input_(input), result_(result) {}

  [[nodiscard]] int64_t workspace_bytes(Size input, Size /*result*/) const override {
    return blocks_for(input, device::kRoundTotals) * input_.channels * measure::kLargestTotal;
  }

  [[nodiscard]] int launches(Size /*input*/, Size /*result*/) const override { return 2; }

  [[nodiscard]] std::string strategy() const override {
    return fmt::format("one read, added {}, and a launch that adds the blocks' totals",
                       is_ordered() ? "by a fixed tree" : "in any order");
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const std::string function = fmt::format("Folder<dwell::measure::{0}<{1}>, {1}, {2}, {3}>::run", fold_name(kind_),
                                             info(input_.type).name, input_.channels, info(result_).name);
    return {kernel_source("fold.cuh", "FoldArguments", function, kFoldThreads)};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    const backend::View& image = launch.inputs[0];
    const int64_t enough = std::min<int64_t>(launcher.share_of(kBlocksPerMultiprocessor), device::kRoundTotals);
    device::FoldArguments arguments{as_sequence(launch), reinterpret_cast<void*>(launch.workspace),
                                    reinterpret_cast<void*>(launch.outputs[0].address),
                                    static_cast<int>(blocks_for(image.shape.size, enough)), false};
    launcher.launch(0, arguments.blocks, arguments, kSharedBytes, kFoldThreads);
    arguments.finishes = true;
    launcher.launch(0, input_.channels, arguments, kSharedBytes, kFoldThreads);
  }

 private:
  // As the fold's kOrdered.
  [[nodiscard]] bool is_ordered() const {
    return !info(input_.type).integer &&
           (kind_ == Kind::kSum || kind_ == Kind::kMean || kind_ == Kind::kDeviation || kind_ == Kind::kCentroid);
  }

  // `enough` counts only where threads may take any pixels.
  [[nodiscard]] int64_t blocks_for(Size size, int64_t enough) const {
    if (!is_ordered()) return std::min(blocks_for_batches({input_, size}, kFoldThreads), enough);
    const int64_t runs = divide_up<int64_t>(size.width * size.height, measure::kTilePixels) * measure::kTileRuns;
    return divide_up(runs, int64_t{kFoldThreads} * device::group_pixels(input_.bytes()));
  }

  Kind kind_;
  PixelFormat input_;
  SampleType result_;
};

}  // namespace

device::Sequence as_sequence(const backend::Launch& launch) {
  const backend::View& view = launch.inputs[0];
  const backend::Slice& step = launch.steps[0];
  const uint64_t starts = view.address | step.t | step.z | step.c;
  const Size size = view.shape.size;
  const bool whole_rows =
      view.strides.y % device::kVectorBytes == 0 && view.shape.row_bytes() % device::kVectorBytes == 0;
  return {as_argument(view), static_cast<unsigned>(size.width * size.height), view.contiguous(),
          starts % device::kVectorBytes == 0 && (view.contiguous() || whole_rows)};
}

int64_t blocks_for_batches(const Shape& shape, int threads) {
  const int bytes = shape.format.bytes();
  return divide_up(shape.size.width * shape.size.height,
                   int64_t{threads} * device::group_pixels(bytes) * device::batch_groups(bytes));
}

std::unique_ptr<Procedure> make_procedure(const ir::Reduce& method, const plan::PrimitiveStep& step) {
  const PixelFormat input = step.input_formats.front();
  if (method.counts_bins()) return make_counting(method, input, step.result_format.type);
  return std::make_unique<Folding>(method.kind, input, step.result_format.type);
}

}  // namespace dwell::cuda
