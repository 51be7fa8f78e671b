#pragma once

#include <string_view>

#include "lang/syntax.h"

namespace dwell::lang {

// Refuses text that is too long. `parse` does that too; this is for a caller that would copy the text first.
std::string_view checked_length(std::string_view text);

// The tree points into `text`, which must outlive it.
Text parse(std::string_view text);

}  // namespace dwell::lang
