// kernel: a stage that the user has written in CUDA.
#include <set>

#include "ops/stage_builder.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

std::vector<Term> further_arguments(const Arguments& arguments) {
  if (!arguments.given("arguments")) return {};
  const Term given = arguments.term("arguments");
  std::vector<Term> terms = given.kind == Term::Kind::kList ? given.operands : std::vector{given};
  for (const Term& term : terms) {
    if (!term.is_image() && term.kind != Term::Kind::kNumber)
      lang::fail_at(term.at, "a kernel's argument must be a number, a $value, or the name of an image");
  }
  return terms;
}

std::optional<Size> block_of(const Arguments& arguments) {
  constexpr int kLongest = 1024;
  if (!arguments.given("block")) {
    if (arguments.given("shared")) lang::fail_at(arguments.position("shared"), "shared= needs block=");
    if (arguments.given("surplus")) lang::fail_at(arguments.position("surplus"), "surplus= needs block=");
    return std::nullopt;
  }
  const Term list = arguments.term("block");
  if (list.kind != Term::Kind::kList || list.operands.size() != 2)
    lang::fail_at(list.at, "kernel's block must be [x, y]");
  return Size{whole_number(list.operands[0], "the block's x", 1, kLongest),
              whole_number(list.operands[1], "the block's y", 1, kLongest)};
}

std::optional<ir::External::Places> places_of(const Arguments& arguments) {
  constexpr int kMostParameters = 32'764;
  if (!arguments.given("places")) return std::nullopt;
  const Term list = arguments.term("places");
  if (arguments.given("first")) lang::fail_at(list.at, "places= says which pointer is the input, so leave out first=");
  std::vector<int> places;
  if (list.kind == Term::Kind::kList) {
    for (const Term& place : list.operands) places.push_back(whole_number(place, "a place", 0, kMostParameters));
  }
  if (places.size() != 4 || std::set(places.begin(), places.end()).size() != 4) {
    lang::fail_at(list.at,
                  "kernel's places must be four different numbers: those of the parameters for the input, the result, "
                  "the width and the height, counted from 0");
  }
  return ir::External::Places{places[0], places[1], places[2], places[3]};
}

Lower bind_kernel(const Arguments& arguments) {
  ir::External form;
  form.kernel = arguments.kernel("name");
  form.fill = static_cast<ir::External::Fill>(arguments.choice("fill"));
  if (arguments.given("first")) form.input_is_first = arguments.choice("first") == 0;
  if (arguments.given("indices")) form.one_index = arguments.choice("indices") == 0;
  form.places = places_of(arguments);
  form.names_channels = arguments.given("channels");
  form.block = block_of(arguments);
  form.shared_bytes = arguments.whole("shared", 0, INT32_MAX);
  form.surplus_runs = arguments.choice("surplus") == 1;
  const int channels = arguments.given("channels") ? arguments.whole("channels", 1, kMaxChannels) : 0;
  return [form, terms = further_arguments(arguments), channels, type = arguments.type()](Lowering& lowering,
                                                                                         ImageId input) {
    const PixelFormat own = lowering.format(input);
    const ir::Image result = lowering.blank({type.value_or(own.type), channels > 0 ? channels : own.channels}, input);
    const auto packed = [&](ImageId image) {
      return lowering.image(image).part ? copy_stage(lowering, image) : in_usual_layout(lowering, image);
    };
    if (form.fill == ir::External::Fill::kInput && result.format != lowering.format(input)) {
      lowering.refuse("fill=input needs a result like the input, which is {}, not {}",
                      to_string(lowering.format(input)), to_string(result.format));
    }
    ir::External stage = form;
    stage.input = packed(input);
    for (const Term& term : terms) {
      if (term.kind == Term::Kind::kSample) {
        stage.arguments.push_back({true, packed(lowering.resolve(term.image, input))});
      } else {
        stage.arguments.push_back({false, lowering.add_uniform(term.number)});
      }
    }
    return lowering.add_external(stage, result);
  };
}

}  // namespace

std::vector<Operator> kernel_operators() {
  return {
      {"kernel",
       "Runs your own CUDA kernel: (const T* in, U* out, int width, int height, ...), in any order. It needs a GPU.",
       with_type(
           {{"name", Use::kRequired, "word", "", "What the kernel is bound to."},
            {"arguments", Use::kOptional, "list", "none", "Numbers and images for its other parameters."},
            {"channels", Use::kNamed, "whole number", "the input's", "The result's channels."},
            {"first", Use::kNamed, "in|out", "as the kernel tells", "Which pointer comes first."},
            {"places", Use::kNamed, "list", "as the kernel tells",
             "The numbers of the parameters [in, out, width, height]."},
            {"indices", Use::kNamed, "x|xy", "as the kernel tells", "Whether a thread has one index or two."},
            {"block", Use::kNamed, "[x, y]", "chosen", "The threads of a block."},
            {"shared", Use::kNamed, "whole number", "0", "Bytes of dynamic shared memory."},
            {"surplus", Use::kNamed, "none|run", "none", "Whether a block's threads outside the image run."},
            {"fill", Use::kNamed, "zero|input|none", "zero", "What pixels hold that the kernel leaves unwritten."}}),
       bind_kernel}};
}

}  // namespace dwell::ops
