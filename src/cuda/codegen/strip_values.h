// How a strip's lines refer to a value: at which lag, in which form and from which column. Conversions, shuffles and
// reads of rows are written where they are first needed.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "cuda/codegen/strip_plan.h"
#include "cuda/codegen/writer.h"

namespace dwell::cuda {

std::string_view type_name(SampleType form);
std::string pixels_type(PixelFormat format, int64_t pixels, bool mirrored);

// A packed form has no scalars.
inline SampleType unpacked(SampleType form) { return is_packed(form) ? SampleType::kF32 : form; }

class StripValues {
 public:
  StripValues(const plan::Pass& pass, const StripPlan& plan) : pass_(pass), nodes_(pass.nodes), plan_(plan) {}

 protected:
  // v7 is node 7's newest row, v7_1 the one before; v7a is the node computed again.
  [[nodiscard]] std::string name(ir::NodeId id, int lag) const;
  [[nodiscard]] SampleType form_of(ir::NodeId operand) const;
  [[nodiscard]] bool is_newest(ir::NodeId id, int lag) const;
  [[nodiscard]] bool keeps_last_row(ir::NodeId id) const;
  [[nodiscard]] int output_lag() const;

  // Defines `variable` at its first use in the step.
  std::string define(std::string variable, const std::string& expression, Writer* place = nullptr);

  // An operand as a reader at `lag` sees it, `dx` columns further right.
  std::string value(ir::NodeId operand, int lag, SampleType form, int dx = 0);
  std::string as_lanes(ir::NodeId operand, int lag, SampleType form);
  std::string biased_value(ir::NodeId operand, int lag, SampleType form);

  // Floats that become the operand when they are stored as u8.
  std::string unrounded(ir::NodeId operand, int lag);

  // The variable that an operand's kStore has defined on its way, if there is one.
  [[nodiscard]] std::optional<std::string> step_of_store(ir::NodeId operand, int lag, std::string_view step) const;

  std::string loaded(const ir::Node& load, int lag, SampleType form);

  const plan::Pass& pass_;
  const ir::Nodes& nodes_;
  const StripPlan& plan_;
  Writer state_;              // before the loop
  Writer reads_;              // at the top of a batch
  Writer step_;               // for each row
  Writer* current_ = &step_;  // takes what is defined
  std::set<std::string> defined_;
  std::set<SampleType> converted_to_{SampleType::kF32};

 private:
  // A node's row at some lag, in some form.
  using Row = std::tuple<ir::NodeId, int, SampleType>;

  std::string in_form(ir::NodeId id, int lag, SampleType form);
  std::string read(int input, int lag);

  std::map<Row, std::pair<int, int>> widths_;
};

}  // namespace dwell::cuda
