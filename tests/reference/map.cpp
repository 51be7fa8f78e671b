// `map`, worked out a whole channel at a time.
#include <algorithm>
#include <array>
#include <stdexcept>

#include "reference/arithmetic.h"
#include "reference/operators.h"

namespace dwell::reference {
namespace {

using Kind = Expression::Kind;

// The image that an expression such as `v` or `@dark(1, 0)` reads; null for any other expression.
const Image* operand_of(const Expression& expression, const Arguments& arguments) {
  if (expression.kind != Kind::kWord) return nullptr;
  return expression.text == "v" ? &arguments.input() : arguments.scope().find(expression.text);
}

bool is_constant(const Expression& expression, const Arguments& arguments) {
  const bool is_position = expression.kind == Kind::kWord && expression.operands.empty();
  if (is_position || operand_of(expression, arguments) != nullptr) return false;
  return std::ranges::all_of(expression.operands, [&](const Expression& e) { return is_constant(e, arguments); });
}

Type precision_in(const Expression& expression, const Arguments& arguments) {
  const Image* image = operand_of(expression, arguments);
  Type precision = precision_of({image == nullptr ? arguments.precision() : image->type(), arguments.precision()});
  for (const Expression& e : expression.operands) precision = precision_of({precision, precision_in(e, arguments)});
  return precision;
}

// 0 where there is no image and no list.
int channels_in(const Expression& expression, const Arguments& arguments) {
  if (expression.kind == Kind::kChannel) return 1;
  if (expression.kind == Kind::kList) return static_cast<int>(expression.operands.size());
  if (const Image* image = operand_of(expression, arguments)) return image->channels();
  int channels = 0;
  for (const Expression& e : expression.operands) channels = std::max(channels, channels_in(e, arguments));
  return channels;
}

template <class T>
class Evaluator {
 public:
  // Under a bit operator T is double, whatever the stage's own precision is.
  explicit Evaluator(const Arguments& arguments, Type own = kPrecision)
      : arguments_(&arguments),
        own_(own),
        shape_{kPrecision, arguments.input().width(), arguments.input().height(), 1} {}

  // Channel `c` of the expression, as a one-channel image.
  [[nodiscard]] Image plane(const Expression& expression, int c) const {
    if (is_constant(expression, *arguments_)) {
      const std::vector<Constant> numbers = flatten(constant(expression, arguments_->scope()));
      return Image(shape_, store(numbers.at(numbers.size() == 1 ? 0 : c).value, kPrecision));
    }
    if (expression.kind == Kind::kList) {
      const int k = expression.operands.size() == 1 ? 0 : c;
      return plane(expression.operands.at(k), k);
    }
    if (expression.kind == Kind::kChannel) {
      return plane(expression.operands.at(0), static_cast<int>(whole(expression.operands.at(1))));
    }
    if (const Image* image = operand_of(expression, *arguments_)) {
      if (expression.operands.size() < 3) return neighbours(*image, expression.operands, c);
      const Image slice = slice_at(arguments_->slices(expression.text), arguments_->z() + whole(expression.operands[2]),
                                   arguments_->border(image->type(), own_));
      return neighbours(slice, expression.operands, c);
    }
    const bool on_bits =
        std::string_view(" & | ^ ~ << >> ").find(" " + expression.text + " ") != std::string_view::npos;
    if (on_bits && kPrecision == Type::kF32)
      return Evaluator<double>(*arguments_, own_).plane(expression, c).stored(own_);
    return expression.operands.empty() ? position(expression.text, c) : call(expression, c);
  }

 private:
  static constexpr Type kPrecision = sizeof(T) == sizeof(float) ? Type::kF32 : Type::kF64;

  [[nodiscard]] int64_t whole(const Expression& expression) const {
    return static_cast<int64_t>(constant(expression, arguments_->scope()).value);
  }

  [[nodiscard]] Image neighbours(const Image& image, const std::vector<Expression>& offsets, int c) const {
    if (c >= image.channels() && image.channels() != 1) throw std::invalid_argument("reference: no such channel");
    if ((image.width() != shape_.width && image.width() != 1) ||
        (image.height() != shape_.height && image.height() != 1)) {
      throw std::invalid_argument("reference: an operand has the wrong size");
    }
    Image full = generate(shape_, [&](int64_t x, int64_t y, int) {
      return image.at(x % image.width(), y % image.height(), image.channels() == 1 ? 0 : c);
    });
    if (offsets.empty()) return full;
    return region(full, whole(offsets.at(0)), whole(offsets.at(1)), shape_.width, shape_.height,
                  arguments_->border(image.type(), own_));
  }

  [[nodiscard]] Image position(const std::string& word, int c) const {
    if (word == "x") return generate(shape_, [](int64_t x, int64_t, int) { return static_cast<double>(x); });
    if (word == "y") return generate(shape_, [](int64_t, int64_t y, int) { return static_cast<double>(y); });
    if (word == "z") return Image(shape_, static_cast<double>(arguments_->z()));
    if (word == "depth") return Image(shape_, static_cast<double>(arguments_->slices().depth));
    if (word == "c") return Image(shape_, c);
    if (word == "width") return Image(shape_, static_cast<double>(shape_.width));
    if (word == "height") return Image(shape_, static_cast<double>(shape_.height));
    throw std::invalid_argument("reference: no name " + word);
  }

  [[nodiscard]] Image call(const Expression& expression, int c) const {
    const Function<T> function = function_named<T>(lower_case(expression.text));
    if (function == nullptr) throw std::invalid_argument("reference: no function " + expression.text);
    std::vector<Image> operands;
    operands.reserve(expression.operands.size());
    for (const Expression& operand : expression.operands) operands.push_back(plane(operand, c));
    return generate(shape_, [&](int64_t x, int64_t y, int) {
      const auto operand = [&](size_t i) { return static_cast<T>(i < operands.size() ? operands[i].at(x, y, 0) : 0); };
      return function(operand(0), operand(1), operand(2));
    });
  }

  const Arguments* arguments_;
  Type own_;
  Shape shape_;
};

Image evaluated(const Expression& expression, const Arguments& arguments, std::optional<Type> otherwise) {
  const Type precision = precision_in(expression, arguments);
  Shape shape = with_type(arguments.input().shape(), arguments.type_or(otherwise.value_or(precision)));
  if (const int channels = channels_in(expression, arguments); channels != 0) shape.channels = channels;
  std::vector<Image> planes;
  planes.reserve(shape.channels);
  for (int c = 0; c < shape.channels; ++c) {
    planes.push_back(in_precision(precision, [&]<class T>(T) { return Evaluator<T>(arguments).plane(expression, c); }));
  }
  return generate(shape, [&](int64_t x, int64_t y, int c) { return planes[c].at(x, y, 0); });
}

}  // namespace

Image map_expression(const Arguments& arguments) {
  return evaluated(arguments.get("expression", 0), arguments, std::nullopt);
}

Image map_as(const std::string& type, const Expression& expression, const Arguments& arguments) {
  const Stage map{"map", {{"", expression}, {"type", {Expression::Kind::kWord, type, {}}}}, {}};
  return map_expression(Arguments(map, arguments.input(), arguments.scope()));
}

Image threshold(const Arguments& arguments) {
  using enum Expression::Kind;
  const Expression above{kSymbol, ">", {{kWord, "v", {}}, arguments.get("t", 0)}};
  return evaluated({kSymbol, "*", {above, {kNumber, "", {}, 255}}}, arguments, Type::kU8);
}

}  // namespace dwell::reference
