// A line that is only a copy of an image's row need not exist: routines can read and write that row itself.
#include <algorithm>

#include "cpu/interpreter.h"

namespace dwell::cpu {

void Interpreter::avoid_copies() {
  std::vector<const backend::View*>& images = workspace_.images_;
  std::ranges::fill(images, nullptr);
  for (size_t i = 0; i < binding_.calls.size(); ++i) {
    const Call& call = binding_.calls[i];
    const Instruction& instruction = *call.instruction;
    const backend::View* image = instruction.avoidable && !streams(instruction) ? image_for(call) : nullptr;
    workspace_.avoided_[i] = image != nullptr ? 1 : 0;
    if (image != nullptr)
      images[instruction.results.empty() ? call.operands.front().plane : instruction.results.front()] = image;
  }
}

// An ordinary store first reads its cache line, which for a large result is a third of the traffic with memory.
bool Interpreter::streams(const Instruction& instruction) const {
  constexpr int64_t kLeastBytes = 3 << 20;
  if (!instruction.may_stream) return false;
  const backend::View& image = launch_.outputs[instruction.image];
  return launch_.region.width() * launch_.region.height() * image.shape.format.bytes() >= kLeastBytes &&
         std::ranges::none_of(launch_.inputs, [&](const backend::View& input) { return image.overlaps(input); });
}

// Routines overrun a line unless it is whole blocks, and they take no care of a pass in place.
const backend::View* Interpreter::image_for(const Call& call) const {
  const Instruction& instruction = *call.instruction;
  const auto unless_shared = [](const backend::View& image, std::span<const backend::View> others) {
    const bool aligned = (image.address | image.strides.y) % image.shape.format.bytes() == 0;
    return aligned && std::ranges::none_of(others, [&](auto& other) { return image.overlaps(other); }) ? &image
                                                                                                       : nullptr;
  };
  const bool starts_line = x0_ % kColumnStep == 0;
  if (instruction.key.family == Family::kSplit) {
    const Plane& plane = program_.planes[instruction.results.front()];
    const int64_t end = int64_t{x1_} + plane.halo_x;
    const bool inside = x0_ >= plane.halo_x + kColumnStep && end + kOverrun <= width_;
    const bool in_blocks = starts_line && (plane.halo_x == 0 || x0_ == 0) && !plane.pad &&
                           x0_ + round_up<int64_t>(std::min<int64_t>(end, width_) - x0_, kOverrun) <= width_;
    return inside || in_blocks ? unless_shared(launch_.inputs[instruction.image], launch_.outputs) : nullptr;
  }
  const Operand& source = call.operands.front();
  const backend::View* image = workspace_.images_[source.plane];
  if (instruction.key.family == Family::kEither) return source == Operand{source.plane} ? image : nullptr;
  const bool in_blocks = starts_line && (x1_ - x0_) % kOverrun == 0;
  return image == nullptr && in_blocks ? unless_shared(launch_.outputs[instruction.image], launch_.inputs) : nullptr;
}

}  // namespace dwell::cpu
