// Linear warps. A row of a tile goes through one loop for each step, so that all but the fetching of samples are
// vectorised. Part of resample_routines.cpp, once for each instruction set.

// Nearly square, so that the part of the source under it stays in the cache however it is turned.
constexpr Size kWarpTile{128, 64};

// Maps are larger than the image, and come fastest from memory as a few long rows.
constexpr Size kMapTile{kWarpTile.width, 4};

// The places of a tile's row along one axis.
template <class Weight>
struct alignas(64) Places {
  std::array<int, kWarpTile.width> indices;
  std::array<Weight, kWarpTile.width> weights;
};

// Of a map with one channel, or else those of channel `axis`.
template <class T>
HWY_INLINE std::array<T, kWarpTile.width> positions_in(const T* map, int channels, int axis, int count) {
  const hn::ScalableTag<T> tag;
  constexpr int kStep = hn::MaxLanes(hn::ScalableTag<T>{});
  std::array<T, kWarpTile.width> positions;
  if (count < kWarpTile.width) positions.fill(0);
  int i = 0;
  for (; i + kStep <= count; i += kStep) {
    auto first = hn::LoadU(tag, map + i);
    auto second = first;
    if (channels == 2) hn::LoadInterleaved2(tag, map + 2 * i, first, second);
    hn::StoreU(axis == 0 ? first : second, tag, &positions[i]);
  }
  for (; i < count; ++i) positions[i] = channels == 1 ? map[i] : map[2 * i + axis];
  return positions;
}

// sampling::locate, for positions that f32 holds. A row's worth of them can be read.
void locate_singles(const float* positions, int count, Places<float>& places) {
  constexpr float kSteps = 1 << sampling::kPositionBits;
  const hn::ScalableTag<float> tag;
  const hn::RebindToSigned<decltype(tag)> whole;
  const auto lowest = hn::Set(tag, -sampling::kFarthest);
  for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(tag))) {
    auto position = hn::LoadU(tag, positions + i);
    position = hn::Min(hn::IfThenElse(hn::Gt(position, lowest), position, lowest), hn::Neg(lowest));
    position = hn::Mul(hn::Round(hn::Mul(position, hn::Set(tag, kSteps))), hn::Set(tag, 1 / kSteps));
    const auto below = hn::Floor(position);
    hn::StoreU(hn::ConvertTo(whole, below), whole, &places.indices[i]);
    hn::StoreU(hn::Sub(position, below), tag, &places.weights[i]);
  }
}

template <class Weight>
void find_places(const WarpJob& job, const backend::Launch& launch, const Tile& tile, int y, int axis,
                 Places<Weight>& __restrict places) {
  const int count = tile.x1 - tile.x0;
  const auto locate = [&](const auto& position) {
    for (int i = 0; i < count; ++i) {
      const Place<Weight> place = sampling::locate<Weight, true>(position(i));
      places.indices[i] = place.index;
      places.weights[i] = place.weight;
    }
  };
  // In one loop with the above, this would be turned into slow choices between results.
  const auto each = [&](const auto& position) {
    std::array<double, kWarpTile.width> confined;
    for (int i = 0; i < count; ++i) confined[i] = sampling::confined(position(i));
    locate([&](int i) { return confined[i]; });
  };
  if (launch.inputs.size() == 1) {
    const auto position = [matrix = job.matrix, axis, x = tile.x0, y](int i) { return matrix.apply(axis, x + i, y); };
    const auto is_near = [&](int i) { return math::magnitude(position(i)) < sampling::kFarthest; };
    return is_near(0) && is_near(count - 1) ? locate(position) : each(position);
  }
  const PixelFormat format = launch.inputs[1].shape.format;
  const auto read = [&]<class T>(T /*zero*/) {
    const Raster& maps = axis == 0 ? job.xs : job.ys;
    const T* map = maps.row<T>(y) + int64_t{tile.x0} * format.channels;
    if (axis == 0 || format.channels == 1)
      prefetch_row(maps, y, int64_t{tile.x1} * format.bytes(), count * format.bytes());
    const std::array<T, kWarpTile.width> positions = positions_in(map, format.channels, axis, count);
    if constexpr (math::kSingle<T> && math::kSingle<Weight>) {
      locate_singles(positions.data(), count, places);
    } else {
      each([&](int i) { return positions[i]; });
    }
  };
  format.type == SampleType::kF32 ? read(float{}) : read(double{});
}

