// Other codings of colour, and false colour.
#include <algorithm>
#include <array>
#include <cmath>

#include "base/portable_math.h"
#include "reference/operators.h"

namespace dwell::reference {
namespace {

template <class T>
using Triple = std::array<T, 3>;

// Where a frame keeps Y, U or V of a pixel, as the place in its samples. GenICam's names are not known here.
int64_t place_in_frame(const std::string& layout, int64_t width, int64_t height, int64_t x, int64_t y, int part) {
  if (layout == "yuyv" || layout == "uyvy") {
    const int luma = layout == "yuyv" ? 0 : 1;
    return 2 * y * width + (part == 0 ? 2 * x + luma : x / 2 * 4 + 2 * (part - 1) + 1 - luma);
  }
  if (part == 0) return y * width + x;
  const int64_t later = (layout == "nv21" || layout == "yv12" ? 2 - part : part - 1);
  const int64_t block = y / 2 * (width / 2) + x / 2;
  return width * height + (layout.starts_with("nv") ? 2 * block + later : later * width * height / 4 + block);
}

struct Yuv {
  explicit Yuv(const Arguments& arguments)
      : layout(arguments.word_or("layout", "yuyv", 0)),
        hd(arguments.word_or("matrix", "bt601") == "bt709"),
        full(arguments.word_or("range", "limited") == "full") {}

