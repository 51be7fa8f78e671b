#include "cli/job/delivery.h"

#include <fmt/core.h>

#include "cli/errors.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

// Calls `visit` with each destination, its share of `items`, and where that starts.
template <class Item, class Visit>
void share_out(const Destinations& destinations, std::span<const Item> items, Visit visit) {
  size_t first = 0;
  for (const auto& destination : destinations) {
    visit(*destination, items.subspan(first, destination->outputs()), first);
    first += destination->outputs();
  }
}

}  // namespace

Delivery::Delivery(const Destinations& destinations, Recipes recipes, Progress& progress)
    : destinations_(destinations), recipes_(std::move(recipes)), progress_(progress) {
  for (const auto& destination : destinations)
    by_output_.insert(by_output_.end(), destination->outputs(), destination.get());
}

void Delivery::receive(const Item& item) {
  if (std::exchange(begun_, item.task) != item.task) recipes_.begin(*item.task, item.stamp);
}

void Delivery::require_fit(const Task& task, std::span<const Shape> shapes) const {
  share_out(destinations_, shapes,
            [&](const Destination& to, std::span<const Shape> own, size_t) { to.require_fit(task, own); });
}

std::vector<Parcel> Delivery::deliver(const Task& task, int64_t number, std::span<const Frame> results) {
  require_fit(task, shapes_of(results));
  std::vector<Parcel> parcels;
  size_t index = 0;
  std::exception_ptr failure;  // it waits, since with --last this may be all that the other outputs get of a stream
  share_out(destinations_, results, [&](Destination& to, std::span<const Frame> own, size_t first) {
    const std::exception_ptr own_failure = failure_of([&] {
      if (std::optional<OwnFile> file = to.place(task, number, own)) {
        parcels.push_back({std::move(*file), first, index, recipes_.of(index, task, number)});
      }
    });
    if (!failure) failure = own_failure;
    ++index;
  });
  if (failure) std::rethrow_exception(failure);
  return parcels;
}

bool Delivery::leaves(const Task& task, size_t output) const {
  return !by_output_[output]->table() && by_output_[output]->gives_own_files(task);
}

void Delivery::count(const std::optional<Shape>& result) {
  if (tally_.frames++ == 0) tally_.shape = result;
  if (tally_.shape != result) tally_.shape.reset();
  ++task_frames_;
  progress_.advance();
}

std::vector<Written> Delivery::succeed(const Task& task) { return end(task, true); }

void Delivery::fail(const Task& task, std::string_view problem) {
  const bool stream = !task.input.frames;
  const std::string when = task_frames_ > 0 && !stream ? fmt::format("after {}: ", counted(task_frames_, "frame")) : "";
  progress_.fail(task.count().value_or(task_frames_) - task_frames_,
                 [&] { report(task.input, when + std::string(problem)); });
  ++tally_.failures;
  recipes_.fail();

  // The whole frames of a stream are kept when it breaks off, since it cannot be read again.
  end(task, stream);
}

std::vector<Written> Delivery::end(const Task& task, bool usable) {
  ended_ = &task;
  any_usable_ = any_usable_ || usable;
  task_frames_ = 0;
  std::vector<Written> files;
  for (size_t i = 0; i < destinations_.size(); ++i) {
    std::unique_ptr<OutputFile> file = destinations_[i]->end_task();
    if (file && usable) files.push_back({std::move(file), i, recipes_.of(i, task, task.frames.start)});
  }
  return files;
}

std::vector<Written> Delivery::finish() {
  std::vector<Written> files;
  for (size_t i = 0; i < destinations_.size() && any_usable_; ++i) {
    if (std::unique_ptr<OutputFile> file = destinations_[i]->finish()) {
      files.push_back({std::move(file), i, recipes_.of(i, *ended_, ended_->frames.start)});
    }
  }
  return files;
}

}  // namespace dwell::cli
