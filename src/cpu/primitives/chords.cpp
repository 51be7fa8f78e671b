// Each row of the input is widened from chord to chord, and each chord goes into the two rows of the result that have
// it. So the work is a line for each of the footprint's rows, and one for each of its widths.
#include <fmt/core.h>

#include <array>
#include <cstring>

#include "cpu/primitives/tiled_window.h"

namespace dwell::cpu {
namespace {

class ChordsProcedure final : public TiledWindow {
 public:
  ChordsProcedure(const ir::Chords& method, PixelFormat format) : TiledWindow(format, method.border), method_(method) {
    constexpr int kTileRowBytes = 2048;
    const int rows = 2 * method.radius_y() + 1;
    tiling_.tile = {std::max(kTileRowBytes / format.bytes(), 2 * method.radius_x()), std::max(64, 2 * rows)};
    const auto line_bytes = [&](int64_t pixels) {
      return round_up<int64_t>(pixels * format.bytes() + int64_t{kOverrun} * info(format.type).bytes, 64);
    };
    chord_bytes_ = line_bytes(tiling_.tile.width + int64_t{2} * method.radius_x());
    result_bytes_ = line_bytes(tiling_.tile.width);
    tiling_.scratch_bytes = 2 * chord_bytes_ + rows * result_bytes_;
    tiling_.work_per_pixel = (rows + method.radius_x()) * format.channels;
  }

  [[nodiscard]] std::string strategy() const override {
    return fmt::format("{} chords, over tiles of {}", 2 * method_.radius_y() + 1, to_string(tiling_.tile));
  }

 private:
  void compute(const backend::Launch& launch, const Rect& tile, std::byte* scratch) const override {
    const Routine routine = instruction_set->find({.family = Family::kExtreme,
                                                   .lane = format().type,
                                                   .op = method_.least ? ir::Op::kMin : ir::Op::kMax,
                                                   .nan = true});
    const auto pick = [&](const void* a, const void* b, void* out, int pixels) {
      const std::array<const void*, 2> in{a, b};
      routine({.out = &out, .in = in.data(), .count = 2, .length = pixels * format().channels});
    };
    const int radius_x = method_.radius_x();
    const int radius_y = method_.radius_y();
    const auto width = static_cast<int>(tile.width());
    const int64_t pixel = format().bytes();
    std::byte* chords = scratch;  // pixel i is the extreme of `length` pixels from tile.x0 - radius_x + i on
    std::byte* spare = scratch + chord_bytes_;
    const auto unfinished = [&](int64_t y) {
      return scratch + 2 * chord_bytes_ + (y - tile.y0) % (2 * radius_y + 1) * result_bytes_;
    };

    for (int64_t y = tile.y0 - radius_y; y < tile.y1 + radius_y; ++y) {
      copy_row(launch, tile.x0 - radius_x, y, width + 2 * radius_x, chords);
      int length = 1;
      for (int distance = radius_y; distance >= std::max({int64_t{0}, tile.y0 - y, y - tile.y1 + 1}); --distance) {
        const int half_width = method_.half_widths[distance];
        while (length < 2 * half_width + 1) {
          const int step = std::min(length, 2 * half_width + 1 - length);
          length += step;
          pick(chords, chords + step * pixel, spare, width + 2 * radius_x + 1 - length);
          std::swap(chords, spare);
        }
        const std::byte* chord = chords + (radius_x - half_width) * pixel;
        const auto add_to = [&](int64_t row) {
          if (row < tile.y0 || row >= tile.y1) return;
          if (row == y + radius_y) {
            std::memcpy(unfinished(row), chord, width * pixel);
          } else {
            pick(unfinished(row), chord, unfinished(row), width);
          }
        };
        add_to(y + distance);
        if (distance > 0) add_to(y - distance);
      }
      if (const int64_t row = y - radius_y; row >= tile.y0)
        std::memcpy(launch.outputs[0].row(row) + tile.x0 * pixel, unfinished(row), width * pixel);
    }
  }

  ir::Chords method_;
  int64_t chord_bytes_;
  int64_t result_bytes_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Chords& method, const plan::PrimitiveStep& step) {
  return std::make_unique<ChordsProcedure>(method, step.result_format);
}

}  // namespace dwell::cpu
