#include "host/frames.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <future>
#include <memory>
#include <stdexcept>
#include <utility>

#include "host/report.h"

namespace dwell::bench {
namespace {

int64_t whole_pages(int64_t bytes) {
  constexpr int64_t kPage = 4096;
  return (bytes + kPage - 1) / kPage * kPage;
}

std::shared_ptr<Handle> shared(Handle handle) { return std::make_shared<Handle>(std::move(handle)); }

std::string failure_of(const std::string& who, const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const std::exception& error) {
    return who + ": " + error.what() + "\n";
  }
}

}  // namespace

Device open_device() {
  const char* name = std::getenv("DWELL_DEVICE");
  return Device(name != nullptr ? name : "cuda:0");
}

Sample::Sample(std::string text, const Shape& shape) : pipeline(std::move(text)), in(shape) {
  pixels[0] = random_pixels(shape);
  pixels[1] = pixels[0];
  std::rotate(pixels[1].begin(), pixels[1].begin() + sizeof(double), pixels[1].end());  // by whole samples of any type
  const Device cpu("cpu");
  for (size_t i = 0; i < pixels.size(); ++i) {
    const Job job(cpu, pipeline, shape, pixels[i], 1);
    out = job.output_shape();
    results[i] = job.result();
  }
}

void Frame::spoil_output() const { std::memset(out, 0xA5, expected->size()); }

bool Frame::is_result(const std::byte* bytes) const {
  return std::memcmp(bytes, expected->data(), expected->size()) == 0;
}

int64_t Ring::bytes_for(const Sample& sample, int frames) {
  return frames * (whole_pages(sample.in.bytes()) + whole_pages(sample.out.bytes()));
}

Ring::Ring(const Sample& sample, std::byte* memory, int64_t bytes) {
  const int64_t step = bytes_for(sample, 1);
  for (int64_t i = 0; i < bytes / step; ++i) {
    std::byte* in = memory + i * step;
    std::ranges::copy(sample.pixels[i % 2], in);
    frames_.push_back({in, in + whole_pages(sample.in.bytes()), &sample.results[i % 2]});
  }
}

int64_t Ring::take_turns(int count) { return std::exchange(turn_, turn_ + count); }

Round frames_of(Ring& ring, int count, FrameWork work) {
  return calls(count, [&ring, work = std::move(work)] { work(ring.next()); });
}

Round checked_frames_of(Ring& ring, int count, FrameWork work, const std::string& name) {
  bool right = true;
  for (int i = 0; i < 2; ++i) {
    const Frame& frame = ring.next();
    frame.spoil_output();
    work(frame);
    right = right && frame.is_result(frame.out);
  }
  expect_right(right, name);
  return frames_of(ring, count, std::move(work));
}

FrameWork dwell_process_work(const Device& device, const Sample& sample) {
  const auto pipeline = shared(make_pipeline(device, sample.pipeline));
  return [pipeline, in = sample.in, out = sample.out](const Frame& frame) {
    check(dwell_process(pipeline->id(), in.type, in.width, in.height, in.channels, frame.in, in.bytes(), 0, out.type,
                        frame.out, out.bytes(), 0));
  };
}

FrameWork dwell_three_calls_work(const Device& device, const Sample& sample) {
  const auto pipeline = shared(make_pipeline(device, sample.pipeline));
  const auto src = shared(make_buffer(device, sample.in));
  const auto dst = shared(make_buffer(device, sample.out));
  return [pipeline, src, dst, in = sample.in, out = sample.out](const Frame& frame) {
    check(dwell_upload(src->id(), in.type, frame.in, in.bytes(), 0));
    check(dwell_run(pipeline->id(), src->id(), dst->id()));
    check(dwell_download(dst->id(), out.type, frame.out, out.bytes(), 0));
  };
}

Handle make_feed(const Handle& pipeline, const Shape& shape, int depth) {
  Handle feed;
  check(dwell_feed_create(pipeline.id(), shape.type, shape.width, shape.height, shape.channels, depth, feed.out()));
  return feed;
}

void produce_and_consume(const std::function<void()>& produce, const std::function<void()>& consume) {
  auto producer = std::async(std::launch::async, [&] { return failure_of("producer", produce); });
  std::string failures = failure_of("consumer", consume);
  failures += producer.get();
  if (!failures.empty()) throw std::runtime_error(failures);
}

Pinned::Pinned(const Device& device, int64_t bytes) {
  uint64_t address = 0;
  check(dwell_pinned_create(device.id(), bytes, handle.out(), &address));
  memory = at_address(address);
}

}  // namespace dwell::bench
