#include "reference/arguments.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace dwell::reference {
namespace {

// With the sample of each 1x1 image in its place.
Expression with_samples(const Expression& expression, const Scope& scope) {
  const bool picks = expression.kind == Expression::Kind::kChannel;
  const Expression& word = picks ? expression.operands.at(0) : expression;
  if (const Image* image = word.kind == Expression::Kind::kWord ? scope.find(word.text) : nullptr)
    return {Expression::Kind::kNumber,
            "",
            {},
            image->at(0, 0, picks ? static_cast<int>(expression.operands.at(1).number) : 0)};
  Expression result = expression;
  for (Expression& operand : result.operands) operand = with_samples(operand, scope);
  return result;
}

}  // namespace

Type precision_of(std::initializer_list<Type> types) {
  for (const Type type : types) {
    if (type == Type::kI32 || type == Type::kU32 || type == Type::kI64 || type == Type::kF64) return Type::kF64;
  }
  return Type::kF32;
}

const Expression* Arguments::find(const std::string& name, int position) const {
  int index = 0;
  for (const Argument& argument : stage_->arguments) {
    if (argument.name.empty() ? index == position : argument.name == name) return &argument.value;
    ++index;
  }
  return nullptr;
}

const Expression& Arguments::get(const std::string& name, int position) const {
  const Expression* found = find(name, position);
  if (found == nullptr) throw std::invalid_argument("reference: " + stage_->word + " needs " + name);
  return *found;
}

double Arguments::number(const std::string& name, int position) const {
  return constant(get(name, position), *scope_).value;
}

double Arguments::number_or(const std::string& name, double fallback, int position) const {
  return find(name, position) == nullptr ? fallback : number(name, position);
}

std::string Arguments::word(const std::string& name, int position) const {
  return lower_case(get(name, position).text);
}

Constant Arguments::list(const std::string& name, int position) const {
  const Expression& given = get(name, position);
  const Volume* buffer = given.kind == Expression::Kind::kWord ? scope_->find_volume(given.text) : nullptr;
  if (buffer == nullptr) return constant(given, *scope_);
  Constant rows;
  for (const Image& slice : name == "kernel" || name == "psf" ? buffer->slices : std::vector{buffer->at(z())}) {
    for (int64_t y = 0; y < slice.height(); ++y) {
      Constant& row = rows.items.emplace_back();
      for (int64_t x = 0; x < slice.width(); ++x) row.items.push_back({slice.at(x, y, 0), false, {}});
    }
  }
  return rows;
}

Constant Arguments::measured(const std::string& name, int position) const {
  return constant(with_samples(get(name, position), *scope_), *scope_);
}

std::vector<double> Arguments::entries(const std::string& name, int position) const {
  const bool is_written_out = get(name, position).kind != Expression::Kind::kWord;
  std::vector<double> all;
  for (const Constant& entry : flatten(is_written_out ? measured(name, position) : list(name, position)))
    all.push_back(entry.value);
  return all;
}

Slices Arguments::slices(const std::string& word) const {
  const Volume* volume = scope_->find_volume(word);
  return {scope_->find_volume("v")->depth(), [volume](int64_t z) { return volume->at(z); }};
}

Type Arguments::type_or(Type fallback) const { return find("type") == nullptr ? fallback : type_named(word("type")); }

Image Arguments::stored_sums(Image sums, Type type) const {
  for (double& sum : sums.samples()) {
    if (find("type") != nullptr || is_float(type) || store(sum, type) == sum) continue;
    scope_->fail();
    sum = 0;
  }
  return sums.stored(type);
}

void Arguments::require_exact_sums(int64_t terms) const {
  const auto too_large = [&](double v) { return std::fabs(v) > std::floor(0x1p53 / static_cast<double>(terms)); };
  if (input().type() == Type::kI64 && std::ranges::any_of(input().samples(), too_large)) scope_->fail();
}

Border Arguments::border(Type type, Type precision) const {
  static const std::map<std::string, Border::Mode> kModes = {{"clamp", Border::Mode::kClamp},
                                                             {"mirror", Border::Mode::kMirror},
                                                             {"symmetric", Border::Mode::kSymmetric},
                                                             {"wrap", Border::Mode::kWrap},
                                                             {"constant", Border::Mode::kConstant}};
  if (find("border") == nullptr) return {};
  return {kModes.at(word("border")), store(store(number_or("value", 0), precision), type)};
}

Window Arguments::window(int64_t width, int64_t height, int64_t depth) const {
  const std::vector<Constant> given =
      find("anchor") == nullptr ? std::vector<Constant>{} : list("anchor", kByName).items;
  const auto anchor = [&](size_t axis, int64_t side) {
    return axis < given.size() ? static_cast<int64_t>(given[axis].value) : side / 2;
  };
  return {width, height, anchor(0, width), anchor(1, height), depth, anchor(2, depth)};
}

Window Arguments::rectangle() const {
  const double width = number("w", 0);
  return window(static_cast<int64_t>(width), static_cast<int64_t>(number_or("h", is_signal() ? 1 : width, 1)),
                static_cast<int64_t>(number_or("z", 1)));
}

}  // namespace dwell::reference
