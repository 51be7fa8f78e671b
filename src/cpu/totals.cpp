#include "cpu/totals.h"

#include <cstring>
#include <vector>

#include "base/portable/numbers.h"

namespace dwell::cpu {
namespace {

void finish_slice(const plan::Tallies& tallies, std::span<const plan::TotalsLayout> layouts, const plan::Recipe& recipe,
                  const backend::Launch& launch, const backend::Slice& at) {
  const ir::Measure& measure = tallies.all[recipe.first].measure;
  const backend::View& result = launch.outputs[recipe.output];
  const auto pixels = static_cast<unsigned>(measure.pixels(launch.size, launch.stack.depth));
  const auto totals_of = [&](int index) { return target_of(tallies, index, layouts[index], launch, at).totals; };
  const measure::FixedPoint first = totals_of(recipe.first);
  const measure::FixedPoint second = totals_of(recipe.second);
  const measure::FixedPoint counts = totals_of(recipe.count.value_or(recipe.first));
  with_type(result.shape.format.type, [&]<class T>(T) {
    for (int64_t i = 0; i < layouts[recipe.first].results; ++i) {
      const int64_t place = measure.x ? i : measure::column_place(static_cast<unsigned>(i), first.step);
      const double value = measure::result_of<measure::FixedFormat::kMostDigits>(
          recipe.kind, {first.words + place, first.step, first.format},
          {second.words + place, second.step, second.format},
          recipe.count ? static_cast<unsigned>(counts.words[place]) : pixels);
      auto* row = reinterpret_cast<T*>(result.row(measure.x ? i : 0));
      row[(measure.x ? 0 : i) * result.shape.format.channels + recipe.channel] = measure::stored_as<T>(value);
    }
  });
}

}  // namespace

TallyTarget target_of(const plan::Tallies& tallies, size_t index, const plan::TotalsLayout& layout,
                      const backend::Launch& launch, const backend::Slice& at) {
  const plan::Tally& tally = tallies.all[index];
  const ir::Measure& measure = tally.measure;
  auto* words =
      reinterpret_cast<measure::Unsigned*>(measure.is_alarm() ? launch.outputs[tally.output].address : launch.totals);
  return {.measure = measure,
          .totals = {words + layout.offset + at.t * layout.t + at.z * layout.z + at.c * layout.c, layout.digit_step,
                     tallies.formats[index]},
          .first_place = static_cast<unsigned>(measure.z ? measure.pixels(launch.size, at.z) : 0),
          .row_places = static_cast<unsigned>(measure.y ? (measure.x ? launch.size.width : 1) : 0)};
}

void finish_totals(const plan::Tallies& tallies, const backend::Launch& whole) {
  if (tallies.recipes.empty()) return;
  std::vector<plan::TotalsLayout> layouts;
  for (size_t index = 0; index < tallies.all.size(); ++index)
    layouts.push_back(tallies.layout(index, index == 0 ? 0 : layouts.back().end, whole.size, whole.stack));
  backend::SliceLaunch launch(whole);
  for (int64_t number = 0; number < whole.stack.count(); ++number) {
    const backend::Slice at = whole.slice(number);
    launch.move_to(at);
    for (const plan::Recipe& recipe : tallies.recipes) {
      if (at.z == 0 || !tallies.all[recipe.first].measure.z) finish_slice(tallies, layouts, recipe, launch, at);
    }
  }
  std::memset(reinterpret_cast<void*>(whole.totals), 0, layouts.back().end * sizeof(measure::Unsigned));
}

}  // namespace dwell::cpu
