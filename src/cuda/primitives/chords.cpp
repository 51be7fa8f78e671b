#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "cuda/primitives/tiled_window.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

static_assert(ir::Chords::kMaxRadius <= device::kMaxChordRadius);

// The highest level whose runs fit in a chord.
int level_for(int half_width) { return static_cast<int>(std::bit_width(2U * half_width + 1)) - 1; }

class ChordsProcedure final : public Procedure {
 public:
  ChordsProcedure(const ir::Chords& method, PixelFormat format)
      : method_(method),
        format_(format),
        // A taller tile shares more rows, but passes over more of them for each pixel.
        tile_{device::kBlockThreads,
              std::clamp(std::bit_floor(2U * method.radius_y() + 1), unsigned{device::kChordGroup}, 32U)},
        levels_(level_for(method.radius_x()) + 1) {
    constexpr int kMaxBatch = 8;
    const int span = device::chord_span(method.radius_x());
    const int bytes = info(format.type).bytes;
    row_bytes_ = device::chord_row_cells(method.radius_x(), levels_) * bytes;
    batch_ = std::clamp(kPlainSharedBytes / 2 / row_bytes_, 1, kMaxBatch);
    const auto place = [&](int cell) { return static_cast<uint16_t>(cell * bytes); };
    for (int dy = -method.radius_y(); dy <= method.radius_y(); ++dy) {
      const int half_width = method.half_widths[std::abs(dy)];
      const int level = level_for(half_width);
      const int middle = device::kBlockThreads + level * span + method.radius_x();
      arguments_.covers[device::kMiddleChord + dy] = {place(middle - half_width),
                                                      place(middle + half_width + 1 - (1 << level))};
    }
  }

  [[nodiscard]] std::string strategy() const override {
    return fmt::format("tiles of {}, with two reads for each of {} chords", to_string(tile_),
                       2 * method_.radius_y() + 1);
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    return {kernel_source(
        "chords.cuh", "ChordsArguments",
        fmt::format("Chords<{}, {}, {}, {}, {}, {}, {}, {}>(first).run", info(format_.type).name, format_.channels,
                    method_.least, method_.radius_x(), method_.radius_y(), levels_, tile_.height, batch_))};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    if (launch.region.empty()) return;
    device::ChordsArguments arguments = arguments_;
    arguments.window = tiled_window(launch, tile_, method_.border, launch.uniforms[0]);
    launcher.launch(0, tile_count(launch.region, tile_) * format_.channels, arguments, batch_ * row_bytes_);
  }

 private:
  ir::Chords method_;
  PixelFormat format_;
  Size tile_;
  int levels_;
  int row_bytes_;  // of all levels
  int batch_;      // rows
  device::ChordsArguments arguments_{};
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Chords& method, const plan::PrimitiveStep& step) {
  return std::make_unique<ChordsProcedure>(method, step.result_format);
}

}  // namespace dwell::cuda
