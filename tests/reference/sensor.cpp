// What turns a camera's bytes into a picture.
#include <algorithm>
#include <array>
#include <cmath>

#include "reference/operators.h"

namespace dwell::reference {
namespace {

Image unpack(const Arguments& arguments) {
  const Image& input = arguments.input();
  const std::string format = arguments.word("format", 0);
  const int bits = format.find("10") != std::string::npos ? 10 : 12;
  const bool stream = format.ends_with("p");
  const bool mipi = format.starts_with("raw");
  const Shape shape{arguments.type_or(Type::kU16), input.width() * 8 / (stream || mipi ? bits : 12), input.height(), 1};
  return generate(shape, [&](int64_t x, int64_t y, int) {
    const auto byte = [&](int64_t place) { return static_cast<int>(input.at(place, y, 0)); };
    if (const int group = 8 / (bits - 8); mipi) {
      const int64_t first = x / group * (group + 1);
      return byte(first + x % group) << (bits - 8) |
             (byte(first + group) >> x % group * (bits - 8)) % (1 << (bits - 8));
    }
    if (!stream)
      return byte(x / 2 * 3 + x % 2 * 2) << (bits - 8) | (byte(x / 2 * 3 + 1) >> x % 2 * 4) % (1 << (bits - 8));
    int pixel = 0;
    for (int bit = 0; bit < bits; ++bit) pixel |= (byte((x * bits + bit) / 8) >> (x * bits + bit) % 8 & 1) << bit;
    return pixel;
  });
}

// By way of its definition in the language.
Image flat_field(const Arguments& arguments) {
  Scope scope = arguments.scope();
  const auto mean = [&](const Expression& operand, const std::string& name) {
    const Image* image = operand.kind == Expression::Kind::kWord ? scope.find(operand.text) : nullptr;
    if (image == nullptr) return operand;
    scope.define(name, measure_operators().at("mean")(Arguments({"mean", {}, {}}, *image, scope)));
    return Expression{Expression::Kind::kWord, name, {}};
  };
  const auto of = [](const char* symbol, std::vector<Expression> operands) {
    return Expression{Expression::Kind::kSymbol, symbol, std::move(operands)};
  };
  const Expression& dark = arguments.get("dark", 0);
  const Expression& flat = arguments.get("flat", 1);
  const Expression* given = arguments.find("scale");
  const Expression scale = given != nullptr ? *given : of("-", {mean(flat, "flat mean"), mean(dark, "dark mean")});
  const Expression light = of("-", {flat, dark});
  const Expression ratio = of("/", {of("-", {{Expression::Kind::kWord, "v", {}}, dark}), light});
  Stage map{"map", {{"", of("?", {of(">", {light, {}}), of("*", {ratio, scale}), {}})}}, {}};
  if (const Expression* type = arguments.find("type")) map.arguments.push_back({"type", *type});
  return map_expression(Arguments(map, arguments.input(), scope));
}

Image hot_pixels(const Arguments& arguments) {
  const Image& input = arguments.input();
  const auto step = static_cast<int64_t>(arguments.number_or("step", 1));
  const std::string kind = arguments.word_or("kind", "hot");
  const Image source = extended(input, {2 * step + 1, 2 * step + 1, step, step}, {Border::Mode::kMirror});
  return in_precision(arguments.precision(), [&]<class T>(T) {
    const auto limit = static_cast<T>(arguments.number("t", 0));
    return generate(with_type(input.shape(), arguments.type_or(input.type())), [&](int64_t x, int64_t y, int c) {
      std::array<T, 9> window{};
      for (int i = 0; i < 9; ++i) {
        const double sample = source.at(x + i % 3 * step, y + i / 3 * step, c);
        window.at(i) = static_cast<T>(std::isnan(sample) ? INFINITY : sample);
      }
      std::ranges::sort(window);
      const auto v = static_cast<T>(input.at(x, y, c));
      return (kind != "cold" && v - window[4] > limit) || (kind != "hot" && window[4] - v > limit) ? window[4] : v;
    });
  });
}

Image reorder(const Arguments& arguments) {
  const Image& input = arguments.input();
  const Expression& order = arguments.get("order", 0);
  std::vector<int> sources;  // -1 for opaque
  if (order.kind == Expression::Kind::kWord) {
    const std::string have = std::array{"y", "ya", "rgb", "rgba"}.at(input.channels() - 1);
    for (const char letter : arguments.word("order", 0)) {
      const size_t place = have.find(letter);
      sources.push_back(place != std::string::npos ? static_cast<int>(place) : (letter == 'a' ? -1 : 0));
    }
  } else {
    for (const Constant& item : arguments.list("order", 0).items) sources.push_back(static_cast<int>(item.value));
  }
  const Type scale = is_float(arguments.type_or(input.type())) ? input.type() : arguments.type_or(input.type());
  const double opaque = is_float(scale) ? 1 : info(scale).highest;
  return generate({arguments.type_or(input.type()), input.width(), input.height(), static_cast<int>(sources.size())},
                  [&](int64_t x, int64_t y, int c) { return sources[c] < 0 ? opaque : input.at(x, y, sources[c]); });
}

}  // namespace

Image malvar(const Arguments& arguments) {
  const Image& input = arguments.input();
  const std::string pattern = arguments.word("pattern", 0);
  const Image source = extended(input, {5, 5, 2, 2}, {Border::Mode::kMirror});
  return in_precision(arguments.precision(), [&]<class T>(T) {
    return generate(
        {arguments.type_or(input.type()), input.width(), input.height(), 3}, [&](int64_t x, int64_t y, int c) {
          const auto has = [&](int dx, int dy) { return pattern.at(((y + dy) & 1) * 2 + ((x + dx) & 1)) == "rgb"[c]; };
          const auto v = [&](int dx, int dy) { return static_cast<T>(source.at(x + 2 + dx, y + 2 + dy, 0)); };
          if (has(0, 0)) return v(0, 0);
          std::array<T, 6> weights{6, 0, 0, 2, -1.5, -1.5};
          if (has(1, 0)) weights = {5, 4, 0, -1, -1, 0.5};
          if (has(0, 1)) weights = {5, 0, 4, -1, 0.5, -1};
          if (has(1, 0) && has(0, 1)) weights = {4, 2, 2, 0, -1, -1};
          const std::array sums{v(0, 0),
                                v(-1, 0) + v(1, 0),
                                v(0, -1) + v(0, 1),
                                (v(-1, -1) + v(1, -1)) + (v(-1, 1) + v(1, 1)),
                                v(-2, 0) + v(2, 0),
                                v(0, -2) + v(0, 2)};
          T sum = sums[0] * (weights[0] / 8);
          for (size_t i = 1; i < sums.size(); ++i)
            sum = weights.at(i) == 0 ? sum : std::fma(sums.at(i), weights.at(i) / 8, sum);
          return sum;
        });
  });
}

Operators sensor_operators() {
  return {{"unpack", unpack}, {"flat_field", flat_field}, {"hot_pixels", hot_pixels}, {"reorder", reorder}};
}

}  // namespace dwell::reference
