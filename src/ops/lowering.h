// The graph under construction for one set of input shapes, as operators see it.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/graph.h"
#include "lang/source.h"
#include "ops/number.h"
#include "ops/origins.h"
#include "ops/scope.h"
#include "ops/sliders.h"

namespace dwell::ops {

// f32 holds every position and size of an image whose sides are at most this.
constexpr int64_t kLongestExactSide = int64_t{1} << 24;

class Lowering {
 public:
  // The pipeline's input, then the @inputs. Those past the end of `layouts` have the usual one.
  Lowering(std::span<const Shape> inputs, std::span<const Layout> layouts);
  Lowering(const Lowering&) = delete;  // origins_ points back here
  Lowering& operator=(const Lowering&) = delete;

  [[nodiscard]] const ir::Image& image(ir::ImageId id) const { return graph_.images[id]; }

  // Of an image with more channels than a pixel, this is one plane. A stage or a primitive then runs for each.
  [[nodiscard]] PixelFormat format(ir::ImageId id) const { return image(id).format; }
  [[nodiscard]] const Stack& stack(ir::ImageId id) const { return image(id).stack; }

  // All of it, in the order of the input's axes. Its size is for checks alone, as below.
  [[nodiscard]] Shape shape(ir::ImageId id) const;

  // Those that the caller gave an input or an @input, which `resolve` gives; for any other image, the input's.
  [[nodiscard]] const Axes& axes(ir::ImageId id) const;

  // For checks alone, unless the operator has Traits::sees_size. A graph is reused for all sizes that Program::key does
  // not tell apart.
  [[nodiscard]] Size size(ir::ImageId id) const { return sizes_.at(image(id).sized_like); }

  [[nodiscard]] ir::ImageId input() const { return inputs_.front(); }
  [[nodiscard]] ir::ImageId resolve(const ImageRef& reference, ir::ImageId own) const;
  void define(const ImageRef& name, ir::ImageId id) { named_[name.index] = id; }

  Sliders& sliders() { return sliders_; }

  // The call being lowered goes by an image's length along `axis`, although no node may show that.
  void note_length(Axis axis) { graph_.length_readers.emplace(axis, name_); }

  Origins& origins() { return origins_; }
  [[nodiscard]] bool is_signal(ir::ImageId id) const { return origins_.of(id).signal; }

  // It gets the usual layout, unless it has planes or kOther.
  ir::ImageId add_image(ir::Image image);

  // An image with the size of `like`, of which nothing is known but its format.
  [[nodiscard]] ir::Image blank(PixelFormat format, ir::ImageId like) const {
    return {format, image(like).sized_like, ir::Range::of(format.type), stack(like)};
  }

  // `stack`, made as long as `other` along each axis where it has a length of 1. Other lengths must agree.
  [[nodiscard]] Stack broadcast(const Stack& stack, const Stack& other) const;

  // Some image of this size, for others to be sized like. It needs Traits::sees_size.
  ir::ImageId sized(Size size);

  // A rectangle of `whole`, which is not copied. `origin` gives x and y, and must keep the rectangle inside.
  ir::ImageId add_part(ir::ImageId whole, Size size, ir::HostFunction origin);

  // These two go together: what `remember` is given in one frame is the recalled image in the next.
  ir::ImageId recall(PixelFormat format, ir::ImageId like);
  void remember(ir::ImageId recalled, ir::ImageId next) { graph_.states.push_back({recalled, next}); }

  // The uniform that counts the earlier frames.
  int frames_uniform();

  // A table of `width` pixels. A literal one is computed now, for the sake of its range.
  ir::ImageId add_table(PixelFormat format, int64_t width, bool literal, ir::HostFunction samples,
                        const ir::Range& otherwise = {});

  // One with a pixel for each column and row of an image. It can be long, so it is not computed until it is needed.
  ir::ImageId add_line_table(PixelFormat format, int64_t width, const ir::Range& range, ir::HostFunction samples);

  // The index of the first.
  int add_uniforms(size_t count, ir::HostFunction numbers);
  int add_uniform(const Number& number);

  // For each operation of an expression, with the nodes that its stage then has. Refuses one that is far too large
  // before all of it has been built.
  void count_operation(size_t stage_nodes);

  void add_stage(ir::Stage stage);

  // The result has all the slices of all the inputs. With a `fault`, the primitive reports to a check that has this
  // message. Stages before and after it convert the types that are only for storing.
  ir::ImageId add_primitive(ir::Primitive primitive, ir::Image result, std::string fault = {});

  // Makes the newest primitive the `alone` of a stage, which `build` adds for it. That must be all that it adds.
  void restate_primitive(const std::function<void(const ir::Primitive&)>& build);

  // A copy in `layout` that moves bytes, for what a stage cannot copy.
  ir::ImageId add_reorder(ir::ImageId image, Layout layout);

  // The slices of `images` in a row, by moving bytes. They differ in nothing but their depth.
  ir::ImageId add_moves(const ir::Reorder& moves, std::vector<ir::ImageId> images);

  // A check that fails if the stage whose result is `alarm` raises it.
  void add_alarm(ir::ImageId alarm, ir::ImageId spoils, std::string_view message);

  // Whether an image is known to hold what f64 reads exactly from an i64, so that it needs no check.
  [[nodiscard]] bool holds_exactly(ir::ImageId id) const { return exact_.contains(graph_.whole(id)); }
  void note_exact(ir::ImageId id) { exact_.insert(id); }

  // The primitive in the block under construction that computes `image`, if one does.
  [[nodiscard]] const ir::Primitive* primitive_for(ir::ImageId image) const;

  // `stage.result` is set here.
  ir::ImageId add_external(ir::External stage, ir::Image result);
  void add_repeat(ir::Repeat repeat) { block_.emplace_back(std::move(repeat)); }

  // Puts another block under construction, and gives back the one that was.
  ir::Block exchange_block(ir::Block block) { return std::exchange(block_, std::move(block)); }

  // How often the block under construction runs, with the repeats round it.
  Number& rounds() { return rounds_; }

  // Names the call that is being lowered, for labels and errors.
  void enter(std::string_view name, const lang::Position& at);
  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] const lang::Position& position() const { return at_; }

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) const {
    lang::fail_at(at_, message, std::forward<Args>(args)...);
  }

  ir::Graph finish(std::vector<ir::ImageId> outputs);

 private:
  ir::ImageId add_row(PixelFormat format, int64_t width, const ir::Range& range, ir::Table table);
  ir::ImageId add_parts(const ir::Part& part, ir::ImageId like);
  int add_check(ir::ImageId spoils, std::string message);
  [[noreturn]] void refuse_stage(size_t limit, std::string_view what) const;
  [[noreturn]] void refuse_operations() const;

  ir::Graph graph_;
  std::vector<ir::ImageId> inputs_;  // as stages can read them
  std::vector<Axes> input_axes_;
  ir::Block block_;
  std::map<ir::ImageId, Size> sizes_;
  std::map<int, ir::ImageId> named_;
  std::set<ir::ImageId> exact_;
  Origins origins_{*this};
  Sliders sliders_;
  Number rounds_{1};
  std::string_view name_;
  lang::Position at_;
  int uniform_count_ = 0;
  size_t node_count_ = 0;
  size_t written_operations_ = 0;
  int64_t table_entries_ = 0;
};

}  // namespace dwell::ops
