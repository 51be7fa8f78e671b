// A user's compiled kernel, which a handle, its clones and pipelines share. Any thread may call it.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "runtime/context.h"
#include "runtime/user/signature.h"

namespace dwell::runtime {

class KernelCode {
 public:
  using Make = std::function<std::unique_ptr<backend::UserKernel>(backend::Interop&)>;

  KernelCode(std::shared_ptr<Context> context, const Make& make);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] const backend::UserKernel& kernel() const { return *kernel_; }

  // See grid.h. The search can take longer than a launch, so the last answer is kept.
  [[nodiscard]] backend::Grid grid_for(const backend::Extent& extent) const;

  void set_variable(const std::string& name, const void* host, int64_t bytes) const;

  // It needs the context's order().
  void launch(const backend::Grid& grid, std::span<KernelArgument> arguments) const;

 private:
  std::shared_ptr<Context> context_;
  std::unique_ptr<backend::UserKernel> kernel_;
  mutable std::mutex mutex_;
  mutable std::optional<std::pair<backend::Extent, backend::Grid>> last_;
};

}  // namespace dwell::runtime
