// Routines that move samples and change their type. Part of routines.cpp, once for each instruction set.

template <class T, int kChannels>
void split(const Line& line) {
  const T* pixels = operand<T>(line, 0);
  std::array<T*, kChannels> out;
  for (int c = 0; c < kChannels; ++c) out[c] = result_line<T>(line, c);
  const int length = line.length;
  int i = 0;
  for (Fetcher fetcher(line, length / kLanes<T> * kChannels); i + kLanes<T> <= length; i += kLanes<T>) {
    fetcher.step(kChannels);
    Vector<T> v[kChannels];
    if constexpr (kChannels == 2) hn::LoadInterleaved2(Tag<T>{}, pixels + i * 2, v[0], v[1]);
    if constexpr (kChannels == 3) hn::LoadInterleaved3(Tag<T>{}, pixels + i * 3, v[0], v[1], v[2]);
    if constexpr (kChannels == 4) hn::LoadInterleaved4(Tag<T>{}, pixels + i * 4, v[0], v[1], v[2], v[3]);
    for (int c = 0; c < kChannels; ++c) store(v[c], out[c] + i);
  }
  for (; i < length; ++i) {
    for (int c = 0; c < kChannels; ++c) std::memcpy(out[c] + i, pixels + i * kChannels + c, sizeof(T));
  }
}

template <class T, int kChannels>
void merge(const Line& line) {
  T* pixels = static_cast<T*>(line.out[0]);
  std::array<const T*, kChannels> in;
  for (int c = 0; c < kChannels; ++c) in[c] = operand<T>(line, c);
  const int length = line.length;
  int i = 0;
  for (; i + kLanes<T> <= length; i += kLanes<T>) {
    Vector<T> v[kChannels];
    for (int c = 0; c < kChannels; ++c) v[c] = load(in[c] + i);
    if constexpr (kChannels == 2) hn::StoreInterleaved2(v[0], v[1], Tag<T>{}, pixels + i * 2);
    if constexpr (kChannels == 3) hn::StoreInterleaved3(v[0], v[1], v[2], Tag<T>{}, pixels + i * 3);
    if constexpr (kChannels == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], Tag<T>{}, pixels + i * 4);
  }
  for (; i < length; ++i) {
    for (int c = 0; c < kChannels; ++c) std::memcpy(pixels + i * kChannels + c, in[c] + i, sizeof(T));
  }
}

// The stores between the first and the last whole cache line of `to` bypass the cache, if `kStreams`.
template <bool kStreams>
void copy_bytes(const Line& line, const void* source, void* target, int bytes) {
  using platform::kCacheLine;
  const auto* from = static_cast<const uint8_t*>(source);
  auto* to = static_cast<uint8_t*>(target);
  int done = kStreams ? std::min<int>(-reinterpret_cast<uintptr_t>(to) % kCacheLine, bytes) : 0;
  if (done > 0) std::memcpy(to, from, done);
  for (Fetcher fetcher(line, bytes / kCacheLine); done + kCacheLine <= bytes; done += kCacheLine) {
    fetcher.step();
    for (int k = 0; k < kCacheLine; k += kLanes<uint8_t>) {
      const Vector<uint8_t> v = load(from + done + k);
      kStreams ? hn::Stream(v, Tag<uint8_t>{}, to + done + k) : store(v, to + done + k);
    }
  }
  if (done < bytes) std::memcpy(to + done, from + done, bytes - done);
}

template <class T>
void copy(const Line& line) {
  copy_bytes<false>(line, line.in[0], line.out[0], line.length * sizeof(T));
}

template <class T>
constexpr std::array<Routine, kMaxChannels> kSplits{copy<T>, split<T, 2>, split<T, 3>, split<T, 4>};
template <class T>
constexpr std::array<Routine, kMaxChannels> kMerges{copy<T>, merge<T, 2>, merge<T, 3>, merge<T, 4>};

