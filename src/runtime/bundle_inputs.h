// The inputs that a bundle is compiled for. docs/bundles.md gives the form of their list.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ops/program.h"

namespace dwell::runtime {

enum class Coverage {
  kOneSize,    // a graph for each combination of the inputs
  kEverySize,  // also the others that it may be lowered to, at other sizes and with tables as lists
};

// Refuses a list with an item that the program cannot take at all.
std::vector<ir::Graph> graphs_for(const ops::Program& program, std::string_view list, Coverage coverage);

// As such a list would name them.
std::string describe_inputs(std::span<const Shape> inputs, const ops::Interface& names);

}  // namespace dwell::runtime
