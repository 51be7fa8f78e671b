#include "runtime/bundle_inputs.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "ops/lowering.h"

namespace dwell::runtime {
namespace {

constexpr size_t kMostCombinations = 1024;
constexpr size_t kMostMixedTables = 4;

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

struct NamedInput {
  std::string text;
  PixelFormat format;
  std::optional<Size> size;
  bool taken = false;            // by the program, in some combination
  std::optional<Error> refusal;  // the first
};

// "640x480x3" gives three, and anything that is no such list gives none.
std::vector<int> sides_of(std::string_view text) {
  std::vector<int> sides;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find('x', start), text.size());
    const std::optional<int> side = parse_count(text.substr(start, end - start));
    if (side < 1 || side > kMaxSide) return {};
    sides.push_back(*side);
    start = end + 1;
  }
  return sides;
}

NamedInput parse_input(const std::string& item) {
  std::string form = lower_case(item.substr(item.find('=') + 1));
  const bool sized = form.find(':') != std::string::npos;
  if (!sized) {
    const size_t channels = std::min(form.find('x'), form.size());
    form = fmt::format("1x1{}:{}", form.substr(channels), form.substr(0, channels));
  }
  const size_t colon = form.find(':');
  std::vector<int> sides = sides_of(form.substr(0, colon));
  if (sides.size() == 2) sides.push_back(1);
  const auto* type = std::ranges::find(kSampleTypes, form.substr(colon + 1), &TypeInfo::name);
  if (type == kSampleTypes.end() || sides.size() != 3 || sides[2] > kMaxChannels) {
    fail(DWELL_ERROR_ARGUMENT,
         "the input '{}' must be TYPE[xC] or WxH[xC]:TYPE, after NAME= for an @input, as in u16, u8x3 or "
         "taps=5x1:f32; TYPE is u8, u16, i16, i32, u32, f32 or f64, and C is from 1 to {}",
         item, kMaxChannels);
  }
  return {item, {type->type, sides[2]}, sized ? std::optional(Size{sides[0], sides[1]}) : std::nullopt, false, {}};
}

// The choices for the pipeline's input, and then those for each @input.
std::vector<std::vector<NamedInput>> parse_inputs(std::string_view list, const ops::Interface& names) {
  std::vector<std::vector<NamedInput>> choices(1 + names.inputs.size());
  for (const std::string& item : list_items(list)) {
    size_t place = 0;
    if (const size_t equals = item.find('='); equals != std::string::npos) {
      const std::string name = item.substr(0, equals).substr(item.starts_with('@') ? 1 : 0);
      place = 1 + (std::ranges::find(names.inputs, name) - names.inputs.begin());
      if (place == choices.size())
        fail(DWELL_ERROR_ARGUMENT, "the pipeline has no @{}{}", name, suggestion(name, names.inputs));
    }
    const NamedInput& input = choices[place].emplace_back(parse_input(item));
    if (place > 0 && names.size_matters[place - 1] && !input.size) {
      fail(DWELL_ERROR_ARGUMENT, "the kernels depend on the size of @{0}, so '{1}' needs one, as in {0}=5x1:f32",
           names.inputs[place - 1], item);
    }
  }
  if (choices.front().empty()) fail(DWELL_ERROR_UNSET, "name the type of the pipeline's input, as in u16 or u8x3");
  for (size_t i = 1; i < choices.size(); ++i) {
    if (choices[i].empty())
      fail(DWELL_ERROR_UNSET, "name the type of @{0} among the inputs, as in {0}=u16", names.inputs[i - 1]);
  }
  return choices;
}

// Each choice of outputs that a program may want as lists of objects, but none. Of many tables: each alone, and all.
std::set<std::set<size_t>> ways_to_list(const ops::Interface& names) {
  std::set<size_t> tables;
  for (size_t i = 0; i < names.table_rows.size(); ++i) {
    if (names.table_rows[i] > 0) tables.insert(i);
  }
  std::set<std::set<size_t>> ways;
  for (const size_t table : tables) {
    for (std::set<size_t> way : tables.size() <= kMostMixedTables ? ways : decltype(ways)()) {
      way.insert(table);
      ways.insert(way);
    }
    ways.insert(std::set{table});
  }
  if (!tables.empty()) ways.insert(tables);
  return ways;
}

