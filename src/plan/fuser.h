// Joins stages into one pass: a stage's loads of an earlier stage's result become that stage's nodes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/builder.h"
#include "plan/plan.h"

namespace dwell::plan {

class Fuser {
 public:
  explicit Fuser(const ir::Graph& graph) : graph_(graph) {}

  // False if the stage needs the whole of an earlier result, or has another size or direction. The fuser is then spent.
  bool add(const ir::Stage& stage);

  // From now on, `image` means what `computed` means now.
  void rename(ir::ImageId computed, ir::ImageId image) { computed_[image] = computed_.at(computed); }

  // Nothing if the stages break a rule of Pass.
  [[nodiscard]] std::optional<PassStep> finish(const std::vector<ir::ImageId>& outputs) const;

 private:
  [[nodiscard]] bool shares_launch(const ir::Stage& stage);
  [[nodiscard]] std::optional<ir::NodeId> computed_value(const ir::Node& read);
  [[nodiscard]] std::optional<ir::NodeId> in_another_slice(ir::NodeId value, const ir::Place& place);
  [[nodiscard]] std::optional<int64_t> stack_width(const PassStep& step) const;
  [[nodiscard]] bool is_recalled(ir::ImageId image) const;

  const ir::Graph& graph_;
  ir::Builder nodes_;
  std::map<ir::ImageId, std::vector<ir::NodeId>> computed_;
  std::vector<std::string> labels_;
  std::optional<ir::ImageId> sized_like_;
  Stack stack_;
  bool along_z_ = false;
  bool along_y_ = false;  // a stage tells y from z
};

}  // namespace dwell::plan
