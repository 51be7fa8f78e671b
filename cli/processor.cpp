#include "cli/processor.h"

#include "cli/errors.h"
#include "cli/library_errors.h"

namespace dwell::cli {

Processor::Processor(const Pipeline& pipeline, const dwell::Pipeline& runner, const Shape& input,
                     const std::vector<std::string>& outputs)
    : pipeline_(pipeline), runner_(runner), input_(input), output_shapes_(outputs.size()) {
  reworded([&] {
    pipeline.bind_pictures_for(runner_, input);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i].empty()) {
        result_index_ = i;
        continue;
      }
      output_shapes_[i] = prepare(runner_, input, outputs[i]);
      runner_.bind(outputs[i],
                   named_buffers_.emplace_back(i, Buffer(pipeline.context(), output_shapes_[i].array())).second);
    }
    result_shape_ = prepare(runner_, input);
  });
  if (result_index_) output_shapes_[*result_index_] = result_shape_;
}

void Processor::process(const Frame& input, std::span<Frame> results) {
  result_index_ ? process_into(input, results[*result_index_]) : compute(input);
  download_named(results);
}

void Processor::process_into(const Frame& input, Frame& result) const {
  reworded([&] { runner_.process(input.array(), result.array()); });
}

// dwell_process would download the result. On the CPU that costs nothing, and saves a copy of the input.
void Processor::compute(const Frame& input) { pipeline_.has_bus() ? compute_on_device(input) : compute_on_host(input); }

void Processor::compute_on_host(const Frame& input) {
  if (!result_frame_) result_frame_.emplace(result_shape_);
  spoilt_ = nullptr;
  try {
    process_into(input, *result_frame_);
  } catch (const ResultError&) {
    spoilt_ = std::current_exception();
  }
}

void Processor::compute_on_device(const Frame& input) {
  const Context& context = pipeline_.context();
  reworded([&] {
    if (!input_buffer_) input_buffer_ = Buffer(context, input_.array());
    if (!result_buffer_) result_buffer_ = Buffer(context, result_shape_.array());
    input_buffer_.upload(input.samples());
    runner_.run(input_buffer_, result_buffer_);
  });

  // So that a kernel's fault is this frame's, even if nothing is downloaded. What cannot be right fails if it is
  // fetched.
  try {
    context.sync();
  } catch (const dwell::Error& error) {
    if (error.status() != DWELL_ERROR_RESULT) throw_reworded(error);
  }
}

void Processor::fetch(std::span<Frame> results) const {
  if (result_index_ && spoilt_) std::rethrow_exception(spoilt_);
  if (result_index_ && result_frame_) results[*result_index_].copy_from(*result_frame_);
  if (result_index_ && result_buffer_) reworded([&] { result_buffer_.download(results[*result_index_].samples()); });
  download_named(results);
}

void Processor::download_named(std::span<Frame> results) const {
  reworded([&] {
    for (const auto& [index, buffer] : named_buffers_) buffer.download(results[index].samples());
  });
}

}  // namespace dwell::cli
