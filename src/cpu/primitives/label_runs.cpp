#include "cpu/primitives/label_runs.h"

#include <cstring>

#include "base/portable/objects.h"
#include "cpu/atomics.h"

namespace dwell::cpu {
namespace {

// Writes those of the runs whose last pixel lies in the stretch from `x`, and gives the place after them.
template <class T>
LabelRuns::End* find_ends(const std::byte* row, int64_t x, int64_t width, LabelRuns::End* ends) {
  const auto* samples = reinterpret_cast<const T*>(row);
  const auto add = [&](int64_t last) { *ends++ = {objects::label_of(samples[last]), static_cast<unsigned>(last + 1)}; };
  const int64_t end = std::min(x + LabelRuns::kStretch, width);
  for (; x < end && x + kWordBits < width; x += kWordBits) {
    const T* word = samples + x;
    if (std::memcmp(word, word + 1, kWordBits * sizeof(T)) == 0) continue;
    for (uint64_t lasts = bits_where([&](int i) { return word[i] != word[i + 1]; }); lasts != 0; lasts &= lasts - 1)
      add(x + std::countr_zero(lasts));
  }
  for (; x < end; ++x) {
    if (x + 1 == width || samples[x] != samples[x + 1]) add(x);
  }
  return ends;
}

// It seldom rises, and comparing is quicker than taking maxima.
template <class T>
unsigned highest_in(const std::byte* row, int64_t width, unsigned so_far) {
  const auto* samples = reinterpret_cast<const T*>(row);
  auto highest = static_cast<T>(so_far);
  int64_t x = 0;
  for (; x + kWordBits <= width; x += kWordBits) {
    int higher = 0;
#pragma GCC unroll 4
    for (int i = 0; i < kWordBits; ++i) higher |= -int{samples[x + i] > highest};
    if (higher != 0) highest = *std::max_element(samples + x, samples + x + kWordBits);
  }
  for (; x < width; ++x) highest = std::max(highest, samples[x]);
  return objects::label_of(highest);
}

template <class T>
void fill_run(std::byte* row, int64_t x, int64_t end, double value) {
  constexpr int kStep = 32 / sizeof(T);  // a loop of fixed length is vectorised
  auto* samples = reinterpret_cast<T*>(row);
  const auto sample = static_cast<T>(value);
  for (; x + kStep <= end; x += kStep) {
    for (int i = 0; i < kStep; ++i) samples[x + i] = sample;
  }
  for (; x < end; ++x) samples[x] = sample;
}

}  // namespace

LabelRuns::LabelRuns(SampleType labels) {
  with_type(labels, [this]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      find_ends_ = &find_ends<T>;
      highest_in_ = &highest_in<T>;
    } else {
      bug("labels are floats");
    }
  });
}

unsigned LabelRuns::highest(const Team& team, const backend::View& labels) const {
  unsigned all = 0;
  RowBands(team, labels.shape.size).run(team, [&](Rows rows) {
    unsigned own = 0;
    for (int64_t y = rows.first; y < rows.end; ++y) own = highest_in_(labels.row(y), labels.shape.size.width, own);
    Atomics::raise(all, own);
  });
  return all;
}

LabelRuns::Filler LabelRuns::filler_for(SampleType type) {
  return with_type(type, []<class T>(T) { return &fill_run<T>; });
}

}  // namespace dwell::cpu
