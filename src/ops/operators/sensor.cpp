// unpack and flat_field.
#include <array>

#include "ops/expression.h"
#include "ops/measurements.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

// A colour filter changes nothing in the bytes, so each packing has five names.
constexpr std::string_view kFormats =
    "mono10p|mono12p|mono10packed|mono12packed|bayerrg10p|bayerrg12p|bayerrg10packed|bayerrg12packed|"
    "bayergr10p|bayergr12p|bayergr10packed|bayergr12packed|bayergb10p|bayergb12p|bayergb10packed|bayergb12packed|"
    "bayerbg10p|bayerbg12p|bayerbg10packed|bayerbg12packed|raw10|raw12";
constexpr int kGenicamFormats = 20;

struct Packing {
  enum Order {
    kStream,      // of bits, lowest first
    kLowBetween,  // two pixels' high bytes, with their low bits between them
    kLowLast,     // the high bytes, and then a byte of low bits
  };

  int bits;
  Order order;
  int group_bytes;
  int group_pixels;
};

constexpr std::array<Packing, 4> kPackings{{{10, Packing::kStream, 5, 4},
                                            {12, Packing::kStream, 3, 2},
                                            {10, Packing::kLowBetween, 3, 2},
                                            {12, Packing::kLowBetween, 3, 2}}};
constexpr std::array<Packing, 2> kMipiPackings{{{10, Packing::kLowLast, 5, 4}, {12, Packing::kLowLast, 3, 2}}};

// Each pixel lies in two bytes.
class Unpacker {
 public:
  Unpacker(StageBuilder& stage, ImageId bytes, const Packing& packing) : stage_(stage), packing_(packing) {
    const auto wide = [&](Op op, std::vector<NodeId> operands) {
      return stage.apply_in(ir::Precision::kF64, op, std::move(operands));
    };
    NodeId x = wide(Op::kX, {});
    if (stage.size().width <= kLongestExactSide)  // so that 32 bits hold what follows
      x = wide(Op::kMin, {x, stage.constant(kLongestExactSide)});
    const auto by = [&](Op op, NodeId value, double number) { return wide(op, {value, stage.constant(number)}); };
    const auto byte = [&](NodeId column) { return stage.gather(bytes, 0, column, wide(Op::kY, {})); };
    const NodeId bit = by(Op::kMultiply, x, 8.0 * packing.group_bytes / packing.group_pixels);
    const NodeId column = by(Op::kShiftRight, bit, 3);
    first_ = byte(column);
    skipped_ = by(Op::kAnd, bit, 7);
    // Each earlier pixel of the group has skipped its low bits.
    const NodeId group = wide(Op::kSubtract, {column, by(Op::kShiftRight, skipped_, packing.bits == 10 ? 1 : 2)});
    second_ =
        byte(packing.order == Packing::kLowLast ? by(Op::kAdd, group, packing.group_pixels) : by(Op::kAdd, column, 1));
  }

  NodeId pixel() {
    if (packing_.order == Packing::kStream)
      return field(stage_.apply(Op::kFma, {second_, stage_.constant(256), first_}), packing_.bits);
    const int low_bits = packing_.bits - 8;
    const bool between = packing_.order == Packing::kLowBetween;
    const NodeId low = field(between ? by_column(second_, first_) : second_, low_bits);
    return stage_.apply(Op::kFma, {between ? by_column(first_, second_) : first_, stage_.constant(1 << low_bits), low});
  }

 private:
  NodeId by_column(NodeId even, NodeId odd) { return stage_.apply(Op::kParity, {even, odd, even, odd}); }

  NodeId field(NodeId word, int bits) {
    return stage_.apply(Op::kAnd, {stage_.apply(Op::kShiftRight, {word, skipped_}), stage_.constant((1 << bits) - 1)});
  }

  StageBuilder& stage_;
  Packing packing_;
  NodeId first_;
  NodeId second_;
  NodeId skipped_;  // the bits that come before the pixel's lowest in their byte
};

