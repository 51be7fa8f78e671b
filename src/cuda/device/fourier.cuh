// A sweep. A block reads its lines into shared memory in digit-reversed order, and transforms them there in place. A
// thread does up to four levels at a time in registers.
#pragma once

#include "cuda/device/fourier_layout.h"
#include "cuda/device/integers.cuh"

namespace dwell::device::sweeping {

using fourier::Sweep;

template <class T>
DWELL_INLINE T mul_add(T a, T b, T c) {
  return math::fma(a, b, c);
}

template <class T>
DWELL_INLINE T mul_sub(T a, T b, T c) {
  return math::fma(a, b, -c);
}

template <class T>
DWELL_INLINE T sub_mul(T a, T b, T c) {
  return math::fma(-a, b, c);
}

template <class T>
DWELL_INLINE T all(double number) {
  return static_cast<T>(number);
}

#include "base/portable/butterflies.inc"

// It takes one access.
template <class T>
struct alignas(2 * sizeof(T)) Aligned {
  Complex<T> value;
};

template <class T>
DWELL_INLINE Complex<T> entry(const void* table, unsigned i) {
  const Aligned<T> one = static_cast<const Aligned<T>*>(table)[i];
  return one.value;
}

// One line, as one of the threads that share it sees it.
template <class T>
struct Share {
  static constexpr int kInFlight = 32 / sizeof(T);  // reads

  const SweepArguments& job;
  const Sweep& sweep;
  fourier::Line line;
  Aligned<T>* elements;
  unsigned first;  // past all the elements if it has no line

  DWELL_INLINE Complex<T> get(unsigned i) const { return entry<T>(elements, spaced_element(i)); }
  DWELL_INLINE void set(unsigned i, const Complex<T>& value) const { elements[spaced_element(i)] = {value}; }

  DWELL_INLINE unsigned digit_reversed(unsigned i) const {
    if (job.fives + job.threes == 0) return __brev(i) >> 1 >> (31 - job.twos);
    unsigned place = 0;
#pragma unroll 1
    for (unsigned level = 0; level < job.fives; ++level, i /= 5) place = 5 * place + i % 5;
#pragma unroll 1
    for (unsigned level = 0; level < job.threes; ++level, i /= 3) place = 3 * place + i % 3;
    return place << job.twos | __brev(i) >> 1 >> (31 - job.twos);
  }

  DWELL_INLINE T sample(int i) const {
    const int place = fold(i - sweep.along.before, sweep.along.length, sweep.border);
    if (place < 0 || line.source == nullptr) return static_cast<T>(sweep.fill);
    return *reinterpret_cast<const T*>(line.source + place * sweep.source.step);
  }

  DWELL_INLINE Complex<T> number(int i) const { return entry<T>(line.source + i * sweep.source.step, 0); }

  // `fetch` gives the elements from `begin` to before `end`. It has no branch, so that several reads are in flight.
  template <class Fetch>
  DWELL_INLINE void read(unsigned begin, unsigned end, const Fetch& fetch) const {
#pragma unroll 1
    for (unsigned i = begin + first; i < end; i += kInFlight * job.line_threads) {
      Complex<T> values[kInFlight];
#pragma unroll
      for (int j = 0; j < kInFlight; ++j) values[j] = fetch(min(i + j * job.line_threads, end - 1));
#pragma unroll
      for (int j = 0; j < kInFlight; ++j) {
        if (const unsigned own = i + j * job.line_threads; own < end) set(digit_reversed(own), values[j]);
      }
    }
  }

  // Any element, however it lies.
  DWELL_INLINE Complex<T> element(int i) const {
    if (sweep.reads == Sweep::Reads::kPairs) return {sample(2 * i), sample(2 * i + 1)};
    if (i >= sweep.along.length) return {};
    const T* parts = reinterpret_cast<const T*>(line.source + i * sweep.source.step);
    const Complex<T> value{parts[0], sweep.reads == Sweep::Reads::kReal ? 0 : parts[1] * static_cast<T>(sweep.sign)};
    return sweep.chirp != nullptr ? times(value, entry<T>(sweep.chirp, i)) : value;
  }

  DWELL_INLINE void read() const {
    const int length = sweep.length;
    int begin = 0;
    int end = length;
    if (sweep.reads == Sweep::Reads::kHalf) {
      read(begin, end, [&](int i) { return merge(number(i), number(length - i), entry<T>(sweep.roots, length + i)); });
    } else if (sweep.reads == Sweep::Reads::kPairs && line.source != nullptr) {
      const int before = sweep.along.before;
      begin = (before + 1) / 2;
      end = max(begin, min(length, (before + sweep.along.length) / 2));
      read(begin, end, [&](int i) {
        const unsigned char* pair = line.source + (2 * i - before) * sweep.source.step;
        return Complex<T>{*reinterpret_cast<const T*>(pair), *reinterpret_cast<const T*>(pair + sweep.source.step)};
      });
    } else if (sweep.reads == Sweep::Reads::kComplex && sweep.chirp == nullptr && job.aligned_source) {
      read(begin, end, [&](int i) {
        const Complex<T> value = number(i);
        return Complex<T>{value.re, value.im * static_cast<T>(sweep.sign)};
      });
    } else {
      end = 0;
    }
#pragma unroll 1
    for (unsigned rest = first; rest < static_cast<unsigned>(length - (end - begin)); rest += job.line_threads) {
      const int i = static_cast<int>(rest) < begin ? rest : rest + (end - begin);
      set(digit_reversed(i), element(i));
    }
  }

