// resize, letterbox and bin. The host works out each column's and row's place in the source in integers, so nothing
// drifts.
#include <array>
#include <cmath>
#include <numeric>

#include "ir/evaluate.h"
#include "ops/integer_sum.h"
#include "ops/positions.h"
#include "ops/resample.h"
#include "ops/sampler.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

enum class Method { kLinear, kNearest, kArea, kCubic };

// It bounds the tables, and lets kernels count a row's samples in 32 bits.
constexpr int kLongestSide = 1 << 24;

// The result's `count` pixels along one axis. Each covers step / unit of the source's `side` pixels.
struct Axis {
  int64_t side;
  int64_t count;
  int64_t step;
  int64_t unit;

  static Axis stretched(int64_t side, int64_t count) {
    const int64_t common = std::gcd(side, count);
    return {side, count, side / common, count / common};
  }

  // Of pixel `i` in the source, in halves of a unit.
  [[nodiscard]] int64_t free_centre(int64_t i) const { return (2 * i + 1) * step - unit; }
  [[nodiscard]] int64_t centre(int64_t i) const {
    return std::clamp<int64_t>(free_centre(i), 0, 2 * unit * (side - 1));
  }
};

class Grid {
 public:
  Grid(Lowering& lowering, const Axis& across, const Axis& down) : lowering_(lowering), axes_{across, down} {
    if (std::max({across.side, across.count, down.side, down.count}) > kLongestSide) {
      lowering.refuse("this would turn {} into {}, but takes and gives sides of at most {}",
                      to_string(Size{across.side, down.side}), to_string(Size{across.count, down.count}), kLongestSide);
    }
    like_ = lowering.sized({across.count, down.count});
  }

  [[nodiscard]] ImageId nearest(ImageId input) const {
    const auto place = [](const Axis& axis, int64_t i) {
      return std::array{(2 * i + 1) * axis.step / (2 * axis.unit)};
    };
    const ImageId result = add_resample(lowering_, {ir::Scale{}}, {input, table(place)}, {}, like_);
    const Lines places = lines(SampleType::kF32, kPlaces, place);
    restate(lowering_, ir::Grid::kStretched,
            [&](StageBuilder& stage, int channel) { return places.read(stage, channel, 0, 0); });
    return result;
  }

  [[nodiscard]] ImageId linear(ImageId input, SampleType type) const {
    const ir::Precision precision = ir::precision_of(lowering_.format(input).type);
    const auto before = [](const Axis& axis, int64_t i) { return std::array{axis.centre(i) / (2 * axis.unit)}; };
    const auto round = [](const Axis& axis, int64_t i) {
      return std::array{axis.centre(i) / (2 * axis.unit), divide_up(axis.centre(i), 2 * axis.unit)};
    };
    const auto weight = [=](const Axis& axis, int64_t i) {
      const auto rest = static_cast<double>(axis.centre(i) % (2 * axis.unit));
      return std::array{ir::round_to(precision, rest / static_cast<double>(2 * axis.unit))};
    };
    const SampleType real = ir::float_type(precision);
    const ImageId result = add_resample(lowering_, {ir::Scale{.linear = true}},
                                        {input, table(before), table(weight, real)}, {}, like_, type);
    const Lines places = lines(SampleType::kF32, kPlaces, round);
    const bool is_row = lowering_.is_signal(input);
    // The least weight that is not 0 is half a unit of the longest side.
    const double last_place = 1 / ir::format_of(precision).units / kLongestSide;
    const Lines weights = lines(real, {0, 1, last_place, false}, weight);
    restate(lowering_, ir::Grid::kStretched, [&](StageBuilder& stage, int channel) {
      const auto along_row = [&](int below) {
        const NodeId left = places.read(stage, channel, 0, below);
        const NodeId right = places.read(stage, channel, 1, below);
        return blend(stage, left, right, weights.column(stage, 0));
      };
      const NodeId upper = along_row(0);
      if (is_row) return upper;
      const NodeId lower = along_row(1);
      return blend(stage, upper, lower, weights.row(stage, 0));
    });
    return result;
  }

