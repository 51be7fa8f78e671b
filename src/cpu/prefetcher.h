// Asks for the rows that a tile reads and writes next. A strip takes too short a piece of each row for the processor
// to learn where the next one is. It can also wait for only a few cache lines at once, so the requests are shared
// out among a step's calls, whose work then hides them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "backend/view.h"
#include "base/platform/prefetch.h"

namespace dwell::cpu {

class Prefetcher {
 public:
  void reserve(size_t images) { streams_.reserve(images); }

  void reset(int calls_per_step) {
    streams_.clear();
    calls_per_step_ = calls_per_step;
  }

  // At step t, row t + `lead` of `part` is in use.
  void follow(const backend::View& image, const Rect& part, int lead) {
    if (part.empty()) return;
    const int64_t bytes = part.width() * image.shape.format.bytes();
    streams_.push_back({&image, part, lead, round_up(divide_up<int64_t>(bytes, calls_per_step_), kCacheLine)});
  }

  void begin_step(int step) {
    for (Stream& stream : streams_) {
      const int64_t y = int64_t{step} + stream.lead + kRowsAhead;
      const int64_t pixel = stream.image->shape.format.bytes();
      const bool inside = y >= stream.part.y0 && y < stream.part.y1;
      stream.row = inside ? stream.image->row(y) : nullptr;
      stream.next = (stream.image->strides.x < 0 ? 1 - stream.part.x1 : stream.part.x0) * pixel;
      stream.end = stream.next + (inside ? stream.part.width() * pixel : 0);
    }
  }

  void fetch_share() {
    for (Stream& stream : streams_) {
      const int64_t end = std::min(stream.next + stream.share, stream.end);
      for (int64_t i = stream.next; i < end; i += kCacheLine) platform::prefetch(stream.row + i);
      stream.next += stream.share;
    }
  }

 private:
  static constexpr int kRowsAhead = 2;
  static constexpr int64_t kCacheLine = 64;

  struct Stream {
    const backend::View* image;
    Rect part;
    int lead;
    int64_t share;  // bytes for each call
    const std::byte* row = nullptr;
    int64_t next = 0;  // bytes into `row`
    int64_t end = 0;
  };

  std::vector<Stream> streams_;
  int calls_per_step_ = 1;
};

}  // namespace dwell::cpu
