// yuv_to_rgb and rgb_to_yuv.
#include <array>

#include "base/text.h"
#include "ops/formula.h"
#include "ops/positions.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

enum class Chroma {
  kBeside,  // 4:2:2, in turns beside Y
  kPairs,   // 4:2:0, in rows of pairs below Y
  kPlanes,  // 4:2:0, in two planes of half rows below Y
};

struct YuvLayout {
  std::string_view name;
  Chroma chroma;
  bool swapped = false;  // U and V come before Y, or in 4:2:0 V before U
  bool full = false;
  bool hd = false;
};

// GenICam's names have the range and the matrix of its naming convention.
constexpr std::array<YuvLayout, 18> kYuvLayouts{{
    {"yuyv", Chroma::kBeside},
    {"uyvy", Chroma::kBeside, true},
    {"nv12", Chroma::kPairs},
    {"nv21", Chroma::kPairs, true},
    {"i420", Chroma::kPlanes},
    {"yv12", Chroma::kPlanes, true},
    {"yuv422_8", Chroma::kBeside, false, true},
    {"yuv422_8_uyvy", Chroma::kBeside, true, true},
    {"yuv422_yuyv_packed", Chroma::kBeside, false, true},
    {"yuv422packed", Chroma::kBeside, true, true},
    {"ycbcr422_8", Chroma::kBeside, false, true},
    {"ycbcr422_8_cbycry", Chroma::kBeside, true, true},
    {"ycbcr601_422_8", Chroma::kBeside},
    {"ycbcr601_422_8_cbycry", Chroma::kBeside, true},
    {"ycbcr709_422_8", Chroma::kBeside, false, false, true},
    {"ycbcr709_422_8_cbycry", Chroma::kBeside, true, false, true},
    {"ycbcr420_8_yy_cbcr_semiplanar", Chroma::kPairs, false, true},
    {"ycbcr420_8_yy_crcb_semiplanar", Chroma::kPairs, true, true},
}};

std::string_view yuv_layout_names() {
  static const std::string kNames = [] {
    std::vector<std::string> names;
    names.reserve(kYuvLayouts.size());
    for (const YuvLayout& layout : kYuvLayouts) names.emplace_back(layout.name);
    return join(names, "|");
  }();
  return kNames;
}

std::string advise_on_layout(const std::string& word) {
  if (word == "yuy2") return "that one is called yuyv";
  return word == "yuv420p" || word == "iyuv" ? "that one is called i420"
                                             : "each is an order of the bytes, and the source decides which";
}

struct YuvCoding {
  explicit YuvCoding(const Arguments& arguments)
      : layout(kYuvLayouts.at(arguments.choice("layout", advise_on_layout))) {
    const bool hd = arguments.given("matrix") ? arguments.choice("matrix") == 1 : layout.hd;
    const bool full = arguments.given("range") ? arguments.choice("range") == 1 : layout.full;
    of_red = hd ? 0.2126 : 0.299;
    of_blue = hd ? 0.0722 : 0.114;
    of_green = 1 - of_red - of_blue;
    black = full ? 0 : 16;
    gain = full ? 1 : 255.0 / 219;
    red = (full ? 2 : 255.0 / 112) * (1 - of_red);
    blue = (full ? 2 : 255.0 / 112) * (1 - of_blue);
  }

  YuvLayout layout;
  double of_red, of_green, of_blue;  // in Y
  double black, gain;                // of Y
  double red, blue;                  // for a step of V, and of U
};

constexpr double kNoColor = 128;

Formula by_column(const Formula& even, const Formula& odd) { return Formula::of(Op::kParity, {even, odd, even, odd}); }

// Y, and U and V less kNoColor.
std::array<Formula, 3> samples_beside(const Lowering& lowering, ImageId input, const YuvLayout& layout) {
  if (lowering.format(input) != PixelFormat{SampleType::kU8, 2} || lowering.size(input).width % 2 != 0) {
    lowering.refuse("yuv_to_rgb needs 2-channel u8 of an even width, not {}",
                    to_string(Shape{lowering.format(input), lowering.size(input)}));
  }
  const Formula chroma = Formula::sample(layout.swapped ? 0 : 1) - kNoColor;
  const auto beside = [&](int dx) {
    return Formula([dx](StageBuilder& stage,
                        const auto& own) { return stage.shift(stage.extend(own[0], Border::kClamp, own[0]), dx, 0); },
                   {chroma});
  };
  return {Formula::sample(layout.swapped ? 1 : 0), by_column(chroma, beside(-1)), by_column(beside(1), chroma)};
}