  // Along x, and then along y.
  [[nodiscard]] ImageId cubic(ImageId input, SampleType type) const {
    const SampleType own = lowering_.format(input).type;
    const ir::Precision precision = ir::precision_of(own);
    const auto four = [](const Axis& axis, int64_t i) {
      const int64_t first = (axis.free_centre(i) + 2 * axis.unit) / (2 * axis.unit) - 2;
      std::array<int64_t, 4> places{};
      for (int k = 0; k < 4; ++k) places.at(k) = std::clamp<int64_t>(first + k, 0, axis.side - 1);
      return places;
    };
    const auto weight = [=](const Axis& axis, int64_t i) {
      const auto rest = static_cast<double>((axis.free_centre(i) + 2 * axis.unit) % (2 * axis.unit));
      return std::array{ir::round_to(precision, rest / static_cast<double>(2 * axis.unit))};
    };
    const Lines places = lines(SampleType::kF32, kPlaces, four);
    const Lines weights = lines(ir::float_type(precision), {0, 1, 0, false}, weight);
    const auto along = [&](bool rows, ImageId image, ImageId like, SampleType result) {
      StageBuilder stage(lowering_, image, precision);
      stage.resize_like(like);
      stage.set_grid(ir::Grid::kStretched);
      const NodeId other = stage.apply_in(ir::Precision::kF32, rows ? Op::kY : Op::kX, {});
      const NodeId share = rows ? weights.column(stage, 0) : weights.row(stage, 0);
      return stage.finish_each(result, [&](int channel) {
        std::array<Formula, 4> samples;
        for (int k = 0; k < 4; ++k) {
          samples.at(k) = Formula::node(rows ? stage.gather(image, channel, places.column(stage, k), other, true)
                                             : stage.gather(image, channel, other, places.row(stage, k), true));
        }
        return cubic_blend(samples, Formula::node(share), info(own).integer).in(stage);
      });
    };
    const ImageId stretched =
        along(true, input, lowering_.sized({axes_[0].count, axes_[1].side}), ir::float_type(precision));
    return along(false, stretched, like_, type);
  }

  [[nodiscard]] ImageId area(ImageId input, SampleType type, bool mean, bool bins = false) const {
    const ImageId spans = table([](const Axis& axis, int64_t i) {
      const int64_t start = i * axis.step;
      const int64_t end = start + axis.step;
      const int64_t first = start / axis.unit;
      const int64_t last = (end - 1) / axis.unit;
      return std::array{first, last, std::min(end, (first + 1) * axis.unit) - start, end - last * axis.unit};
    });
    const auto& [across, down] = axes_;
    std::vector<int> uniforms;
    for (const int64_t number : {across.unit, down.unit, across.step, down.step})
      uniforms.push_back(lowering_.add_uniform(Number(static_cast<double>(number))));
    const TypeInfo& from = info(lowering_.format(input).type);
    const int64_t area = across.step * down.step;
    const bool narrow = from.integer && from.bytes <= 2 && down.step <= 1 << 15 && across.unit <= 1 << 20 &&
                        area <= int64_t{1} << 36 && area * across.step <= int64_t{1} << 52;
    return add_resample(lowering_, {ir::Area{mean, bins, narrow}}, {input, spans}, std::move(uniforms), like_, type);
  }

 private:
  static constexpr ir::Range kPlaces{0, kLongestSide - 1, 1, false};

  // A table of columns and one of rows, for a stage.
  struct Lines {
    ImageId columns;
    ImageId rows;

    [[nodiscard]] NodeId column(StageBuilder& stage, int channel) const {
      return stage.look_up(columns, channel, stage.apply_in(ir::Precision::kF32, Op::kX, {}));
    }
    [[nodiscard]] NodeId row(StageBuilder& stage, int channel) const {
      return stage.look_up(rows, channel, stage.apply_in(ir::Precision::kF32, Op::kY, {}));
    }

    // Where channel `across` of the columns and channel `down` of the rows say.
    [[nodiscard]] NodeId read(StageBuilder& stage, int channel, int across, int down) const {
      const NodeId x = column(stage, across);
      return stage.gather(stage.input(), channel, x, row(stage, down), true);
    }
  };