// A name that is nearly the same is another layout, so none is suggested.
std::string advise_on_format(const std::string& /*word*/) {
  return "it must be the camera's own, and a format such as Mono12, with no p or Packed, is read as u16 and needs no "
         "unpack";
}

Lower bind_unpack(const Arguments& arguments) {
  const int format = arguments.choice("format", advise_on_format);
  const Packing packing =
      format < kGenicamFormats ? kPackings[format % kPackings.size()] : kMipiPackings[format - kGenicamFormats];
  return [packing, type = arguments.type()](Lowering& lowering, ImageId input) {
    const Size size = lowering.size(input);
    if (lowering.format(input) != PixelFormat{SampleType::kU8, 1})
      lowering.refuse("unpack needs the camera's bytes as 1-channel u8, not {}", to_string(lowering.format(input)));
    if (size.width % packing.group_bytes != 0) {
      lowering.refuse(
          "a row of {} bytes does not hold whole packed pixels: this format has {} pixels in {} bytes; give the width "
          "in "
          "bytes, without padding",
          size.width, packing.group_pixels, packing.group_bytes);
    }
    StageBuilder stage(lowering, input, type);
    stage.resize_like(lowering.sized({size.width / packing.group_bytes * packing.group_pixels, size.height}));
    return stage.finish({Unpacker(stage, input, packing).pixel()}, type.value_or(SampleType::kU16));
  };
}

// A number stays as it is.
Term mean_term(Lowering& lowering, ImageId input, Term term) {
  if (term.is_image())
    term.image = {ImageRef::Kind::kGraph,
                  mean_of({lowering, lowering.resolve(term.image, input), Axes("xy")}, std::nullopt)};
  return term;
}

Lower bind_flat_field(const Arguments& arguments) {
  const Term dark = arguments.term("dark");
  if (!dark.is_image() && dark.kind != Term::Kind::kNumber)
    lang::fail_at(dark.at, "flat_field's dark must be an image, such as @dark, or a number");
  const Term flat = arguments.image("flat");
  const std::optional<Term> given = arguments.given("scale") ? std::optional(arguments.term("scale")) : std::nullopt;
  return [dark, flat, given, type = arguments.type()](Lowering& lowering, ImageId input) {
    const lang::Position& at = flat.at;
    const Term scale =
        given ? *given
              : applied(Op::kSubtract, at, {mean_term(lowering, input, flat), mean_term(lowering, input, dark)});
    const Term light = applied(Op::kSubtract, at, {flat, dark});
    const Term ratio = applied(Op::kDivide, at, {applied(Op::kSubtract, at, {own_sample(at), dark}), light});
    const Term lit = applied(Op::kLess, at, {literal(0, at), light});
    Term corrected = applied(Op::kSelect, at, {lit, applied(Op::kMultiply, at, {ratio, scale}), literal(0, at)});
    return bind_expression({std::move(corrected), BorderRule{}, type})(lowering, input);
  };
}

}  // namespace

std::vector<Operator> sensor_operators() {
  return {
      {"unpack",
       "u16 pixels from a camera's packed 10- or 12-bit bytes.",
       with_type({{"format", Use::kRequired, kFormats, "", "GenICam's or MIPI's name for the pixel format."}}),
       bind_unpack,
       {.sees_size = true}},
      {"flat_field",
       "(v - dark) / (flat - dark) * scale, as float; 0 where flat is not above dark.",
       with_type(
           {{"dark", Use::kRequired, "image or number", "", "What the sensor gives with no light."},
            {"flat", Use::kRequired, "image", "", "What it gives for an evenly lit field."},
            {"scale", Use::kNamed, "expression", "the mean of flat less that of dark", "What that field becomes."}}),
       bind_flat_field,
       {.sees_size = true, .any_channels = true}},
  };
}

}  // namespace dwell::ops
