// The names that pipeline text defines and uses, while it is being read.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/syntax.h"
#include "ops/number.h"
#include "ops/operator.h"

namespace dwell::ops {

// An image that the text refers to.
struct ImageRef {
  enum class Kind { kOwn /* the stage's input */, kGraph /* by its id: `input` is 0, the @names follow */, kNamed };

  Kind kind = Kind::kOwn;
  int index = 0;

  bool operator==(const ImageRef&) const = default;
};

// What a caller can set and bind, each in order of first use.
struct Interface {
  std::vector<std::string> values;
  std::vector<std::string> inputs;
  std::vector<bool> size_matters;  // for each of `inputs`: it serves as taps, a table or a matrix
  std::vector<std::string> outputs;
  std::vector<std::string> kernels;
  std::vector<std::string> stateful;  // the operators that remember frames
  std::vector<std::string> columns;   // see Traits: for the result, and then for each of `outputs`
  std::vector<OutputKind> kinds;      // likewise
  std::vector<int> table_rows;        // likewise; 0 for what is no table of objects
  std::vector<int> orientations;      // likewise; bit n is set if the turns up to some stage make ir::Orient::exif n
  std::vector<std::string> sliders;   // those of `values` that may set a window or a shape
  bool reads_c = false;
  bool sees_size = false;  // see Traits
};

// By the place of a $value: numbers that depend on no other, and that throw if it is wrong.
using ValueChecks = std::multimap<int, Number>;

// Refuses a reserved word.
void require_free_name(std::string_view name, const lang::Position& at);

class Scope {
 public:
  // Gives the result of `call`, a measuring operator, on the image `of`; nothing if it is no such operator.
  using Measure = std::function<std::optional<ImageRef>(const lang::Item& call, const ImageRef& of)>;

  Scope() = default;
  explicit Scope(Measure measuring) : measure(std::move(measuring)) {}

  Measure measure = [](const lang::Item&, const ImageRef&) { return std::nullopt; };

  int value(std::string_view name, const lang::Position& at);
  int kernel(std::string_view name, const lang::Position& at);
  ImageRef input(std::string_view name, const lang::Position& at, bool size_matters = false);
  void add_output(std::string_view name, const lang::Position& at);

  void add_slider(int value);
  void see_size() { names_.sees_size = true; }
  void read_c() { names_.reads_c = true; }

  // The second tells whether the first was called since it was last asked.
  void name_z() { names_z_ = true; }
  [[nodiscard]] bool take_names_z() { return std::exchange(names_z_, false); }

  // `checked` throws when it is evaluated for a wrong $value. If it depends on only one, setting that tries it. With
  // several, a pipeline could not get from one right choice to another.
  void check_when_set(const Number& checked);
  [[nodiscard]] const ValueChecks& value_checks() const { return value_checks_; }

  // Counts numbers and operations that are about to be made, and refuses too many for one text.
  void count_terms(double count, const lang::Position& at);

  // A defined name or `input`, as seen from `at`. Finding a name counts as using it.
  std::optional<ImageRef> find(std::string_view name, const lang::Position& at);
  ImageRef define(std::string_view name, const lang::Position& at, bool used);

  // An image that no name finds.
  ImageRef define_nameless() { return {ImageRef::Kind::kNamed, defined_++}; }

  // What `input` means within the call that `at` lies in.
  ImageRef define_input(const lang::Position& at);

  // Ends the names defined since `mark`. One that was never used is an error.
  [[nodiscard]] size_t mark() const { return visible_.size(); }
  void close(size_t mark);

  [[nodiscard]] std::vector<std::string> visible_names(const lang::Position& at) const;
  [[nodiscard]] const Interface& names() const { return names_; }

 private:
  struct Definition {
    std::string_view name;
    lang::Position at;
    int index;
    bool used;
  };

  std::vector<Definition> visible_;
  int defined_ = 0;
  double terms_ = 0;
  bool names_z_ = false;
  Interface names_;
  ValueChecks value_checks_;
};

}  // namespace dwell::ops
