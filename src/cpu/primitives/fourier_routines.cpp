// Highway compiles this file once for each instruction set.
#include "cpu/primitives/fourier_routines.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/platform/prefetch.h"

// As in routines.cpp, and SSE4 too: without a fused multiply-add it gains nothing.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_BASELINE_TARGETS | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/primitives/fourier_routines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dwell::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using fourier::Sweep;

// Elsewhere Highway's MulAdd rounds twice, so the C library does one line at a time.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || (HWY_ARCH_ARM_A64 && HWY_TARGET == HWY_NEON)
template <class T>
using Widest = hn::ScalableTag<T>;

template <class V>
HWY_INLINE V mul_add(V a, V b, V c) {
  return hn::MulAdd(a, b, c);
}

template <class V>
HWY_INLINE V mul_sub(V a, V b, V c) {
  return hn::MulSub(a, b, c);
}

template <class V>
HWY_INLINE V sub_mul(V a, V b, V c) {
  return hn::NegMulAdd(a, b, c);
}
#else
template <class T>
using Widest = hn::CappedTag<T, 1>;

template <class V>
HWY_INLINE V mul_add(V a, V b, V c) {
  return hn::Set(hn::DFromV<V>{}, math::fma(hn::GetLane(a), hn::GetLane(b), hn::GetLane(c)));
}

template <class V>
HWY_INLINE V mul_sub(V a, V b, V c) {
  return mul_add(a, b, hn::Neg(c));
}

template <class V>
HWY_INLINE V sub_mul(V a, V b, V c) {
  return mul_add(hn::Neg(a), b, c);
}
#endif

template <class V>
HWY_INLINE V all(double number) {
  return hn::Set(hn::DFromV<V>{}, static_cast<hn::TFromV<V>>(number));
}

#include "base/portable/butterflies.inc"

// Which of the interleaved parts of a line is the j-th that `combine` takes.
constexpr int part_number(int j, int radix) {
  if (radix % 2 != 0) return j;
  int reversed = 0;
  for (int bit = 1; bit < radix; bit *= 2) reversed = 2 * reversed + (j / bit) % 2;
  return reversed;
}

// Lines in scratch memory: for each element, a vector of real parts and then one of imaginary parts.
template <class D>
struct Elements {
  using T = hn::TFromD<D>;
  using V = hn::Vec<D>;
  static constexpr int64_t kLanes = hn::MaxLanes(D{});

  T* data;

  [[nodiscard]] HWY_INLINE Elements from(int64_t i) const { return {data + 2 * kLanes * i}; }
  [[nodiscard]] HWY_INLINE T* part(int64_t i) const { return data + kLanes * i; }
  HWY_INLINE Complex<V> operator[](int64_t i) const {
    return {hn::LoadU(D{}, part(2 * i)), hn::LoadU(D{}, part(2 * i + 1))};
  }
  HWY_INLINE void set(int64_t i, const Complex<V>& value) const {
    hn::StoreU(value.re, D{}, part(2 * i));
    hn::StoreU(value.im, D{}, part(2 * i + 1));
  }
};

// Entry j * step of a table, in each lane.
template <class D>
struct Entries {
  const hn::TFromD<D>* first;
  int64_t step = 1;

  HWY_INLINE Complex<hn::Vec<D>> operator()(int64_t j) const {
    return {hn::Set(D{}, first[2 * j * step]), hn::Set(D{}, first[2 * j * step + 1])};
  }
};

// Depth first, so that most levels work in the nearest cache.
template <class D>
struct Transform {
  const hn::TFromD<D>* roots;

  // Of `length` elements of `in`, `stride` apart.
  void operator()(Elements<D> in, int64_t stride, Elements<D> out, unsigned length) const {
    if (length == 1) return out.set(0, in[0]);
    if (length % 5 == 0) return by<5>(in, stride, out, length);
    if (length % 3 == 0) return by<3>(in, stride, out, length);
    if (length == 2) return by<2>(in, stride, out, length);
    std::countr_zero(length) % 3 == 0 ? by<8>(in, stride, out, length) : by<4>(in, stride, out, length);
  }

  template <int kRadix>
  HWY_NOINLINE void by(Elements<D> in, int64_t stride, Elements<D> out, unsigned length) const {
    const int64_t m = length / kRadix;
    Complex<hn::Vec<D>> x[kRadix];
    if (m == 1) {
      for (int j = 0; j < kRadix; ++j) x[j] = in[stride * part_number(j, kRadix)];
      combine(x, Entries<D>{roots});
      for (int j = 0; j < kRadix; ++j) out.set(j, x[j]);
      return;
    }
    for (int j = 0; j < kRadix; ++j)
      (*this)(in.from(stride * part_number(j, kRadix)), stride * kRadix, out.from(j * m), m);
    for (int64_t k = 0; k < m; ++k) {
      for (int j = 0; j < kRadix; ++j) x[j] = out[k + j * m];
      combine(x, Entries<D>{roots + 2 * k, m});
      for (int j = 0; j < kRadix; ++j) out.set(k + j * m, x[j]);
    }
  }
};

