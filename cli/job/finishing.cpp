#include "cli/job/finishing.h"

#include <algorithm>
#include <cstring>

#include "cli/alpha.h"
#include "cli/errors.h"
#include "cli/job/transparency.h"
#include "cli/library_errors.h"

namespace dwell::cli {
namespace {

Shape list_shape(std::span<const std::string> columns, int64_t rows) { return {Type::kF64, std::ssize(columns), rows}; }

// `source` is a pipeline or a feed.
template <class Source>
Frame listed_objects(const Source& source, const std::string& output, std::span<const std::string> columns) {
  std::optional<Frame> rows;
  for (size_t x = 0; x < columns.size(); ++x) {
    const std::vector<double> column = source.object_column(columns[x], output);
    if (!rows) rows.emplace(list_shape(columns, std::ssize(column)));
    for (int64_t y = 0; y < std::ssize(column); ++y)
      std::memcpy(rows->row(y) + x * sizeof(double), &column[y], sizeof(double));
  }
  return std::move(rows).value();
}

// The library lists the objects of one slice only. Those of several come from their tables.
bool gives_slices(const Pipeline& pipeline, const std::vector<Task>& tasks, const std::string& output) {
  return std::ranges::any_of(tasks, [&](const Task& task) {
    const Shape& shape = task.input.shape;
    return shape.depth > 1 && pipeline.suits(shape) && pipeline.geometry(shape, output).has_slices;
  });
}

}  // namespace

Finishing::Finishing(const Pipeline& pipeline, const Routes& routes, const std::vector<Task>& tasks)
    : pipeline_(pipeline) {
  for (const auto& destination : routes.destinations) {
    for (size_t i = 0; i < destination->outputs(); ++i) {
      const std::string& name = routes.outputs[outputs_.size()];
      const bool in_table = destination->table().has_value();
      const bool is_table = in_table || pipeline.gives_table(name);
      const bool listed = in_table && pipeline.gives_objects(name) && !gives_slices(pipeline, tasks, name);
      if (listed) pipeline.handle().list_objects(name);
      outputs_.push_back(
          {name, destination.get(), is_table, listed, pipeline.orientations(name), pipeline.columns(name)});
    }
  }
}

// Empty if the text is written for a picture with alpha. Otherwise an output lacks it if it would have had one more
// channel, and not if it has as many either way, as after gray or reorder.
std::vector<bool> Finishing::find_lack_of_alpha(const Shape& input) const {
  if (pipeline_.may_address_alpha()) return {};
  const auto channels = [&](const Shape& shape, const Output& output) {
    try {
      return pipeline_.output_shape(shape, output.name).channels;
    } catch (const FatalError&) {
      throw;
    } catch (const Error&) {
      return 0;
    }
  };
  std::vector<bool> lacks;
  for (const Output& output : outputs_) {
    const int32_t fewer = channels(without_alpha(input), output);
    const int32_t all = channels(input, output);
    if (fewer == 0 && all != 0) return {};  // if both fail, the error and its advice are about the colours
    lacks.push_back(fewer == input.channels - 1 && all == input.channels);
  }
  return lacks;
}

// Whether alpha would reach some measurement, and no picture.
bool Finishing::only_measures_alpha(const Shape& input) const {
  const Original original{input, {}, find_lack_of_alpha(input)};
  for (size_t i = 0; i < original.lacks_alpha.size(); ++i) {
    if (original.lacks_alpha[i] &&
        is_picture(original, i, pipeline_.output_shape(without_alpha(input), outputs_[i].name)))
      return false;
  }
  return std::ranges::count(original.lacks_alpha, true) > 0;
}

void Finishing::keep_alpha_beside_transparency(const std::vector<Task>& tasks, const Options& options,
                                               const Sizing& sizing) {
  const auto has_alpha = [](const Task& task) { return task.input.problem.empty() && task.input.metadata.alpha; };
  const auto first = std::ranges::find_if(tasks, has_alpha);
  if (first == tasks.end() || pipeline_.may_address_alpha()) return;
  const bool remembers = pipeline_.remembers();
  const bool measures = only_measures_alpha(first->input.shape);
  const auto measures_into = [&](auto is_shared) {
    return measures && std::ranges::any_of(outputs_, [&](const Output& one) { return is_shared(*one.destination); });
  };
  const auto judge = [&](std::span<const Task> group) {
    if (!std::ranges::all_of(group, [&](const Task& task) { return has_alpha(task) || !task.input.problem.empty(); }) ||
        (group.size() == 1 && group.front().frames.count() == 1) ||
        !has_transparency({group.begin(), group.end()}, options.reading, sizing)) {
      return;
    }
    for (const Task& task : group) keeping_alpha_.insert(&task);
  };
  if ((remembers && !options.per_file) ||
      measures_into([&](const Destination& to) { return to.file_of(*first, first->frames.start).empty(); })) {
    judge(tasks);
    return;
  }
  for (const Task& task : tasks) {
    if (remembers || measures_into([&](const Destination& to) { return !to.gives_own_files(task); })) judge({&task, 1});
  }
}

std::optional<Frame> Finishing::drop_opaque_alpha(const Task& task, Frame& frame, Original& original) {
  if (!original.metadata.alpha || keeping_alpha_.contains(&task) || !is_opaque(frame)) return std::nullopt;
  {
    const std::scoped_lock lock(mutex_);
    if (last_opaque_.shape != frame.shape()) last_opaque_ = {frame.shape(), {}, find_lack_of_alpha(frame.shape())};
    original.lacks_alpha = last_opaque_.lacks_alpha;
  }
  return original.lacks_alpha.empty() ? std::nullopt : std::optional(drop_alpha(frame));
}

// One row that is made of several is a measurement, in whatever file.
bool Finishing::is_picture(const Original& original, size_t output, const Shape& computed) const {
  const bool is_whole_row = original.shape.height == 1 && computed.width == original.shape.width;
  return !outputs_[output].is_table && (computed.height > 1 || is_whole_row);
}

bool Finishing::gains_alpha(const Original& original, size_t output, const Shape& computed) const {
  return !original.lacks_alpha.empty() && original.lacks_alpha[output] && is_picture(original, output, computed);
}

std::vector<Shape> Finishing::shapes(const Original& original, std::span<const Shape> computed) const {
  std::vector<Shape> all(computed.begin(), computed.end());
  for (size_t i = 0; i < all.size(); ++i) {
    if (outputs_[i].is_list) all[i] = list_shape(outputs_[i].columns, 0);
    if (gains_alpha(original, i, all[i])) all[i] = with_alpha(all[i]);
  }
  return all;
}

std::optional<Shape> Finishing::shown_shape(std::span<const Shape> shapes, const Shape& computed) const {
  const auto result = std::ranges::find(outputs_, "", &Output::name);
  if (result == outputs_.end()) return computed;
  return result->is_list ? std::nullopt : std::optional(shapes[result - outputs_.begin()]);
}

Geometry Finishing::geometry(const Shape& input, size_t output) const {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(planned_, input) != input) geometries_.clear();
  if (!geometries_.contains(output)) geometries_[output] = pipeline_.geometry(input, outputs_[output].name);
  return geometries_[output];
}

