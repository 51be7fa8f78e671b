// The operators that move pixels, each sample of the result on its own.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "reference/operators.h"

namespace dwell::reference {
namespace {

int64_t whole(const Arguments& arguments, const std::string& name, int position) {
  return static_cast<int64_t>(arguments.number(name, position));
}

std::string word_or(const Arguments& arguments, const std::string& name, const std::string& fallback) {
  return arguments.find(name) == nullptr ? fallback : arguments.word(name);
}

Shape result_shape(const Arguments& arguments, int64_t width, int64_t height) {
  return {arguments.type_or(arguments.input().type()), width, height, arguments.input().channels()};
}

Image crop(const Arguments& arguments) {
  const Image& in = arguments.input();
  const int64_t width = whole(arguments, "w", 2);
  const int64_t height = whole(arguments, "h", 3);
  const auto first = [&](const std::string& name, int position, int64_t room) -> int64_t {
    if (!reads_an_image(arguments.get(name, position), arguments.scope())) return whole(arguments, name, position);
    const double place = std::rint(arguments.measured(name, position).value);
    if (place >= 0 && place <= static_cast<double>(room)) return static_cast<int64_t>(place);
    arguments.scope().fail();
    return 0;
  };
  return region(in, first("x", 0, in.width() - width), first("y", 1, in.height() - height), width, height, {})
      .stored(arguments.type_or(in.type()));
}

Image pad(const Arguments& arguments) {
  const Image& in = arguments.input();
  const double w = arguments.number_or("w", 0, 0);
  const double h = arguments.number_or("h", arguments.is_signal() ? 0 : w, 1);
  // What comes before the image, and the result's side.
  const auto along = [&](int axis, const char* low, const char* high, double both, int64_t side) {
    auto before = static_cast<int64_t>(arguments.number_or(low, both));
    const auto after = static_cast<int64_t>(arguments.number_or(high, both));
    if (arguments.find("size") == nullptr) return std::pair{before, before + side + after};
    const auto total = static_cast<int64_t>(arguments.list("size", Arguments::kByName).items.at(axis).value);
    if (arguments.find(low) == nullptr)
      before = arguments.find(high) == nullptr ? (total - side) / 2 : total - side - after;
    return std::pair{before, total};
  };
  const auto [left, width] = along(0, "left", "right", w, in.width());
  const auto [top, height] = along(1, "top", "bottom", h, in.height());
  const Shape shape = result_shape(arguments, width, height);
  if (word_or(arguments, "border", "constant") != "constant")
    return region(in, -left, -top, width, height, arguments.border()).stored(shape.type);
  const Constant value =
      arguments.find("value") == nullptr ? Constant{} : arguments.measured("value", Arguments::kByName);
  return generate(shape, [&, x0 = left, y0 = top](int64_t x, int64_t y, int c) {
    if (x >= x0 && x < x0 + in.width() && y >= y0 && y < y0 + in.height()) return in.at(x - x0, y - y0, c);
    return value.items.empty() ? value.value : value.items.at(c).value;
  });
}

// Not along z, which has no place among operators that work slice by slice.
Image join(const Arguments& arguments) {
  const Expression& given = arguments.get("images", 0);
  const std::string axis = arguments.word("axis", 1);
  Image all = arguments.input().stored(arguments.type_or(arguments.input().type()));
  for (const Expression& name : given.kind == Expression::Kind::kList ? given.operands : std::vector{given}) {
    const Image& next = *arguments.scope().find(name.text);
    const Shape shape{all.type(), all.width() + (axis == "x" ? next.width() : 0),
                      all.height() + (axis == "y" ? next.height() : 0),
                      all.channels() + (axis == "c" ? next.channels() : 0)};
    all = generate(shape, [&](int64_t x, int64_t y, int c) {
      if (x < all.width() && y < all.height() && c < all.channels()) return all.at(x, y, c);
      return next.at(x - (shape.width - next.width()), y - (shape.height - next.height()),
                     c - (shape.channels - next.channels()));
    });
  }
  return all;
}

Image flip(const Arguments& arguments) {
  const Image& in = arguments.input();
  const std::string direction = arguments.word("direction", 0);
  return generate(result_shape(arguments, in.width(), in.height()), [&](int64_t x, int64_t y, int c) {
    return in.at(direction == "vertical" ? x : in.width() - 1 - x, direction == "horizontal" ? y : in.height() - 1 - y,
                 c);
  });
}

Image transpose(const Arguments& arguments) {
  const Image& in = arguments.input();
  return generate(result_shape(arguments, in.height(), in.width()),
                  [&](int64_t x, int64_t y, int c) { return in.at(y, x, c); });
}

Image rotate90(const Arguments& arguments) {
  Image image = arguments.input();
  for (auto turns = (static_cast<int64_t>(arguments.number_or("turns", 1, 0)) % 4 + 4) % 4; turns > 0; --turns) {
    image = generate({image.type(), image.height(), image.width(), image.channels()},
                     [&](int64_t x, int64_t y, int c) { return image.at(image.width() - 1 - y, x, c); });
  }
  return image.stored(arguments.type_or(image.type()));
}

// On a scale where a pixel of the source is `source` long, one of the result is `result` long.
struct Lengths {
  int64_t source;
  int64_t result;

