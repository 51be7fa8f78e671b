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

// A whole number, clamped to 0 and `last`. NaN gives 0.
template <class Index>
HWY_INLINE int32_t place_up_to(int32_t last, Index position) {
  position = position > 0 ? position : 0;
  return std::min(static_cast<int32_t>(position < kMaxSide ? position : kMaxSide), last);
}

// For any image. Of a word that would pass the end of its pixel, only the start is read.
template <class Index, class Word>
void gather_singly(const Line& line) {
  const backend::View& image = *line.table;
  const Index* columns = operand<Index>(line, 0);
  const Index* rows = operand<Index>(line, 1);
  Word* HWY_RESTRICT out = static_cast<Word*>(line.out[0]);
  const auto last_column = static_cast<int32_t>(image.shape.size.width - 1);
  const auto last_row = static_cast<int32_t>(image.shape.size.height - 1);
  const int64_t pixel = image.shape.format.bytes();
  const size_t bytes = sizeof(Word) == 8 ? 8 : std::min<size_t>(sizeof(Word), pixel - line.channel);
  for (int i = 0, length = line.length; i < length; ++i) {
    const std::byte* row = image.row(place_up_to(last_row, rows[line.one_row ? 0 : i]));
    std::memcpy(out + i, row + place_up_to(last_column, columns[i]) * pixel + line.channel, bytes);
  }
}

// A word that would pass the end of its row is read from further left, and shifted.
template <bool kOneRow>
void gather_words(const Line& line) {
  const backend::View& image = *line.table;
  const Tag<int32_t> tag;
  const auto whole = [&](int64_t value) HWY_ATTR { return hn::Set(tag, static_cast<int32_t>(value)); };
  const auto place = [&](const float* positions, Vector<float> last) HWY_ATTR {
    return hn::ConvertTo(tag, clamped(load(positions), hn::Zero(Tag<float>{}), last));
  };
  const Size size = image.shape.size;
  const Vector<float> last_column = hn::Set(Tag<float>{}, static_cast<float>(size.width - 1));
  const Vector<float> last_row = hn::Set(Tag<float>{}, static_cast<float>(size.height - 1));
  const Vector<int32_t> last_word = whole(image.shape.row_bytes() - 4);
  const Vector<int32_t> pitch = whole(image.strides.y);
  const Vector<int32_t> pixel = whole(image.shape.format.bytes());
  const Vector<int32_t> start = whole(line.channel);
  const float* columns = operand<float>(line, 0);
  const float* rows = operand<float>(line, 1);
  const std::byte* words = image.row(kOneRow ? place_up_to(static_cast<int32_t>(size.height - 1), *rows) : 0);
  auto* out = static_cast<uint32_t*>(line.out[0]);
  const auto wanted = [&](int i) HWY_ATTR { return hn::Add(hn::Mul(place(columns + i, last_column), pixel), start); };
  const int length = line.length;
  uint32_t* offsets = line.offsets != nullptr ? static_cast<uint32_t*>(line.offsets) : out;
  int first_shifted = length;
  if (line.has_offsets) first_shifted = static_cast<int>(offsets[-1]);
  for (int i = 0; !line.has_offsets && i < length; i += kLanes<float>) {
    const Vector<int32_t> own = wanted(i);
    if (!hn::AllFalse(tag, hn::Gt(own, last_word))) first_shifted = std::min(first_shifted, i);
    Vector<int32_t> taken = hn::Min(own, last_word);
    if constexpr (!kOneRow) taken = hn::Add(hn::Mul(place(rows + i, last_row), pitch), taken);
    store(hn::BitCast(Tag<uint32_t>{}, taken), offsets + i);
  }
  if (line.offsets != nullptr) offsets[-1] = first_shifted;
    // A processor's own gather takes up to three times as long as this.
#pragma GCC unroll 8
  for (int64_t i = 0; i < length; ++i) std::memcpy(out + i, words + offsets[i], sizeof *out);
  for (int i = first_shifted; i < length; i += kLanes<float>) {
    const Vector<int32_t> bytes = hn::Max(hn::Sub(wanted(i), last_word), hn::Zero(tag));
    store(hn::Shr(load(out + i), hn::BitCast(Tag<uint32_t>{}, hn::ShiftLeft<3>(bytes))), out + i);
  }
}

void gather(const Line& line) {
  const backend::View& image = *line.table;
  const Size size = image.shape.size;
  const int64_t row = image.shape.row_bytes();
  const int64_t span = row + (line.one_row ? 0 : (size.height - 1) * image.strides.y);
  if (row < 4 || span > INT32_MAX || std::max(size.width, size.height) > 1 << 24)
    return gather_singly<float, uint32_t>(line);
  line.one_row ? gather_words<true>(line) : gather_words<false>(line);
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
