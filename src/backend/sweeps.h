// A launch of an ir::Fourier, as the sweeps that both back ends do one after the other.
#pragma once

#include <array>
#include <span>
#include <string>

#include "backend/launch.h"
#include "base/portable/sweep.h"
#include "ir/primitives/fourier.h"

namespace dwell::backend {

class Sweeps {
 public:
  // Without a launch, their addresses mean nothing.
  Sweeps(const ir::Fourier& method, SampleType type, const Launch* launch = nullptr);

  [[nodiscard]] std::span<const fourier::Sweep> all() const { return std::span(sweeps_).first(count_); }

  // That they take at the start of the launch's workspace. It is a multiple of 64.
  [[nodiscard]] int64_t workspace_bytes() const { return workspace_bytes_; }

  // For people.
  [[nodiscard]] std::string lengths() const;

 private:
  struct Array {
    uint64_t address = 0;
    PerAxis strides;
  };

  [[nodiscard]] Array image() const;
  [[nodiscard]] Array result() const;
  [[nodiscard]] Array half_spectrum(const View& view) const;
  [[nodiscard]] View input(size_t place) const { return launch_ != nullptr ? launch_->inputs[place] : View(); }
  Array take(PerAxis extents);

  // One that reads and writes whole lines of complex numbers, as many as `extents_` has.
  fourier::Sweep sweep_along(int place, const Array& from, const Array& to);
  [[nodiscard]] fourier::Lines lines_of(const Array& array) const;

  void add_forward(int place, const Array& spectrum);
  void add_backward(int place, const Array& spectrum);
  void add_chirped(const fourier::Sweep& whole);
  void add(const fourier::Sweep& sweep) { sweeps_.at(count_++) = sweep; }

  const ir::Fourier& method_;
  const Launch* launch_;
  Axes axes_ = method_.axes();
  int64_t number_bytes_;  // of a complex one
  PerAxis extents_;       // of the complex numbers so far
  Axis axis_ = Axis::kX;  // of the newest sweep
  std::array<Axis, fourier::kOtherAxes> others_{};
  std::array<fourier::Sweep, 9> sweeps_{};  // three axes may take three each
  size_t count_ = 0;
  int64_t taken_ = 0;
  int64_t workspace_bytes_ = 0;
};

}  // namespace dwell::backend
