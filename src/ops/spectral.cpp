#include "ops/spectral.h"

#include "base/fourier_line.h"
#include "ops/resample.h"

namespace dwell::ops {
namespace {

constexpr std::array kTransformedAxes{Axis::kX, Axis::kY, Axis::kZ};

void check_line(const Lowering& lowering, Axis axis, int64_t length) {
  if (length <= fourier::kLongestLine) return;
  lowering.refuse("this needs a Fourier transform of {} samples along {}, but {} is the most", length, letter(axis),
                  fourier::kLongestLine);
}

std::vector<ImageId> add_line_tables(Lowering& lowering, const ir::Fourier& method, SampleType type) {
  std::vector<ImageId> tables;
  for (const Axis axis : method.axes()) {
    const fourier::LineMethod line(method.lengths[axis], axis == Axis::kX && method.is_real());
    tables.push_back(
        lowering.add_line_table({type, 2}, line.table_entries(), {}, [line](Values) { return line.table(); }));
  }
  return tables;
}

// `others` follow the image among the inputs.
ImageId add_fourier(Lowering& lowering, const ir::Fourier& method, ImageId image, std::vector<ImageId> others,
                    const Number& fill) {
  const SampleType type = lowering.format(others.front()).type;
  others.insert(others.begin(), as_type(lowering, image, type));
  PerAxis extents = method.result;
  if (method.task == ir::Fourier::Task::kSpectrum)
    extents.x = fourier::half_spectrum_width(method.lengths.x) * std::exchange(extents.c, 2);
  const int64_t planes = extents.c > kMaxChannels ? extents.c : 1;
  const ir::Image result{{type, static_cast<int>(extents.c / planes)},
                         lowering.sized({extents.x, extents.y}),
                         ir::Range::of(type),
                         {extents.t, extents.z, planes}};
  const ImageId id = lowering.add_primitive({method, std::move(others), {lowering.add_uniform(fill)}}, result);
  lowering.origins().set(id, {lowering.origins().of(image).source});
  return id;
}

}  // namespace

ImageId fourier_transform(Lowering& lowering, ImageId image, ir::Precision precision, const Axes& along, bool inverse) {
  const PerAxis extents = lowering.shape(image).extents();
  ir::Fourier method{inverse ? ir::Fourier::Task::kInverse : ir::Fourier::Task::kForward, extents, extents};
  method.result.c = 2;
  for (const Axis axis : along) check_line(lowering, axis, method.lengths[axis] = extents[axis]);
  return add_fourier(lowering, method, image, add_line_tables(lowering, method, ir::float_type(precision)), {});
}

SpectralFilter::SpectralFilter(Lowering& lowering, ImageId like, ImageId kernel, ir::Precision precision,
                               const Cuboid& window, bool turned, const BorderRule& rule)
    : lowering_(lowering),
      precision_(precision),
      method_{ir::Fourier::Task::kCorrelate, lowering.shape(like).extents(), lowering.shape(like).extents()} {
  method_.before = {0, -window.z, -window.slice.y, -window.slice.x, 0};
  method_.border = rule.border;
  if (rule.border == Border::kConstant) fill_ = stored_fill(lowering, rule, precision, lowering.format(like).type);
  add_spectrum(kernel, turned);
}

SpectralFilter::SpectralFilter(Lowering& lowering, ImageId like, ImageId kernel, ir::Precision precision)
    : lowering_(lowering),
      precision_(precision),
      method_{ir::Fourier::Task::kCorrelate, lowering.shape(like).extents(), lowering.shape(like).extents()} {
  for (const Axis axis : kTransformedAxes) {
    method_.result[axis] -= lowering.shape(kernel).extents()[axis] - 1;
    if (method_.result[axis] < 1) bug("a kernel is larger than its image");
  }
  add_spectrum(kernel, false);
}

// There is no transform along an axis where the kernel has one tap, but for x.
void SpectralFilter::add_spectrum(ImageId kernel, bool turned) {
  const PerAxis taps = lowering_.shape(kernel).extents();
  if (taps.c != 1 && taps.c != method_.source.c) bug("a kernel has other channels than its image");
  method_.result.t = lowering_.broadcast({method_.source.t}, {taps.t}).frames;
  for (const Axis axis : kTransformedAxes) {
    if (axis != Axis::kX && taps[axis] == 1) continue;
    check_line(lowering_, axis, method_.result[axis] + taps[axis] - 1);
    method_.lengths[axis] = fourier::padded_length(method_.result[axis] + taps[axis] - 1);
  }
  double samples = 1;
  for (const Axis axis : kAllAxes)
    samples *= static_cast<double>(std::max(method_.result[axis], method_.lengths[axis]));
  if (samples > kMaxPixels) lowering_.refuse("the extended image would be larger than any memory");
  tables_ = add_line_tables(lowering_, method_, ir::float_type(precision_));
  const PerAxis& lengths = method_.lengths;
  const ir::Fourier own{.task = ir::Fourier::Task::kSpectrum,
                        .source = taps,
                        .result = {taps.t, lengths.z, lengths.y, lengths.x / 2 + 1, taps.c},
                        .lengths = lengths,
                        .turned = turned};
  spectrum_ = add_fourier(lowering_, own, kernel, tables_, {});
}

ImageId SpectralFilter::operator()(ImageId image) const {
  if (lowering_.shape(image).extents() != method_.source) bug("a filter was made for another shape");
  std::vector others = tables_;
  others.push_back(spectrum_);
  return add_fourier(lowering_, method_, image, std::move(others), fill_);
}

ImageId kernel_image(Lowering& lowering, const Coefficients& taps, ir::Precision precision) {
  if (taps.bound) return lowering.resolve(*taps.bound, 0);
  const ImageId table = StageBuilder(lowering, lowering.input(), precision).table(taps);
  StageBuilder stage(lowering, table, precision);
  stage.resize_like(lowering.sized(taps.size));
  const NodeId width = stage.constant(static_cast<double>(taps.size.width));
  const NodeId place = stage.apply(Op::kFma, {stage.apply(Op::kY, {}), width, stage.apply(Op::kX, {})});
  return stage.finish({stage.look_up(table, 0, place)}, stage.float_type());
}

bool is_quicker_by_fft(const Cuboid& window) {
  constexpr int64_t kMostDirectTaps = 256;
  return window.samples() > kMostDirectTaps;
}

}  // namespace dwell::ops
