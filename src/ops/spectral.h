// Fourier transforms, and correlation by them, for operators to build on. All need Traits::sees_size.
#pragma once

#include "ops/stage_builder.h"

namespace dwell::ops {

// Of one real channel or of two, to two channels in `precision`. `along` has some of x, y and z.
ImageId fourier_transform(Lowering& lowering, ImageId image, ir::Precision precision, const Axes& along, bool inverse);

// Correlates images of one shape with one kernel, each channel alone, and gives floats of `precision`.
//
// The kernel has one channel, or as many as the image. Its slices are its depth, and each frame may have its own. Its
// spectrum is made here, so if it comes from @buffers alone that work is done once.
class SpectralFilter {
 public:
  // The result has the shape of `like`. `window` has the kernel's sides. `turned` takes its taps from last to first.
  SpectralFilter(Lowering& lowering, ImageId like, ImageId kernel, ir::Precision precision, const Cuboid& window,
                 bool turned, const BorderRule& rule);

  // The result has a pixel for each place where the kernel lies wholly inside the image. It must fit.
  SpectralFilter(Lowering& lowering, ImageId like, ImageId kernel, ir::Precision precision);

  ImageId operator()(ImageId image) const;

 private:
  void add_spectrum(ImageId kernel, bool turned);

  Lowering& lowering_;
  ir::Precision precision_;
  ir::Fourier method_;
  Number fill_;
  std::vector<ImageId> tables_;
  ImageId spectrum_ = 0;
};

// Taps of the text as an image, or the one that is bound.
ImageId kernel_image(Lowering& lowering, const Coefficients& taps, ir::Precision precision);

// Whether a kernel is so large that it is quicker by its spectrum. That is the same on each device.
bool is_quicker_by_fft(const Cuboid& window);

}  // namespace dwell::ops
