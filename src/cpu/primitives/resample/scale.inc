// Resizing. Part of resample_routines.cpp, once for each instruction set.

constexpr Size kTile{2048, 32};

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

// Where two vectors of the source hold the neighbours of a vector of results, AVX-512 shuffles them out.
class Shuffles {
 public:
  Shuffles(const ScaleJob& job, const Tile& tile, int channels, bool in_floats)
      : ahead_(job.source.height <= int64_t{2} * job.result.height ? 2 * job.source.stride : 0) {
    const int* columns = job.places + tile.x0;
    for (; kAvailable && in_floats && count_ + kEach <= (tile.x1 - tile.x0) * channels; count_ += kEach) {
      const int64_t first = columns[count_ / channels];
      const int64_t reach = (columns[(count_ + kEach - 1) / channels] + 2 - first) * channels;
      if (reach > int64_t{2} * kEach || (job.source.width - first) * channels < int64_t{2} * kEach) break;
      starts_[count_ / kEach] = first * channels;
      for (int i = count_; i < count_ + kEach; ++i)
        places_[i] = static_cast<int>(columns[i / channels] - first) * channels + i % channels;
    }
  }

  // Whether `blend` asks for the rows that come next.
  [[nodiscard]] bool prefetches() const { return count_ > 0 && ahead_ != 0; }

  // Gives how many of the first samples it has blended.
  template <class T>
  int blend([[maybe_unused]] const T* samples, [[maybe_unused]] int channels, [[maybe_unused]] const Real<T>* weights,
            [[maybe_unused]] Real<T>* out) const {
#if HWY_TARGET == HWY_AVX3
    if constexpr (std::is_same_v<Real<T>, float>) {
      const hn::ScalableTag<float> tag;
      const hn::ScalableTag<int32_t> whole;
      const auto load = [&](const T* from) HWY_ATTR {
        const auto own = hn::LoadU(hn::Rebind<T, decltype(tag)>{}, from);
        if constexpr (std::is_same_v<T, float>) {
          return own;
        } else {
          return hn::ConvertTo(tag, hn::PromoteTo(whole, own));
        }
      };
      for (int i = 0, count = count_; i < count; i += kEach) {
        for (size_t byte = 0; byte < 2 * kEach * sizeof(T); byte += kCacheLine)
          platform::prefetch_ahead(samples + starts_[i / kEach], ahead_ + byte);
        const auto low = load(samples + starts_[i / kEach]);
        const auto high = load(samples + starts_[i / kEach] + kEach);
        const auto places = hn::LoadU(whole, &places_[i]);
        const decltype(low) a{_mm512_permutex2var_ps(low.raw, places.raw, high.raw)};
        const decltype(low) b{_mm512_permutex2var_ps(low.raw, hn::Add(places, hn::Set(whole, channels)).raw, high.raw)};
        const auto weight = hn::LoadU(tag, weights + i);
        const auto mixed = hn::Add(a, hn::Mul(hn::Sub(b, a), weight));  // as sampling::blend
        hn::StoreU(sampling::kWhole<T> ? mixed : hn::IfThenElse(hn::Eq(weight, hn::Zero(tag)), a, mixed), tag, out + i);
      }
      return count_;
    }
#endif
    return 0;
  }

 private:
  static constexpr bool kAvailable = HWY_TARGET == HWY_AVX3;
  static constexpr int kEach = 16;

  int64_t ahead_;  // bytes
  int count_ = 0;
  std::array<int64_t, kTile.width / kEach> starts_{};
  alignas(kCacheLine) std::array<int32_t, kTile.width> places_{};  // of left neighbours, from their vector's start
};

template <class T, int kChannels>
void blend_along(const ScaleJob& job, const Tile& tile, const Shuffles& shuffles, int row, const Real<T>* weights,
                 Real<T>* __restrict out) {
  Pairs<T, kChannels, kTile.width> pairs;
  const T* samples = job.source.row<T>(row);
  const int done = shuffles.blend(samples, kChannels, weights, out) / kChannels;
  const int* columns = job.places + tile.x0;
  const int count = tile.x1 - tile.x0;
  const int width = job.source.width;
  const int64_t inner =
      std::lower_bound(columns + done, columns + count, width - decltype(pairs)::kColumnsAfter) - columns;
#pragma GCC unroll 4
  for (int64_t i = done; i < inner; ++i) pairs.collect(i, samples + int64_t{columns[i]} * kChannels);
  for (int64_t i = inner; i < count; ++i) {
    std::copy_n(samples + columns[i] * kChannels, kChannels, &pairs.left(i * kChannels));
    std::copy_n(samples + std::min(columns[i] + 1, width - 1) * kChannels, kChannels, &pairs.right(i * kChannels));
  }
  for (int i = done * kChannels; i < count * kChannels; ++i) out[i] = pairs.blend(i, weights[i]);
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
    const Shuffles shuffles(job, tile, format.channels, std::is_same_v<Real<T>, float>);
    alignas(kCacheLine) Line across;
    for (int i = 0; i < count; ++i) across[i] = weights[tile.x0 + i / format.channels];
    alignas(kCacheLine) std::array<Line, 2> lines;
    std::array held{-1, -1};
    const auto line = [&](int row) {
      Real<T>* blended = lines[row % 2].data();
      if (std::exchange(held[row % 2], row) != row) along(job, tile, shuffles, row, across.data(), blended);
      return blended;
    };
    for (int y = tile.y0; y < tile.y1; ++y) {
      const int row = job.places[job.result.width + y];
      const Real<T> weight = weights[job.result.width + y];
      if (y + 1 < tile.y1) {
        if (tile.x1 - tile.x0 < job.result.width)
          prefetch_row(job.result, y + 1, int64_t{tile.x0} * format.bytes(), (tile.x1 - tile.x0) * format.bytes());
        const int next = job.places[job.result.width + y + 1];
        for (int ahead = std::max(row + 2, next); dense && !shuffles.prefetches() && ahead < next + 2; ++ahead)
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
