#include "runtime/user/stage.h"

#include "base/error.h"
#include "runtime/user/grid.h"
#include "runtime/user/places.h"
#include "runtime/user/races.h"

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

// With the wrong one, a kernel would leave most of the result unwritten, or run off the images.
bool has_one_index(const backend::UserKernel& kernel, const ir::External& stage, Size size) {
  if (stage.one_index) return *stage.one_index;
  if (kernel.use.known) return !kernel.use.reads[1].thread && !kernel.use.reads[1].block;
  if (size.height == 1 || (stage.block && stage.block->height > 1)) return false;
  fail(DWELL_ERROR_LAUNCH,
       "dwell cannot read the code of '{}', so it cannot tell how a thread finds its pixel; give indices=xy if it has "
       "an x and a y, or indices=x if it has one index for all the pixels",
       kernel.name);
}

}  // namespace

StageCall::StageCall(const KernelCode& code, const ir::External& stage,
                     const std::function<backend::View(ir::ImageId)>& view_of, std::span<const double> uniforms)
    : code_(code) {
  const backend::UserKernel& kernel = code.kernel();
  const ir::External::Places places = places_in(kernel, stage);
  check_count(kernel, stage);
  input_ = places.input;
  arguments_.resize(kernel.parameters.size());
  arguments_[places.input] = pixels_for(KernelParameter(kernel, places.input), view_of(stage.input));
  const backend::View result = view_of(stage.result);
  try {
    arguments_[places.result] = pixels_for(KernelParameter(kernel, places.result), result);
  } catch (const Error& error) {
    fail(error.status(), "{}; the stage's type= and channels= set its result", error.what());
  }
  if (!stage.names_channels) check_channels(KernelParameter(kernel, places.result), result.shape);
  const Size size = result.shape.size;
  arguments_[places.width] = {KernelParameter(kernel, places.width).number(size.width)};
  arguments_[places.height] = {KernelParameter(kernel, places.height).number(size.height)};

  int64_t index = 0;
  for (const ir::External::Argument& argument : stage.arguments) {
    while (!arguments_[index].value.empty()) ++index;
    const KernelParameter parameter(kernel, index);
    if (!argument.image) {
      arguments_[index] = {parameter.number(uniforms.empty() ? 0 : uniforms[argument.index])};
      continue;
    }
    arguments_[index] = {parameter.pointer_to(view_of(argument.index)), view_of(argument.index)};
    if (!parameter.type().constant)
      fail(DWELL_ERROR_TYPE, "{} must point to const, since a stage writes only its result", parameter.title());
  }
  const bool one_index = has_one_index(kernel, stage, size);
  const auto extent =
      one_index ? backend::Extent{size.width * size.height, 1, 1} : backend::Extent{size.width, size.height, 1};
  if (!stage.block) {
    grid_ = code.grid_for(extent);
    return;
  }
  if (one_index && stage.block->height > 1)
    fail(DWELL_ERROR_LAUNCH, "'{}' has one index, so the y of block= must be 1", kernel.name);
  grid_ = grid_in_blocks(kernel, extent, {stage.block->width, stage.block->height, 1}, stage.shared_bytes,
                         stage.surplus_runs);
}

void StageCall::launch() {
  const KernelParameter input(code_.kernel(), input_);
  const std::optional<backend::View> source = arguments_[input_].buffer;
  if (!source || input.type().constant || !input.type().access.may_write) return code_.launch(grid_, arguments_);

  // The input may be the caller's own buffer, so a kernel that may write to it gets a copy.
  Context& context = code_.context();
  const Scratch copy(context.pool(), *source);
  context.queue().copy(*source, copy.view);
  arguments_[input_] = {input.pointer_to(copy.view), copy.view};
  code_.launch(grid_, arguments_);
  if (context.guards() != nullptr && differ(context.queue(), *source, copy.view))
    refuse_writing_input(code_.kernel(), input_);
}

}  // namespace dwell::runtime
