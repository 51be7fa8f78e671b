// The GPU's code for primitives. The host's side of each is in the file of its name in primitives/.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cuda/device/layout.h"
#include "cuda/queue.h"

namespace dwell::cuda {

class Procedure : public backend::Procedure {
 public:
  // What one call of a procedure may do.
  class Launcher {
   public:
    // The stack fits one grid.
    Launcher(const Procedure& procedure, Queue& queue, const backend::Launch& launch);

    // `kernel` is a place in sources(), and `arguments` is the struct that it takes. It gets `blocks` for each slice.
    template <class Arguments>
    void launch(size_t kernel, int64_t blocks, const Arguments& arguments, int shared_bytes = 0,
                int threads = device::kBlockThreads) const {
      device::Stacked<Arguments> all{arguments, slices_};
      queue_.launch_packed(procedure_.functions[kernel], launch_.name,
                           {{blocks, blocks_[1], blocks_[2]}, {threads, 1, 1}, shared_bytes}, &all,
                           procedure_.stacked ? sizeof all : sizeof all.first, procedure_.starts_early);
    }

    void clear_workspace() const;

    // One slice's part of the blocks or warps that keep the whole device busy.
    [[nodiscard]] int64_t share_of(int64_t per_multiprocessor) const;

   private:
    const Procedure& procedure_;
    Queue& queue_;
    const backend::Launch& launch_;
    device::SliceSteps slices_{};
    backend::Extent blocks_{};
  };

  // It is written for the first slice, and the launcher does the same for the others.
  virtual void run(const Launcher& launcher, const backend::Launch& launch) const = 0;

  // That takes one call of `run`, unless a grid or the workspace has no room for all the slices.
  void run_on_stack(Queue& queue, const backend::Launch& whole) const;

  [[nodiscard]] int64_t slices_at_once(Size input, Size result, int64_t slices) const final;

  // This is set when it is chosen. A lone slice has kernels of its own, since pointers that are parameters take no
  // registers: moving them cost a resize a quarter of its resident blocks.
  bool stacked = false;

  // Whether its blocks may have all the shared memory that the GPU gives on request. That too is set when it is chosen.
  [[nodiscard]] virtual bool wants_shared_memory() const { return false; }
  int most_shared_bytes = 0;

  // These are set when it is compiled.
  std::vector<FunctionHandle> functions;  // for each of sources()
  int multiprocessors = 0;
  bool starts_early = false;

 protected:
  // A kernel that calls `function` with its struct, `arguments`, moved to the block's slice; `first` is that of the
  // first slice. Both are of dwell::device, and `header` is in device/. The kernel follows the one before it, as a pass
  // does. `least_blocks` of it are to fit a multiprocessor, which bounds its registers.
  [[nodiscard]] std::string kernel_source(std::string_view header, std::string_view arguments,
                                          std::string_view function, int threads = device::kBlockThreads,
                                          int least_blocks = 0) const;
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

}  // namespace dwell::cuda
