#include "lang/source.h"

#include <algorithm>
#include <string>

namespace dwell::lang {
namespace {

constexpr size_t kContextBytes = 70;  // shown on each side of the caret

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

size_t count_characters(std::string_view text) {
  return static_cast<size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

std::string pointing_at(const Position& at, std::string_view message) {
  std::string_view before = at.text.substr(0, at.offset);
  int line = 1;
  for (; line_length(before) < before.size(); ++line) {
    before.remove_prefix(line_length(before));
    before.remove_prefix(line_end_length(before));
  }
  const size_t column = count_characters(before) + 1;
  std::string_view after = at.text.substr(at.offset);
  after = after.substr(0, line_length(after));

  std::string left(before);
  if (before.size() > kContextBytes) {
    left =
        "..." + std::string(std::find_if(before.end() - kContextBytes, before.end(), starts_character), before.end());
  }
  std::string right(after);
  if (after.size() > kContextBytes) {
    right =
        std::string(after.begin(), std::find_if(after.begin() + kContextBytes, after.end(), starts_character)) + "...";
  }
  std::string shown = left + right;
  std::replace(shown.begin(), shown.end(), '\t', ' ');
  return fmt::format("{}line {}, column {}: {}\n  {}\n  {}^", at.file != nullptr ? *at.file + ", " : "", line, column,
                     message, shown, std::string(count_characters(left), ' '));
}

}  // namespace

size_t line_end_length(std::string_view text) {
  for (const std::string_view end : {"\r\n", "\n", "\r", "\v", "\f", "\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"}) {
    if (text.starts_with(end)) return end.size();
  }
  return 0;
}

size_t line_length(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && line_end_length(text.substr(length)) == 0) ++length;
  return length;
}

std::string located(const Position& at, std::string_view message) {
  if (is_built_in(at)) return located(call_by_user(at).at, message);
  if (at.within == nullptr) return pointing_at(at, message);
  const Call* outermost = at.within;
  while (outermost->at.within != nullptr) outermost = outermost->at.within;
  return fmt::format("{}\n{}", pointing_at(outermost->at, fmt::format("in {}, {}", outermost->name, message)),
                     pointing_at(at, fmt::format("that is here, in the definition of {}", at.within->name)));
}

void throw_at(dwell_status status, const Position& at, std::string_view message) {
  throw Error(status, located(at, message));
}

}  // namespace dwell::lang
