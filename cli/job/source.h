#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "cli/digest.h"
#include "cli/output/destination.h"

namespace dwell::cli {

// One frame of a task: found, but not yet read.
struct Item {
  const Task* task = nullptr;
  int64_t number = 0;  // through all the inputs
  bool last = false;   // of its task
  std::shared_ptr<Reader> reader;
  Place place;
  std::optional<Digest> stamp;  // of its file, from just before that was opened
  std::exception_ptr error;     // what has gone wrong with the frame, here or later

  bool ends_position() const { return last || place.followers < task->frames.step; }
};

// Goes through the frames of a job's tasks, in order. Every task gives an item, even if only to carry its error.
class Source {
 public:
  Source(const std::vector<Task>& tasks, ReadOptions reading) : tasks_(tasks), reading_(std::move(reading)) {}

  // Waits until the job's one stream has a sender. Returns a function that ends the stream, for any thread.
  std::function<void()> open_stream();

  // For one thread at a time.
  std::optional<Item> next();

  bool is_final(const Task& task) const { return &task == &tasks_.back(); }

  // Passes over what is left of the item's task, and ends a read that waits on its stream. Any thread may call it.
  void abandon(const Item& item);

 private:
  void open(const Task& task);
  bool has_grown(const std::string& path) const;
  void leave_task();

  const std::vector<Task>& tasks_;
  ReadOptions reading_;
  size_t current_ = 0;
  int64_t taken_ = 0;  // of the current task
  std::shared_ptr<Reader> reader_;
  std::optional<Digest> stamp_;
  uintmax_t opened_bytes_ = 0;
  std::atomic<const Task*> abandoned_ = nullptr;
};

}  // namespace dwell::cli
