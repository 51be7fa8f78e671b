#include "cuda/user/scanning.h"

#include <algorithm>

namespace dwell::cuda {
namespace {

bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

}  // namespace

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$';
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_among(text.front(), " \t\r\n")) text.remove_prefix(1);
  while (!text.empty() && is_among(text.back(), " \t\r\n")) text.remove_suffix(1);
  return text;
}

std::string without_comments(std::string text) {
  bool quoted = false;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] == '"' || text[at] == '\n') quoted = !quoted && text[at] == '"';
    if (quoted || text[at] != '/' || !is_among(text[at + 1], "/*")) continue;
    const size_t end = text[at + 1] == '/' ? std::min(text.find('\n', at), text.size())
                                           : std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    text.replace(at, end - at, end - at, ' ');
  }
  return text;
}

size_t closing(std::string_view text, size_t open) {
  int depth = 0;
  for (size_t at = open; at < text.size(); ++at) {
    if (is_among(text[at], "([{")) ++depth;
    if (is_among(text[at], ")]}") && --depth == 0) return at;
  }
  return std::string_view::npos;
}

std::vector<std::string_view> comma_separated(std::string_view text) {
  std::vector<std::string_view> parts;
  if (trimmed(text).empty()) return parts;
  int depth = 0;
  size_t start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (is_among(text[at], "([{<")) ++depth;
    if (is_among(text[at], ")]}>")) --depth;
    if (depth != 0 || text[at] != ',') continue;
    parts.push_back(trimmed(text.substr(start, at - start)));
    start = at + 1;
  }
  parts.push_back(trimmed(text.substr(start)));
  return parts;
}

}  // namespace dwell::cuda
