#include "runtime/user/stage.h"

#include "base/error.h"
#include "runtime/user/grid.h"

namespace dwell::runtime {
namespace {

constexpr size_t kFixedArguments = 4;

void check_form(const backend::UserKernel& kernel, const ir::External& stage) {
  const std::vector<backend::Parameter>& types = kernel.parameters;
  if (types.size() < kFixedArguments || !types[0].pointer || !types[1].pointer ||
      (types[0].constant && types[1].constant) || !KernelParameter(kernel, 2).is_integer() ||
      !KernelParameter(kernel, 3).is_integer()) {
    fail(DWELL_ERROR_TYPE,
         "{} cannot be a stage: its parameters must start (const T* in, U* out, int width, int height)",
         signature_of(kernel));
  }
  const size_t further = types.size() - kFixedArguments;
  if (further == stage.arguments.size()) return;
  fail(
      DWELL_ERROR_ARGUMENT,
      "{} takes {} argument{} after the height, but the stage gives {}; list them, as in kernel(name, [1, $x, @image])",
      signature_of(kernel), further, further == 1 ? "" : "s", stage.arguments.size());
}

// Guessing wrongly would overwrite the source, and give zeros.
int input_place(const backend::UserKernel& kernel, const ir::External& stage) {
  const std::vector<backend::Parameter>& types = kernel.parameters;
  const int place = stage.input_place.value_or(types[1].constant ? 1 : 0);
  if (types[1 - place].constant)
    fail(DWELL_ERROR_TYPE, "first= makes {} the result, but it points to const",
         KernelParameter(kernel, 1 - place).title());
  if (stage.input_place || types[place].constant) return place;
  fail(DWELL_ERROR_TYPE,
       "neither pointer of {} is const, so either could be the input; declare that one const, or give first=in or "
       "first=out",
       signature_of(kernel));
}

ArgumentBytes pixels_for(const KernelParameter& parameter, const backend::View& image) {
  ArgumentBytes address = parameter.pointer_to(image);
  if (parameter.type().bytes <= image.shape.format.bytes()) return address;
  fail(DWELL_ERROR_TYPE, "{} points to {} bytes, but a stage has a thread for each pixel, and one of {} has {}",
       parameter.title(), parameter.type().bytes, to_string(image.shape), image.shape.format.bytes());
}

}  // namespace

StageCall::StageCall(const KernelCode& code, const ir::External& stage,
                     const std::function<backend::View(ir::ImageId)>& view_of, std::span<const double> uniforms) {
  const backend::UserKernel& kernel = code.kernel();
  check_form(kernel, stage);
  arguments.resize(kFixedArguments);
  const int in = input_place(kernel, stage);
  arguments[in] = pixels_for(KernelParameter(kernel, in), view_of(stage.input));
  const backend::View result = view_of(stage.result);
  try {
    arguments[1 - in] = pixels_for(KernelParameter(kernel, 1 - in), result);
  } catch (const Error& error) {
    fail(error.status(), "{}; the stage's type= and channels= set its result", error.what());
  }
  const Size size = result.shape.size;
  arguments[2] = KernelParameter(kernel, 2).number(size.width);
  arguments[3] = KernelParameter(kernel, 3).number(size.height);

  for (const ir::External::Argument& argument : stage.arguments) {
    const KernelParameter parameter(kernel, std::ssize(arguments));
    arguments.push_back(argument.image ? parameter.pointer_to(view_of(argument.index))
                                       : parameter.number(uniforms.empty() ? 0 : uniforms[argument.index]));
    if (argument.image && !parameter.type().constant) {
      fail(DWELL_ERROR_TYPE, "{} must point to const, since a stage writes only its result", parameter.title());
    }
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