  // `entry` gives the channels for one column or row.
  template <class Entry>
  [[nodiscard]] ImageId table(std::vector<Axis> axes, SampleType type, const ir::Range& range,
                              const Entry& entry) const {
    int64_t width = 0;
    for (const Axis& axis : axes) width += axis.count;
    const auto compute = [axes = std::move(axes), entry](Values /*values*/) {
      std::vector<double> samples;
      for (const Axis& axis : axes) {
        for (int64_t i = 0; i < axis.count; ++i) {
          for (const auto number : entry(axis, i)) samples.push_back(static_cast<double>(number));
        }
      }
      return samples;
    };
    constexpr int kChannels = std::tuple_size_v<decltype(entry(axes_[0], 0))>;
    return lowering_.add_line_table({type, kChannels}, width, range, compute);
  }

  // For a primitive.
  template <class Entry>
  [[nodiscard]] ImageId table(const Entry& entry, SampleType type = SampleType::kI32) const {
    return table({axes_[0], axes_[1]}, type, ir::Range::of(type), entry);
  }

  template <class Entry>
  [[nodiscard]] Lines lines(SampleType type, const ir::Range& range, const Entry& entry) const {
    return {table({axes_[0]}, type, range, entry), table({axes_[1]}, type, range, entry)};
  }

  Lowering& lowering_;
  std::array<Axis, 2> axes_;
  ImageId like_ = 0;
};

// The result's size, for an input.
std::function<Size(const Lowering&, ImageId)> bind_size(const Arguments& arguments) {
  const bool scaled = arguments.given("scale");
  if (arguments.given("w") == scaled || arguments.given("h") == scaled) {
    lang::fail_at(arguments.position(scaled ? "scale" : "w"),
                  "resize takes either both w and h, as in resize(640, 480), or scale=, as in resize(scale=0.5)");
  }
  if (!scaled) {
    const Size size{arguments.whole("w", 1, kLongestSide), arguments.whole("h", 1, kLongestSide)};
    return [size](const Lowering& lowering, ImageId input) {
      if (size.height > 1) require_rows(lowering, input, fmt::format("resizing to a height of {}", size.height));
      return size;
    };
  }
  return [scale = arguments.known("scale", arguments.positive("scale"))](const Lowering& lowering, ImageId input) {
    const auto side = [&](int64_t from) {
      const double to = std::nearbyint(static_cast<double>(from) * scale);
      if (to >= 1 && to <= kLongestSide) return static_cast<int64_t>(to);
      lowering.refuse("resize's scale of {} turns a side of {} into {}, but a side must be from 1 to {}", scale, from,
                      to, kLongestSide);
    };
    const Size size = lowering.size(input);
    return Size{side(size.width), lowering.is_signal(input) ? 1 : side(size.height)};
  };
}

Lower bind_resize(const Arguments& arguments) {
  return [size_for = bind_size(arguments), method = static_cast<Method>(arguments.choice("method")),
          type = arguments.type()](Lowering& lowering, ImageId input) {
    const Size from = lowering.size(input);
    const Size to = size_for(lowering, input);
    const Grid grid(lowering, Axis::stretched(from.width, to.width), Axis::stretched(from.height, to.height));
    const SampleType result = type.value_or(lowering.format(input).type);
    if (method == Method::kNearest) return as_type(lowering, grid.nearest(input), type);
    if (method == Method::kArea) return grid.area(input, result, true);
    const ImageId source = in_stage_precision(lowering, input, type);
    return method == Method::kCubic ? grid.cubic(source, result) : grid.linear(source, result);
  };
}

void check_letterbox(const Arguments& arguments) {
  for (const char* side : {"w", "h"}) static_cast<void>(arguments.whole(side, 1, kLongestSide));
}

