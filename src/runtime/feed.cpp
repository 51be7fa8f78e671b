#include "runtime/feed.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/platform.h"
#include "base/platform/wait.h"
#include "base/trace.h"

namespace dwell::runtime {

using backend::View;
using namespace std::chrono_literals;

namespace {

// Pinning is slow and takes memory from the whole machine, so a ring that can never fit is not begun.
void require_room(const backend::Device& device, const Shape& input, std::span<const Shape> outputs, size_t depth) {
  auto frame = static_cast<double>(input.bytes());
  for (const Shape& output : outputs) frame += static_cast<double>(output.bytes());
  const double wanted = frame * static_cast<double>(depth + 1);
  const int64_t most = std::min(device.total_memory(), platform::usable_memory());
  if (wanted <= static_cast<double>(most)) return;
  fail(DWELL_ERROR_MEMORY,
       "out of memory: a feed of depth {} takes {:.0f} bytes, but there are {} in all; use a smaller depth or frame",
       depth, wanted, most);
}

}  // namespace

Feed::Feed(std::shared_ptr<Pipeline> pipeline, const Shape& input, const ResultAxes& result, int depth)
    : pipeline_(std::move(pipeline)),
      context_(*pipeline_->context()),
      input_(input),
      depth_(depth),
      ahead_(context_.device().shares_host_memory() ? 0 : (depth + 1) / 2),
      runner_(*pipeline_, {}),
      queues_(context_.device()),
      handover_(context_.device().make_event(backend::Event::Use::kOrdering)),
      wanted_(pipeline_->names().outputs.size() + 1) {
  Run run(*pipeline_, input_);
  for (size_t i = 0; i < wanted_.size(); ++i) outputs_.push_back(run.output_shape(i));
  outputs_.front() = result.of(outputs_.front());
  require_room(context_.device(), input_, outputs_, depth_);
  while (frames_.size() <= depth_) frames_.push_back({FeedSlot(context_, queues_, input_, outputs_)});
  arrange(run);
  run.warm_up(outputs_.size());
  queues_.up->follow(context_.queue(), *handover_);  // earlier work may still be using the slots' blocks
}

// The slots go back to their pools at once, so whatever uses them next has to come after this feed's copies.
Feed::~Feed() {
  for (backend::Queue* queue : {queues_.up.get(), queues_.down.get()}) {
    try {
      context_.queue().follow(*queue, *handover_);
    } catch (const Error&) {
      queue->settle();
    }
  }
  context_.pinned_pool().expect_busy_blocks();
}

int64_t Feed::bytes() const {
  int64_t frame = input_.bytes();
  for (const Shape& shape : outputs_) frame += shape.bytes();
  return frame * std::ssize(frames_);
}

Feed::Counts Feed::counts() const {
  const std::lock_guard lock(mutex_);
  return counts_;
}

void Feed::drop_when_full(bool drop) {
  if (drop && depth_ < 2) fail(DWELL_ERROR_ARGUMENT, "the feed's depth is 1, but dropping frames needs 2 or more");
  const std::lock_guard submitting(submitting_);
  const std::lock_guard lock(mutex_);
  if (!queue_.empty())
    fail(DWELL_ERROR_ARGUMENT, "the feed is not empty: pop the {} that it holds first", queue_.size());
  dropping_ = drop;
}

void Feed::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void Feed::finish() {
  const std::lock_guard submitting(submitting_);
  const std::lock_guard lock(mutex_);
  finished_ = true;
  changed_.notify_all();
}

size_t Feed::taken() const {
  return std::ranges::count_if(
      frames_, [](const Frame& frame) { return frame.state != State::kVacant && frame.state != State::kPopped; });
}

void Feed::require_open() const {
  if (closed_) fail(DWELL_ERROR_HANDLE, "feed is stale: it or its context was released during this call");
}

void Feed::require_unfinished() const {
  require_open();
  if (finished_) fail(DWELL_END, "the feed is finished and takes no more frames; create a new one");
}

// False when the time is up. A lost device tells nobody, so it is asked now and then.
template <class Ready>
bool Feed::wait(std::unique_lock<std::mutex>& lock, Clock::time_point deadline, const Ready& ready) {
  for (require_open(); !ready(); require_open()) {
    const Clock::time_point now = Clock::now();
    if (now >= deadline || changed_.wait_until(lock, std::min(deadline, now + 100ms)) == std::cv_status::timeout)
      context_.device().require_alive();
    if (now >= deadline) return false;
  }
  return true;
}

void Feed::set_state(Frame& frame, State state) {
  const std::lock_guard lock(mutex_);
  frame.state = state;
  changed_.notify_all();
}

// ---- The producer's side

void Feed::drop(const std::deque<Frame*>::iterator& waiting) {
  (*waiting)->settings.reset();
  (*waiting)->state = State::kVacant;
  queue_.erase(waiting);
  ++counts_.dropped;
}

Feed::Frame& Feed::take_vacant(Timeout timeout, State state) {
  const auto oldest_waiting = [&] {
    return std::ranges::find(queue_, State::kWaiting, [](const Frame* frame) { return frame->state; });
  };
  std::unique_lock lock(mutex_);
  if (!wait(lock, deadline_after(timeout),
            [&] { return finished_ || taken() < depth_ || oldest_waiting() != queue_.end(); })) {
    fail(DWELL_TIMEOUT, "the feed stayed full for {} ms: {} of its {} slots wait for a pop, and {} are lent",
         timeout->count(), queue_.size(), depth_, taken() - queue_.size());
  }
  require_unfinished();
  if (taken() == depth_) drop(oldest_waiting());
  Frame& frame = *std::ranges::find(frames_, State::kVacant, &Frame::state);
  frame.state = state;
  frame.slot.reset();
  return frame;
}

Feed::Frame& Feed::lent_frame(uint64_t address) {
  const auto found = std::ranges::find_if(frames_, [&](const Frame& frame) {
    return frame.state == State::kLent && frame.slot.host_input().address == address;
  });
  if (found != frames_.end()) return *found;
  fail(DWELL_ERROR_ARGUMENT, advice("; pass what ", "dwell_feed_acquire", " gave, once"),
       "address is 0x{:x}, which this feed has not lent", address);
}

// All slots are laid out alike.
void Feed::arrange(Run& run) const {
  run.arrange(frames_.front().slot.device_input(), frames_.front().slot.device_outputs());
}

void Feed::check(Run& run) const {
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const Shape now = run.output_shape(i);
    if (now.matches(outputs_[i])) continue;
    fail(now.format.type != outputs_[i].format.type ? DWELL_ERROR_TYPE : DWELL_ERROR_SHAPE,
         "with its present bindings and values the pipeline gives {}, but the feed was created for {}; create a new "
         "feed",
         to_string(now), to_string(outputs_[i]));
  }
  arrange(run);
  run.check();
}