// The four samples round each position.
template <class T, int kChannels>
struct Corners {
  using Row = Pairs<T, kChannels, kWarpTile.width * kChannels>;

  Row upper;
  Row lower;
};

template <class T, int kChannels>
HWY_INLINE void collect_at_edge(const WarpJob& job, Border border, int x, int y, int first,
                                Corners<T, kChannels>& corners) {
  const auto round = sampling::Neighbours<T, true, true>::at({x, 0}, {y, 0}).folded(job.source, border);
  const auto fill = static_cast<T>(job.fill);
  for (int c = 0; c < kChannels; ++c) {
    corners.upper.left(first + c) = round.read(job.source, round.left, round.top, kChannels, c, fill);
    corners.upper.right(first + c) = round.read(job.source, round.right, round.top, kChannels, c, fill);
    corners.lower.left(first + c) = round.read(job.source, round.left, round.bottom, kChannels, c, fill);
    corners.lower.right(first + c) = round.read(job.source, round.right, round.bottom, kChannels, c, fill);
  }
}

// Each index, and the one after it, within a side.
struct Clamped {
  HWY_INLINE Clamped(const int* __restrict indices, int count, int side) {
    for (int i = 0; i < count; ++i) {
      first[i] = std::min(std::max(indices[i], 0), side - 1);
      second[i] = std::min(std::max(indices[i] + 1, 0), side - 1);
    }
  }

  std::array<int, kWarpTile.width> first;
  std::array<int, kWarpTile.width> second;
};

// The places are clamped in vectors, and the loop that fetches has no branch.
template <class T, int kChannels>
HWY_INLINE void collect_clamped(Raster source, const int* xs, const int* ys, int count,
                                Corners<T, kChannels>& corners) {
  const Clamped columns(xs, count, source.width);
  const Clamped rows(ys, count, source.height);
  const auto copy = [&](int x, int y, T& to) {
    std::memcpy(&to, source.row<T>(y) + int64_t{x} * kChannels, sizeof(T) * kChannels);
  };
  for (int64_t i = 0; i < count; ++i) {
    copy(columns.first[i], rows.first[i], corners.upper.left(i * kChannels));
    copy(columns.second[i], rows.first[i], corners.upper.right(i * kChannels));
    copy(columns.first[i], rows.second[i], corners.lower.left(i * kChannels));
    copy(columns.second[i], rows.second[i], corners.lower.right(i * kChannels));
  }
}

template <class T, int kChannels>
void sample_row(const WarpJob& job, const Places<Real<T>>& xs, const Places<Real<T>>& ys, int count,
                Real<T>* __restrict out) {
  Corners<T, kChannels> corners;
  Raster inner = job.source;
  inner.width = std::max(inner.width + 1 - decltype(corners)::Row::kColumnsAfter, 1);
  const auto collect_inside = [&](int i) {
    const int y = ys.indices[i];
    corners.upper.collect(i, inner.row<T>(y) + int64_t{xs.indices[i]} * kChannels);
    corners.lower.collect(i, inner.row<T>(y + 1) + int64_t{xs.indices[i]} * kChannels);
  };
  int inside = 0;
  for (int i = 0; i < count; ++i) inside += inner.holds(xs.indices[i], ys.indices[i], 1) ? 1 : 0;
  if (inside == count) {
    std::array<int64_t, kWarpTile.width> offsets;
    for (int i = 0; i < count; ++i)
      offsets[i] = ys.indices[i] * inner.stride + xs.indices[i] * int64_t{sizeof(T) * kChannels};
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) {
      corners.upper.collect(i, reinterpret_cast<const T*>(inner.data + offsets[i]));
      corners.lower.collect(i, reinterpret_cast<const T*>(inner.data + inner.stride + offsets[i]));
    }
  } else if (job.border == Border::kClamp) {
    collect_clamped(job.source, xs.indices.data(), ys.indices.data(), count, corners);
  } else {
    for (int i = 0; i < count; ++i) {
      if (inner.holds(xs.indices[i], ys.indices[i], 1)) {
        collect_inside(i);
      } else {
        collect_at_edge(job, job.border, xs.indices[i], ys.indices[i], i * kChannels, corners);
      }
    }
  }
  std::array<Real<T>, kWarpTile.width * kChannels> across;
  std::array<Real<T>, kWarpTile.width * kChannels> down;
  for (int i = 0; i < count; ++i) {
    std::fill_n(&across[i * kChannels], kChannels, xs.weights[i]);
    std::fill_n(&down[i * kChannels], kChannels, ys.weights[i]);
  }
  // Floats skip a weight of 0, and two such tests in one loop would keep it from being vectorised.
  std::array<Real<T>, kWarpTile.width * kChannels> lower;
  for (int i = 0; i < count * kChannels; ++i) out[i] = corners.upper.blend(i, across[i]);
  for (int i = 0; i < count * kChannels; ++i) lower[i] = corners.lower.blend(i, across[i]);
  for (int i = 0; i < count * kChannels; ++i) out[i] = sampling::blend<T>(out[i], lower[i], down[i]);
}

