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

std::optional<PageRun> PlaneTable::find(const Plane& plane) const {
  const Plane key = key_of(plane);
  const auto found = runs_.lower_bound(key);
  if (found == runs_.end() || !are_in_line(found->first, key)) return std::nullopt;
  const auto& [last, run] = *found;
  const int64_t first = last[2] - (run.count - 1);
  return first <= key[2] ? std::optional(PageRun{run.file, run.at(key[2] - first)}) : std::nullopt;
}

void PlaneTable::set(const Plane& plane, size_t file, int64_t page) {
  const Plane key = key_of(plane);
  if (has(plane)) erase(key);
  ++count_;
  const auto run = runs_.emplace(key, PageRun{file, page}).first;
  join_to_previous(run);
  join_to_previous(std::next(run));
}

void PlaneTable::join_to_previous(Runs::iterator run) {
  if (run == runs_.begin() || run == runs_.end()) return;
  const auto& [last, before] = *std::prev(run);
  auto& [key, after] = *run;
  const int64_t step = after.page - before.at(before.count - 1);
  const auto fits = [&](const PageRun& one) { return one.count == 1 || one.step == step; };
  const bool touch = are_in_line(last, key) && last[2] + after.count == key[2];
  if (!touch || before.file != after.file || !fits(before) || !fits(after)) return;
  after = {before.file, before.page, before.count + after.count, step};
  runs_.erase(std::prev(run));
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