template <class D, size_t kCount>
HWY_INLINE void transpose([[maybe_unused]] std::array<hn::Vec<D>, kCount>& rows) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (kCount > 1) {
    for (int round = 0; round < std::countr_zero(kCount); ++round) {
      const std::array<hn::Vec<D>, kCount> before = rows;
      for (size_t i = 0; i < kCount / 2; ++i) {
        rows[i] = hn::ConcatEven(D{}, before[2 * i + 1], before[2 * i]);
        rows[i + kCount / 2] = hn::ConcatOdd(D{}, before[2 * i + 1], before[2 * i]);
      }
    }
  }
#endif
}

// The lines of a group in one array. An element has `parts` numbers: 1 if it is real, and else 2.
template <class D, class Byte>
struct Strands {
  using T = hn::TFromD<D>;
  using Number = std::conditional_t<std::is_const_v<Byte>, const T, T>;
  static constexpr int kLanes = hn::MaxLanes(D{});
  static constexpr int kRowsAhead = 32;

  std::array<Byte*, kLanes> starts;
  int count;
  int64_t step;
  int parts;

  [[nodiscard]] HWY_INLINE Number* at(int lane, int64_t i) const {
    return reinterpret_cast<Number*>(starts[lane] + i * step);
  }

  [[nodiscard]] bool lie_apart(int64_t numbers) const {
    const auto follows = [&](int lane) { return starts[lane] != nullptr && at(lane, 0) == at(0, 0) + lane * numbers; };
    int lane = 0;
    while (lane < count && follows(lane)) ++lane;
    return lane == kLanes;
  }

  // The numbers of elements from `first` on, by transposing. It gives the element at which it stopped.
  [[nodiscard]] int read_along(Elements<D> to, int first, int end, int before, T fill) const {
    if (kLanes == 1 || step != parts * int64_t{sizeof(T)}) return first;
    const int each = kLanes / parts;
    for (; first + each <= end; first += each) {
      std::array<hn::Vec<D>, kLanes> square;
      for (int lane = 0; lane < kLanes; ++lane)
        square[lane] = starts[lane] != nullptr ? hn::LoadU(D{}, at(lane, first - before)) : hn::Set(D{}, fill);
      transpose<D>(square);
      for (int i = 0; i < kLanes; ++i) hn::StoreU(square[i], D{}, to.part(int64_t{first} * parts + i));
    }
    return first;
  }

  [[nodiscard]] int read_across(Elements<D> to, int first, int end, int before) const {
    if (!lie_apart(parts)) return first;
    for (int i = first; i < end; ++i) {
      const T* row = at(0, i - before);
      for (int part = 0; part < parts; ++part) platform::prefetch_ahead(row + part * kLanes, kRowsAhead * step);
      if (parts == 1) {
        hn::StoreU(hn::LoadU(D{}, row), D{}, to.part(i));
        continue;
      }
      std::array<hn::Vec<D>, 2> halves;
      hn::LoadInterleaved2(D{}, row, halves[0], halves[1]);
      to.set(i, {halves[0], halves[1]});
    }
    return end;
  }

  void read_singly(Elements<D> to, int first, int end, const fourier::Extent& extent, Border border, T fill) const {
    for (int i = first; i < end; ++i) {
      const int place = fold(i - extent.before, extent.length, border);
      for (int part = 0; part < parts; ++part) {
        T* const lanes = to.part(int64_t{i} * parts + part);
        hn::StoreU(hn::Set(D{}, fill), D{}, lanes);
        for (int lane = 0; place >= 0 && lane < count; ++lane) {
          if (starts[lane] != nullptr) lanes[lane] = at(lane, place)[part];
        }
      }
    }
  }

  void read(Elements<D> to, int elements, const fourier::Extent& extent, Border border, T fill) const {
    const int end = std::min(extent.before + extent.length, elements);
    const int done = read_along(to, read_across(to, extent.before, end, extent.before), end, extent.before, fill);
    read_singly(to, 0, extent.before, extent, border, fill);
    read_singly(to, done, elements, extent, border, fill);
  }

