// All the objects in an image of labels, however many there are and whatever their labels.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "runtime/context.h"

namespace dwell::runtime {

// The rows of a table of objects, end to end: one for each label that has pixels, the lowest first.
struct ObjectList {
  int64_t columns = 0;
  std::vector<double> cells{};

  [[nodiscard]] int64_t count() const { return std::ssize(cells) / columns; }
};

struct CheckedList {
  std::shared_ptr<const ObjectList> objects;
  Checks checks;
};

// A frame's, by their places among the outputs.
using ObjectLists = std::map<size_t, CheckedList>;

// Measures into ever larger tables until one has room, and waits for each. `launch` is that of an
// ir::Objects::Task::kList, whose result gets the number of objects. It needs the context's order().
ObjectList list_objects(Context& context, const ir::Objects& method, const backend::Procedure& procedure,
                        const backend::Launch& launch);

}  // namespace dwell::runtime
