#pragma once

#include <string_view>

#include "lang/syntax.h"

namespace dwell::lang {

constexpr size_t kMaxTextBytes = size_t{1} << 20;

// Refuses text that is too long. `parse` does that too; this is for a caller that would copy the text first.
std::string_view checked_length(std::string_view text);

// The tree points into `text`, which must outlive it. The text of a `file` has no statements. This reads no
// file: see includes.h.
Text parse(std::string_view text, const std::string* file = nullptr);

// For text that has nothing else.
std::vector<Definition> parse_definitions(std::string_view text);

}  // namespace dwell::lang
