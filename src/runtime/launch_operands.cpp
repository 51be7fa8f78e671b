#include "runtime/launch_operands.h"

#include <utility>

namespace dwell::runtime {

using backend::Slice;
using backend::View;

void LaunchOperands::clear() {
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
}

void LaunchOperands::add_whole(const View& array) {
  views_.push_back(array);
  steps_.emplace_back();
}

template <class Function>
void LaunchOperands::for_each_in_place(const plan::PassStep& step, const Function& function) {
  for (size_t i = 0; i < views_.size(); ++i) {
    if (i >= step.inputs.size() || !step.inputs[i].gathered) function(views_[i], steps_[i]);
  }
}

Stack LaunchOperands::turn_to_z(const plan::PassStep& step) {
  const Stack stack{step.stack.frames, views_.back().shape.size.height, step.stack.planes};
  for_each_in_place(step, [&](View& view, Slice& own) {
    std::swap(view.strides.y, own.z);
    view.shape.size.height = step.stack.depth;
  });
  return stack;
}

Stack LaunchOperands::join_rows(const plan::PassStep& step) {
  Stack stack = step.stack;
  for (const auto& [count, along] : {std::pair{&stack.depth, &Slice::z}, {&stack.frames, &Slice::t}}) {
    const int64_t height = views_.back().shape.size.height;
    bool continues = *count > 1 && height * *count <= kMaxSide;
    for_each_in_place(step, [&, along = along](const View& view, const Slice& own) {
      continues = continues && (height == 1 || own.*along == height * view.strides.y);
    });
    if (!continues) continue;
    for_each_in_place(step, [&, along = along, rows = height * *count](View& view, const Slice& own) {
      if (height == 1) view.strides.y = own.*along;
      view.shape.size.height = rows;
    });
    *count = 1;
  }
  return stack;
}

}  // namespace dwell::runtime
