#include "cpu/primitives/regions.h"

namespace dwell::cpu {

std::unique_ptr<Procedure> make_procedure(const ir::Regions& method, const plan::PrimitiveStep& step) {
  const std::vector<PixelFormat>& formats = step.input_formats;
  if (method.task == ir::Regions::Task::kLabel || method.task == ir::Regions::Task::kSeeded)
    return make_labeller(formats[0].type, method);
  return make_object_table(formats[0].type, formats.size() > 1 ? std::optional(formats[1].type) : std::nullopt);
}

}  // namespace dwell::cpu
