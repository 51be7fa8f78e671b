#include "cli/job/finishing.h"

#include <algorithm>

#include "cli/alpha.h"
#include "cli/errors.h"

namespace dwell::cli {

Finishing::Finishing(const Pipeline& pipeline, const Routes& routes) : pipeline_(pipeline) {
  for (const auto& destination : routes.destinations) {
    for (size_t i = 0; i < destination->outputs(); ++i) {
      const std::string& name = routes.outputs[outputs_.size()];
      const bool in_table = destination->table().has_value();
      const bool listed = in_table && pipeline.gives_objects(name);
      if (listed) check(dwell_pipeline_list_objects(pipeline.handle().get(), name.c_str()));
      outputs_.push_back({name, in_table, listed ? std::ssize(pipeline.columns(name)) : 0, pipeline.orientation(name)});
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
    if (fewer == 0) return {};
    lacks.push_back(fewer == input.channels - 1 && channels(input, output) == input.channels);
  }
  return lacks;
}

std::optional<Frame> Finishing::drop_opaque_alpha(Frame& frame, Original& original) {
  if (!original.metadata.alpha || !is_opaque(frame)) return std::nullopt;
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
  return !outputs_[output].in_table && (computed.height > 1 || is_whole_row);
}

bool Finishing::gains_alpha(const Original& original, size_t output, const Shape& computed) const {
  return !original.lacks_alpha.empty() && original.lacks_alpha[output] && is_picture(original, output, computed);
}

std::vector<Shape> Finishing::shapes(const Original& original, std::span<const Shape> computed) const {
  std::vector<Shape> all(computed.begin(), computed.end());
  for (size_t i = 0; i < all.size(); ++i) {
    if (outputs_[i].list_columns > 0) all[i] = {DWELL_F64, outputs_[i].list_columns, 0, 1};
    if (gains_alpha(original, i, all[i])) all[i] = with_alpha(all[i]);
  }
  return all;
}

std::optional<Shape> Finishing::shown_shape(std::span<const Shape> shapes, const Shape& computed) const {
  const auto result = std::ranges::find(outputs_, "", &Output::name);
  if (result == outputs_.end()) return computed;
  return result->list_columns > 0 ? std::nullopt : std::optional(shapes[result - outputs_.begin()]);
}

std::vector<Frame> Finishing::frames(const Original& original, std::span<const Frame> computed,
                                     const Handle& source) const {
  std::vector<Frame> all;
  for (size_t i = 0; i < computed.size(); ++i) {
    const Output& output = outputs_[i];
    const Shape& shape = computed[i].shape();
    if (output.list_columns > 0) {
      all.push_back(read_objects(source, output.name, output.list_columns));
      continue;
    }
    Frame& frame = all.emplace_back(gains_alpha(original, i, shape) ? add_opaque_alpha(computed[i])
                                                                    : Frame(shape, computed[i].address()));
    if (!is_picture(original, i, shape)) continue;
    const Metadata& had = original.metadata;
    frame.metadata = {.orientation = had.orientation == output.orientation ? 1 : had.orientation,
                      .alpha = had.alpha && frame.shape().channels == original.shape.channels};
  }
  return all;
}

}  // namespace dwell::cli
