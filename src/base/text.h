// Small text helpers. None of them looks at the locale.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dwell {

std::string lower_case(std::string_view text);

std::string join(std::span<const std::string> parts, std::string_view separator);

// The parts of a list that commas or white space separate.
std::vector<std::string> list_items(std::string_view list);

// As much as `bytes` hold without parting a UTF-8 character.
std::string_view leading(std::string_view text, size_t bytes);

// "a, b or c"
std::string alternatives(std::span<const std::string> words);

// "; did you mean 'x'?" for the candidate nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

// The whole of `text` as a number that is not negative.
std::optional<int> parse_count(std::string_view text);

}  // namespace dwell
