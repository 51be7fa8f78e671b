#include "ops/expression.h"

namespace dwell::ops {
namespace {

Lower bind_map(const Arguments& arguments) {
  return bind_expression({arguments.term("expression"), arguments.border(), arguments.type()});
}

}  // namespace

std::vector<Operator> map_operators() {
  return {
      {"map", "Evaluates an expression for each sample, as float.",
       with_border({{"expression", Parameter::Use::kRequired, "expression", "",
                     "Over v, v(dx, dy, dz), v[k], names, @buffers, $values, x, y, z, c, width, height and depth."}}),
       bind_map, kPointwise}};
}

}  // namespace dwell::ops
