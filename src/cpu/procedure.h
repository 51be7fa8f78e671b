// The CPU's code for primitives. Each is in the file of its name in primitives/.
#pragma once

#include <algorithm>
#include <memory>

#include "backend/device.h"
#include "base/workers.h"
#include "cpu/routines.h"

namespace dwell::cpu {

// The threads that one call may use.
struct Team {
  Workers& workers;
  int threads;

  // Does tasks 0 to count - 1. `work` is theirs together, in samples times operations.
  void run(int64_t count, double work, const Workers::Task& task) const {
    workers.run_interruptibly(count, threads_for(work), work, task);
  }

  [[nodiscard]] int threads_for(double work) const {
    constexpr double kWorkPerThread = 1 << 19;  // less does not repay waking a thread
    return static_cast<int>(std::clamp<double>(work / kWorkPerThread, 1, threads));
  }
};

class Procedure : public backend::Procedure {
 public:
  // For one slice.
  virtual void run(const Team& team, const backend::Launch& launch) const = 0;

  // A thread takes whole slices if they are small, and enough to even out. Otherwise all threads share each.
  [[nodiscard]] int64_t slices_at_once(Size input, Size result, int64_t slices) const final {
    constexpr int64_t kLargest = 1 << 20;  // pixels
    constexpr int64_t kFewestEach = 4;
    const bool small = std::max(input.width * input.height, result.width * result.height) <= kLargest;
    return small && slices >= kFewestEach * most_threads ? most_threads : 1;
  }

  // These are set when it is chosen.
  const InstructionSet* instruction_set = nullptr;
  int most_threads = 1;  // of any team that runs it
};

std::unique_ptr<Procedure> make_procedure(const ir::Resample& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Reduce& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Regions& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Objects& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Denoise& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Chords& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Distance& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Flood& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Fourier& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::TileCurves& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Rectangles& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Reorder& method, const plan::PrimitiveStep& step);

}  // namespace dwell::cpu