  [[nodiscard]] int write_along(Elements<D> from, int first, int end) const {
    if (kLanes == 1 || step != parts * int64_t{sizeof(T)}) return first;
    const int each = kLanes / parts;
    for (; first + each <= end; first += each) {
      std::array<hn::Vec<D>, kLanes> square;
      for (int i = 0; i < kLanes; ++i) square[i] = hn::LoadU(D{}, from.part(int64_t{first} * parts + i));
      transpose<D>(square);
      for (int lane = 0; lane < kLanes; ++lane) {
        if (lane < count) hn::StoreU(square[lane], D{}, at(lane, first));
      }
    }
    return first;
  }

  [[nodiscard]] int write_across(Elements<D> from, int first, int end) const {
    if (parts == 1 || !lie_apart(parts)) return first;
    for (int i = first; i < end; ++i) {
      for (int part = 0; part < 2; ++part) platform::prefetch_ahead(at(0, i) + part * kLanes, kRowsAhead * step);
      hn::StoreInterleaved2(from[i].re, from[i].im, D{}, at(0, i));
    }
    return end;
  }

  void write(Elements<D> from, int first, int end) const {
    for (int i = write_along(from, write_across(from, first, end), end); i < end; ++i) {
      for (int part = 0; part < parts; ++part) {
        for (int lane = 0; lane < count; ++lane) at(lane, i)[part] = from.part(int64_t{i} * parts + part)[lane];
      }
    }
  }
};

// Each step takes the lines from one half of the scratch memory to the other, or leaves them where they are.
template <class D>
class Group {
 public:
  using T = hn::TFromD<D>;
  using V = hn::Vec<D>;
  static constexpr int kLanes = hn::MaxLanes(D{});

  static SweepRoutine routine(const Sweep& sweep) {
    return {kLanes, round_up<int64_t>(2 * half_scratch(sweep) * sizeof(T), platform::kCacheLine), run};
  }

 private:
  using Reads = Sweep::Reads;

  // The margin keeps an element's two copies out of one set of the cache.
  static int64_t half_scratch(const Sweep& sweep) { return 2 * kLanes * (sweep.length + int64_t{9}); }

  static void run(std::span<const Sweep> sweeps, int64_t group, void* scratch) {
    Elements<D> now{static_cast<T*>(scratch)};
    Elements<D> spare{now.data + half_scratch(sweeps.front())};
    for (const Sweep& sweep : sweeps) {
      Group lines(sweep, group, now, spare);
      if (&sweep == sweeps.data()) lines.read();
      Transform<D>{lines.roots_}(now, 1, spare, sweep.length);
      std::swap(now, spare);
      lines.finish();
      if (!sweep.goes_on) lines.write();
    }
  }

  Group(const Sweep& sweep, int64_t group, Elements<D>& now, Elements<D>& spare)
      : sweep_(sweep), roots_(static_cast<const T*>(sweep.roots)), now_(now), spare_(spare) {
    fourier::LinePlace place = fourier::first_of_group(sweep, kLanes, group);
    count_ = std::min(kLanes, sweep.counts[0] - place.at[0]);
    for (int lane = 0; lane < count_; ++lane, ++place.at[0]) lines_[lane] = fourier::line_at(sweep, place);
  }

  template <class Byte>
  Strands<D, Byte> strands(Byte* fourier::Line::*start, int64_t step, int parts) const {
    Strands<D, Byte> all{{}, count_, step, parts};
    for (int lane = 0; lane < count_; ++lane) all.starts[lane] = lines_[lane].*start;
    return all;
  }

  void read() {
    const int length = sweep_.length;
    const bool real = sweep_.reads == Reads::kReal || sweep_.reads == Reads::kPairs;
    const int elements = sweep_.reads == Reads::kPairs ? 2 * length : length + (sweep_.reads == Reads::kHalf ? 1 : 0);
    strands(&fourier::Line::source, sweep_.source.step, real ? 1 : 2)
        .read(now_, elements, sweep_.along, sweep_.border, static_cast<T>(sweep_.fill));
    const Elements<D> in = now_;
    const Elements<D> out = spare_;
    if (sweep_.reads == Reads::kReal) {
      for (int i = 0; i < length; ++i) out.set(i, {hn::LoadU(D{}, in.part(i)), hn::Zero(D{})});
      std::swap(now_, spare_);
    } else if (sweep_.reads == Reads::kHalf) {
      const Entries<D> root{roots_ + int64_t{2} * length};
      for (int i = 0; i < length; ++i) out.set(i, merge(in[i], in[length - i], root(i)));
      std::swap(now_, spare_);
    } else if (sweep_.reads == Reads::kComplex) {
      scale(length, 1, sweep_.sign);
    }
    const Entries<D> chirp{static_cast<const T*>(sweep_.chirp)};
    for (int i = 0; chirp.first != nullptr && i < length; ++i) now_.set(i, times(now_[i], chirp(i)));
  }

