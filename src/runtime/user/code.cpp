#include "runtime/user/code.h"

#include <utility>

#include "base/error.h"
#include "base/trace.h"
#include "runtime/exchange.h"
#include "runtime/making_room.h"
#include "runtime/user/grid.h"
#include "runtime/user/races.h"

namespace dwell::runtime {

KernelCode::KernelCode(std::shared_ptr<Context> context, const Make& make)
    : context_(std::move(context)),
      kernel_(making_room(context_->pool(), [&] { return make(context_->interop("a CUDA kernel")); })) {}

backend::Grid KernelCode::grid_for(const backend::Extent& extent) const {
  const std::lock_guard lock(mutex_);
  if (!last_ || last_->first != extent) last_ = {extent, runtime::grid_for(*kernel_, extent)};
  return last_->second;
}

void KernelCode::set_variable(const std::string& name, const void* host, int64_t bytes) const {
  const std::optional<backend::View> variable = context_->interop().variable(*kernel_, name);
  if (!variable) {
    fail(DWELL_ERROR_ARGUMENT,
         "name is '{}', but the source of '{}' has no such __constant__ or __device__ variable; it must be at global "
         "scope, and not static",
         name, kernel_->name);
  }
  if (bytes != variable->strides.y)
    fail(DWELL_ERROR_SIZE, "host_bytes is {}, but '{}' has {}", bytes, name, variable->strides.y);
  const HostImage source(*context_, backend::View::of_host(host, bytes, variable->shape), "host");
  const std::lock_guard order(context_->order());
  Exchange(*context_, {{source, *variable}}, std::nullopt).run();
}

void KernelCode::launch(const backend::Grid& grid, std::span<KernelArgument> arguments) const {
  const Trace trace(kernel_->name.c_str());
  std::vector<void*> values;
  values.reserve(arguments.size());
  for (KernelArgument& argument : arguments) values.push_back(argument.value.data());
  Guards* guards = context_->guards();
  if (guards == nullptr) return context_->interop().launch(context_->queue(), *kernel_, grid, values);

  guards->check();
  const std::optional<std::string> race = find_race(*context_, *kernel_, grid, arguments, values);
  context_->interop().launch(context_->queue(), *kernel_, grid, values);
  guards->check(kernel_->name);
  if (race) fail(DWELL_ERROR_RACE, "{}", *race);
}

}  // namespace dwell::runtime
