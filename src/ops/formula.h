// Arithmetic that reads as it does in the language, for operators with long formulas.
#pragma once

#include <memory>

#include "ops/stage_builder.h"

namespace dwell::ops {

// As in the language, a part that holds only numbers is worked out on the host, in f64. The rest becomes nodes only
// when a stage asks, and in a fixed order: C++ fixes none for operands, and a bundle knows a kernel by its text.
class Formula {
 public:
  using Make = std::function<NodeId(StageBuilder& stage, const std::vector<NodeId>& operands)>;

  Formula(double literal = 0) : Formula(Number(literal)) {}  // NOLINT(google-explicit-constructor)
  Formula(Number number);                                    // NOLINT(google-explicit-constructor)
  explicit Formula(Make make, std::vector<Formula> operands = {});

  static Formula of(Op op, std::vector<Formula> operands = {});
  static Formula node(NodeId id);
  static Formula sample(int channel);  // of the stage's input
  static Formula sample(ImageId image, int channel, const ir::Place& place = {});
  static Formula gathered(ImageId image, int channel, const Formula& x, const Formula& y, bool inside = false);

  // A whole number that depends on a size, and so must stay out of the kernel.
  static Formula length(int64_t value);

  // See single_number.
  static Formula single(const Term& term, std::string what);
  static Formula single(const Arguments& arguments, std::string_view name) {
    return single(arguments.term(name), arguments.title(name));
  }

  // Null unless the host knows it.
  [[nodiscard]] const Number* number() const { return part_->make ? nullptr : &part_->number; }

  [[nodiscard]] NodeId in(StageBuilder& stage) const { return all_in(stage, {*this}).front(); }
  static std::vector<NodeId> all_in(StageBuilder& stage, const std::vector<Formula>& formulas);

 private:
  struct Part {
    Number number;
    Make make;
    std::vector<Formula> operands;
  };

  NodeId in(StageBuilder& stage, std::map<const Part*, NodeId>& made) const;

  std::shared_ptr<const Part> part_;
};

inline Formula operator-(const Formula& a) { return Formula::of(Op::kNegate, {a}); }
inline Formula operator+(const Formula& a, const Formula& b) { return Formula::of(Op::kAdd, {a, b}); }
inline Formula operator-(const Formula& a, const Formula& b) { return Formula::of(Op::kSubtract, {a, b}); }
inline Formula operator*(const Formula& a, const Formula& b) { return Formula::of(Op::kMultiply, {a, b}); }
inline Formula operator/(const Formula& a, const Formula& b) { return Formula::of(Op::kDivide, {a, b}); }
inline Formula operator<(const Formula& a, const Formula& b) { return Formula::of(Op::kLess, {a, b}); }
inline Formula operator<=(const Formula& a, const Formula& b) { return Formula::of(Op::kLessEqual, {a, b}); }
inline Formula operator>(const Formula& a, const Formula& b) { return b < a; }
inline Formula operator>=(const Formula& a, const Formula& b) { return b <= a; }

// These have other names than the C library's, which they would hide.
inline Formula equal(const Formula& a, const Formula& b) { return Formula::of(Op::kEqual, {a, b}); }
inline Formula least(const Formula& a, const Formula& b) { return Formula::of(Op::kMin, {a, b}); }
inline Formula greatest(const Formula& a, const Formula& b) { return Formula::of(Op::kMax, {a, b}); }
inline Formula clamped(const Formula& a, const Formula& low, const Formula& high) {
  return least(greatest(a, low), high);
}
inline Formula magnitude(const Formula& a) { return Formula::of(Op::kAbs, {a}); }
inline Formula floored(const Formula& a) { return Formula::of(Op::kFloor, {a}); }
inline Formula logarithm(const Formula& a) { return Formula::of(Op::kLog, {a}); }
inline Formula chosen(const Formula& condition, const Formula& a, const Formula& b) {
  return Formula::of(Op::kSelect, {condition, a, b});
}

// The language's weighted sum.
Formula weighted(const std::vector<double>& weights, std::vector<Formula> values);

// Stores `channels` as `type`, and adds the stage to the graph.
ImageId finish(StageBuilder& stage, const std::vector<Formula>& channels, SampleType type);

}  // namespace dwell::ops