void Feed::start(Run& run, Frame& frame) {
  check(run);
  {
    const std::lock_guard order(context_.order());
    run.place(frame.slot.device_input(), frame.slot.device_outputs());
    run.begin();
    frame.slot.before_compute();
    run.compute();
    run.end();
    frame.slot.after_compute();
    frame.checks.resize(outputs_.size());
    for (size_t i = 0; i < outputs_.size(); ++i) frame.checks[i] = run.checks(i);
    frame.lists = run.take_lists();
  }
  const std::lock_guard lock(mutex_);
  for (size_t i = 0; i < wanted_.size(); ++i) {
    if (wanted_[i]) frame.slot.fetch(i);
  }
}

void Feed::start_waiting(size_t count) {
  const std::lock_guard starting(starting_);
  std::unique_lock lock(mutex_);
  while (started_ < std::min(count, queue_.size())) {
    Frame& frame = *queue_[started_];
    frame.state = State::kBusy;
    lock.unlock();
    try {
      Run run(runner_, input_, &*frame.settings);
      start(run, frame);
    } catch (...) {
      set_state(frame, State::kWaiting);
      throw;
    }
    frame.settings.reset();
    lock.lock();
    frame.state = State::kStarted;
    ++started_;
  }
}

void Feed::start_ahead() noexcept {
  try {
    if (dropping_ && ahead_ > 0) start_waiting(ahead_);
  } catch (const std::exception&) {
    // The frame goes on waiting, and the pop that needs it tries again and reports what is wrong.
  }
}

void Feed::enqueue(Frame& frame, int64_t tag) {
  const std::lock_guard submitting(submitting_);
  {
    const std::lock_guard lock(mutex_);
    require_unfinished();
  }
  {
    Run run(*pipeline_, input_);
    if (dropping_) {
      check(run);
      frame.settings = run.settings();
    } else {
      start(run, frame);
    }
  }
  const std::lock_guard lock(mutex_);
  queue_.push_back(&frame);
  frame.tag = tag;
  frame.state = dropping_ ? State::kWaiting : State::kStarted;
  if (!dropping_) ++started_;
  ++counts_.pushed;
  changed_.notify_all();
}

void Feed::push(const View& host, int64_t tag, Timeout timeout) {
  const Trace trace("push");
  const HostImage source(context_, host, "host");
  {
    Run run(*pipeline_, input_);
    check(run);  // before a frame is dropped for this one
  }
  Frame& frame = take_vacant(timeout, State::kBusy);
  try {
    frame.slot.fill(source);
    enqueue(frame, tag);
  } catch (...) {
    set_state(frame, State::kVacant);
    throw;
  }
  start_ahead();
}

uint64_t Feed::acquire(Timeout timeout) {
  const Trace trace("acquire");
  return take_vacant(timeout, State::kLent).slot.host_input().address;
}

