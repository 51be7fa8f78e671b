// C++ types, as a demangler or a person writes them.
#pragma once

#include <string_view>

#include "backend/interop.h"

namespace dwell::cuda {

// From "float const*", "const uchar4* __restrict__ in" or "struct[12 bytes]". Any other name for a type is kUnknown.
backend::Parameter parse_parameter(std::string_view text);

}  // namespace dwell::cuda
