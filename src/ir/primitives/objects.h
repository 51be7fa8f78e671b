// Measures each object in an image of labels, and makes a table or another image of that.
#pragma once

#include <vector>

#include "base/portable/object_columns.h"
#include "ir/node.h"

namespace dwell::ir {

// The inputs are the labels, of at most 2^31 - 1 pixels, then perhaps an intensity, and then perhaps parents, both of
// their size. Only the intensity may have several channels. kTable and kRelabel report the highest label to their check
// if they have no room for it.
struct Objects {
  enum class Task {
    kTable,    // to f64 rows of the ten columns, and then `columns`: see base/portable/objects.h
    kList,     // the same for tables that the runtime sizes and reads. Its one uniform says whether the rows are
               // hashed, and its result is the number of objects.
    kPaint,    // gives each object's pixels the value of `formula`, and the background 0
    kKeep,     // the same, where that is the object's label or 0
    kRelabel,  // numbers the labels from 1, in their order
  };

  // What each object gathers besides its extent.
  struct Total {
    objects::Term term = objects::Term::kOutline;
    int input = 0;
    int channel = 0;
    objects::Place place{};
  };

  static constexpr int kMostSteps = 1024;  // of a formula
  static constexpr int kMostUniforms = 32;

  Task task = Task::kTable;
  bool has_mean = false;  // among the ten columns
  std::vector<Total> totals{};
  int words = 0;  // that those take for each object. When painting, one more comes first, and holds its value.
  std::vector<objects::Column> columns{};

  // Arithmetic in f64, whose last node the result's type holds, unless that is f32. A kLoad reads columns[index].
  Nodes formula{};

  // Painting has so many rows, which is more than there can be objects unless no label is higher. kRelabel takes labels
  // up to this.
  int64_t room = 0;

  [[nodiscard]] bool paints() const { return task == Task::kPaint || task == Task::kKeep; }
};

}  // namespace dwell::ir
