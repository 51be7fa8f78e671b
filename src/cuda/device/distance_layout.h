// What the host tells the kernels of a distance transform. The host and NVRTC both compile this file.
#pragma once

#include "base/portable/distance.h"

namespace dwell::device {

// A word has a bit for each of so many pixels of a row, and a band for each of so many places of a line.
constexpr int kSiteBits = 32;

struct SiteWord {
  unsigned sites;
  int before, after;  // x of the row's nearest sites outside this word; negative for none
};

// Each has an entry for each band of each line. Lines that lie side by side have theirs so too.
struct Bands {
  unsigned* kept;  // the places that are on the envelope
  int* following;  // the first of those in a later band; negative for none
  int* opening;    // one that is not after the nearest to the band's first place; negative if the line has none
};

enum class EnvelopeStep { kBuild, kMerge, kLink, kPaint };

struct DistanceArguments {
  nearest::Job job;
  SiteWord* words;
  nearest::Site* sites;  // the nearest in each pixel's slice; null unless a step along z follows
  Bands bands;
  int words_across;
  int length;     // of a line
  int abreast;    // lines that lie side by side: those of a row, or along z of a slice
  int count;      // of a line's bands
  int span;       // for kMerge: the bands of each half
  int per_line;   // threads
  unsigned work;  // threads in all
};

}  // namespace dwell::device
