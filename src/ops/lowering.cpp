#include "ops/lowering.h"

#include <algorithm>
#include <array>
#include <set>

namespace dwell::ops {
namespace {

// These bound the time that planning and compiling can take, and a kernel's 4 KB of arguments.
constexpr size_t kMaxImages = 4096;
constexpr size_t kMaxStageNodes = 8192;
constexpr size_t kMaxNodes = 1 << 18;
constexpr int kMaxStageFunctions = 256;
constexpr int kMaxStageUniforms = 256;
constexpr size_t kMaxStageImages = 32;
constexpr int64_t kMaxTableEntries = int64_t{1} << 21;

// Each of these is inlined as dozens of instructions.
bool is_maths_function(const ir::Node& node) {
  using enum ir::Op;
  constexpr std::array kLongFunctions{kExp, kLog, kPow, kSin, kCos, kAtan2, kMod};
  return std::ranges::count(kLongFunctions, node.op) > 0;
}

}  // namespace

Lowering::Lowering(std::span<const Shape> inputs) {
  for (const Shape& shape : inputs) {
    // Inputs of one size name the same image for it, which lets their stages fuse.
    const auto first =
        std::find_if(inputs.begin(), inputs.end(), [&](auto& other) { return other.size == shape.size; });
    const auto id = static_cast<ir::ImageId>(first - inputs.begin());
    graph_.images.push_back({shape.format, id, ir::Range::of(shape.format.type)});
    sizes_[id] = shape.size;
    origins_.set(static_cast<ir::ImageId>(graph_.images.size()) - 1, {Origin::Source::kFloats});
  }
  graph_.input_count = static_cast<int>(inputs.size());
}

ir::ImageId Lowering::resolve(const ImageRef& reference, ir::ImageId own) const {
  if (reference.kind == ImageRef::Kind::kOwn) return own;
  return reference.kind == ImageRef::Kind::kGraph ? reference.index : named_.at(reference.index);
}

ir::ImageId Lowering::add_image(const ir::Image& image) {
  if (graph_.images.size() >= kMaxImages)
    refuse("the pipeline has more than {} stages; use repeat, or split it", kMaxImages);
  graph_.images.push_back(image);
  return static_cast<ir::ImageId>(graph_.images.size()) - 1;
}

ir::ImageId Lowering::sized(Size size) {
  if (std::max(size.width, size.height) > kMaxSide)
    refuse("the result would be {}, but a side is at most {}", to_string(size), kMaxSide);
  if (size.width * size.height > kMaxImagePixels)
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
  return add_image({format(whole), like, image(whole).range, ir::Part{whole, add_uniforms(2, std::move(origin))}});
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

ir::ImageId Lowering::add_line_table(PixelFormat format, int64_t width, ir::HostFunction samples) {
  return add_row(format, width, ir::Range::of(format.type), {0, true, std::move(samples)});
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

ir::ImageId Lowering::add_primitive(ir::Primitive primitive, const ir::Image& result, std::string fault) {
  const ir::ImageId id = add_image(result);
  primitive.result = id;
  primitive.label = name_;
  if (!fault.empty()) primitive.check = add_check(id, std::move(fault));
  block_.emplace_back(std::move(primitive));
  return id;
}

int Lowering::add_check(ir::ImageId spoils, std::string message) {
  graph_.checks.push_back({spoils, std::move(message)});
  return static_cast<int>(graph_.checks.size()) - 1;
}

void Lowering::add_alarm(ir::ImageId flags, ir::ImageId spoils, std::string_view message) {
  block_.emplace_back(ir::Primitive{.method = ir::Alarm{},
                                    .inputs = {flags},
                                    .reach = ir::Reach{},
                                    .result = flags,
                                    .label = fmt::format("the check of {}", name_),
                                    .check = add_check(spoils, fmt::format("in {}, {}", name_, message))});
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
  std::set<ir::ImageId> images;
  for (const ir::Node& node : stage.nodes) {
    uniforms += node.op == ir::Op::kUniform ? 1 : 0;
    if (node.reads_image()) images.insert(node.index);
  }
  if (stage.nodes.size() > kMaxStageNodes) refuse_stage(kMaxStageNodes, "operations");
  if (std::ranges::count_if(stage.nodes, is_maths_function) > kMaxStageFunctions)
    refuse_stage(kMaxStageFunctions, "uses of exp, log, pow, sin, cos, atan2 and %");
  if (uniforms > kMaxStageUniforms) refuse_stage(kMaxStageUniforms, "$ terms");
  if (images.size() > kMaxStageImages) refuse_stage(kMaxStageImages, "images");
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
  graph_.block = std::move(block_);
  return std::move(graph_);
}

}  // namespace dwell::ops