  // Each pixel of the source that lies under pixel `index` of the result, and by how much.
  [[nodiscard]] std::vector<std::pair<int64_t, double>> overlaps(int64_t index) const {
    std::vector<std::pair<int64_t, double>> all;
    for (int64_t i = index * result / source; i * source < (index + 1) * result; ++i)
      all.emplace_back(i, std::min((i + 1) * source, (index + 1) * result) - std::max(i * source, index * result));
    return all;
  }
};

Image area_sums(const Image& in, const Shape& shape, Lengths across, Lengths down, bool mean) {
  return generate(shape, [&](int64_t x, int64_t y, int c) {
    const auto columns = across.overlaps(x);
    const auto rows = down.overlaps(y);
    const double corner = in.at(columns[0].first, rows[0].first, c);
    bool flat = true;
    double total = 0;
    for (const auto& [column, width] : columns) {
      double sum = 0;
      for (const auto& [row, height] : rows) {
        sum += height * in.at(column, row, c);
        flat = flat && in.at(column, row, c) == corner;
      }
      total += width * sum;
    }
    if (!mean) return total;
    return flat && info(in.type()).bytes == 8 ? corner : total / static_cast<double>(across.result * down.result);
  });
}

Image bin(const Arguments& arguments) {
  const Image& in = arguments.input();
  const int64_t width = whole(arguments, "w", 0);
  const int64_t height =
      static_cast<int64_t>(arguments.number_or("h", arguments.is_signal() ? 1 : static_cast<double>(width), 1));
  const bool mean = word_or(arguments, "method", "mean") == "mean";
  const Type type = arguments.type_or(mean ? in.type() : sum_type(in.type()));
  arguments.require_exact_sums((mean ? 2 : 1) * width * height);
  const Shape shape{type, in.width() / width, in.height() / height, in.channels()};
  if (mean || is_float(in.type())) return area_sums(in, shape, {1, width}, {1, height}, mean);
  return arguments.stored_sums(area_sums(in, with_type(shape, Type::kF64), {1, width}, {1, height}, false), type);
}

struct Between {
  int64_t first;
  double weight;
};

// `sample` gives a pixel's value.
template <class Sample>
double interpolate(Type precision, bool cubic, Between x, Between y, const Sample& sample) {
  return in_precision(precision, [&]<class T>(T) -> double {
    const auto mix = [cubic](Between place, const auto& value) -> T {
      const auto t = static_cast<T>(place.weight);
      const auto b = static_cast<T>(value(place.first));
      const auto step = [&](int to) { return static_cast<T>(value(place.first + to)) - b; };
      if (t == 0 || !cubic) return t == 0 ? b : b + step(1) * t;
      const T s = 1 - t;
      const T k = t * s * T{-0.75};
      return b + (step(-1) * (k * s) + step(1) * ((s * T{1.25} - T{2.25}) * (s * s) + 1) + step(2) * (k * t));
    };
    return mix(y, [&](int64_t row) { return mix(x, [&](int64_t column) { return sample(column, row); }); });
  });
}

Image resized(const Arguments& arguments, const Shape& shape) {
  const Image& in = arguments.input();
  const std::string method = word_or(arguments, "method", "linear");
  if (method == "area") {
    const auto lengths = [](int64_t from, int64_t to) {
      return Lengths{to / std::gcd(from, to), from / std::gcd(from, to)};
    };
    return area_sums(in, shape, lengths(in.width(), shape.width), lengths(in.height(), shape.height), true);
  }
  if (method == "nearest") {
    return generate(shape, [&](int64_t x, int64_t y, int c) {
      return in.at((2 * x + 1) * in.width() / (2 * shape.width), (2 * y + 1) * in.height() / (2 * shape.height), c);
    });
  }
  const bool cubic = method == "cubic";
  const auto between = [cubic](int64_t index, int64_t from, int64_t to) {
    const auto [first, rest] = std::div((2 * index + 1) * from - to, 2 * to);
    if (!cubic && (rest < 0 || first == from - 1)) return Between{first, 0};
    if (rest < 0) return Between{-1, static_cast<double>(rest + 2 * to) / static_cast<double>(2 * to)};
    return Between{first, static_cast<double>(rest) / static_cast<double>(2 * to)};
  };
  const Type precision = arguments.precision();
  return generate(shape, [&](int64_t x, int64_t y, int c) {
    return interpolate(precision, cubic, between(x, in.width(), shape.width), between(y, in.height(), shape.height),
                       [&](int64_t column, int64_t row) {
                         return in.at(std::clamp<int64_t>(column, 0, in.width() - 1),
                                      std::clamp<int64_t>(row, 0, in.height() - 1), c);
                       });
  });
}

Image resize(const Arguments& arguments) {
  const Image& in = arguments.input();
  const auto side = [&](const char* name, int position, int64_t from) {
    if (arguments.find("scale") == nullptr) return whole(arguments, name, position);
    return static_cast<int64_t>(std::rint(static_cast<double>(from) * arguments.number("scale", Arguments::kByName)));
  };
  return resized(arguments, result_shape(arguments, side("w", 0, in.width()),
                                         arguments.is_signal() ? 1 : side("h", 1, in.height())));
}

Image letterbox(const Arguments& arguments) {
  const Image& in = arguments.input();
  const Shape shape = result_shape(arguments, whole(arguments, "w", 0), whole(arguments, "h", 1));
  const auto scaled = [](int64_t side, int64_t to, int64_t from) {
    return std::max<int64_t>(std::llrint(static_cast<double>(side * to) / static_cast<double>(from)), 1);
  };
  const bool is_wide = in.width() * shape.height > in.height() * shape.width;
  const Image inner = resized(
      arguments, is_wide ? result_shape(arguments, shape.width, scaled(in.height(), shape.width, in.width()))
                         : result_shape(arguments, scaled(in.width(), shape.height, in.height()), shape.height));
  const std::vector<double> values =
      arguments.find("value") != nullptr ? arguments.entries("value", Arguments::kByName) : std::vector{0.0};
  return generate(shape, [&](int64_t x, int64_t y, int c) {
    x -= (shape.width - inner.width()) / 2;
    y -= (shape.height - inner.height()) / 2;
    return x >= 0 && x < inner.width() && y >= 0 && y < inner.height() ? inner.at(x, y, c)
                                                                       : values.at(c % values.size());
  });
}

// A position that has the same value as `position`, and is near enough for `region` to walk back from.
int64_t nearby(int64_t position, int64_t side, Border::Mode mode) {
  if (mode == Border::Mode::kClamp || mode == Border::Mode::kConstant) return position;
  return position % (mode == Border::Mode::kMirror ? std::max<int64_t>(2 * side - 2, 1) : 2 * side);
}

// `position(x, y, axis)` is where a pixel of the result comes from.
template <class Position>
Image warp(const Arguments& arguments, int64_t width, int64_t height, const Position& position, const Border& border) {
  const Image& in = arguments.input();
  const Type precision = arguments.precision();
  const std::string method = word_or(arguments, "method", "linear");
  const bool linear = method != "nearest";
  const auto between = [&](double place) {
    place = std::isnan(place) ? -2.1e9 : std::clamp(place, -2.1e9, 2.1e9);
    if (!linear || precision == Type::kF32) place = std::rint(place * 0x1p20) * 0x1p-20;
    const double first = std::floor(place);
    return Between{static_cast<int64_t>(first) + (!linear && place >= first + 0.5 ? 1 : 0), place - first};
  };
  return generate(result_shape(arguments, width, height), [&](int64_t x, int64_t y, int c) {
    const Between across = between(position(x, y, 0));
    const Between down = between(position(x, y, 1));
    const Image round = region(in, nearby(across.first, in.width(), border.mode) - 1,
                               nearby(down.first, in.height(), border.mode) - 1, 4, 4, border);
    if (!linear) return round.at(1, 1, c);
    return interpolate(precision, method == "cubic", {1, across.weight}, {1, down.weight},
                       [&](int64_t column, int64_t row) { return round.at(column, row, c); });
  });
}

// At the size that size= gives.
template <class Position>
Image warp_to_size(const Arguments& arguments, const Position& position, const Border& border) {
  const auto side = [&](int axis, int64_t own) {
    if (arguments.find("size") == nullptr) return own;
    return static_cast<int64_t>(arguments.list("size", Arguments::kByName).items.at(axis).value);
  };
  return warp(arguments, side(0, arguments.input().width()), side(1, arguments.input().height()), position, border);
}

double row_times(const std::vector<double>& m, size_t row, int64_t x, int64_t y) {
  return m.at(3 * row) * static_cast<double>(x) + (m.at(3 * row + 1) * static_cast<double>(y) + m.at(3 * row + 2));
}

Image affine(const Arguments& arguments) {
  std::vector<double> m = arguments.entries("matrix", 0);
  if (word_or(arguments, "direction", "backward") == "forward") {
    const auto [a, b, c, d, e, f] = std::array{m[0], m[1], m[2], m[3], m[4], m[5]};
    const double k = a * e - b * d;
    m = {e / k, -b / k, -(e / k * c + -b / k * f), -d / k, a / k, -(-d / k * c + a / k * f)};
  }
  if (!std::ranges::all_of(m, [](double entry) { return std::isfinite(entry); })) arguments.scope().fail();
  return warp_to_size(
      arguments, [&](int64_t x, int64_t y, size_t axis) { return row_times(m, axis, x, y); }, arguments.border());
}

std::vector<double> adjugate(const std::vector<double>& m) {
  const auto [a, b, c, d, e, f, g, h, i] = std::array{m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8]};
  return {e * i - f * h, c * h - b * i, b * f - c * e, f * g - d * i, a * i - c * g,
          c * d - a * f, d * h - e * g, b * g - a * h, a * e - b * d};
}

// Its matrix must not be singular.
Image perspective(const Arguments& arguments) {
  std::vector<double> m = arguments.entries("matrix", 0);
  if (word_or(arguments, "direction", "backward") == "forward") m = adjugate(m);
  const auto position = [&](int64_t x, int64_t y, size_t axis) {
    return store(row_times(m, axis, x, y) / row_times(m, 2, x, y), arguments.precision());
  };
  return warp_to_size(arguments, position, arguments.border());
}

Image undistort(const Arguments& arguments) {
  const std::vector<double> camera = arguments.entries("camera", 0);
  const std::vector<double> rays =
      adjugate(arguments.find("new_camera") != nullptr ? arguments.entries("new_camera", Arguments::kByName) : camera);
  std::array<double, 12> given{};
  std::ranges::copy(arguments.entries("coefficients", 1), given.begin());
  const auto position = [&](int64_t column, int64_t row, size_t axis) {
    const auto [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4] = given;
    const double x = row_times(rays, 0, column, row) / row_times(rays, 2, column, row);
    const double y = row_times(rays, 1, column, row) / row_times(rays, 2, column, row);
    const double r = x * x + y * y;
    const double k = (1 + ((k3 * r + k2) * r + k1) * r) / (1 + ((k6 * r + k5) * r + k4) * r);
    const double bent = axis == 0 ? x * k + p1 * (2 * x * y) + p2 * (r + 2 * x * x) + (s2 * r + s1) * r
                                  : y * k + p2 * (2 * x * y) + p1 * (r + 2 * y * y) + (s4 * r + s3) * r;
    return store(camera.at(4 * axis) * bent + camera.at(3 * axis + 2), arguments.precision());
  };
  return warp_to_size(arguments, position,
                      arguments.find("border") != nullptr ? arguments.border() : Border{Border::Mode::kConstant});
}

Image remap(const Arguments& arguments) {
  const Image& xs = arguments.image("xs", 0);
  const Image* ys = arguments.find("ys", 1) == nullptr ? nullptr : &arguments.image("ys", 1);
  return warp(
      arguments, xs.width(), xs.height(),
      [&](int64_t x, int64_t y, int axis) { return ys != nullptr && axis == 1 ? ys->at(x, y, 0) : xs.at(x, y, axis); },
      arguments.border());
}

}  // namespace

Operators geometry_operators() {
  return {{"crop", crop},
          {"flip", flip},
          {"transpose", transpose},
          {"rotate90", rotate90},
          {"bin", bin},
          {"resize", resize},
          {"affine", affine},
          {"remap", remap},
          {"pad", pad},
          {"join", join},
          {"letterbox", letterbox},
          {"perspective", perspective},
          {"undistort", undistort}};
}

}  // namespace dwell::reference
