// Random pipelines in which nearly every value is a whole number, so that back ends use integers and packed lanes.
#pragma once

#include "suite/random_pipeline.h"

namespace dwell::test {

RandomPipeline whole_pipeline(uint64_t seed);

}  // namespace dwell::test
