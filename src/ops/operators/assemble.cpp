// pad and join: a larger image is built from smaller ones.
#include <algorithm>
#include <array>

#include "ops/advice.h"
#include "ops/positions.h"
#include "ops/resample.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

// What pad adds along one axis.
struct Padding {
  std::optional<int64_t> before;
  std::optional<int64_t> after;
  std::optional<int64_t> total{};  // the result's side; then at most one of the others is known

  // The pixels before the image, and the result's side.
  [[nodiscard]] std::pair<int64_t, int64_t> round(const Lowering& lowering, int64_t side,
                                                  std::string_view pixels) const {
    const int64_t needed = before.value_or(0) + side + after.value_or(0);
    if (!total) return {before.value_or(0), needed};
    if (needed > *total)
      lowering.refuse("pad's size has {} {}, but {} are needed; resize or crop the image first", *total, pixels,
                      needed);
    return {before.value_or(after ? *total - needed : (*total - side) / 2), *total};
  }
};

// Across and down, for a signal or for an image.
std::array<Padding, 2> paddings_of(const Arguments& arguments, bool has_rows) {
  const auto amount = [&](std::initializer_list<std::string_view> names) -> std::optional<int64_t> {
    const auto* name = std::ranges::find_if(names, [&](auto one) { return !one.empty() && arguments.given(one); });
    return name != names.end() ? std::optional(arguments.whole(*name, 0, kMaxSide)) : std::nullopt;
  };
  const std::string_view last = has_rows ? "w" : "";
  Padding across{amount({"left", "w"}), amount({"right", "w"})};
  Padding down{amount({"top", "h", last}), amount({"bottom", "h", last})};
  const std::optional<Size> size = size_argument(arguments);
  if (size ? (across.before && across.after) || (down.before && down.after)
           : !across.before && !across.after && !down.before && !down.after) {
    lang::fail_at(arguments.position("size"),
                  "pad takes amounts, as in pad(8) or pad(right=8, bottom=4), or a size with at most one side of each "
                  "axis, as in pad(size=[640, 640], top=0)");
  }
  if (size) std::tie(across.total, down.total) = std::pair{size->width, size->height};
  return {across, down};
}

// As an image of `type` holds it.
NodeId padding_value(StageBuilder& stage, const Term& value, SampleType type) {
  if (value.kind != Term::Kind::kNumber) return stage.store(single_number(stage, value, "pad's value"), type);
  return stage.store(stage.number(checked_fill(stage.lowering(), {Border::kConstant, value.number}, type)), type);
}

NodeId padding_value(StageBuilder& stage, const Term& values, SampleType type, int channel) {
  const int channels = stage.lowering().image(stage.input()).channels();
  if (values.kind != Term::Kind::kList) return padding_value(stage, values, type);
  if (std::ssize(values.operands) != channels)
    lang::fail_at(values.at, "{} has {} values, but the image has {} channels", stage.lowering().name(),
                  values.operands.size(), channels);
  NodeId value = padding_value(stage, values.operands[channel], type);
  for (int plane = 1; channels > kMaxChannels && plane < channels; ++plane) {
    const NodeId is_own = stage.apply(Op::kEqual, {stage.apply(Op::kPlane, {}), stage.constant(plane)});
    value = picked(stage, is_own, padding_value(stage, values.operands[plane], type), value);
  }
  return value;
}

Lower bind_pad(const Arguments& arguments) {
  const auto border = static_cast<Border>(arguments.choice("border", advise_on_border));
  if (arguments.given("value") && border != Border::kConstant)
    lang::fail_at(arguments.position("value"), "value= needs border=constant");
  return [of_image = paddings_of(arguments, true), of_signal = paddings_of(arguments, false), border,
          value = arguments.term("value"), type = arguments.type()](Lowering& lowering, ImageId input) {
    const auto& [across, down] = lowering.is_signal(input) ? of_signal : of_image;
    const Size size = lowering.size(input);
    const auto [left, width] = across.round(lowering, size.width, "columns");
    const auto [top, height] = down.round(lowering, size.height, "rows");
    if (height > 1) require_rows(lowering, input, fmt::format("padding to a height of {}", height));
    StageBuilder stage(lowering, input, ir::Precision::kF64);
    stage.resize_like(lowering.sized({width, height}));
    const Positions positions(stage, Positions::precision_for({stage.size()}));
    const auto source = [&](Op axis, int64_t before, int64_t side) {
      const NodeId position = positions(Op::kSubtract, {positions(axis), positions.whole(before)});
      return positions.folded(position, positions.whole(side), border);
    };
    const Positions::Index x = source(Op::kX, left, size.width);
    const Positions::Index y = source(Op::kY, top, size.height);
    const SampleType result = type.value_or(stage.format().type);
    return stage.finish_each(result, [&](int channel) {
      return read_at(stage, input, channel, x, y, padding_value(stage, value, result, channel));
    });
  };
}

