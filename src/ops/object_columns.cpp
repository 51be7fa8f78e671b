#include "ops/object_columns.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace dwell::ops {
namespace {

using objects::Property;
using PixelTerm = objects::Term;

// In the order of Property. The two means have one name.
constexpr std::array<std::string_view, static_cast<size_t>(Property::kWeightedY) + 1> kPropertyNames{
    "label",
    "area",
    "left",
    "top",
    "width",
    "height",
    "x",
    "y",
    "mean",
    "total",
    "perimeter",
    "roundness",
    "axis_major_length",
    "axis_minor_length",
    "orientation",
    "eccentricity",
    "parent",
    "minimum",
    "maximum",
    "sum",
    "mean",
    "std",
    "weighted_x",
    "weighted_y"};

bool is_of_intensity(Property property) { return property >= Property::kMinimum; }

std::vector<PixelTerm> terms_for(Property property) {
  switch (property) {
    case Property::kPerimeter:
    case Property::kRoundness: return {PixelTerm::kOutline};
    case Property::kMajorAxis:
    case Property::kMinorAxis:
    case Property::kOrientation:
    case Property::kEccentricity: return {PixelTerm::kXX, PixelTerm::kXY, PixelTerm::kYY};
    case Property::kMinimum: return {PixelTerm::kLeast};
    case Property::kParent:
    case Property::kMaximum: return {PixelTerm::kGreatest};
    case Property::kSum:
    case Property::kMean: return {PixelTerm::kSample};
    case Property::kStd: return {PixelTerm::kSample, PixelTerm::kSquare};
    case Property::kWeightedX: return {PixelTerm::kSample, PixelTerm::kTimesX};
    case Property::kWeightedY: return {PixelTerm::kSample, PixelTerm::kTimesY};
    default: return {};
  }
}

// For the total over an object. Its pixels and their positions are both below 2^kSide.
measure::FixedFormat format_for(PixelTerm term, SampleType type) {
  constexpr int kSide = 31;
  const bool whole = info(type).integer;
  const int low = whole ? 0 : (type == SampleType::kF32 ? -149 : -1074);
  const int high = whole ? 8 * info(type).bytes : (type == SampleType::kF32 ? 128 : 1024);
  switch (term) {
    case PixelTerm::kOutline:
    case PixelTerm::kLeast:
    case PixelTerm::kGreatest: break;
    case PixelTerm::kXX:
    case PixelTerm::kXY:
    case PixelTerm::kYY: return measure::FixedFormat::between(0, 3 * kSide, false);
    case PixelTerm::kSample: return measure::FixedFormat::between(low, high + kSide, !whole);
    case PixelTerm::kSquare: return measure::FixedFormat::between(2 * low, 2 * high + kSide, !whole);
    case PixelTerm::kTimesX:
    case PixelTerm::kTimesY: return measure::FixedFormat::between(low, high + 2 * kSide, !whole);
  }
  return {};
}

std::optional<Property> property_named(const lang::Expr& word) {
  const auto found = std::find(kPropertyNames.rbegin(), kPropertyNames.rend(), lower_case(word.text));
  if (word.kind != lang::Expr::Kind::kWord || found == kPropertyNames.rend()) return std::nullopt;
  return static_cast<Property>(kPropertyNames.rend() - found - 1);
}

// A column's name, perhaps with a channel.
AskedColumn column_in(const lang::Expr& expr) {
  const bool has_channel = expr.kind == lang::Expr::Kind::kIndex;
  const lang::Expr& word = has_channel ? expr.operands[0] : expr;
  const std::optional<Property> property = property_named(word);
  if (!property) {
    std::vector<std::string> names(kPropertyNames.begin(), kPropertyNames.end());
    names.erase(names.begin() + static_cast<int>(Property::kPlainMean));
    const std::string hint = word.kind == lang::Expr::Kind::kWord ? suggestion(word.text, names) : "";
    lang::fail_at(word.at, "this is no column of objects{}", hint.empty() ? "; choose " + alternatives(names) : hint);
  }
  if (!has_channel) return {*property, std::nullopt, word.at};
  const lang::Expr& index = expr.operands[1];
  if (!is_of_intensity(*property))
    lang::fail_at(index.at, "{} is not of the intensity, so it has no channel", word.text);
  const Term number = index.kind == lang::Expr::Kind::kNumber ? literal(index.number, index.at) : own_sample(index.at);
  return {*property, whole_number(number, "a column's channel", 0, kMaxPlanes - 1), word.at};
}

auto find_column(const std::vector<AskedColumn>& columns, const AskedColumn& one) {
  return std::ranges::find(columns, one.name(), &AskedColumn::name);
}

// With v[k] in the place of each column, which is then columns[k].
lang::Expr with_columns_numbered(lang::Expr expr, std::vector<AskedColumn>& columns) {
  using enum lang::Expr::Kind;
  if (expr.kind == kNumber || expr.kind == kValue || (expr.kind == kWord && lower_case(expr.text) == "pi")) return expr;
  if (expr.kind == kCall && property_named(expr.operands[0]))
    lang::fail_at(expr.at, "a column takes no arguments; name its image with intensity= or parents=");
  if (expr.kind == kOperator || expr.kind == kCall) {
    for (lang::Expr& operand : std::span(expr.operands).subspan(expr.kind == kCall ? 1 : 0))
      operand = with_columns_numbered(std::move(operand), columns);
    return expr;
  }
  const AskedColumn column = column_in(expr);
  const auto place = find_column(columns, column) - columns.cbegin();
  if (place == std::ssize(columns)) columns.push_back(column);
  const lang::Expr own{.kind = kWord, .text = "v", .operands = {}, .at = expr.at};
  const lang::Expr number{.text = {}, .number = static_cast<double>(place), .operands = {}, .at = expr.at};
  return {.kind = kIndex, .text = {}, .operands = {own, number}, .at = expr.at};
}

// Gives the number of its operations.
int check_formula(const Term& term) {
  if (term.kind == Term::Kind::kBits)
    lang::fail_at(term.at, "columns are floats, which have no bits; use &&, ||, % or pow");
  const bool is_column = term.kind == Term::Kind::kSample && term.channel;
  if (!is_column && term.kind != Term::Kind::kNumber && term.kind != Term::Kind::kApply)
    lang::fail_at(term.at, "this expression reads only columns; to use an image too, paint the column and then map");
  int count = 1;
  for (const Term& operand : term.operands) count += check_formula(operand);
  return count;
}

ObjectQuery with_images(ObjectQuery query, const Arguments& arguments) {
  if (arguments.given("intensity")) query.intensity = arguments.image("intensity");
  if (arguments.given("parents")) query.parents = arguments.image("parents");
  for (const AskedColumn& column : query.columns) {
    if (is_of_intensity(column.property) && !query.intensity)
      lang::fail_at(column.at, "this column needs an image to measure; add intensity=input, or name another");
    if (column.property == Property::kParent && !query.parents)
      lang::fail_at(column.at, "parent needs the labels that it is one of; name them with parents=");
  }
  if (query.parents && std::ranges::count(query.columns, Property::kParent, &AskedColumn::property) == 0)
    lang::fail_at(query.parents->at, "parents= is for the column parent, which is not asked for");
  return query;
}

ImageId image_beside(const Lowering& lowering, const Term& term, ImageId labels, std::string_view role) {
  const ImageId image = lowering.resolve(term.image, labels);
  if (lowering.size(image) == lowering.size(labels)) return image;
  lang::throw_at(DWELL_ERROR_SHAPE, term.at,
                 fmt::format("the {} {}, but must have the size of the labels, {}", role,
                             to_string(lowering.size(image)), to_string(lowering.size(labels))));
}

// The intensity as pixels, and `columns` with its channels.
ImageId intensity_for(Lowering& lowering, const Term& term, ImageId labels, std::vector<AskedColumn>& columns) {
  const ImageId image = image_beside(lowering, term, labels, "intensity is");
  const int count = lowering.image(image).channels();
  std::vector<int> used;
  for (AskedColumn& column : columns) {
    if (!is_of_intensity(column.property)) continue;
    if (!column.channel && count > 1)
      lang::fail_at(column.at, "the intensity has {} channels; choose one, as in {}[0]", count, column.name());
    const int channel = column.channel.value_or(0);
    if (channel >= count)
      lang::fail_at(column.at, "there is no channel {}: the intensity has {} (counted from 0)", channel, count);
    const auto place = static_cast<int>(std::ranges::find(used, channel) - used.begin());
    if (place == kMaxChannels) lang::fail_at(column.at, "one call measures at most {} channels", kMaxChannels);
    if (place == std::ssize(used)) used.push_back(channel);
    if (count > kMaxChannels) column.channel = place;
  }
  if (used.empty() && count > 1) {
    lang::fail_at(term.at, "the intensity is {}, but no column chooses one of its channels, as mean[0] does",
                  to_string(lowering.shape(image).format));
  }
  if (count <= kMaxChannels) return image;
  StageBuilder stage(lowering, image, std::nullopt);
  stage.mix_channels();
  for (int& channel : used) channel = stage.load_channel(image, channel);
  return stage.finish(std::move(used), stage.format().type);
}

ImageId parents_for(const Lowering& lowering, const Term& term, ImageId labels) {
  const ImageId image = image_beside(lowering, term, labels, "parents are");
  if (const PixelFormat format = lowering.shape(image).format; format.channels != 1 || !info(format.type).integer)
    lang::fail_at(term.at, "the parents are {}, but must be one channel of integer labels", to_string(format));
  return image;
}

objects::Place place_of(ir::Objects& method, PixelTerm term, int input, int channel, SampleType type) {
  for (const ir::Objects::Total& total : method.totals) {
    if (total.term == term && total.input == input && total.channel == channel) return total.place;
  }
  const objects::Place place{method.words, format_for(term, type)};
  method.totals.push_back({term, input, channel, place});
  method.words += place.format.words();
  return place;
}

NodeId add_formula(Lowering& lowering, const Term& term, ir::Nodes& nodes, std::vector<int>& uniforms) {
  ir::Node node{{.op = term.op, .precision = ir::Precision::kF64}, {}};
  for (const Term& operand : term.operands) node.operands.push_back(add_formula(lowering, operand, nodes, uniforms));
  if (term.kind == Term::Kind::kSample) {
    node.op = Op::kLoad;
    node.index = term.channel.value_or(0);
  } else if (term.kind == Term::Kind::kNumber && term.number.literal()) {
    node.constant_bits = math::to_bits(*term.number.literal());
  } else if (term.kind == Term::Kind::kNumber) {
    if (std::ssize(uniforms) == ir::Objects::kMostUniforms)
      lang::fail_at(term.at, "an expression over columns has at most {} $ terms", ir::Objects::kMostUniforms);
    node.op = Op::kUniform;
    node.index = static_cast<int>(uniforms.size());
    uniforms.push_back(lowering.add_uniform(term.number));
  }
  nodes.push_back(std::move(node));
  return static_cast<NodeId>(nodes.size()) - 1;
}

// The number that an integer type stores for the last node.
void add_rounding(ir::Nodes& nodes, const TypeInfo& type) {
  const auto add = [&](Op op, std::vector<NodeId> operands, double constant = 0) {
    nodes.push_back({{op, ir::Precision::kF64, std::move(operands), math::to_bits(constant)}, {}});
    return static_cast<NodeId>(nodes.size()) - 1;
  };
  const auto value = static_cast<NodeId>(nodes.size()) - 1;
  const NodeId raised = add(Op::kMax, {add(Op::kRound, {value}), add(Op::kConstant, {}, type.lowest)});
  const NodeId clamped = add(Op::kMin, {raised, add(Op::kConstant, {}, type.highest)});
  add(Op::kSelect, {add(Op::kEqual, {value, value}), clamped, add(Op::kConstant, {})});
}

}  // namespace

