#include "ops/scope.h"

#include <algorithm>

#include "base/text.h"

namespace dwell::ops {
namespace {

constexpr size_t kMaxNames = 1024;  // they are searched in turn
constexpr int kMaxTerms = 400'000;

int index_in(std::vector<std::string>& names, std::string_view name, const lang::Position& at) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  if (names.size() == kMaxNames) lang::fail_at(at, "more than {} names of this kind", kMaxNames);
  names.emplace_back(name);
  return static_cast<int>(names.size()) - 1;
}

void refuse_clash(const std::vector<std::string>& others, std::string_view name, const lang::Position& at) {
  if (std::find(others.begin(), others.end(), name) == others.end()) return;
  lang::fail_at(at, "'{}' is both an output and an @input, so binding it would be ambiguous; rename one", name);
}

bool is_reserved(std::string_view name) {
  const std::string lower = lower_case(name);
  return name == "v" || name == "x" || name == "y" || name == "c" || name == "width" || name == "height" ||
         lower == "input" || lower == "output" || lower == "repeat";
}

}  // namespace

void require_free_name(std::string_view name, const lang::Position& at) {
  if (is_reserved(name)) lang::fail_at(at, "'{}' is reserved; choose another name", name);
}

int Scope::value(std::string_view name, const lang::Position& at) { return index_in(names_.values, name, at); }

int Scope::kernel(std::string_view name, const lang::Position& at) { return index_in(names_.kernels, name, at); }

ImageRef Scope::input(std::string_view name, const lang::Position& at, bool size_matters) {
  refuse_clash(names_.outputs, name, at);
  const int index = index_in(names_.inputs, name, at);
  names_.size_matters.resize(names_.inputs.size());
  if (size_matters) names_.size_matters[index] = true;
  return {ImageRef::Kind::kGraph, index + 1};
}

void Scope::add_output(std::string_view name, const lang::Position& at) {
  refuse_clash(names_.inputs, name, at);
  index_in(names_.outputs, name, at);
}

void Scope::add_slider(int value) { index_in(names_.sliders, names_.values[value], {}); }

void Scope::check_when_set(const Number& checked) {
  if (const std::optional<int> index = checked.sole_value()) value_checks_.emplace(*index, checked);
}

void Scope::count_terms(double count, const lang::Position& at) {
  terms_ += count;
  if (terms_ <= kMaxTerms) return;
  lang::fail_at(at,
                "with arithmetic on lists and Gaussian taps written out, the arguments have more than {} numbers and "
                "operations; bind large tables as @buffers, or use repeat",
                kMaxTerms);
}

std::optional<ImageRef> Scope::find(std::string_view name, const lang::Position& at) {
  if (lower_case(name) == "input") name = "input";
  if (name == "input" && at.within == nullptr) return ImageRef{ImageRef::Kind::kGraph, 0};
  for (Definition& definition : visible_) {
    if (definition.name != name || definition.at.within != at.within) continue;
    definition.used = true;
    return ImageRef{ImageRef::Kind::kNamed, definition.index};
  }
  return std::nullopt;
}

ImageRef Scope::define(std::string_view name, const lang::Position& at, bool used) {
  require_free_name(name, at);
  if (find(name, at)) lang::fail_at(at, "'{}' is already defined, and a name is defined once; choose another", name);
  if (visible_.size() >= kMaxNames) lang::fail_at(at, "more than {} names", kMaxNames);
  visible_.push_back({name, at, defined_, used});
  return {ImageRef::Kind::kNamed, defined_++};
}

ImageRef Scope::define_input(const lang::Position& at) {
  visible_.push_back({"input", at, defined_, true});
  return {ImageRef::Kind::kNamed, defined_++};
}

void Scope::close(size_t mark) {
  for (size_t i = mark; i < visible_.size(); ++i) {
    if (visible_[i].used) continue;
    lang::fail_at(visible_[i].at, "'{}' is never used; use it, remove it, or make it an output", visible_[i].name);
  }
  visible_.resize(mark);
}

std::vector<std::string> Scope::visible_names(const lang::Position& at) const {
  std::vector<std::string> names{"input"};
  for (const Definition& definition : visible_) {
    if (definition.at.within == at.within) names.emplace_back(definition.name);
  }
  return names;
}

}  // namespace dwell::ops
