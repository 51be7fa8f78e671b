// Pinned host memory that the caller holds a handle to.
#pragma once

#include <memory>
#include <optional>

#include "runtime/context.h"

namespace dwell::runtime {

// No queued work uses it between calls, so releasing it has nothing to wait for.
class Pinned {
 public:
  // Zeros, from the context's pool.
  Pinned(std::shared_ptr<Context> context, int64_t bytes);

  // The caller's own.
  Pinned(std::shared_ptr<Context> context, uint64_t address, int64_t bytes);

  [[nodiscard]] uint64_t address() const { return claim_.address(); }
  [[nodiscard]] int64_t bytes() const { return bytes_; }

  // Refuses a destination in read-only memory that is registered. `name` is the argument's.
  static void require_writable(const backend::View& host, std::string_view name);

 private:
  // A range in the process's list, so that an overlap is refused alike on every device.
  class Claim {
   public:
    Claim(uint64_t address, int64_t bytes, bool read_only);
    ~Claim();
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;

    [[nodiscard]] uint64_t address() const { return address_; }

   private:
    uint64_t address_;
  };

  std::shared_ptr<Context> context_;
  int64_t bytes_;
  bool read_only_ = false;
  std::optional<Pool::Block> block_;
  Claim claim_;
  std::unique_ptr<backend::Memory> registration_;
};

}  // namespace dwell::runtime
