// Which type a line's samples have. Whole numbers take the narrowest integer that holds them, unless floats spare a
// conversion.
#pragma once

#include <optional>
#include <vector>

#include "plan/pass.h"

namespace dwell::cpu {

inline bool is_float(SampleType lane) { return !info(lane).integer; }

// The narrowest integer that holds `range`, of `least_bytes` to 4.
std::optional<SampleType> whole_lane(const ir::Range& range, int least_bytes = 1);

// The same, of up to 2 bytes.
std::optional<SampleType> narrow_lane(const ir::Range& range);

// The narrowest lane of any kind. 32-bit integers stand in only for f64, as they gain nothing on f32.
SampleType holding_lane(const ir::Range& range, ir::Precision precision);

// For each node, whether something is likely to want it as a float.
std::vector<bool> find_float_reads(const plan::Pass& pass);

}  // namespace dwell::cpu
