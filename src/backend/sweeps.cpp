// There is only a forward transform. An inverse one conjugates before and after it.
#include "backend/sweeps.h"

#include <algorithm>
#include <utility>

#include "base/fourier_line.h"
#include "base/text.h"

namespace dwell::backend {

using fourier::LineMethod;
using fourier::Sweep;

namespace {

LineMethod line_method(const ir::Fourier& method, Axis axis) {
  return {method.lengths[axis], axis == Axis::kX && method.is_real()};
}

double inverse_count(const PerAxis& lengths) { return 1 / static_cast<double>(lengths.x * lengths.y * lengths.z); }

}  // namespace

Sweeps::Sweeps(const ir::Fourier& method, SampleType type, const Launch* launch)
    : method_(method), launch_(launch), number_bytes_(int64_t{2} * info(type).bytes), extents_(method.result) {
  if (!method.filters()) extents_.c = 1;
  for (const Axis axis : axes_) {
    if (method.lengths[axis] > 1) extents_[axis] = method.lengths[axis];
  }
  if (method.is_real() && method.lengths.x > 1) extents_.x = method.lengths.x / 2 + 1;
  const bool correlates = method.task == ir::Fourier::Task::kCorrelate;
  const Array spectrum = correlates ? take(extents_) : result();
  for (int place = 0; place < axes_.rank(); ++place) add_forward(place, spectrum);
  for (int place = axes_.rank() - 1; correlates && place >= 0; --place) add_backward(place, spectrum);
}

std::string Sweeps::lengths() const {
  std::vector<std::string> each;
  for (const Sweep& sweep : all()) each.push_back(std::to_string(sweep.length));
  return join(each, ", ");
}

Sweeps::Array Sweeps::image() const {
  const View view = input(0);
  Array array{view.address, view.strides};
  for (const Axis axis : kAllAxes) {
    if (method_.source[axis] == 1) array.strides[axis] = 0;
    if (!method_.turned || axis == Axis::kT || axis == Axis::kC) continue;
    array.address += (method_.source[axis] - 1) * array.strides[axis];
    array.strides[axis] = -array.strides[axis];
  }
  return array;
}

Sweeps::Array Sweeps::result() const {
  const View view = launch_ != nullptr ? launch_->outputs.front() : View();
  return method_.task == ir::Fourier::Task::kSpectrum ? half_spectrum(view) : Array{view.address, view.strides};
}

Sweeps::Array Sweeps::half_spectrum(const View& view) const {
  const int64_t width = fourier::half_spectrum_width(method_.lengths.x);
  Array array{view.address, view.strides};
  for (const Axis axis : {Axis::kT, Axis::kZ, Axis::kY}) {
    if (view.shape.extents()[axis] == 1) array.strides[axis] = 0;
  }
  array.strides.c = view.shape.size.width > width ? width * number_bytes_ : 0;
  return array;
}

Sweeps::Array Sweeps::take(PerAxis extents) {
  if (extents.x > 16) extents.x = round_up<int64_t>(extents.x, 16);
  Array array{(launch_ != nullptr ? launch_->workspace : 0) + taken_, {}};
  int64_t bytes = number_bytes_;
  for (const Axis axis : {Axis::kX, Axis::kY, Axis::kZ, Axis::kC, Axis::kT})
    array.strides[axis] = std::exchange(bytes, bytes * extents[axis]);
  taken_ += round_up<int64_t>(bytes, 64);
  workspace_bytes_ = std::max(workspace_bytes_, taken_);
  return array;
}

fourier::Lines Sweeps::lines_of(const Array& array) const {
  fourier::Lines lines{reinterpret_cast<unsigned char*>(array.address), array.strides[axis_], {}};
  for (size_t i = 0; i < others_.size(); ++i) lines.strides[i] = array.strides[others_[i]];
  return lines;
}

Sweep Sweeps::sweep_along(int place, const Array& from, const Array& to) {
  axis_ = axes_[place];
  Axis* other = others_.data();
  for (const bool several : {true, false}) {
    for (const Axis axis : {Axis::kX, Axis::kY, Axis::kZ, Axis::kT, Axis::kC}) {
      if (axis != axis_ && (extents_[axis] > 1) == several) *other++ = axis;
    }
  }
  Sweep sweep{};
  sweep.length = static_cast<int>(line_method(method_, axis_).inner);
  sweep.kept = sweep.along.length = static_cast<int>(extents_[axis_]);
  sweep.roots = reinterpret_cast<const void*>(input(1 + place).address);
  sweep.source = lines_of(from);
  sweep.target = lines_of(to);
  sweep.border = Border::kConstant;
  sweep.sign = sweep.scale_re = sweep.scale_im = 1;
  sweep.along_x = axis_ == Axis::kX;
  sweep.period = static_cast<int>(method_.lengths[axis_]);
  for (size_t i = 0; i < others_.size(); ++i) {
    sweep.counts[i] = sweep.across[i].length = static_cast<int>(extents_[others_[i]]);
    sweep.periods[i] = static_cast<int>(method_.lengths[others_[i]]);
  }
  return sweep;
}

void Sweeps::add_forward(int place, const Array& spectrum) {
  using Task = ir::Fourier::Task;
  const LineMethod::Kind kind = line_method(method_, axes_[place]).kind;
  Sweep sweep = sweep_along(place, place == 0 ? image() : spectrum, spectrum);
  if (place == 0) {
    const auto extend = [&](Axis axis, fourier::Extent& extent) {
      if (method_.lengths[axis] > 1)
        extent = {static_cast<int>(method_.before[axis]), static_cast<int>(method_.source[axis])};
    };
    extend(axis_, sweep.along);
    for (size_t i = 0; i < others_.size(); ++i) extend(others_[i], sweep.across[i]);
    sweep.border = method_.border;
    sweep.fill = launch_ != nullptr ? launch_->uniforms.front() : 0;
    if (method_.is_real()) sweep.reads = kind == LineMethod::Kind::kHalved ? Sweep::Reads::kPairs : Sweep::Reads::kReal;
    if (method_.task == Task::kInverse) sweep.sign = -1;
  }
  if (place == axes_.rank() - 1) {
    if (method_.task == Task::kCorrelate) sweep.factor = lines_of(half_spectrum(input(1 + axes_.rank())));
    sweep.goes_on = method_.task == Task::kCorrelate && place > 0;
    if (method_.task == Task::kInverse) sweep.scale_im = -(sweep.scale_re = inverse_count(method_.lengths));
    if (method_.is_real() && !method_.filters()) sweep.mirrored_width = static_cast<int>(method_.lengths.x);
  }
  kind == LineMethod::Kind::kChirped ? add_chirped(sweep) : add(sweep);
}

// The product is conjugated already, and the result is real.
void Sweeps::add_backward(int place, const Array& spectrum) {
  Sweep sweep = sweep_along(place, spectrum, place == 0 ? result() : spectrum);
  extents_[axis_] = method_.result[axis_];
  sweep.kept = static_cast<int>(extents_[axis_]);
  if (place == 0) {
    sweep.reads = Sweep::Reads::kHalf;
    sweep.scale_re = sweep.scale_im = inverse_count(method_.lengths);
  }
  add(sweep);
}

// Three sweeps do what `whole` says: one for the chirp's own spectrum, and two for the convolution with it.
void Sweeps::add_chirped(const Sweep& whole) {
  const int64_t taken_before = taken_;
  PerAxis extents = extents_;
  extents[axis_] = whole.length;
  const fourier::Lines padded = lines_of(take(extents));
  const auto one_line = [&](uint64_t address) {
    return fourier::Lines{reinterpret_cast<unsigned char*>(address), number_bytes_, {}};
  };
  const fourier::Lines chirp = one_line(reinterpret_cast<uintptr_t>(whole.roots) + whole.length * number_bytes_);
  const fourier::Lines filter = one_line(take({1, 1, 1, whole.length, 1}).address);
  taken_ = taken_before;

  Sweep there = whole;
  there.chirp = chirp.data;
  there.factor = filter;
  there.target = padded;
  there.goes_on = true;
  there.kept = whole.length;
  there.scale_re = there.scale_im = 1;
  there.mirrored_width = 0;

  Sweep back = whole;
  back.reads = Sweep::Reads::kComplex;
  back.source = padded;
  back.along = {0, whole.length};
  back.sign = 1;
  back.factor = chirp;

  Sweep own = back;
  std::ranges::fill(own.counts, 1);
  own.source = chirp;
  own.factor = {};
  own.target = filter;
  own.kept = whole.length;
  own.scale_re = own.scale_im = 1.0 / whole.length;
  own.mirrored_width = 0;

  for (const Sweep& sweep : {own, there, back}) add(sweep);
}

}  // namespace dwell::backend
