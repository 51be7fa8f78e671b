// The GPU's code for primitives. The host's side of each is in the file of its name in primitives/.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cuda/device/layout.h"
#include "cuda/queue.h"

namespace dwell::cuda {

// A kernel of one struct, dwell::device::`arguments`, that calls `function` of that namespace with it. `header` is in
// device/. The kernel follows the one before it, as a pass does.
std::string kernel_source(std::string_view header, std::string_view arguments, std::string_view function,
                          int threads = device::kBlockThreads);

class Procedure : public backend::Procedure {
 public:
  // What one call of a procedure may do.
  class Launcher {
   public:
    Launcher(const Procedure& procedure, Queue& queue, std::string_view name)
        : procedure_(procedure), queue_(queue), name_(name) {}

    // `kernel` is a place in sources(), and `arguments` is the struct that it takes.
    template <class Arguments>
    void launch(size_t kernel, int64_t blocks, Arguments arguments, int shared_bytes = 0,
                int threads = device::kBlockThreads) const {
      queue_.launch_packed(procedure_.functions[kernel], name_, {{blocks, 1, 1}, {threads, 1, 1}, shared_bytes},
                           &arguments, sizeof arguments, procedure_.starts_early);
    }

    void clear(uint64_t address, int64_t bytes) const { queue_.clear(address, bytes); }
    [[nodiscard]] int multiprocessors() const { return procedure_.multiprocessors; }

   private:
    const Procedure& procedure_;
    Queue& queue_;
    std::string_view name_;
  };

  virtual void run(const Launcher& launcher, const backend::Launch& launch) const = 0;

  // These are set when it is compiled.
  std::vector<FunctionHandle> functions;  // for each of sources()
  int multiprocessors = 0;
  bool starts_early = false;
};

std::unique_ptr<Procedure> make_procedure(const ir::Resample& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Reduce& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Regions& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Denoise& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Chords& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Alarm& method, const plan::PrimitiveStep& step);
std::unique_ptr<Procedure> make_procedure(const ir::Reorder& method, const plan::PrimitiveStep& step);

}  // namespace dwell::cuda
