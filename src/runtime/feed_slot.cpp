#include "runtime/feed_slot.h"

#include "backend/transfer.h"
#include "base/trace.h"

namespace dwell::runtime {
namespace {

using backend::View;

// Is done with the caller's memory when it returns or throws.
template <class Copy>
void copy_and_wait(backend::Queue& queue, backend::Event& event, const Copy& copy) {
  try {
    copy();
    queue.record(event);
    event.wait();
  } catch (...) {
    queue.settle();
    throw;
  }
}

}  // namespace

FeedSlot::Image::Image(Context& context, const Shape& shape)
    : device(context.pool(), shape, Scratch::kPacked),
      host(device.view),
      crossed(context.device().make_event(backend::Event::Use::kOrdering)) {
  if (!context.device().shares_host_memory())
    host.address = pinned.emplace(context.pinned_pool().take(shape.bytes())).address();
}

FeedSlot::FeedSlot(Context& context, CopyQueues& queues, const Shape& input, std::span<const Shape> outputs)
    : context_(context),
      queues_(queues),
      input_(context, input),
      computed_(context.device().make_event(backend::Event::Use::kOrdering)),
      last_(computed_.get()) {
  outputs_.reserve(outputs.size());
  for (const Shape& shape : outputs) device_outputs_.push_back(outputs_.emplace_back(context, shape).device.view);
}

void FeedSlot::reset() {
  input_.queued = false;
  for (Image& output : outputs_) output.queued = output.used = false;
}

void FeedSlot::fill(const HostImage& source) {
  const View& host = source.view;
  if (source.pinned() && backend::Transfer(host, input_.host).is_rows()) {
    const Trace trace("upload");
    copy_and_wait(*queues_.up, *input_.crossed,
                  [&] { queues_.up->upload(host, input_.device.view, context_.device().counters.bytes_uploaded); });
    input_.queued = true;
    return;
  }
  copy_on_host(host, input_.host, input_.pinned ? kStoresForBus : stores_for_caller(host.shape.bytes()),
               context_.link().workers(), context_.link().threads());
  context_.count_staging(host);
}

void FeedSlot::before_compute() {
  if (input_.queued) return;
  const Trace trace("upload");
  queues_.up->upload(input_.host, input_.device.view, context_.device().counters.bytes_uploaded);
  context_.queue().follow(*queues_.up, *input_.crossed);
}

void FeedSlot::after_compute() {
  context_.queue().record(*computed_);
  last_ = computed_.get();
  for (Image& output : outputs_) output.queued = false;
}

void FeedSlot::fetch(size_t output) {
  Image& image = outputs_[output];
  if (image.queued) return;
  const Trace trace("download");
  queues_.down->wait_for(*computed_);
  queues_.down->download(image.device.view, image.host, context_.device().counters.bytes_downloaded);
  queues_.down->record(*image.crossed);
  image.queued = true;
  last_ = image.crossed.get();
}

const View& FeedSlot::host_output(size_t output) {
  Image& image = outputs_[output];
  fetch(output);
  image.crossed->wait();
  image.used = true;
  return image.host;
}

void FeedSlot::read(size_t output, const HostImage& target) {
  const View& host = target.view;
  Image& image = outputs_[output];
  if (target.pinned() && backend::Transfer(image.host, host).is_rows()) {
    const Trace trace("download");
    copy_and_wait(*queues_.down, *image.crossed, [&] {
      queues_.down->download(image.device.view, host, context_.device().counters.bytes_downloaded);
    });
    return;
  }
  copy_on_host(host_output(output), host, stores_for_caller(host.shape.bytes()), context_.link().workers(),
               context_.link().threads());
  context_.count_staging(host);
}

}  // namespace dwell::runtime
