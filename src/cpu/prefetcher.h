// Asks for the rows that a tile reads and writes next. A strip takes too short a piece of each row for the processor
// to learn where the next one is. It can also wait for only a few cache lines at once, so the requests are shared
// out among a step's calls, whose work then hides them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "backend/view.h"
#include "base/platform/prefetch.h"
#include "cpu/routines.h"

namespace dwell::cpu {

class Prefetcher {
 public:
  static constexpr int kShares = 16;  // of each step's rows

  void reserve(size_t images) { streams_.reserve(images); }

  void reset() { streams_.clear(); }

  // At step t, row t + `lead` of `part` is in use.
  void follow(const backend::View& image, const Rect& part, int lead) {
    if (part.empty()) return;
    const int64_t pixel = image.shape.format.bytes();
    const int64_t first = image.strides.x < 0 ? 1 - part.x1 : part.x0;
    const int64_t bytes = part.width() * pixel;
    const auto ahead = static_cast<int>(std::clamp<int64_t>(kBytesAhead / bytes, kFewestRowsAhead, kMostRowsAhead));
    streams_.push_back({&image, part, lead, ahead, first * pixel, bytes,
                        round_up<int64_t>(divide_up<int64_t>(bytes, kShares), platform::kCacheLine)});
  }

  void begin_steps(int first, int count) {
    for (Stream& stream : streams_) {
      const int64_t y = int64_t{first} + stream.lead + std::max(count, stream.ahead);
      stream.y = std::max(y, stream.part.y0);
      stream.end_y = std::min(y + count, stream.part.y1);
      stream.done = 0;
    }
  }

  [[gnu::always_inline]] static void fetch(Upcoming part) {
    for (int i = 0; i < part.bytes; i += platform::kCacheLine) platform::prefetch(part.first + i);
  }

  // Gives their first piece, for a routine to ask for, and asks for the others.
  Upcoming next_shares(int shares) {
    Upcoming first;
    for (Stream& stream : streams_) {
      for (int64_t left = shares * stream.share; left > 0 && stream.y < stream.end_y;) {
        const Upcoming piece{stream.image->row(stream.y) + stream.start + stream.done,
                             static_cast<int>(std::min(left, stream.bytes - stream.done))};
        if (first.bytes == 0) {
          first = piece;
        } else {
          fetch(piece);
        }
        left -= piece.bytes;
        stream.done += piece.bytes;
        if (stream.done < stream.bytes) continue;
        stream.done = 0;
        ++stream.y;
      }
    }
    return first;
  }

 private:
  static constexpr int64_t kBytesAhead = 16 << 10;
  static constexpr int kFewestRowsAhead = 2;
  static constexpr int kMostRowsAhead = 16;

  struct Stream {
    const backend::View* image;
    Rect part;
    int lead;
    int ahead;      // rows
    int64_t start;  // bytes into a row
    int64_t bytes;  // of each
    int64_t share;  // bytes
    int64_t y = 0;
    int64_t end_y = 0;
    int64_t done = 0;  // bytes of row y
  };

  std::vector<Stream> streams_;
};

}  // namespace dwell::cpu
