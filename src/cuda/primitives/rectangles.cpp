// Measuring and drawing the rectangles of a table. Their kernels are in device/rectangles.cuh.
#include <fmt/core.h>

#include "backend/raster.h"
#include "cuda/device/rectangles_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

class RectangleMeasurer final : public Procedure {
 public:
  explicit RectangleMeasurer(SampleType type) : type_(type) {}

  [[nodiscard]] std::string strategy() const override { return "a block for each rectangle"; }

  [[nodiscard]] std::vector<std::string> sources() const override {
    return {
        kernel_source("rectangles.cuh", "MeasuredRectangles", fmt::format("measure_rectangles<{}>", info(type_).name))};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    const device::MeasuredRectangles job{backend::job_of(ir::Rectangles{ir::Rectangles::Task::kMeasure}, launch)};
    launcher.launch(0, job.places.height, job, device::kBlockThreads * sizeof(rectangles::Columns<double, 1>));
  }

 private:
  SampleType type_;
};

class RectangleDrawer final : public Procedure {
 public:
  [[nodiscard]] int launches(Size /*input*/, Size /*result*/) const override { return 2; }
  [[nodiscard]] std::string strategy() const override { return "a block for each rectangle"; }

  [[nodiscard]] std::vector<std::string> sources() const override {
    return {kernel_source("rectangles.cuh", "DrawnRectangles", "clear_drawing"),
            kernel_source("rectangles.cuh", "DrawnRectangles", "draw_rectangles")};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    constexpr int kBlocksPerMultiprocessor = 16;
    const device::DrawnRectangles job{backend::job_of(ir::Rectangles{ir::Rectangles::Task::kDraw}, launch)};
    launcher.launch(0, std::min(launch.size.height, launcher.share_of(kBlocksPerMultiprocessor)), job);
    launcher.launch(1, job.places.height, job);
  }
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Rectangles& method, const plan::PrimitiveStep& step) {
  if (method.task == ir::Rectangles::Task::kDraw) return std::make_unique<RectangleDrawer>();
  return std::make_unique<RectangleMeasurer>(step.input_formats.front().type);
}

}  // namespace dwell::cuda
