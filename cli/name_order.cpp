#include "cli/name_order.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/text.h"

namespace dwell::cli {
namespace {

// Runs of digits that points join, such as 7, 17.25 or 1.2.10, with the text before them.
struct Numeral {
  std::string_view text;
  std::vector<std::string_view> runs;
  int exponent = 0;   // as in 1e-05
  std::string place;  // all that comes before in the name, with # for each numeral and its sign
};

struct ParsedName {
  std::vector<Numeral> numerals;
  std::string_view rest;
};

// What the numerals at one place show.
struct Evidence {
  bool three_runs = false;    // 1.2.10, 2024.1.15
  bool counters = false;      // v1.2; or 1.10, since no value is printed so beside a shorter one
  bool leading_zero = false;  // 1.05
  bool whole_zero = false;    // 0 or 000, which has no sign

  bool is_decimal() const { return !three_runs && (leading_zero || !counters); }
};

using Places = std::map<std::string, Evidence, std::less<>>;

bool is_digit_at(std::string_view text, size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; }

bool ends_in_letter(std::string_view text) { return !text.empty() && text.back() >= 'a' && text.back() <= 'z'; }

// As printf and Python write it.
int take_exponent(std::string_view& text) {
  const bool negative = text.starts_with("e-");
  if ((!negative && !text.starts_with("e+")) || !is_digit_at(text, 2) || !is_digit_at(text, 3) ||
      is_digit_at(text, 4)) {
    return 0;
  }
  const int exponent = parse_number<int>(text.substr(2, 2)).value_or(0);
  text.remove_prefix(4);
  return negative ? -exponent : exponent;
}

// Beside 1d-05 or 1f-05, as in the wells of a plate, 1e-05 is no number.
bool has_row_letter(const std::string& name) {
  const std::string lower = lower_case(name);
  for (size_t at = 2; (at = lower.find('-', at)) != std::string::npos; ++at) {
    const bool neighbour = lower[at - 1] == 'd' || lower[at - 1] == 'f';
    if (neighbour && is_digit_at(lower, at - 2) && is_digit_at(lower, at + 1)) return true;
  }
  return false;
}

ParsedName parse_name(std::string_view name, bool exponents) {
  ParsedName parsed;
  std::string before;
  for (size_t start = 0; (start = name.find_first_of(kDigits)) != std::string_view::npos;) {
    Numeral& numeral = parsed.numerals.emplace_back();
    numeral.text = name.substr(0, start);
    if (numeral.text.ends_with('+')) numeral.text.remove_suffix(1);
    do {
      name.remove_prefix(numeral.runs.empty() ? start : 1);
      numeral.runs.push_back(name.substr(0, name.find_first_not_of(kDigits)));
      name.remove_prefix(numeral.runs.back().size());
    } while (name.starts_with('.') && is_digit_at(name, 1));
    if (exponents) numeral.exponent = take_exponent(name);
    numeral.place = before.append(numeral.text);
    if (before.ends_with('-')) before.pop_back();
    before += '#';
  }
  parsed.rest = name;
  return parsed;
}

void add_evidence(const Numeral& numeral, Evidence& evidence) {
  for (const std::string_view word : {"v", "ver", "version"}) {
    const std::string_view text = numeral.text;
    if (text.ends_with(word) && !ends_in_letter(text.substr(0, text.size() - word.size()))) evidence.counters = true;
  }
  if (numeral.runs.size() == 1 && numeral.runs[0].find_first_not_of('0') == std::string_view::npos) {
    evidence.whole_zero = true;
  }
  if (numeral.runs.size() > 2) evidence.three_runs = true;
  if (numeral.runs.size() != 2 || numeral.runs[1].size() < 2) return;
  const std::string_view fraction = numeral.runs[1];
  if (fraction[0] == '0') evidence.leading_zero = true;
  if (fraction[0] == '1' && fraction.find_last_not_of('0') == 0) evidence.counters = true;
}

// A dash is a minus if other names have a number there without one, or after another separator unless 0 has it too.
bool is_negative(const Numeral& numeral, const Places& places) {
  if (!numeral.text.ends_with('-')) return false;
  const std::string_view before = std::string_view(numeral.place).substr(0, numeral.place.size() - 1);
  if (before.ends_with('#')) return false;
  if (places.contains(before)) return true;
  return !places.at(numeral.place).whole_zero &&
         (before.empty() || std::string_view("_ =([,").find(before.back()) != std::string_view::npos);
}

// Text that sorts as the value does, and among other characters as a digit does. Any number of digits is exact.
std::string value_key(bool negative, std::string_view whole, std::string_view fraction, int exponent) {
  constexpr int kBias = 5000;  // more than a name has digits
  const std::string digits = std::string(whole).append(fraction);
  const size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return "01";
  std::string key = fmt::format("{:04}{}", kBias + exponent + std::ssize(whole) - static_cast<int64_t>(first),
                                digits.substr(first, digits.find_last_not_of('0') + 1 - first));
  if (!negative) return "02" + key + '!';
  for (char& digit : key) digit = static_cast<char>('0' + '9' - digit);
  return "00" + key + '~';
}

std::string name_key(const ParsedName& name, const Places& places) {
  std::string key;
  for (const Numeral& numeral : name.numerals) {
    const bool negative = is_negative(numeral, places);
    key += numeral.text.substr(0, numeral.text.size() - (negative ? 1 : 0));
    const bool decimal = numeral.runs.size() == 2 && places.at(numeral.place).is_decimal();
    key += value_key(negative, numeral.runs[0], decimal ? numeral.runs[1] : "", numeral.exponent);

    // After any extension, so that 1.2.tif comes before 1.2.1.tif.
    for (size_t i = decimal ? 2 : 1; i < numeral.runs.size(); ++i)
      key += ".~" + value_key(false, numeral.runs[i], "", 0);
  }
  return key.append(name.rest);
}

}  // namespace

void sort_names(std::vector<std::string>& names) {
  const bool exponents = std::ranges::none_of(names, has_row_letter);
  Places places;
  for (const std::string& name : names) {
    const std::string lower = lower_case(name);
    for (const Numeral& numeral : parse_name(lower, exponents).numerals) add_evidence(numeral, places[numeral.place]);
  }
  std::vector<std::pair<std::string, std::string>> keyed;
  keyed.reserve(names.size());
  for (const std::string& name : names)
    keyed.emplace_back(name_key(parse_name(lower_case(name), exponents), places), name);
  std::ranges::sort(keyed);
  for (size_t i = 0; i < names.size(); ++i) names[i] = std::move(keyed[i].second);
}

}  // namespace dwell::cli
