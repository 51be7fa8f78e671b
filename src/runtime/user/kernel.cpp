#include "runtime/user/kernel.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "runtime/user/grid.h"

namespace dwell::runtime {
namespace {

using backend::View;

// A kernel works out each stride that it is not given from the next axis in, as CUDA does for pitched memory.
void require_others_packed(const KernelParameter& pointer, const View& view, const std::vector<Kernel::Stride>& given) {
  const PerAxis extents = view.shape.extents();
  int64_t expected = info(view.shape.format.type).bytes;
  for (int place = view.shape.axes.rank(); place-- > 0;) {
    const Axis axis = view.shape.axes[place];
    if (std::ranges::find(given, axis, &Kernel::Stride::axis) != given.end()) {
      expected = view.strides[axis];
    } else if (extents[axis] > 1 && view.strides[axis] != expected) {
      const char* setter =
          axis == Axis::kY && given.empty() ? "dwell_kernel_set_strided" : "dwell_kernel_set_strided_array";
      fail(DWELL_ERROR_ARGUMENT, advice(", or use ", setter, " if the kernel takes that stride"),
           "buffer is a view of {} with a stride of {} bytes along {}, which {} would take for {}; copy it to a buffer",
           to_string(view.shape), view.strides[axis], letter(axis), pointer.title(), expected);
    }
    expected *= extents[axis];
  }
}

}  // namespace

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

Kernel::SetStride Kernel::stride_for(const KernelParameter& pointer, const View& view, Stride stride) const {
  const KernelParameter taker(code_->kernel(), stride.index, "stride_index");
  if (!taker.is_integer()) fail(DWELL_ERROR_TYPE, "{} cannot take a stride, which is an integer", taker.title());
  // An axis that the buffer lacks is outermost, and 1 long.
  const int64_t bytes =
      view.shape.axes.has(stride.axis) ? view.strides[stride.axis] : static_cast<int64_t>(view.end() - view.address);
  const int64_t unit = stride.in_bytes ? 1 : pointer.type().bytes;
  if (unit == 0 || bytes % unit != 0) {
    fail(DWELL_ERROR_ARGUMENT,
         "the stride of {} bytes along {} is no whole number of the elements of {}; pass it in bytes", bytes,
         letter(stride.axis), pointer.title());
  }
  return {stride.index, bytes, taker.number(bytes / unit)};
}

void Kernel::set_buffer(int64_t index, const Buffer& buffer, const std::vector<Stride>& strides) {
  if (&buffer.context() != &code_->context()) {
    fail(DWELL_ERROR_ARGUMENT, advice("; bring it over with ", "dwell_copy"),
         "buffer belongs to another context than the kernel");
  }
  const KernelParameter pointer = parameter(index);
  Argument argument{pointer.pointer_to(buffer.view()), buffer};
  for (const Stride& stride : strides) {
    if (std::ranges::count(strides, stride.index, &Stride::index) > 1)
      fail(DWELL_ERROR_ARGUMENT, "stride_indices has {} twice; each axis needs an argument of its own", stride.index);
    argument.strides.push_back(stride_for(pointer, buffer.view(), stride));
  }
  require_others_packed(pointer, buffer.view(), strides);
  const std::lock_guard lock(mutex_);
  for (const SetStride& stride : argument.strides) arguments_[stride.index] = {stride.value};
  arguments_[index] = std::move(argument);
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
    for (const SetStride& stride : argument.strides) {
      if (arguments_[stride.index].value == stride.value) continue;
      fail(DWELL_ERROR_ARGUMENT,
           "{} has a stride of {} bytes, but argument {} has since been given another; buffers that share a stride "
           "argument need equal strides",
           parameter(index).title(), stride.bytes, stride.index);
    }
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
    if (argument.buffer) argument.buffer->before_lending();
  }
  for (const auto& [original, copy] : copies) context.queue().copy(original, copy.view);
  code_->launch(grid, values);
}

}  // namespace dwell::runtime
