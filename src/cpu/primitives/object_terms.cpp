#include "cpu/primitives/object_terms.h"

#include <array>
#include <cstring>

#include "cpu/atomics.h"

namespace dwell::cpu {
namespace {

using objects::Term;

// The next of a run's pixels that may lie on its object's border, from `x` on. That is not its first.
template <class Label>
unsigned past_interior(const objects::Plane<Label>& labels, const LabelRun& run, unsigned x) {
  if (run.y == 0 || run.y + 1 == labels.height) return x;
  constexpr unsigned kStep = 8;
  const Label* above = &labels.at(0, run.y - 1);
  const Label* own = &labels.at(0, run.y);
  const Label* below = &labels.at(0, run.y + 1);
  const auto repeats = [&](const Label* row) { return std::memcmp(row + x, own + x, kStep * sizeof(Label)) == 0; };
  while (x + kStep < run.end && repeats(above) && repeats(below)) x += kStep;
  while (x + 1 < run.end && above[x] == own[x] && below[x] == own[x]) ++x;
  return x;
}

// It keeps tallies of the labels that it has met lately, so it seldom needs atomics.
template <Term kTerm, class Sample>
void add_terms(std::span<const LabelRun> runs, const backend::View& image, int channel,
               const objects::TermTotals& totals) {
  using Tally = objects::TermTally<kTerm, Sample>;
  const objects::Plane<Sample> plane{reinterpret_cast<const unsigned char*>(image.row(0)) + channel * sizeof(Sample),
                                     image.strides.y, static_cast<unsigned>(image.shape.size.width),
                                     static_cast<unsigned>(image.shape.size.height),
                                     kTerm == Term::kOutline ? 1 : image.shape.format.channels};
  std::array<Tally, 128> tallies{};
  for (const LabelRun& run : runs) {
    Tally& kept = tallies[run.label % tallies.size()];
    if (kept.label != run.label) std::exchange(kept, {{}, run.label}).template commit<Atomics>(totals);
    Tally own = kept;  // in registers
    if constexpr (kTerm == Term::kOutline) {
      for (unsigned x = run.x; x < run.end; x = past_interior(plane, run, x + 1))
        own.template add<Atomics>(Tally::read(plane, x, run.y), x, run.y, totals);
    } else {
      const Sample* sample = &plane.at(run.x, run.y);
#pragma GCC unroll 4
      for (unsigned x = run.x; x < run.end; ++x, sample += plane.channels)
        own.template add<Atomics>(*sample, x, run.y, totals);
    }
    kept = own;
  }
  for (const Tally& tally : tallies) tally.template commit<Atomics>(totals);
}

template <class Sample>
TermGatherer::Adder adder_for(Term term) {
  switch (term) {
    case Term::kOutline:
      if constexpr (std::is_integral_v<Sample>) return &add_terms<Term::kOutline, Sample>;
      break;
    case Term::kXX: return &add_terms<Term::kXX, uint8_t>;
    case Term::kXY: return &add_terms<Term::kXY, uint8_t>;
    case Term::kYY: return &add_terms<Term::kYY, uint8_t>;
    case Term::kLeast: return &add_terms<Term::kLeast, Sample>;
    case Term::kGreatest: return &add_terms<Term::kGreatest, Sample>;
    case Term::kSample: return &add_terms<Term::kSample, Sample>;
    case Term::kSquare: return &add_terms<Term::kSquare, Sample>;
    case Term::kTimesX: return &add_terms<Term::kTimesX, Sample>;
    case Term::kTimesY: return &add_terms<Term::kTimesY, Sample>;
  }
  bug("labels are floats");
}

}  // namespace

TermGatherer::TermGatherer(const ir::Objects& method, std::span<const PixelFormat> inputs) : row_words_(method.words) {
  for (const ir::Objects::Total& total : method.totals) {
    totals_.emplace_back(total,
                         with_type(inputs[total.input].type, [&]<class T>(T) { return adder_for<T>(total.term); }));
  }
}

void TermGatherer::add(std::span<const LabelRun> runs, std::span<const backend::View> inputs,
                       measure::Unsigned* words) const {
  for (const auto& [total, adder] : totals_)
    adder(runs, inputs[total.input], total.channel, {words, row_words_, total.place});
}

}  // namespace dwell::cpu
