#include "base/axes.h"

namespace dwell {

std::string Axes::letters() const {
  std::string text;
  for (const Axis axis : *this) text += letter(axis);
  return text;
}

Axes Axes::with(Axis axis) const {
  constexpr std::string_view kUsualOrder = "tzyx";
  std::string text = letters();
  const size_t place =
      axis == Axis::kC ? text.size() : text.find_first_of(kUsualOrder.substr(kUsualOrder.find(letter(axis))));
  return Axes(text.insert(std::min(place, text.size()), 1, letter(axis)));
}

bool Region::meets(const Region& other) const {
  return std::ranges::all_of(kAllAxes, [&](Axis axis) {
    return std::max(first[axis], other.first[axis]) < std::min(end[axis], other.end[axis]);
  });
}

std::vector<Region> Region::without(const Region& hole) const {
  if (!meets(hole)) return {*this};
  std::vector<Region> parts;
  Region rest = *this;
  for (const Axis axis : kAllAxes) {
    if (rest.first[axis] < hole.first[axis]) parts.emplace_back(rest).end[axis] = hole.first[axis];
    if (rest.end[axis] > hole.end[axis]) parts.emplace_back(rest).first[axis] = hole.end[axis];
    rest.first[axis] = std::max(rest.first[axis], hole.first[axis]);
    rest.end[axis] = std::min(rest.end[axis], hole.end[axis]);
  }
  return parts;
}

}  // namespace dwell
