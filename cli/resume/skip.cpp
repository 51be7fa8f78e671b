#include "cli/resume/skip.h"

#include <algorithm>

#include "cli/resume/stamp.h"

namespace dwell::cli {
namespace {

// How many of the task's first frames are in every destination. A file of several frames has all or none.
int64_t finished_frames(const Task& task, const Destinations& destinations, const Recipes& recipes,
                        const Journal& journal) {
  if (destinations.empty()) return 0;
  const int64_t all = task.frames.count();
  int64_t finished = all;
  for (size_t i = 0; i < destinations.size(); ++i) {
    const auto has = [&](int64_t frame) {
      const int64_t number = task.frames.start + frame * task.frames.step;
      const std::optional<Digest> recipe = recipes.of(i, task, number);
      return recipe && journal.has(*recipe, destinations[i]->file_of(task, number));
    };
    if (task.only_last && task.positions > 1 && destinations[i]->numbers_frames()) return 0;
    if (task.only_last || !destinations[i]->numbers_frames()) {
      if (!has(all - 1)) return 0;
      continue;
    }
    int64_t count = 0;
    while (count < finished && has(count)) ++count;
    finished = count;
  }
  return finished == all || std::ranges::all_of(destinations, &Destination::numbers_frames) ? finished : 0;
}

}  // namespace

int64_t skip_finished(std::vector<Task>& tasks, const Destinations& destinations, Recipes recipes,
                      const Journal& journal) {
  std::vector<Task> left;
  int64_t skipped = 0;
  for (Task task : tasks) {
    recipes.begin(task, stamp_of(task.input));
    int64_t finished = finished_frames(task, destinations, recipes, journal);
    if (finished < task.frames.count()) {
      if (recipes.sequence() == Sequence::kWholeJob) return 0;
      if (recipes.sequence() == Sequence::kEachInput) finished = 0;
      task.frames.start += finished * task.frames.step;
      left.push_back(std::move(task));
    }
    skipped += finished;
  }
  tasks = std::move(left);
  return skipped;
}

}  // namespace dwell::cli
