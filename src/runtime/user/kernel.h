// A user's kernel with its arguments. Any thread may call it; calls take turns.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/buffer.h"
#include "runtime/user/code.h"

namespace dwell::runtime {

class Kernel {
 public:
  // An argument that takes a buffer's stride along an axis.
  struct Stride {
    Axis axis;
    int64_t index;
    bool in_bytes;  // or else in the pointer's elements
  };

  explicit Kernel(std::shared_ptr<const KernelCode> code);
  Kernel(const Kernel& other);  // a clone
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel() = default;

  [[nodiscard]] const std::shared_ptr<const KernelCode>& code() const { return code_; }
  [[nodiscard]] KernelParameter parameter(int64_t index) const { return {code_->kernel(), index}; }

  // `value` comes from parameter(index).
  void set(int64_t index, ArgumentBytes value);
  void set_buffer(int64_t index, const Buffer& buffer, const std::vector<Stride>& strides = {});

  void launch(const backend::Extent& extent);
  void launch_grid(const backend::Grid& grid);

 private:
  struct SetStride {
    int64_t index;
    int64_t bytes;
    ArgumentBytes value;  // what that argument has to hold
  };

  struct Argument {
    ArgumentBytes value;  // empty until it is set
    std::optional<Buffer> buffer{};
    std::vector<SetStride> strides{};
  };

  [[nodiscard]] std::vector<Argument> arguments() const;
  [[nodiscard]] SetStride stride_for(const KernelParameter& pointer, const backend::View& view, Stride stride) const;

  // These need mutex_.
  void check_arguments() const;
  [[nodiscard]] bool is_overwritten(size_t index) const;
  void queue(const backend::Grid& grid);

  std::shared_ptr<const KernelCode> code_;
  mutable std::mutex mutex_;  // before the context's order()
  std::vector<Argument> arguments_;
};

}  // namespace dwell::runtime
