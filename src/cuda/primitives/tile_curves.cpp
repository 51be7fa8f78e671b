// The curves of an image's tiles. Their kernels are in device/tile_curves.cuh.
#include <fmt/core.h>

#include "backend/raster.h"
#include "cuda/device/tile_curves_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

class CurveMaker final : public Procedure {
 public:
  CurveMaker(const ir::TileCurves& method, PixelFormat format) : method_(method), format_(format) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size result) const override {
    return result.width * result.height * format_.channels * int64_t{sizeof(unsigned)};
  }
  [[nodiscard]] int launches(Size /*input*/, Size /*result*/) const override { return 3; }
  [[nodiscard]] std::string strategy() const override { return "a histogram for each tile, and then a scan of each"; }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const auto source = [this](std::string_view function) {
      return kernel_source("tile_curves.cuh", "CurveArguments",
                           fmt::format("{}<{}>", function, info(format_.type).name), device::kCurveThreads);
    };
    return {source("count_tiles"), source("cumulate_tiles")};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    constexpr int kBlocksPerMultiprocessor = 8;
    constexpr int kTableBytes = device::kCurveWarps * device::kCurveThreads * sizeof(unsigned);
    const int64_t count = (launch.size.width >> 8 * info(format_.type).bytes) * launch.size.height * format_.channels;
    const int64_t bands = std::clamp<int64_t>(launcher.share_of(kBlocksPerMultiprocessor) / count, 1,
                                              divide_up<int64_t>(method_.tile.height, device::kCurveWarps));
    const device::CurveArguments arguments{backend::job_of(method_, launch),
                                           reinterpret_cast<unsigned*>(launch.workspace), static_cast<int>(bands)};
    launcher.clear_workspace();
    launcher.launch(0, count * bands, arguments, kTableBytes, device::kCurveThreads);
    launcher.launch(1, count, arguments, device::kCurveWarps * sizeof(unsigned), device::kCurveThreads);
  }

 private:
  ir::TileCurves method_;
  PixelFormat format_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::TileCurves& method, const plan::PrimitiveStep& step) {
  return std::make_unique<CurveMaker>(method, step.result_format);
}

}  // namespace dwell::cuda
