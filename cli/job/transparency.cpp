#include "cli/job/transparency.h"

#include <algorithm>
#include <future>
#include <mutex>

#include "cli/alpha.h"
#include "cli/errors.h"
#include "cli/job/source.h"

namespace dwell::cli {

bool has_transparency(const std::vector<Task>& tasks, const ReadOptions& reading, const Sizing& sizing) {
  Source source(tasks, reading);
  std::mutex mutex;
  std::atomic<bool> found = false;
  const auto next = [&] {
    const std::scoped_lock lock(mutex);
    return found ? std::nullopt : source.next();
  };
  const auto search = [&] {
    while (const std::optional<Item> item = next()) {
      if (item->error || !item->place.metadata.alpha) continue;
      failure_of([&] {
        Frame frame(item->place.shape);
        item->reader->read(item->place, frame);
        if (!is_opaque(frame)) found = true;
      });
    }
  };
  int64_t largest = 1;
  for (const Task& task : tasks) largest = std::max(largest, task.input.shape.bytes());
  std::vector<std::future<void>> others(std::clamp<int64_t>(sizing.pool_bytes / largest, 1, sizing.codecs) - 1);
  for (std::future<void>& other : others) other = std::async(search);
  search();
  others.clear();
  return found;
}

}  // namespace dwell::cli
