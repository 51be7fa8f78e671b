// Everything the fake driver remembers, and the gate that each of its calls goes through.
#pragma once

#include <array>
#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "control.h"
#include "driver/api.h"
#include "driver/block.h"
#include "driver/form.h"
#include "driver/host_library.h"
#include "driver/races.h"
#include "violation.h"
#include "warp/warp.h"

namespace dwell::fake {

// What every modelled GPU allows a launch.
constexpr std::array<unsigned, 3> kLargestBlock{1024, 1024, 64};
constexpr std::array<unsigned, 3> kLargestGrid{INT32_MAX, 65535, 65535};
constexpr int kMostThreadsInBlock = 1024;
constexpr int kUsualSharedBytes = 48 * 1024;
constexpr int kSharedBytesOnRequest = warp::kMostSharedBytes;

// Addresses from `first` up to `end`.
struct Extent {
  uint64_t first = 0;
  uint64_t end = 0;

  bool meets(const Extent& other) const { return first < other.end && other.first < end; }
};

inline Extent extent_of(const void* first, size_t bytes) {
  return {reinterpret_cast<uint64_t>(first), reinterpret_cast<uint64_t>(first) + bytes};
}

// Memory that the GPU can reach.
struct Range {
  enum Kind { kDevice, kPinned, kRegistered, kVariable } kind = kDevice;
  int device = 0;
  Extent extent;
  std::optional<Block> block;  // none where the memory is another's

  size_t bytes() const { return extent.end - extent.first; }
};

struct Work {
  std::function<void()> run;
  std::vector<Extent> uses = {};
};

// Work waits here until a call forces it to run, or another stream that is forced waits for it.
struct Stream {
  int device = 0;
  bool follows_default_stream = true;  // a blocking stream, in CUDA's words
  std::deque<Work> work;
  races::Engine engine;

  void step();
  void finish();
};

// One recording of an event.
struct Mark {
  int device = 0;
  std::weak_ptr<Stream> stream;
  std::optional<std::chrono::steady_clock::time_point> reached;
  int queries = 0;

  // Runs the stream this far and no further, unless its GPU is lost.
  void reach() const;
};

struct Event {
  int device = 0;
  bool timed = true;
  std::shared_ptr<Mark> mark;
};

struct Module {
  int device = 0;
  std::shared_ptr<const HostLibrary> library;  // null if g++ could not build it
  std::string host_log;                        // the path of its reasons
  std::string ptx;                             // only a user's module has it
  std::map<std::string, Extent> variables;     // those that have been asked for
  int most_threads = warp::kThreads;           // of a generated kernel
  bool is_from_nvcc = false;
};

struct Library {
  const void* image = nullptr;    // which its owner keeps, as a program does
  std::map<int, Handle> modules;  // by device, each loaded when it is first needed
};

struct Function {
  int device = 0;
  Handle module = nullptr;
  std::string name;
  const warp::Entry* entry = nullptr;
  std::shared_ptr<const Form> form{};  // if it is another kernel behind a test; `entry` is then that one's
  bool is_users = false;
  int most_threads = warp::kThreads;
  int static_shared_bytes = 0;
  int most_dynamic_shared_bytes = kUsualSharedBytes;
};

struct State {
  Machine machine;
  int initialised_in = 0;  // the process that called cuInit

  std::map<std::string, int64_t> calls;
  int64_t total_calls = 0;
  Traffic traffic;

  int64_t failing_call = -1;
  Result failure = kSuccess;
  std::string failed_function;
  std::map<int, Result> sticky_errors;  // by device

  std::optional<Waits> held;
  int64_t blocked_threads = 0;

  std::map<int, int> retains;
  int64_t pushes = 0;
  std::map<uint64_t, Range> ranges;  // by first address
  std::map<Handle, std::shared_ptr<Stream>> streams;
  std::vector<std::shared_ptr<Stream>> destroyed_streams;  // their work is still to come
  // By device and thread. The legacy stream is no thread's.
  std::map<std::pair<int, std::thread::id>, std::shared_ptr<Stream>> default_streams;
  std::map<Handle, Event> events;
  std::map<Handle, Module> modules;
  std::map<Handle, Function> functions;
  std::map<Handle, Library> libraries;
  std::map<Handle, std::pair<Handle, std::string>> kernels;  // a library and a name
};

// Only for use inside call(), which holds the driver's one lock.
State& state();

enum class Needs {
  kNothing,
  kInit,
  kContext,
  kInitToCleanUp,  // these two act even when they report a failure
  kContextToCleanUp,
};

// Counts the call, checks what it needs, and runs `body` unless a fault is due.
Result call(const char* function, Needs needs, const std::function<Result(State&)>& body);

// The devices whose primary contexts this thread has pushed.
std::vector<int>& context_stack();
Handle context_of(int device);

// Never the same twice, so a stale handle is always caught.
Handle new_handle();

// Comes before a call runs queued work. It gives up the lock for as long as the GPU is held, so anything
// may have changed. It ends early if the GPU is lost.
void wait_while_held();

// That of the current context's GPU, or kSuccess.
Result sticky_error();
bool is_lost(int device);

// No more of the GPU's work runs. What is queued is dropped as the call ends.
void lose(int device, Result error);

// Null for ordinary host memory.
const Range* range_at(uint64_t address);
size_t bytes_of(Range::Kind kind);
void give_up_range(const std::string& function, Range::Kind kind, uint64_t first);

void enqueue(Handle stream, Work work);
bool has_queued_work();
bool queued_work_meets(const Extent& extent);
void finish_all_streams();
void drop_lost_work();

template <class T>
T& look_up(std::map<Handle, T>& table, Handle handle) {
  const auto found = table.find(handle);
  require(found != table.end(), "a handle is unknown or has been destroyed");
  return found->second;
}

inline void require_current(int device) {
  require(device == context_stack().back(), "a handle belongs to another context than the current one");
}

}  // namespace dwell::fake
