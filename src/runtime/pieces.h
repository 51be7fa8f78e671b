// Cuts an image into pieces for staging, and copies them on the host.
#pragma once

#include "backend/view.h"
#include "base/workers.h"

namespace dwell::runtime {

// In reading order: runs of whole rows, or parts of one row where a row is too long.
class Pieces {
 public:
  Pieces() = default;
  Pieces(const Shape& shape, int64_t most_bytes);

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] Rect operator[](int64_t index) const;

  // The rows that the first `pieces` cover wholly.
  [[nodiscard]] int64_t rows_in(int64_t pieces) const {
    return std::min(pieces / across_ * piece_.height, size_.height);
  }

 private:
  Size size_;
  Size piece_;
  int64_t across_ = 1;
  int64_t count_ = 0;
};

// Stores that go past the cache spare reading the destination first.
enum class Stores { kCached, kPastCache };

// For pinned memory that the bus reads next.
constexpr Stores kStoresForBus = Stores::kPastCache;

// For the caller's memory, which is better left in the cache if it fits there.
constexpr Stores stores_for_caller(int64_t bytes) { return bytes > (1 << 20) ? Stores::kPastCache : Stores::kCached; }

// Both views are in host memory. They may have any axes, in any order.
void copy_piece(const backend::View& from, const backend::View& to, Stores stores);
void copy_on_host(const backend::View& from, const backend::View& to, Stores stores, Workers& workers, int threads);

}  // namespace dwell::runtime
