// One array up to the device, work on it, and one array down. For images the three overlap, in bands of rows.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>

#include "runtime/context.h"
#include "runtime/staging.h"

namespace dwell::runtime {

// The caller's memory, and what the device makes of it.
struct HostImage {
  // Refuses an address on the device. `name` is the argument's.
  HostImage(const Context& context, const backend::View& memory, std::string_view name);

  [[nodiscard]] bool pinned() const {
    return pinning == backend::Pinning::kWhole || pinning == backend::Pinning::kMapped;
  }

  backend::View view;
  backend::Pinning pinning;
};

// It needs the context's order() for as long as it lives.
class Exchange {
 public:
  struct Copy {
    HostImage host;
    backend::View device;
  };

  // Queues the work for some rows of the result, or for everything. It may be called on any thread, one call at a time.
  using Compute = std::function<void(std::optional<Rows>)>;

  // Takes all the memory that it needs, and adds no work. `halo` is how many rows round a band its
  // work reads; without one, or unless both sides are images, there is a single band.
  Exchange(Context& context, const std::optional<Copy>& in, const std::optional<Copy>& out,
           std::optional<int64_t> halo = std::nullopt);

  // Is done with the host's memory when it returns or throws.
  void run(const Compute& compute = [](std::optional<Rows>) {});

 private:
  // The caller's memory, where it is in another order than the device's. It is then copied whole, on the host.
  struct Reordering {
    backend::View given;
    Pool::Block block;
    backend::View packed;
  };

  std::optional<Copy> as_rows(std::optional<Copy> copy, std::optional<Reordering>& reordering);
  void cross(const Compute& compute);

  [[nodiscard]] Rows band(int64_t index) const { return {height_ * index / bands_, height_ * (index + 1) / bands_}; }
  [[nodiscard]] int64_t rows_needed(int64_t index) const;

  void run_in_turn(const Compute& compute);
  void run_overlapped(const Compute& compute);
  void stage(Staging& staging, int64_t task, const Compute& compute);

  // These need driving_, once other threads are at work.
  void advance(const Compute& compute);
  void start_band(const Compute& compute);

  Context& context_;
  std::optional<Reordering> reordered_in_;
  std::optional<Reordering> reordered_out_;
  std::optional<Copy> in_;
  std::optional<Copy> out_;
  int64_t height_;
  int64_t halo_;
  int64_t bands_ = 1;

  CopyQueues* queues_ = nullptr;  // null when nothing overlaps
  backend::Event* handover_ = nullptr;
  std::span<const std::unique_ptr<backend::Event>> band_computed_;
  std::optional<Staging> up_;  // where that side is staged
  std::optional<Staging> down_;

  // The threads that stage take turns to call the driver, which is slow when several call it at once.
  std::mutex driving_;
  int64_t bands_started_ = 0;
  int64_t bands_awaited_ = 0;  // by the download queue
  std::exception_ptr failure_;
  std::atomic<bool> failed_{false};
};

}  // namespace dwell::runtime
