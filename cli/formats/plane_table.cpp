#include "cli/formats/plane_table.h"

#include <algorithm>

namespace dwell::cli {
namespace {

bool are_in_line(const PlaneTable::Plane& a, const PlaneTable::Plane& b) { return a[0] == b[0] && a[1] == b[1]; }

}  // namespace

PlaneTable::Plane PlaneTable::key_of(Plane plane) const {
  std::rotate(plane.begin() + long_axis_, plane.begin() + long_axis_ + 1, plane.end());
  return plane;
}

bool PlaneTable::has(const Plane& plane) const {
  const Plane key = key_of(plane);
  const auto run = runs_.lower_bound(key);
  return run != runs_.end() && are_in_line(run->first, key) && run->first[2] - (run->second.count - 1) <= key[2];
}

void PlaneTable::set(const Plane& plane, size_t file, int64_t page) {
  const Plane key = key_of(plane);
  if (has(plane)) erase(key);
  ++count_;
  PageRun run{file, page};
  if (auto before = runs_.lower_bound(key); before != runs_.begin()) {
    const auto& [last, pages] = *--before;
    const int64_t step = page - pages.at(pages.count - 1);
    if (are_in_line(last, key) && last[2] + 1 == key[2] && pages.file == file && step > 0 &&
        (pages.count == 1 || pages.step == step)) {
      run = {file, pages.page, pages.count + 1, step};
      runs_.erase(before);
    }
  }
  runs_[key] = run;
}

void PlaneTable::erase(const Plane& key) {
  const auto found = runs_.lower_bound(key);
  const auto [last, run] = *found;
  const int64_t after = last[2] - key[2];
  const int64_t before = run.count - 1 - after;
  runs_.erase(found);
  if (before > 0) runs_[{key[0], key[1], key[2] - 1}] = {run.file, run.page, before, run.step};
  if (after > 0) runs_[last] = {run.file, run.at(before + 1), after, run.step};
  --count_;
}

PlaneTable::Plane PlaneTable::lengths() const {
  Plane lengths{};
  for (size_t axis = 0; axis < lengths.size(); ++axis) {
    std::vector<std::pair<int64_t, int64_t>> ranges;  // first and last
    for (const auto& [last, run] : runs_) ranges.emplace_back(last[axis] - (axis == 2 ? run.count - 1 : 0), last[axis]);
    std::ranges::sort(ranges);
    std::optional<int64_t> reached;
    for (const auto& [first, last] : ranges) {
      if (reached >= last) continue;
      lengths[axis] += reached >= first ? last - *reached : last - first + 1;
      reached = last;
    }
  }
  std::rotate(lengths.begin() + long_axis_, lengths.end() - 1, lengths.end());
  return lengths;
}

bool PlaneTable::skips(size_t axis) const {
  const size_t at = axis == long_axis_ ? 2 : axis - (axis > long_axis_ ? 1 : 0);
  int64_t least = INT64_MAX;
  int64_t greatest = INT64_MIN;
  for (const auto& [last, run] : runs_) {
    least = std::min(least, last[at] - (at == 2 ? run.count - 1 : 0));
    greatest = std::max(greatest, last[at]);
  }
  return least + (lengths()[axis] - 1) != greatest;
}

Series PlaneTable::series(std::string_view letters) const {
  std::string stored(letters);
  stored.erase(long_axis_, 1) += letters[long_axis_];
  const Plane stored_lengths = key_of(lengths());
  Series series(stored, {stored_lengths.begin(), stored_lengths.end()});
  std::ranges::sort(series.axes, {}, [&](const Axis& axis) { return letters.find(axis.letter); });
  return series;
}

std::vector<PageRun> PlaneTable::pages() const {
  std::vector<PageRun> pages;
  pages.reserve(runs_.size());
  for (const auto& [last, run] : runs_) pages.push_back(run);
  return pages;
}

}  // namespace dwell::cli