// The picture's Y, U and V as three channels. It reads no window, so a resize after it converts only what it needs.
ImageId spread_chroma(Lowering& lowering, ImageId input, const YuvLayout& layout) {
  const Size frame = lowering.size(input);
  if (lowering.format(input) != PixelFormat{SampleType::kU8, 1} || frame.width % 2 != 0 || frame.height % 3 != 0) {
    lowering.refuse(
        "a frame of {} is 1-channel u8 with the picture's width and 3/2 of its height, both of which are even, as "
        "1920x1620 is for 1920x1080; but this is {}",
        layout.name, to_string(Shape{lowering.format(input), frame}));
  }
  const Size size{frame.width, frame.height / 3 * 2};
  const ImageId luma = lowering.add_part(input, size, [](Values) { return std::vector<double>{0, 0}; });
  StageBuilder stage(lowering, luma, Positions::precision_for({frame}));
  const Formula column = floored(Formula::of(Op::kX) * 0.5);
  const Formula row = floored(Formula::of(Op::kY) * 0.5);
  const Formula top = Formula::length(size.height);
  const auto chroma = [&](bool second) {
    if (layout.chroma == Chroma::kPairs)
      return Formula::gathered(input, 0, column * 2 + (second ? 1 : 0), top + row, true);
    const Formula half_row = second ? row + Formula::length(size.height / 2) : row;
    const Formula whole_row = floored(half_row * 0.5);
    const Formula left = (half_row - whole_row * 2) * Formula::length(size.width / 2);
    return Formula::gathered(input, 0, left + column, top + whole_row, true);
  };
  return finish(stage, {Formula::sample(0), chroma(layout.swapped), chroma(!layout.swapped)}, SampleType::kU8);
}

Lower bind_yuv_to_rgb(const Arguments& arguments) {
  return [coding = YuvCoding(arguments), type = arguments.type()](Lowering& lowering, ImageId input) {
    const bool beside = coding.layout.chroma == Chroma::kBeside;
    const auto [y, u, v] =
        beside ? samples_beside(lowering, input, coding.layout)
               : std::array{Formula::sample(0), Formula::sample(1) - kNoColor, Formula::sample(2) - kNoColor};
    StageBuilder stage(lowering, beside ? input : spread_chroma(lowering, input, coding.layout), type);
    const std::vector samples{greatest(y - coding.black, 0), u, v};
    const std::vector green{coding.gain, -coding.blue * coding.of_blue / coding.of_green,
                            -coding.red * coding.of_red / coding.of_green};
    return finish(stage,
                  {weighted({coding.gain, 0, coding.red}, samples), weighted(green, samples),
                   weighted({coding.gain, coding.blue, 0}, samples)},
                  type.value_or(SampleType::kU8));
  };
}

// U and V, for each block of two columns and `rows` rows.
ImageId block_chroma(Lowering& lowering, ImageId input, const YuvCoding& coding, int rows) {
  const Size size = lowering.size(input);
  StageBuilder stage(lowering, input, ir::Precision::kF32);
  stage.resize_like(lowering.sized({size.width / 2, size.height / rows}));
  std::vector<Formula> sums(3);
  for (int channel = 0; channel < 3; ++channel) {
    for (int i = 0; i < 2 * rows; ++i)
      sums[channel] = sums[channel] + Formula::sample(input, channel, {.map = {{2, i % 2}, {rows, i / 2}}});
  }
  const double u = coding.blue * 2 * rows;
  const double v = coding.red * 2 * rows;
  return finish(stage,
                {weighted({-coding.of_red / u, -coding.of_green / u, (1 - coding.of_blue) / u}, sums) + kNoColor,
                 weighted({(1 - coding.of_red) / v, -coding.of_green / v, -coding.of_blue / v}, sums) + kNoColor},
                SampleType::kU8);
}

