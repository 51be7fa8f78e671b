#pragma once

#include <gtest/gtest.h>

#include "support/host.h"

namespace dwell::test {

// Equal shapes and equal bytes, but for a zero's sign and a NaN's payload. A failure tells where the differences
// lie, which usually names the culprit: an edge, a seam between strips, one channel.
testing::AssertionResult same_bits(const Image& actual, const Image& expected);

}  // namespace dwell::test