  void scale(int elements, double re, double im) const {
    if (re == 1 && im == 1) return;
    const Elements<D> own = now_;
    for (int i = 0; i < elements; ++i) own.set(i, {own[i].re * all<V>(re), own[i].im * all<V>(im)});
  }

  void finish() {
    const int length = sweep_.length;
    const int kept = sweep_.reads == Reads::kHalf ? (sweep_.kept + 1) / 2 : sweep_.kept;
    if (sweep_.reads == Reads::kPairs) {
      const Elements<D> in = now_;
      const Elements<D> out = spare_;
      const Entries<D> root{roots_ + int64_t{2} * length};
      in.set(length, in[0]);
      for (int i = 0; i < kept; ++i) out.set(i, split(in[i], in[length - i], root(i)));
      std::swap(now_, spare_);
    }
    if (sweep_.factor.data != nullptr) multiply(kept);
    scale(kept, sweep_.scale_re, sweep_.scale_im);
  }

  void multiply(int elements) const {
    const Elements<D> own = now_;
    const Elements<D> factors = spare_;
    if (sweep_.factor.strides[0] == 0) {
      const Entries<D> factor{reinterpret_cast<const T*>(lines_[0].factor),
                              sweep_.factor.step / int64_t{2 * sizeof(T)}};
      for (int i = 0; i < elements; ++i) own.set(i, conjugate_times(own[i], factor(i)));
      return;
    }
    strands(&fourier::Line::factor, sweep_.factor.step, 2).read(factors, elements, {0, elements}, Border::kConstant, 0);
    for (int i = 0; i < elements; ++i) own.set(i, conjugate_times(own[i], factors[i]));
  }

  void write() const {
    strands(&fourier::Line::target, sweep_.target.step, sweep_.reads == Reads::kHalf ? 1 : 2)
        .write(now_, 0, sweep_.kept);
    if (sweep_.mirrored_width > 0) sweep_.along_x ? mirror_rows() : mirror_columns();
  }

  void mirror_rows() const {
    const int end = lines_[0].mirror_end;
    const Elements<D> in = now_;
    const Elements<D> out = spare_;
    for (int i = 1; i < end; ++i) out.set(end - 1 - i, {in[i].re, hn::Neg(in[i].im)});
    auto mirrors = strands(&fourier::Line::mirror, sweep_.target.step, 2);
    for (int lane = 0; lane < count_; ++lane) mirrors.starts[lane] += (sweep_.period - end + 1) * sweep_.target.step;
    mirrors.write(out, 0, end - 1);
  }

  // The lanes are reversed too, so that their addresses rise.
  void mirror_columns() const {
    const int first = lines_[0].mirror_end > 0 ? 0 : 1;
    Strands<D, unsigned char> mirrors{{}, 0, sweep_.target.step, 2};
    while (first + mirrors.count < count_ && lines_[first + mirrors.count].mirror_end > 0) ++mirrors.count;
    const int end = first + mirrors.count;
    for (int lane = first; lane < end; ++lane) mirrors.starts[end - 1 - lane] = lines_[lane].mirror;
    const Elements<D> in = now_;
    const Elements<D> out = spare_;
    for (int i = 0; i < sweep_.kept; ++i)
      out.set(fourier::negated(i, sweep_.period), {hn::Reverse(D{}, in[i].re), hn::Neg(hn::Reverse(D{}, in[i].im))});
    mirrors.write({out.data + kLanes - end}, 0, sweep_.kept);
  }

  const Sweep& sweep_;
  const T* roots_;
  Elements<D>& now_;
  Elements<D>& spare_;
  std::array<fourier::Line, kLanes> lines_{};
  int count_;
};

// Lanes would only cost cache where there is a lone line, or a very long one.
template <class T>
SweepRoutine find_for(const Sweep& sweep) {
  constexpr int kLongest = 1 << 16;
  if (sweep.counts[0] == 1 || sweep.length > kLongest) return Group<hn::CappedTag<T, 1>>::routine(sweep);
  return Group<Widest<T>>::routine(sweep);
}

}  // namespace

SweepRoutine find_sweep(const Sweep& sweep, SampleType real) {
  return real == SampleType::kF32 ? find_for<float>(sweep) : find_for<double>(sweep);
}

}  // namespace dwell::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dwell::cpu {

SweepRoutine find_sweep_routine(const InstructionSet& set, const fourier::Sweep& sweep, SampleType real) {
  using Find = SweepRoutine (*)(const fourier::Sweep&, SampleType);
  Find find = HWY_STATIC_DISPATCH(find_sweep);
  if (set.name == "avx3") find = HWY_CHOOSE_AVX3(find_sweep);
  if (set.name == "avx2") find = HWY_CHOOSE_AVX2(find_sweep);
  return find(sweep, real);
}

}  // namespace dwell::cpu
#endif
