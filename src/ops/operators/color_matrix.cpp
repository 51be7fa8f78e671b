// color_matrix.
#include "ir/evaluate.h"
#include "ops/linear.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

// For one stage. Weights stay in a GPU's registers, and each plane is an operand.
constexpr int kMostWeights = 128;
constexpr int kMostColumns = 32;
constexpr int kMostRowsAtOnce = 16;

Coefficients read_offsets(const Arguments& arguments) {
  const Term offset = arguments.term("offset");
  if (offset.kind == Term::Kind::kNumber) return Coefficients::of({offset.number}, {1, 1}, offset.at);
  return arguments.coefficients("offset", Arguments::Form::kList);
}

void check_rows(int64_t rows, int64_t offsets, const lang::Position& at, dwell_status status) {
  if (rows > kMaxPlanes) {
    lang::throw_at(status, at,
                   fmt::format("the matrix has {} rows, but an image has at most {} channels", rows, kMaxPlanes));
  }
  if (offsets > 1 && offsets != rows)
    lang::throw_at(status, at, fmt::format("there are {} offsets, but the matrix's rows number {}", offsets, rows));
}

// Numbers in rows, for a stage that computes all rows or one that is run for each.
class RowNumbers {
 public:
  static constexpr int kEach = -1;  // as a row: the plane that the stage is run for

  RowNumbers(const Lowering& lowering, Coefficients numbers, int columns)
      : numbers_(std::move(numbers)), columns_(columns) {
    if (numbers_.bound) image_ = lowering.resolve(*numbers_.bound, 0);
  }

  // A list is a column, and a lone number serves all rows.
  NodeId at(StageBuilder& stage, int row, int column, bool is_list) {
    const NodeId plane = row == kEach ? stage.apply(Op::kPlane, {}) : stage.constant(row);
    // A gather and a look-up clamp their positions.
    if (numbers_.bound) return stage.gather(*image_, 0, is_list ? plane : stage.constant(column), plane);
    const size_t place = std::min<size_t>(row * columns_ + column, numbers_.literals.size() - 1);
    if (row != kEach && numbers_.literals[place]) return stage.constant(*numbers_.literals[place]);
    if (!image_) image_ = stage.table(numbers_);
    return stage.look_up(*image_, 0, stage.apply(Op::kFma, {plane, stage.constant(columns_), stage.constant(column)}));
  }

 private:
  Coefficients numbers_;
  int columns_;
  std::optional<ImageId> image_;
};

// 0 for each weight that is a literal zero, and 1 for the others.
Coefficients kept_weights(const Coefficients& matrix, ir::Precision precision) {
  std::vector<double> flags;
  for (const std::optional<double>& weight : matrix.literals)
    flags.push_back(weight && ir::round_to(precision, *weight) == 0 ? 0 : 1);
  return Coefficients::row(flags, matrix.at);
}

// Each stage continues the sums of the one before by some of the columns.
ImageId mix_in_stages(Lowering& lowering, ImageId input, const Coefficients& matrix, const Coefficients& offsets,
                      int rows, std::optional<SampleType> type) {
  const int columns = lowering.image(input).channels();
  const bool each = rows > kMostRowsAtOnce;
  const int step = each ? kMostColumns : std::min(kMostColumns, kMostWeights / rows);
  const ir::Precision precision = stage_precision(lowering.format(input).type, type);
  RowNumbers weights(lowering, matrix, columns);
  RowNumbers kept(lowering, kept_weights(matrix, precision), columns);
  RowNumbers terms(lowering, offsets, 1);
  std::optional<ImageId> sums;
  for (int first = 0; first < columns; first += step) {
    const int end = std::min(first + step, columns);
    StageBuilder stage(lowering, input, precision);
    stage.mix_channels();
    if (each) stage.broadcast({.planes = rows});
    std::vector<NodeId> channels;
    for (int row = each ? RowNumbers::kEach : 0; row < (each ? 0 : rows); ++row) {
      NodeId sum = !sums ? stage.constant(0) : (each ? stage.load(*sums, 0) : stage.load_channel(*sums, row));
      for (int column = first; column < end; ++column) {
        const NodeId sample = stage.load_channel(input, column);
        const NodeId next = stage.apply(Op::kFma, {sample, weights.at(stage, row, column, false), sum});
        sum = matrix.bound ? next : stage.apply(Op::kSelect, {kept.at(stage, row, column, false), next, sum});
      }
      channels.push_back(end == columns ? stage.apply(Op::kAdd, {sum, terms.at(stage, row, 0, true)}) : sum);
    }
    sums = stage.finish(std::move(channels), end == columns ? type.value_or(stage.format().type) : stage.float_type());
  }
  return *sums;
}

Lower bind_color_matrix(const Arguments& arguments) {
  const Coefficients matrix = arguments.coefficients("rows", Arguments::Form::kRows);
  const Coefficients offsets = read_offsets(arguments);
  if (!matrix.bound) check_rows(matrix.size.height, offsets.size.width, matrix.at, DWELL_ERROR_PIPELINE);
  return [matrix, offsets, type = arguments.type()](Lowering& lowering, ImageId input) {
    const Sides sides = taps_sides(lowering, matrix, TapsForm::kMatrix);
    const auto rows = static_cast<int>(*sides.height);
    check_rows(rows, taps_sides(lowering, offsets, TapsForm::kList).width, matrix.at, DWELL_ERROR_SHAPE);
    const int columns = lowering.image(input).channels();
    if (sides.width != columns) {
      lang::throw_at(matrix.bound ? DWELL_ERROR_SHAPE : DWELL_ERROR_PIPELINE, matrix.at,
                     fmt::format("the matrix has {} columns, but needs one for each of the input's {} channels",
                                 sides.width, columns));
    }
    if (rows > kMostRowsAtOnce || columns > kMostColumns || rows * columns > kMostWeights)
      return mix_in_stages(lowering, input, matrix, offsets, rows, type);
    StageBuilder stage(lowering, input, type);
    stage.mix_channels();
    const std::vector<NodeId> weights = stage.numbers(matrix);
    const std::vector<NodeId> terms = stage.numbers(offsets);
    std::vector<NodeId> samples(columns);
    for (int column = 0; column < columns; ++column) samples[column] = stage.load_channel(input, column);
    std::vector<NodeId> channels(rows);
    for (size_t row = 0; row < channels.size(); ++row) {
      const NodeId sum = stage.weighted_sum(std::span(weights).subspan(row * samples.size(), samples.size()), samples);
      channels[row] = stage.apply(Op::kAdd, {sum, terms[row % terms.size()]});
    }
    return stage.finish(std::move(channels), type.value_or(stage.format().type));
  };
}

}  // namespace

std::vector<Operator> color_matrix_operators() {
  return {{"color_matrix", "Each row of the matrix is a weighted sum of the channels; then the offset is added.",
           with_type({{"rows", Use::kRequired, "list of rows or @buffer", "", "A row for each channel of the result."},
                      {"offset", Use::kNamed, "number or list", "0", "One for all rows, or one for each."}}),
           bind_color_matrix, kPointwise}};
}

}  // namespace dwell::ops
