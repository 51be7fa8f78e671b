// Turns whole arrays into what a launch has: the first slice of each, and its steps to the others.
#pragma once

#include <span>
#include <vector>

#include "backend/launch.h"
#include "plan/plan.h"

namespace dwell::runtime {

class LaunchOperands {
 public:
  // Forgets the last launch, for one over `size`.
  void restart(Size size);

  // The inputs come first.
  void add(const backend::View& array, const ir::Place& place = {});

  // Just as it is, for a launch of one slice.
  void add_whole(const backend::View& array);

  // See ir::Stage::along_z. It gives the stack that is then left.
  Stack turn_to_z(const plan::PassStep& step);

  // For a pass whose rows are alike: makes one image of a batch of signals, with a row for each. It gives the stack
  // that is left.
  Stack join_signals(const plan::PassStep& step);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::span<const backend::View> views() const { return views_; }
  [[nodiscard]] std::span<const backend::Slice> steps() const { return steps_; }

 private:
  // Calls `function` with the view and the steps of each operand that is read or written at the result's position.
  template <class Function>
  void for_each_in_place(const plan::PassStep& step, const Function& function);

  Size size_;
  std::vector<backend::View> views_;
  std::vector<backend::Slice> steps_;
};

}  // namespace dwell::runtime
