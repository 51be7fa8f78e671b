// identity, convert and threshold.
#include "ops/expression.h"
#include "ops/storage_types.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

Lower bind_identity(const Arguments& /*arguments*/) { return exact_copy; }

Lower bind_convert(const Arguments& arguments) {
  const Term factor = arguments.term("scale");
  const Term addend = arguments.term("offset");
  if (!factor.constant() || !addend.constant()) {
    const Term scaled = applied(Op::kMultiply, factor.at, {own_sample(factor.at), factor});
    return bind_expression({applied(Op::kAdd, addend.at, {scaled, addend}), BorderRule{}, arguments.type()});
  }
  return [type = *arguments.type(), scale = arguments.number("scale"), offset = arguments.number("offset")](
             Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const NodeId times = stage.number(scale);
    const NodeId plus = stage.number(offset);
    return stage.finish_each(type, [&](int channel) {
      return stage.apply(Op::kAdd, {stage.apply(Op::kMultiply, {stage.load(channel), times}), plus});
    });
  };
}

Lower bind_threshold(const Arguments& arguments) {
  const lang::Position at = arguments.position("t");
  const Term above = applied(Op::kLess, at, {arguments.term("t"), own_sample(at)});
  Term mask = applied(Op::kSelect, at, {above, literal(255, at), literal(0, at)});
  const std::optional<SampleType> type = arguments.type();
  return bind_expression({std::move(mask), BorderRule{}, type, SampleType::kU8});
}

}  // namespace

std::vector<Operator> convert_operators() {
  return {
      {"identity", "A copy.", {}, bind_identity, kPointwise},
      {"convert",
       "v * scale + offset, stored as another type. It never rescales by itself.",
       {{"type", Use::kRequired, kTypeChoices, "", "The result's type."},
        {"scale", Use::kNamed, "number", "1", "The factor. It may be a measurement."},
        {"offset", Use::kNamed, "number", "0", "Added after scaling. It may be a measurement."}},
       bind_convert,
       kPointwise},
      {"threshold", "u8: 255 where v > t, else 0.",
       with_type({{"t", Use::kRequired, "expression", "",
                   "The highest value that gives 0: a number, a measurement or an image."}}),
       bind_threshold, kPointwise},
  };
}

}  // namespace dwell::ops
