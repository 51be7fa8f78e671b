#include "ops/lowering.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "ops/stage_builder.h"
#include "ops/storage_types.h"

namespace dwell::ops {
namespace {

// These bound the time that planning and compiling can take, and a kernel's 4 KB of arguments.
constexpr size_t kMaxImages = 4096;
constexpr size_t kMaxStageNodes = 8192;
constexpr size_t kMaxNodes = 1 << 18;
constexpr int kMaxStageFunctions = 256;
constexpr int kMaxStageUniforms = 256;
constexpr size_t kMaxStageImages = 32;
constexpr size_t kMaxStageOperands = 79;
constexpr int kUniformsPerOperand = 6;  // that take as many bytes
constexpr int64_t kMaxTableEntries = int64_t{1} << 21;

// Each of these is inlined as dozens of instructions.
bool is_maths_function(const ir::Node& node) {
  constexpr int kDozens = 24;
  return node.arithmetic() && node.traits().work >= kDozens;
}

}  // namespace

Lowering::Lowering(std::span<const Shape> inputs, std::span<const Layout> layouts) {
  for (const Shape& shape : inputs) {
    // Inputs of one size name the same image for it, which lets their stages fuse.
    const auto first =
        std::find_if(inputs.begin(), inputs.end(), [&](auto& other) { return other.size == shape.size; });
    const auto id = static_cast<ir::ImageId>(first - inputs.begin());
    const int planes = shape.format.channels > kMaxChannels ? shape.format.channels : 1;
    inputs_.push_back(add_image({{shape.format.type, shape.format.channels / planes},
                                 id,
                                 ir::Range::of(shape.format.type),
                                 {shape.frames, shape.depth, planes},
                                 inputs_.size() < layouts.size() ? layouts[inputs_.size()] : Layout::kPixels}));
    input_axes_.push_back(shape.axes);
    sizes_[id] = shape.size;
  }
  graph_.input_count = static_cast<int>(inputs.size());
  for (ir::ImageId& input : inputs_) {
    if (image(input).layout == Layout::kOther) input = add_reorder(input, Layout::kPixels);
    origins_.set(input, {.source = Origin::Source::kFloats, .signal = !axes(input).has(Axis::kY)});
  }
}

Shape Lowering::shape(ir::ImageId id) const {
  return Shape{{format(id).type, image(id).channels()}, size(id), stack(id).depth, stack(id).frames}.in_order(axes(id));
}

const Axes& Lowering::axes(ir::ImageId id) const {
  const auto found = std::ranges::find(inputs_, id);
  return input_axes_[found == inputs_.end() ? 0 : found - inputs_.begin()];
}

Stack Lowering::broadcast(const Stack& stack, const Stack& other) const {
  const auto longer = [&](int64_t a, int64_t b, std::string_view things) {
    if (a == b || a == 1 || b == 1) return std::max(a, b);
    lang::throw_at(
        DWELL_ERROR_SHAPE, at_,
        fmt::format("the images of {} have {} and {} {}; they must agree, or one must have 1", name_, a, b, things));
  };
  return {longer(stack.frames, other.frames, "frames"), longer(stack.depth, other.depth, "slices"),
          longer(stack.planes, other.planes, "channels")};
}

ir::ImageId Lowering::resolve(const ImageRef& reference, ir::ImageId own) const {
  if (reference.kind == ImageRef::Kind::kOwn) return own;
  if (reference.kind == ImageRef::Kind::kNamed) return named_.at(reference.index);
  return reference.index < graph_.input_count ? inputs_[reference.index] : reference.index;
}

ir::ImageId Lowering::add_image(ir::Image image) {
  if (graph_.images.size() >= kMaxImages)
    refuse("the pipeline has more than {} stages; use repeat, or split it", kMaxImages);
  if (image.layout == Layout::kPixels) image.layout = usual_layout(image.channels());
  graph_.images.push_back(image);
  return static_cast<ir::ImageId>(graph_.images.size()) - 1;
}

ir::ImageId Lowering::sized(Size size) {
  if (std::max(size.width, size.height) > kMaxSide)
    refuse("the result would be {}, but a side is at most {}", to_string(size), kMaxSide);
  if (size.width * size.height > kMaxPixels)
    refuse("the result would be {}, which is larger than any memory", to_string(size));
  for (const auto& [id, known] : sizes_) {
    if (known == size) return id;
  }
  const ir::ImageId id = add_image({{}, static_cast<ir::ImageId>(graph_.images.size()), {}});
  sizes_[id] = size;
  return id;
}

ir::ImageId Lowering::add_part(ir::ImageId whole, Size size, ir::HostFunction origin) {
  const ir::ImageId like = sized(size);
  return add_parts({whole, add_uniforms(2, std::move(origin))}, like);
}

// Each image that arithmetic computes the whole from gets the same part, so that a pass can compute no more than that.
ir::ImageId Lowering::add_parts(const ir::Part& part, ir::ImageId like) {
  const auto add = [&](ir::ImageId whole) {
    ir::Image own = image(whole);
    own.sized_like = like;
    own.part = {whole, part.origin_uniform};
    return add_image(own);
  };
  std::set sources{part.of};
  for (auto entry = block_.rbegin(); entry != block_.rend() && graph_.images.size() < kMaxImages / 4; ++entry) {
    const auto* stage = std::get_if<ir::Stage>(&*entry);
    if (stage == nullptr || !sources.contains(stage->result) ||
        std::ranges::any_of(stage->nodes, &ir::Node::reads_window))
      continue;
    for (const ir::Node& node : stage->nodes) {
      if (node.op == ir::Op::kLoad && node.place.map.is_identity() && sources.insert(node.index).second)
        add(node.index);
    }
  }
  return add(part.of);
}

ir::ImageId Lowering::recall(PixelFormat format, ir::ImageId like) {
  const ir::ImageId id = add_image(blank(format, like));
  if (format.type == SampleType::kI64) note_exact(id);  // a stage wrote it
  return id;
}

int Lowering::frames_uniform() {
  if (!graph_.frames_uniform) graph_.frames_uniform = add_uniform(Number());
  return *graph_.frames_uniform;
}

ir::ImageId Lowering::add_table(PixelFormat format, int64_t width, bool literal, ir::HostFunction samples,
                                const ir::Range& otherwise) {
  table_entries_ += width * format.channels;
  if (table_entries_ > kMaxTableEntries)
    refuse("the pipeline's tables and wide taps have more than {} entries; use repeat, or split it", kMaxTableEntries);
  ir::Range range = otherwise;
  if (literal) {
    std::vector<double> computed = samples({});
    range = ir::Range::exactly(computed.front());
    for (const double sample : computed) range = hull(range, ir::Range::exactly(sample));
    samples = [computed = std::move(computed)](std::span<const double>) { return computed; };
  }
  return add_row(format, width, range, {0, literal, std::move(samples)});
}

ir::ImageId Lowering::add_line_table(PixelFormat format, int64_t width, const ir::Range& range,
                                     ir::HostFunction samples) {
  return add_row(format, width, range, {0, true, std::move(samples)});
}

ir::ImageId Lowering::add_row(PixelFormat format, int64_t width, const ir::Range& range, ir::Table table) {
  table.image = add_image({format, static_cast<ir::ImageId>(graph_.images.size()), range});
  sizes_[table.image] = {width, 1};
  return graph_.tables.emplace_back(std::move(table)).image;
}

int Lowering::add_uniforms(size_t count, ir::HostFunction numbers) {
  graph_.uniforms.push_back(std::move(numbers));
  return std::exchange(uniform_count_, uniform_count_ + static_cast<int>(count));
}

int Lowering::add_uniform(const Number& number) {
  return add_uniforms(1, [number](Values values) { return std::vector{number(values)}; });
}

ir::ImageId Lowering::add_reorder(ir::ImageId image, Layout layout) {
  ir::Image copy = this->image(image);
  // It cannot work in bands of rows, which only a pipeline without unusual layouts is cut into.
  const auto reach = std::exchange(copy.layout, layout) != layout ? std::optional(ir::Reach{}) : std::nullopt;
  copy.part.reset();
  const ir::ImageId id = add_image(copy);
  block_.emplace_back(ir::Primitive{.method = ir::Reorder{},
                                    .inputs = {image},
                                    .reach = reach,
                                    .result = id,
                                    .label = reach ? "a change of order" : "a copy of i64"});
  return id;
}

ir::ImageId Lowering::add_moves(const ir::Reorder& moves, std::vector<ir::ImageId> images) {
  ir::Image all = blank(format(images.front()), images.front());
  all.stack.depth = 0;
  for (const ir::ImageId one : images) all.stack.depth += stack(one).depth;
  if (all.stack.depth > kMaxSide)
    refuse("the result would have {} slices, but {} is the most", all.stack.depth, kMaxSide);
  const ir::ImageId id = add_image(all);
  block_.emplace_back(
      ir::Primitive{.method = moves, .inputs = std::move(images), .result = id, .label = std::string(name_)});
  return id;
}

ir::ImageId Lowering::add_external(ir::External stage, ir::Image result) {
  for (const ir::ImageId read : stage.reads()) result.stack = broadcast(result.stack, stack(read));
  if (result.stack.planes > 1)
    refuse("a kernel takes pixels of at most {} channels, not {}", kMaxChannels, result.stack.planes);
  stage.result = add_image(result);
  block_.emplace_back(stage);
  return stage.result;
}

ir::ImageId Lowering::add_primitive(ir::Primitive primitive, ir::Image result, std::string fault) {
  const Origin origin = origins_.of(primitive.inputs.front());
  const SampleType wanted = result.format.type;
  const bool converts = !only_moves(primitive);
  const bool by_slices = !primitive.takes_whole_arrays();
  if (by_slices) result.stack = {};  // not that of an input which happens to have its size
  for (ir::ImageId& input : primitive.inputs) {
    input = in_usual_layout(*this, converts ? widened(*this, input) : input);
    if (by_slices) result.stack = broadcast(result.stack, stack(input));
  }
  if (const auto* reduce = std::get_if<ir::Reduce>(&primitive.method); reduce != nullptr && reduce->depth > 1)
    result.stack.depth = 1;
  if (result.stack.planes > 1 && result.format.channels > 1)
    refuse("{} cannot join {} channels with {}", name_, result.format.channels, result.stack.planes);
  if (converts) result.format.type = type_before_storing(*this, primitive, wanted);
  if (result.format.type != wanted) result.range = ir::Range::of(result.format.type);
  const ir::ImageId id = add_image(result);
  if (picks_samples(primitive) && holds_exactly(primitive.inputs.front())) note_exact(id);
  primitive.result = id;
  primitive.label = name_;
  if (!fault.empty()) primitive.check = add_check(id, std::move(fault));
  block_.emplace_back(std::move(primitive));
  if (result.format.type == wanted) return id;
  origins_.set(id, {origin.source});
  return copy_stage(*this, id, wanted);
}

void Lowering::restate_primitive(const std::function<void(const ir::Primitive&)>& build) {
  size_t place = block_.size() - 1;
  while (!std::holds_alternative<ir::Primitive>(block_[place])) --place;
  ir::Primitive primitive = std::get<ir::Primitive>(block_[place]);
  build(primitive);
  auto stage = std::get<ir::Stage>(std::move(block_.back()));
  block_.pop_back();
  stage.result = primitive.result;
  stage.alone = std::move(primitive);
  block_[place] = std::move(stage);
}

int Lowering::add_check(ir::ImageId spoils, std::string message) {
  graph_.checks.push_back({spoils, std::move(message)});
  return static_cast<int>(graph_.checks.size()) - 1;
}

void Lowering::add_alarm(ir::ImageId alarm, ir::ImageId spoils, std::string_view message) {
  graph_.checks[add_check(spoils, fmt::format("in {}, {}", name_, message))].alarm = alarm;
}

const ir::Primitive* Lowering::primitive_for(ir::ImageId image) const {
  for (const auto& entry : block_) {
    const auto* primitive = std::get_if<ir::Primitive>(&entry);
    if (primitive != nullptr && primitive->result == image) return primitive;
  }
  return nullptr;
}

void Lowering::count_operation(size_t stage_nodes) {
  constexpr size_t kSlack = 2;  // some will prove to be unused, or the same as others
  if (stage_nodes > kSlack * kMaxStageNodes) refuse_stage(kMaxStageNodes, "operations");
  if (++written_operations_ > kSlack * kMaxNodes) refuse_operations();
}

void Lowering::refuse_operations() const {
  refuse("the pipeline has more than {} operations; use repeat, or split it", kMaxNodes);
}

void Lowering::refuse_stage(size_t limit, std::string_view what) const {
  refuse("this stage has more than {} {}; split it into several", limit, what);
}

void Lowering::add_stage(ir::Stage stage) {
  int uniforms = 0;
  std::set<int> shifts;  // two take the bytes of a uniform
  std::set<ir::ImageId> images;
  std::set<std::tuple<ir::ImageId, ir::Place, int>> operands;
  for (const ir::Node& node : stage.nodes) {
    uniforms += node.op == ir::Op::kUniform ? 1 : 0;
    if (node.place.dz != 0) shifts.insert(node.place.dz);
    if (!node.reads_image()) continue;
    images.insert(node.index);
    ir::Place place = node.place;
    place.map.x.phase = 0;
    operands.emplace(node.index, place, image(node.index).layout == Layout::kPlanes ? node.channel : 0);
  }
  if (stage.nodes.size() > kMaxStageNodes) refuse_stage(kMaxStageNodes, "operations");
  if (std::ranges::count_if(stage.nodes, is_maths_function) > kMaxStageFunctions)
    refuse_stage(kMaxStageFunctions, "uses of exp, log, log10, pow, sin, cos, tan, atan2, hypot and %");
  if (uniforms > kMaxStageUniforms) refuse_stage(kMaxStageUniforms, "$ terms");
  if (images.size() > kMaxStageImages) refuse_stage(kMaxStageImages, "images");
  const size_t written = image(stage.result).layout == Layout::kPlanes ? stage.channels.size() : 1;
  if (const size_t room =
          kMaxStageOperands - divide_up(2 * uniforms + static_cast<int>(shifts.size()), 2 * kUniformsPerOperand);
      operands.size() + written > room)
    refuse_stage(room, "planes and slices to read and write");
  node_count_ += stage.nodes.size();
  if (node_count_ > kMaxNodes) refuse_operations();
  stage.label = name_;
  origins_.follow(stage);
  block_.emplace_back(std::move(stage));
}

void Lowering::enter(std::string_view name, const lang::Position& at) {
  name_ = name;
  at_ = at;
}

ir::Graph Lowering::finish(std::vector<ir::ImageId> outputs) {
  graph_.outputs = std::move(outputs);
  graph_.sizes = {sizes_.lower_bound(graph_.input_count), sizes_.end()};
  const auto inputs = std::span(graph_.images).first(graph_.input_count);
  if (std::ranges::any_of(inputs, [](const ir::Image& input) { return input.stack != Stack{}; })) {
    for (const ir::Image& input : inputs) graph_.input_sizes.push_back(sizes_.at(input.sized_like));
  }
  graph_.block = std::move(block_);
  return std::move(graph_);
}

}  // namespace dwell::ops
