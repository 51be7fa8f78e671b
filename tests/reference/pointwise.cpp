// Operators that look at one sample.
#include <algorithm>
#include <cmath>

#include "base/portable_math.h"
#include "reference/operators.h"

namespace dwell::reference {
namespace {

// Applies a generic `function` to each sample in `precision`, and stores its results to `type`.
template <class Function>
Image each_sample(const Image& input, Type precision, Type type, const Function& function) {
  return in_precision(precision, [&]<class T>(T) {
    return generate(with_type(input.shape(), type),
                    [&](int64_t x, int64_t y, int c) { return function(static_cast<T>(input.at(x, y, c))); });
  });
}

struct Table {
  Image entries;
  bool fits;  // every entry is certain to lie in the range of the input's type
};

Table table_of(const Arguments& arguments) {
  const TypeInfo& range = info(arguments.input().type());
  if (const Image* buffer = arguments.scope().find(arguments.get("table", 0).text)) {
    return {*buffer, info(buffer->type()).lowest >= range.lowest && info(buffer->type()).highest <= range.highest};
  }
  const Constant list = arguments.list("table", 0);
  std::vector<double> entries;
  bool fits = true;
  for (const Constant& entry : flatten(list)) {
    entries.push_back(entry.value);
    fits = fits && entry.literal && entry.value >= range.lowest && entry.value <= range.highest;
  }
  const auto channels = static_cast<int>(entries.size() / list.items.size());
  return {Image({Type::kF64, std::ssize(list.items), 1, channels}, entries), fits};
}

}  // namespace

Image identity(const Arguments& arguments) { return arguments.input(); }

Image convert(const Arguments& arguments) {
  using enum Expression::Kind;
  const auto given = [&](const std::string& name, double fallback) {
    return arguments.find(name) != nullptr ? *arguments.find(name) : Expression{kNumber, "", {}, fallback};
  };
  if (reads_an_image({kList, "", {given("scale", 1), given("offset", 0)}}, arguments.scope())) {
    const Expression scaled{kSymbol, "*", {{kWord, "v", {}}, given("scale", 1)}};
    return map_as(arguments.word("type", 0), {kSymbol, "+", {scaled, given("offset", 0)}}, arguments);
  }
  const Type type = type_named(arguments.word("type", 0));
  const double scale = arguments.number_or("scale", 1);
  const double offset = arguments.number_or("offset", 0);
  return each_sample(arguments.input(), precision_of({arguments.input().type(), type}), type,
                     [&]<class T>(T v) { return v * static_cast<T>(scale) + static_cast<T>(offset); });
}

Image gamma_curve(const Arguments& arguments) {
  const Type type = arguments.input().type();
  const double exponent = 1 / arguments.number("g", 0);
  const double white = arguments.number_or("white", type == Type::kU8 ? 255 : 1);
  const Type precision = !is_float(type) && info(type).bytes <= 2 ? Type::kF64 : arguments.precision();
  return each_sample(arguments.input(), precision, arguments.type_or(type), [&]<class T>(T v) {
    return static_cast<T>(white) * math::pow(std::fmax(v, T{0}) / static_cast<T>(white), static_cast<T>(exponent));
  });
}

Image lut(const Arguments& arguments) {
  const Image& input = arguments.input();
  const Table table = table_of(arguments);
  const Image entries = table.entries.stored(arguments.precision());
  const Type type = arguments.type_or(table.fits || is_float(input.type()) ? input.type() : arguments.precision());
  return generate(with_type(input.shape(), type), [&](int64_t x, int64_t y, int c) {
    const auto index = static_cast<int64_t>(store(input.at(x, y, c), Type::kI32));
    return entries.at(std::clamp<int64_t>(index, 0, entries.width() - 1), 0, entries.channels() == 1 ? 0 : c);
  });
}

}  // namespace dwell::reference
