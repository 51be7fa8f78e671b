#include "runtime/buffer.h"

#include <algorithm>
#include <utility>
#include <vector>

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
  const Scratch between(context.pool(), from.shape);
  context.queue().copy(from, between.view);
  context.queue().copy(between.view, to);
}

void copy_through_host(Context& source, const View& from, Context& target, const View& to) {
  constexpr int64_t kBandBytes = int64_t{64} << 20;
  const Size size = from.shape.size;
  const int64_t rows = std::clamp<int64_t>(kBandBytes / from.shape.row_bytes(), 1, size.height);
  std::vector<std::byte> band(rows * from.shape.row_bytes());
  for (int64_t y = 0; y < size.height; y += rows) {
    const Rect rect{0, y, size.width, std::min(y + rows, size.height)};
    const View host = View::of_host(band.data(), from.shape.row_bytes(), from.part(rect).shape);
    fetch(source, from.part(rect), host);
    send(target, host, to.part(rect));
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

// What is left of `rect` above, below, left and right of `hole`.
std::vector<Rect> outside(const Rect& rect, const Rect& hole) {
  const Rect both = rect.intersection(hole);
  if (both.empty()) return {rect};
  std::vector<Rect> rest{{rect.x0, rect.y0, rect.x1, both.y0},
                         {rect.x0, both.y1, rect.x1, rect.y1},
                         {rect.x0, both.y0, both.x0, both.y1},
                         {both.x1, both.y0, rect.x1, both.y1}};
  std::erase_if(rest, [](const Rect& one) { return one.empty(); });
  return rest;
}

}  // namespace

Buffer::Buffer(const std::shared_ptr<Context>& context, const Shape& shape) : rect_(Rect::of(shape.size)) {
  Pool::Block block = context->pool().take(shape.bytes());
  view_ = {block.address(), shape.row_bytes(), shape};
  storage_ = std::make_shared<Storage>(context, std::move(block), shape.bytes());
  set_label("");
}

Buffer::Buffer(const std::shared_ptr<Context>& context, const View& foreign)
    : storage_(std::make_shared<Storage>(context, std::nullopt, foreign.shape.bytes())),
      view_(foreign),
      rect_(Rect::of(foreign.shape.size)) {}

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

Buffer Buffer::part(const Rect& rect) const {
  Buffer result = *this;
  result.view_ = view_.part(rect);
  result.rect_ = {rect_.x0 + rect.x0, rect_.y0 + rect.y0, rect_.x0 + rect.x1, rect_.y0 + rect.y1};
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
}

void Buffer::after_writing(const Checks& checks) const {
  storage_->stale = false;
  if (checks.empty() && storage_->checked_parts.empty()) return;
  std::vector<std::pair<Rect, Checks>> parts;
  for (const auto& [part, earlier] : storage_->checked_parts) {
    if (std::ranges::all_of(earlier, &Check::passed)) continue;
    for (const Rect& rest : outside(part, rect_)) parts.emplace_back(rest, earlier);
  }
  if (!checks.empty() && !is_shared()) {
    parts.emplace_back(rect_, checks);
    context().check_log().watch(checks);
  }
  const std::lock_guard whole(fork_lock());
  storage_->checked_parts.swap(parts);
}

Checks Buffer::checks() const {
  Checks all;
  for (const auto& [part, checks] : storage_->checked_parts) {
    if (!part.intersection(rect_).empty()) all.add(checks);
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
