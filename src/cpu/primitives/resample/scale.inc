// Resizing. Part of resample_routines.cpp, once for each instruction set.

constexpr Size kTile{1024, 64};

template <int kBytes>
void nearest(const ir::Scale& kind, const Team& team, const backend::Launch& launch) {
  using Pixel = std::array<unsigned char, kBytes>;
  const ScaleJob job = backend::job_of(kind, launch);
  for_each_tile(team, launch, kTile, [&](const Tile& tile) {
    const int* __restrict columns = job.places + tile.x0;
    const int* rows = job.places + job.result.width;
    const int count = tile.x1 - tile.x0;
    for (int y = tile.y0; y < tile.y1; ++y) {
      const Pixel* __restrict from = job.source.row<Pixel>(rows[y]);
      Pixel* to = job.result.row<Pixel>(y) + tile.x0;
      if (y > tile.y0 && rows[y] == rows[y - 1]) {
        std::copy_n(job.result.row<Pixel>(y - 1) + tile.x0, count, to);
      } else {
        for (int i = 0; i < count; ++i) to[i] = from[columns[i]];
      }
    }
  });
}

template <class T, int kChannels>
void blend_along(const ScaleJob& job, const Tile& tile, int row, const Real<T>* weights, Real<T>* __restrict out) {
  Pairs<T, kChannels, kTile.width> pairs;
  const T* samples = job.source.row<T>(row);
  const int* columns = job.places + tile.x0;
  const int count = tile.x1 - tile.x0;
  const int width = job.source.width;
  const int64_t inner = std::lower_bound(columns, columns + count, width - decltype(pairs)::kColumnsAfter) - columns;
#pragma GCC unroll 4
  for (int64_t i = 0; i < inner; ++i) pairs.collect(i, samples + int64_t{columns[i]} * kChannels);
  for (int64_t i = inner; i < count; ++i) {
    std::copy_n(samples + columns[i] * kChannels, kChannels, &pairs.left(i * kChannels));
    std::copy_n(samples + std::min(columns[i] + 1, width - 1) * kChannels, kChannels, &pairs.right(i * kChannels));
  }
  for (int i = 0; i < count * kChannels; ++i) out[i] = pairs.blend(i, weights[i]);
}

template <class T>
void blend_rows(const Real<T>* upper, const Real<T>* lower, Real<T> weight, int count, T* __restrict out) {
  for (int i = 0; i < count; ++i) out[i] = sampling::stored<T, true>(sampling::blend<T>(upper[i], lower[i], weight));
}

// Two blended rows are kept, by the parity of their number, since the next results often need them again.
template <class T>
void linear(const ir::Scale& kind, const Team& team, const backend::Launch& launch) {
  using Line = std::array<Real<T>, kTile.width>;
  const ScaleJob job = backend::job_of(kind, launch);
  const PixelFormat format = launch.outputs[0].shape.format;
  const auto along = with_channels(format, [](auto channels) { return blend_along<T, channels.value>; });
  const StoreSamples<Real<T>> store = storing<Real<T>>(format.type);
  const auto* weights = static_cast<const Real<T>*>(job.weights);
  const int64_t pixel = launch.inputs[0].shape.format.bytes();
  const bool keeps_type = format == launch.inputs[0].shape.format;
  for_each_tile(team, launch, {kTile.width / format.channels, kTile.height}, [&](const Tile& tile) {
    const int count = (tile.x1 - tile.x0) * format.channels;
    const int64_t first_byte = job.places[tile.x0] * pixel;
    const int64_t bytes = job.places[tile.x1 - 1] * pixel - first_byte;
    const bool dense = bytes <= (tile.x1 - tile.x0) * kCacheLine;  // each of those cache lines is read
    Line across;
    for (int i = 0; i < count; ++i) across[i] = weights[tile.x0 + i / format.channels];
    std::array<Line, 2> lines;
    std::array held{-1, -1};
    const auto line = [&](int row) {
      Real<T>* blended = lines[row % 2].data();
      if (std::exchange(held[row % 2], row) != row) along(job, tile, row, across.data(), blended);
      return blended;
    };
    for (int y = tile.y0; y < tile.y1; ++y) {
      const int row = job.places[job.result.width + y];
      const Real<T> weight = weights[job.result.width + y];
      if (y + 1 < tile.y1) {
        prefetch_row(job.result, y + 1, int64_t{tile.x0} * format.bytes(), (tile.x1 - tile.x0) * format.bytes());
        const int next = job.places[job.result.width + y + 1];
        for (int ahead = std::max(row + 2, next); dense && ahead < next + 2; ++ahead)
          prefetch_row(job.source, ahead, first_byte, bytes);
      }
      const Real<T>* upper = line(row);
      const Real<T>* lower = weight == 0 ? upper : line(row + 1);
      void* out = job.result.row<std::byte>(y) + int64_t{tile.x0} * format.bytes();
      if (keeps_type) {
        blend_rows(upper, lower, weight, count, static_cast<T*>(out));
      } else {
        Line blended;
        for (int i = 0; i < count; ++i) blended[i] = sampling::blend<T>(upper[i], lower[i], weight);
        store(blended.data(), count, out);
      }
    }
  });
}
