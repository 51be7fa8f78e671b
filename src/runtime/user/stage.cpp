#include "runtime/user/stage.h"

#include "base/error.h"
#include "runtime/user/grid.h"
#include "runtime/user/places.h"

namespace dwell::runtime {
namespace {

constexpr size_t kFixedArguments = 4;

void check_count(const backend::UserKernel& kernel, const ir::External& stage) {
  const size_t further = kernel.parameters.size() - kFixedArguments;
  if (further == stage.arguments.size()) return;
  fail(DWELL_ERROR_ARGUMENT,
       "{} takes {} argument{} besides its images and their size, but the stage gives {}; list them, as in "
       "kernel(name, [1, $x, @image])",
       signature_of(kernel), further, further == 1 ? "" : "s", stage.arguments.size());
}

KernelArgument pixels_for(const KernelParameter& parameter, const backend::View& image) {
  ArgumentBytes address = parameter.pointer_to(image);
  if (parameter.type().bytes <= image.shape.format.bytes()) return {std::move(address), image};
  fail(DWELL_ERROR_TYPE, "{} points to {} bytes, but a stage has a thread for each pixel, and one of {} has {}",
       parameter.title(), parameter.type().bytes, to_string(image.shape), image.shape.format.bytes());
}

// A kernel for one channel would take the samples of the image's top for pixels, and leave the rest unwritten.
void check_channels(const KernelParameter& result, const Shape& shape) {
  const backend::Parameter& type = result.type();
  if (type.bytes >= shape.format.bytes() || type.bytes == 0 || type.access.most_bytes_stored != type.bytes) return;
  fail(DWELL_ERROR_TYPE,
       "each thread writes one sample through {0}, but a pixel of {1} has {2}; give the kernel one channel, or say "
       "channels=1 if it makes one of several, or channels={2} if it means to write only one",
       result.title(), to_string(shape), shape.format.channels);
}

}  // namespace

StageCall::StageCall(const KernelCode& code, const ir::External& stage,
                     const std::function<backend::View(ir::ImageId)>& view_of, std::span<const double> uniforms) {
  const backend::UserKernel& kernel = code.kernel();
  const ir::External::Places places = places_in(kernel, stage);
  check_count(kernel, stage);
  arguments.resize(kernel.parameters.size());
  arguments[places.input] = pixels_for(KernelParameter(kernel, places.input), view_of(stage.input));
  const backend::View result = view_of(stage.result);
  try {
    arguments[places.result] = pixels_for(KernelParameter(kernel, places.result), result);
  } catch (const Error& error) {
    fail(error.status(), "{}; the stage's type= and channels= set its result", error.what());
  }
  if (!stage.names_channels) check_channels(KernelParameter(kernel, places.result), result.shape);
  const Size size = result.shape.size;
  arguments[places.width] = {KernelParameter(kernel, places.width).number(size.width)};
  arguments[places.height] = {KernelParameter(kernel, places.height).number(size.height)};

  int64_t index = 0;
  for (const ir::External::Argument& argument : stage.arguments) {
    while (!arguments[index].value.empty()) ++index;
    const KernelParameter parameter(kernel, index);
    if (!argument.image) {
      arguments[index] = {parameter.number(uniforms.empty() ? 0 : uniforms[argument.index])};
      continue;
    }
    arguments[index] = {parameter.pointer_to(view_of(argument.index)), view_of(argument.index)};
    if (!parameter.type().constant)
      fail(DWELL_ERROR_TYPE, "{} must point to const, since a stage writes only its result", parameter.title());
  }
  const bool one_index = !kernel.use.reads[1].thread && !kernel.use.reads[1].block;
  const auto extent =
      one_index ? backend::Extent{size.width * size.height, 1, 1} : backend::Extent{size.width, size.height, 1};
  if (!stage.block) {
    grid = code.grid_for(extent);
    return;
  }
  if (one_index && stage.block->height > 1)
    fail(DWELL_ERROR_LAUNCH, "'{}' has one index, so the y of block= must be 1", kernel.name);
  grid = grid_in_blocks(kernel, extent, {stage.block->width, stage.block->height, 1}, stage.shared_bytes,
                        stage.surplus_runs);
}

}  // namespace dwell::runtime
