// Linear warps. A row of a tile goes through one loop for each step, so that all but the fetching of samples are
// vectorised.
#include <array>

#include "cpu/primitives/resample/kinds.h"

namespace dwell::cpu {
namespace {

using sampling::Place;
using sampling::Real;
using sampling::WarpJob;

// Nearly square, so that the part of the source under it stays in the cache however it is turned.
constexpr Size kWarpTile{128, 64};

// The places of a tile's row along one axis.
template <class Weight>
struct Places {
  std::array<int, kWarpTile.width> indices;
  std::array<Weight, kWarpTile.width> weights;
};

template <class Weight>
void find_places(const WarpJob& job, const backend::Launch& launch, const Tile& tile, int y, int axis,
                 Places<Weight>& __restrict places) {
  const auto each = [&, count = tile.x1 - tile.x0](const auto& position) {
    for (int i = 0; i < count; ++i) {
      const Place<Weight> place = sampling::locate<Weight, true>(sampling::confined(position(i)));
      places.indices[i] = place.index;
      places.weights[i] = place.weight;
    }
  };
  if (launch.inputs.size() == 1)
    return each([matrix = job.matrix, axis, x = tile.x0, y](int i) { return matrix.apply(axis, x + i, y); });
  const PixelFormat format = launch.inputs[1].shape.format;
  const auto read = [&]<class T>(T /*zero*/) {
    const T* map = (axis == 0 ? job.xs : job.ys).row<T>(y) + int64_t{tile.x0} * format.channels;
    format.channels == 1 ? each([=](int i) { return map[i]; }) : each([=](int i) { return map[2 * i + axis]; });
  };
  format.type == SampleType::kF32 ? read(float{}) : read(double{});
}

// The four samples round each position.
template <class T>
struct Corners {
  Pairs<T, kWarpTile.width * kMaxChannels> upper;
  Pairs<T, kWarpTile.width * kMaxChannels> lower;
};

template <class T>
[[gnu::noinline]] void collect_at_edge(const WarpJob& job, int channels, int x, int y, int first, Corners<T>& corners) {
  const auto round = sampling::Neighbours<T, true, true>::at({x, 0}, {y, 0}).folded(job.source, job.border);
  const auto fill = static_cast<T>(job.fill);
  for (int c = 0; c < channels; ++c) {
    corners.upper.left[first + c] = round.read(job.source, round.left, round.top, channels, c, fill);
    corners.upper.right[first + c] = round.read(job.source, round.right, round.top, channels, c, fill);
    corners.lower.left[first + c] = round.read(job.source, round.left, round.bottom, channels, c, fill);
    corners.lower.right[first + c] = round.read(job.source, round.right, round.bottom, channels, c, fill);
  }
}

template <class T, int kChannels>
void sample_row(const WarpJob& job, const Places<Real<T>>& xs, const Places<Real<T>>& ys, int count,
                Real<T>* __restrict out) {
  Corners<T> corners;
  sampling::Raster inner = job.source;
  inner.width = std::max(inner.width + 1 - corners.upper.columns_after(kChannels), 1);
  for (int i = 0; i < count; ++i) {
    const int x = xs.indices[i];
    const int y = ys.indices[i];
    if (!inner.holds(x, y, 1)) {
      collect_at_edge<T>(job, kChannels, x, y, i * kChannels, corners);
    } else {
      corners.upper.template collect<kChannels>(i, inner.row<T>(y) + int64_t{x} * kChannels);
      corners.lower.template collect<kChannels>(i, inner.row<T>(y + 1) + int64_t{x} * kChannels);
    }
  }
  std::array<Real<T>, kWarpTile.width * kChannels> across;
  std::array<Real<T>, kWarpTile.width * kChannels> down;
  for (int i = 0; i < count; ++i) {
    std::fill_n(&across[i * kChannels], kChannels, xs.weights[i]);
    std::fill_n(&down[i * kChannels], kChannels, ys.weights[i]);
  }
  for (int i = 0; i < count * kChannels; ++i)
    out[i] = sampling::blend<T>(corners.upper.blend(i, across[i]), corners.lower.blend(i, across[i]), down[i]);
}

template <class T>
void warp(const ir::Warp& kind, const Team& team, const backend::Launch& launch) {
  const WarpJob job = backend::job_of(kind, launch);
  const PixelFormat format = launch.outputs[0].shape.format;
  const auto sample = with_channels(format, [](auto channels) { return sample_row<T, channels.value>; });
  const StoreSamples<Real<T>> store = storing<Real<T>>(format.type);
  for_each_tile(team, launch, kWarpTile, [&](const Tile& tile) {
    std::array<Places<Real<T>>, 2> places;
    std::array<Real<T>, kWarpTile.width * kMaxChannels> values;
    const int count = tile.x1 - tile.x0;
    for (int y = tile.y0; y < tile.y1; ++y) {
      for (const int axis : {0, 1}) find_places<Real<T>>(job, launch, tile, y, axis, places[axis]);
      sample(job, places[0], places[1], count, values.data());
      store(values.data(), count * format.channels, job.result.row<std::byte>(y) + int64_t{tile.x0} * format.bytes());
    }
  });
}

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Warp& kind, const plan::PrimitiveStep& step) {
  const auto function = with_type(step.input_formats.front().type, []<class T>(T /*zero*/) { return warp<T>; });
  return std::make_unique<Resampling<ir::Warp>>(kind, function, "tiles, a row's positions at a time");
}

}  // namespace dwell::cpu
