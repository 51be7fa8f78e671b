// One stage's input and arguments, as an operator reads them.
#pragma once

#include <optional>
#include <string>

#include "reference/expression.h"
#include "reference/window.h"

namespace dwell::reference {

// f64 when any of `types` is i32, u32 or f64, else f32.
Type precision_of(std::initializer_list<Type> types);

// Calls function(T{}), where T is float or double as `precision` says.
template <class Function>
auto in_precision(Type precision, const Function& function) {
  return precision == Type::kF32 ? function(float{}) : function(double{});
}

class Arguments {
 public:
  static constexpr int kByName = -1;

  // All three must outlive this object.
  Arguments(const Stage& stage, const Image& input, const Scope& scope)
      : stage_(&stage), input_(&input), scope_(&scope) {}

  [[nodiscard]] const Image& input() const { return *input_; }
  [[nodiscard]] const Scope& scope() const { return *scope_; }

  // All the slices of the stage's input, or of another image that a word stands for.
  [[nodiscard]] Slices slices(const std::string& word = "v") const;
  [[nodiscard]] int64_t z() const { return scope_->z(); }
  [[nodiscard]] bool is_signal() const { return scope_->find_volume("v")->is_signal; }

  // The stage's inputs in all frames so far, this one last.
  [[nodiscard]] const std::vector<Image>& frames() const {
    if (frames_ == nullptr) frames_ = &scope_->remember(*stage_, *input_);
    return *frames_;
  }

  // The image that an argument names.
  [[nodiscard]] const Image& image(const std::string& name, int position) const {
    const std::string& word = get(name, position).text;
    return word == "v" ? *input_ : *scope_->find(word);
  }

  // Null when the argument is not given.
  [[nodiscard]] const Expression* find(const std::string& name, int position = kByName) const;
  [[nodiscard]] const Expression& get(const std::string& name, int position = kByName) const;

  [[nodiscard]] double number(const std::string& name, int position) const;
  [[nodiscard]] double number_or(const std::string& name, double fallback, int position = kByName) const;
  [[nodiscard]] std::string word(const std::string& name, int position = kByName) const;
  [[nodiscard]] std::string word_or(const std::string& name, const std::string& fallback,
                                    int position = kByName) const {
    return find(name, position) == nullptr ? fallback : word(name, position);
  }

  // A list, or a one-channel image as a list of its rows: those at z(), or for a kernel slice after slice.
  [[nodiscard]] Constant list(const std::string& name, int position) const;

  // One that may read 1x1 images.
  [[nodiscard]] Constant measured(const std::string& name, int position) const;

  // Of a matrix in either of those forms, in reading order.
  [[nodiscard]] std::vector<double> entries(const std::string& name, int position) const;

  // `type=` if it is given.
  [[nodiscard]] Type type_or(Type fallback) const;

  // Stores exact sums in f64 as `type`. One that does not fit fails the run, unless `type=` asked for that.
  [[nodiscard]] Image stored_sums(Image sums, Type type) const;

  [[nodiscard]] Type precision() const { return precision_of({input_->type(), type_or(input_->type())}); }

  // The border of an image of `type`, in a stage of this `precision`.
  // Fails the run if the input is i64, and so many of its largest sample pass 2^53.
  void require_exact_sums(int64_t terms) const;

  [[nodiscard]] Border border(Type type, Type precision) const;
  [[nodiscard]] Border border() const { return border(input_->type(), precision()); }

  [[nodiscard]] Window window(int64_t width, int64_t height, int64_t depth = 1) const;

  // The window of an operator whose arguments are (w[, h], z=).
  [[nodiscard]] Window rectangle() const;

 private:
  const Stage* stage_;
  const Image* input_;
  const Scope* scope_;
  mutable const std::vector<Image>* frames_ = nullptr;
};

}  // namespace dwell::reference
