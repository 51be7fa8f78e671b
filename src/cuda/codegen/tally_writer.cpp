#include "cuda/codegen/tally_writer.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "cuda/device/layout.h"

namespace dwell::cuda {
namespace {

using MeasureKind = ir::Measure::Kind;

// A type that holds a tally's values and factors. A product of two of one signedness takes one instruction.
SampleType integer_of(const ir::Nodes& nodes, const plan::Tally& tally) {
  const ir::Range both = hull(nodes[tally.value].range, nodes[tally.factor.value_or(tally.value)].range);
  return both.fits(SampleType::kU32) ? SampleType::kU32
                                     : (both.fits(SampleType::kI32) ? SampleType::kI32 : SampleType::kI64);
}

// The quickest types that hold a lane's sum for one row, and all that a thread adds up.
std::optional<TallyForm> whole_sum(const ir::Nodes& nodes, const plan::Tally& tally) {
  using device::kMostLanePixels;
  const ir::Range terms = tally.terms(nodes);
  const bool columns = !tally.measure.x;
  const double in_row = terms.magnitude() * (columns ? 1 : kMostLanePixels);
  const double in_thread = in_row * (tally.measure.y ? device::kMostTalliedRows : device::kWarp);
  if (!terms.whole() || in_thread * device::kBlockThreads >= 0x1p62) return std::nullopt;
  const auto form = [](std::string_view part, std::string_view sum, SampleType takes, int words, double work) {
    return TallyForm{fmt::format("WholeSum<{}, {}>", part, sum), takes, words, work, 4.0 * words};
  };
  const auto is_single = [&](ir::NodeId id) { return nodes[id].held_as() == SampleType::kF32; };
  const bool single = is_single(tally.value) && is_single(tally.factor.value_or(tally.value));
  const double by_lane = nodes[tally.value].range.magnitude() * kMostLanePixels * kMostLanePixels / 2;
  if (const std::optional<ir::Op> axis = tally.position(nodes); single && axis && by_lane < ir::kSingle.units)
    return TallyForm{fmt::format("WholeMoment<{}>", axis == ir::Op::kX), SampleType::kF32, 2, 1.5, 8};
  if (single && in_thread < ir::kSingle.units) return form("float", "float", SampleType::kF32, 1, 1);
  if (single && in_row < ir::kSingle.units && in_thread <= INT32_MAX)
    return form("float", "int", SampleType::kF32, 1, 1.5);
  if (!nodes[tally.value].range.whole() || !nodes[tally.factor.value_or(tally.value)].range.whole())
    return std::nullopt;
  const SampleType takes = integer_of(nodes, tally);
  if (in_thread <= INT32_MAX) return form("int", "int", takes, 1, 1.5);
  return in_row <= INT32_MAX ? form("int", "Long", takes, 2, 2) : form("Long", "Long", takes, 2, 3);
}

}  // namespace

TallyForm form_of(const ir::Nodes& nodes, const plan::Tally& tally) {
  const MeasureKind kind = tally.measure.kind;
  const ir::Node& value = nodes[tally.value];
  const SampleType real = ir::float_type(tally.precision(nodes));
  const int words = info(real).bytes / 4;
  if (kind == MeasureKind::kAlarm) return {"Picking<measure::Alarm>", value.held_as()};
  if (kind == MeasureKind::kLeast || kind == MeasureKind::kGreatest) {
    const bool least = kind == MeasureKind::kLeast;
    if (words == 2 && value.integer && value.integer != SampleType::kI64)
      return {fmt::format("IntegerExtreme<{}, {}>", least, scalar_type(*value.integer)), *value.integer, 2, 1, 8};
    return {fmt::format("Picking<measure::Extreme<{}, {}>>", least, scalar_type(real)), real, words, 1.0 * words,
            4.0 * words};
  }
  if (kind != MeasureKind::kSum && tally.measure.x != tally.measure.y && value.range.whole() &&
      value.range.magnitude() < 0x1p20)
    return {fmt::format("WholeFirstExtreme<{}>", kind == MeasureKind::kFirstLeast), SampleType::kI32, 2, 1.5, 12};
  if (kind != MeasureKind::kSum)
    return {fmt::format("FirstExtreme<{}, {}>", kind == MeasureKind::kFirstLeast, value.range.nan), real, 2, 3, 12};
  if (std::optional<TallyForm> whole = whole_sum(nodes, tally)) return *whole;
  if (const SampleType takes = integer_of(nodes, tally); tally.factor && words == 2 && takes != SampleType::kI64)
    return {takes == SampleType::kI32 ? "WideSum<Long>" : "WideSum<measure::Unsigned>", takes, 4, 8, 16};
  if (tally.factor && words == 2) return {"ProductSum", real, 8, 45, 120};
  if (words == 1 && tally.measure.y)
    return {"SingleSum", real, tally.factor ? 12 : 8, tally.factor ? 12.0 : 6.0, 60, true};
  if (words == 1 && !tally.factor) return {"FloatSum", real, 2, 6, 30, true};
  return {"FloatSum", real, 4, tally.factor || words == 2 ? 20.0 : 10.0, 60};
}

void TallyWriter::for_each(Span span, const std::function<void(size_t)>& function) const {
  for (size_t i = 0; i < tallies_.all.size(); ++i) {
    const ir::Measure& measure = tallies_.all[i].measure;
    if (span == (!measure.x ? Span::kColumn : (!measure.y ? Span::kRow : Span::kSlice))) function(i);
  }
}

std::set<ir::NodeId> TallyWriter::batched() const {
  std::set<ir::NodeId> ids;
  for (size_t i = 0; i < tallies_.all.size(); ++i) {
    const plan::Tally& tally = tallies_.all[i];
    if (form(i).by_batches) ids.insert({tally.value, tally.factor.value_or(tally.value)});
  }
  return ids;
}

int TallyWriter::merged_bytes() const {
  constexpr int kFloatSumWords = 4;
  int words = 2;
  for (const Span span : {Span::kSlice, Span::kColumn}) {
    for_each(span, [&](size_t i) { words = std::max(words, form(i).by_batches ? kFloatSumWords : form(i).words); });
  }
  return 4 * words;
}

int TallyWriter::shared_bytes() const {
  int slots = 0;
  for_each(Span::kSlice, [&](size_t i) { slots += tallies_.all[i].measure.is_alarm() ? 0 : 1; });
  for_each(Span::kColumn, [&](size_t /*i*/) { slots += device::kBlockWarps; });
  return std::min(slots, device::kBlockWarps) * device::kBlockThreads * merged_bytes();
}

void TallyWriter::write_arguments(Writer& out) const {
  for (size_t i = 0; i < tallies_.all.size(); ++i) out.line("Images totals{};", i);
  if (!tallies_.recipes.empty()) out.line("int finishes;  // this is the second launch");
}

void TallyWriter::write_types(Writer& out) const {
  if (tallies_.all.empty()) return;
  out.append("\n");
  for (size_t i = 0; i < tallies_.all.size(); ++i) out.line("using Tally{} = {};", i, form(i).type);
  out.append("\n");
  out.open("struct Tallies");
  std::vector<std::string> starts;
  for (size_t i = 0; i < tallies_.all.size(); ++i) {
    const ir::Measure& measure = tallies_.all[i].measure;
    const measure::FixedFormat& format = tallies_.formats[i];
    out.line("Totals<{}, {}, {}, {}, {}, {}> totals{};", measure.x, measure.y, measure.z, format.first, format.digits,
             format.infinities, i);
    starts.push_back(fmt::format("totals{0}{{slice.of(a.totals{0})}}", i));
  }
  for_each(Span::kSlice, [&](size_t i) { out.line("Tally{0} tally{0};", i); });
  out.append("\n");
  out.line("DWELL_INLINE Tallies(const Arguments& a, const Slice& slice) : {} {{}}", join(starts, ", "));
  out.close(";");
  write_commit(out);
  if (!tallies_.recipes.empty()) write_finish(out);
}

void TallyWriter::write_commit(Writer& out) const {
  out.append("\n");
  out.open("DWELL_INLINE void commit_all(const Tallies& tallies)");
  std::vector<size_t> merged;
  for_each(Span::kSlice, [&](size_t i) {
    if (!tallies_.all[i].measure.is_alarm()) return merged.push_back(i);
    out.line("commit(tallies.tally{0}, tallies.totals{0}.at(0, 0));", i);
  });
  for (size_t first = 0; first < merged.size(); first += device::kBlockWarps) {
    const size_t count = std::min<size_t>(device::kBlockWarps, merged.size() - first);
    out.line("__syncthreads();");
    for (size_t slot = 0; slot < count; ++slot)
      out.line("share<{0}>(tallies.tally{1}, tallies.totals{1}.at(0, 0), {2});", merged_bytes(), merged[first + slot],
               slot);
    out.line("__syncthreads();");
    for (size_t slot = 0; slot < count; ++slot)
      out.line("commit_shared<{0}, Tally{1}>(tallies.totals{1}.at(0, 0), {2});", merged_bytes(), merged[first + slot],
               slot);
  }
  out.close();
}

void TallyWriter::write_finish(Writer& out) const {
  constexpr std::array kKinds{"Sum", "Mean", "Deviation", "Moment", "Least", "Greatest", "FirstLeast", "FirstGreatest"};
  out.append("\n");
  out.open("DWELL_INLINE void finish(const Arguments& a, const Slice& slice)");
  out.line("const Tallies tallies(a, slice);");
  int turn = 0;
  for (const plan::Recipe& recipe : tallies_.recipes) {
    const plan::Output& output = pass_.outputs[recipe.output];
    out.open("if (const auto& totals = tallies.totals{}; totals.finishes(slice, {}))", recipe.first, turn++);
    out.line("const Image result{0} = slice.of(a.out{0});", recipe.output);
    out.line("const double value = finished<{}>(measure::Kind::k{}, totals.own(), tallies.totals{}.own(), {});",
             std::max(tallies_.formats[recipe.first].digits, tallies_.formats[recipe.second].digits),
             kKinds[static_cast<size_t>(recipe.kind)], recipe.second,
             recipe.count ? fmt::format("tallies.totals{}.own().word(0)", *recipe.count) : "totals.pixels(a.layout)");
    out.line("{}.sample(totals.x(), totals.y()) = measure::stored_as<{}>(value);",
             output_channel(pass_, recipe.output, recipe.channel), info(output.format.type).name);
    out.close();
  }
  out.line("__syncthreads();");
  for (size_t i = 0; i < tallies_.all.size(); ++i) {
    if (!tallies_.all[i].measure.is_alarm()) out.line("tallies.totals{}.clear(slice);", i);
  }
  out.close();
}

std::string TallyWriter::operands(size_t index, int pixels, std::string_view position, const Values& values) const {
  const plan::Tally& tally = tallies_.all[index];
  const SampleType type = form(index).takes;
  std::string text = values(tally.value, type);
  if (tally.factor) text += ", " + values(*tally.factor, type);
  if (tally.measure.kind == MeasureKind::kFirstLeast || tally.measure.kind == MeasureKind::kFirstGreatest)
    text += fmt::format(", tallies.totals{}.places<{}>(a.layout, slice, {})", index, pixels, position);
  return text;
}

void TallyWriter::write_pixel(Writer& out) const {
  const auto of = [&](size_t i) {
    return operands(i, 1, "x, y", [&](ir::NodeId id, SampleType type) {
      return fmt::format("Lanes<{}, 1>({})", scalar_type(type), scalar(pass_.nodes, id, type));
    });
  };
  for_each(Span::kSlice,
           [&](size_t i) { out.line("tallies.tally{0}.take(tallies.totals{0}.at(0, 0), {1});", i, of(i)); });
  for (const Span span : {Span::kColumn, Span::kRow})
    for_each(span, [&](size_t i) { out.line("commit_one<Tally{0}>(tallies.totals{0}.at(x, y), {1});", i, of(i)); });
}

void TallyWriter::write_strip_start(Writer& out, int pixels) const {
  for_each(Span::kColumn, [&](size_t i) { out.line("Tally{0} columns{0}[{1}];", i, pixels); });
}

void TallyWriter::write_batch_start(Writer& out, int pixels, int rows) const {
  for (const ir::NodeId id : batched()) out.line("Batch<{}, {}> batch{};", pixels, rows, id);
  for_each(Span::kRow, [&](size_t i) {
    if (!form(i).by_batches) out.line("Tally{0} rows{0}[{1}];", i, rows);
  });
}

void TallyWriter::write_row(Writer& out, int pixels, const std::string& y, const Values& values) const {
  for (const ir::NodeId id : batched()) {
    const bool is_position = std::ranges::any_of(tallies_.all, [&](const plan::Tally& tally) {
      return tally.factor == id && tally.position(pass_.nodes) &&
             std::ranges::count(tallies_.all, id, &plan::Tally::value) == 0;
    });
    const std::string own = values(id, SampleType::kF32);
    out.line("batch{}.rows[row] = {};", id, is_position ? own : fmt::format("select(strip.owns({}), {}, 0)", y, own));
  }
  std::vector<std::string> takes;  // first, as their operands may need shuffles, which all lanes must do
  const auto take = [&](Span span, std::string_view call) {
    for_each(span, [&](size_t i) {
      if (!form(i).by_batches)
        takes.push_back(fmt::format(fmt::runtime(call), i, operands(i, pixels, "strip.x, " + y, values), y));
    });
  };
  take(Span::kSlice, "tallies.tally{0}.take(tallies.totals{0}.at(0, 0), {1});");
  take(Span::kColumn, "take_columns(columns{0}, tallies.totals{0}, strip.x, {1});");
  take(Span::kRow, "rows{0}[row].take(tallies.totals{0}.at(0, {2}), {1});");
  if (takes.empty()) return;
  out.open("if (strip.owns({}))", y);
  for (const std::string& line : takes) out.line("{}", line);
  out.close();
}

void TallyWriter::write_batch_end(Writer& out, const std::string& y) const {
  const auto batches = [&](size_t i, std::string_view part) {
    return operands(i, 0, "", [&](ir::NodeId id, SampleType /*type*/) { return fmt::format("batch{}{}", id, part); });
  };
  for_each(Span::kSlice, [&](size_t i) {
    if (form(i).by_batches)
      out.line("tallies.tally{0}.take(tallies.totals{0}.at(0, 0), {1});", i, batches(i, ".all()"));
  });
  for_each(Span::kColumn, [&](size_t i) {
    if (form(i).by_batches) out.line("add_columns(columns{0}, tallies.totals{0}, strip.x, {1});", i, batches(i, ""));
  });
  for_each(Span::kRow, [&](size_t i) {
    if (form(i).by_batches) return out.line("add_rows(tallies.totals{}, {}, {});", i, y, batches(i, ""));
    out.line("commit_rows(rows{0}, tallies.totals{0}, {1});", i, y);
  });
  if (!batched().empty()) out.line("__syncwarp();");  // or the compiler would write each later shuffle twice
}

void TallyWriter::write_strip_end(Writer& out) const {
  for_each(Span::kColumn, [&](size_t i) {
    out.line("commit_columns<{1}>(columns{0}, tallies.totals{0}, strip.x);", i, merged_bytes());
  });
}

}  // namespace dwell::cuda
