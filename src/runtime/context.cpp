#include "runtime/context.h"

#include <utility>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/platform.h"
#include "runtime/pacing.h"

namespace dwell::runtime {
namespace {

constexpr int64_t kRowAlignment = 64;

// Rows start on a boundary that suits the widest loads, unless padding would dwarf them.
int64_t padded_stride(const Shape& shape) {
  return shape.row_bytes() < kRowAlignment ? shape.row_bytes() : round_up(shape.row_bytes(), kRowAlignment);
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

backend::View Scratch::laid_out(const Shape& shape, Spacing spacing) {
  if (spacing == kPacked) return backend::View::packed(0, shape);
  const int planes = usual_layout(shape.format.channels) == Layout::kPlanes ? shape.format.channels : 1;
  const Shape slice{{shape.format.type, shape.format.channels / planes}, shape.size};
  backend::View view(0, spacing == kPadded ? padded_stride(slice) : slice.row_bytes(), slice);
  const int64_t slice_bytes = round_up(view.strides.y * shape.size.height, kRowAlignment);
  view.shape = shape;
  if (planes > 1) view.strides.c = slice_bytes;
  view.strides.z = slice_bytes * planes;
  view.strides.t = view.strides.z * shape.depth;
  return view;
}

Scratch::Scratch(Pool& pool, const backend::View& like)
    : block(pool.take(static_cast<int64_t>(like.end() - like.address))),
      view{block.address(), like.strides, like.shape} {}

Scratch::Scratch(Pool& pool, const Shape& shape, Spacing spacing) : Scratch(pool, laid_out(shape, spacing)) {}

}  // namespace dwell::runtime
