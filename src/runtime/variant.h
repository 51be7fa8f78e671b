// A program lowered and planned for one kind of input. A pipeline and its clones share their variants.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "ops/program.h"
#include "plan/plan.h"
#include "runtime/context.h"

namespace dwell::runtime {

// As ops::Program::lower. A batch whose states no one pass can take through its frames gets a graph for one frame.
ir::Graph graph_for(const ops::Program& program, std::span<const Shape> inputs, const std::set<size_t>& listed,
                    std::span<const Layout> layouts, ops::GivenValues values);

class Variant {
 public:
  // `bundled` takes the place of the device's own generator, and must outlive this.
  Variant(const ops::Program& program, std::span<const Shape> inputs, const Context& context,
          const std::set<size_t>& listed = {}, std::span<const Layout> layouts = {}, ops::GivenValues values = {},
          backend::Generator* bundled = nullptr);

  [[nodiscard]] const backend::Generator& generator() const { return generator_; }
  [[nodiscard]] const ir::Graph& graph() const { return graph_; }
  [[nodiscard]] const plan::Plan& plan() const { return plan_; }

  [[nodiscard]] bool serves(ops::GivenValues values) const { return !graph_.serves || graph_.serves(values); }

  // Whether each image is one slice of whole pixels.
  [[nodiscard]] bool is_plain() const { return plain_; }

  // The shape that an image has for these inputs, in the order of the first.
  [[nodiscard]] Shape shape(ir::ImageId image, std::span<const Shape> inputs) const;

  [[nodiscard]] Size size(ir::ImageId image, std::span<const Shape> inputs) const {
    const ir::ImageId like = graph_.images[image].sized_like;
    return like < graph_.input_count ? inputs[like].size : graph_.sizes.at(like);
  }

  // The most that one pass needs. A graph that measures is for one size.
  [[nodiscard]] int64_t totals_bytes() const { return totals_bytes_; }

  // The shapes of the graph's states, and the most that one of the procedures wants.
  [[nodiscard]] std::vector<Shape> state_shapes(std::span<const Shape> inputs) const;
  [[nodiscard]] int64_t workspace_bytes(std::span<const Shape> inputs) const;

  // Broadcasting can make an array of more samples than its inputs have.
  void require_countable(std::span<const Shape> inputs) const;

  // Refuses sizes in the text that the device could never hold, before tables are computed for them.
  void require_room() const;

  // Threads that come together share one compilation.
  void compile();
  [[nodiscard]] const backend::Kernel& kernel(const plan::PassStep& step) const { return *kernels_[step.number]; }
  [[nodiscard]] const backend::Procedure& procedure(const plan::PrimitiveStep& step) const {
    return *procedures_[step.number];
  }

 private:
  backend::Generator& generator_;
  ir::Graph graph_;
  plan::Plan plan_;
  bool plain_ = true;
  double fixed_bytes_ = 0;  // of what is not sized like an input; the sum can pass any integer
  int64_t device_bytes_ = 0;
  int64_t totals_bytes_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<backend::Kernel>> kernels_;
  std::vector<std::unique_ptr<backend::Procedure>> procedures_;
  bool compiled_ = false;
};

class Variants {
 public:
  // See ops::Program::key and lower. A key has a variant for each position of the sliders.
  struct Key {
    std::vector<Shape> shapes;
    std::set<size_t> listed;
    std::vector<Layout> layouts;

    auto operator<=>(const Key&) const = default;
  };

  // More than this many, and the list starts afresh. The device still has their kernels.
  static constexpr size_t kKept = 256;

  Variants(std::string text, std::unique_ptr<backend::Generator> bundled)
      : program_(std::move(text)), bundled_(std::move(bundled)) {}

  [[nodiscard]] const ops::Program& program() const { return program_; }
  std::shared_ptr<Variant> get(const Key& key, std::span<const Shape> inputs, ops::GivenValues values,
                               const Context& context);

 private:
  ops::Program program_;
  std::unique_ptr<backend::Generator> bundled_;  // null for plain text
  std::mutex mutex_;
  std::multimap<Key, std::shared_ptr<Variant>> known_;
};

}  // namespace dwell::runtime
