#include "runtime/input_list.h"

#include <algorithm>
#include <charconv>

#include "backend/view.h"
#include "base/error.h"
#include "base/text.h"

namespace dwell::runtime {
namespace {

// Empty fields are kept.
std::vector<std::string_view> fields_of(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (size_t start = 0; start <= text.size(); start += fields.back().size() + 1)
    fields.push_back(text.substr(start, text.find(separator, start) - start));
  return fields;
}

std::optional<Axes> axes_in(std::string_view letters) {
  const auto is_sole_axis = [&](char one) {
    return std::ranges::count(kAllAxes, Axis{one}) == 1 && std::ranges::count(letters, one) == 1;
  };
  if (letters.find('x') == std::string_view::npos || !std::ranges::all_of(letters, is_sole_axis)) return std::nullopt;
  return Axes(letters);
}

// `numbers` are as in "640x480x3", and give the lengths along `axes`. Others are 1.
std::optional<PerAxis> extents_in(std::string_view numbers, const Axes& axes) {
  const std::vector<std::string_view> fields = fields_of(numbers, 'x');
  if (std::ssize(fields) != axes.rank()) return std::nullopt;
  PerAxis extents{1, 1, 1, 1, 1};
  for (int i = 0; i < axes.rank(); ++i) {
    const int length = parse_count(fields[i]).value_or(0);
    if (length < 1 || length > kMaxSide) return std::nullopt;
    extents[axes[i]] = length;
  }
  return extents;
}

// [AXES:][EXTENTS:]TYPE[xC][:AXES]
std::optional<NamedInput> read_input(const std::string& item) {
  const std::string form = lower_case(item.substr(item.find('=') + 1));
  std::vector<std::string_view> fields = fields_of(form, ':');
  const std::optional<Axes> result = fields.size() > 1 ? axes_in(fields.back()) : std::nullopt;
  if (result) fields.pop_back();
  const std::optional<Axes> axes = fields.size() > 1 ? axes_in(fields.front()) : std::nullopt;
  if (axes) fields.erase(fields.begin());

  const bool sized = fields.size() > 1;
  const size_t cross = sized ? std::string_view::npos : fields.back().find('x');
  const auto* type = std::ranges::find(kSampleTypes, fields.back().substr(0, cross), &TypeInfo::name);
  std::optional<PerAxis> extents =
      sized
          ? extents_in(fields.front(), axes.value_or(Axes(std::ranges::count(fields.front(), 'x') == 1 ? "xy" : "xyc")))
          : extents_in(cross == std::string_view::npos ? "1" : fields.back().substr(cross + 1), Axes("c"));
  const int most_channels = !axes ? kMaxChannels : (axes->has(Axis::kC) ? kMaxPlanes : 1);
  if (fields.size() > 2 || type == kSampleTypes.end() || !extents || extents->c > most_channels) return std::nullopt;
  return NamedInput{item, Shape::of(type->type, *extents, axes.value_or(Axes())), sized, result};
}

NamedInput parse_input(const std::string& item) {
  if (const std::optional<NamedInput> input = read_input(item)) return *input;
  std::vector<std::string> types;
  types.reserve(kSampleTypes.size());
  for (const TypeInfo& type : kSampleTypes) types.emplace_back(type.name);
  fail(DWELL_ERROR_ARGUMENT,
       "the input '{}' must be TYPE[xC] or WxH[xC]:TYPE for an image, as in u16 or u8x3, or AXES:TYPE[xC] or "
       "AXES:EXTENTS:TYPE for an array, as in cyx:u8x5 or zyx:30x512x512:u16; after NAME= for an @input, as in "
       "taps=5x1:f32, or before :AXES for the result's order. TYPE is {}. AXES are letters of tzyxc, with x. C is from "
       "1 to {}, or to {} along an axis c",
       item, alternatives(types), kMaxChannels, kMaxPlanes);
}

Axes with_channels(const Axes& axes, bool first) {
  std::string letters = axes.letters();
  std::erase(letters, letter(Axis::kC));
  return Axes(letters.insert(first ? 0 : letters.size(), 1, letter(Axis::kC)));
}

// Strides may lay an array's channels out in another way than the order of its axes does.
Axes order_for(const Shape& shape, Layout layout) {
  if (shape.format.channels == 1 || backend::View::packed(0, shape).layout() == layout) return shape.axes;
  return with_channels(shape.axes, layout == Layout::kPlanes || shape.format.channels > kMaxChannels);
}

std::string describe_input(const Shape& shape, const Axes& order) {
  const std::string_view type = info(shape.format.type).name;
  if (!order.named()) return fmt::format("{}x{}:{}", to_string(shape.size), shape.format.channels, type);
  std::vector<std::string> extents;
  for (const Axis axis : order) extents.push_back(std::to_string(shape.extents()[axis]));
  return fmt::format("{}:{}:{}", order.letters(), join(extents, "x"), type);
}

}  // namespace

std::vector<std::vector<NamedInput>> parse_inputs(std::string_view list, const ops::Interface& names) {
  std::vector<std::vector<NamedInput>> choices(1 + names.inputs.size());
  for (const std::string& item : list_items(list)) {
    if (item.starts_with('$')) continue;
    size_t place = 0;
    if (const size_t equals = item.find('='); equals != std::string::npos) {
      const std::string name = item.substr(0, equals).substr(item.starts_with('@') ? 1 : 0);
      place = 1 + (std::ranges::find(names.inputs, name) - names.inputs.begin());
      if (place == choices.size())
        fail(DWELL_ERROR_ARGUMENT, "the pipeline has no @{}{}", name, suggestion(name, names.inputs));
    }
    const NamedInput& input = choices[place].emplace_back(parse_input(item));
    if (place > 0 && input.result)
      fail(DWELL_ERROR_ARGUMENT, "'{}' ends in a result's order, which goes after the pipeline's own input", item);
    if (place > 0 && names.size_matters[place - 1] && !input.sized) {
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

std::vector<std::vector<std::optional<double>>> parse_sliders(std::string_view list, const ops::Program& program) {
  const std::vector<std::string>& names = program.names().values;
  std::vector<std::vector<std::optional<double>>> choices(names.size());
  for (const std::string& item : list_items(list)) {
    if (!item.starts_with('$')) continue;
    const size_t equals = std::min(item.find('='), item.size());
    const std::string name = item.substr(1, equals - 1);
    const size_t place = std::ranges::find(names, name) - names.begin();
    if (place == names.size()) fail(DWELL_ERROR_ARGUMENT, "the pipeline has no ${}{}", name, suggestion(name, names));
    if (std::ranges::count(program.names().sliders, name) == 0)
      fail(DWELL_ERROR_ARGUMENT, "${} sets no window or shape, so the bundle serves all its values; leave it out",
           name);
    double value = 0;
    const char* end = item.data() + item.size();
    const auto [rest, error] = std::from_chars(item.data() + std::min(equals + 1, item.size()), end, value);
    if (error != std::errc{} || rest != end)
      fail(DWELL_ERROR_ARGUMENT, "'{}' must give one number, as in ${}=3; repeat it for others", item, name);
    program.check_value(place, value);
    choices[place].emplace_back(value);
  }
  for (std::vector<std::optional<double>>& one : choices) one.resize(std::max<size_t>(one.size(), 1));
  return choices;
}

std::string describe_sliders(ops::GivenValues values, const ops::Interface& names) {
  std::string text;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] && std::ranges::count(names.sliders, names.values[i]) > 0)
      text += fmt::format(" ${}={}", names.values[i], *values[i]);
  }
  return text;
}

std::string describe_inputs(std::span<const Shape> inputs, const ir::Graph& graph, const ops::Interface& names) {
  const Axes order = order_for(inputs.front(), graph.images.front().layout);
  std::string text = describe_input(inputs.front(), order);
  const auto is_split = [&](ir::ImageId id) {
    return has_two_layouts(graph.images[id]) && graph.images[id].layout == Layout::kPlanes;
  };
  if (!is_planar(order) && std::ranges::any_of(graph.outputs, is_split))
    text += fmt::format(":{}", with_channels(order, true).letters());
  for (size_t i = 1; i < inputs.size(); ++i)
    text += fmt::format(" {}={}", names.inputs[i - 1],
                        describe_input(inputs[i], order_for(inputs[i], graph.images[i].layout)));
  return text;
}

}  // namespace dwell::runtime
