#include "runtime/link.h"

#include "base/platform.h"

namespace dwell::runtime {
namespace {

constexpr int kMostThreads = 12;  // these many fill the bus
constexpr int kPieceBytes = 2 << 20;

}  // namespace

Link::Link(backend::Device& device)
    : device_(device),
      allowed_threads_(Workers::allowed_threads()),
      threads_(std::min(allowed_threads_, kMostThreads)),
      piece_bytes_(platform::number_setting("DWELL_PIECE_BYTES", 64, 1 << 28).value_or(kPieceBytes)) {}

CopyQueues& Link::queues() {
  if (!queues_) queues_.emplace(device_);
  return *queues_;
}

std::span<const std::unique_ptr<backend::Event>> Link::events(size_t count) {
  while (events_.size() < count) events_.push_back(device_.make_event(backend::Event::Use::kOrdering));
  return std::span(events_).first(count);
}

}  // namespace dwell::runtime
