#pragma once

#include <string>
#include <vector>

#include "cli/pipeline.h"

namespace dwell::cli {

// A feed of the library's, used without copies. Its calls wait for as long as it takes.
class Feed {
 public:
  // Lent for one frame's input. It goes back unused unless it is submitted.
  class Slot {
   public:
    explicit Slot(const Feed& feed);
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    ~Slot();

    Frame& frame() { return frame_; }
    void submit(int64_t number = 0);

   private:
    dwell_feed feed_;  // 0 once submitted
    Frame frame_;
  };

  // `outputs` are those that are wanted, with "" for the result.
  Feed(const Pipeline& pipeline, const Shape& input, std::vector<std::string> outputs, int depth);

  const Shape& input() const { return input_; }
  const Shape& result_shape() const { return result_shape_; }
  const std::vector<Shape>& output_shapes() const { return output_shapes_; }

  // Waits for the oldest frame. A failure is a FatalError, since it leaves unknown which frame comes next.
  void pop() const;

  // Downloads the outputs of the frame last popped. They last until the next pop.
  std::vector<Frame> borrow() const;

  // Refuses further frames, also one that is waiting for a slot.
  void finish() const;

  const Handle& handle() const { return feed_; }

 private:
  Frame acquire() const;

  Shape input_;
  Shape result_shape_;
  std::vector<std::string> outputs_;
  std::vector<Shape> output_shapes_;
  Handle feed_;
};

}  // namespace dwell::cli
