#pragma once

#include <functional>

#include "cli/job/delivery.h"

namespace dwell::cli {

// Runs `job`, whose input is a live stream. That cannot be read again, so whatever ends it, each output keeps its whole
// frames. After a signal or a failure it says how many. Returns false after a failure, which it has reported.
bool record_stream(const std::function<void()>& job, const Destinations& destinations, Publisher& publisher,
                   const Tally& tally, bool only_last);

}  // namespace dwell::cli
