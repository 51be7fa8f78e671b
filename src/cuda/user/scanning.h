// What reading PTX and reading CUDA C++ have in common.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dwell::cuda {

bool is_name_character(char c);

std::string_view trimmed(std::string_view text);

// Comments become spaces.
std::string without_comments(std::string text);

// Where the bracket at `open` is closed, or npos.
size_t closing(std::string_view text, size_t open);

// Trimmed. A comma inside brackets, <> among them, does not count.
std::vector<std::string_view> comma_separated(std::string_view text);

}  // namespace dwell::cuda
