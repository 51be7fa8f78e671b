// Look-ups in tables and images. Part of routines.cpp, once for each instruction set.

template <class Index, class Entry>
void look_up(const Line& line) {
  const Index* indices = operand<Index>(line, 0);
  const Entry* entries = reinterpret_cast<const Entry*>(line.table->row(0)) + line.channel;
  Entry* out = static_cast<Entry*>(line.out[0]);
  const int64_t last = line.table->shape.size.width - 1;
  const int channels = line.table->shape.format.channels;
  const int length = line.length;
  if constexpr (std::is_same_v<Index, float> && std::is_same_v<Entry, float>) {
    if (last < 1 << 24 && channels == 1) {
      const Tag<float> tag;
      const Vector<float> highest = hn::Set(tag, static_cast<float>(last));
      for (int i = 0; i < length; i += kLanes<float>) {
        store(hn::GatherIndex(tag, entries, hn::NearestInt(clamped(load(indices + i), hn::Zero(tag), highest))),
              out + i);
      }
      return;
    }
  }
  for (int i = 0; i < length; ++i) {
    const double index = std::min<double>(indices[i] > 0 ? indices[i] : 0, static_cast<double>(last));
    out[i] =
        entries[static_cast<size_t>(static_cast<uint32_t>(math::to_bits(index + math::kRounder<double>))) * channels];
  }
}

// NaN gives 0.
template <class Position>
void place(const Line& line) {
  const Position* HWY_RESTRICT positions = operand<Position>(line, 0);
  int32_t* HWY_RESTRICT out = static_cast<int32_t*>(line.out[0]);
  const Size size = line.table->shape.size;
  const auto last = static_cast<int32_t>((line.channel == 0 ? size.width : size.height) - 1);
  for (int i = 0, length = round_up(line.length, kOverrun); i < length; ++i) {
    const Position position = positions[i] > 0 ? positions[i] : 0;
    out[i] = std::min(static_cast<int32_t>(position < kMaxSide ? position : kMaxSide), last);
  }
}

// Of pixels of one or two bytes in one row. Where those of a vector lie within 16 bytes from its first, they take one
// shuffle. It stops where they do not, and gives how many it did.
template <int kBytes>
int64_t gather_nearby([[maybe_unused]] const std::byte* row, [[maybe_unused]] int64_t width,
                      [[maybe_unused]] const uint32_t* columns, [[maybe_unused]] int64_t length,
                      [[maybe_unused]] uint32_t* out) {
  int64_t done = 0;
#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  constexpr int kPixels = 16 / kBytes;
  const hn::CappedTag<uint32_t, 8> tag;
  const hn::Repartition<uint8_t, decltype(tag)> bytes;
  constexpr int64_t kStep = hn::MaxLanes(decltype(tag){});
  for (; done + kStep <= length && columns[done] + kPixels <= width; done += kStep) {
    const auto apart = hn::Sub(hn::LoadU(tag, columns + done), hn::Set(tag, columns[done]));
    if (!hn::AllTrue(tag, hn::Lt(apart, hn::Set(tag, kPixels)))) break;
    // A shuffle gives 0 for an index with its top bit set.
    const auto places =
        kBytes == 1 ? hn::Or(apart, hn::Set(tag, 0x80808000))
                    : hn::Or(hn::Or(hn::ShiftLeft<1>(apart), hn::ShiftLeft<9>(apart)), hn::Set(tag, 0x80800100));
    const auto nearby = hn::LoadDup128(bytes, reinterpret_cast<const uint8_t*>(row) + int64_t{columns[done]} * kBytes);
    hn::StoreU(hn::BitCast(tag, hn::TableLookupBytesOr0(nearby, hn::BitCast(bytes, places))), tag, out + done);
  }
#endif
  return done;
}

// Fewer than 4 bytes are a whole pixel. Three are read as four wherever another pixel follows. A processor's own gather
// takes up to three times as long as this.
template <int kBytes>
void gather(const Line& line) {
  using Word = std::conditional_t<kBytes == 8, uint64_t, uint32_t>;
  const backend::View& image = *line.table;
  const uint32_t* HWY_RESTRICT columns = operand<uint32_t>(line, 0);
  const uint32_t* HWY_RESTRICT rows = operand<uint32_t>(line, 1);
  Word* HWY_RESTRICT out = static_cast<Word*>(line.out[0]);
  const int64_t pixel = kBytes < 4 ? kBytes : image.shape.format.bytes();
  const auto last = static_cast<uint32_t>(image.shape.size.width - 1);
  const std::byte* first = image.row(line.one_row ? rows[0] : 0) + line.channel;
  int64_t done = 0;
  if constexpr (kBytes <= 2) {
    if (line.same_columns) done = gather_nearby<kBytes>(first, image.shape.size.width, columns, line.length, out);
  }
  const auto each = [&, length = int64_t{line.length}](const auto& row, auto row_follows) HWY_ATTR {
#pragma GCC unroll 4
    for (int64_t i = done; i < length; ++i) {
      const auto* from = reinterpret_cast<const uint8_t*>(row(i)) + columns[i] * pixel;
      hwy::UnsignedFromSize<std::bit_ceil(size_t{kBytes})> word = 0;
      if (kBytes != 3 || row_follows || HWY_LIKELY(columns[i] != last)) {
        std::memcpy(&word, from, sizeof word);
      } else {
        word = from[0] | from[1] << 8 | from[2] << 16;
      }
      out[i] = word;
    }
  };
  const auto same = [=](int64_t /*i*/) { return first; };
  if (!line.one_row)
    return each([=, pitch = image.strides.y](int64_t i) { return first + rows[i] * pitch; }, std::false_type{});
  const bool row_follows =
      kBytes == 3 && image.strides.y == image.shape.row_bytes() && rows[0] + 1 < image.shape.size.height;
  row_follows ? each(same, std::true_type{}) : each(same, std::false_type{});
}

