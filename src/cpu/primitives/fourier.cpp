#include "backend/sweeps.h"
#include "cpu/primitives/fourier_routines.h"
#include "cpu/procedure.h"

namespace dwell::cpu {
namespace {

class FourierProcedure final : public Procedure {
 public:
  FourierProcedure(const ir::Fourier& method, SampleType type) : method_(method), type_(type), shape_(method_, type) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    int64_t scratch = 0;
    for (const fourier::Sweep& sweep : shape_.all()) {
      const SweepRoutine routine = find_sweep_routine(*instruction_set, sweep, type_);
      const int64_t threads = std::min<int64_t>(most_threads, fourier::group_count(sweep, routine.lines));
      scratch = std::max(scratch, threads * routine.scratch_bytes);
    }
    return shape_.workspace_bytes() + scratch;
  }

  [[nodiscard]] std::string strategy() const override {
    return "a line in each lane, by transforms of length " + shape_.lengths();
  }

  void run(const Team& team, const backend::Launch& launch) const override {
    constexpr double kOperations = 16;  // a guess, for each element
    const backend::Sweeps sweeps(method_, type_, &launch);
    auto* const scratch = reinterpret_cast<std::byte*>(launch.workspace + sweeps.workspace_bytes());
    for (std::span left = sweeps.all(); !left.empty();) {
      const fourier::Sweep& sweep = left.front();
      const std::span together = left.first(sweep.goes_on ? 2 : 1);
      left = left.subspan(together.size());
      const SweepRoutine routine = find_sweep_routine(*instruction_set, sweep, type_);
      const int64_t groups = fourier::group_count(sweep, routine.lines);
      const Team own{team.workers, static_cast<int>(std::min<int64_t>(team.threads, groups))};
      const auto task = [&](int64_t group, int worker) {
        routine.run(together, group, scratch + worker * routine.scratch_bytes);
      };
      own.run(groups, kOperations * static_cast<double>(groups * routine.lines * sweep.length), std::ref(task));
    }
  }

 private:
  ir::Fourier method_;
  SampleType type_;
  backend::Sweeps shape_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Fourier& method, const plan::PrimitiveStep& step) {
  return std::make_unique<FourierProcedure>(method, step.result_format.type);
}

}  // namespace dwell::cpu
