#pragma once

#include <vector>

#include "cli/resume/journal.h"
#include "cli/resume/recipes.h"

namespace dwell::cli {

// Takes out of `tasks` the frames whose files the journal knows, and returns their count. `recipes` has seen no task.
int64_t skip_finished(std::vector<Task>& tasks, const Destinations& destinations, Recipes recipes,
                      const Journal& journal);

}  // namespace dwell::cli