// Each image is read at every pixel, and the last one that has begun there is kept.
ImageId join_in_slice(Lowering& lowering, const std::vector<ImageId>& images, Axis axis, SampleType type) {
  const bool across = axis == Axis::kX;
  const auto length = [&](ImageId image) { return across ? lowering.size(image).width : lowering.size(image).height; };
  Size size = lowering.size(images.front());
  for (const ImageId image : std::span(images).subspan(1)) (across ? size.width : size.height) += length(image);
  StageBuilder stage(lowering, images.front(), ir::Precision::kF64);
  stage.resize_like(lowering.sized(size));
  const Positions positions(stage, Positions::precision_for({size}));
  const NodeId other = positions(across ? Op::kY : Op::kX);
  std::vector<NodeId> channels;
  int64_t start = 0;
  for (const ImageId image : images) {
    const NodeId own = positions(
        Op::kSubtract, {positions(across ? Op::kX : Op::kY), start == 0 ? stage.constant(0) : positions.whole(start)});
    const NodeId place = positions.folded(own, positions.whole(length(image)), Border::kClamp).place;
    const NodeId begun = positions(Op::kLessEqual, {stage.constant(0), own});
    for (int channel = 0; channel < stage.format().channels; ++channel) {
      const NodeId sample = stage.gather(image, channel, across ? place : other, across ? other : place, true);
      if (start == 0) channels.push_back(sample);
      if (start > 0) channels[channel] = picked(stage, begun, sample, channels[channel]);
    }
    start += length(image);
  }
  return stage.finish(std::move(channels), type);
}

ImageId join_channels(Lowering& lowering, const std::vector<ImageId>& images, SampleType type) {
  StageBuilder stage(lowering, images.front(), ir::Precision::kF64);
  stage.mix_channels();
  std::vector<NodeId> channels;
  for (const ImageId image : images) {
    for (int channel = 0; channel < lowering.image(image).channels(); ++channel)
      channels.push_back(stage.load_channel(image, channel));
  }
  return stage.finish(std::move(channels), type);
}

// A launch has one depth for all its images, so this cannot be a stage.
ImageId join_slices(Lowering& lowering, std::vector<ImageId> images, SampleType type) {
  with_depth(lowering, images.front());
  int64_t frames = 1;
  for (const ImageId image : images) frames = std::max(frames, lowering.stack(image).frames);
  for (ImageId& image : images) {
    if (lowering.stack(image).frames == frames && lowering.format(image).type == type) continue;
    StageBuilder stage(lowering, image, type);
    stage.broadcast({.frames = frames});
    image = stage.finish_each(type, [&](int channel) { return stage.load(channel); });
  }
  return lowering.add_moves({}, std::move(images));
}

void require_joinable(const Lowering& lowering, ImageId input, ImageId image, Axis axis, bool typed,
                      const lang::Position& at) {
  const Shape first = lowering.shape(input);
  const Shape next = lowering.shape(image);
  const auto differs = [&](Axis other) { return other != axis && first.extents()[other] != next.extents()[other]; };
  const bool fits = !differs(Axis::kX) && !differs(Axis::kY) && !differs(Axis::kC);
  if (fits && (typed || first.format.type == next.format.type)) return;
  lang::throw_at(fits ? DWELL_ERROR_PIPELINE : DWELL_ERROR_SHAPE, at,
                 fmt::format("this image is {}, and join's input is {}; {}", to_string(next), to_string(first),
                             fits ? "give type= to say which type the result has"
                                  : "they must agree in all but the axis that they are joined along"));
}

Lower bind_join(const Arguments& arguments) {
  constexpr std::array kAxes{Axis::kX, Axis::kY, Axis::kZ, Axis::kC};
  const Term given = arguments.term("images");
  const std::vector others = given.kind == Term::Kind::kList ? given.operands : std::vector{given};
  for (const Term& other : others) {
    if (!other.is_image()) lang::fail_at(other.at, "join takes an image or a list of them: names, @buffers or input");
  }
  return [others, axis = kAxes[arguments.choice("axis")], type = arguments.type()](Lowering& lowering, ImageId input) {
    std::vector images{input};
    for (const Term& other : others) {
      images.push_back(lowering.resolve(other.image, input));
      require_joinable(lowering, input, images.back(), axis, type.has_value(), other.at);
    }
    if (axis == Axis::kY) require_rows(lowering, input, "joining along y");
    const SampleType result = type.value_or(lowering.format(input).type);
    if (axis == Axis::kZ) return join_slices(lowering, std::move(images), result);
    return axis == Axis::kC ? join_channels(lowering, images, result) : join_in_slice(lowering, images, axis, result);
  };
}

}  // namespace

std::vector<Operator> assembling_operators() {
  return {
      {"pad", "The image with more columns and rows round it.",
       with_type(
           {{"w", Use::kOptional, "whole number", "0", "Columns to add on each side."},
            {"h", Use::kOptional, "whole number", "w", "Rows to add above and below."},
            {"left", Use::kNamed, "whole number", "w", "Columns to add on the left."},
            {"top", Use::kNamed, "whole number", "h", "Rows to add above."},
            {"right", Use::kNamed, "whole number", "w", "Columns to add on the right."},
            {"bottom", Use::kNamed, "whole number", "h", "Rows to add below."},
            {"size", Use::kNamed, "[w, h]", "", "The result's size. The image is centred, unless a side is given."},
            {"border", Use::kNamed, "clamp|mirror|symmetric|wrap|constant", "constant", "What the new pixels hold."},
            {"value", Use::kNamed, "number or list", "0", "The value of a constant border, or one for each channel."}}),
       bind_pad, kResampling},
      {"join",
       "The image followed by others along an axis.",
       with_type({{"images", Use::kRequired, "image or [images]", "", "What follows the input, in order."},
                  {"axis", Use::kRequired, "x|y|z|c", "", "x puts them side by side, and y below each other."}}),
       bind_join,
       {.sees_size = true, .any_channels = true}},
  };
}

}  // namespace dwell::ops
