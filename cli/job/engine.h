#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/feed.h"
#include "cli/job/sizing.h"

namespace dwell::cli {

// A job's two ways through the pipeline: a feed for one shape, and a processor for any other. Both use the pipeline's
// own handle, since that holds what it remembers of earlier frames. Frames are given to it one at a time, in order.
class Engine {
 public:
  // `outputs` are those that are wanted, with "" for the result.
  Engine(const Pipeline& pipeline, std::vector<std::string> outputs, const Sizing& sizing);

  // Any thread may use it.
  const std::optional<Feed>& feed() const { return feed_; }

  void submit(Feed::Slot& slot, int64_t number);

  // It lasts until another shape comes, unless the caller keeps it.
  const std::shared_ptr<Processor>& processor_for(const Shape& input);

  const Handle& runner() const { return pipeline_.handle(); }

  // Makes the next frame the first.
  void forget_frames() const;

 private:
  const Pipeline& pipeline_;
  const std::vector<std::string> outputs_;
  std::optional<Feed> feed_;
  std::shared_ptr<Processor> processor_;
  bool has_bound_ = false;  // the bindings are a processor's
};

}  // namespace dwell::cli
