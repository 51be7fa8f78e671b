// Joins stages into one pass: a stage's loads of an earlier stage's result become that stage's nodes.
//
// Where a stage reads that result at other places than its own, there are two ways. Arithmetic on single pixels is
// computed again at those places, so the index map, the crop or the gather moves to the pass's loads. Windows are not:
// the pass keeps their pixels, the stage is computed among those, and the map moves to its stores.
#pragma once

#include <functional>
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

  // False if the stage needs the whole of an earlier result, or has other slices or another direction. The fuser is
  // then spent.
  bool add(const ir::Stage& stage);

  // From now on, `image` means what `computed` means now.
  void rename(ir::ImageId computed, ir::ImageId image) { computed_[image] = computed_.at(computed); }

  // Nothing if the stages break a rule of Pass.
  [[nodiscard]] std::optional<PassStep> finish(const std::vector<ir::ImageId>& outputs) const;

 private:
  struct Computed {
    std::vector<ir::NodeId> channels;
    std::vector<ir::NodeId> seconds{};
    ir::ImageId sized_like = 0;  // of the pixels that those range over
    ir::IndexMap map{};          // from its own pixels to them, with no phase
    std::optional<ir::Measure> measure{};
    bool has_window = false;
  };

  // What a node becomes, given its operands' new ids. Nothing if it cannot move.
  using Substitute = std::function<std::optional<ir::NodeId>(ir::Operation, const ir::Range&)>;

  [[nodiscard]] bool shares_launch(const ir::Stage& stage);
  [[nodiscard]] const Computed* source_of(const ir::Node& read) const;
  [[nodiscard]] std::optional<Computed> placement_of(const ir::Stage& stage) const;
  [[nodiscard]] std::optional<ir::NodeId> computed_value(const ir::Node& read, const Computed& reader);
  [[nodiscard]] std::optional<ir::NodeId> substituted(ir::NodeId value, const Substitute& substitute);
  [[nodiscard]] std::optional<ir::NodeId> in_another_slice(ir::NodeId value, const ir::Place& place);
  [[nodiscard]] std::optional<ir::NodeId> in_part(ir::NodeId value, int origin_uniform);
  [[nodiscard]] std::optional<ir::NodeId> through_map(ir::NodeId value, const ir::IndexMap& map, bool same_size);
  [[nodiscard]] std::optional<ir::NodeId> at_position(ir::NodeId value, const ir::Operation& gather);
  [[nodiscard]] bool add_outputs(const std::vector<ir::ImageId>& outputs, std::span<const ir::NodeId> roots,
                                 PassStep& step) const;
  [[nodiscard]] std::optional<int64_t> stack_width(const PassStep& step) const;
  [[nodiscard]] bool is_recalled(ir::ImageId image) const;

  const ir::Graph& graph_;
  ir::Builder nodes_;
  std::map<ir::ImageId, Computed> computed_;
  std::vector<std::string> labels_;
  Stack stack_;
  bool along_z_ = false;
  bool along_y_ = false;  // a stage tells y from z
};

}  // namespace dwell::plan
