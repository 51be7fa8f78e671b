#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/bundle.h"
#include "cli/digest.h"
#include "cli/options.h"

namespace dwell::cli {

// Whether the PIPELINE argument names a file: text, or a bundle.
bool is_pipeline_file(const std::string& argument);

// Compiles for this input, and gives the shape of an output.
Shape prepare(const dwell::Pipeline& runner, const Shape& input, const std::string& output = "");

// What --kernel NAME=FILE[:FUNCTION] names.
struct KernelFile {
  explicit KernelFile(const Assignment& kernel);

  std::string path;
  std::string function;
};

// What --bind NAME=FILE[:WxH[xC]:TYPE] or FILE[:AXES] names.
struct BoundFile {
  explicit BoundFile(const Assignment& binding);

  std::string path;
  std::optional<RawLayout> raw;
  std::string axes;
};

// How an output lies on the input.
struct Geometry {
  PlannedPixel pixel;
  bool own_channels = false;  // each comes from the same one of the input
  bool has_slices = false;    // several

  Scale scale_for(const Scale& input) const;
};

// The command line's pipeline on its device, with its $values set, its @inputs uploaded and its kernels compiled.
class Pipeline {
 public:
  explicit Pipeline(const Options& options);

  // Throws a UsageError if the text has a $value that the command line does not set.
  void require_values(const Options& options) const;

  // "cuda:0, NVIDIA H100"
  std::string device() const { return context_.id() + ", " + context_.name(); }

  // The CPU has none: its buffers are in the host's memory.
  bool has_bus() const { return context_.id() != "cpu"; }

  // Whether a frame's results may depend on the frames before it.
  bool remembers() const { return !pipeline_.info("stateful").empty(); }

  // Whether some bound image has several slices.
  bool binds_volume() const { return binds_volume_; }

  // Of the text, the values, the bound images and the kernels, as they were read.
  const Digest& digest() const { return digest_; }

  // "" for the result, then the name of every output in the text.
  std::vector<std::string> outputs() const;

  // What the samples in a row of an output are called, if anything.
  std::vector<std::string> columns(const std::string& output) const;

  bool gives_table(const std::string& output) const { return pipeline_.output_kind(output) == OutputKind::kTable; }
  bool gives_objects(const std::string& output) const { return about("limits", output) != "0"; }

  // Bit n is set if a picture of EXIF orientation n is upright somewhere on the output's way.
  int orientations(const std::string& output) const { return std::stoi(about("orientations", output)); }

  // Whether it could mean something by an alpha channel without failing on a picture that has none.
  bool may_address_alpha() const;

  // Gives `runner`, the handle or a clone, each opaque bound picture with or without its alpha, as `input` has.
  void bind_pictures_for(const dwell::Pipeline& runner, const Shape& input) const;

  // Compiles for this input. `output` is "" for the result.
  Shape output_shape(const Shape& input, const std::string& output) const;

  // These two compile nothing.
  bool suits(const Shape& input) const;
  Geometry geometry(const Shape& input, const std::string& output) const;

  // Of one frame of this shape with all its outputs.
  int64_t frame_bytes(const Shape& input) const;

  const Context& context() const { return context_; }
  const dwell::Pipeline& handle() const { return pipeline_; }

 private:
  struct OpaquePicture {
    std::string name;
    int32_t channels;
    Buffer whole;
    Buffer colours;
  };

  Pipeline(const Options& options, const std::optional<BundleFile>& bundle);

  dwell::Pipeline clone_for(const Shape& input) const;
  std::string about(const char* key, const std::string& output) const;
  void require_known(const char* kind, std::string_view flag, const std::vector<Assignment>& given) const;
  void bind_file(const Assignment& binding, const Options& options);
  void bind_kernel(const Assignment& assignment, const std::string& options);

  Digest digest_;
  Context context_;
  dwell::Pipeline pipeline_;
  std::vector<OpaquePicture> opaque_pictures_;
  bool binds_volume_ = false;
};

}  // namespace dwell::cli
