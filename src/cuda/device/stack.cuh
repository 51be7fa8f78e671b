// Which slice of a batch or a volume a block works on.
#pragma once

#include "base/border.h"
#include "cuda/device/intrinsics.cuh"
#include "cuda/device/layout.h"

namespace dwell::device {

struct Slice {
  unsigned t, z, c;
  int depth;

  DWELL_INLINE explicit Slice(const StackLayout& stack) : z(stack.first_z + blockIdx.y), depth(stack.depth) {
    const auto frame = static_cast<unsigned>(static_cast<unsigned long long>(blockIdx.z) * stack.inverse_planes >>
                                             StackLayout::kInverseBits);
    t = stack.first_frame + frame;
    c = blockIdx.z - frame * stack.planes;
  }

  DWELL_INLINE Slice(unsigned frame, unsigned slice, unsigned plane, int slices)
      : t(frame), z(slice), c(plane), depth(slices) {}

  DWELL_INLINE Image of(const Images& images) const { return at(images, t, z); }

  DWELL_INLINE Image of(const Images& images, SliceShift shift) const {
    return at(images, t, fold(static_cast<int>(z) + shift.dz, depth, static_cast<Border>(shift.border)));
  }

  // The first frame finds a state where the last run left it, and the others where this one writes it.
  DWELL_INLINE Image recalled(const Images& state) const { return at(state, t == 0 ? 0 : 1, z); }

  DWELL_INLINE bool has(SliceShift shift) const { return z + shift.dz < static_cast<unsigned>(depth); }

 private:
  DWELL_INLINE Image at(const Images& images, unsigned frame, unsigned slice) const {
    Image image = images.first;
    image.data += frame * images.t + slice * images.z + c * images.c;
    return image;
  }
};

// By way of an integer, the compiler would no longer know that it points to global memory.
template <class T>
DWELL_INLINE void move_by(T*& pointer, long long bytes) {
  pointer = reinterpret_cast<T*>(const_cast<char*>(reinterpret_cast<const char*>(pointer)) + bytes);
}

// The arguments of a procedure's kernel, for this block's slice.
template <class Arguments>
DWELL_INLINE Arguments in_slice(const Stacked<Arguments>& all) {
  const Slice slice(all.slices.stack);
  Arguments own = all.first;
  for_each_pointer(own, [&](auto*& pointer, Operand operand) {
    const auto& step = all.slices.steps[operand];
    move_by(pointer, slice.t * step.t + slice.z * step.z + slice.c * step.c);
  });
  return own;
}

}  // namespace dwell::device
