#include "runtime/user/kernel.h"

#include <utility>

#include "base/error.h"
#include "runtime/user/grid.h"

namespace dwell::runtime {

using backend::View;

Kernel::Kernel(std::shared_ptr<const KernelCode> code)
    : code_(std::move(code)), arguments_(code_->kernel().parameters.size()) {}

Kernel::Kernel(const Kernel& other) : code_(other.code_), arguments_(other.arguments()) {}

std::vector<Kernel::Argument> Kernel::arguments() const {
  const std::lock_guard lock(mutex_);
  return arguments_;
}

void Kernel::set(int64_t index, ArgumentBytes value) {
  const std::lock_guard lock(mutex_);
  arguments_[index] = {std::move(value)};
}

void Kernel::set_buffer(int64_t index, const Buffer& buffer, std::optional<Stride> stride) {
  if (&buffer.context() != &code_->context()) {
    fail(DWELL_ERROR_ARGUMENT, "buffer belongs to another context than the kernel; bring it over with dwell_copy");
  }
  const KernelParameter pointer = parameter(index);
  const View& view = buffer.view();
  ArgumentBytes address = pointer.pointer_to(view);
  ArgumentBytes step;
  if (stride) {
    const KernelParameter taker(code_->kernel(), stride->index, "stride_index");
    if (!taker.is_integer()) fail(DWELL_ERROR_TYPE, "{} cannot take a stride, which is an integer", taker.title());
    const int64_t unit = stride->in_bytes ? 1 : pointer.type().bytes;
    if (unit == 0 || view.strides.y % unit != 0) {
      fail(DWELL_ERROR_ARGUMENT, "the stride of {} bytes is no whole number of the elements of {}; pass it in bytes",
           view.strides.y, pointer.title());
    }
    step = taker.number(view.strides.y / unit);
  } else if (!view.contiguous()) {
    fail(DWELL_ERROR_ARGUMENT,
         "buffer is a view with a stride of {} bytes for rows of {}, which {} would read as packed; use "
         "dwell_kernel_set_strided if the kernel takes a stride, or copy the view to a buffer",
         view.strides.y, view.shape.row_bytes(), pointer.title());
  }
  const std::lock_guard lock(mutex_);
  arguments_[index] = {std::move(address), buffer, stride ? stride->index : -1, step};
  if (stride) arguments_[stride->index] = {std::move(step)};
}

// Whether the kernel can write to what it reads through a const pointer. Two that it can both write are refused.
bool Kernel::is_overwritten(size_t index) const {
  const std::vector<backend::Parameter>& types = code_->kernel().parameters;
  for (size_t other = 0; other < arguments_.size(); ++other) {
    const std::optional<Buffer>& written = arguments_[other].buffer;
    if (other == index || !written || types[other].constant ||
        !written->view().overlaps(arguments_[index].buffer->view()))
      continue;
    if (types[index].constant) return true;
    fail(DWELL_ERROR_ARGUMENT,
         "arguments {} and {} of {} overlap, so the kernel could overwrite its own input; declare the input const, and "
         "it gets a copy, or use two buffers",
         index, other, signature_of(code_->kernel()));
  }
  return false;
}

void Kernel::check_arguments() const {
  for (int64_t index = 0; index < std::ssize(arguments_); ++index) {
    const Argument& argument = arguments_[index];
    if (argument.value.empty())
      fail(DWELL_ERROR_UNSET, "{} is not set; every argument must be, before a launch", parameter(index).title());
    if (argument.stride_index < 0 || arguments_[argument.stride_index].value == argument.stride) continue;
    fail(DWELL_ERROR_ARGUMENT,
         "{} has a stride of {} bytes, but argument {} has since been given another; buffers that share a stride "
         "argument need equal strides",
         parameter(index).title(), argument.buffer->view().strides.y, argument.stride_index);
  }
}

void Kernel::launch(const backend::Extent& extent) {
  const std::lock_guard lock(mutex_);
  check_arguments();
  queue(code_->grid_for(extent));
}

void Kernel::launch_grid(const backend::Grid& grid) {
  check_grid(code_->kernel(), grid);
  const std::lock_guard lock(mutex_);
  check_arguments();
  queue(grid);
}

void Kernel::queue(const backend::Grid& grid) {
  Context& context = code_->context();
  const std::lock_guard order(context.order());
  std::vector<KernelArgument> values;
  std::vector<std::pair<View, Scratch>> copies;
  values.reserve(arguments_.size());
  for (const Argument& argument : arguments_) {
    const KernelParameter about = parameter(std::ssize(values));
    if (!argument.buffer || !is_overwritten(values.size())) {
      values.push_back({argument.value, argument.buffer ? std::optional(argument.buffer->view()) : std::nullopt});
      continue;
    }
    const View& view = argument.buffer->view();
    const View copy = copies.emplace_back(view, Scratch(context.pool(), view)).second.view;
    values.push_back({about.pointer_to(copy), copy});
  }
  for (const Argument& argument : arguments_) {
    if (!argument.buffer) continue;
    argument.buffer->require_right();
    argument.buffer->before_reading();
  }
  for (const auto& [original, copy] : copies) context.queue().copy(original, copy.view);
  code_->launch(grid, values);
}

}  // namespace dwell::runtime
