// What a context uses to move images between the host and its device.
#pragma once

#include <memory>
#include <vector>

#include "backend/device.h"
#include "base/workers.h"

namespace dwell::runtime {

// Queues that work beside a context's own, so that both directions of the bus are busy while it computes.
struct CopyQueues {
  explicit CopyQueues(backend::Device& device) : up(device.make_copy_queue()), down(device.make_copy_queue()) {}

  std::unique_ptr<backend::Queue> up;
  std::unique_ptr<backend::Queue> down;
};

class Link {
 public:
  explicit Link(backend::Device& device);

  // All that the context may use, for any work.
  [[nodiscard]] int allowed_threads() const { return allowed_threads_; }

  // How many may copy on the host at once, and the most that one of them stages at a time.
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] int64_t piece_bytes() const { return piece_bytes_; }

  // Up to this size, a call to the driver costs more than the bytes that it moves.
  [[nodiscard]] int64_t tiny_bytes() const { return piece_bytes_ / 8; }

  // Not the CPU back end's, which must not be held up by a wait for a GPU.
  [[nodiscard]] Workers& workers() { return workers_; }

  // These are made when first needed, and need the context's order().
  CopyQueues& queues();
  std::span<const std::unique_ptr<backend::Event>> events(size_t count);

 private:
  backend::Device& device_;
  int allowed_threads_;
  int threads_;
  int64_t piece_bytes_;
  Workers workers_;
  std::optional<CopyQueues> queues_;
  std::vector<std::unique_ptr<backend::Event>> events_;
};

}  // namespace dwell::runtime
