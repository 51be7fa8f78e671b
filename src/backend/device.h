// What the runtime asks of a back end. Whatever a device makes must go before the device does.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "backend/launch.h"
#include "plan/plan.h"

namespace dwell::backend {

// Back ends count at the calls themselves, so these are what the driver saw.
struct Counters {
  std::atomic<int64_t> driver_allocations{0};
  std::atomic<int64_t> compilations{0};
  std::atomic<int64_t> launches{0};  // kernels, device copies and fills
  std::atomic<int64_t> bytes_downloaded{0};
  std::atomic<int64_t> bytes_uploaded{0};
  std::atomic<int64_t> table_bytes_uploaded{0};
  std::atomic<int64_t> bytes_staged{0};
};

// An interface that is used through a pointer.
class Polymorphic {
 public:
  Polymorphic() = default;
  Polymorphic(const Polymorphic&) = delete;
  Polymorphic& operator=(const Polymorphic&) = delete;
  virtual ~Polymorphic() = default;
};

// One allocation. No queued work may still use it when it goes.
class Memory : public Polymorphic {
 public:
  [[nodiscard]] virtual uint64_t address() const = 0;
};

// A moment in a queue's work.
class Event : public Polymorphic {
 public:
  enum class Use { kOrdering, kTiming };

  // One that was never recorded counts as reached.
  [[nodiscard]] virtual bool reached() const = 0;
  virtual void wait() const = 0;

  // Waits for this event. Both are for timing.
  [[nodiscard]] virtual double milliseconds_since(const Event& earlier) const = 0;
};

// A compiled pass.
class Kernel : public Polymorphic {};

// How a device does a primitive. It holds no image's size, unless the primitive does.
class Procedure : public Polymorphic {
 public:
  // Of device memory that a call may use as it likes for one slice. `input` is the size of the first one.
  [[nodiscard]] virtual int64_t workspace_bytes(Size /*input*/, Size /*result*/) const { return 0; }

  // How many of a stack's `slices` it works on at once. Each of those has a workspace, `workspace_step` after the last.
  [[nodiscard]] virtual int64_t slices_at_once(Size input, Size result, int64_t slices) const = 0;
  [[nodiscard]] int64_t workspace_step(Size input, Size result) const {
    return round_up<int64_t>(workspace_bytes(input, result), 64);
  }

  // Of one slice's totals, which are zero before a call and after it. Only an operator that sees its size has any.
  [[nodiscard]] virtual int64_t totals_bytes(Size /*input*/, Size /*result*/) const { return 0; }

  // What a call adds to the counter of that name.
  [[nodiscard]] virtual int launches(Size /*input*/, Size /*result*/) const { return 1; }

  // For people: a line on how it runs, and any code that is generated for it.
  [[nodiscard]] virtual std::string strategy() const = 0;
  [[nodiscard]] virtual std::vector<std::string> sources() const { return {}; }
};

// Work that happens in order. Any thread may call it, but only one at a time may launch.
class Queue : public Polymorphic {
 public:
  // Copies take views of matching shapes, in any order. One that is no Transfer::is_rows() is slow on a GPU.
  // These two may use the host's memory until the queue has got past them. It must not be pinned only in part.
  virtual void upload(const View& host, const View& device, std::atomic<int64_t>& counter) = 0;
  virtual void download(const View& device, const View& host, std::atomic<int64_t>& counter) = 0;

  virtual void copy(const View& from, const View& to) = 0;  // they do not overlap
  virtual void clear(uint64_t address, int64_t bytes) = 0;
  virtual void launch(const Kernel& kernel, const Launch& launch) = 0;
  virtual void perform(const Procedure& procedure, const Launch& launch) = 0;  // `size` is the result's
  virtual void record(Event& event) = 0;
  virtual void wait_for(const Event& event) = 0;  // as last recorded; the host does not wait
  virtual void synchronize() = 0;

  // The same, on the way out of a failure or a release: a lost device has no work left to wait for.
  virtual void settle() noexcept = 0;

  // Waits for what `add_work` queues, also if it throws, so that the host's memory is the caller's again.
  template <class Function>
  void complete(const Function& add_work) {
    try {
      add_work();
      synchronize();
    } catch (...) {
      settle();
      throw;
    }
  }

  // Later work here comes after all that `other` has now.
  void follow(Queue& other, Event& through) {
    other.record(through);
    wait_for(through);
  }
};

enum class Space { kDevice, kPinned };

// What a device makes of memory that is said to be the host's.
enum class Pinning {
  kNone,
  kPart,
  kWhole,
  kMapped,  // whole, and kernels can use its address
  kOnDevice,
};

struct Description {
  std::string id;
  std::string name;
  std::string details;
  std::string problem;  // empty if the device can do everything
  bool opens = true;    // a GPU without a compiler does
};

// Makes a plan's steps into what a device runs. Any thread may call it.
class Generator : public Polymorphic {
 public:
  // See plan::CostModel.
  [[nodiscard]] virtual std::optional<double> cost(const plan::Pass& pass) const = 0;
  virtual std::unique_ptr<Kernel> compile(const plan::Pass& pass) = 0;

  // Choosing is quick. A procedure must be compiled before it is performed.
  [[nodiscard]] virtual std::unique_ptr<Procedure> choose(const plan::PrimitiveStep& step) const = 0;
  virtual void compile(Procedure& procedure) = 0;

  // All of these are about to be compiled, so a slow compiler can work on them side by side.
  virtual void prepare(const plan::Steps& /*steps*/, std::span<const std::unique_ptr<Procedure>> /*procedures*/) {}

  // For people: a line on how the pass would run, and its code.
  [[nodiscard]] virtual std::string strategy(const plan::Pass& pass) const = 0;
  [[nodiscard]] virtual std::string source(const plan::Pass& pass) const = 0;
};

class Interop;
struct Bundle;

// Any thread may call these.
class Device : public Polymorphic {
 public:
  [[nodiscard]] virtual const Description& description() const = 0;

  // Whether passes can work on the caller's own memory.
  [[nodiscard]] virtual bool shares_host_memory() const = 0;

  [[nodiscard]] virtual int64_t total_memory() const = 0;
  [[nodiscard]] virtual std::optional<int64_t> free_memory() const = 0;

  // Throws if the device is lost.
  virtual void require_alive() const = 0;

  // Null when there is no room. Kernels can use pinned memory at its own address.
  virtual std::unique_ptr<Memory> allocate(int64_t bytes, Space space) = 0;

  // Pins the caller's memory for as long as the result lives.
  virtual std::unique_ptr<Memory> pin(uint64_t address, int64_t bytes, bool read_only) = 0;
  [[nodiscard]] virtual Pinning pinning(const View& host) const = 0;

  // The first is ordered with work that other libraries do on the device by default; the second with nothing.
  virtual std::unique_ptr<Queue> make_queue() = 0;
  virtual std::unique_ptr<Queue> make_copy_queue() = 0;
  virtual std::unique_ptr<Event> make_event(Event::Use use) = 0;

  // Null unless the device is a GPU.
  virtual Interop* interop() = 0;

  virtual Generator& generator() = 0;

  // One that plans as the bundle was planned, and uses its code. Null if the device has no use for that.
  virtual std::unique_ptr<Generator> generator_for(const std::shared_ptr<const Bundle>& /*bundle*/) { return nullptr; }

  Counters counters;
};

}  // namespace dwell::backend
