// What a pass must add up for its measurements, and where the totals lie. A mean and a deviation share their sum.
#pragma once

#include <optional>
#include <vector>

#include "plan/pass.h"

namespace dwell::plan {

struct Tally {
  ir::Measure measure;  // a sum, an extreme or an alarm
  ir::NodeId value = 0;
  std::optional<ir::NodeId> factor{};  // of each term of a sum
  int output = 0;                      // that an alarm reports to

  bool operator==(const Tally&) const = default;

  [[nodiscard]] ir::Range terms(const ir::Nodes& nodes) const;
  [[nodiscard]] std::optional<ir::Op> position(const ir::Nodes& nodes) const;  // kX or kY, if that is the factor
  [[nodiscard]] ir::Precision precision(const ir::Nodes& nodes) const;
  [[nodiscard]] measure::FixedFormat format(const ir::Nodes& nodes) const;
};

// One channel of an output, from the tallies at these places. See measure::result_of.
struct Recipe {
  int output = 0;
  int channel = 0;
  ir::Measure::Kind kind{};
  int first = 0;
  int second = 0;
  std::optional<int> count{};  // unless all pixels count
};

// A tally's totals, in words. A slice has one for each result, and as many again for each further digit.
struct TotalsLayout {
  int64_t offset = 0;
  int64_t results = 0;
  int64_t digit_step = 0;
  int64_t t = 0;
  int64_t z = 0;
  int64_t c = 0;
  int64_t end = 0;
};

struct Tallies {
  std::vector<Tally> all;
  std::vector<measure::FixedFormat> formats;  // of each
  std::vector<Recipe> recipes;

  Tallies() = default;
  explicit Tallies(const Pass& pass);

  // Of all[index], which follows totals that end at `offset`. An alarm has none.
  [[nodiscard]] TotalsLayout layout(size_t index, int64_t offset, Size size, const Stack& stack) const;
  [[nodiscard]] int64_t bytes(Size size, const Stack& stack) const;
};

}  // namespace dwell::plan