// Each sample of a bin is a load through an index map.
ImageId small_bins(Lowering& lowering, ImageId input, Size bin, bool mean, SampleType type) {
  const Size size = lowering.size(input);
  StageBuilder stage(lowering, input, ir::Precision::kF64);
  stage.resize_like(lowering.sized({size.width / bin.width, size.height / bin.height}));
  const auto along = [](int64_t side, int64_t step, int phase) {
    return ir::AxisMap{.step = static_cast<int>(step), .phase = phase, .after = static_cast<int>(side % step)};
  };
  return stage.finish_each(type, [&](int channel) {
    const auto sample = [&](int x, int y) {
      return stage.load(input, channel, {.map = {along(size.width, bin.width, x), along(size.height, bin.height, y)}});
    };
    NodeId sum = stage.constant(0);
    NodeId flat = stage.constant(1);
    for (int x = 0; x < bin.width; ++x) {
      NodeId column = stage.constant(0);
      for (int y = 0; y < bin.height; ++y) {
        column = stage.apply(Op::kAdd, {column, sample(x, y)});
        if (x + y > 0) flat = stage.apply(Op::kMultiply, {flat, stage.apply(Op::kEqual, {sample(x, y), sample(0, 0)})});
      }
      sum = stage.apply(Op::kAdd, {sum, column});
    }
    if (!mean) return sum;
    const int64_t area = bin.width * bin.height;
    if (info(stage.format().type).integer) return mean_of_integers(stage, sum, area, type);
    const NodeId quotient = stage.apply(Op::kDivide, {sum, stage.constant(static_cast<double>(area))});
    return stage.format().type == SampleType::kF64 ? stage.apply(Op::kSelect, {flat, sample(0, 0), quotient})
                                                   : quotient;
  });
}

ImageId large_bins(Lowering& lowering, ImageId input, Size bin, bool mean, SampleType type) {
  const Size size = lowering.size(input);
  const Grid grid(lowering, {size.width, size.width / bin.width, bin.width, 1},
                  {size.height, size.height / bin.height, bin.height, 1});
  return grid.area(input, type, mean, true);
}

Lower bind_bin(const Arguments& arguments) {
  Sides sides{arguments.whole("w", 1, kMaxWindow)};
  if (arguments.given("h")) sides.height = arguments.whole("h", 1, kMaxWindow);
  return [sides, mean = arguments.choice("method") == 0, type = arguments.type()](Lowering& lowering, ImageId input) {
    const Size bin{sides.width, Anchor{}.window(sides, lowering, input).slice.height};
    const Size size = lowering.size(input);
    if (size.width < bin.width || size.height < bin.height)
      lowering.refuse("the {} image is smaller than one {} bin", to_string(size), to_string(bin));
    const TypeInfo& from = info(lowering.format(input).type);
    const SampleType result = type.value_or(mean || !from.integer ? from.type : sum_type(from.type));
    if (from.integer) require_exact_sum(lowering, from.type, bin.width * bin.height);
    const bool checked = from.integer && !mean && !type && may_overflow_i32(from.type, bin.width * bin.height);
    const auto add = std::max(bin.width, bin.height) <= ir::AxisMap::kLongestStep ? small_bins : large_bins;
    const ImageId binned = add(lowering, input, bin, mean, checked ? SampleType::kF64 : result);
    check_exact_sum(lowering, input, bin.width * bin.height, mean, binned);
    if (mean) lowering.origins().set(binned, lowering.origins().of(input));
    return checked ? checked_i32(lowering, binned) : binned;
  };
}

}  // namespace

std::vector<Operator> resize_operators() {
  const Parameter method{"method", Use::kNamed, "linear|nearest|area|cubic", "linear",
                         "area is the one that shrinks smoothly."};
  return {
      {"bin",
       "One pixel for each rectangle of pixels. What is left over at the right and the bottom is dropped.",
       with_type({{"w", Use::kRequired, "whole number", "", "A bin's width."},
                  {"h", Use::kOptional, "whole number", "w", "A bin's height."},
                  {"method", Use::kNamed, "mean|sum", "mean", "A sum of integers is exact, and i32 or i64."}}),
       bind_bin,
       {.sees_size = true, .any_channels = true}},
      {"resize", "The image at another size, with its outer edges kept in place.",
       with_type({{"w", Use::kOptional, "whole number", "from scale=", "The result's width."},
                  {"h", Use::kOptional, "whole number", "from scale=", "The result's height."},
                  {"scale", Use::kNamed, "number", "", "The factor for both sides, in place of w and h."},
                  method}),
       bind_resize, kResampling},
      composite(
          "letterbox", "The image as large as fits a size with its proportions kept, centred on a constant.",
          with_type({{"w", Use::kRequired, "whole number", "", "The result's width."},
                     {"h", Use::kRequired, "whole number", "", "The result's height."},
                     {"value", Use::kNamed, "number or list", "0", "That of the margins, or one for each channel."},
                     method}),
          kResampling, check_letterbox),
  };
}

}  // namespace dwell::ops
