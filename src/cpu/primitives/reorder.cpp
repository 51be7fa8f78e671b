#include "backend/transfer.h"
#include "cpu/procedure.h"

namespace dwell::cpu {
namespace {

class ReorderProcedure final : public Procedure {
 public:
  [[nodiscard]] std::string strategy() const override { return "threads move tiles that fit the cache"; }

  void run(const Team& team, const backend::Launch& launch) const override {
    constexpr int64_t kPartBytes = 256 << 10;
    const int64_t bytes = launch.inputs[0].shape.bytes();
    const backend::TransferParts parts(launch.inputs[0], launch.outputs[0], bytes / kPartBytes);
    team.run(parts.count(), static_cast<double>(bytes),
             [&](int64_t part, int /*worker*/) { parts[part].copy_on_host(); });
  }
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Reorder& /*method*/, const plan::PrimitiveStep& /*step*/) {
  return std::make_unique<ReorderProcedure>();
}

}  // namespace dwell::cpu