void Feed::submit(uint64_t address, int64_t tag) {
  const Trace trace("submit");
  std::unique_lock lock(mutex_);
  Frame& frame = lent_frame(address);
  frame.state = State::kBusy;
  lock.unlock();
  try {
    enqueue(frame, tag);
  } catch (...) {
    set_state(frame, State::kLent);
    throw;
  }
  start_ahead();
}

void Feed::cancel(uint64_t address) {
  const std::lock_guard lock(mutex_);
  lent_frame(address).state = State::kVacant;
  changed_.notify_all();
}

// ---- The consumer's side

std::optional<int64_t> Feed::try_pop(Checks& checks) {
  try {
    if (dropping_) start_waiting(1);
  } catch (const Error& error) {
    // The frame's bound memory is gone, or its state is lost or has taken another shape. It would hold up those behind
    // it for good.
    const dwell_status status = error.status();
    const bool hopeless = status == DWELL_ERROR_HANDLE || status == DWELL_ERROR_SHAPE || status == DWELL_ERROR_TYPE ||
                          status == DWELL_ERROR_RESULT;
    const std::lock_guard lock(mutex_);
    if (hopeless && !queue_.empty() && queue_.front()->state == State::kWaiting) {
      drop(queue_.begin());
      changed_.notify_all();
    }
    throw;
  }
  const std::lock_guard reading(reading_);
  const std::lock_guard lock(mutex_);
  if (started_ == 0 || !queue_.front()->slot.ready()) return std::nullopt;
  if (popped_ != nullptr) {
    for (size_t i = 0; i < wanted_.size(); ++i) wanted_[i] = popped_->slot.used(i);
    popped_->state = State::kVacant;
  }
  popped_ = queue_.front();
  popped_->state = State::kPopped;
  queue_.pop_front();
  --started_;
  ++counts_.popped;
  changed_.notify_all();
  for (const Checks& output : popped_->checks) checks.add(output);
  return popped_->tag;
}

void Feed::require_right(const Checks& checks, int64_t tag) {
  try {
    context_.check_log().require_finished(checks);
  } catch (const Error& error) {
    throw Error(error.status(), error.what(), {.tag = tag});
  }
}

// A wait inside the driver has no timeout and cannot be ended, so the device is asked at growing intervals.
int64_t Feed::pop(Timeout timeout) {
  constexpr Clock::duration kShorterThanASleep = 60us;
  constexpr Clock::duration kLongestPause = 2ms;
  const Trace trace("pop");
  const Clock::time_point deadline = deadline_after(timeout);
  std::unique_lock lock(mutex_);
  std::optional<Clock::time_point> since;
  while (wait(lock, deadline, [&] { return finished_ || !queue_.empty(); })) {
    if (queue_.empty()) fail(DWELL_END, "the feed is finished, and its last frame has been popped");
    lock.unlock();
    Checks checks;
    if (const std::optional<int64_t> tag = try_pop(checks)) {
      start_ahead();
      require_right(checks, *tag);
      return *tag;
    }
    const Clock::time_point now = Clock::now();
    if (!since) since = now;
    const bool soon = now - *since < kShorterThanASleep;
    if (soon) std::this_thread::yield();
    lock.lock();
    if (now >= deadline) break;
    if (!soon && !closed_)
      platform::wait_briefly(changed_, lock, std::min(deadline, now + std::min((now - *since) / 8, kLongestPause)));
  }
  fail(DWELL_TIMEOUT, "no frame was ready within {} ms: the feed holds {}", timeout->count(), queue_.size());
}

Feed::Frame& Feed::popped() const {
  if (popped_ == nullptr) fail(DWELL_ERROR_ARGUMENT, call_first("dwell_feed_pop"), "no frame has been popped yet");
  return *popped_;
}

// It needs reading_. With `fetch` the output is wanted in the slots' host memory, for the later frames too.
FeedSlot& Feed::popped_slot(size_t output, bool fetch) {
  const std::lock_guard lock(mutex_);
  Frame& frame = popped();
  require_right(frame.checks[output], frame.tag);
  if (fetch) {
    frame.slot.fetch(output);
    for (size_t i = 0; i < started_; ++i) queue_[i]->slot.fetch(output);
    wanted_[output] = true;
  }
  return frame.slot;
}

std::shared_ptr<const ObjectList> Feed::objects(size_t output) {
  const std::lock_guard lock(mutex_);
  const Frame& frame = popped();
  const auto list = frame.lists.find(output);
  if (list == frame.lists.end()) return nullptr;
  require_right(list->second.checks, frame.tag);
  return list->second.objects;
}

void Feed::read(size_t output, const View& host) {
  const Trace trace("read");
  const HostImage target(context_, host, "host");
  const std::lock_guard reading(reading_);
  popped_slot(output, !target.pinned()).read(output, target);
}

uint64_t Feed::borrow(size_t output) {
  const Trace trace("borrow");
  const std::lock_guard reading(reading_);
  return popped_slot(output, true).host_output(output).address;
}

}  // namespace dwell::runtime