// A measurement that is written as an image has no pixel size, unless it is a projection. In a table it has that of
// what was measured.
Metadata Finishing::metadata(const Original& original, size_t output, const Shape& computed, const Shape& whole) const {
  const Metadata& had = original.metadata;
  Metadata now{.playback = had.playback, .series = had.series, .at = had.at};
  const bool picture = is_picture(original, output, computed);
  if (had.series && (had.scale != Scale{} || !had.series->channel_names.empty())) {
    Geometry lie = geometry(original.lacks_alpha.empty() ? original.shape : without_alpha(original.shape), output);
    const bool projects = computed.height == 1 && computed.width == original.shape.width;
    if (!picture && !projects && !outputs_[output].destination->table()) lie.pixel = {};
    now.scale = lie.scale_for(had.scale);
    now.own_channels = lie.own_channels;
  }
  if (!picture) return now;
  if (computed.width * original.shape.height != computed.height * original.shape.width) now.playback.pixel_aspect = {};
  if ((outputs_[output].orientations >> had.orientation & 1) == 0) now.orientation = had.orientation;
  now.alpha = had.alpha && whole.channels == original.shape.channels;
  now.premultiplied = had.premultiplied;
  return now;
}

std::vector<Frame> Finishing::frames(const Original& original, std::span<const Frame> computed,
                                     const Feed* feed) const {
  std::vector<Frame> all;
  for (size_t i = 0; i < computed.size(); ++i) {
    const Output& output = outputs_[i];
    const Shape& shape = computed[i].shape();
    if (output.is_list) {
      all.push_back(reworded([&] {
        return feed != nullptr ? listed_objects(*feed, output.name, output.columns)
                               : listed_objects(pipeline_.handle(), output.name, output.columns);
      }));
    } else {
      all.push_back(gains_alpha(original, i, shape) ? add_opaque_alpha(computed[i]) : Frame(shape, computed[i].row(0)));
    }
    all.back().metadata = metadata(original, i, shape, all.back().shape());
  }
  return all;
}

}  // namespace dwell::cli