std::string AskedColumn::name() const {
  const std::string_view plain = kPropertyNames[static_cast<size_t>(property)];
  return channel ? fmt::format("{}_c{}", plain, *channel) : std::string(plain);
}

ObjectQuery ObjectQuery::of_table(const Arguments& arguments) {
  ObjectQuery query;
  if (const lang::Expr* list = arguments.find("columns")) {
    for (const lang::Expr& item :
         list->kind == lang::Expr::Kind::kList ? std::span(list->operands) : std::span(list, 1)) {
      const AskedColumn column = column_in(item);
      if (column.property <= Property::kTotal || column.name() == "mean" ||
          find_column(query.columns, column) != query.columns.cend())
        lang::fail_at(column.at, "the table has the column {} already", column.name());
      query.columns.push_back(column);
    }
  }
  return with_images(std::move(query), arguments);
}

ObjectQuery ObjectQuery::of_expression(const Arguments& arguments) {
  constexpr int kMostOperations = 1000;  // which leaves steps for keeping or rounding
  static_assert(kMostOperations + 16 < ir::Objects::kMostSteps);
  ObjectQuery query{{AskedColumn{}}};
  query.formula = arguments.resolved(with_columns_numbered(*arguments.find("expression"), query.columns));
  if (check_formula(*query.formula) > kMostOperations)
    lang::fail_at(query.formula->at, "an expression over columns has at most {} operations", kMostOperations);
  return with_images(std::move(query), arguments);
}

