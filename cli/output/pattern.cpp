#include "cli/output/pattern.h"

#include "cli/errors.h"
#include "cli/text.h"

namespace dwell::cli {

std::optional<Pattern> Pattern::parse(const std::string& text) {
  constexpr int kMostDigits = 20;
  std::optional<Pattern> pattern;
  const size_t name = text.rfind('/') + 1;  // 0 if there is no folder
  for (size_t percent = text.find('%', name); percent != std::string::npos; percent = text.find('%', percent + 1)) {
    const size_t letter = text.find_first_not_of(kDigits, percent + 1);
    if (letter == std::string::npos || text[letter] != 'd') continue;
    const std::string width = text.substr(percent + 1, letter - percent - 1);
    if (!width.empty() && !width.starts_with('0')) continue;  // as in my%20data.tif
    const int digits = width.empty() ? 0 : parse_number<int>(width).value_or(kMostDigits + 1);
    if (pattern || digits > kMostDigits) {
      throw UsageError("{}: a pattern holds one number of at most {} digits, as in %04d", text, kMostDigits);
    }
    pattern = Pattern{text.substr(0, percent), digits, text.substr(letter + 1)};
  }
  return pattern;
}

std::string Pattern::path(int64_t number) const {
  return fmt::format("{}{:0{}}{}", prefix, number, std::max(digits, 1), suffix);
}

std::optional<int64_t> Pattern::number_of(const std::string& candidate) const {
  const size_t fixed = prefix.size() + suffix.size();
  if (candidate.size() <= fixed) return std::nullopt;
  const auto number = parse_number<int64_t>(candidate.substr(prefix.size(), candidate.size() - fixed));
  return number && *number >= 0 && path(*number) == candidate ? number : std::nullopt;
}

}  // namespace dwell::cli
