#pragma once

#include <string_view>
#include <vector>

#include "cli/frame.h"

namespace dwell::cli {

// The function through which ImageJ measures one channel of 8 or 16 bits. Its signed 16-bit images are a case of it.
class Calibration {
 public:
  Calibration() = default;

  // From ImageJ's description.
  explicit Calibration(std::string_view description);

  // The type of the measured values. Throws if they need a function that dwell lacks.
  Type type_for(const Shape& stored) const;

  // `frame` has that type, and starts with the stored samples.
  void apply(const Shape& stored, Frame& frame) const;

 private:
  bool changes(const Shape& stored) const;
  bool is_line(double offset) const;

  static constexpr int kNone = 20;

  int function_ = kNone;              // by ImageJ's numbers
  std::vector<double> coefficients_;  // the constant first
  bool clips_at_zero_ = false;
};

}  // namespace dwell::cli
