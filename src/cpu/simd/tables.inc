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

// The offsets come from a loop of their own, which vectorises. That leaves two loads and a store for each sample.
template <class Offset, class Index, class Sample>
void gather_by(const Line& line) {
  const backend::View& image = *line.table;
  const Sample* samples = reinterpret_cast<const Sample*>(image.row(0)) + line.channel;
  const auto last_column = static_cast<int32_t>(image.shape.size.width - 1);
  const auto last_row = static_cast<int32_t>(image.shape.size.height - 1);
  const auto pitch = static_cast<Offset>(image.strides.y / sizeof(Sample));
  const Offset channels = image.shape.format.channels;
  for (int first = 0, length = line.length; first < length; first += kOverrun) {
    const Index* columns = operand<Index>(line, 0) + first;
    const Index* rows = operand<Index>(line, 1) + first;
    Sample* HWY_RESTRICT out = static_cast<Sample*>(line.out[0]) + first;
    std::array<Offset, kOverrun> offsets;
    for (int i = 0; i < kOverrun; ++i)
      offsets[i] = place_up_to(last_row, rows[i]) * pitch + place_up_to(last_column, columns[i]) * channels;
    for (int i = 0, count = std::min(kOverrun, length - first); i < count; ++i) out[i] = samples[offsets[i]];
  }
}

template <class Index, class Sample>
void gather(const Line& line) {
  const bool small = line.table->end() - line.table->address <= UINT32_MAX;
  small ? gather_by<uint32_t, Index, Sample>(line) : gather_by<uint64_t, Index, Sample>(line);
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
