// One use of a pipeline, from its checks to its launches. The calls come in the order of their declarations.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "runtime/executor.h"
#include "runtime/pipeline.h"

namespace dwell::runtime {

// The order that the caller wants a result in; none means the input's.
struct ResultAxes {
  std::optional<Axes> axes;

  // Refuses an order that leaves out an axis of the result.
  [[nodiscard]] Shape of(const Shape& result) const;
};

// It holds the pipeline's lock.
class Run {
 public:
  // Without `settings` it takes the pipeline's own. Every @input must be bound.
  Run(Pipeline& pipeline, const Shape& input, const Settings* settings = nullptr);

  [[nodiscard]] const Settings& settings() const { return settings_; }

  // Of the result, then of the named outputs.
  [[nodiscard]] Shape output_shape(size_t index) const;

  // Plans for the way that the samples lie, of which only the strides count. `outputs` are as for `place`. Without this
  // call, all of them must have the usual layout.
  void arrange(const backend::View& source, std::span<const backend::View> outputs);

  // Whether one pass alone reads the source, and only short stretches of one row at a time.
  [[nodiscard]] bool reads_source_once() const;

  [[nodiscard]] std::string explain(bool with_source) const;

  // Instead of the rest: compiles, and leaves in the pool what a run will take that is given `placed` outputs.
  void warm_up(size_t placed);

  // Refuses $values and bound buffers that do not suit, and compiles. These are the caller's buffers, if it has them.
  void check(const Buffer* source = nullptr, const Buffer* result = nullptr);

  // The rest need the context's order().

  // Takes the memory for the work. `outputs` is the result's place, and may go on with one for each named
  // output; a bound buffer then gets a copy.
  void place(const backend::View& source, std::span<const backend::View> outputs);

  // How many rows round a band the work reads. Nothing if it cannot be done in bands.
  [[nodiscard]] std::optional<int64_t> halo() const;

  // Nothing is refused after this. `source` are the checks that the source depends on.
  void begin(const Checks& source = {});

  // Once for the whole image, or once for each band.
  void compute(const Executor::Share& share = {}) {
    executor_->run(instance_->numbers, pipeline_.kept_, checks_, share);
  }

  void end();

  // What the frame's outputs depend on (the states follow them), and its lists.
  [[nodiscard]] Checks checks(size_t output) const;
  ObjectLists take_lists() { return std::move(lists_); }

  // For a frame that is not a feed's: the pipeline keeps the lists. It fails if an output or a state that is bound to
  // a shared buffer is not right.
  void hand_over();

 private:
  [[nodiscard]] const Variant& variant() const { return *instance_->variant; }
  void compile();
  void check_named_outputs(const Buffer* result) const;
  void check_state(const Buffer* source, const Buffer* result) const;
  [[nodiscard]] std::optional<size_t> bound_state() const;
  void reserve_kept();
  void check_bound_kernels(std::span<const double> uniforms) const;

  std::lock_guard<std::mutex> lock_;
  Pipeline& pipeline_;
  Context& context_;
  const ops::Interface& names_;
  const Settings& settings_;
  const std::vector<Shape>& inputs_;
  Pipeline::Instance* instance_;
  std::span<const backend::View> outputs_;
  std::optional<Executor> executor_;
  std::map<ir::ImageId, Checks> inherited_;     // of those inputs and states that have any
  std::vector<std::shared_ptr<Check>> checks_;  // its own
  ObjectLists lists_;
};

// `target` has the result's shape, and may overlap `source`.
void run(Pipeline& pipeline, const Buffer& source, const Buffer& target);

}  // namespace dwell::runtime
