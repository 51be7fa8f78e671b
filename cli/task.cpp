#include "cli/task.h"

#include "cli/errors.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

int64_t count_positions(const Task& task) {
  int64_t count = 0;
  int64_t first = task.first;
  for (const auto& series : task.input.layout.series) {
    const int64_t each = series->frames(task.input.volumes);
    for (int64_t left = series->positions(); left > 0; --left, first += each)
      count += task.frames.within(first, first + each).count() > 0 ? 1 : 0;
  }
  return count;
}

}  // namespace

Scale Task::scale_of(const Metadata& frame) const {
  Scale scale = frame.scale;
  if (frames.step == 1 || !frame.series) return scale;
  const int64_t slices = frame.at.z ? frame.series->count("z") : 1;
  const int64_t times = frames.step % slices == 0 ? frames.step / slices : 0;
  if (frames.step < slices) scale.z *= static_cast<double>(frames.step);
  if (frames.step >= slices) scale.seconds *= static_cast<double>(times);
  return scale;
}

// An unreadable file takes one frame number, so in a folder of single images the others keep theirs. Since it
// might have held more, it is reported even if --frames passes over that number.
std::vector<Task> select_frames(const std::vector<Input>& inputs, const FrameRange& range, bool only_last) {
  std::vector<Task> tasks;
  int64_t first = 0;
  for (const Input& input : inputs) {
    const int64_t end = input.frames ? first + *input.frames : FrameRange::kNoEnd;
    Task task{input, first, range.within(first, end), only_last};
    if (input.layout.positions() > 1) task.positions = count_positions(task);
    if (task.frames.count() > 0 || (!input.problem.empty() && first < range.stop)) tasks.push_back(task);
    first = end;
  }
  if (tasks.empty()) {
    throw Error("--frames starts at frame {}, but the input has {}, counted from 0", range.start,
                counted(first, "frame"));
  }
  return tasks;
}

}  // namespace dwell::cli
