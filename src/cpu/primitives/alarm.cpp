#include <atomic>
#include <cstring>

#include "cpu/procedure.h"

namespace dwell::cpu {
namespace {

class AlarmProcedure final : public Procedure {
 public:
  [[nodiscard]] std::string strategy() const override { return "one thread looks for a flag"; }

  void run(const Team& /*team*/, const backend::Launch& launch) const override {
    if (launch.region.empty()) return;
    const backend::View flags = launch.inputs[0].part(launch.region);
    for (int64_t y = 0; y < flags.shape.size.height; ++y) {
      const std::byte* row = flags.row(y);
      if (row[0] == std::byte{0} && std::memcmp(row, row + 1, flags.shape.size.width - 1) == 0) continue;
      std::atomic_ref(*reinterpret_cast<uint32_t*>(launch.report)).store(1, std::memory_order_relaxed);
      return;
    }
  }
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Alarm& /*method*/, const plan::PrimitiveStep& /*step*/) {
  return std::make_unique<AlarmProcedure>();
}

}  // namespace dwell::cpu
