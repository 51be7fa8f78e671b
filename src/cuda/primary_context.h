// A GPU's primary context, which dwell shares with the CUDA runtime, and what is made in it.
#pragma once

#include <memory>
#include <utility>

#include "cuda/driver.h"

namespace dwell::cuda {

class PrimaryContext {
 public:
  PrimaryContext(std::shared_ptr<const Driver> driver, int device)
      : driver_(std::move(driver)), device_(device), health_(driver_->health(device)) {
    health_.require_alive();
    check(driver_->context_retain.function(&handle_, device), driver_->context_retain.name);
  }
  ~PrimaryContext() {
    health_.finished(this, UINT64_MAX);
    driver_->context_release.function(device_);
  }
  PrimaryContext(const PrimaryContext&) = delete;
  PrimaryContext& operator=(const PrimaryContext&) = delete;

  [[nodiscard]] const Driver& driver() const { return *driver_; }
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] Health& health() const { return health_; }

  // Calls the driver with this context current, and leaves the thread's own as it was.
  template <class... Parameters, class... Arguments>
  Result attempt(Entry<Parameters...> Driver::*entry, Arguments... arguments) const noexcept {
    const Result pushed = driver_->context_push.function(handle_);
    return pushed != kSuccess ? pushed : call_and_pop(entry, arguments...);
  }

  // The same, but it throws unless the call succeeds.
  template <class... Parameters, class... Arguments>
  void call(Entry<Parameters...> Driver::*entry, Arguments... arguments) const {
    check(driver_->context_push.function(handle_), driver_->context_push.name);
    check(call_and_pop(entry, arguments...), (driver().*entry).name);
  }

  void check(Result result, const char* name) const {
    if (result == kSuccess) return;
    if (is_sticky(result)) health_.lose(std::string(name) + " gave " + driver_->explain(result));
    health_.require_alive();
    driver_->check(result, name);
  }

 private:
  template <class... Parameters, class... Arguments>
  Result call_and_pop(Entry<Parameters...> Driver::*entry, Arguments... arguments) const noexcept {
    const Result result = (driver().*entry).function(arguments...);
    ContextHandle popped = nullptr;
    driver_->context_pop.function(&popped);
    return result;
  }

  std::shared_ptr<const Driver> driver_;
  int device_;
  Health& health_;
  ContextHandle handle_ = nullptr;
};

// A driver resource. Giving it back cannot fail for the caller: after a fault there is nothing left to give.
template <class Handle, Entry<Handle> Driver::*kDestroy>
class Owned {
 public:
  // `create` writes the handle to its first argument.
  template <class... Parameters, class... Arguments>
  Owned(const PrimaryContext& context, Entry<Handle*, Parameters...> Driver::*create, Arguments... arguments)
      : context_(context) {
    context.call(create, &handle_, arguments...);
  }
  Owned(const PrimaryContext& context, Handle adopted) : context_(context), handle_(adopted) {}
  ~Owned() { context_.attempt(kDestroy, handle_); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;

  [[nodiscard]] Handle get() const { return handle_; }

 private:
  const PrimaryContext& context_;
  Handle handle_{};
};

}  // namespace dwell::cuda
