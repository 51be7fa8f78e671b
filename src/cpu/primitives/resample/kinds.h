// The kinds of ir::Resample, each in the file of its name, and what they share. Their loops are plain enough for the
// compiler to vectorise.
#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>

#include "backend/raster.h"
#include "cpu/procedure.h"

namespace dwell::cpu {

template <class Value>
using StoreSamples = void (*)(const Value* values, int count, void* samples);

template <class Value>
StoreSamples<Value> storing(SampleType type);

// Calls `function` with `value` as a std::integral_constant. It is one of those listed.
template <int kFirst, int... kRest, class Function>
auto with_constant(int value, const Function& function) {
  if constexpr (sizeof...(kRest) > 0) {
    if (value != kFirst) return with_constant<kRest...>(value, function);
  }
  return function(std::integral_constant<int, kFirst>{});
}

template <class Function>
auto with_channels(PixelFormat format, const Function& function) {
  return with_constant<1, 2, 3, 4>(format.channels, function);
}

template <class Function>
auto with_pixel_bytes(PixelFormat format, const Function& function) {
  return with_constant<1, 2, 3, 4, 6, 8, 12, 16, 24, 32>(format.bytes(), function);
}

// A rectangle of the result. The ends are excluded.
struct Tile {
  int x0, y0, x1, y1;
};

// Calls `function` with each Tile of the result. A thread takes several in a row, so one can prefetch for the next.
template <class Function>
void for_each_tile(const Team& team, const backend::Launch& launch, Size tile, const Function& function) {
  const Size size = launch.size;
  const int64_t across = divide_up(size.width, tile.width);
  const int64_t count = across * divide_up(size.height, tile.height);
  const int64_t each = std::clamp<int64_t>(count / (int64_t{16} * team.threads), 1, 8);
  const auto task = [&](int64_t number, int /*worker*/) {
    for (int64_t index = number * each; index < std::min((number + 1) * each, count); ++index) {
      const int64_t x = index % across * tile.width;
      const int64_t y = index / across * tile.height;
      function(Tile{static_cast<int>(x), static_cast<int>(y), static_cast<int>(std::min(x + tile.width, size.width)),
                    static_cast<int>(std::min(y + tile.height, size.height))});
    }
  };
  const auto work = static_cast<double>(launch.inputs[0].shape.bytes() + launch.outputs[0].shape.bytes());
  team.run(divide_up(count, each), work, std::cref(task));
}

template <class Kind>
using Resampler = void (*)(const Kind& kind, const Team& team, const backend::Launch& launch);

// Each is for an input of `format`.
Resampler<ir::Orient> find_resampler(const InstructionSet& set, const ir::Orient& kind, PixelFormat format);
Resampler<ir::Scale> find_resampler(const InstructionSet& set, const ir::Scale& kind, PixelFormat format);
Resampler<ir::Area> find_resampler(const InstructionSet& set, const ir::Area& kind, PixelFormat format);
Resampler<ir::Warp> find_resampler(const InstructionSet& set, const ir::Warp& kind, PixelFormat format);

}  // namespace dwell::cpu
