#include "cli/feed.h"

#include "cli/errors.h"

namespace dwell::cli {
namespace {

constexpr int32_t kForEver = -1;

void check_or_end_job(dwell_status status) {
  try {
    check(status);
  } catch (const ResultError&) {
    throw;
  } catch (const Error& error) {
    throw FatalError("{}", error.what());
  }
}

Handle create_feed(const Pipeline& pipeline, const Shape& input, int depth) {
  pipeline.bind_pictures_for(pipeline.handle(), input);
  return Handle(dwell_feed_create, pipeline.handle().get(), input.type, input.width, input.height, input.channels,
                depth);
}

}  // namespace

Feed::Slot::Slot(const Feed& feed) : feed_(feed.feed_.get()), frame_(feed.acquire()) {}

Feed::Slot::~Slot() {
  if (feed_ != 0) dwell_feed_cancel(feed_, frame_.address());
}

void Feed::Slot::submit(int64_t number) {
  check(dwell_feed_submit(feed_, frame_.address(), number));
  feed_ = 0;
}

Feed::Feed(const Pipeline& pipeline, const Shape& input, std::vector<std::string> outputs, int depth)
    : input_(input),
      result_shape_(pipeline.output_shape(input, "")),
      outputs_(std::move(outputs)),
      feed_(create_feed(pipeline, input, depth)) {
  for (const std::string& output : outputs_) output_shapes_.push_back(pipeline.output_shape(input, output));
}

Frame Feed::acquire() const {
  uint64_t address = 0;
  check(dwell_feed_acquire(feed_.get(), kForEver, &address, nullptr));
  return {input_, address};
}

// An output that cannot be right fails when it is borrowed.
void Feed::pop() const {
  const dwell_status status = dwell_feed_pop(feed_.get(), kForEver, nullptr);
  if (status != DWELL_ERROR_RESULT) check_or_end_job(status);
}

std::vector<Frame> Feed::borrow() const {
  std::vector<Frame> results;
  for (size_t i = 0; i < outputs_.size(); ++i) {
    uint64_t address = 0;
    check_or_end_job(dwell_feed_borrow(feed_.get(), outputs_[i].c_str(), &address, nullptr));
    results.emplace_back(output_shapes_[i], address);
  }
  return results;
}

void Feed::finish() const { dwell_feed_finish(feed_.get()); }

}  // namespace dwell::cli
