#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dwell::cli {

// How far apart a file's samples are. What is not known is 0.
struct Scale {
  double x = 0;
  double y = 0;
  double z = 0;
  std::string unit{};  // of those three, as unit_named() spells it
  double seconds = 0;  // from each time to the next

  // The product of the sizes along these axes.
  double along(std::string_view axes) const;

  // The same lengths in another unit. They are not known if there is no way there.
  Scale in(const std::string& other) const;

  // Without what cannot be a size, and without lengths that have no unit.
  Scale checked() const;

  bool operator==(const Scale&) const = default;
};

// "um" for µm, micron and the like, and nothing for pixels. A unit that dwell does not know stays as it is.
std::string unit_named(std::string_view spelling);

// Nothing for a unit that OME lacks.
std::optional<std::string_view> ome_symbol(const std::string& unit);

// 0 for what is no unit of time.
double seconds_in(std::string_view spelling);

}  // namespace dwell::cli
