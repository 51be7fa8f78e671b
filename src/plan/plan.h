// The steps that compute a graph on one kind of device.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "ir/graph.h"
#include "plan/pass.h"

namespace dwell::plan {

// An image as a pass sees it. One with planes may be several of these.
struct Operand {
  ir::ImageId image = 0;
  ir::Place place{};
  bool gathered = false;  // read anywhere, and not at the result's own position

  bool operator==(const Operand&) const = default;
};

struct PassStep {
  Pass pass;
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  ir::ImageId sized_like = 0;  // with `stack`, the pixels that its nodes range over
  Stack stack;
  bool along_z = false;     // see ir::Stage
  bool rows_alike = false;  // no row depends on its y, its slice or its frame, so all of them may be taken as one image
  std::vector<int> uniforms;  // the graph's, for each of the pass's
  std::string label;
  ir::Reach reach{};
  int number = 0;  // counts the plan's passes, in the order of for_each_step

  // As the launch sees them, given the size of `sized_like`.
  [[nodiscard]] Size launch_size(Size size) const { return {size.width, along_z ? stack.depth : size.height}; }
  [[nodiscard]] Stack launch_stack(Size size) const {
    return {stack.frames, along_z ? size.height : stack.depth, stack.planes};
  }
};

struct PrimitiveStep : ir::Primitive {
  std::vector<PixelFormat> input_formats;
  PixelFormat result_format;
  Stack stack{};   // of its launch, unless it takes whole arrays
  int number = 0;  // counts the plan's primitives, in the order of for_each_step
};

struct Loop;
using Step = std::variant<PassStep, Loop, ir::External, PrimitiveStep>;
using Steps = std::vector<Step>;

// Steps that do several rounds of a repeat at once.
struct Unrolled {
  int rounds = 1;
  Steps steps;
};

struct Loop {
  ir::RepeatHead head;
  std::vector<Unrolled> bodies;  // the longest first; taken greedily, they add up to the count
  std::array<int, 2> scratch{};  // temporaries that take turns as `next`
};

// Steps that depend on no frame, and share no image with other such steps.
struct Invariant {
  std::set<int> steps;  // places among the plan's
  std::set<int> uniforms;
  std::set<ir::ImageId> sources;  // @inputs and tables
  std::set<int> checks;
};

// A state whose new samples are those of the result, so that one buffer can be both.
struct ResultState {
  size_t index = 0;
  int first_write = 0;    // the first step that writes either
  bool in_place = false;  // from then on the old samples are read only where the new ones are being written
};

struct Plan {
  Steps steps;
  size_t first_of_frame = 0;  // the steps before it are those of `invariants`
  std::vector<Invariant> invariants;
  std::vector<ir::ImageId> kept;  // what those leave for the other steps, from run to run
  int pass_count = 0;
  std::vector<ir::External> externals;                    // all that are among the steps
  std::vector<ir::ImageId> temporaries;                   // each has the shape of this image
  std::vector<std::pair<ir::ImageId, int>> temporary_of;  // each image between passes

  // For each input and output of the graph: the last of `steps` that reads it (or -1), the one that writes it.
  std::vector<int> last_read;
  std::vector<int> written;

  std::optional<ResultState> result_state;

  // For each of the graph's results(): the checks whose fault spoils it.
  std::vector<std::vector<int>> checks;

  // How far round a part of the result its input is needed. Nothing when the image cannot be split.
  std::optional<ir::Reach> reach;

  [[nodiscard]] std::span<const Step> invariant_steps() const { return std::span(steps).first(first_of_frame); }
  [[nodiscard]] std::span<const Step> frame_steps() const { return std::span(steps).subspan(first_of_frame); }
};

// A pure function. Without `fuse`, each stage is a pass of its own.
Plan make_plan(const ir::Graph& graph, const CostModel& cost, bool fuse);

// Whether each pixel of `image` is read only where the step writes.
bool works_in_place(const ir::Graph& graph, const Step& step, ir::ImageId image);

// Calls `function` with each step of type `Kind`, in loops too.
template <class Kind, class StepList, class Function>
void for_each_step(StepList& steps, const Function& function) {
  for (auto& step : steps) {
    if (auto* wanted = std::get_if<Kind>(&step)) function(*wanted);
    if (auto* loop = std::get_if<Loop>(&step)) {
      for (auto& body : loop->bodies) for_each_step<Kind>(body.steps, function);
    }
  }
}

}  // namespace dwell::plan
