#include "ops/repeat.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "ops/late_call.h"
#include "ops/stage_builder.h"
#include "ops/storage_types.h"

namespace dwell::ops {
namespace {

// Up to this many rounds are written out, so that they can fuse with the stages around them.
constexpr double kMaxWrittenOut = 4;

constexpr int kMaxRounds = INT32_MAX;

bool says_stable(const lang::Item& call) {
  return std::ranges::any_of(call.arguments, [](const lang::Argument& argument) {
    return lower_case(argument.name) != "limit" && argument.value.kind == lang::Expr::Kind::kWord &&
           lower_case(argument.value.text) == "stable";
  });
}

bool holds_repeat(const lang::Block& block) {
  for (const lang::Statement& statement : block) {
    for (const lang::Item& item : statement.items) {
      if (item.kind == lang::Item::Kind::kRepeat) return true;
    }
  }
  return false;
}

// The narrower type gives way, so that no sample is rounded or saturated.
std::string advise_on_types(SampleType before, SampleType after) {
  if (before == after) return "";
  const bool widens =
      after == ir::float_type(ir::precision_of(after)) && ir::precision_of(before) <= ir::precision_of(after);
  if (widens) return fmt::format("; put convert({}) before the repeat", info(after).name);
  return before == SampleType::kF64 ? "; end the block with convert(f64)"
                                    : "; put convert(f64) before the repeat, and at the end of its block";
}

ImageId lower_round(Lowering& lowering, const Lower& body, ImageId input, const lang::Position& at) {
  const ImageId result = with_all_slices(lowering, body(lowering, input));
  const Shape before = lowering.shape(input);
  const Shape after = lowering.shape(result);
  if (!before.matches(after)) {
    lang::fail_at(at, "the block of a repeat must keep type and shape, but turns {} into {}{}", to_string(before),
                  to_string(after), advise_on_types(before.format.type, after.format.type));
  }
  return result;
}

// An alarm, which is the last stage of the block under construction.
void compare_rounds(Lowering& lowering, const ir::RepeatHead& loop) {
  if (lowering.format(loop.next).type == SampleType::kI64) {
    const ir::Nodes reads{{{.op = Op::kLoad, .index = loop.carried}, {}}, {{.op = Op::kLoad, .index = loop.next}, {}}};
    check_i64(lowering, reads, loop.next, true);
  }
  StageBuilder stage(lowering, loop.next, std::nullopt);
  NodeId changed = stage.constant(0);
  for (int channel = 0; channel < stage.format().channels; ++channel) {
    const NodeId before = stage.load(loop.carried, channel);
    const NodeId after = stage.load(channel);
    NodeId differs = stage.apply(Op::kNotEqual, {before, after});
    if (stage.range(after).nan) {
      const NodeId has_number =
          stage.apply(Op::kMax, {stage.apply(Op::kEqual, {before, before}), stage.apply(Op::kEqual, {after, after})});
      differs = stage.apply(Op::kMin, {differs, has_number});
    }
    changed = channel == 0 ? differs : stage.apply(Op::kMax, {changed, differs});
  }
  stage.finish_alarm(changed, loop.next,
                     "the image still changed in round {0}, which is its limit; give a higher limit=, or a block that "
                     "settles");
}

ImageId lower_written_out(Lowering& lowering, const Lower& body, ImageId image, int rounds, const lang::Position& at) {
  image = with_all_slices(lowering, image);
  for (int round = 0; round < rounds; ++round) image = lower_round(lowering, body, image, at);
  return image;
}

ImageId lower_loop(Lowering& lowering, const Lower& body, ImageId input, const Number& count, bool until_stable,
                   const lang::Position& at) {
  input = in_usual_layout(lowering, with_all_slices(lowering, input));
  if (lowering.image(input).part) input = copy_in_layout(lowering, input, lowering.image(input).layout);
  const ir::Image image = lowering.blank(lowering.format(input), input);
  ir::Repeat repeat;
  repeat.initial = input;
  repeat.carried = lowering.add_image(image);
  const int mark = lowering.origins().enter(repeat);
  ir::Block outer = lowering.exchange_block({});
  repeat.next = lower_round(lowering, body, repeat.carried, at);
  lowering.enter("identity", at);
  const bool computed_here = repeat.next > repeat.carried && !lowering.image(repeat.next).part;
  if (!computed_here) repeat.next = copy_stage(lowering, repeat.next);
  lowering.enter("repeat(stable)", at);
  if (until_stable) compare_rounds(lowering, repeat);
  repeat.body = lowering.exchange_block(std::move(outer));
  if (until_stable) repeat.changed = std::get<ir::Stage>(repeat.body.back()).result;
  repeat.result = lowering.add_image(image);
  lowering.origins().leave(repeat, mark);
  if (count.literal()) {
    repeat.count = static_cast<int64_t>(*count.literal());
  } else {
    repeat.count_uniform = lowering.add_uniform(count);
  }
  const ImageId result = repeat.result;
  lowering.add_repeat(std::move(repeat));
  return result;
}

// Gives the rounds of the block round it.
Number enter_rounds(Lowering& lowering, const Number& count, const lang::Position& at) {
  Number outer = std::exchange(lowering.rounds(), total_rounds(at, lowering.rounds(), count));
  if (lowering.rounds().reads_values())
    lowering.add_uniform(lowering.rounds());  // which has it checked before each run
  return outer;
}

Operator repeat_declaration() {
  return {"repeat",
          "",
          {{"n", Parameter::Use::kRequired, "whole number or stable", "", ""},
           {"limit", Parameter::Use::kNamed, "whole number", "10000", ""}},
          nullptr};
}

}  // namespace

RepeatCount repeat_count(const lang::Item& call, Scope& scope) {
  const Operator declaration = repeat_declaration();
  const Arguments arguments(declaration, call, scope);
  const lang::Expr& first = *arguments.expressions().front();
  const bool until_stable = says_stable(call);
  if (until_stable && scope.find(first.text, first.at))
    lang::fail_at(first.at, "'{}' names an image here, which hides repeat's word; give it another name", first.text);
  if (!until_stable && arguments.given("limit"))
    lang::fail_at(arguments.position("limit"), "limit= goes only with repeat(stable)");
  const std::string_view name = until_stable ? "limit" : "n";
  const auto read = [name, least = until_stable ? 1 : 0](const Arguments& given) {
    return given.whole_within(name, least, kMaxRounds);
  };
  try {
    Number count = read(arguments);
    return {count, [count](Lowering&, ImageId) { return count; }};
  } catch (const NotYetKnown&) {
    scope.see_size();
  }
  Arguments::Resolved resolved{std::vector<std::optional<Term>>(declaration.parameters.size()), std::nullopt};
  resolved.terms[until_stable ? 1 : 0] = resolve(*arguments.find(name), scope);
  lang::Item head = call;
  head.body.clear();
  return {Number(1), [=](Lowering& lowering, ImageId input) {
            Scope own;
            return read(Arguments(declaration, head, own, resolved, lowering.sliders(), sides_for(lowering, input),
                                  lowering.format(input).type));
          }};
}

Number total_rounds(const lang::Position& at, const Number& outer, const Number& count) {
  const bool reads_values = outer.reads_values() || count.reads_values();
  const auto product = [status = reads_values ? DWELL_ERROR_ARGUMENT : DWELL_ERROR_PIPELINE, at](double around,
                                                                                                 double own) {
    if (around * own <= kMaxRounds) return around * own;
    lang::throw_at(status, at,
                   fmt::format("with the repeats round it, this block would run {} times, over the limit of {}",
                               around * own, kMaxRounds));
  };
  const Number total = Number::of(product, outer, count);
  return reads_values ? total : Number(total({}));
}

ImageId repeated(Lowering& lowering, const Lower& body, ImageId input, const Number& count) {
  const lang::Position at = lowering.position();
  const Number outer = enter_rounds(lowering, count, at);
  const ImageId result = lower_loop(lowering, body, input, count, false, at);
  lowering.rounds() = outer;
  return result;
}

Lower bind_repeat(const lang::Item& call, RepeatCount count, Lower body) {
  return [lower_count = std::move(count.lower), body = std::move(body), until_stable = says_stable(call),
          is_innermost = !holds_repeat(call.body), at = call.at](Lowering& lowering, ImageId input) {
    lowering.enter("repeat", at);
    const Number own = lower_count(lowering, input);
    const Number outer = enter_rounds(lowering, own, at);
    const bool written_out = !until_stable && own.literal() >= 1 && own.literal() <= kMaxWrittenOut && is_innermost;
    const ImageId result = written_out ? lower_written_out(lowering, body, input, static_cast<int>(*own.literal()), at)
                                       : lower_loop(lowering, body, input, own, until_stable, at);
    lowering.rounds() = outer;
    return result;
  };
}

}  // namespace dwell::ops
