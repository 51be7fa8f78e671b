// Work that a GPU has been given cannot be taken back, and a wait in the driver cannot be ended. So a call that may be
// interrupted queues only a little at a time, and waits by asking.
#pragma once

#include <array>
#include <memory>

#include "backend/device.h"

namespace dwell::runtime {

// Throws if the call is interrupted first. In a call that cannot be, it returns at once.
void await_interruptibly(const backend::Event& event);

// For the steps of one run.
class Pacer {
 public:
  // Throws if the call is interrupted.
  void before_step(backend::Device& device, backend::Queue& queue);

  // Comes before a wait for the queue, and takes the part of it that can be interrupted.
  void catch_up(backend::Device& device, backend::Queue& queue);

 private:
  int64_t steps_ = 0;
  std::array<std::unique_ptr<backend::Event>, 2> batches_;  // the ends of the last two
  std::unique_ptr<backend::Event> latest_;
};

}  // namespace dwell::runtime
