// crop, flip, rotate90 and transpose: pixels move, and keep their values.
#include <array>
#include <iterator>

#include "ops/positions.h"
#include "ops/resample.h"
#include "ops/storage_types.h"

namespace dwell::ops {

std::vector<Operator> resize_operators();
std::vector<Operator> warp_operators();

namespace {

using Use = Parameter::Use;

// At a place that only the device knows.
ImageId gathered_crop(Lowering& lowering, ImageId input, const std::array<Term, 2>& corner, Size size,
                      SampleType type) {
  const Size whole = lowering.size(input);
  const std::array<int64_t, 2> room{whole.width - size.width, whole.height - size.height};
  const auto first = [&](StageBuilder& stage, size_t axis) {
    const Positions exact(stage, ir::Precision::kF64);
    const NodeId wanted = exact(Op::kRound, {single_number(stage, corner[axis], "crop's place")});
    return exact.folded(wanted, exact.whole(room[axis] + 1), Border::kConstant);
  };
  StageBuilder stage(lowering, input, ir::Precision::kF64);
  stage.resize_like(lowering.sized(size));
  StageBuilder check = stage;
  const Positions positions(stage, Positions::precision_for({whole}));
  const NodeId x = positions(Op::kAdd, {positions(Op::kX), first(stage, 0).place});
  const NodeId y = positions(Op::kAdd, {positions(Op::kY), first(stage, 1).place});
  const ImageId result = stage.finish_each(type, [&](int channel) { return stage.gather(input, channel, x, y, true); });
  const NodeId inside = check.apply(Op::kMultiply, {*first(check, 0).present, *first(check, 1).present});
  check.finish_alarm(check.apply(Op::kEqual, {inside, check.constant(0)}), result,
                     fmt::format("the measured place leaves the {} image; x must be from 0 to {}, and y from 0 to {}. "
                                 "Clamp it, or pad the image first",
                                 to_string(whole), room[0], room[1]));
  return result;
}

Lower bind_crop(const Arguments& arguments) {
  const auto place = [&](std::string_view name) {
    Term term = arguments.term(name);
    if (term.constant()) term.number = arguments.whole_within(name, 0, kMaxSide - 1);
    return term;
  };
  const std::array corner{place("x"), place("y")};
  const Size size{arguments.whole("w", 1, kMaxSide), arguments.whole("h", 1, kMaxSide)};
  return [corner, size, type = arguments.type(), at = arguments.position("x")](Lowering& lowering, ImageId input) {
    const Size whole = lowering.size(input);
    if (size.width > whole.width || size.height > whole.height) {
      lowering.refuse("a {} crop is larger than the {} image", to_string(size), to_string(whole));
    }
    if (!corner[0].constant() || !corner[1].constant())
      return gathered_crop(lowering, input, corner, size, type.value_or(lowering.format(input).type));
    const Number& x = corner[0].number;
    const Number& y = corner[1].number;
    const bool fixed = x.literal() && y.literal();
    const auto origin = [=](Values values) {
      const Size room{whole.width - size.width, whole.height - size.height};
      const double left = x(values);
      const double top = y(values);
      if (left <= static_cast<double>(room.width) && top <= static_cast<double>(room.height))
        return std::vector{left, top};
      lang::throw_at(fixed ? DWELL_ERROR_PIPELINE : DWELL_ERROR_ARGUMENT, at,
                     fmt::format("a {} crop at ({}, {}) leaves the {} image; x may be at most {}, and y at most {}",
                                 to_string(size), left, top, to_string(whole), room.width, room.height));
    };
    if (fixed) origin({});
    return as_type(lowering, lowering.add_part(input, size, origin), type);
  };
}

template <ir::Orient (*kTurn)(const Arguments&)>
Lower bind_orient(const Arguments& arguments) {
  return [orient = kTurn(arguments), type = arguments.type()](Lowering& lowering, ImageId input) {
    if (!orient.mirror_x && !orient.mirror_y && !orient.transposed)
      return type ? copy_stage(lowering, input, type) : exact_copy(lowering, input);
    if (orient.transposed) {
      const Size size = lowering.size(input);
      return as_type(lowering, add_resample(lowering, {orient}, {input}, {}, lowering.sized({size.height, size.width})),
                     type);
    }
    if (lowering.format(input).type == SampleType::kI64 && !lowering.holds_exactly(input))
      return as_type(lowering, lowering.add_moves({orient.mirror_x, orient.mirror_y}, {input}), type);
    StageBuilder stage(lowering, input, type);
    const ir::Place place{.map = {{.mirrored = orient.mirror_x}, {.mirrored = orient.mirror_y}}};
    return stage.finish_each(type.value_or(stage.format().type),
                             [&](int channel) { return stage.load(input, channel, place); });
  };
}

ir::Orient flip_of(const Arguments& arguments) {
  enum { kHorizontal, kVertical };
  const int direction = arguments.choice("direction");
  return {.mirror_x = direction != kVertical, .mirror_y = direction != kHorizontal};
}

ir::Orient rotation_of(const Arguments& arguments) {
  constexpr int kMostTurns = 8;
  const int given = arguments.whole("turns", INT32_MIN, INT32_MAX);
  if (given < -kMostTurns || given > kMostTurns) {
    lang::fail_at(arguments.position("turns"),
                  "rotate90's turns is {0}, but counts quarter turns, from -{1} to {1}, and not degrees", given,
                  kMostTurns);
  }
  const int turns = given & 3;
  return {.mirror_x = turns == 1 || turns == 2, .mirror_y = turns >= 2, .transposed = turns % 2 == 1};
}

ir::Orient transposition(const Arguments& /*arguments*/) { return {.transposed = true}; }

}  // namespace

std::vector<Operator> geometry_operators() {
  std::vector<Operator> all{
      {"crop", "A rectangle of the image. Later stages read it where it lies.",
       with_type({{"x", Use::kRequired, "whole number", "", "The first column. It may be a measurement."},
                  {"y", Use::kRequired, "whole number", "", "The first row. It may be a measurement."},
                  {"w", Use::kRequired, "whole number", "", "The result's width."},
                  {"h", Use::kRequired, "whole number", "", "The result's height."}}),
       bind_crop, kResampling},
      {"flip",
       "A mirror image.",
       with_type({{"direction", Use::kRequired, "horizontal|vertical|both", "",
                   "horizontal swaps left and right, and vertical top and bottom."}}),
       bind_orient<flip_of>,
       {.keeps_scale = true, .any_channels = true, .turn = flip_of}},
      {"rotate90",
       "Quarter turns, anticlockwise.",
       with_type({{"turns", Use::kOptional, "whole number from -8 to 8", "1",
                   "How many. A negative number turns clockwise."}}),
       bind_orient<rotation_of>,
       {.sees_size = true, .needs_rows = true, .keeps_scale = true, .any_channels = true, .turn = rotation_of}},
      {"transpose",
       "Rows become columns.",
       with_type({}),
       bind_orient<transposition>,
       {.sees_size = true, .needs_rows = true, .keeps_scale = true, .any_channels = true, .turn = transposition}},
  };
  for (const auto family : {resize_operators, warp_operators}) std::ranges::move(family(), std::back_inserter(all));
  return all;
}

}  // namespace dwell::ops