// A blend lies between its samples, so their type holds it.
template <class T>
void store_blends(const Real<T>* __restrict values, int count, void* samples) {
  T* __restrict out = static_cast<T*>(samples);
  for (int i = 0; i < count; ++i) out[i] = sampling::stored<T, true>(values[i]);
}

// The rectangle round what the tile to the right reads of an affine warp's source. It is empty if that is sparse.
Tile source_of_next(const WarpJob& job, const Tile& tile) {
  constexpr double kLargest = 4 * kWarpTile.width * kWarpTile.height;
  const auto span = [&](int axis, int side) {
    const auto at = [&](int64_t across, int y) {
      const double position = job.matrix.apply(axis, static_cast<double>(tile.x1 + across), y);
      return static_cast<int>(std::clamp(sampling::confined(position), 0.0, side - 1.0));
    };
    const auto [low, high] =
        std::minmax({at(0, tile.y0), at(0, tile.y1), at(kWarpTile.width, tile.y0), at(kWarpTile.width, tile.y1)});
    return std::pair{low, high + 1};
  };
  const auto [x0, x1] = span(0, job.source.width);
  const auto [y0, y1] = span(1, job.source.height);
  return static_cast<double>(x1 - x0) * (y1 - y0) <= kLargest ? Tile{x0, y0, x1, y1} : Tile{};
}

template <class T>
void warp(const ir::Warp& kind, const Team& team, const backend::Launch& launch) {
  const WarpJob job = backend::job_of(kind, launch);
  const PixelFormat format = launch.outputs[0].shape.format;
  const auto sample = with_channels(format, [](auto channels) { return sample_row<T, channels.value>; });
  const StoreSamples<Real<T>> store =
      format == launch.inputs[0].shape.format ? store_blends<T> : storing<Real<T>>(format.type);
  constexpr int kRowsAhead = 4;  // of the result, whose stores would hold up all later ones
  const int64_t pixel = launch.inputs[0].shape.format.bytes();
  for_each_tile(team, launch, launch.inputs.size() == 1 ? kWarpTile : kMapTile, [&](const Tile& tile) {
    std::array<Places<Real<T>>, 2> places;
    std::array<Real<T>, kWarpTile.width * kMaxChannels> values;
    const int count = tile.x1 - tile.x0;
    Tile ahead = launch.inputs.size() == 1 ? source_of_next(job, tile) : Tile{};
    const int each = divide_up(ahead.y1 - ahead.y0, tile.y1 - tile.y0);
    for (int y = tile.y0; y < tile.y1; ++y) {
      prefetch_row(job.result, y + kRowsAhead, int64_t{tile.x0} * format.bytes(), count * format.bytes());
      for (int i = 0; i < each && ahead.y0 < ahead.y1; ++i)
        prefetch_row(job.source, ahead.y0++, ahead.x0 * pixel, (ahead.x1 - ahead.x0) * pixel);
      for (const int axis : {0, 1}) find_places<Real<T>>(job, launch, tile, y, axis, places[axis]);
      sample(job, places[0], places[1], count, values.data());
      store(values.data(), count * format.channels, job.result.row<std::byte>(y) + int64_t{tile.x0} * format.bytes());
    }
  });
}
