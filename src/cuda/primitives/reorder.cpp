#include <fmt/core.h>

#include <bit>

#include "backend/moves.h"
#include "backend/transfer.h"
#include "cuda/device/reorder_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

class ReorderProcedure final : public Procedure {
 public:
  ReorderProcedure(const ir::Reorder& method, SampleType type) : method_(method), sample_bytes_(info(type).bytes) {}

  [[nodiscard]] std::string strategy() const override {
    return fmt::format("each block moves a tile of {} samples", device::kReorderTile);
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    constexpr std::array kWords{"char", "short", "int", "long long"};
    return {kernel_source("reorder.cuh", "ReorderArguments",
                          fmt::format("reorder<unsigned {}>", kWords[std::countr_zero(sample_bytes_)]))};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    for (const auto& [from, to] : backend::copies_of(method_, launch)) copy(launcher, from, to);
  }

 private:
  static void copy(const Launcher& launcher, const backend::View& from, const backend::View& to) {
    const backend::Transfer::Loops loops = backend::Transfer(from, to).loops_for_tiles();
    const auto tile = backend::Transfer::tile_of(loops, device::kReorderTile);
    device::ReorderArguments arguments{};
    arguments.from = reinterpret_cast<const unsigned char*>(from.address);
    arguments.to = reinterpret_cast<unsigned char*>(to.address);
    int64_t blocks = 1;
    for (size_t i = 0; i < loops.size(); ++i) {
      arguments.counts[i] = loops[i].count;
      arguments.from_strides[i] = loops[i].from;
      arguments.to_strides[i] = loops[i].to;
      if (i < tile.size()) {
        arguments.tile[i] = static_cast<unsigned>(tile[i]);
        arguments.tiles[i] = divide_up(loops[i].count, tile[i]);
      }
      blocks *= i < tile.size() ? arguments.tiles[i] : loops[i].count;
    }
    for (; arguments.first_block < blocks; arguments.first_block += INT32_MAX)
      launcher.launch(0, std::min<int64_t>(blocks - arguments.first_block, INT32_MAX), arguments);
  }

  ir::Reorder method_;
  unsigned sample_bytes_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Reorder& method, const plan::PrimitiveStep& step) {
  return std::make_unique<ReorderProcedure>(method, step.result_format.type);
}

}  // namespace dwell::cuda
