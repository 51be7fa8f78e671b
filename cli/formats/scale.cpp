#include "cli/formats/scale.h"

#include <array>

#include "cli/text.h"

namespace dwell::cli {
namespace {

struct Unit {
  std::string_view name;
  std::string_view ome;
  double picometres;
  std::string_view spellings;  // in lower case, and without a plural's s
};

// Micro is spelt with the micro sign or the Greek letter, in UTF-8, as ImageJ escapes it, or in Latin-1.
constexpr auto kUnits = std::to_array<Unit>({
    {"pm", "pm", 1, "picometer picometre"},
    {"angstrom", "\u00C5", 1e2, "\u00C5 \u212B \\u00c5 \\u212b \xC5"},
    {"nm", "nm", 1e3, "nanometer nanometre"},
    {"um", "\u00B5m", 1e6, "\u00B5m \u03BCm \\u00b5m \\u03bcm \xB5m micron micrometer micrometre"},
    {"mm", "mm", 1e9, "millimeter millimetre"},
    {"cm", "cm", 1e10, "centimeter centimetre"},
    {"inch", "in", 2.54e10, "in inche"},
    {"m", "m", 1e12, "meter metre"},
});

const Unit* find_unit(const std::string& name) {
  const auto* unit = std::ranges::find(kUnits, name, &Unit::name);
  return unit == kUnits.end() ? nullptr : unit;
}

bool is_among(std::string_view word, std::string_view words) { return std::ranges::count(split(words, ' '), word) > 0; }

}  // namespace

double Scale::along(std::string_view axes) const {
  double product = 1;
  for (const char axis : axes) product *= axis == 'x' ? x : (axis == 'y' ? y : z);
  return product;
}

Scale Scale::in(const std::string& other) const {
  if (other == unit) return *this;
  const Unit* from = find_unit(unit);
  const Unit* to = find_unit(other);
  if (from == nullptr || to == nullptr) return {.seconds = seconds};
  const auto convert = [&](double length) { return length * from->picometres / to->picometres; };
  return {convert(x), convert(y), convert(z), other, seconds};
}

Scale Scale::checked() const {
  const auto sound = [](double size) { return size > 1e-30 && size < 1e30 ? size : 0; };
  Scale kept{sound(x), sound(y), sound(z), unit, sound(seconds)};
  if (kept.x == 0 || kept.y == 0) kept.x = kept.y = 0;
  return unit.empty() || kept.x + kept.z == 0 ? Scale{.seconds = kept.seconds} : kept;
}

std::string unit_named(std::string_view spelling) {
  spelling = spelling.substr(0, spelling.find('\n'));
  std::string word = lower_case(std::string(spelling));
  if (word.ends_with('s')) word.pop_back();
  if (word == "reference frame" || is_among(word, " pixel px pix unit none")) return "";
  for (const Unit& unit : kUnits) {
    if (word == unit.name || is_among(word, unit.spellings)) return std::string(unit.name);
  }
  return std::string(spelling);
}

std::optional<std::string_view> ome_symbol(const std::string& unit) {
  const Unit* known = find_unit(unit);
  return known == nullptr ? std::nullopt : std::optional(known->ome);
}

double seconds_in(std::string_view spelling) {
  constexpr auto kTimes = std::to_array<std::pair<double, std::string_view>>({
      {1e-9, "ns"},
      {1e-6, "us \u00B5s \u03BCs \\u00b5s"},
      {1e-3, "ms msec millisecond milliseconds"},
      {1, "s sec second seconds"},
      {60, "min minute minutes"},
      {3600, "h hr hour hours"},
      {86400, "d day days"},
  });
  for (const auto& [seconds, spellings] : kTimes) {
    if (is_among(lower_case(std::string(spelling)), spellings)) return seconds;
  }
  return 0;
}

}  // namespace dwell::cli
