#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/job/sizing.h"
#include "cli/processor.h"

namespace dwell::cli {

// A job's two ways through the pipeline: a feed for one shape, and a processor for any other. Both use the pipeline's
// own handle, since that holds what it remembers of earlier frames. Frames are given to it one at a time, in order.
class Engine {
 public:
  // `outputs` are those that are wanted, with "" for the result.
  Engine(const Pipeline& pipeline, std::vector<std::string> outputs, const Sizing& sizing);

  // Empty if the job has none. Any thread may use it, and the calls up to submit(). They wait for as long as it takes.
  const Feed& feed() const { return feed_; }

  bool feeds(const Shape& input) const { return feed_ && input == feed_input_; }
  Shape feed_shape(const std::string& output) const { return Shape::of(feed_.output_array_shape(output)); }

  Slot<std::byte> acquire() const;

  // Waits for the oldest frame.
  void pop() const;

  // Downloads the outputs of the frame last popped. They last until the next pop.
  std::vector<Frame> borrow() const;

  // Of those outputs.
  std::vector<Shape> feed_shapes() const;

  void submit(Slot<std::byte>& slot, int64_t number);

  // It lasts until another shape comes, unless the caller keeps it.
  const std::shared_ptr<Processor>& processor_for(const Shape& input);

  // Makes the next frame the first.
  void forget_frames() const;

 private:
  const Pipeline& pipeline_;
  const std::vector<std::string> outputs_;
  const Shape feed_input_;
  Feed feed_;
  std::shared_ptr<Processor> processor_;
  bool has_bound_ = false;  // the bindings are a processor's
};

}  // namespace dwell::cli
