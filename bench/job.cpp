#include "job.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstring>
#include <random>
#include <stdexcept>

namespace dwell::bench {
namespace {

struct TypeInfo {
  const char* name;
  int bytes;
};

// In the order of their codes, from DWELL_U8.
constexpr std::array<TypeInfo, 10> kTypes{{{"u8", 1},
                                           {"u16", 2},
                                           {"i16", 2},
                                           {"i32", 4},
                                           {"u32", 4},
                                           {"f32", 4},
                                           {"f64", 8},
                                           {"i8", 1},
                                           {"f16", 2},
                                           {"i64", 8}}};

template <class Draw>
void fill(Bytes& bytes, Draw draw) {
  using Value = decltype(draw());
  for (size_t at = 0; at < bytes.size(); at += sizeof(Value)) {
    const Value value = draw();
    std::memcpy(&bytes[at], &value, std::min(sizeof(Value), bytes.size() - at));
  }
}

Handle make_view(const Handle& buffer, const Rectangle& part) {
  Handle view;
  check(dwell_buffer_view(buffer.id(), part.x, part.y, part.width, part.height, view.out()));
  return view;
}

}  // namespace

void check(dwell_status status) {
  if (status == DWELL_OK) return;
  std::array<char, 4096> message{};
  dwell_last_error(message.data(), message.size());
  throw std::runtime_error(message.data());
}

int Shape::pixel_bytes() const { return channels * kTypes.at(type - DWELL_U8).bytes; }

int32_t type_named(const std::string& name) {
  for (size_t i = 0; i < kTypes.size(); ++i) {
    if (name == kTypes[i].name) return DWELL_U8 + static_cast<int32_t>(i);
  }
  throw std::runtime_error("'" + name + "' is no sample type, such as u8 or f32");
}

std::string type_name(int32_t type) { return kTypes.at(type - DWELL_U8).name; }

std::string describe(const Shape& shape) {
  return std::to_string(shape.width) + "x" + std::to_string(shape.height) + "x" + std::to_string(shape.channels) + " " +
         type_name(shape.type);
}

Bytes random_pixels(const Shape& shape) {
  Bytes bytes(shape.bytes());
  std::mt19937_64 random;
  switch (shape.type) {
    case DWELL_F32: fill(bytes, [&] { return static_cast<float>(random() >> 40) * 0x1p-24F; }); break;
    case DWELL_F64: fill(bytes, [&] { return static_cast<double>(random() >> 11) * 0x1p-53; }); break;
    case DWELL_I32: fill(bytes, [&] { return static_cast<int32_t>(random() >> 40); }); break;  // so that sums fit
    case DWELL_I64: fill(bytes, [&] { return random() >> 40; }); break;
    case DWELL_F16: fill(bytes, [&] { return static_cast<uint16_t>(random() % 0x3C00); }); break;  // the bits of 1
    default: fill(bytes, [&] { return random(); });
  }
  return bytes;
}

int rotation_for(const Shape& input) {
  constexpr int64_t kPastTheCache = int64_t{256} << 20;
  return static_cast<int>(std::clamp<int64_t>(kPastTheCache / input.bytes(), 2, 64));
}

double median_microseconds(int rotation, double budget_milliseconds, const std::function<void(int)>& work,
                           const std::function<double(const std::function<void()>&)>& time_batch) {
  constexpr double kBatchMilliseconds = 1;  // long enough to hide the wait for a batch's first launch
  constexpr size_t kMostBatches = 31;
  int turn = 0;
  const auto time_calls = [&](int calls) {
    return time_batch([&] {
      for (int call = 0; call < calls; ++call) work(turn++ % rotation);
    });
  };
  const double first = time_calls(1);
  if (first > 10 * budget_milliseconds) return first * 1000;
  const int calls = static_cast<int>(std::clamp(std::ceil(kBatchMilliseconds / first), 1.0, 128.0));
  const size_t least_batches = first > budget_milliseconds ? 1 : 3;
  std::vector<double> times;
  for (double spent = 0;
       times.size() < least_batches || (times.size() < kMostBatches && spent < budget_milliseconds);) {
    spent += times.emplace_back(time_calls(calls));
  }
  std::ranges::sort(times);
  return times[times.size() / 2] * 1000 / calls;
}

Device::Device(const std::string& name) { check(dwell_open(name.c_str(), context_.out())); }

std::string Device::name() const {
  std::array<char, 512> text{};
  check(dwell_context_info(id(), "name", text.data(), text.size(), nullptr));
  return text.data();
}

int64_t Device::counter(const char* name) const {
  int64_t value = 0;
  check(dwell_counter(id(), name, &value));
  return value;
}

Handle make_buffer(const Device& device, const Shape& shape) {
  Handle buffer;
  check(dwell_buffer_create(device.id(), shape.type, shape.width, shape.height, shape.channels, buffer.out()));
  return buffer;
}

Handle make_pipeline(const Device& device, const std::string& text) {
  Handle pipeline;
  check(dwell_pipeline_create(device.id(), text.c_str(), pipeline.out()));
  return pipeline;
}

Job::Job(const Device& device, const std::string& text, const Shape& shape, const Bytes& pixels, int rotation,
         const std::vector<Bound>& bound, bool binds_state)
    : device_(device), input_shape_(shape) {
  for (int turn = 0; turn < rotation; ++turn) {
    inputs_.push_back(make_buffer(device, shape));
    check(turn == 0 ? dwell_upload(inputs_[0].id(), shape.type, pixels.data(), shape.bytes(), 0)
                    : dwell_copy(inputs_[0].id(), inputs_[turn].id()));
  }
  check(dwell_sync(device.id()));

  const auto start = std::chrono::steady_clock::now();
  check(dwell_pipeline_create(device.id(), text.c_str(), pipeline_.out()));
  for (const Bound& image : bound) {
    const Handle buffer = make_buffer(device, image.shape);
    check(dwell_upload(buffer.id(), image.shape.type, image.pixels->data(), image.shape.bytes(), 0));
    check(dwell_pipeline_bind(pipeline_.id(), image.name.c_str(), buffer.id()));
  }
  check(dwell_pipeline_prepare(pipeline_.id(), shape.type, shape.width, shape.height, shape.channels, "",
                               &output_shape_.type, &output_shape_.width, &output_shape_.height,
                               &output_shape_.channels));
  outputs_.push_back(make_buffer(device, output_shape_));
  if (binds_state) check(dwell_pipeline_bind_state(pipeline_.id(), outputs_[0].id()));
  run(0);
  check(dwell_sync(device.id()));
  first_result_milliseconds_ =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();

  for (int turn = 1; turn < rotation && !binds_state; ++turn) {
    outputs_.push_back(make_buffer(device, output_shape_));
    check(dwell_copy(outputs_[0].id(), outputs_[turn].id()));  // so that no timed run is the first to touch it
  }
}

void Job::run(int turn) const {
  check(dwell_run(pipeline_.id(), inputs_[turn].id(), outputs_[turn % outputs_.size()].id()));
}

void Job::run_next_frame() const {
  const Handle lower = make_view(inputs_[0], {0, 1, input_shape_.width, input_shape_.height - 1});
  const Handle upper = make_view(inputs_[0], {0, 0, input_shape_.width, input_shape_.height - 1});
  check(dwell_copy(lower.id(), upper.id()));
  run(0);
}

Bytes Job::result() const { return result({0, 0, output_shape_.width, output_shape_.height}); }

Bytes Job::result(const Rectangle& part) const {
  const Handle view = make_view(outputs_[0], part);
  Bytes bytes(part.width * part.height * output_shape_.pixel_bytes());
  check(dwell_download(view.id(), output_shape_.type, bytes.data(), std::ssize(bytes), 0));
  return bytes;
}

int64_t Job::launches() const {
  const int64_t before = device_.counter("launches");
  run(0);
  return device_.counter("launches") - before;
}

double Job::microseconds(double budget_milliseconds) const {
  Handle timer;
  check(dwell_timer_create(device_.id(), timer.out()));
  const auto time_batch = [&](const std::function<void()>& batch) {
    check(dwell_timer_start(timer.id()));
    batch();
    check(dwell_timer_stop(timer.id()));
    double milliseconds = 0;
    check(dwell_timer_elapsed(timer.id(), &milliseconds));
    return milliseconds;
  };
  const auto work = [&](int turn) { run(turn); };
  return median_microseconds(static_cast<int>(inputs_.size()), budget_milliseconds, work, time_batch);
}

}  // namespace dwell::bench
