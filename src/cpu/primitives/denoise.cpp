#include <fmt/core.h>

#include <array>

#include "cpu/primitives/denoise_routines.h"
#include "cpu/primitives/tiled_window.h"
#include "ir/builder.h"

namespace dwell::cpu {
namespace {

using ir::Denoise;

static_assert(Denoise::kFill == 0, "TiledWindow reads it there");

// The scratch memory holds the planes of samples, those of means and two more, and then lines: one of pixels, and one
// for each channel.
class DenoiseProcedure final : public TiledWindow {
 public:
  DenoiseProcedure(const Denoise& method, PixelFormat input, SampleType result)
      : TiledWindow(input, method.border),
        method_(method),
        real_(ir::float_type(ir::precision_of(input.type))),
        result_(result),
        real_bytes_(info(real_).bytes) {
    // Non-local means goes over its whole tile for each offset, so that one should stay in the nearest cache.
    tiling_.tile = method.kind == Denoise::Kind::kBilateral ? Size{256, 32} : Size{64, 32};
    margin_ = round_up(method.halo(), kAlignedSamples);
    pitch_ = margin_ + tiling_.tile.width + margin_ + kOverrun + kAlignedSamples;
    plane_ = pitch_ * (tiling_.tile.height + int64_t{2} * method.halo());
    tiling_.scratch_bytes = ((2 * input.channels + 2) * plane_ + 2 * input.channels * pitch_) * real_bytes_;
    tiling_.work_per_pixel = 16.0 * input.channels * (2 * method.radius + 1) * (2 * method.radius + 1);
  }

  [[nodiscard]] std::string strategy() const override {
    return fmt::format("tiles of {}, as planes of {}", to_string(tiling_.tile), info(real_).name);
  }

 private:
  static constexpr int kAlignedSamples = 16;

  void compute(const backend::Launch& launch, const Rect& tile, std::byte* scratch) const override {
    const int channels = format().channels;
    const int halo = method_.halo();
    const auto width = static_cast<int>(tile.width());
    const auto height = static_cast<int>(tile.height());
    const auto at = [&](int plane, int x, int y) {
      return scratch + (plane * plane_ + (y + halo) * pitch_ + margin_ + x) * real_bytes_;
    };
    std::byte* pixels = scratch + (2 * channels + 2) * plane_ * real_bytes_;
    std::array<void*, kMaxChannels> lines{};
    for (int c = 0; c < channels; ++c) lines[c] = pixels + (channels + c) * pitch_ * real_bytes_;
    const auto find = [&](Family family, SampleType lane, SampleType other) {
      return instruction_set->find({.family = family, .lane = lane, .other = other, .channels = channels});
    };
    const auto call = [](Routine routine, void* const* out, const void* const* in, int length) {
      routine({.out = out, .in = in, .length = length});
    };

    const Routine split = find(Family::kSplit, format().type, format().type);
    const Routine widen = find(Family::kConvert, real_, format().type);
    for (int y = -halo; y < height + halo; ++y) {
      // Whole vectors are computed, and what was left in the scratch memory could be slow subnormals.
      const int length = round_up(width, kOverrun / 2) + 2 * halo;
      copy_row(launch, tile.x0 - halo, tile.y0 + y, length, pixels);
      const void* from = pixels;
      call(split, lines.data(), &from, length);
      for (int c = 0; c < channels; ++c) {
        void* to = at(c, -halo, y);
        call(widen, &to, &lines[c], length);
      }
    }

    find_denoise_routine(*instruction_set, method_.kind, {real_, channels})(
        {method_, launch.uniforms.data(), width, height, pitch_, plane_, at(0, 0, 0), at(channels, 0, 0),
         at(2 * channels, 0, 0), info(result_).lowest, info(result_).highest});

    const Routine narrow = find(Family::kConvert, result_, real_);
    const Routine merge = find(Family::kMerge, result_, result_);
    for (int y = 0; y < height; ++y) {
      for (int c = 0; c < channels; ++c) {
        const void* from = at(channels + c, 0, y);
        call(narrow, &lines[c], &from, width);
      }
      void* to = launch.outputs[0].part(tile).row(y);
      call(merge, &to, lines.data(), width);
    }
  }

  Denoise method_;
  SampleType real_;
  SampleType result_;
  int64_t real_bytes_;
  int64_t margin_;  // samples before a row's first pixel
  int64_t pitch_;
  int64_t plane_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const Denoise& method, const plan::PrimitiveStep& step) {
  return std::make_unique<DenoiseProcedure>(method, step.input_formats[0], step.result_format.type);
}

}  // namespace dwell::cpu
