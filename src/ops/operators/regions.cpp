// The connected regions of a mask, and the operators that measure, choose and paint labelled objects.
#include "base/portable/objects.h"
#include "ops/advice.h"
#include "ops/object_columns.h"
#include "ops/storage_types.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;
using Task = ir::Objects::Task;

constexpr int64_t kMaxPixels = INT32_MAX;
constexpr int kMaxLimit = 1 << 24;

void check_input(const Lowering& lowering, ImageId input, std::string_view name) {
  if (const PixelFormat format = lowering.format(input); format.channels != 1) {
    lowering.refuse("{} takes one channel, but its input is {}; {}", name, to_string(format),
                    name == "label"
                        ? "make a mask first: all that is not black is " + all_channels(format.channels, " || ")
                        : "give it the labels' numbers, not their colours");
  }
  if (const Size size = lowering.size(input); size.width * size.height > kMaxPixels) {
    lowering.refuse("{} takes at most {} pixels, but its input is {}; work on it in parts", name, kMaxPixels,
                    to_string(size));
  }
}

Lower bind_label(const Arguments& arguments) {
  const double connectivity = arguments.known("connectivity", arguments.number("connectivity"));
  if (connectivity != 4 && connectivity != 8) {
    lang::fail_at(arguments.position("connectivity"),
                  "label's connectivity is {}, but must be 4 (edges connect) or 8 (corners do too)", connectivity);
  }
  return [diagonals = connectivity == 8](Lowering& lowering, ImageId input) {
    check_input(lowering, input, "label");
    return lowering.add_primitive({ir::Regions{ir::Regions::Task::kLabel, diagonals}, {input}},
                                  lowering.blank({SampleType::kI32, 1}, input));
  };
}

// The labels as a primitive takes them. Those of 0 and below are all background, so only high ones do not survive.
ImageId checked_labels(Lowering& lowering, ImageId input, std::string_view name) {
  check_input(lowering, input, name);
  const TypeInfo& type = info(lowering.format(input).type);
  if (!type.integer) {
    lowering.refuse(
        "{} takes integer labels, but its input is {}; only if all its samples are whole numbers that i32 holds "
        "does convert(i32) keep them apart, and a mask needs label first",
        name, type.name);
  }
  if (type.type != SampleType::kI64) return widened(lowering, input);
  const ImageId narrow = copy_stage(lowering, input, SampleType::kU32);
  require_within(lowering, input, {-kInfinity, UINT32_MAX}, narrow,
                 "a label is above 4294967295; number the regions from 1");
  return narrow;
}

int64_t pixels_of(const Lowering& lowering, ImageId image) {
  return lowering.size(image).width * lowering.size(image).height;
}

// No label is above this, which is at least 1.
int64_t label_bound(const Lowering& lowering, ImageId labels) {
  if (const ir::Primitive* maker = lowering.primitive_for(labels)) {
    const auto* objects = std::get_if<ir::Objects>(&maker->method);
    if (objects != nullptr && (objects->task == Task::kKeep || objects->task == Task::kRelabel))
      return label_bound(lowering, maker->inputs.front());
    const auto* regions = std::get_if<ir::Regions>(&maker->method);
    if (regions != nullptr && regions->task == ir::Regions::Task::kLabel) {
      const auto half = [](int64_t count) { return divide_up<int64_t>(count, 2); };
      const Size size = lowering.size(labels);
      return regions->diagonals ? half(size.width) * half(size.height) : half(size.width * size.height);
    }
  }
  return static_cast<int64_t>(
      std::clamp(lowering.image(labels).range.high, 1.0, info(lowering.format(labels).type).highest));
}

int limit_of(const Arguments& arguments) { return arguments.whole("limit", 1, kMaxLimit); }

std::string asked_columns(const Arguments& arguments) {
  std::string names;
  for (const AskedColumn& column : ObjectQuery::of_table(arguments).columns) names += '\t' + column.name();
  return names;
}

Lower bind_objects(const Arguments& arguments) {
  return [query = ObjectQuery::of_table(arguments), limit = limit_of(arguments)](Lowering& lowering, ImageId input) {
    ir::Primitive primitive = query.lower(lowering, input, checked_labels(lowering, input, "objects"), {Task::kTable});
    const ImageId like = lowering.sized({objects::kColumns + std::ssize(query.columns), limit});
    return lowering.add_primitive(
        std::move(primitive), lowering.blank({SampleType::kF64, 1}, like),
        fmt::format("objects met labels up to {{0}}, but its table has rows for {}; give it limit={{0}} or more",
                    limit));
  };
}

