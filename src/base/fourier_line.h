// How lines of one length are transformed, and the table that this takes. docs/operators/fourier.md defines both.
#pragma once

#include <cstdint>
#include <vector>

namespace dwell::fourier {

// Of a line. Twice the padded length of such a one still fits an int.
constexpr int64_t kLongestLine = int64_t{1} << 27;

// The length that a line is extended to where any longer one will do.
int64_t padded_length(int64_t least);

// Complex numbers in a row of a half spectrum. Rows start at whole cache lines.
int64_t half_spectrum_width(int64_t length);

struct LineMethod {
  enum class Kind {
    kDirect,   // the length has no prime factor over 5
    kHalved,   // it is even too, and the samples are real: each pair is one complex number
    kChirped,  // Bluestein's: a convolution, by transforms of a padded length
  };

  LineMethod(int64_t line_length, bool real);

  [[nodiscard]] int64_t table_entries() const;

  // Complex numbers. Where r transforms of length m are combined, entry j * m + k is the factor for element k of
  // transform j. Past the first `inner` entries, a halved line has one such level more, with k up to m. A chirped one
  // has the chirp, wrapped round to negative positions.
  [[nodiscard]] std::vector<double> table() const;

  int64_t length;
  Kind kind = Kind::kDirect;
  int64_t inner = length;  // the length of the complex transform
};

}  // namespace dwell::fourier