  std::string layout;
  bool hd;
  bool full;
  int rows = layout == "yuyv" || layout == "uyvy" ? 1 : 2;  // that share U and V
  double kr = hd ? 0.2126 : 0.299;
  double kb = hd ? 0.0722 : 0.114;
  double kg = 1 - kr - kb;
  double black = full ? 0 : 16;
  double g = full ? 1 : 255.0 / 219;
  double r = (full ? 2 : 255.0 / 112) * (1 - kr);
  double b = (full ? 2 : 255.0 / 112) * (1 - kb);
};

template <class T>
T dot(const Triple<double>& weights, const Triple<T>& values) {
  const T first = values[0] * static_cast<T>(weights[0]);
  return std::fma(values[2], static_cast<T>(weights[2]), std::fma(values[1], static_cast<T>(weights[1]), first));
}

Image yuv_to_rgb(const Arguments& arguments) {
  const Image& input = arguments.input();
  const Yuv yuv(arguments);
  const Shape shape{arguments.type_or(Type::kU8), input.width(),
                    yuv.rows == 1 ? input.height() : input.height() / 3 * 2, 3};
  const Triple<Triple<double>> rows{
      {{yuv.g, 0, yuv.r}, {yuv.g, -yuv.b * yuv.kb / yuv.kg, -yuv.r * yuv.kr / yuv.kg}, {yuv.g, yuv.b, 0}}};
  return in_precision(arguments.precision(), [&]<class T>(T) {
    return generate(shape, [&](int64_t x, int64_t y, int c) {
      const auto part = [&](int which, double zero) {
        return static_cast<T>(input.samples().at(place_in_frame(yuv.layout, shape.width, shape.height, x, y, which)) -
                              zero);
      };
      return dot<T>(rows.at(c), {std::max<T>(part(0, yuv.black), 0), part(1, 128), part(2, 128)});
    });
  });
}

Image rgb_to_yuv(const Arguments& arguments) {
  const Image& input = arguments.input();
  const Yuv yuv(arguments);
  Image frame(
      {Type::kU8, input.width(), yuv.rows == 1 ? input.height() : input.height() / 2 * 3, yuv.rows == 1 ? 2 : 1});
  const double u = yuv.b * 2 * yuv.rows;
  const double v = yuv.r * 2 * yuv.rows;
  const Triple<Triple<double>> rows{{{yuv.kr / yuv.g, yuv.kg / yuv.g, yuv.kb / yuv.g},
                                     {-yuv.kr / u, -yuv.kg / u, (1 - yuv.kb) / u},
                                     {(1 - yuv.kr) / v, -yuv.kg / v, -yuv.kb / v}}};
  const auto value = [&](int64_t x, int64_t y, int part) {
    Triple<float> sums{};
    for (int i = 0; i < (part == 0 ? 1 : 2 * yuv.rows); ++i) {
      for (int c = 0; c < 3; ++c)
        sums.at(c) += static_cast<float>(part == 0 ? input.at(x, y, c)
                                                   : input.at(x - x % 2 + i % 2, y - y % yuv.rows + i / 2, c));
    }
    return store(dot(rows.at(part), sums) + static_cast<float>(part == 0 ? yuv.black : 128), Type::kU8);
  };
  for (int64_t i = 0; i < 3 * input.width() * input.height(); ++i) {
    const int64_t x = i / 3 % input.width();
    const int64_t y = i / 3 / input.width();
    const auto part = static_cast<int>(i % 3);
    frame.samples().at(place_in_frame(yuv.layout, input.width(), input.height(), x, y, part)) = value(x, y, part);
  }
  return frame;
}

// `convert(pixel, white, bytes)` gives a pixel in the stage's precision.
template <class Convert>
Image converted(const Arguments& arguments, bool from_rgb, const Convert& convert) {
  const Image& input = arguments.input();
  const std::string units = arguments.word_or("units", "");
  const bool gives_u8 = units.empty() ? input.type() == Type::kU8 : units == "bytes";
  const Type type = arguments.type_or(gives_u8 ? Type::kU8 : arguments.precision());
  const bool bytes = units.empty() ? (from_rgb ? type : input.type()) == Type::kU8 : units == "bytes";
  const double white = arguments.number_or("white", (from_rgb ? input.type() : type) == Type::kU8 ? 255 : 1);
  return in_precision(arguments.precision(), [&]<class T>(T) {
    return generate({type, input.width(), input.height(), 3}, [&](int64_t x, int64_t y, int c) {
      const auto at = [&](int channel) { return static_cast<T>(input.at(x, y, channel)); };
      return convert(Triple<T>{at(0), at(1), at(2)}, white, bytes).at(c);
    });
  });
}

Image rgb_to_hsv(const Arguments& arguments) {
  return converted(arguments, true, []<class T>(const Triple<T>& pixel, double white, bool bytes) {
    const auto [r, g, b] = pixel;
    const T top = std::fmax(std::fmax(r, g), b);
    const T span = top - std::fmin(std::fmin(r, g), b);
    const T turn = top == r ? g - b : (top == g ? b - r + span * 2 : r - g + span * 4);
    T hue = span == 0 ? 0 : turn * (bytes ? 30 : 60) / span;
    if (bytes) hue = std::rint(hue);
    if (hue < 0) hue += bytes ? 180 : 360;
    return Triple<T>{hue, top == 0 ? 0 : span * (bytes ? 255 : 1) / top,
                     top / static_cast<T>(white / (bytes ? 255 : 1))};
  });
}

Image hsv_to_rgb(const Arguments& arguments) {
  return converted(arguments, false, []<class T>(const Triple<T>& pixel, double white, bool bytes) {
    const T top = pixel[2] * static_cast<T>(white / (bytes ? 255 : 1));
    Triple<T> rgb{5, 3, 1};
    for (T& channel : rgb) {
      T k = pixel[0] / (bytes ? 30 : 60) + channel;
      k -= std::floor(k / 6) * 6;
      channel = top - top * (pixel[1] / (bytes ? 255 : 1)) * std::fmin(std::fmax(std::fmin(k, 4 - k), T{0}), T{1});
    }
    return rgb;
  });
}

template <class T>
T power(T base, double exponent) {
  return math::exp(math::log(base) * static_cast<T>(exponent));
}

template <class T>
T decoded(T level) {
  return level > T(0.04045) ? power((level + T(0.055)) / T(1.055), 2.4) : level / T(12.92);
}

Image rgb_to_lab(const Arguments& arguments) {
  const bool is_u8 = arguments.input().type() == Type::kU8;
  return converted(arguments, true, [&]<class T>(Triple<T> pixel, double white, bool bytes) {
    for (T& channel : pixel)
      channel = is_u8 ? static_cast<T>(decoded(channel / white)) : decoded(channel / static_cast<T>(white));
    const auto f = [&](double r, double g, double b, double day) {
      const T t = dot({r / day, g / day, b / day}, pixel);
      return t > T(0.008856) ? power(t, 1.0 / 3) : t * T(7.787) + T(16.0 / 116);
    };
    const T y = f(0.212671, 0.715160, 0.072169, 1);
    return Triple<T>{(y - T(16.0 / 116)) * 116 * T(bytes ? 2.55 : 1),
                     (f(0.412453, 0.357580, 0.180423, 0.950456) - y) * 500 + (bytes ? 128 : 0),
                     (y - f(0.019334, 0.119193, 0.950227, 1.088754)) * 200 + (bytes ? 128 : 0)};
  });
}

Image lab_to_rgb(const Arguments& arguments) {
  return converted(arguments, false, []<class T>(const Triple<T>& pixel, double white, bool bytes) {
    const T y = (pixel[0] / T(bytes ? 2.55 : 1) + 16) / 116;
    Triple<T> xyz{y + (pixel[1] - (bytes ? 128 : 0)) / 500, y, y - (pixel[2] - (bytes ? 128 : 0)) / 200};
    for (T& f : xyz) f = f > T(0.206893) ? f * f * f : (f - T(16.0 / 116)) / T(7.787);
    const auto encoded = [&](double p, double q, double r) {
      const T t = std::fmin(std::fmax(dot({p * 0.950456, q, r * 1.088754}, xyz), T{0}), T{1});
      return (t > T(0.0031308) ? power(t, 1 / 2.4) * T(1.055) - T(0.055) : t * T(12.92)) * static_cast<T>(white);
    };
    return Triple<T>{encoded(3.240479, -1.53715, -0.498535), encoded(-0.969256, 1.875991, 0.041556),
                     encoded(0.055648, -0.204043, 1.057311)};
  });
}

// gray and jet. The other maps are tables, which tests/peers compares with OpenCV's.
Image colormap(const Arguments& arguments) {
  const Image& input = arguments.input();
  const bool jet = arguments.word("map", 0) == "jet";
  const double low = arguments.number_or("low", 0);
  const Expression* given = arguments.find("high");
  const double high =
      given != nullptr ? arguments.measured("high", Arguments::kByName).value : (is_float(input.type()) ? 1 : 255);
  const bool measured = given != nullptr && reads_an_image(*given, arguments.scope());
  return in_precision(arguments.precision(), [&]<class T>(T) {
    const T scale = measured ? 255 / (static_cast<T>(high) - static_cast<T>(low)) : static_cast<T>(255 / (high - low));
    return generate({Type::kU8, input.width(), input.height(), 3}, [&](int64_t x, int64_t y, int c) {
      const double entry = store((static_cast<T>(input.at(x, y, 0)) - static_cast<T>(low)) * scale, Type::kU8);
      return jet ? 382.5 - std::fabs(4 * entry - 255 * (3 - c)) : entry;
    });
  });
}

}  // namespace

Operators color_operators() {
  return {{"yuv_to_rgb", yuv_to_rgb}, {"rgb_to_yuv", rgb_to_yuv}, {"rgb_to_hsv", rgb_to_hsv},
          {"hsv_to_rgb", hsv_to_rgb}, {"rgb_to_lab", rgb_to_lab}, {"lab_to_rgb", lab_to_rgb},
          {"colormap", colormap}};
}

}  // namespace dwell::reference
