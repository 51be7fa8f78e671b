// A pipeline with a ring of frames, whose uploads, work and downloads overlap. It has no thread of its own.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/feed_slot.h"
#include "runtime/run.h"

namespace dwell::runtime {

// Any thread may call it. Locks come in the order of their declarations, with the pipeline's and the
// context's just before mutex_.
class Feed {
 public:
  using Timeout = std::optional<std::chrono::milliseconds>;

  struct Counts {
    int64_t pushed = 0;
    int64_t popped = 0;
    int64_t dropped = 0;
  };

  Feed(std::shared_ptr<Pipeline> pipeline, const Shape& input, const ResultAxes& result, int depth);
  ~Feed();
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;

  [[nodiscard]] const Pipeline& pipeline() const { return *pipeline_; }
  [[nodiscard]] const Shape& input() const { return input_; }
  [[nodiscard]] const Shape& output(size_t index) const { return outputs_[index]; }
  [[nodiscard]] int64_t bytes() const;  // on the device
  [[nodiscard]] Counts counts() const;

  void drop_when_full(bool drop);

  // Ends the calls that wait, and refuses further ones.
  void close();

  void push(const backend::View& host, int64_t tag, Timeout timeout);
  uint64_t acquire(Timeout timeout);
  void submit(uint64_t address, int64_t tag);
  void cancel(uint64_t address);
  void finish();

  // Gives the tag. A frame whose results cannot be right is popped all the same, and then it throws.
  int64_t pop(Timeout timeout);
  void read(size_t output, const backend::View& host);
  uint64_t borrow(size_t output);
  std::shared_ptr<const ObjectList> objects(size_t output);  // null if the frame made no such list

 private:
  using Clock = std::chrono::steady_clock;

  enum class State {
    kVacant,
    kLent,
    kBusy,     // one call is working on it, with mutex_ let go
    kWaiting,  // pushed, and may yet be dropped
    kStarted,
    kPopped,
  };

  struct Frame {
    FeedSlot slot;
    State state = State::kVacant;
    int64_t tag = 0;
    std::optional<Settings> settings{};  // while it waits
    std::vector<Checks> checks{};        // for each output, once it is started
    ObjectLists lists{};
  };

  static Clock::time_point deadline_after(Timeout timeout) {
    return timeout ? Clock::now() + *timeout : Clock::time_point::max();
  }

  void arrange(Run& run) const;
  void check(Run& run) const;
  void start(Run& run, Frame& frame);
  void start_waiting(size_t count);
  void start_ahead() noexcept;
  Frame& take_vacant(Timeout timeout, State state);
  void enqueue(Frame& frame, int64_t tag);
  void set_state(Frame& frame, State state);
  std::optional<int64_t> try_pop(Checks& checks);
  void require_right(const Checks& checks, int64_t tag);
  FeedSlot& popped_slot(size_t output, bool fetch);

  // These need mutex_.
  template <class Ready>
  bool wait(std::unique_lock<std::mutex>& lock, Clock::time_point deadline, const Ready& ready);
  [[nodiscard]] size_t taken() const;  // frames that are lent, being filled, or in the queue
  void require_open() const;
  void require_unfinished() const;
  void drop(const std::deque<Frame*>::iterator& waiting);
  Frame& lent_frame(uint64_t address);
  [[nodiscard]] Frame& popped() const;

  std::shared_ptr<Pipeline> pipeline_;  // first, so that the context goes last
  Context& context_;
  Shape input_;
  std::vector<Shape> outputs_;
  size_t depth_;
  size_t ahead_;     // how many frames are started before a pop needs them, when the others may be dropped
  Pipeline runner_;  // runs the frames that waited, so that a push need not wait for one
  CopyQueues queues_;
  std::unique_ptr<backend::Event> handover_;
  std::deque<Frame> frames_;

  std::mutex submitting_;  // frames enter one at a time
  std::mutex starting_;    // and those that waited start in order
  std::mutex reading_;     // the popped frame stays while it is read
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Frame*> queue_;  // oldest first; the started ones lead
  size_t started_ = 0;
  Frame* popped_ = nullptr;
  std::vector<bool> wanted_;  // the outputs that are fetched ahead
  Counts counts_;
  std::atomic<bool> dropping_{false};
  bool finished_ = false;
  bool closed_ = false;
};

}  // namespace dwell::runtime
