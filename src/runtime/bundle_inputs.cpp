#include "runtime/bundle_inputs.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "backend/view.h"
#include "base/error.h"
#include "ops/lowering.h"
#include "runtime/input_list.h"
#include "runtime/variant.h"

namespace dwell::runtime {
namespace {

constexpr size_t kMostCombinations = 1024;
constexpr size_t kMostMixedOutputs = 4;
constexpr int64_t kSomeFrames = 5;
constexpr int64_t kSomeSlices = 60;

// Sizes reach kernels as uniforms, but they decide which images are of one size and so can share a pass, whether f32
// holds a position, and whether 32 bits hold an area's sum. There is one of each kind here, in widths that the packed
// formats take where the kind allows it.
std::vector<Size> kinds_of_size() {
  constexpr int64_t kLongSide = round_up<int64_t>(ops::kLongestExactSide + 1, 60);
  std::vector<Size> sizes{{1920, 1080},   {1200, 1200},   {60, 60},    {1920, 1},   {1, 1080},
                          {7919, 4093},   {61440, 34560}, {60, 70001}, {70001, 60}, {kLongSide / 120 * 60, 2},
                          {kLongSide, 2}, {60, kLongSide}};
  for (const int side : {1, 2, 3, 4, 8, 16, 32}) sizes.push_back({side, side});  // binning leaves one pixel of these
  return sizes;
}

// Each choice among some outputs, that of none included. Of many: each alone, and all.
std::set<std::set<size_t>> choices_among(const std::set<size_t>& outputs) {
  std::set<std::set<size_t>> ways{{}, outputs};
  for (const size_t output : outputs) {
    for (std::set<size_t> way : outputs.size() <= kMostMixedOutputs ? ways : decltype(ways)()) {
      way.insert(output);
      ways.insert(way);
    }
    ways.insert(std::set{output});
  }
  return ways;
}

// What has become of the items of a list.
struct Verdicts {
  std::set<const NamedInput*> taken;            // by the program, in some combination
  std::map<const NamedInput*, Error> refusals;  // the first of each
};

// Lowers a program for one choice of each input.
class Combination {
 public:
  Combination(const ops::Program& program, std::vector<const NamedInput*> inputs, ops::GivenValues values,
              Verdicts& verdicts)
      : program_(program), inputs_(std::move(inputs)), values_(values), first_(*inputs_.front()), verdicts_(verdicts) {}

  std::vector<ir::Graph> graphs(Coverage coverage) && {
    std::vector<Size> sizes = kinds_of_size();
    for (const NamedInput* input : inputs_) {
      if (input->sized) sizes.push_back(input->shape.size);
    }
    if (first_.sized) add_at(first_.shape.extents());
    if (first_.sized && graphs_.empty()) return {};
    for (const PerAxis& extents : kinds_of_extent(sizes)) {
      if (coverage == Coverage::kEverySize || graphs_.empty()) add_at(extents);
    }
    if (graphs_.empty()) return {};
    verdicts_.taken.insert(inputs_.begin(), inputs_.end());
    if (coverage == Coverage::kOneSize) return std::move(graphs_);

    // An input may be just as large as an image that the text gives a size.
    sizes.clear();
    for (const auto& [image, size] : graphs_.front().sizes) sizes.push_back(size);
    for (const PerAxis& extents : kinds_of_extent(sizes)) add_at(extents);
    add_other_forms();
    return std::move(graphs_);
  }

 private:
  struct Lowered {
    std::vector<Shape> shapes;
    std::vector<Layout> layouts;
  };

  // Frames and slices reach kernels as uniforms too, but their numbers decide which images can share a pass.
  [[nodiscard]] std::vector<PerAxis> kinds_of_extent(const std::vector<Size>& sizes) const {
    std::set<int64_t> frames{1, kSomeFrames};
    std::set<int64_t> depths{1};
    for (const NamedInput* input : inputs_) {
      frames.insert(input->shape.frames);
      if (input->shape.axes.has(Axis::kZ)) depths.insert({kSomeSlices, input->shape.depth});
    }
    std::vector<PerAxis> kinds;
    for (const int64_t count : frames) {
      for (auto depth = depths.rbegin(); depth != depths.rend(); ++depth) {
        for (const Size size : sizes) kinds.push_back({count, *depth, size.height, size.width});
      }
    }
    return kinds;
  }

  // Whether an input's length along `axis` varies with the first one's. That may always be a batch.
  [[nodiscard]] bool follows(size_t place, Axis axis) const {
    const Shape& own = inputs_[place]->shape;
    if (place == 0) return own.axes.has(axis) || axis == Axis::kT;
    if (!own.axes.has(axis) || !inputs_[place]->sized) return own.axes.has(axis);
    if (!first_.sized || program_.names().size_matters[place - 1]) return false;
    if (axis == Axis::kX || axis == Axis::kY) return own.size == first_.shape.size;
    return own.extents()[axis] > 1 && own.extents()[axis] == first_.shape.extents()[axis];
  }

  [[nodiscard]] std::vector<Shape> shapes_at(PerAxis extents) const {
    if (!follows(0, Axis::kY)) extents.y = 1;
    std::vector<Shape> shapes;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      const Shape& named = inputs_[i]->shape;
      PerAxis own = named.extents();
      for (const Axis axis : {Axis::kT, Axis::kZ, Axis::kY, Axis::kX}) {
        if (follows(i, axis)) own[axis] = extents[axis];
      }
      shapes.push_back(Shape::of(named.format.type, own, named.axes).in_order(named.axes));
    }
    return shapes;
  }

