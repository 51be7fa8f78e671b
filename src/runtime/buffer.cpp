#include "runtime/buffer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "backend/transfer.h"
#include "base/error.h"
#include "base/per_process.h"
#include "runtime/exchange.h"

namespace dwell::runtime {
namespace {

using backend::View;

void send(Context& context, const View& host, const View& device) {
  Exchange(context, {{HostImage(context, host, "host"), device}}, std::nullopt).run();
}

void fetch(Context& context, const View& device, const View& host) {
  Exchange(context, std::nullopt, {{HostImage(context, host, "host"), device}}).run();
}

void copy_within(Context& context, const View& from, const View& to) {
  if (!from.overlaps(to)) return context.queue().copy(from, to);
  const Scratch between(context.pool(), from.packed_alike(0));
  context.queue().copy(from, between.view);
  context.queue().copy(between.view, to);
}

void copy_through_host(Context& source, const View& from, Context& target, const View& to) {
  constexpr int64_t kPartBytes = int64_t{64} << 20;
  const backend::TransferParts parts(from, to, divide_up(from.shape.bytes(), kPartBytes));
  std::vector<std::byte> bytes;
  for (int64_t i = 0; i < parts.count(); ++i) {
    const View part = from.part(parts.region(i));
    bytes.resize(part.shape.bytes());
    const View host = part.packed_alike(reinterpret_cast<uintptr_t>(bytes.data()));
    fetch(source, part, host);
    send(target, host, to.part(parts.region(i)));
  }
}

void copy_between(Context& source, const View& from, Context& target, const View& to) {
  if (source.device().description().id == target.device().description().id) {
    source.queue().synchronize();
    target.queue().copy(from, to);
    target.queue().synchronize();  // the source's own queue may overwrite it next
  } else if (source.device().shares_host_memory()) {
    send(target, from, to);
  } else if (target.device().shares_host_memory()) {
    fetch(source, from, to);
  } else {
    copy_through_host(source, from, target, to);
  }
}

}  // namespace

Buffer::Buffer(const std::shared_ptr<Context>& context, const Shape& shape) {
  Pool::Block block = context->pool().take(shape.bytes());
  view_ = View::packed(block.address(), shape);
  storage_ = std::make_shared<Storage>(context, std::move(block), shape.bytes());
  set_label("");
}

Buffer::Buffer(const std::shared_ptr<Context>& context, const View& foreign)
    : storage_(std::make_shared<Storage>(context, std::nullopt, foreign.shape.bytes())), view_(foreign) {}

std::string Buffer::description() const {
  return fmt::format("{}{}", to_string(shape()), is_view_ ? ", a view" : (storage_->block ? "" : ", wrapped"));
}

void Buffer::set_label(const std::string& label) const {
  Guards* guards = context().guards();
  if (guards == nullptr || is_view_ || !storage_->block) return;
  guards->name(view_.address, label.empty() ? "an unlabelled buffer of " + description()
                                            : fmt::format("the buffer '{}' ({})", label, description()));
}

void Buffer::move_to(const std::shared_ptr<Context>& heir) const {
  heir->pool().inherit(storage_->block);
  storage_->context = heir;
}

void Buffer::expose() const {
  const std::lock_guard lock(context().order());
  require_right();
  storage_->has_unseen_work |= storage_->stale;
  before_reading();
  storage_->exposed = true;
  if (storage_->has_unseen_work) context().queue().synchronize();  // the caller may have ordered its stream already
  storage_->has_unseen_work = false;
}

void Buffer::close() const noexcept {
  if (is_view_ || storage_->block) return;
  const std::lock_guard lock(context().order());
  storage_->closed = true;
  context().queue().settle();
}

void Buffer::require_open() const {
  if (!storage_->closed) return;
  fail(DWELL_ERROR_HANDLE,
       "a view or a binding of {} is stale: its memory was wrapped, and that buffer has been released; wrap it again",
       to_string(shape()));
}

Region Buffer::region() const {
  Region region{origin_, shape().extents()};
  for (const Axis axis : kAllAxes) region.end[axis] += origin_[axis];
  return region;
}

Buffer Buffer::part(const Region& region) const {
  Buffer result = *this;
  result.view_ = view_.part(region);
  for (const Axis axis : kAllAxes) result.origin_[axis] += region.first[axis];
  result.is_view_ = true;
  return result;
}

void Buffer::before_reading() const {
  require_open();
  if (!storage_->stale) return;
  context().queue().clear(storage_->block->address(), storage_->bytes);
  storage_->stale = false;
}

void Buffer::before_writing() const {
  require_open();
  if (shape().bytes() != storage_->bytes) before_reading();
  storage_->revision = new_revision();  // the writing may be cut short
}

void Buffer::before_lending() const {
  require_right();
  before_reading();
  storage_->revision = new_revision();
}

void Buffer::after_writing(const Checks& checks) const {
  storage_->stale = false;
  storage_->revision = new_revision();
  if (checks.empty() && storage_->checked_parts.empty()) return;
  std::vector<std::pair<Region, Checks>> parts;
  for (const auto& [part, earlier] : storage_->checked_parts) {
    if (std::ranges::all_of(earlier, &Check::passed)) continue;
    for (const Region& rest : part.without(region())) parts.emplace_back(rest, earlier);
  }
  if (!checks.empty() && !is_shared()) {
    parts.emplace_back(region(), checks);
    context().check_log().watch(checks);
  }
  const std::lock_guard whole(fork_lock());
  storage_->checked_parts.swap(parts);
}

Checks Buffer::checks() const {
  Checks all;
  for (const auto& [part, checks] : storage_->checked_parts) {
    if (part.meets(region())) all.add(checks);
  }
  return all;
}

void Buffer::upload(const View& host) const {
  const std::lock_guard lock(context().order());
  Exchange exchange(context(), {{HostImage(context(), host, "host"), view_}}, std::nullopt);
  before_writing();
  exchange.run();
  after_writing();
}

void Buffer::download(const View& host) const {
  const std::lock_guard lock(context().order());
  Exchange exchange(context(), std::nullopt, {{HostImage(context(), host, "host"), view_}});
  require_right();
  before_reading();
  exchange.run();
}

void copy(const Buffer& from, const Buffer& to) {
  Context& source = from.context();
  Context& target = to.context();
  std::unique_lock first(source.order(), std::defer_lock);
  std::unique_lock second(target.order(), std::defer_lock);
  if (&source == &target) {
    if (from.view() == to.view()) return;
    first.lock();
  } else {
    std::lock(first, second);
  }
  from.require_right();
  from.before_reading();
  to.before_writing();
  if (&source == &target) {
    copy_within(source, from.view(), to.view());
  } else {
    copy_between(source, from.view(), target, to.view());
  }
  to.after_writing();
}

}  // namespace dwell::runtime