ImageId laid_out(Lowering& lowering, ImageId luma, ImageId chroma, const YuvLayout& layout) {
  const Size size = lowering.size(luma);
  const Size frame{size.width, size.height / 2 * 3};
  StageBuilder stage(lowering, luma, Positions::precision_for({size, frame}));
  const Formula x = Formula::of(Op::kX);
  const Formula y = Formula::of(Op::kY);
  const auto in_turns = [&](const Formula& row, bool swapped) {
    const Formula column = floored(x * 0.5);
    return by_column(Formula::gathered(chroma, swapped ? 1 : 0, column, row),
                     Formula::gathered(chroma, swapped ? 0 : 1, column, row));
  };
  if (layout.chroma == Chroma::kBeside) {
    std::vector channels{Formula::sample(0), in_turns(y, false)};
    if (layout.swapped) std::swap(channels[0], channels[1]);
    return finish(stage, channels, SampleType::kU8);
  }
  stage.resize_like(lowering.sized(frame));
  const Formula below = y - Formula::length(size.height);
  const auto in_planes = [&] {
    const Formula half_width = Formula::length(size.width / 2);
    const Formula plane_rows = Formula::length(size.height / 2);
    const Formula half_row = below * 2 + (x >= half_width);
    const Formula second = half_row >= plane_rows;
    const Formula column = x - (x >= half_width) * half_width;
    const Formula row = half_row - second * plane_rows;
    return chosen(second, Formula::gathered(chroma, layout.swapped ? 0 : 1, column, row),
                  Formula::gathered(chroma, layout.swapped ? 1 : 0, column, row));
  };
  const Formula colors = layout.chroma == Chroma::kPairs ? in_turns(below, layout.swapped) : in_planes();
  return finish(stage, {chosen(below < 0, Formula::gathered(luma, 0, x, y), colors)}, SampleType::kU8);
}

Lower bind_rgb_to_yuv(const Arguments& arguments) {
  return [coding = YuvCoding(arguments)](Lowering& lowering, ImageId input) {
    const int rows = coding.layout.chroma == Chroma::kBeside ? 1 : 2;
    const Shape shape{lowering.format(input), lowering.size(input)};
    if (shape.format.type != SampleType::kU8 || shape.format.channels < 3)
      lowering.refuse("rgb_to_yuv needs RGB or RGBA as u8, not {}", to_string(shape.format));
    if (shape.size.width % 2 != 0 || shape.size.height % rows != 0) {
      lowering.refuse("{} needs an even width{}, but the picture is {}; crop or pad it first", coding.layout.name,
                      rows == 2 ? " and height" : "", to_string(shape.size));
    }
    const ImageId chroma = block_chroma(lowering, input, coding, rows);
    StageBuilder stage(lowering, input, ir::Precision::kF32);
    const Formula luma =
        weighted({coding.of_red / coding.gain, coding.of_green / coding.gain, coding.of_blue / coding.gain},
                 {Formula::sample(0), Formula::sample(1), Formula::sample(2)});
    return laid_out(lowering, finish(stage, {luma + coding.black}, SampleType::kU8), chroma, coding.layout);
  };
}

}  // namespace

std::vector<Operator> yuv_operators() {
  const std::vector<Parameter> coding{
      {"layout", Use::kOptional, yuv_layout_names(), "yuyv", "Where the bytes lie."},
      {"matrix", Use::kNamed, "bt601|bt709", "bt601, or that of a GenICam name", "The standard for Y, U and V."},
      {"range", Use::kNamed, "limited|full", "limited, or that of a GenICam name",
       "Whether Y goes from 16 to 235, or from 0 to 255."}};
  return {
      {"yuv_to_rgb",
       "RGB from YUV 4:2:2 as 2-channel u8, or from 4:2:0 as 1-channel u8 of 3/2 the height.",
       with_type(coding),
       bind_yuv_to_rgb,
       {.sees_size = true}},
      {"rgb_to_yuv",
       "YUV 4:2:2 or 4:2:0 from 8-bit RGB, as yuv_to_rgb takes it.",
       coding,
       bind_rgb_to_yuv,
       {.sees_size = true}},
  };
}

}  // namespace dwell::ops
