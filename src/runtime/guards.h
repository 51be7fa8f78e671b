// The debug mode's guard zones: known bytes on both sides of each block on a device.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "backend/device.h"

namespace dwell::runtime {

// Any thread may call it. Adding and checking wait for the device.
class Guards {
 public:
  static constexpr int64_t kBytes = 4096;

  explicit Guards(backend::Queue& queue) : queue_(queue) {}

  // The zones lie before `address` and after its `bytes`.
  void add(uint64_t address, int64_t bytes);
  void name(uint64_t address, std::string name);
  void remove(uint64_t address) noexcept;

  // Of the block that holds `address`, if there is one.
  std::optional<std::string> name_at(uint64_t address);

  // Throws if a zone has been written, and mends it. `kernel` has just run; with none, other code is blamed.
  void check(std::string_view kernel = {});

 private:
  struct Block {
    int64_t bytes;
    uint64_t serial;
    std::string name;
  };

  void fill(uint64_t zone, uint64_t serial);

  backend::Queue& queue_;
  std::atomic<int64_t> traffic_{0};  // kept out of the context's counters
  std::mutex mutex_;
  uint64_t blocks_added_ = 0;
  std::map<uint64_t, Block> blocks_;
};

}  // namespace dwell::runtime
