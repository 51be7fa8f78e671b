// A pipeline on random pixels, run and timed through dwell's public ABI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "dwell.h"

namespace dwell::bench {

using Bytes = std::vector<std::byte>;

// Throws dwell's message for any status but DWELL_OK.
void check(dwell_status status);

struct Shape {
  int32_t type = DWELL_U8;
  int64_t width = 0;
  int64_t height = 0;
  int32_t channels = 1;

  int pixel_bytes() const;
  int64_t row_bytes() const { return width * pixel_bytes(); }
  int64_t bytes() const { return row_bytes() * height; }

  bool operator==(const Shape&) const = default;
};

struct Rectangle {
  int64_t x = 0;
  int64_t y = 0;
  int64_t width = 0;
  int64_t height = 0;
};

// "u8" and the like. Throws for an unknown name.
int32_t type_named(const std::string& name);
std::string type_name(int32_t type);

// "640x480x3 u8"
std::string describe(const Shape& shape);

// Integers cover their whole range, and floats lie in [0, 1). The same on every call.
Bytes random_pixels(const Shape& shape);

// How many copies of an input to take turns with, so that none is still in a GPU's L2 cache when its
// turn comes again. Inputs under 2 MB stay there all the same.
int rotation_for(const Shape& input);

// The median time of one call of `work`, in microseconds, over batches that take about `budget_milliseconds` in all.
// `time_batch` calls its argument and gives the device's milliseconds for it. `work` gets each index below `rotation`
// in turn. It must have run before, since work that takes ten times the budget is timed only once.
double median_microseconds(int rotation, double budget_milliseconds, const std::function<void(int)>& work,
                           const std::function<double(const std::function<void()>&)>& time_batch);

class Handle {
 public:
  Handle() = default;
  ~Handle() { dwell_release(id_); }
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Handle& operator=(Handle&&) = delete;

  dwell_handle id() const { return id_; }
  dwell_handle* out() { return &id_; }

 private:
  dwell_handle id_ = 0;
};

class Device {
 public:
  explicit Device(const std::string& name);

  dwell_context id() const { return context_.id(); }
  std::string name() const;
  int64_t counter(const char* name) const;

 private:
  Handle context_;
};

Handle make_buffer(const Device& device, const Shape& shape);
Handle make_pipeline(const Device& device, const std::string& text);

// An @image of a pipeline.
struct Bound {
  std::string name;
  Shape shape;
  const Bytes* pixels = nullptr;
};

// The device must outlive the job. Pixels may be longer than their shape needs. With `binds_state`, one buffer is the
// pipeline's state and the result of every run.
class Job {
 public:
  Job(const Device& device, const std::string& text, const Shape& shape, const Bytes& pixels, int rotation,
      const std::vector<Bound>& bound = {}, bool binds_state = false);

  const Shape& output_shape() const { return output_shape_; }

  // On the host's clock, from the pipeline's text to its first result standing on the device.
  double first_result_milliseconds() const { return first_result_milliseconds_; }

  // Moves the input up by a row and runs again, so that a pipeline with state sees a frame that differs from the last.
  void run_next_frame() const;

  Bytes result() const;
  Bytes result(const Rectangle& part) const;
  int64_t launches() const;
  double microseconds(double budget_milliseconds = 200) const;

 private:
  void run(int turn) const;

  const Device& device_;
  Handle pipeline_;
  Shape input_shape_;
  Shape output_shape_;
  std::vector<Handle> inputs_;
  std::vector<Handle> outputs_;
  double first_result_milliseconds_ = 0;
};

}  // namespace dwell::bench
