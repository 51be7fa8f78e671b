#include "runtime/user/places.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "runtime/user/signature.h"

namespace dwell::runtime {
namespace {

using backend::Parameter;
using backend::UserKernel;
using Indices = std::vector<int>;
using Words = std::initializer_list<std::string_view>;

constexpr std::string_view kSayPlaces =
    "give places=[in, out, width, height], which are the numbers of those four parameters, counted from 0";

// Case and underscores do not count, nor does one of the usual prefixes: imageWidth, d_in.
bool is_called(const Parameter& parameter, Words words) {
  std::string name = lower_case(parameter.name);
  std::erase(name, '_');
  return std::ranges::any_of(words, [&](std::string_view word) {
    if (!name.ends_with(word)) return false;
    const Words prefixes{"", "d", "i", "n", "num", "im", "img", "image", "frame", "in", "input", "src"};
    return std::ranges::count(prefixes, std::string_view(name).substr(0, name.size() - word.size())) > 0;
  });
}

template <class Test>
Indices those(const UserKernel& kernel, const Test& test) {
  Indices found;
  for (int index = 0; index < std::ssize(kernel.parameters); ++index) {
    if (test(kernel.parameters[index], index)) found.push_back(index);
  }
  return found;
}

Indices integers_called(const UserKernel& kernel, Words words) {
  return those(kernel, [&](const Parameter& parameter, int index) {
    return KernelParameter(kernel, index).is_integer() && is_called(parameter, words);
  });
}

bool has_usual_order(const UserKernel& kernel) {
  const std::vector<Parameter>& types = kernel.parameters;
  return types.size() >= 4 && types[0].pointer && types[1].pointer && !(types[0].constant && types[1].constant) &&
         KernelParameter(kernel, 2).is_integer() && KernelParameter(kernel, 3).is_integer();
}

std::pair<int, int> width_and_height(const UserKernel& kernel) {
  const Indices widths = integers_called(kernel, {"w", "width", "cols", "columns", "nx", "sizex", "xsize", "dimx"});
  const Indices heights = integers_called(kernel, {"h", "height", "rows", "ny", "sizey", "ysize", "dimy"});
  const bool names_differ = std::ranges::count(widths, 3) > 0 || std::ranges::count(heights, 2) > 0;
  if (has_usual_order(kernel) && !names_differ) return {2, 3};
  if (widths.size() == 1 && heights.size() == 1) return {widths[0], heights[0]};
  fail(DWELL_ERROR_TYPE,
       "{} cannot be a stage as it is: it needs an int width, int height, and their names do not tell which they are; "
       "call them width and height, in its source or in a declaration that is given as its name, or {}",
       signature_of(kernel), kSayPlaces);
}

// The input and the result, in the order of the parameters.
std::pair<int, int> two_images(const UserKernel& kernel) {
  if (has_usual_order(kernel)) return {0, 1};
  Indices found = those(kernel, [](const Parameter& parameter, int) { return parameter.pointer; });
  if (found.size() > 2) found = those(kernel, [](const Parameter& one, int) { return one.pointer && !one.constant; });
  if (found.size() == 1) {
    found = those(kernel, [](const Parameter& one, int) {
      return one.pointer && (!one.constant || is_called(one, {"in", "input", "src", "source"}));
    });
  }
  if (found.size() == 2) return {found[0], found[1]};
  fail(DWELL_ERROR_TYPE,
       "{} cannot be a stage as it is: it needs one pointer for the input and one for the result, and it is not clear "
       "which they are; {}",
       signature_of(kernel), kSayPlaces);
}

bool is_only_read(const Parameter& pointer) { return pointer.access.may_read && !pointer.access.may_write; }

std::pair<int, int> input_and_result(const UserKernel& kernel, const ir::External& stage) {
  const auto [first, second] = two_images(kernel);
  const Parameter& a = kernel.parameters[first];
  const Parameter& b = kernel.parameters[second];
  const auto with_input_first = [pair = std::pair(first, second)](bool is_first) {
    return is_first ? pair : std::pair(pair.second, pair.first);
  };
  if (stage.input_is_first) return with_input_first(*stage.input_is_first);
  if (a.constant || b.constant) return with_input_first(a.constant);
  if (is_only_read(a) && b.access.may_write) return with_input_first(true);
  if (is_only_read(b) && a.access.may_write) return with_input_first(false);
  if (a.access.writes && b.access.writes && (a.access.may_read || b.access.may_read))
    refuse_writing_input(kernel, a.access.may_read ? first : second);
  fail(DWELL_ERROR_TYPE,
       "neither pointer of {} is const, and its code does not tell which is the input; declare that one const, or give "
       "first=in or first=out",
       signature_of(kernel));
}

ir::External::Places found_places(const UserKernel& kernel, const ir::External& stage) {
  const auto [width, height] = width_and_height(kernel);
  const auto [input, result] = input_and_result(kernel, stage);
  return {input, result, width, height};
}

}  // namespace

void refuse_writing_input(const UserKernel& kernel, int input) {
  const std::string& name = kernel.parameters[input].name;
  fail(DWELL_ERROR_RACE,
       "the kernel '{}' writes to its input{}, {}, which is a race if other threads read it; a stage writes only its "
       "result, and dwell passes that on, so take out any line that copies it back",
       kernel.name, name.empty() ? "" : " '" + name + "'", KernelParameter(kernel, input).title());
}

ir::External::Places places_in(const UserKernel& kernel, const ir::External& stage) {
  if (!those(kernel, [](const Parameter& one, int) {
         return !one.pointer && one.kind == Parameter::Kind::kUnknown;
       }).empty()) {
    fail(DWELL_ERROR_TYPE,
         "{} cannot be a stage as it is: its compiled code does not tell the types of its parameters; {}",
         signature_of(kernel), how_to_declare(kernel));
  }
  const ir::External::Places places = stage.places ? *stage.places : found_places(kernel, stage);
  for (const int side : {places.width, places.height}) {
    if (const KernelParameter parameter(kernel, side, "one of places="); !parameter.is_integer())
      fail(DWELL_ERROR_TYPE, "places= gives a width or height to {}, which is no integer", parameter.title());
  }
  const KernelParameter input(kernel, places.input, "one of places=");
  const KernelParameter result(kernel, places.result, "one of places=");
  if (result.type().constant) fail(DWELL_ERROR_TYPE, "{} would be the result, but it points to const", result.title());
  if (is_only_read(result.type())) {
    fail(DWELL_ERROR_TYPE, "{} would be the result, but the kernel only reads it; are the images swapped?",
         result.title());
  }
  if (input.type().access.writes) refuse_writing_input(kernel, places.input);
  return places;
}

}  // namespace dwell::runtime
