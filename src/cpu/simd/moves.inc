// Routines that move samples and change their type. Part of routines.cpp, once for each instruction set.

template <class T, int kChannels>
void split(const Line& line) {
  const T* pixels = operand<T>(line, 0);
  std::array<T*, kChannels> out;
  for (int c = 0; c < kChannels; ++c) out[c] = static_cast<T*>(line.out[c]);
  const int length = line.length;
  int i = 0;
  for (; i + kLanes<T> <= length; i += kLanes<T>) {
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

template <class T>
void copy(const Line& line) {
  std::memcpy(line.out[0], line.in[0], line.length * sizeof(T));
}

template <class T>
constexpr std::array<Routine, kMaxChannels> kSplits{copy<T>, split<T, 2>, split<T, 3>, split<T, 4>};
template <class T>
constexpr std::array<Routine, kMaxChannels> kMerges{copy<T>, merge<T, 2>, merge<T, 3>, merge<T, 4>};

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

template <class T>
void copy_reversed(const T* HWY_RESTRICT from, int64_t length, T* HWY_RESTRICT to) {
  for (int64_t i = 0; i < length; ++i) std::memcpy(to + length - 1 - i, from + i, sizeof(T));
}

// in[0] is the first pixel, which for a mirrored line is the last in memory.
template <class T>
void split_mapped(const Line& line) {
  const int channels = line.channels / line.step;
  const bool twice = channels > 1 && line.step > 1;
  std::array<std::array<T, kMappedPiece>, kMaxChannels> lines;  // NOLINT(*-member-init)
  const std::array<void*, kMaxChannels> between{lines[0].data(), lines[1].data(), lines[2].data(), lines[3].data()};
  const T* pixels = operand<T>(line, 0) - (line.mirrored ? (line.length - 1) * line.channels : 0);
  if (line.channels == 1 && line.mirrored) return copy_reversed(pixels, line.length, static_cast<T*>(line.out[0]));
  const int piece = twice ? kMappedPiece / line.step : line.length;
  Line part;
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
  if (key.mapped) return key.family == Family::kSplit ? split_mapped<T> : merge_mapped<T>;
  return (key.family == Family::kSplit ? kSplits<T> : kMerges<T>)[key.channels - 1];
}

// To an integer goes by the rounder's low bits, which is defined for the rubbish in a line's margins too.
template <class From, class To>
void convert(const Line& line) {
  const From* HWY_RESTRICT in = operand<From>(line, 0);
  To* HWY_RESTRICT out = static_cast<To*>(line.out[0]);
  for (int i = 0, length = round_up(line.length, kOverrun); i < length; ++i) {
    if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
      using Real = std::conditional_t<sizeof(To) == 4, double, From>;
      out[i] = static_cast<To>(math::to_bits(in[i] + math::kRounder<Real>));
    } else {
      out[i] = static_cast<To>(in[i]);  // NOLINT(bugprone-signed-char-misuse): an i8 is a number
    }
  }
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
  for (int i = 0, length = line.length; i < length; i += kLanes<T>) {
    if constexpr (kLanes<T> == 1) {
      out[i] = (i & 1) != 0 ? odd[i] : even[i];
    } else {
      store(hn::OddEven(load(odd + i), load(even + i)), out + i);
    }
  }
}
