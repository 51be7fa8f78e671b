// The distance transform: see base/portable/distance.h. Rows become words of bits, which give a pixel's nearest site in
// constant time. Lines along y and z are cut into bands with a thread each, as in Cao, Tang, Mohamed and Tan (2010),
// but an envelope is one bit for each place: bands build their own, neighbours are merged, and each band paints its
// pixels.
#pragma once

#include "cuda/device/distance_layout.h"
#include "cuda/device/integers.cuh"
#include "cuda/device/layout.h"

namespace dwell::device::envelopes {

using nearest::kNoSite;
using nearest::Parabola;
using nearest::Site;

DWELL_INLINE unsigned own_number() { return blockIdx.x * kBlockThreads + threadIdx.x; }
DWELL_INLINE int highest_bit(unsigned bits) { return 31 - __clz(bits); }
DWELL_INLINE int lowest_bit(unsigned bits) { return __ffs(bits) - 1; }
DWELL_INLINE unsigned bits_below(int place) { return (1U << place % kSiteBits) - 1; }
DWELL_INLINE unsigned bits_above(int place) { return ~1U << place % kSiteBits; }

// A thread for each word.
DWELL_INLINE void find_sites(const DistanceArguments& arguments) {
  if (own_number() >= arguments.work) return;
  const nearest::Job& job = arguments.job;
  const auto number = static_cast<int>(own_number());
  const voxels::Position at =
      job.extents.in_row(number / arguments.words_across, number % arguments.words_across * kSiteBits);
  const int count = min(kSiteBits, job.extents.width - at.x);
  unsigned sites = 0;
  job.input.with_row(at, [&](const auto* row) {
#pragma unroll
    for (int i = 0; i < kSiteBits; ++i) {
      if (i < count && (row[at.x + i] != 0) == job.expands) sites |= 1U << i;
    }
  });
  arguments.words[number] = {sites, -1, -1};
}

// Each word with a site tells those on either side, as far as the next such.
DWELL_INLINE void link_words(const DistanceArguments& arguments) {
  if (own_number() >= arguments.work) return;
  const auto own = static_cast<int>(own_number() % arguments.words_across);
  SiteWord* row = arguments.words + (own_number() - own);
  const unsigned sites = row[own].sites;
  if (sites == 0) return;
  for (int i = own + 1; i < arguments.words_across; ++i) {
    row[i].before = own * kSiteBits + highest_bit(sites);
    if (row[i].sites != 0) break;
  }
  for (int i = own - 1; i >= 0; --i) {
    row[i].after = own * kSiteBits + lowest_bit(sites);
    if (row[i].sites != 0) break;
  }
}

template <bool kAlongZ>
class Envelope {
 public:
  // Of line number `inner` among those abreast, in their group `outer`.
  DWELL_INLINE Envelope(const DistanceArguments& arguments, int outer, int inner)
      : arguments_(arguments),
        first_pixel_(outer * arguments.length * arguments.abreast + inner),
        first_band_(outer * arguments.count * arguments.abreast + inner),
        line_{arguments.job, arguments.job.extents.position_of(first_pixel_)},
        words_(arguments.words + arguments.job.extents.row_of(line_.start) * arguments.words_across +
               line_.start.x / kSiteBits) {}

  DWELL_INLINE void build(int band) const {
    const int first = band * kSiteBits;
    const int count = min(kSiteBits, arguments_.length - first);
    unsigned bits = 0;
    Parabola below{};  // the last two that are kept, as far as there are so many
    Parabola top{};
    for (int i = 0; i < count; ++i) {
      const Site site = site_at(first + i);
      if (site == kNoSite) continue;
      const Parabola next = line_.parabola(first + i, site);
      while ((bits & (bits - 1)) != 0 && is_hidden(below, top, next)) {
        bits &= bits_below(top.apex);
        top = below;
        if (const unsigned rest = bits & bits_below(top.apex); rest != 0) below = at(first + highest_bit(rest));
      }
      bits |= 1U << i;
      below = top;
      top = next;
    }
    kept(band) = bits;
    opening(band) = -1;
  }

  // Drops parabolas from the facing ends of two envelopes until they make one.
  DWELL_INLINE void merge(int pair) const {
    const int first = 2 * pair * arguments_.span;
    const int middle = first + arguments_.span;
    if (middle >= arguments_.count) return;
    const int end = min(middle + arguments_.span, arguments_.count);
    Parabola left = at(last_kept(middle - 1, ~0U, first));
    Parabola right = at(first_kept(middle, ~0U, end));
    if (left.apex < 0 || right.apex < 0) return;
    Parabola before = at(kept_before(left.apex, first));
    Parabola after = at(kept_after(right.apex, end));
    for (;;) {
      if (before.apex >= 0 && is_hidden(before, left, right)) {
        drop(left.apex);
        left = before;
        before = at(kept_before(left.apex, first));
      } else if (after.apex >= 0 && is_hidden(left, right, after)) {
        drop(right.apex);
        right = after;
        after = at(kept_after(right.apex, end));
      } else {
        return;
      }
    }
  }

