#include "runtime/exchange.h"

#include <chrono>
#include <thread>
#include <tuple>
#include <utility>

#include "backend/transfer.h"
#include "base/error.h"
#include "base/interrupt.h"
#include "base/trace.h"

namespace dwell::runtime {
namespace {

using backend::Pinning;
using backend::View;

// One thread stages more slowly than the driver does, and on some machines two only draw level.
constexpr int kFewestThreads = 3;

constexpr int64_t kTasksPerThread = 3;  // fewer do not repay waking it
constexpr int64_t kMostBands = 16;
constexpr int64_t kRowsPerHaloRow = 4;  // a band of several passes computes its halo again

bool is_image(const Exchange::Copy& copy) { return copy.host.view.is_image() && copy.device.is_image(); }

bool is_staged(const Link& link, const std::optional<Exchange::Copy>& copy) {
  if (!copy || copy->host.pinned()) return false;
  if (copy->host.pinning == Pinning::kPart) return true;  // the driver refuses such memory
  return link.threads() >= kFewestThreads && copy->host.view.shape.bytes() > link.tiny_bytes();
}

}  // namespace

HostImage::HostImage(const Context& context, const View& memory, std::string_view name)
    : view(memory), pinning(context.device().pinning(memory)) {
  if (pinning != Pinning::kOnDevice) return;
  fail(DWELL_ERROR_ARGUMENT, "{} is 0x{:x}, which is a GPU's memory; pass the host's", name, memory.address);
}

Exchange::Exchange(Context& context, const std::optional<Copy>& in, const std::optional<Copy>& out,
                   std::optional<int64_t> halo)
    : context_(context),
      in_(as_rows(in, reordered_in_)),
      out_(as_rows(out, reordered_out_)),
      height_((out ? out_ : in_)->device.shape.size.height),
      halo_(halo.value_or(0)) {
  if (context.device().shares_host_memory()) return;
  Link& link = context.link();
  const bool stages_up = is_staged(link, in_);
  const bool stages_down = is_staged(link, out_);
  if (halo && is_image(*in) && is_image(*out) && in_->device.shape.size == out_->device.shape.size &&
      (stages_up || in_->host.pinned()) && (stages_down || out_->host.pinned()) &&
      !in_->host.view.overlaps(out_->host.view)) {
    const int64_t bytes = in_->device.shape.bytes() + out_->device.shape.bytes();
    const int64_t thrifty = height_ / std::max<int64_t>(kRowsPerHaloRow * halo_, 1);
    bands_ = std::clamp<int64_t>(std::min(bytes / link.piece_bytes(), thrifty), 1, kMostBands);
  }
  if (!stages_up && !stages_down && bands_ == 1) return;
  queues_ = &link.queues();
  constexpr int64_t kSlots = Staging::kMostSlots;
  const auto events = link.events(2 * kSlots + 1 + bands_);
  handover_ = events[2 * kSlots].get();
  band_computed_ = events.last(bands_);
  if (stages_up)
    up_.emplace(context, Staging::Way::kUp, in_->host.view, in_->device, *queues_->up, events.first(kSlots));
  if (stages_down)
    down_.emplace(context, Staging::Way::kDown, out_->host.view, out_->device, *queues_->down, events.subspan(kSlots));
}

// Images stay as they are, and other arrays become rows of bytes. One that is several such on the device itself stays
// an array, in pinned memory, which a queue takes as it is.
std::optional<Exchange::Copy> Exchange::as_rows(std::optional<Copy> copy, std::optional<Reordering>& reordering) {
  if (!copy || context_.device().shares_host_memory() || is_image(*copy)) return copy;
  View& host = copy->host.view;
  if (!backend::Transfer(host, copy->device).is_rows()) {
    Pool::Block block = context_.pinned_pool().take(host.shape.bytes());
    const View packed = copy->device.packed_alike(block.address());
    reordering.emplace(Reordering{std::exchange(host, packed), std::move(block), packed});
    copy->host.pinning = Pinning::kWhole;
  }
  if (const backend::Transfer transfer(host, copy->device); transfer.is_rows())
    transfer.for_each_rows(
        [&](const View& from, const View& to) { std::tie(host, copy->device) = std::pair(from, to); });
  return copy;
}

void Exchange::run(const Compute& compute) {
  Link& link = context_.link();
  if (const std::optional<Reordering>& in = reordered_in_) {
    copy_on_host(in->given, in->packed, kStoresForBus, link.workers(), link.threads());
    context_.count_staging(in->given);
  }
  cross(compute);
  if (const std::optional<Reordering>& out = reordered_out_) {
    copy_on_host(out->packed, out->given, stores_for_caller(out->given.shape.bytes()), link.workers(), link.threads());
    context_.count_staging(out->given);
  }
}

void Exchange::cross(const Compute& compute) {
  try {
    queues_ == nullptr ? run_in_turn(compute) : run_overlapped(compute);
  } catch (...) {
    context_.queue().settle();
    if (queues_ != nullptr) {
      queues_->up->settle();
      queues_->down->settle();
    }
    throw;
  }
  for (const std::optional<Copy>& copy : {in_, out_}) {
    if (copy && !copy->host.pinned()) context_.count_staging(copy->host.view);
  }
}

void Exchange::run_in_turn(const Compute& compute) {
  if (in_) {
    const Trace trace("upload");
    context_.queue().upload(in_->host.view, in_->device, context_.device().counters.bytes_uploaded);
  }
  compute(std::nullopt);
  if (out_) {
    const Trace trace("download");
    context_.queue().download(out_->device, out_->host.view, context_.device().counters.bytes_downloaded);
  }
  context_.queue().synchronize();
}

void Exchange::run_overlapped(const Compute& compute) {
  if (in_) queues_->up->follow(context_.queue(), *handover_);
  for (int64_t sent = 0; !up_ && bands_started_ < bands_; start_band(compute)) {
    if (!in_ || rows_needed(bands_started_) == sent) continue;
    const Trace trace("upload");
    const Rows rows{sent, rows_needed(bands_started_)};
    queues_->up->upload(in_->host.view.rows(rows), in_->device.rows(rows), context_.device().counters.bytes_uploaded);
    sent = rows.end;
  }
  advance(compute);

  // Tasks are taken in order, so a thread waits only for tasks that others already have in hand.
  Link& link = context_.link();
  const int64_t up_tasks = up_ ? up_->tasks() : 0;
  const int64_t tasks = up_tasks + (down_ ? down_->tasks() : 0);
  const auto threads = static_cast<int>(std::min<int64_t>(link.threads(), tasks / kTasksPerThread));
  link.workers().run(tasks, threads, [&](int64_t task, int /*worker*/) {
    task < up_tasks ? stage(*up_, task, compute) : stage(*down_, task - up_tasks, compute);
  });
  if (failure_) std::rethrow_exception(failure_);
  advance(compute);
  if (!down_) (out_ ? queues_->down : queues_->up)->synchronize();
}

// In a short wait a thread keeps asking. In a long one, one thread waits for the device and the others sleep.
void Exchange::stage(Staging& staging, int64_t task, const Compute& compute) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds kShortWait{300};
  const auto drive = [&](bool may_block) {
    std::unique_lock lock(driving_, std::defer_lock);
    if (may_block) interrupt::requested();  // for whichever thread is computing
    may_block && !interrupt::has_check() ? lock.lock() : void(lock.try_lock());
    if (!lock || failed_) return;
    try {
      advance(compute);
      if (may_block && !staging.is_open(task)) staging.wait();
    } catch (...) {
      failure_ = std::current_exception();
      failed_ = true;
    }
  };
  for (const Clock::time_point start = Clock::now(); !failed_ && !staging.is_open(task); std::this_thread::yield())
    drive(Clock::now() - start > kShortWait);
  if (failed_) return;
  staging.copy(task);
  drive(false);
}