ir::Primitive ObjectQuery::lower(Lowering& lowering, ImageId input, ImageId labels, ir::Objects method,
                                 SampleType type) const {
  std::vector<AskedColumn> asked = columns;
  std::vector<ImageId> inputs{labels};
  if (intensity) inputs.push_back(intensity_for(lowering, *intensity, input, asked));
  if (parents) inputs.push_back(parents_for(lowering, *parents, input));
  method.has_mean = !formula && intensity && lowering.image(lowering.resolve(intensity->image, input)).channels() == 1;
  method.words = formula ? 1 : 0;
  for (const AskedColumn& one : asked) {
    const int source = one.property == Property::kParent ? static_cast<int>(inputs.size()) - 1
                                                         : (is_of_intensity(one.property) ? 1 : 0);
    const SampleType sample = info(lowering.format(inputs[source]).type).wider;
    objects::Place* total = method.columns.emplace_back(objects::Column{one.property}).totals;
    for (const PixelTerm term : terms_for(one.property))
      *total++ = place_of(method, term, source, one.channel.value_or(0), sample);
  }
  std::vector<int> uniforms;
  if (formula) add_formula(lowering, *formula, method.formula, uniforms);
  if (method.task == ir::Objects::Task::kPaint && info(type).integer) add_rounding(method.formula, info(type));
  return {std::move(method), std::move(inputs), std::move(uniforms)};
}

}  // namespace dwell::ops