// Interleaves a piece of a line at a time, if it is to be streamed from there.
template <class T, int kChannels>
void merge_or_stream(const Line& line) {
  constexpr int kPiece = 2048 / sizeof(T);
  if (!line.streams) return kMerges<T>[kChannels - 1](line);
  if constexpr (kChannels == 1) return copy_bytes<true>(line, line.in[0], line.out[0], line.length * sizeof(T));
  alignas(platform::kCacheLine) std::array<T, size_t{kPiece} * kChannels> pixels;  // NOLINT(*-member-init)
  std::array<const void*, kChannels> in{};
  void* const out = pixels.data();
  Line part{.out = &out, .in = in.data()};
  for (int first = 0; first < line.length; first += kPiece) {
    for (int c = 0; c < kChannels; ++c) in[c] = operand<T>(line, c) + first;
    part.length = std::min(kPiece, line.length - first);
    kMerges<T>[kChannels - 1](part);
    copy_bytes<true>(line, out, static_cast<T*>(line.out[0]) + first * kChannels, part.length * kChannels * sizeof(T));
  }
}

// With an index map, a line goes through the routines above in pieces of this many pixels.
constexpr int kMappedPiece = 1024;

// Takes every `step`th sample of `in` to each of `out`. All of `line` but those is ignored.
template <class T>
void deal(Line& line, const void* in, void* const* out, int step, int length) {
  line.in = &in;
  line.out = out;
  line.length = length;
  kSplits<T>[step - 1](line);
}

// Highway cannot reverse bytes.
template <class T>
HWY_INLINE Vector<T> reversed(Vector<T> v) {
  if constexpr (sizeof(T) > 1) {
    return hn::Reverse(Tag<T>{}, v);
  } else if constexpr (kLanes<T> > 1) {
    const Vector<uint16_t> pairs = reversed<uint16_t>(hn::BitCast(Tag<uint16_t>{}, v));
    return hn::BitCast(Tag<T>{}, hn::Or(hn::ShiftLeft<8>(pairs), hn::ShiftRight<8>(pairs)));
  } else {
    return v;
  }
}

template <class T>
void copy_reversed(const Line& line) {
  const T* last = operand<T>(line, 0);
  T* out = result_line<T>(line, 0);
  const int64_t length = line.length;
  int64_t i = 0;
  for (Fetcher fetcher = fetcher_for<T>(line); i + kLanes<T> <= length; i += kLanes<T>) {
    fetcher.step();
    store(reversed<T>(load(last - i - (kLanes<T> - 1))), out + i);
  }
  for (; i < length; ++i) std::memcpy(out + i, last - i, sizeof(T));
}

// in[0] is the first pixel, which for a mirrored line is the last in memory.
template <class T>
void split_mapped(const Line& line) {
  const int channels = line.channels / line.step;
  const bool twice = channels > 1 && line.step > 1;
  std::array<std::array<T, kMappedPiece>, kMaxChannels> lines;  // NOLINT(*-member-init)
  const std::array<void*, kMaxChannels> between{lines[0].data(), lines[1].data(), lines[2].data(), lines[3].data()};
  const T* pixels = operand<T>(line, 0) - (line.mirrored ? (line.length - 1) * line.channels : 0);
  const int piece = twice ? kMappedPiece / line.step : line.length;
  Line part{.upcoming = line.upcoming};
  if (!twice) deal<T>(part, pixels, line.out, line.channels, line.length);
  for (int first = 0; twice && first < line.length; first += piece) {
    const int length = std::min(piece, line.length - first);
    deal<T>(part, pixels + first * line.channels, between.data(), channels, length * line.step);
    for (int c = 0; c < channels; ++c) {
      std::array<void*, kMaxChannels> out{};
      for (int phase = 0; phase < line.step; ++phase)
        out[phase] = static_cast<T*>(line.out[phase * channels + c]) + first;
      deal<T>(part, between[c], out.data(), line.step, length);
    }
  }
  for (int c = 0; line.mirrored && c < line.channels; ++c)
    std::reverse(static_cast<T*>(line.out[c]), static_cast<T*>(line.out[c]) + line.length);
}

// Likewise out[0]. Each line's first sample starts a block.
template <class T>
void merge_mapped(const Line& line) {
  std::array<std::array<T, kMappedPiece>, kMaxChannels + 1> lines;  // NOLINT(*-member-init)
  T* const unwanted = lines.back().data();
  const std::array<const void*, kMaxChannels> kept{lines[0].data(), lines[1].data(), lines[2].data(), lines[3].data()};
  const int count = line.length / line.step;
  Line part;
  for (int first = 0; first < count; first += kMappedPiece) {
    const int length = std::min(kMappedPiece, count - first);
    for (int c = 0; c < line.channels; ++c) {
      const std::array<void*, kMaxChannels> out{lines[c].data(), unwanted, unwanted, unwanted};
      deal<T>(part, operand<T>(line, c) + first * line.step, out.data(), line.step, length);
      if (line.mirrored) std::reverse(lines[c].data(), lines[c].data() + length);
    }
    void* pixels = static_cast<T*>(line.out[0]) + (line.mirrored ? 1 - first - length : first) * line.channels;
    part.in = kept.data();
    part.out = &pixels;
    kMerges<T>[line.channels - 1](part);
  }
}