// Operand `index` as numbers. A short sample lies in a word.
template <class Sample>
HWY_INLINE auto samples_of(const Line& line, int index) {
  if constexpr (std::is_floating_point_v<Sample>) {
    return [samples = operand<Sample>(line, index)](int i) { return samples[i]; };
  } else {
    using Word = std::conditional_t<std::is_signed_v<Sample>, int32_t, uint32_t>;
    constexpr int kRest = 32 - 8 * sizeof(Sample);
    return [words = operand<uint32_t>(line, index), above = kRest - 8 * line.channel](int i) {
      return static_cast<int32_t>(static_cast<Word>(words[i] << above) >> kRest);
    };
  }
}

template <class Sample, class To>
void extract(const Line& line) {
  const auto sample = samples_of<Sample>(line, 0);
  To* HWY_RESTRICT out = static_cast<To*>(line.out[0]);
  for (int i = 0, length = round_up(line.length, kOverrun); i < length; ++i) out[i] = static_cast<To>(sample(i));
}

template <class Sample, class T, bool kGuarded = false>
void blend(const Line& line) {
  const auto first = samples_of<Sample>(line, 0);
  const auto second = samples_of<Sample>(line, 1);
  const T* weights = operand<T>(line, 2);
  T* HWY_RESTRICT out = static_cast<T*>(line.out[0]);
  for (int i = 0, length = round_up(line.length, kOverrun); i < length; ++i) {
    const auto a = static_cast<T>(first(i));
    const T mixed = a + (static_cast<T>(second(i)) - a) * weights[i];
    out[i] = kGuarded && weights[i] == 0 ? a : mixed;
  }
}

Routine find_sampling(const RoutineKey& key) {
  constexpr std::array<Routine, 4> kGathers{gather<1>, gather<2>, gather<3>, gather<4>};
  if (key.family == Family::kPlace) return key.other == SampleType::kF32 ? place<float> : place<double>;
  if (key.family == Family::kGather) return key.channels == 8 ? gather<8> : kGathers[key.channels - 1];
  if (key.family != Family::kExtract && key.family != Family::kBlend) return nullptr;
  return with_any_type(key.other, [&]<class Sample>(Sample /*zero*/) -> Routine {
    if constexpr (std::is_floating_point_v<Sample>) {
      return key.nan ? blend<Sample, Sample, true> : blend<Sample, Sample>;
    } else if constexpr (sizeof(Sample) <= 2) {
      using Bits = hwy::UnsignedFromSize<sizeof(Sample)>;
      using Whole = std::conditional_t<std::is_integral_v<Sample>, Sample, Bits>;
      if (key.family == Family::kBlend) return blend<Whole, float>;
      return key.lane == key.other ? extract<Bits, Bits> : extract<Whole, float>;
    } else {
      return nullptr;
    }
  });
}

// A shuffle looks among 16 bytes, and gives 0 for a negative index. Lowering the index by 16 for each further row of
// the table therefore finds its column in every row up to its own. Their exclusive or is the entry, if each row holds
// its difference from the one before. An index has room for 8 rows, so its top bit chooses between two such halves.
void look_up_bytes(const Line& line) {
  using T = uint8_t;
  const T* indices = operand<T>(line, 0);
  const T* entries = static_cast<const T*>(line.weights);
  T* out = static_cast<T*>(line.out[0]);
  const int length = line.length;
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  for (int i = 0; i < length; ++i) out[i] = entries[indices[i]];
#else
  constexpr int kRow = 16;
  constexpr int kHalf = kByteValues / 2;
  const Tag<T> tag;
  Vector<T> rows[kByteValues / kRow];
  for (int i = 0; i < kByteValues; i += kRow) {
    const Vector<T> before = i % kHalf == 0 ? hn::Zero(tag) : hn::LoadDup128(tag, entries + i - kRow);
    rows[i / kRow] = hn::Xor(hn::LoadDup128(tag, entries + i), before);
  }
  for (int i = 0; i < length; i += kLanes<T>) {
    const Vector<T> index = load(indices + i);
    Vector<T> rest = hn::And(index, hn::Set(tag, kHalf - 1));
    const auto in_low_half = hn::Eq(rest, index);
    Vector<T> low = hn::Zero(tag);
    Vector<T> high = hn::Zero(tag);
    for (int row = 0; row < kHalf / kRow; ++row) {
      low = hn::Xor(low, hn::TableLookupBytesOr0(rows[row], rest));
      high = hn::Xor(high, hn::TableLookupBytesOr0(rows[row + kHalf / kRow], rest));
      rest = hn::Sub(rest, hn::Set(tag, kRow));
    }
    store(hn::IfThenElse(in_low_half, low, high), out + i);
  }
#endif
}
