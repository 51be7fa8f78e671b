#include "runtime/context.h"

#include <utility>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/platform.h"
#include "runtime/pacing.h"

namespace dwell::runtime {
namespace {

// Rows start on a boundary that suits the widest loads, unless padding would dwarf them.
int64_t padded_stride(const Shape& shape) {
  constexpr int64_t kAlignment = 64;
  return shape.row_bytes() < kAlignment ? shape.row_bytes() : round_up(shape.row_bytes(), kAlignment);
}

int64_t padded_bytes(const Shape& shape) {
  const int64_t stride = padded_stride(shape);
  return shape.size.height > kBeyondAnyDevice / stride ? kBeyondAnyDevice
                                                       : stride * (shape.size.height - 1) + shape.row_bytes();
}

}  // namespace

Context::Context(std::unique_ptr<backend::Device> device, std::string reason, std::string fallback)
    : device_(std::move(device)),
      queue_(device_->make_queue()),
      guards_(device_->interop() != nullptr && platform::requested("DWELL_DEBUG") ? std::make_unique<Guards>(*queue_)
                                                                                  : nullptr),
      pool_(*device_, *queue_, backend::Space::kDevice, platform::enabled("DWELL_POOL"), guards_.get()),
      pinned_pool_(*device_, *queue_, backend::Space::kPinned, platform::enabled("DWELL_POOL")),
      link_(*device_),
      check_log_(*device_, *queue_),
      reason_(std::move(reason)),
      fallback_(std::move(fallback)),
      fuses_(platform::enabled("DWELL_FUSE")) {}

Context::~Context() { queue_->settle(); }

backend::Interop& Context::interop(std::string_view wanted) const {
  if (backend::Interop* found = device_->interop()) return *found;
  fail(DWELL_ERROR_NEEDS_GPU,
       "{} needs a GPU, but this context is on the CPU ({}); open \"cuda\", or write the filter with map, which runs "
       "on both",
       wanted, reason_);
}

void Context::synchronize() {
  const std::lock_guard lock(order_);
  queue_->record(*link_.events(1).front());  // an empty stream would not wait for the default one
  await_interruptibly(*link_.events(1).front());
  queue_->synchronize();
  if (guards_) guards_->check();
  check_log_.require_told();
}

void Context::await_backlog() {
  constexpr int64_t kFewLaunches = 8;  // a copy is better queued behind these at once
  if (device_->shares_host_memory() || !interrupt::has_check()) return;
  const std::lock_guard lock(order_);
  if (device_->counters.launches - launches_awaited_ > kFewLaunches) {
    queue_->record(*link_.events(1).front());
    await_interruptibly(*link_.events(1).front());
  }
  launches_awaited_ = device_->counters.launches;
}

Scratch::Scratch(Pool& pool, const backend::View& like)
    : block(pool.take(static_cast<int64_t>(like.end() - like.address))),
      view{block.address(), like.stride, like.shape} {}

Scratch::Scratch(Pool& pool, const Shape& shape, Layout layout)
    : block(pool.take(layout == kPacked ? shape.bytes() : padded_bytes(shape))),
      view{block.address(), layout == kPacked ? shape.row_bytes() : padded_stride(shape), shape} {}

}  // namespace dwell::runtime
