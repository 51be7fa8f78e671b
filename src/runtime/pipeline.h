// A program with its $values and bindings. Any thread may call it; calls take turns. See run.h for running it.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "runtime/buffer.h"
#include "runtime/history.h"
#include "runtime/host_numbers.h"
#include "runtime/kept_images.h"
#include "runtime/object_list.h"
#include "runtime/run_lists.h"
#include "runtime/user/code.h"
#include "runtime/variant.h"

namespace dwell::runtime {

struct Settings {
  std::vector<std::optional<double>> values;
  std::vector<std::optional<Buffer>> inputs;
  std::vector<std::optional<Shape>> declared;  // for an outline, in place of those
  std::vector<std::optional<Buffer>> outputs;  // the named ones
  std::vector<std::shared_ptr<const KernelCode>> kernels;
  std::set<size_t> listed;           // the outputs whose objects are wanted as lists
  std::shared_ptr<History> history;  // a frame that waits in a feed keeps it past a reset
  std::optional<Buffer> state;       // holds the state that the result is
};

class Pipeline {
 public:
  // `bundle` may have kernels for the text.
  Pipeline(std::shared_ptr<Context> context, std::string text,
           const std::shared_ptr<const backend::Bundle>& bundle = nullptr);
  Pipeline(const Pipeline& other) : Pipeline(other, other.settings()) { bind_state(nullptr); }  // a clone
  Pipeline(const Pipeline& other, Settings settings);
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() = default;

  [[nodiscard]] const std::shared_ptr<Context>& context() const { return context_; }
  [[nodiscard]] const std::string& text() const { return variants_->program().text(); }
  [[nodiscard]] const ops::Interface& names() const { return variants_->program().names(); }

  // The result, whose name is empty, is 0, and the named outputs follow.
  [[nodiscard]] size_t output_index(std::string_view name) const;
  [[nodiscard]] size_t input_index(std::string_view name) const;

  // Refuses an @input that is not bound.
  [[nodiscard]] const Shape& bound_shape(const Settings& settings, size_t input) const;

  void check_context(const Buffer& buffer, std::string_view argument) const;

  void set(std::string_view name, double value);

  // Null unbinds.
  void bind(std::string_view name, const Buffer* buffer);
  void bind_kernel(std::string_view name, std::shared_ptr<const KernelCode> code);

  void list_objects(std::string_view output, bool listed);

  // A plan, which may be for an input that no device could hold.
  struct Outline {
    std::shared_ptr<const Variant> variant;
    std::vector<Shape> inputs;
  };

  void declare(std::string_view name, const Shape& shape);
  Outline outline(const Shape& input);

  // Of the last frame that did not come through a feed. Null if that made no list of the output.
  [[nodiscard]] std::shared_ptr<const ObjectList> objects(size_t output) const;

  // Forgets the earlier frames.
  void reset_state();

  // It forgets them too. Null unbinds.
  void bind_state(const Buffer* buffer);

  // In a forked child: the same pipeline in the child's context. See api/inheritance.h.
  [[nodiscard]] std::shared_ptr<Pipeline> heir(const std::shared_ptr<Context>& context) const;

 private:
  friend class Run;

  // A variant, and this pipeline's numbers for it.
  struct Instance {
    std::shared_ptr<Variant> variant;
    HostNumbers numbers;
  };

  [[nodiscard]] Settings settings() const;

  // Gives what `setting` was, for it to go after the locks.
  template <class T>
  T change(T& setting, std::type_identity_t<T> value);

  // It needs mutex_.
  Instance& instance_for(std::span<const Shape> inputs, const Settings& settings, std::vector<Layout> layouts = {});

  std::shared_ptr<Context> context_;  // first, so that it goes last
  std::shared_ptr<Variants> variants_;
  mutable std::mutex mutex_;
  Settings settings_;
  std::multimap<Variants::Key, Instance> instances_;
  std::pair<const Variants::Key, Instance>* latest_ = nullptr;  // of those, and the inputs that it was found for
  std::vector<Shape> latest_inputs_;
  RunLists run_lists_;
  KeptImages kept_;
  ObjectLists lists_;
};

}  // namespace dwell::runtime
