// The interpreter's instruction set: SIMD routines that each compute one line of samples.
#pragma once

#include <cstddef>
#include <string>

#include "backend/view.h"
#include "base/platform/prefetch.h"
#include "ir/measure.h"
#include "ir/node.h"

namespace dwell::cpu {

// A routine may read and write this many samples past the end of a line buffer's used part.
constexpr int kOverrun = 64;

constexpr int kByteValues = 256;

// Of a column's histograms: one for its bytes' high hexadecimal digit, and one for the low digit under each of those.
constexpr int kDigitValues = 16;
constexpr int kColumnHistogramBytes = (1 + kDigitValues) * kDigitValues;

// Of a square window whose median is found by sorting.
constexpr int kLongestSortedSide = 7;

// Of a tall sum of floats, which reads its lines once for all of them.
constexpr int kRowsTogether = 4;

// Of the two levels of a 16-bit histogram.
constexpr int kHistogramBytes = 2 * (kByteValues + kByteValues * kByteValues);

// What a sum does after its last term.
struct Finish {
  bool scales = false;
  double scale = 1;
  int shift = 0;  // of a sum in integer lanes, which scales only by 2^-shift, and then rounds
  ir::StoreSteps steps;
  double lowest = 0;
  double highest = 0;
};

// A tally has room for this many bytes for each column of its line.
constexpr int kTallyBytes = 32;

// The most samples that one of those columns takes before it is committed.
constexpr int kMostTallied = 4096;

// Where a tally's line goes.
struct TallyTarget {
  ir::Measure measure{};
  measure::FixedPoint totals{};  // of the slice's first result
  void* columns = nullptr;
  const void* plain_sum = nullptr;  // the `columns` of Instruction::plain_sum
  unsigned first_place = 0;         // of the slice's first pixel, in the reading order of the measured axes
  unsigned row_places = 0;          // from one row to the next
  int end_y = 0;
};

// The integers whose bits under `mask` are from `first` to `first + span`, modulo a lane's size.
struct Interval {
  uint32_t first = 0;
  uint32_t span = 0;
  uint32_t mask = UINT32_MAX;
};

// Bytes of an image that a later call reads. A routine may take them, to prefetch between its own vectors.
struct Upcoming {
  const std::byte* first = nullptr;
  int bytes = 0;
};

// The arguments of one call.
struct Line {
  void* const* out = nullptr;
  const void* const* in = nullptr;
  int count = 0;   // of `in`
  int length = 0;  // samples
  int x = 0;       // of the first sample, and even
  int y = 0;
  int window = 0;                 // of a sum or a median: the samples along each row, if they are all neighbours
  const void* weights = nullptr;  // of a sum: one for each of `in`, in their type
  Finish finish{};
  Interval interval{};
  // If a sum's lines are consecutive rows: where one row in kRowsTogether, from `first_y` on, leaves most of the
  // others' sums. For kHuang, its kHistogramBytes.
  void* ahead = nullptr;
  int first_y = 0;
  const backend::View* table = nullptr;
  bool one_row = false;       // of kGather: the first sample's row is that of all
  bool same_columns = false;  // and every row has these columns
  int channel = 0;            // of the table; in a gathered word or its pixel, the first byte
  int channels = 1;           // of kSplit and kMerge
  int step = 1;  // their lines have this many samples, or their pixels this many parts, for each of the other
  bool mirrored = false;
  TallyTarget tally{};
  bool streams = false;  // of kMerge: its stores bypass the cache
  Upcoming* upcoming = nullptr;
};

using Routine = void (*)(const Line&);

enum class Family {
  kSplit,       // interleaved pixels to `channels` lines; no overrun
  kMerge,       // the reverse
  kConvert,     // from `other`, where `converts` says so
  kSum,         // in[0] * weights[0], an fma for each further one, then `finish`; all in lanes of type `other`
  kRowSum,      // exact sums of `window` samples from in[0] on, which are of type `other`
  kColumnSum,   // adds in[0] to out[1]; given in[1], copies that to out[0] and takes in[1] off; `in` is of type `other`
  kExtreme,     // `op` is kMin or kMax, of all of `in`
  kMedian,      // of `count` rows of samples, which fit `other`; `in` has each row's first
  kHuang,       // the same for 16-bit samples, by a histogram in `ahead` that it leaves empty
  kSort,        // `channels` lines to as many, the least first; NaN counts as +infinity
  kMiddle,      // the median of `channels` columns, `step` apart, of such lines
  kNine,        // the median of three columns of three lines, as those two would give it
  kHistograms,  // a square median of bytes: as kColumnSum, but out[1] has kColumnHistogramBytes for each column
  kEither,      // in[0], which is the operand that a uniform chooses
  kChoose,      // in[0] `op` in[1] ? in[2] : in[3], where the first two are of type `other`
  kWithin,      // in[0], an integer of type `other`, lies in `interval` ? in[1] : in[2]
  kMean,        // of two or four unsigned samples, rounded half to even; of three, the last counts twice
  kSaturate,    // in[0] `op` in[1], clamped to the lane
  kDistance,    // abs(in[0] - in[1])
  kParity,      // in[2 * (y & 1) + (x & 1)]
  kTable,       // an entry of type `lane` at an index of type `other`
  kByteTable,   // the same, for u8 at an index of u8; `weights` has kByteValues entries
  kPlace,       // a position of type `other`, clamped to the columns of `table` or, with a `channel` of 1, to its rows
  kGather,      // `channels` bytes of the pixel of `table` at two such places, in a word of 4 or 8
  kExtract,     // a short sample of type `other` from such a word, as it is or as f32
  kBlend,       // in[0] + (in[1] - in[0]) * in[2], where the first two are of type `other`: floats, or samples in words
  kArithmetic,  // `op`; kX and kY too
  // `measure` of in[0]. By `op`, a sum's terms are the samples (kAdd), 1 for each that is not 0 (kNotEqual), or their
  // products with in[1] (kMultiply), x or y. Unless `other` is f32, it holds a column's sum exactly.
  kTally,
};

struct RoutineKey {
  Family family = Family::kConvert;
  SampleType lane = SampleType::kF32;  // the result's type, and that of the operands unless the family says
  SampleType other = SampleType::kF32;
  // u8 or u16, if a kSum of f32 has one or two terms and converts the first itself. u8, if one of 16 bits converts all.
  SampleType first = SampleType::kF32;
  ir::Op op = ir::Op::kConstant;
  int channels = 1;
  bool mapped = false;  // of kSplit and kMerge: there is a step, or a mirror
  ir::Measure::Kind measure = ir::Measure::Kind::kSum;
  bool by_uniform = false;  // of kArithmetic: in[1] has one value
  bool along_x = false;     // it is measured
  bool nan = false;         // of kExtreme: an operand may be NaN; of kBlend: a weight of 0 gives in[0] even so
};

// A type that is only for storing converts with the one that stands in for it, and i8 with f32 and small integers too.
constexpr bool converts(SampleType from, SampleType to) {
  const TypeInfo& a = info(std::min(from, to));
  const TypeInfo& b = info(std::max(from, to));
  return from == to || !b.only_for_storing() || a.type == b.wider ||
         (b.type == SampleType::kI8 && (a.type == SampleType::kF32 || a.bytes <= 2));
}

// Whether a kChoose or kWithin has a routine for samples of these sizes.
constexpr bool chooses(Family family, size_t compared, size_t chosen) {
  return chosen == compared || chosen == 1 || (family == Family::kWithin && compared == 1);
}

struct InstructionSet {
  std::string name;
  Routine (*find)(const RoutineKey&);
};

// The best that the processor has, up to `cap`: avx3, avx2, sse4, baseline, or empty for no cap.
InstructionSet best_instruction_set(const std::string& cap);

}  // namespace dwell::cpu
