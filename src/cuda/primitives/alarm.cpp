#include "cuda/device/alarm_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

class AlarmProcedure final : public Procedure {
 public:
  [[nodiscard]] std::string strategy() const override { return "each thread looks for a flag among 16"; }

  [[nodiscard]] std::vector<std::string> sources() const override {
    return {kernel_source("alarm.cuh", "AlarmArguments", "raise_alarm")};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    if (launch.region.empty()) return;
    const int64_t across = divide_up<int64_t>(launch.region.width(), sizeof(device::Flags));
    launcher.launch(0, divide_up<int64_t>(across * launch.region.height(), device::kBlockThreads),
                    device::AlarmArguments{.flags = as_argument(launch.inputs[0].part(launch.region)),
                                           .report = reinterpret_cast<unsigned*>(launch.report),
                                           .pieces_across = static_cast<int>(across)});
  }
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Alarm& /*method*/, const plan::PrimitiveStep& /*step*/) {
  return std::make_unique<AlarmProcedure>();
}

}  // namespace dwell::cuda
