// Asks for the rows that a tile reads and writes next. A strip takes too short a piece of each row for the processor
// to learn where the next one is. It can also wait for only a few cache lines at once, so the requests are shared
// out among a step's calls, whose work then hides them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "backend/view.h"
#include "base/platform/prefetch.h"
#include "cpu/routines.h"

namespace dwell::cpu {

class Prefetcher {
 public:
  void reserve(size_t images) { streams_.reserve(images); }

  void reset() { streams_.clear(); }

  // At step t, row t + `lead` of `part` is in use.
  void follow(const backend::View& image, const Rect& part, int lead) {
    const int64_t pixel = image.shape.format.bytes();
    const int64_t first = image.strides.x < 0 ? 1 - part.x1 : part.x0;
    if (!part.empty()) streams_.push_back({&image, part, lead, first * pixel, part.width() * pixel});
  }

  // Each step will call fetch_share this often.
  void share_out(int64_t shares) {
    for (Stream& stream : streams_)
      stream.share = round_up<int64_t>(divide_up(stream.bytes, shares), platform::kCacheLine);
  }

  void begin_steps(int first, int count) {
    for (Stream& stream : streams_) {
      const int64_t y = int64_t{first} + stream.lead + std::max(count, kRowsAhead);
      stream.y = std::max(y, stream.part.y0);
      stream.end_y = std::min(y + count, stream.part.y1);
      stream.done = 0;
    }
  }

  // The first few images' shares are left in `deferred`, for a routine to ask for.
  void fetch_share(std::span<Upcoming> deferred) {
    std::ranges::fill(deferred, Upcoming{});
    auto next = deferred.begin();
    for (Stream& stream : streams_) {
      if (stream.y >= stream.end_y) continue;
      const std::byte* row = stream.image->row(stream.y) + stream.start;
      const int64_t end = std::min(stream.done + stream.share, stream.bytes);
      if (next != deferred.end()) {
        *next++ = {row + stream.done, static_cast<int>(end - stream.done)};
      } else {
        for (int64_t i = stream.done; i < end; i += platform::kCacheLine) platform::prefetch(row + i);
      }
      stream.done = end < stream.bytes ? end : 0;
      stream.y += end < stream.bytes ? 0 : 1;
    }
  }

 private:
  static constexpr int kRowsAhead = 2;
  struct Stream {
    const backend::View* image;
    Rect part;
    int lead;
    int64_t start;      // bytes into a row
    int64_t bytes;      // of each
    int64_t share = 0;  // bytes for each call
    int64_t y = 0;
    int64_t end_y = 0;
    int64_t done = 0;  // bytes of row y
  };

  std::vector<Stream> streams_;
};

}  // namespace dwell::cpu