// Queues all that can be.
void Exchange::advance(const Compute& compute) {
  if (up_) {
    while (up_->next_piece()) {
      up_->queue_next();
      while (bands_started_ < bands_ && rows_needed(bands_started_) <= up_->rows_queued()) start_band(compute);
    }
    up_->poll();
  }
  if (!down_) return;
  for (std::optional<int64_t> end; (end = down_->next_piece()) && *end <= band(bands_started_).first;
       down_->queue_next()) {
    while (band(bands_awaited_).first < *end) queues_->down->wait_for(*band_computed_[bands_awaited_++]);
  }
  down_->poll();
}

int64_t Exchange::rows_needed(int64_t index) const {
  const int64_t all = in_->device.shape.size.height;
  return index == bands_ - 1 ? all : std::min(band(index).end + halo_, all);
}

// Its input must be in the upload queue.
void Exchange::start_band(const Compute& compute) {
  const Rows rows = band(bands_started_);
  backend::Event& computed = *band_computed_[bands_started_];
  if (in_) context_.queue().follow(*queues_->up, *handover_);
  compute(bands_ > 1 ? std::optional(rows) : std::nullopt);
  context_.queue().record(computed);
  if (out_ && !down_) {
    const Trace trace("download");
    queues_->down->wait_for(computed);
    queues_->down->download(out_->device.rows(rows), out_->host.view.rows(rows),
                            context_.device().counters.bytes_downloaded);
  }
  ++bands_started_;
}

}  // namespace dwell::runtime
