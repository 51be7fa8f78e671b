// Reports 1 to its check if any sample of its input, one channel of u8, is not zero. It writes no image, and its
// `result` is its input.
#pragma once

namespace dwell::ir {

struct Alarm {};

}  // namespace dwell::ir