  // Combines transforms of length m, and gives the new length.
  template <int kRadix>
  DWELL_INLINE unsigned combine_all(unsigned m) const {
    const unsigned count = static_cast<unsigned>(sweep.length) / kRadix;
#pragma unroll 1
    for (unsigned number = first; number < count; number += job.line_threads) {
      const unsigned k = kRadix % 2 == 0 ? number & (m - 1) : number % m;
      const unsigned start = (number - k) * kRadix + k;
      // For an even radix, m is a power of 16, so the gaps come evenly.
      const auto place = [&](int j) {
        return kRadix % 2 == 0 ? spaced_element(start) + j * spaced_element(m) : spaced_element(start + j * m);
      };
      Complex<T> x[kRadix];
#pragma unroll
      for (int j = 0; j < kRadix; ++j) x[j] = entry<T>(elements, place(j));
      combine(x, [&](int j) {
        // The second half of a level's roots is the first, turned by a quarter.
        const int quarter = kRadix % 2 != 0 ? 0 : j & (j >= 8 ? 4 : (j >= 4 ? 2 : j / 2));
        const Complex<T> root = entry<T>(sweep.roots, k + (j - quarter) * m);
        return quarter == 0 ? root : Complex<T>{root.im, -root.re};
      });
#pragma unroll
      for (int j = 0; j < kRadix; ++j) elements[place(j)] = {x[j]};
    }
    __syncthreads();
    return m * kRadix;
  }

  DWELL_INLINE void transform() const {
    unsigned m = 1;
#pragma unroll 1
    for (unsigned level = 0; level < job.twos / 4; ++level) m = combine_all<16>(m);
    if (job.twos % 4 == 3) m = combine_all<8>(m);
    if (job.twos % 4 == 2) m = combine_all<4>(m);
    if (job.twos % 4 == 1) m = combine_all<2>(m);
#pragma unroll 1
    for (unsigned level = 0; level < job.threes; ++level) m = combine_all<3>(m);
#pragma unroll 1
    for (unsigned level = 0; level < job.fives; ++level) m = combine_all<5>(m);
  }

  DWELL_INLINE void write_samples() const {
#pragma unroll 4
    for (unsigned i = first; i < static_cast<unsigned>(sweep.kept); i += job.line_threads) {
      const T part = reinterpret_cast<const T*>(elements + spaced_element(i / 2))[i % 2];
      *reinterpret_cast<T*>(line.target + i * sweep.target.step) = part * static_cast<T>(sweep.scale_re);
    }
  }

  template <class Stored>
  DWELL_INLINE void write_numbers() const {
    const auto put = [&](unsigned char* start, unsigned i, const Complex<T>& value) {
      *reinterpret_cast<Stored*>(start + i * sweep.target.step) = Stored{value};
    };
    constexpr int kBatch = kInFlight / 2;
    const auto length = static_cast<unsigned>(sweep.length);
    const auto kept = static_cast<unsigned>(sweep.kept);
    const bool splits = sweep.reads == Sweep::Reads::kPairs;
#pragma unroll 1
    for (unsigned batch = first; batch < kept; batch += kBatch * job.line_threads) {
      Complex<T> factors[kBatch]{};
      if (sweep.factor.data != nullptr) {
#pragma unroll
        for (int j = 0; j < kBatch; ++j)
          factors[j] = entry<T>(line.factor + min(batch + j * job.line_threads, kept - 1) * sweep.factor.step, 0);
      }
#pragma unroll
      for (int j = 0; j < kBatch; ++j) {
        const unsigned i = batch + j * job.line_threads;
        if (i >= kept) break;
        Complex<T> value = get(i < length ? i : 0);
        if (splits) value = split(value, get(i == 0 ? 0 : length - i), entry<T>(sweep.roots, length + i));
        if (sweep.factor.data != nullptr) value = conjugate_times(value, factors[j]);
        value = {value.re * static_cast<T>(sweep.scale_re), value.im * static_cast<T>(sweep.scale_im)};
        put(line.target, i, value);
        if (static_cast<int>(i) >= line.mirror_first && static_cast<int>(i) < line.mirror_end)
          put(line.mirror, fourier::negated(i, sweep.period), {value.re, -value.im});
      }
    }
  }
};

template <class T, bool kShared>
DWELL_INLINE void sweep(const SweepArguments& job) {
  constexpr unsigned kIdle = 1U << 30;
  const unsigned line = job.sweep.along_x ? threadIdx.x / job.line_threads : threadIdx.x % job.lines;
  const unsigned first = job.sweep.along_x ? threadIdx.x % job.line_threads : threadIdx.x / job.lines;
  Aligned<T>* const elements = kShared ? reinterpret_cast<Aligned<T>*>(shared_memory()) + line * job.pitch
                                       : reinterpret_cast<Aligned<T>*>(job.long_lines) + 1ULL * blockIdx.x * job.pitch;
  fourier::LinePlace place =
      fourier::first_of_group(job.sweep, static_cast<int>(job.lines), job.first_group + blockIdx.x);
  const bool works = line < static_cast<unsigned>(job.sweep.counts[0] - place.at[0]);
  if (works) place.at[0] += static_cast<int>(line);
  Share<T> share{job, job.sweep, fourier::line_at(job.sweep, place), elements, works ? first : kIdle};
  share.read();
  __syncthreads();
  share.transform();
  share.line = fourier::line_at(job.sweep, place);  // so that the transform has its registers
  if (job.sweep.reads == Sweep::Reads::kHalf) return share.write_samples();
  job.aligned_target ? share.template write_numbers<Aligned<T>>() : share.template write_numbers<Complex<T>>();
}

}  // namespace dwell::device::sweeping
