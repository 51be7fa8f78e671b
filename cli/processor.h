#pragma once

#include <exception>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/pipeline.h"

namespace dwell::cli {

// Runs frames of one shape, one at a time.
class Processor {
 public:
  // `runner` is the pipeline's handle or a clone, and must outlive this. Its named outputs get bound, and stay so.
  // `outputs` are those that are wanted, with "" for the result.
  Processor(const Pipeline& pipeline, const dwell::Pipeline& runner, const Shape& input,
            const std::vector<std::string>& outputs);

  const Shape& input() const { return input_; }
  const Shape& result_shape() const { return result_shape_; }
  const std::vector<Shape>& output_shapes() const { return output_shapes_; }

  // `results` has a frame for each of output_shapes(). Nothing else is downloaded.
  void process(const Frame& input, std::span<Frame> results);

  // The same in two steps. Until fetch(), the results stay on the device.
  void compute(const Frame& input);
  void fetch(std::span<Frame> results) const;

  // For a caller that runs the pipeline on buffers of its own.
  void download_named(std::span<Frame> results) const;

 private:
  void process_into(const Frame& input, Frame& result) const;
  void compute_on_host(const Frame& input);
  void compute_on_device(const Frame& input);

  const Pipeline& pipeline_;
  const dwell::Pipeline& runner_;
  Shape input_;
  Shape result_shape_;
  std::vector<Shape> output_shapes_;
  std::optional<size_t> result_index_;  // among the outputs, if it is wanted
  std::vector<std::pair<size_t, Buffer>> named_buffers_;

  // What compute() uses, from its first call on: two buffers, or where there is no bus a frame.
  Buffer input_buffer_;
  Buffer result_buffer_;
  std::optional<Frame> result_frame_;
  std::exception_ptr spoilt_;  // why that frame cannot be right, if so
};

}  // namespace dwell::cli
