#include "cli/job/engine.h"

#include "cli/errors.h"

namespace dwell::cli {

Engine::Engine(const Pipeline& pipeline, std::vector<std::string> outputs, const Sizing& sizing)
    : pipeline_(pipeline), outputs_(std::move(outputs)) {
  try {
    if (sizing.feed_depth > 0) feed_.emplace(pipeline, sizing.feed_shape, outputs_, sizing.feed_depth);
  } catch (const FatalError&) {
    throw;
  } catch (const Error&) {
    feed_.reset();  // a device that has no room for a feed may have it for one frame
  }
}

void Engine::submit(Feed::Slot& slot, int64_t number) {
  if (std::exchange(has_bound_, false)) {
    processor_.reset();
    for (const std::string& output : outputs_) {
      if (!output.empty()) check(dwell_pipeline_bind(pipeline_.handle().get(), output.c_str(), 0));
    }
    pipeline_.bind_pictures_for(pipeline_.handle(), slot.frame().shape());
  }
  slot.submit(number);
}

const std::shared_ptr<Processor>& Engine::processor_for(const Shape& input) {
  if (processor_ && processor_->input() == input) return processor_;
  processor_.reset();
  has_bound_ = true;
  processor_ = std::make_shared<Processor>(pipeline_, pipeline_.handle(), input, outputs_);
  return processor_;
}

void Engine::forget_frames() const { check(dwell_pipeline_reset_state(pipeline_.handle().get())); }

}  // namespace dwell::cli