ImageId painted(Lowering& lowering, const ObjectQuery& query, Task task, ImageId input, ImageId labels,
                SampleType type) {
  const int64_t pixels = pixels_of(lowering, labels);
  const int64_t room = std::min(label_bound(lowering, labels), pixels + pixels / 4 + 1);  // hashing needs spare rows
  return lowering.add_primitive(query.lower(lowering, input, labels, {.task = task, .room = room}, type),
                                lowering.blank({type, 1}, input));
}

Lower bind_paint(const Arguments& arguments) {
  return [query = ObjectQuery::of_expression(arguments), type = arguments.type().value_or(SampleType::kF64)](
             Lowering& lowering, ImageId input) {
    const ImageId labels = checked_labels(lowering, input, "paint");
    const SampleType first = info(type).only_for_storing() ? SampleType::kF64 : type;
    return as_type(lowering, painted(lowering, query, Task::kPaint, input, labels, first), type);
  };
}

Lower bind_keep(const Arguments& arguments) {
  ObjectQuery query = ObjectQuery::of_expression(arguments);
  const lang::Position at = arguments.position("expression");
  const Term label{.kind = Term::Kind::kSample, .at = at, .channel = 0};
  query.formula = applied(Op::kSelect, at, {query.formula.value_or(label), label, literal(0, at)});
  return [query = std::move(query)](Lowering& lowering, ImageId input) {
    const ImageId labels = checked_labels(lowering, input, "keep");
    const ImageId kept = painted(lowering, query, Task::kKeep, input, labels, lowering.format(labels).type);
    return as_type(lowering, kept, lowering.format(input).type);
  };
}

Lower bind_relabel(const Arguments& /*arguments*/) {
  return [](Lowering& lowering, ImageId input) {
    constexpr int64_t kLeastRoom = 1 << 24;
    constexpr int64_t kRoomPerPixel = 16;
    const ImageId labels = checked_labels(lowering, input, "relabel");
    const int64_t bound = label_bound(lowering, labels);
    const int64_t room = std::min(bound, std::max(kLeastRoom, kRoomPerPixel * pixels_of(lowering, labels)));
    const std::string fault = fmt::format(
        "relabel met labels up to {{0}}, but in an image of this size takes those up to {}; subtract an offset first",
        room);
    const ImageId ranks =
        lowering.add_primitive({ir::Objects{.task = Task::kRelabel, .room = room}, {labels}},
                               lowering.blank(lowering.format(labels), input), room < bound ? fault : "");
    return as_type(lowering, ranks, lowering.format(input).type);
  };
}

}  // namespace

std::vector<Operator> regions_operators() {
  constexpr Traits kOnLabels{.sees_size = true, .needs_image = true};
  constexpr Parameter kExpression{"expression", Use::kRequired, "expression", "",
                                  "Over the columns of objects, such as area, roundness and mean, and $values."};
  constexpr Parameter kIntensity{"intensity", Use::kNamed, "image", "none", "The image for columns such as mean."};
  constexpr Parameter kParents{"parents", Use::kNamed, "image", "none", "The labels for the column parent."};
  return {
      {"label",
       "Numbers the connected regions of samples that are not zero, from 1 in raster order, as i32.",
       {{"connectivity", Use::kOptional, "4 or 8", "8", "With 8, pixels that meet at a corner are connected."}},
       bind_label,
       kOnLabels},
      {"objects",
       "A table of f64 with a row for each label: its area, box, centroid, mean intensity and further columns.",
       {{"intensity", Use::kOptional, "image", "none", "The image for the mean, and for columns such as maximum."},
        {"columns", Use::kNamed, "list of columns", "none",
         "Further ones, such as [perimeter, roundness, maximum[0]]."},
        kParents,
        {"limit", Use::kNamed, "whole number", "1024", "The rows of the table as an image. A list has no limit."}},
       bind_objects,
       {.sees_size = true,
        .needs_image = true,
        .columns = objects::kColumnNames,
        .table_rows = limit_of,
        .asked_columns = asked_columns}},
      {"keep",
       "Keeps the labels for which an expression over their columns is true, and makes the others 0.",
       {kExpression, kIntensity, kParents},
       bind_keep,
       kOnLabels},
      {"paint", "Gives each object's pixels the value of an expression over its columns, as f64.",
       with_type({kExpression, kIntensity, kParents}), bind_paint, kOnLabels},
      {"relabel", "Numbers labels from 1 without gaps, in their order.", {}, bind_relabel, kOnLabels},
  };
}

}  // namespace dwell::ops
