// Work on the rectangles of a table: see base/portable/rectangles.h.
#pragma once

namespace dwell::ir {

// The last input is f64, with x, y, width and height in each row. Every image has one channel.
struct Rectangles {
  enum class Task {
    kMeasure,  // the first input, to an f64 table; the number of a row that does not lie in it is reported, from 1
    kDraw,     // to a u8 mask of their outlines, whose thickness is the uniform
  };

  Task task = Task::kMeasure;
};

}  // namespace dwell::ir
