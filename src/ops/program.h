// Pipeline text that has been read and checked, ready to be lowered for any input.
#pragma once

#include <deque>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ir/graph.h"
#include "lang/includes.h"
#include "ops/operator.h"
#include "ops/scope.h"

namespace dwell::ops {

class Program {
 public:
  explicit Program(std::string text);
  Program(const Program&) = delete;  // positions point into sources_ and calls_
  Program& operator=(const Program&) = delete;

  // With the files that it includes written in.
  [[nodiscard]] const std::string& text() const { return sources_.whole(); }
  [[nodiscard]] const Interface& names() const { return names_; }

  // Throws if the text alone rules out `value` for the $value at this place.
  void check_value(size_t index, double value) const;

  // `inputs` are the pipeline's input, then the @inputs. The graph must not outlive the program.
  // `listed` are the outputs, with 0 for the result, whose objects are wanted as lists and not as tables.
  // `layouts` are those of the inputs and then of the outputs; none means the usual ones.
  // Of `values`, those that set a window or a shape must be set.
  [[nodiscard]] ir::Graph lower(std::span<const Shape> inputs, const std::set<size_t>& listed = {},
                                std::span<const Layout> layouts = {}, GivenValues values = {}) const;

  // Inputs with equal keys lower to equal graphs, but see ir::Graph::serves.
  [[nodiscard]] std::vector<Shape> key(std::span<const Shape> inputs) const;

 private:
  lang::Sources sources_;
  std::deque<lang::Call> calls_;  // of definitions
  Interface names_;
  ValueChecks value_checks_;
  Lower body_;
  std::vector<ImageRef> outputs_;
};

}  // namespace dwell::ops
