// One device, with its memory pool and its order of work.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "backend/interop.h"
#include "runtime/checks.h"
#include "runtime/link.h"
#include "runtime/pool.h"

namespace dwell::runtime {

// Everything made from a context shares its ownership, so things can be released in any order.
class Context {
 public:
  Context(std::unique_ptr<backend::Device> device, std::string reason, std::string fallback = "");
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] backend::Device& device() const { return *device_; }
  [[nodiscard]] backend::Queue& queue() const { return *queue_; }
  [[nodiscard]] Pool& pool() { return pool_; }
  [[nodiscard]] Pool& pinned_pool() { return pinned_pool_; }
  [[nodiscard]] Link& link() { return link_; }
  [[nodiscard]] CheckLog& check_log() { return check_log_; }
  [[nodiscard]] const std::string& reason() const { return reason_; }
  [[nodiscard]] const std::string& fallback() const { return fallback_; }
  [[nodiscard]] bool fuses() const { return fuses_; }

  // Null unless the debug mode is on.
  [[nodiscard]] Guards* guards() const { return guards_.get(); }

  // On the CPU it throws, and says that `wanted` needs a GPU.
  backend::Interop& interop(std::string_view wanted = "this") const;

  // Waits for all the work, other code's in the default stream too.
  void synchronize();

  // Comes before a wait that cannot be interrupted, and takes the most of it.
  void await_backlog();

  // The caller's memory has been copied through pinned memory, by dwell or by the driver.
  void count_staging(const backend::View& host) const {
    if (!device_->shares_host_memory()) device_->counters.bytes_staged += host.shape.bytes();
  }

  // Held by a call for as long as it adds work, so that the calls of several threads do not interleave.
  // It comes after a pipeline's own lock. Releasing never takes it.
  [[nodiscard]] std::mutex& order() { return order_; }

 private:
  std::unique_ptr<backend::Device> device_;
  std::unique_ptr<backend::Queue> queue_;
  std::unique_ptr<Guards> guards_;
  Pool pool_;
  Pool pinned_pool_;
  Link link_;
  CheckLog check_log_;
  std::string reason_;
  std::string fallback_;  // empty unless "auto" took the CPU although a GPU is there
  bool fuses_;
  std::mutex order_;
  int64_t launches_awaited_ = 0;
};

// An image on the device that the caller has no handle to.
struct Scratch {
  // The first two have the usual layout, and slices that start on a boundary. Padded rows suit passes, and packed rows
  // users' kernels. The last is packed in the order of the shape's axes, which suits the bus.
  enum Spacing { kPadded, kPackedRows, kPacked };

  // At address 0.
  static backend::View laid_out(const Shape& shape, Spacing spacing);

  Scratch(Pool& pool, const Shape& shape, Spacing spacing = kPadded);

  // With the shape and the strides of `like`.
  Scratch(Pool& pool, const backend::View& like);

  Pool::Block block;
  backend::View view;
};

}  // namespace dwell::runtime
