// The columns of objects that a text asks for, and the primitive that measures them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ops/stage_builder.h"

namespace dwell::ops {

struct AskedColumn {
  objects::Property property = objects::Property::kLabel;
  std::optional<int> channel{};
  lang::Position at{};

  [[nodiscard]] std::string name() const;  // in a table
};

// What a call measures, and in which images.
struct ObjectQuery {
  std::vector<AskedColumn> columns;
  std::optional<Term> intensity{};
  std::optional<Term> parents{};
  std::optional<Term> formula{};  // in which v[k] is columns[k]; the first is then the label

  // From the arguments intensity, parents and columns.
  static ObjectQuery of_table(const Arguments& arguments);

  // From intensity, parents and expression.
  static ObjectQuery of_expression(const Arguments& arguments);

  // `labels` are the stage's `input` as the primitive takes it, and `type` is what a formula is stored as.
  [[nodiscard]] ir::Primitive lower(Lowering& lowering, ImageId input, ImageId labels, ir::Objects method,
                                    SampleType type = SampleType::kF64) const;
};

}  // namespace dwell::ops