  // A packed array with a short side may have pixels where a view of the same shape has planes.
  void add_at(const PerAxis& extents) {
    const std::vector<Shape> shapes = shapes_at(extents);
    if (!std::ranges::all_of(shapes, &Shape::is_countable))
      return refuse(Error(DWELL_ERROR_ARGUMENT, "it is larger than any memory"));
    std::vector<Layout> packed;
    std::vector<Layout> viewed;
    for (const Shape& shape : shapes) {
      packed.push_back(backend::View::packed(0, shape).layout());
      viewed.push_back(is_planar(shape.axes) && shape.format.channels > 1 ? Layout::kPlanes : packed.back());
    }
    for (const std::vector<Layout>& layouts : {packed, viewed}) {
      if (keys_.emplace(program_.key(shapes), layouts).second && add(shapes, {}, layouts))
        lowered_.push_back({shapes, layouts});
    }
  }

  // Those that a program chooses by its calls: tables as lists, outputs as planes, and arrays with any other strides.
  void add_other_forms() {
    const bool has_planes = is_planar(first_.shape.axes) || (first_.result && is_planar(*first_.result));
    const std::vector<int>& table_rows = program_.names().table_rows;
    std::set<size_t> tables;
    std::set<size_t> splittable;
    for (size_t i = 0; i < table_rows.size(); ++i) {
      if (table_rows[i] > 0) tables.insert(i);
      if (has_planes && has_two_layouts(graphs_.front().images[graphs_.front().outputs[i]])) splittable.insert(i);
    }
    for (const std::set<size_t>& listed : choices_among(tables)) {
      for (const std::set<size_t>& split : choices_among(splittable)) {
        if (listed.empty() && split.empty()) continue;
        for (Lowered one : lowered_) {
          for (size_t i = 0; i < table_rows.size(); ++i)
            one.layouts.push_back(split.contains(i) ? Layout::kPlanes : Layout::kPixels);
          add(one.shapes, listed, one.layouts);
        }
      }
    }
    add(lowered_.front().shapes, {}, std::vector(inputs_.size() + table_rows.size(), Layout::kOther));
  }

  bool add(const std::vector<Shape>& shapes, const std::set<size_t>& listed, const std::vector<Layout>& layouts) {
    try {
      graphs_.push_back(graph_for(program_, shapes, listed, layouts, values_));
      return true;
    } catch (const Error& error) {
      if (error.status() == DWELL_ERROR_INTERNAL) throw;
      if (error.status() == DWELL_ERROR_UNSET) {
        fail(DWELL_ERROR_UNSET,
             "{}, and the kernels depend on it; name each number that it will take among the inputs, as in $name=3 "
             "$name=5",
             error.what());
      }
      refuse(error);
      return false;
    }
  }

  void refuse(const Error& error) {
    for (const NamedInput* input : inputs_) verdicts_.refusals.emplace(input, error);
  }

  const ops::Program& program_;
  std::vector<const NamedInput*> inputs_;
  ops::GivenValues values_;
  const NamedInput& first_;
  Verdicts& verdicts_;
  std::set<std::pair<std::vector<Shape>, std::vector<Layout>>> keys_;
  std::vector<Lowered> lowered_;
  std::vector<ir::Graph> graphs_;
};

}  // namespace

std::vector<ir::Graph> graphs_for(const ops::Program& program, std::string_view list, Coverage coverage) {
  const std::vector<std::vector<NamedInput>> choices = parse_inputs(list, program.names());
  const std::vector<std::vector<std::optional<double>>> sliders = parse_sliders(list, program);
  size_t combinations = 1;
  const auto count = [&](const auto& one) {
    combinations *= one.size();
    if (combinations > kMostCombinations)
      fail(DWELL_ERROR_ARGUMENT, "the inputs have more than {} combinations; make several bundles", kMostCombinations);
  };
  std::ranges::for_each(choices, count);
  std::ranges::for_each(sliders, count);
  std::vector<ir::Graph> graphs;
  Verdicts verdicts;
  for (size_t number = 0; number < combinations; ++number) {
    size_t rest = number;
    const auto choose = [&](const auto& one) { return &one[std::exchange(rest, rest / one.size()) % one.size()]; };
    std::vector<const NamedInput*> inputs(choices.size());
    std::ranges::transform(choices, inputs.begin(), choose);
    std::vector<std::optional<double>> values(sliders.size());
    std::ranges::transform(sliders, values.begin(), [&](const auto& one) { return *choose(one); });
    for (ir::Graph& graph : Combination(program, std::move(inputs), values, verdicts).graphs(coverage))
      graphs.push_back(std::move(graph));
  }
  for (const std::vector<NamedInput>& one : choices) {
    for (const NamedInput& input : one) {
      if (verdicts.taken.contains(&input)) continue;
      const Error& refusal = verdicts.refusals.at(&input);
      fail(refusal.status(), "with the input {}: {}", input.text, refusal.what());
    }
  }
  return graphs;
}

}  // namespace dwell::runtime
