// What is gathered of each object in an image of labels, and the row of the table that is made of it. Zero bytes make
// an empty one of each struct. NVRTC compiles this file too.
#pragma once

#include "base/portable/object_columns.h"
#include "base/portable/object_sums.h"

namespace dwell::objects {

constexpr const char* kColumnNames = "label\tarea\tleft\ttop\twidth\theight\tx\ty\tmean\ttotal";
constexpr int kLabelColumn = 0;
constexpr int kAreaColumn = 1;

template <class Sample>
DWELL_MATH unsigned label_of(Sample sample) {
  return sample > 0 ? static_cast<unsigned>(sample) : 0;
}

// Where some pixels lie. The left and top are complemented, so that every bound is a maximum that starts from 0.
struct Extent {
  unsigned long long sum_x, sum_y;
  unsigned area;
  unsigned not_left, not_top, right, bottom;

  template <class Atomics>
  DWELL_MATH void include(const Extent& other) {
    Atomics::add(sum_x, other.sum_x);
    Atomics::add(sum_y, other.sum_y);
    Atomics::add(area, other.area);
    Atomics::raise(not_left, other.not_left);
    Atomics::raise(not_top, other.not_top);
    Atomics::raise(right, other.right);
    Atomics::raise(bottom, other.bottom);
  }
};

// Stands for Atomics where only one thread has the place.
struct Unshared {
  template <class T>
  DWELL_MATH static void add(T& place, T value) {
    place += value;
  }
  DWELL_MATH static void raise(unsigned& place, unsigned value) { place = place < value ? value : place; }
};

// All of one object. Threads share it.
template <class Sum>
struct Record {
  Extent extent;
  typename Sum::Total total;
};

// What a ledger starts with.
struct Summary {
  unsigned highest;  // label
  unsigned crowded;  // not 0 if some label found no hashed row

  // `report` may be null. All slices of a stack share it, and it ends with their highest label.
  template <class Atomics>
  DWELL_MATH void check_room(unsigned room, unsigned* report) const {
    if (report != nullptr && highest > room) Atomics::raise(*report, highest);
  }
};

// A call's workspace: a summary, a record for each row of the table, each row's further words, and then the label that
// has taken each hashed row. Rows are numbered from 1. Unless they are hashed, a label's row is the one of its own
// number.
template <class Sum>
struct Ledger {
  static constexpr int kFirstRecord = 64;

  unsigned char* memory;
  unsigned rows;
  int row_words;
  bool hashed;
  unsigned most_probes = 64;

  // One with no more rows than the highest label needs, which the summary must have. Rows are hashed only if that is
  // above `room`, which must then be more than there are objects.
  DWELL_MATH static Ledger fitted(unsigned char* workspace, unsigned room, int words) {
    const unsigned highest = reinterpret_cast<Summary*>(workspace)->highest;
    return {workspace, highest < room ? highest : room, words, highest > room, room};
  }

  DWELL_MATH static long long bytes(long long count, int words) {
    return kFirstRecord + count * (sizeof(Record<Sum>) + words * sizeof(measure::Unsigned) + sizeof(unsigned));
  }
  DWELL_MATH long long bytes() const { return bytes(rows, row_words); }

  DWELL_MATH Summary& summary() const { return *reinterpret_cast<Summary*>(memory); }
  DWELL_MATH Record<Sum>& operator[](unsigned number) const { return records()[number - 1]; }
  DWELL_MATH measure::Unsigned* further(unsigned number) const {
    return reinterpret_cast<measure::Unsigned*>(records() + rows) + static_cast<long long>(number - 1) * row_words;
  }

  template <class Atomics>
  DWELL_MATH unsigned row_of(unsigned label) const {
    return hashed ? hashed_row<Atomics>(label) : label;
  }

  // Takes one for a label that has none yet. 0 for the background, and if there is no room.
  template <class Atomics>
  DWELL_MATH unsigned hashed_row(unsigned label) const {
    constexpr unsigned kGoldenRatio = 0x9E3779B9;  // times 2^32; it spreads labels that lie evenly apart
    if (label == 0 || Atomics::peek(summary().crowded) != 0) return 0;
    auto slot = static_cast<unsigned>(static_cast<unsigned long long>(label * kGoldenRatio) * rows >> 32);
    for (unsigned probe = 0; probe < most_probes; ++probe, slot = slot + 1 < rows ? slot + 1 : 0) {
      unsigned holder = Atomics::peek(holders()[slot]);
      if (holder == 0) holder = Atomics::claim(holders()[slot], label);
      if (holder == 0 || holder == label) return slot + 1;
    }
    Atomics::raise(summary().crowded, 1U);
    return 0;
  }

  DWELL_MATH void write_row(unsigned number, bool has_intensity, double* row) const {
    const unsigned total = summary().highest;
    const unsigned label = hashed ? holders()[number - 1] : number;
    if (label == 0 || label > total) {
      for (int i = 0; i < kColumns; ++i) row[i] = 0;
      return;
    }
    const Record<Sum>& record = (*this)[number];
    const Extent extent = record.extent;
    const bool found = extent.area != 0;
    const double nan = math::from_bits(0x7FF8ULL << 48);
    const double area = extent.area;
    row[kLabelColumn] = label;
    row[kAreaColumn] = area;
    row[2] = found ? ~extent.not_left : 0;
    row[3] = found ? ~extent.not_top : 0;
    row[4] = found ? extent.right - ~extent.not_left + 1 : 0;
    row[5] = found ? extent.bottom - ~extent.not_top + 1 : 0;
    row[6] = found ? static_cast<double>(extent.sum_x) / area : nan;
    row[7] = found ? static_cast<double>(extent.sum_y) / area : nan;
    row[8] = found && has_intensity ? record.total.rounded() / area : nan;
    row[9] = total;
  }

 private:
  DWELL_MATH Record<Sum>* records() const { return reinterpret_cast<Record<Sum>*>(memory + kFirstRecord); }
  DWELL_MATH unsigned* holders() const { return reinterpret_cast<unsigned*>(further(rows + 1)); }
};

// Some of one object, in one thread's hands. Where rows are hashed, its row's number stands for its label.
template <class Sum>
struct Tally {
  Extent extent;
  Sum sum;
  unsigned label;

  // Its intensities go to `sum`.
  DWELL_MATH void add_run(unsigned x, unsigned y, unsigned length) {
    const unsigned long long count = length;
    extent.include<Unshared>({count * x + count * (count - 1) / 2, count * y, length, ~x, ~y, x + length - 1, y});
  }

  // `other` has the same label.
  template <class Atomics>
  DWELL_MATH void merge(const Tally& other, const Ledger<Sum>& ledger) {
    extent.include<Unshared>(other.extent);
    sum.template merge<Atomics>(other.sum, ledger[other.label].total);
  }

  template <class Atomics>
  DWELL_MATH void commit(const Ledger<Sum>& ledger) const {
    if (label == 0) return;
    ledger[label].extent.template include<Atomics>(extent);
    sum.template commit<Atomics>(ledger[label].total);
  }

  // Each field but the label.
  template <class Function>
  DWELL_MATH void for_each_measure(const Function& function) {
    function(extent.sum_x);
    function(extent.sum_y);
    function(extent.area);
    function(extent.not_left);
    function(extent.not_top);
    function(extent.right);
    function(extent.bottom);
    sum.for_each_field(function);
  }
};

}  // namespace dwell::objects
