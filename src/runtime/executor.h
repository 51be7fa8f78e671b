// Runs a plan once. It alone owns temporaries, takes turns between them in a loop, and keeps an output
// from overwriting an input that is still needed.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "runtime/history.h"
#include "runtime/host_numbers.h"
#include "runtime/kept_images.h"
#include "runtime/object_list.h"
#include "runtime/pacing.h"
#include "runtime/run_lists.h"
#include "runtime/user/code.h"
#include "runtime/variant.h"

namespace dwell::runtime {

class Executor {
 public:
  struct Share {
    // Only these of the outputs, from the input's rows within the plan's reach. No output may then overlap an input.
    std::optional<Rows> rows{};
    bool source_on_host = false;
  };

  // Takes all the memory that the run needs, and adds no work. `lists` has the inputs and outputs. `state` is the
  // caller's memory for Plan::result_state. It overlaps no input or output, but may be the result's.
  Executor(Context& context, const Variant& variant, RunLists& lists,
           std::span<const std::shared_ptr<const KernelCode>> kernels, History& history, const backend::View* state);

  // Users' kernels take packed rows.
  static Scratch::Spacing spacing_for(const plan::Plan& plan) {
    return plan.externals.empty() ? Scratch::kPadded : Scratch::kPackedRows;
  }

  // What the constructor takes besides images.
  static std::optional<Pool::Block> take_alarms(Pool& pool, const Variant& variant);

  // It needs the context's order(), and the tables uploaded. `checks` has one for each of the graph's.
  void run(const HostNumbers& numbers, const KeptImages& kept, std::span<const std::shared_ptr<Check>> checks,
           const Share& share);

  ObjectLists take_lists() { return std::move(lists_); }

 private:
  [[nodiscard]] bool overwrites_input(size_t output, const backend::View& view) const;
  [[nodiscard]] bool usable(ir::ImageId image, const backend::View& view) const;
  backend::View scratch(const Shape& shape) {
    return scratch_.emplace_back(context_.pool(), shape, spacing_for(variant_.plan())).view;
  }

  [[nodiscard]] backend::View view_of(ir::ImageId image) const;

  // Of the operands that were added. It is valid until the next one.
  backend::Launch launch_for(size_t outputs, const Stack& stack, std::span<const int> uniforms, const ir::Reach& reach,
                             std::string_view name);

  void place_states(const backend::View* bound);
  void run_invariants(const KeptImages& kept);
  void run_frame();
  void run_frames_in_turn();
  void execute(std::span<const plan::Step> steps);
  void execute(const plan::PrimitiveStep& step);
  void execute(const plan::PassStep& step);
  void execute(const plan::Loop& loop);
  void execute(const ir::External& step);

  // These three are for a loop that ends when nothing changes.
  void run_until_stable(const plan::Loop& loop, int64_t limit);
  [[nodiscard]] size_t check_of(ir::ImageId alarm) const;
  [[nodiscard]] bool is_raised(const backend::View& alarm);

  Context& context_;
  const Variant& variant_;
  History& history_;
  std::span<const std::shared_ptr<const KernelCode>> kernels_;
  std::vector<Shape>& shapes_;                                   // of the inputs
  std::vector<Scratch> scratch_;                                 // the plan's temporaries come first
  std::optional<Pool::Block> workspace_;                         // which procedures take turns with
  std::optional<Pool::Block> alarms_;                            // a word for each check, of which loops use theirs
  std::vector<backend::View>& views_;                            // of each image that is no part
  std::vector<std::pair<ir::ImageId, backend::View>> repacked_;  // what is read from a copy, made at the start
  std::vector<std::pair<ir::ImageId, backend::View>> deferred_;  // outputs that are copied into place at the end
  std::vector<backend::View> spare_states_;                      // for frames in turn
  std::optional<Rows> band_;                                     // what the steps still to come need
  bool state_is_bound_ = false;
  bool has_run_ = false;
  bool source_on_host_ = false;
  std::span<const double> uniforms_;
  uint64_t totals_ = 0;
  std::span<const std::shared_ptr<Check>> checks_;
  std::set<size_t> unsettled_;  // the checks of loops that have reached their limit
  ObjectLists lists_;
  LaunchOperands& operands_;
  std::vector<double>& launch_uniforms_;
  Pacer pacer_;
};

}  // namespace dwell::runtime
