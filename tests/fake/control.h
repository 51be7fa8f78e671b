// How a test sets up, watches and breaks the fake driver and the fake NVRTC.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace dwell::fake {

struct Machine {
  int driver_version = 13000;
  int gpus = 1;
  int architecture = 90;
  // So few that a small image gets the long strips which a real card gives only to a large one.
  int multiprocessors = 2;
  size_t memory_bytes = size_t{2} << 30;
  size_t pinnable_bytes = size_t{2} << 30;  // allocated and registered together
};

// Work that the driver has accepted, whether or not it has run yet.
struct Traffic {
  int64_t bytes_to_device = 0;
  int64_t bytes_to_host = 0;
  int64_t pageable_bytes = 0;  // the part of those two that the driver has to stage
  int64_t kernels = 0;
  int64_t device_copies = 0;
  int64_t fills = 0;
};

struct Resources {
  int64_t blocks = 0;
  int64_t bytes = 0;
  int64_t pinned_blocks = 0;
  int64_t pinned_bytes = 0;  // of those blocks
  int64_t registrations = 0;
  int64_t streams = 0;
  int64_t events = 0;
  int64_t modules = 0;
  int64_t retains = 0;
  int64_t pushes = 0;  // over all threads

  bool operator==(const Resources&) const = default;
};

// Forgets every resource, count and fault, as if the process had just started on `machine`.
void reset_driver(const Machine& machine = {});

int64_t driver_calls();
int64_t driver_calls(const std::string& function);
Traffic traffic();

// What has been made and not given back. A real driver would sweep up at the last release of a
// primary context; this one goes on counting, so that leaks show.
Resources live_resources();

// Whether work that has not run yet will read or write any of these bytes. A kernel is taken to use the
// bytes that its arguments point at.
bool queued_work_uses(const void* first, size_t bytes);

// What becomes of a call that would have to wait for a held GPU. Freeing memory is one, if any work is queued.
enum class Waits { kBlock, kAreViolations };

// While one of these lives, work is accepted but none runs, so events stay not ready.
class HeldGpu {
 public:
  explicit HeldGpu(Waits waits);
  ~HeldGpu();
  HeldGpu(const HeldGpu&) = delete;
  HeldGpu& operator=(const HeldGpu&) = delete;
};

// How many threads a held GPU is blocking.
int64_t blocked_threads();

// The top of the calling thread's context stack, or null.
void* current_context();

// The call that follows `calls_before` further ones returns `error`. After an error that CUDA defines
// as sticky, that GPU's queued work is dropped and all its later work fails. A failed clean-up call still cleans up.
void fail_driver_call(int64_t calls_before, int error);

// A sticky error that comes between calls, as a faulting kernel's does. It ends the waits on a held GPU.
void lose_gpu(int error, int device = 0);

// The function which fail_driver_call hit, or "" if it has not come yet.
std::string failed_driver_call();

// No real NVRTC has this version, so a kernel cache cannot mistake the fake's output for the real thing.
constexpr int kNvrtcMinor = 99;

void reset_nvrtc(int minor_version = kNvrtcMinor);
int64_t nvrtc_compilations();
int64_t live_nvrtc_programs();

// Each compilation first calls this on its own thread, and fails if that gives false. reset_nvrtc removes it.
void before_compiling(std::function<bool()> proceed);

}  // namespace dwell::fake
