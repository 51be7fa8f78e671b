#pragma once

#include <exception>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/digest.h"
#include "cli/library.h"
#include "cli/options.h"

namespace dwell::cli {

// Whether the PIPELINE argument names a file: text, or a bundle.
bool is_pipeline_file(const std::string& argument);

// What --kernel NAME=FILE[:FUNCTION] names.
struct KernelFile {
  explicit KernelFile(const Assignment& kernel);

  std::string path;
  std::string function;
};

// The command line's pipeline on its device, with its $values set, its @inputs uploaded and its kernels compiled.
class Pipeline {
 public:
  explicit Pipeline(const Options& options);

  // Throws a UsageError if the text has a $value that the command line does not set.
  void require_values(const Options& options) const;

  // "cuda:0, NVIDIA H100"
  std::string device() const;

  // The CPU has none: its buffers are in the host's memory.
  bool has_bus() const;

  // Whether a frame's results may depend on the frames before it.
  bool remembers() const;

  // Of the text, the values, the bound images and the kernels, as they were read.
  const Digest& digest() const { return digest_; }

  std::string explain(const Shape& input, bool with_source) const;

  // "" for the result, then the name of every output in the text.
  std::vector<std::string> outputs() const;

  // What the samples in a row of an output are called, if anything.
  std::vector<std::string> columns(const std::string& output) const;

  bool gives_objects(const std::string& output) const;

  // Bit n is set if a picture of EXIF orientation n is upright somewhere on the output's way.
  int orientations(const std::string& output) const { return std::stoi(about("orientations", output)); }

  // Whether it could mean something by an alpha channel without failing on a picture that has none.
  bool may_address_alpha() const;

  // Gives `runner`, the handle or a clone, each opaque bound picture with or without its alpha, as `input` has.
  void bind_pictures_for(const Handle& runner, const Shape& input) const;

  // Compiles for this input. `output` is "" for the result.
  Shape output_shape(const Shape& input, const std::string& output) const;

  // Of one frame of this shape with all its outputs.
  int64_t frame_bytes(const Shape& input) const;

  const Handle& context() const { return context_; }
  const Handle& handle() const { return pipeline_; }

 private:
  struct OpaquePicture {
    std::string name;
    int32_t channels;
    Handle whole;
    Handle colours;
  };

  std::vector<std::string> names(const char* kind) const;
  std::string about(const char* key, const std::string& output) const;
  void require_known(const char* kind, std::string_view flag, const std::vector<Assignment>& given) const;
  void bind_file(const Assignment& binding, const Options& options);
  void bind_kernel(const Assignment& assignment, const std::string& options);

  Digest digest_;
  Handle context_;
  Handle pipeline_;
  std::vector<OpaquePicture> opaque_pictures_;
};

// Runs frames of one shape, one at a time.
class Processor {
 public:
  // `runner` is the pipeline's handle or a clone, and must outlive this. Its named outputs get bound, and stay so.
  // `outputs` are those that are wanted, with "" for the result.
  Processor(const Pipeline& pipeline, const Handle& runner, const Shape& input,
            const std::vector<std::string>& outputs);

  const Shape& input() const { return input_; }
  const Shape& result_shape() const { return result_shape_; }
  const std::vector<Shape>& output_shapes() const { return output_shapes_; }

  // `results` has a frame for each of output_shapes(). Nothing else is downloaded.
  void process(const Frame& input, std::span<Frame> results);

  // The same in two steps. Until fetch(), the results stay on the device.
  void compute(const Frame& input);
  void fetch(std::span<Frame> results) const;

  // The steps for a caller that has the input and the result on the device.
  void run(const Handle& input, const Handle& result) const;
  void download_named(std::span<Frame> results) const;

 private:
  void process_into(const Frame& input, Frame& result) const;

  const Pipeline& pipeline_;
  const Handle& runner_;
  Shape input_;
  Shape result_shape_;
  std::vector<Shape> output_shapes_;
  std::optional<size_t> result_index_;  // among the outputs, if it is wanted
  std::vector<std::pair<size_t, Handle>> named_buffers_;

  // What compute() uses, from its first call on: two buffers, or where there is no bus a frame.
  std::optional<Handle> input_buffer_;
  std::optional<Handle> result_buffer_;
  std::optional<Frame> result_frame_;
  std::exception_ptr spoilt_;  // why that frame cannot be right, if so
};

}  // namespace dwell::cli
