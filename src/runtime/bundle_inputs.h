// The graphs that a bundle is compiled for.
#pragma once

#include <string_view>
#include <vector>

#include "ops/program.h"

namespace dwell::runtime {

enum class Coverage {
  kOneSize,    // a graph for each combination of the inputs
  kEverySize,  // also the others that it may be lowered to: at other sizes, in other orders, and with tables as lists
};

// `list` is as in input_list.h. Refuses one with an item that the program cannot take at all.
std::vector<ir::Graph> graphs_for(const ops::Program& program, std::string_view list, Coverage coverage);

}  // namespace dwell::runtime
