#include "backend/moves.h"
#include "backend/transfer.h"
#include "cpu/procedure.h"

namespace dwell::cpu {
namespace {

class ReorderProcedure final : public Procedure {
 public:
  explicit ReorderProcedure(const ir::Reorder& method) : method_(method) {}

  [[nodiscard]] std::string strategy() const override { return "threads move tiles that fit the cache"; }

  void run(const Team& team, const backend::Launch& launch) const override {
    constexpr int64_t kPartBytes = 256 << 10;
    for (const auto& [from, to] : backend::copies_of(method_, launch)) {
      const int64_t bytes = from.shape.bytes();
      const backend::TransferParts parts(from, to, bytes / kPartBytes);
      team.run(parts.count(), static_cast<double>(bytes),
               [&](int64_t part, int /*worker*/) { parts[part].copy_on_host(); });
    }
  }

 private:
  ir::Reorder method_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Reorder& method, const plan::PrimitiveStep& /*step*/) {
  return std::make_unique<ReorderProcedure>(method);
}

}  // namespace dwell::cpu
