// rectangles and boxes: measuring and drawing the rectangles of a table. Also outlines, which draws regions.
#include "base/portable/rectangles.h"
#include "base/portable/objects.h"
#include "ops/advice.h"
#include "ops/expression.h"
#include "ops/matrix.h"
#include "ops/resample.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

constexpr int kPlaceColumns = 4;
constexpr int kMostRectangles = 1 << 24;
constexpr int kMostMeasuredRows = 64;

// Gives f64, with a row for each rectangle.
using Places = std::function<ImageId(Lowering& lowering, ImageId input)>;

ImageId known_places(Lowering& lowering, ImageId input, const Coefficients& given) {
  const ImageId table = given.bound ? lowering.resolve(*given.bound, input)
                                    : lowering.add_table({SampleType::kF64, 1}, std::ssize(given.literals),
                                                         given.literal(), given.compute);
  const Size size = given.bound ? lowering.size(table) : given.size;
  const bool of_objects = given.bound && size.width >= objects::kColumns;
  if ((size.width != kPlaceColumns && !of_objects) || size.height > kMostRectangles ||
      lowering.image(table).channels() != 1) {
    lang::throw_at(
        given.bound ? DWELL_ERROR_SHAPE : DWELL_ERROR_PIPELINE, given.at,
        fmt::format("the table is {}, but must have one channel, and for each of up to {} rectangles a row of x, y, "
                    "width and height, or be what objects gives",
                    given.bound ? to_string(lowering.shape(table)) : to_string(size), kMostRectangles));
  }
  if (given.bound && !of_objects) return as_type(lowering, table, SampleType::kF64);
  StageBuilder stage(lowering, table, ir::Precision::kF64);
  stage.resize_like(lowering.sized({kPlaceColumns, size.height}));
  const NodeId row = stage.apply(Op::kY, {});
  const NodeId first = of_objects ? stage.constant(objects::kAreaColumn + 1)
                                  : stage.apply(Op::kMultiply, {row, stage.constant(kPlaceColumns)});
  const NodeId column = stage.apply(Op::kAdd, {stage.apply(Op::kX, {}), first});
  return stage.finish({stage.gather(table, 0, column, row)}, SampleType::kF64);
}

// Rows with a measurement among them.
ImageId measured_places(Lowering& lowering, ImageId input, const Matrix& rows) {
  const Matrix::Entries entries = rows.entries(lowering, input);
  const Formula own = Formula::of(Op::kY) * kPlaceColumns + Formula::of(Op::kX);
  Formula entry;
  for (size_t i = 0; i < entries.size(); ++i) entry = chosen(equal(own, static_cast<double>(i)), entries[i], entry);
  StageBuilder stage(lowering, input, ir::Precision::kF64);
  stage.ignore_input();
  stage.resize_like(lowering.sized({kPlaceColumns, std::ssize(entries) / kPlaceColumns}));
  return finish(stage, {entry}, SampleType::kF64);
}

Places bind_places(const Arguments& arguments) {
  const Term table = arguments.term("table");
  if (table.kind != Term::Kind::kList || table.constant()) {
    return [given = arguments.coefficients("table", Arguments::Form::kRows)](Lowering& lowering, ImageId input) {
      return known_places(lowering, input, given);
    };
  }
  const Matrix::Form form{[](Size size) { return size.width == kPlaceColumns && size.height <= kMostMeasuredRows; },
                          "up to 64 rows of x, y, width and height if it holds a measurement"};
  return [rows = Matrix(arguments, "table", form)](Lowering& lowering, ImageId input) {
    return measured_places(lowering, input, rows);
  };
}

Lower bind_rectangles(const Arguments& arguments) {
  return [places_of = bind_places(arguments)](Lowering& lowering, ImageId input) {
    if (const PixelFormat format = lowering.format(input); format.channels != 1) {
      lowering.refuse("rectangles takes one channel, but its input is {}; say what a pixel weighs, as in {}",
                      to_string(format), all_channels(format.channels, " + "));
    }
    const ImageId places = places_of(lowering, input);
    const ImageId like = lowering.sized({rectangles::kColumns, lowering.size(places).height});
    return lowering.add_primitive(
        {ir::Rectangles{ir::Rectangles::Task::kMeasure}, {input, places}}, lowering.blank({SampleType::kF64, 1}, like),
        fmt::format("in rectangles, rectangle {{0}}, counted from 1, is not whole pixels inside the {} image",
                    to_string(lowering.size(input))));
  };
}

constexpr int kThickest = 255;

Lower bind_boxes(const Arguments& arguments) {
  return [places_of = bind_places(arguments), color = arguments.term("color"),
          thickness = arguments.whole_within("thickness", 1, kThickest),
          type = arguments.type()](Lowering& lowering, ImageId input) {
    const ImageId places = places_of(lowering, input);
    const ImageId drawn = lowering.add_primitive(
        {ir::Rectangles{ir::Rectangles::Task::kDraw}, {places}, {lowering.add_uniform(thickness)}},
        lowering.blank({SampleType::kU8, 1}, input));
    const Term mask{.kind = Term::Kind::kSample, .at = color.at, .image = {ImageRef::Kind::kGraph, drawn}};
    return bind_expression(
        {applied(Op::kSelect, color.at, {mask, color, own_sample(color.at)}), {}, type, lowering.format(input).type})(
        lowering, input);
  };
}

void check_outlines(const Arguments& arguments) {
  static_cast<void>(arguments.image("labels"));
  static_cast<void>(arguments.whole("thickness", 1, kThickest));
}

}  // namespace

std::vector<Operator> rectangle_operators() {
  const Parameter table{"table", Use::kRequired, "list of rows, or image", "",
                        "x, y, width and height of each rectangle, or what objects gives."};
  const Parameter color{"color", Use::kRequired, "expression", "", "A number, or a list with one for each channel."};
  const Parameter thickness{"thickness", Use::kNamed, "whole number", "1", "Of a line, in pixels. It grows inwards."};
  return {
      {"rectangles",
       "A table of f64 with a row for each rectangle: its extremes, sum, mean and centroid.",
       {table},
       bind_rectangles,
       {.sees_size = true, .needs_image = true, .gives_table = true, .columns = rectangles::kColumnNames}},
      {"boxes",
       "The picture with rectangles drawn on it.",
       with_type({table, color, thickness}),
       bind_boxes,
       {.sees_size = true, .keeps_scale = true, .any_channels = true}},
      composite(
          "outlines", "The picture with the outlines of regions drawn on it.",
          with_type(
              {{"labels", Use::kRequired, "image", "", "A mask, or labels. 0 is the background."}, color, thickness}),
          kSmoothing, check_outlines),
  };
}

}  // namespace dwell::ops