  // Tells the bands whose first place has its nearest site in this one.
  DWELL_INLINE void link(int band) const {
    const unsigned bits = kept(band);
    if (bits == 0) return;
    const int first = band * kSiteBits + lowest_bit(bits);
    const int last = band * kSiteBits + highest_bit(bits);
    const int before = kept_before(first, 0);
    const int after = following(band) = kept_after(last, arguments_.count);
    const int end = after < 0 ? arguments_.count : first_band_won(at(last), at(after));
    for (int other = before < 0 ? 0 : first_band_won(at(before), at(first)); other < end; ++other)
      opening(other) = first;
  }

  DWELL_INLINE void paint(int band) const {
    const int first = band * kSiteBits;
    const int end = first + min(kSiteBits, arguments_.length - first);
    Parabola best = at(opening(band));
    Parabola next = best.apex < 0 ? best : successor(best.apex);
    for (int place = first; place < end; ++place) {
      while (next.apex >= 0 && line_.square(next, place) < line_.square(best, place)) {
        best = next;
        next = successor(best.apex);
      }
      if (kAlongZ || arguments_.sites == nullptr) {
        line_.finish(place, best);
      } else {
        arguments_.sites[first_pixel_ + place * arguments_.abreast] = best.site;
      }
    }
  }

 private:
  DWELL_INLINE int index_of(int band) const { return first_band_ + band * arguments_.abreast; }
  DWELL_INLINE unsigned& kept(int band) const { return arguments_.bands.kept[index_of(band)]; }
  DWELL_INLINE int& following(int band) const { return arguments_.bands.following[index_of(band)]; }
  DWELL_INLINE int& opening(int band) const { return arguments_.bands.opening[index_of(band)]; }
  DWELL_INLINE void drop(int place) const { kept(place / kSiteBits) &= ~(1U << place % kSiteBits); }

  DWELL_INLINE Site site_at(int place) const {
    if constexpr (kAlongZ) {
      return arguments_.sites[first_pixel_ + place * arguments_.abreast];
    } else {
      const SiteWord word = words_[place * arguments_.words_across];
      const int x = line_.start.x;
      const int origin = x - x % kSiteBits;
      const unsigned left = word.sites & ~bits_above(x);
      const unsigned right = word.sites & bits_above(x);
      return arguments_.job.nearer(x, place, left != 0 ? origin + highest_bit(left) : word.before,
                                   right != 0 ? origin + lowest_bit(right) : word.after);
    }
  }

  // A negative place, here and below, stands for none.
  DWELL_INLINE Parabola at(int place) const {
    return place < 0 ? Parabola{0, -1, kNoSite} : line_.parabola(place, site_at(place));
  }

  // Among the places `wanted` of a band, or else in the bands back to `first`.
  DWELL_INLINE int last_kept(int band, unsigned wanted, int first) const {
    unsigned bits = kept(band) & wanted;
    while (bits == 0 && band > first) bits = kept(--band);
    return bits == 0 ? -1 : band * kSiteBits + highest_bit(bits);
  }

  DWELL_INLINE int first_kept(int band, unsigned wanted, int end) const {
    unsigned bits = kept(band) & wanted;
    while (bits == 0 && band + 1 < end) bits = kept(++band);
    return bits == 0 ? -1 : band * kSiteBits + lowest_bit(bits);
  }

  DWELL_INLINE int kept_before(int place, int first) const {
    return last_kept(place / kSiteBits, bits_below(place), first);
  }

  DWELL_INLINE int kept_after(int place, int end) const {
    return first_kept(place / kSiteBits, bits_above(place), end);
  }

  // Once the bands are linked.
  DWELL_INLINE Parabola successor(int place) const {
    const int band = place / kSiteBits;
    const unsigned bits = kept(band) & bits_above(place);
    return at(bits != 0 ? band * kSiteBits + lowest_bit(bits) : following(band));
  }

  // The first band at whose first place `later` is the nearer; or their count.
  DWELL_INLINE int first_band_won(const Parabola& earlier, const Parabola& later) const {
    int low = 0;
    for (int high = arguments_.count; low < high;) {
      const int middle = (low + high) / 2;
      if (line_.square(later, middle * kSiteBits) < line_.square(earlier, middle * kSiteBits)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  const DistanceArguments& arguments_;
  int first_pixel_;
  int first_band_;
  nearest::Line<kAlongZ> line_;
  const SiteWord* words_;
};

template <bool kAlongZ, EnvelopeStep kStep>
DWELL_INLINE void step(const DistanceArguments& arguments) {
  if (own_number() >= arguments.work) return;
  const auto number = static_cast<int>(own_number());
  const int rest = number / arguments.abreast;
  const Envelope<kAlongZ> envelope(arguments, rest / arguments.per_line, number % arguments.abreast);
  const int part = rest % arguments.per_line;
  if constexpr (kStep == EnvelopeStep::kBuild) envelope.build(part);
  if constexpr (kStep == EnvelopeStep::kMerge) envelope.merge(part);
  if constexpr (kStep == EnvelopeStep::kLink) envelope.link(part);
  if constexpr (kStep == EnvelopeStep::kPaint) envelope.paint(part);
}

}  // namespace dwell::device::envelopes
