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
template <class Index, bool kOneRow>
void gather_words(const Line& line) {
  const backend::View& image = *line.table;
  const auto last_column = static_cast<int32_t>(image.shape.size.width - 1);
  const auto last_row = static_cast<int32_t>(image.shape.size.height - 1);
  const auto last_word = static_cast<int32_t>(image.shape.row_bytes() - 4);
  const auto pitch = static_cast<int32_t>(image.strides.y);
  const int32_t pixel = image.shape.format.bytes();
  const int32_t start = line.channel;
  const auto* words =
      reinterpret_cast<const uint32_t*>(image.row(kOneRow ? place_up_to(last_row, *operand<Index>(line, 1)) : 0));
  for (int first = 0, length = line.length; first < length; first += kOverrun) {
    const Index* columns = operand<Index>(line, 0) + first;
    const Index* rows = operand<Index>(line, 1) + first;
    std::array<int32_t, kOverrun> offsets;
    std::array<uint32_t, kOverrun> shifts;
    for (int i = 0; i < kOverrun; ++i) {
      const int32_t wanted = place_up_to(last_column, columns[i]) * pixel + start;
      const int32_t taken = std::min(wanted, last_word);
      offsets[i] = kOneRow ? taken : place_up_to(last_row, rows[i]) * pitch + taken;
      shifts[i] = 8 * (wanted - taken);
    }
    for (int i = 0; i < kOverrun; i += kLanes<uint32_t>) {
      store(hn::GatherOffset(Tag<uint32_t>{}, words, load(&offsets[i])) >> load(&shifts[i]),
            static_cast<uint32_t*>(line.out[0]) + first + i);
    }
  }
}

template <class Index>
void gather(const Line& line) {
  const backend::View& image = *line.table;
  const int64_t row = image.shape.row_bytes();
  const int64_t span = row + (line.one_row ? 0 : (image.shape.size.height - 1) * image.strides.y);
  if (row < 4 || span > INT32_MAX) return gather_singly<Index, uint32_t>(line);
  line.one_row ? gather_words<Index, true>(line) : gather_words<Index, false>(line);
}

template <class Sample, class To>
void extract(const Line& line) {
  const uint32_t* HWY_RESTRICT words = operand<uint32_t>(line, 0);
  To* HWY_RESTRICT out = static_cast<To*>(line.out[0]);
  const int above = 32 - 8 * (line.channel + static_cast<int>(sizeof(Sample)));
  using Whole = std::conditional_t<std::is_signed_v<Sample>, int32_t, uint32_t>;
  for (int i = 0, length = round_up(line.length, kOverrun); i < length; ++i)
    out[i] = static_cast<To>(static_cast<int32_t>(static_cast<Whole>(words[i] << above) >> (32 - 8 * sizeof(Sample))));
}

Routine find_extraction(const RoutineKey& key) {
  const bool is_byte = info(key.other).bytes == 1;
  if (key.lane == key.other) return is_byte ? extract<uint8_t, uint8_t> : extract<uint16_t, uint16_t>;
  if (info(key.other).lowest < 0) return is_byte ? extract<int8_t, float> : extract<int16_t, float>;
  return is_byte ? extract<uint8_t, float> : extract<uint16_t, float>;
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
