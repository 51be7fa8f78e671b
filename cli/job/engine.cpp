#include "cli/job/engine.h"

#include "cli/errors.h"
#include "cli/library_errors.h"

namespace dwell::cli {

Engine::Engine(const Pipeline& pipeline, std::vector<std::string> outputs, const Sizing& sizing)
    : pipeline_(pipeline), outputs_(std::move(outputs)), feed_input_(sizing.feed_shape) {
  if (sizing.feed_depth == 0) return;
  try {
    pipeline.bind_pictures_for(pipeline.handle(), sizing.feed_shape);
    feed_ = reworded([&] { return Feed(pipeline.handle(), feed_input_.array(), sizing.feed_depth); });
  } catch (const FatalError&) {
    throw;
  } catch (const Error&) {
    feed_.reset();  // a device that has no room for a feed may have it for one frame
  }
}

Slot<std::byte> Engine::acquire() const {
  Slot<std::byte> slot = reworded([&] { return feed_.acquire_bytes(); });
  if (!slot) throw FatalError("the job has ended");
  return slot;
}

// Any other failure leaves unknown which frame comes next. An output that cannot be right fails when it is borrowed.
void Engine::pop() const {
  try {
    feed_.pop();
  } catch (const dwell::Error& error) {
    if (error.status() != DWELL_ERROR_RESULT) throw FatalError("{}", message_of(error));
  }
}

std::vector<Frame> Engine::borrow() const {
  std::vector<Frame> results;
  try {
    for (const std::string& output : outputs_)
      results.emplace_back(feed_shape(output), feed_.borrow_bytes(output).data());
  } catch (const dwell::Error& error) {
    if (error.status() == DWELL_ERROR_RESULT) throw_reworded(error);
    throw FatalError("{}", message_of(error));
  }
  return results;
}

std::vector<Shape> Engine::feed_shapes() const {
  std::vector<Shape> shapes;
  shapes.reserve(outputs_.size());
  for (const std::string& output : outputs_) shapes.push_back(feed_shape(output));
  return shapes;
}

void Engine::submit(Slot<std::byte>& slot, int64_t number) {
  reworded([&] {
    if (std::exchange(has_bound_, false)) {
      processor_.reset();
      for (const std::string& output : outputs_) {
        if (!output.empty()) pipeline_.handle().unbind(output);
      }
      pipeline_.bind_pictures_for(pipeline_.handle(), feed_input_);
    }
    if (slot.submit(number) != Outcome::kOk) throw FatalError("the job has ended");
  });
}

const std::shared_ptr<Processor>& Engine::processor_for(const Shape& input) {
  if (processor_ && processor_->input() == input) return processor_;
  processor_.reset();
  has_bound_ = true;
  processor_ = std::make_shared<Processor>(pipeline_, pipeline_.handle(), input, outputs_);
  return processor_;
}

void Engine::forget_frames() const {
  reworded([&] { pipeline_.handle().reset_state(); });
}

}  // namespace dwell::cli
