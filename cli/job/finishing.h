#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "cli/job/sizing.h"
#include "cli/output/routes.h"

namespace dwell::cli {

// An input frame as its file has it, and what the pipeline was not given of it.
struct Original {
  Shape shape;
  Metadata metadata;
  std::vector<bool> lacks_alpha;  // for each routed output; empty unless the input's opaque alpha was dropped
};

// Turns what the pipeline computes into what is written. A picture gets its input's axes, pixel size, orientation and
// opaque alpha back, and a count of objects becomes their list. Any thread may call it.
class Finishing {
 public:
  // It makes lists of the objects that go to tables.
  Finishing(const Pipeline& pipeline, const Routes& routes, const std::vector<Task>& tasks);

  // Frames that are remembered together, or measured into one file, must have the same channels. So where one of them
  // is not opaque, all keep their alpha. For before the first frame; `tasks` must outlive this.
  void keep_alpha_beside_transparency(const std::vector<Task>& tasks, const Options& options, const Sizing& sizing);

  // `frame` is as it was decoded. If the pipeline is to do without its alpha, that is dropped, and the rest returned.
  std::optional<Frame> drop_opaque_alpha(const Task& task, Frame& frame, Original& original);

  // A list has no rows here.
  std::vector<Shape> shapes(const Original& original, std::span<const Shape> computed) const;

  // The result's, for the summary: among those `shapes` if it is routed, and none if it is a list.
  std::optional<Shape> shown_shape(std::span<const Shape> shapes, const Shape& computed) const;

  // What needs no other samples still lies in `computed`. The lists are those of `feed`, or else of the pipeline.
  std::vector<Frame> frames(const Original& original, std::span<const Frame> computed, const Feed* feed) const;

 private:
  struct Output {
    std::string name;
    const Destination* destination;
    bool is_table;  // by its format, or as objects are in any
    bool is_list;
    int orientations;  // see Pipeline
    std::vector<std::string> columns;
  };

  std::vector<bool> find_lack_of_alpha(const Shape& input) const;
  bool only_measures_alpha(const Shape& input) const;
  bool is_picture(const Original& original, size_t output, const Shape& computed) const;
  bool gains_alpha(const Original& original, size_t output, const Shape& computed) const;
  Geometry geometry(const Shape& input, size_t output) const;
  Metadata metadata(const Original& original, size_t output, const Shape& computed, const Shape& whole) const;

  const Pipeline& pipeline_;
  std::vector<Output> outputs_;
  std::set<const Task*> keeping_alpha_;
  mutable std::mutex mutex_;
  Original last_opaque_;
  mutable Shape planned_;
  mutable std::map<size_t, Geometry> geometries_;  // of the outputs, for an input of that shape
};

}  // namespace dwell::cli
