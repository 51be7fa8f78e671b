// What clahe makes of a tile's histogram. NVRTC compiles this file too.
#pragma once

#include "base/portable/sampling.h"

namespace dwell::curves {

template <class T>
constexpr int kBins = 1 << 8 * sizeof(T);

struct Job {
  sampling::Raster source;
  sampling::Raster curves;
  int channels;
  int tile_width, tile_height;
  unsigned limit;  // of a bin

  [[nodiscard]] DWELL_MATH unsigned pixels() const { return tile_width * tile_height; }
  [[nodiscard]] DWELL_MATH unsigned kept(unsigned count) const { return count < limit ? count : limit; }
};

// One channel of one tile. They are numbered by rows of tiles, then tiles, then channels.
template <class T>
class Tile {
 public:
  DWELL_MATH Tile(const Job& job, int number)
      : job_(job),
        channel_(number % job.channels),
        column_(number / job.channels % (job.curves.width / kBins<T>)),
        row_(number / job.channels / (job.curves.width / kBins<T>)) {}

  [[nodiscard]] DWELL_MATH int left() const { return column_ * job_.tile_width; }

  // How many of its columns lie in the image.
  [[nodiscard]] DWELL_MATH int inner_width() const {
    const int rest = job_.source.width - left();
    return rest < 0 ? 0 : (rest < job_.tile_width ? rest : job_.tile_width);
  }

  // The channel's first sample in the image's row that the tile's row `y` stands for.
  [[nodiscard]] DWELL_MATH const T* row(int y) const {
    return job_.source.template row<T>(fold(row_ * job_.tile_height + y, job_.source.height, Border::kMirror)) +
           channel_;
  }

  // From there to the sample of the tile's column `x`.
  [[nodiscard]] DWELL_MATH int offset(int x) const {
    return fold(left() + x, job_.source.width, Border::kMirror) * job_.channels;
  }

  // `so_far` is what the bins up to `bin` have kept, and `all` what all of them have. The rest is shared out evenly,
  // and what that leaves goes to bins that lie evenly apart.
  DWELL_MATH void write(int bin, unsigned so_far, unsigned all) const {
    const unsigned each = (job_.pixels() - all) / kBins<T>;
    const unsigned left_over = (job_.pixels() - all) % kBins<T>;
    const unsigned served = left_over == 0 ? 0 : bin / (kBins<T> / left_over) + 1;
    const unsigned sum = so_far + each * (bin + 1) + (served < left_over ? served : left_over);
    const float scale = static_cast<float>(kBins<T> - 1) / static_cast<float>(job_.pixels());
    job_.curves.template row<T>(row_)[(column_ * kBins<T> + bin) * job_.channels + channel_] =
        sampling::stored<T>(static_cast<float>(sum) * scale);
  }

 private:
  Job job_;
  int channel_, column_, row_;
};

}  // namespace dwell::curves
