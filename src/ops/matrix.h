// A few numbers that an operator is given as a list, a list of rows or an image. Measurements may be among them.
#pragma once

#include "ops/formula.h"

namespace dwell::ops {

class Matrix {
 public:
  using Entries = std::vector<Formula>;  // in reading order

  struct Form {
    bool (*fits)(Size size);  // a list is one row
    std::string_view demand;  // follows "must be"
  };

  // Refuses other forms, and entries that are not finite.
  Matrix(const Arguments& arguments, std::string_view name, Form form);

  // Refuses one for which `holds` gives 0, as soon as that is known. `demand` follows "must be".
  void require(const Arguments& arguments, Formula (*holds)(const Entries&), std::string_view demand);

  [[nodiscard]] Entries entries(const Lowering& lowering, ImageId input) const;

  // Has each run check what is required.
  void check(Lowering& lowering, ImageId input, ImageId result) const;

 private:
  struct Demand {
    Formula (*holds)(const Entries&);
    std::string_view text;
  };

  [[nodiscard]] Entries written() const;
  [[nodiscard]] Number checked(const Demand& demand) const;

  Term term_;
  std::string_view name_;
  std::string title_;
  Form form_;
  std::vector<Demand> demands_;
};

// 1 if all are finite.
Formula all_finite(const Matrix::Entries& entries);

}  // namespace dwell::ops
