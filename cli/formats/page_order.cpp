#include "cli/formats/page_order.h"

#include <algorithm>
#include <span>
#include <utility>

namespace dwell::cli {

bool PageOrder::extend_last_group(const std::vector<PageRun>& array) {
  if (groups_.empty()) return false;
  Group& group = groups_.back();
  const std::span first(std::ranges::lower_bound(runs_, group.start, {}, &Listed::start), runs_.end());
  const int64_t arrays = (count_ - group.start) / group.pages;
  const int64_t shift = arrays == 1 ? array.front().page - first.front().run.page : group.shift;
  const auto follows = [&](const PageRun& a, const PageRun& b) {
    return a.file == b.file && a.page + arrays * shift == b.page && a.count == b.count && a.step == b.step;
  };
  if (!std::ranges::equal(first, array, follows, &Listed::run)) return false;
  group.shift = shift;
  count_ += group.pages;
  return true;
}

void PageOrder::append(const std::vector<PageRun>& array) {
  if (extend_last_group(array)) return;
  const int64_t start = count_;
  for (const PageRun& run : array) runs_.push_back({std::exchange(count_, count_ + run.count), run});
  groups_.push_back({start, count_ - start});
}

PageRun PageOrder::at(int64_t index) const {
  const Group& group = *std::prev(std::ranges::upper_bound(groups_, index, {}, &Group::start));
  const int64_t array = (index - group.start) / group.pages;
  index -= array * group.pages;
  const auto& [start, run] = *std::prev(std::ranges::upper_bound(runs_, index, {}, &Listed::start));
  return {run.file, run.at(index - start) + array * group.shift};
}

}  // namespace dwell::cli