// Lowers a program for one choice of each input.
class Combination {
 public:
  Combination(const ops::Program& program, std::vector<NamedInput*> inputs)
      : program_(program), inputs_(std::move(inputs)) {}

  void add_graphs(Coverage coverage, std::vector<ir::Graph>& graphs) {
    const std::optional<Size> named = inputs_.front()->size;
    std::vector<Size> sizes = kinds_of_size();
    for (const NamedInput* input : inputs_) {
      if (input->size) sizes.push_back(*input->size);
    }
    if (named) sizes.insert(sizes.begin(), *named);
    const size_t first = graphs.size();
    for (const Size size : sizes) {
      add_at(size, graphs);
      if (graphs.size() == first ? named.has_value() : coverage == Coverage::kOneSize) break;
    }
    if (graphs.size() == first) return;
    for (NamedInput* input : inputs_) input->taken = true;
    if (coverage == Coverage::kOneSize) return;

    // An input may be just as large as an image that the text gives a size.
    for (const auto& [image, size] : std::map(graphs[first].sizes)) add_at(size, graphs);
    for (const std::set<size_t>& listed : ways_to_list(program_.names())) {
      for (const std::vector<Shape>& shapes : lowered_) graphs.push_back(program_.lower(shapes, listed));
    }
  }

 private:
  [[nodiscard]] std::vector<Shape> shapes_at(Size size) const {
    std::vector<Shape> shapes;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      const NamedInput& input = *inputs_[i];
      const bool follows =
          i == 0 || !input.size || (input.size == inputs_.front()->size && !program_.names().size_matters[i - 1]);
      shapes.push_back({input.format, follows ? size : *input.size});
    }
    return shapes;
  }

  void add_at(Size size, std::vector<ir::Graph>& graphs) {
    const std::vector<Shape> shapes = shapes_at(size);
    if (!keys_.insert(program_.key(shapes)).second) return;
    try {
      graphs.push_back(program_.lower(shapes));
      lowered_.push_back(shapes);
    } catch (const Error& error) {
      if (error.status() == DWELL_ERROR_INTERNAL) throw;
      for (NamedInput* input : inputs_) {
        if (!input->refusal) input->refusal = error;
      }
    }
  }

  const ops::Program& program_;
  std::vector<NamedInput*> inputs_;
  std::set<std::vector<Shape>> keys_;
  std::vector<std::vector<Shape>> lowered_;
};

}  // namespace

std::vector<ir::Graph> graphs_for(const ops::Program& program, std::string_view list, Coverage coverage) {
  std::vector<std::vector<NamedInput>> choices = parse_inputs(list, program.names());
  size_t combinations = 1;
  for (const std::vector<NamedInput>& one : choices) {
    combinations *= one.size();
    if (combinations > kMostCombinations)
      fail(DWELL_ERROR_ARGUMENT, "the inputs have more than {} combinations; make several bundles", kMostCombinations);
  }
  std::vector<ir::Graph> graphs;
  for (size_t number = 0; number < combinations; ++number) {
    std::vector<NamedInput*> inputs;
    for (size_t rest = number; std::vector<NamedInput> & one : choices) {
      inputs.push_back(&one[rest % one.size()]);
      rest /= one.size();
    }
    Combination(program, std::move(inputs)).add_graphs(coverage, graphs);
  }
  for (const std::vector<NamedInput>& one : choices) {
    for (const NamedInput& input : one) {
      if (!input.taken) fail(input.refusal->status(), "with the input {}: {}", input.text, input.refusal->what());
    }
  }
  return graphs;
}

std::string describe_inputs(std::span<const Shape> inputs, const ops::Interface& names) {
  std::string text;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto [format, size] = std::pair(inputs[i].format, inputs[i].size);
    text += fmt::format("{}{}x{}:{}", i == 0 ? "" : " " + names.inputs[i - 1] + "=", to_string(size), format.channels,
                        info(format.type).name);
  }
  return text;
}

}  // namespace dwell::runtime
