// Positions in pipeline text, and errors that point at one.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace dwell::lang {

struct Call;

// The text, and the call, must outlive a position.
struct Position {
  std::string_view text;
  size_t offset = 0;
  const Call* within = nullptr;       // of the definition that this lies in; each call has names of its own
  const std::string* file = nullptr;  // that `text` was included from
};

// One use of a definition.
struct Call {
  std::string_view name;
  Position at;
  size_t definition = 0;  // its place among the text's; it sees only the earlier ones
  bool built_in = false;
};

inline bool is_built_in(const Position& at) { return at.within != nullptr && at.within->built_in; }

// The user's own call, for a position inside a built-in definition.
inline const Call& call_by_user(const Position& at) {
  return is_built_in(at.within->at) ? call_by_user(at.within->at) : *at.within;
}

// The bytes of the line end that `text` starts with, or 0. Line ends are Unicode's: LF, CR, both, VT, FF, U+0085,
// U+2028 and U+2029.
size_t line_end_length(std::string_view text);

// The bytes before the first line end.
size_t line_length(std::string_view text);

// `message` with the line, its number and a caret. Inside a definition, those of the outermost call come first.
std::string located(const Position& at, std::string_view message);

[[noreturn]] void throw_at(dwell_status status, const Position& at, std::string_view message);

template <class... Args>
[[noreturn]] void fail_at(const Position& at, fmt::format_string<Args...> format, Args&&... args) {
  throw_at(DWELL_ERROR_PIPELINE, at, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace dwell::lang
