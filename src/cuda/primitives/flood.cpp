#include <fmt/core.h>

#include "backend/volumes.h"
#include "cuda/device/flood_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

template <bool kDeep>
voxels::Extents flood_tiles(const PerAxis& extents) {
  using Tile = device::FloodTile<kDeep>;
  return backend::extents_of({extents.t, divide_up<int64_t>(extents.z, Tile::kDepth),
                              divide_up<int64_t>(extents.y, Tile::kHeight), divide_up<int64_t>(extents.x, Tile::kWidth),
                              1});
}

class FloodProcedure final : public Procedure {
 public:
  explicit FloodProcedure(const ir::Flood& method)
      : method_(method),
        pixels_(backend::extents_of(method.extents).count()),
        tiles_(method.deep ? flood_tiles<true>(method.extents) : flood_tiles<false>(method.extents)) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    return 2 * pixels_ * int64_t{sizeof(flood::Cost)} + int64_t{sizeof(Counters)} +
           2 * int64_t{sizeof(unsigned)} * tiles_.count();
  }

  [[nodiscard]] int launches(Size /*input*/, Size /*result*/) const override { return has_labels() ? 4 : 3; }
  [[nodiscard]] std::string strategy() const override { return "tiles from a queue, until no cost falls"; }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const auto source = [this](std::string_view function) {
      return kernel_source("flood.cuh", "FloodArguments", fmt::format("flooding::{}", function), device::kFloodThreads);
    };
    std::vector all{source("start"), source(fmt::format("relax<{}, {}>", method_.deep, method_.rank))};
    if (has_labels()) all.push_back(source("point_downhill"));
    all.push_back(source(has_labels() ? "paint_labels" : "finish"));
    return all;
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    constexpr size_t kRelax = 1;
    constexpr int kResidentBlocks = 4;
    auto* const costs = reinterpret_cast<flood::Cost*>(launch.workspace);
    auto* const counters = reinterpret_cast<Counters*>(costs + 2 * pixels_);
    auto* const slots = reinterpret_cast<unsigned*>(counters + 1);
    const device::FloodArguments arguments{
        backend::job_of(method_, launch), costs, costs + pixels_, tiles_, {counters, slots, slots + tiles_.count()}};
    const int tile_bytes = method_.deep ? sizeof(device::FloodTile<true>) : sizeof(device::FloodTile<false>);
    for (size_t kernel = 0; kernel < functions.size(); ++kernel) {
      const int64_t blocks = kernel == kRelax ? std::min<int64_t>(tiles_.count(), launcher.share_of(kResidentBlocks))
                                              : divide_up<int64_t>(pixels_, device::kFloodThreads);
      launcher.launch(kernel, blocks, arguments, kernel == kRelax ? tile_bytes : 0, device::kFloodThreads);
    }
  }

 private:
  using Counters = device::TileQueue::Counters;

  [[nodiscard]] bool has_labels() const { return method_.task == flood::Task::kWatershed; }

  ir::Flood method_;
  int64_t pixels_;
  voxels::Extents tiles_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Flood& method, const plan::PrimitiveStep& /*step*/) {
  return std::make_unique<FloodProcedure>(method);
}

}  // namespace dwell::cuda
