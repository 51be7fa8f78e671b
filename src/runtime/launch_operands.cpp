#include "runtime/launch_operands.h"

#include <utility>

namespace dwell::runtime {

using backend::Slice;
using backend::View;

namespace {

// See plan::Pass. `side` and `stride` become those of the blocks.
void follow(const ir::AxisMap& map, uint64_t& address, int64_t& side, int64_t& stride) {
  address += (map.before + map.phase) * stride;
  side = (side - map.before - map.after) / map.step;
  stride *= map.step;
  if (!map.mirrored) return;
  address += (side - 1) * stride;
  stride = -stride;
}

}  // namespace

void LaunchOperands::restart(Size size) {
  size_ = size;
  views_.clear();
  steps_.clear();
}

void LaunchOperands::add(const View& array, const ir::Place& place) {
  add_whole(array);
  View& view = views_.back();
  Slice& step = steps_.back();
  Shape& shape = view.shape;
  if (shape.frames > 1) step.t = view.strides.t;
  if (place.z != ir::Place::kOwn) {
    view.address += place.z * view.strides.z;
  } else if (shape.depth > 1) {
    step.z = view.strides.z;
  }
  if (place.plane != ir::Place::kOwn) {
    view.address += place.plane * view.strides.c;
  } else if (shape.format.channels > kMaxChannels) {
    step.c = view.strides.c;
  }
  if (place.plane != ir::Place::kOwn || shape.format.channels > kMaxChannels) shape.format.channels = 1;
  view = {view.address, view.strides.y, {shape.format, shape.size}};
  if (place.map.is_identity()) return;
  follow(place.map.x, view.address, shape.size.width, view.strides.x);
  follow(place.map.y, view.address, shape.size.height, view.strides.y);
  shape.format.channels *= place.map.x.step;
}

void LaunchOperands::add_whole(const View& array) {
  views_.push_back(array);
  steps_.emplace_back();
}

template <class Function>
void LaunchOperands::for_each_in_place(const plan::PassStep& step, const Function& function) {
  for (size_t i = 0; i < views_.size(); ++i) {
    const size_t inputs = step.inputs.size();
    if (i < inputs ? !step.inputs[i].gathered : !step.pass.outputs[i - inputs].is_alarm())
      function(views_[i], steps_[i]);
  }
}

Stack LaunchOperands::turn_to_z(const plan::PassStep& step) {
  const Stack stack = step.launch_stack(size_);
  size_ = step.launch_size(size_);
  for_each_in_place(step, [&](View& view, Slice& own) {
    std::swap(view.strides.y, own.z);
    view.shape.size.height = step.stack.depth;
  });
  return stack;
}

Stack LaunchOperands::join_signals(const plan::PassStep& step) {
  Stack stack = step.stack;
  if (size_.height > 1 || stack.frames == 1) return stack;
  for_each_in_place(step, [&](View& view, const Slice& own) {
    view.strides.y = own.t;
    view.shape.size.height = step.stack.frames;
  });
  size_.height = std::exchange(stack.frames, 1);
  return stack;
}

}  // namespace dwell::runtime
