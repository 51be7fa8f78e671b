#include "cli/job/source.h"

#include <filesystem>

#include "cli/errors.h"
#include "cli/resume/stamp.h"

namespace dwell::cli {

std::function<void()> Source::open_stream() {
  try {
    open(tasks_.front());
  } catch (const Error& error) {
    throw Error("{}: {}", tasks_.front().input.name(), error.what());
  }
  return [reader = reader_] { reader->interrupt(); };
}

std::optional<Item> Source::next() {
  if (current_ < tasks_.size() && abandoned_ == &tasks_[current_]) leave_task();
  if (current_ == tasks_.size()) return std::nullopt;

  const Task& task = tasks_[current_];
  Item item;
  item.task = &task;
  item.number = task.frames.start + taken_ * task.frames.step;
  item.last = ++taken_ >= task.frames.count();
  try {
    if (!reader_) open(task);
    item.reader = reader_;
    item.stamp = stamp_;
    item.place = reader_->find(item.number - task.first);
    if (item.last && task.frames.stop - task.first == task.input.frames && has_grown(task.input.path)) {
      throw Error("the file is still being written; wait until it is whole, or give --frames an end");
    }
  } catch (const std::exception&) {
    item.error = std::current_exception();
  }
  if (item.last || item.error) leave_task();
  return item;
}

void Source::abandon(const Item& item) {
  abandoned_ = item.task;
  if (item.reader) item.reader->interrupt();
}

void Source::open(const Task& task) {
  if (!task.input.problem.empty()) throw Error("{}", task.input.problem);
  std::error_code unknown;
  opened_bytes_ = std::filesystem::file_size(task.input.path, unknown);
  if (task.input.frames) stamp_ = stamp_of(task.input);
  reader_ = task.input.open(reading_);
  if (reader_->frames() != task.input.frames) throw Error("the file has changed since the job began");
}

// Results without the newer frames would pass for whole.
bool Source::has_grown(const std::string& path) const {
  std::error_code gone;
  const uintmax_t bytes = std::filesystem::file_size(path, gone);
  return !gone && bytes > opened_bytes_;
}

void Source::leave_task() {
  ++current_;
  taken_ = 0;
  reader_.reset();
}

}  // namespace dwell::cli