template <class T>
Routine find_interleaving(const RoutineKey& key) {
  if (key.mapped && key.family == Family::kSplit && key.channels == 1) return copy_reversed<T>;
  if (key.mapped) return key.family == Family::kSplit ? split_mapped<T> : merge_mapped<T>;
  constexpr std::array<Routine, kMaxChannels> kStores{merge_or_stream<T, 1>, merge_or_stream<T, 2>,
                                                      merge_or_stream<T, 3>, merge_or_stream<T, 4>};
  return (key.family == Family::kSplit ? kSplits<T> : kStores)[key.channels - 1];
}

// To an integer goes by the rounder's low bits, which is defined for the rubbish in a line's margins too.
template <class From, class To>
void convert(const Line& line) {
  const From* HWY_RESTRICT in = operand<From>(line, 0);
  To* HWY_RESTRICT out = static_cast<To*>(line.out[0]);
  for_each_sample<sizeof(From)>(line, [&](int64_t i) HWY_ATTR {
    if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
      using Real = std::conditional_t<sizeof(To) == 4, double, From>;
      out[i] = static_cast<To>(math::to_bits(in[i] + math::kRounder<Real>));
    } else {
      out[i] = static_cast<To>(in[i]);  // NOLINT(bugprone-signed-char-misuse): an i8 is a number
    }
  });
}

void convert_to_i32(const Line& line) {
  const float* in = operand<float>(line, 0);
  int32_t* out = result_line<int32_t>(line, 0);
  for (int i = 0, length = line.length; i < length; i += kLanes<float>) store(hn::NearestInt(load(in + i)), out + i);
}

template <class T>
constexpr SampleType sample_type_of() {
  if (std::is_class_v<T>) return std::is_same_v<T, F16> ? SampleType::kF16 : SampleType::kI64;
  const auto holds = [](const TypeInfo& type) {
    return type.bytes == sizeof(T) && type.integer == std::is_integral_v<T> && (type.lowest < 0) == std::is_signed_v<T>;
  };
  return std::find_if(kSampleTypes.begin(), kSampleTypes.end(), holds)->type;
}

// To an integer, the same bits serve both signs.
template <class From, class To>
Routine conversion() {
  constexpr bool kWhole = std::is_integral_v<From> && std::is_integral_v<To>;
  if constexpr (std::is_same_v<From, To> || (kWhole && sizeof(From) == sizeof(To))) {
    return copy<To>;
  } else if constexpr (!converts(sample_type_of<From>(), sample_type_of<To>())) {
    return nullptr;
  } else if constexpr (std::is_same_v<From, float> && std::is_same_v<To, int32_t>) {
    return convert_to_i32;
  } else if constexpr (kWhole && sizeof(From) > sizeof(To)) {
    return convert<std::make_unsigned_t<From>, std::make_unsigned_t<To>>;
  } else if constexpr (std::is_integral_v<To>) {
    return convert<From, std::make_unsigned_t<To>>;
  } else {
    return convert<From, To>;
  }
}

template <class To>
Routine find_conversion(SampleType from) {
  return with_any_type(from, [](auto zero) { return conversion<decltype(zero), To>(); });
}

template <class T>
void parity(const Line& line) {
  const T* even = operand<T>(line, 2 * (line.y & 1));
  const T* odd = operand<T>(line, 2 * (line.y & 1) + 1);
  T* out = static_cast<T*>(line.out[0]);
  Fetcher fetcher = fetcher_for<T>(line);
  for (int i = 0, length = line.length; i < length; i += kLanes<T>) {
    fetcher.step();
    if constexpr (kLanes<T> == 1) {
      out[i] = (i & 1) != 0 ? odd[i] : even[i];
    } else {
      store(hn::OddEven(load(odd + i), load(even + i)), out + i);
    }
  }
}
