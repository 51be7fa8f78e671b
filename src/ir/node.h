// The typed expression graph that every operator lowers to. A node is one number at each position of the
// image: channels are separate nodes. Its precision gives its value, and its range says whether integers can do as
// well.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/border.h"
#include "base/image.h"
#include "ir/index_map.h"
#include "ir/op.h"
#include "ir/range.h"

namespace dwell::ir {

using NodeId = int;

// Operands are converted to their reader's precision, which changes no value except in kNarrow.
enum class Precision { kF32, kF64 };

inline SampleType float_type(Precision precision) {
  return precision == Precision::kF32 ? SampleType::kF32 : SampleType::kF64;
}

inline NumberFormat format_of(Precision precision) { return precision == Precision::kF32 ? kSingle : kDouble; }

// Offsets x to x + width - 1 and y to y + height - 1.
struct Window {
  int x = 0;
  int y = 0;
  int width = 1;
  int height = 1;

  static constexpr int kMostWrittenOut = 128;  // samples

  [[nodiscard]] int last_x() const { return x + width - 1; }
  [[nodiscard]] int last_y() const { return y + height - 1; }
  [[nodiscard]] int reach_x() const { return std::max(-x, last_x()); }
  [[nodiscard]] int reach_y() const { return std::max(-y, last_y()); }
  [[nodiscard]] int64_t area() const { return int64_t{width} * height; }
  [[nodiscard]] Window negated() const { return {-last_x(), -last_y(), width, height}; }
  [[nodiscard]] Window row() const { return {x, 0, width, 1}; }
  [[nodiscard]] Window column() const { return {0, y, 1, height}; }

  // Too large to write out tap by tap, or to keep in registers or a tile: back ends loop over it.
  [[nodiscard]] bool wide() const { return area() > kMostWrittenOut || reach_x() > 32 || reach_y() > 32; }

  auto operator<=>(const Window&) const = default;
};

// How kWideTaps reads its image.
enum class Weights {
  kPlain,
  kReversed,
  kSparse,  // -0 marks a tap to skip
};

// Which slice, plane and pixel of an image a node reads. Unless it says otherwise, those of the result.
struct Place {
  static constexpr int kOwn = -1;

  int dz = 0;
  Border border = Border::kClamp;  // folds z + dz; never kConstant, for which a stage asks kHasSlice
  int z = kOwn;
  int plane = kOwn;       // of an image that has more channels than a pixel
  bool recalled = false;  // in a pass over a batch: a state, of which frames after the first read the second image
  IndexMap map{};         // of a kLoad

  auto operator<=>(const Place&) const = default;
};

// What a node computes. Two equal operations are one node.
struct Operation {
  Op op = Op::kConstant;
  Precision precision = Precision::kF32;
  std::vector<NodeId> operands{};
  uint64_t constant_bits = 0;  // of a double
  int index = 0;
  int channel = 0;
  Place place{};
  Window window{};
  Border border = Border::kClamp;
  Weights weights = Weights::kPlain;
  SampleType type = SampleType::kU8;
  bool inside = false;  // of a kGather: no position needs its clamp

  [[nodiscard]] double constant() const { return math::from_bits(math::Bits<double>{constant_bits}); }
  [[nodiscard]] const OpTraits& traits() const { return traits_of(op); }
  [[nodiscard]] bool reads_window() const { return traits().kind == OpKind::kWindow; }
  [[nodiscard]] bool looped() const {
    return op == Op::kMedian || op == Op::kWideTaps || (reads_window() && window.wide());
  }

  // The operands of which a window is read.
  [[nodiscard]] std::span<const NodeId> extended() const {
    return std::span(operands).first(op == Op::kMedian ? operands.size() : (reads_window() ? 1 : 0));
  }

  // The sum that a kWideTaps continues.
  [[nodiscard]] std::optional<NodeId> start() const {
    return op == Op::kWideTaps && operands.size() > 1 ? std::optional(operands[1]) : std::nullopt;
  }

  [[nodiscard]] bool arithmetic() const { return traits().kind == OpKind::kArithmetic; }

  // Whether `index` is an image, and whether it is read at other places than the reader's own.
  [[nodiscard]] bool reads_image() const { return op == Op::kLoad || gathers(); }
  [[nodiscard]] bool gathers() const { return traits().has(OpTraits::kReadsAnywhere); }

  auto operator<=>(const Operation&) const = default;
};

struct Node : Operation {
  Range range;
  bool varying = false;                 // false: the same at every position
  std::optional<SampleType> integer{};  // in a pass: the type that computes it in place of its precision

  [[nodiscard]] SampleType held_as() const { return integer.value_or(float_type(precision)); }

  [[nodiscard]] bool is_constant(double value) const { return op == Op::kConstant && constant() == value; }
};

// Operands come before their readers.
using Nodes = std::vector<Node>;

struct Tap {
  int dx;
  int dy;
  NodeId weight;
};

// The samples of a window that count, in order. Only those of a kTaps node have weights.
std::vector<Tap> taps_of(const Nodes& nodes, const Node& node);

// How far outside a position the values that it depends on lie.
struct Reach {
  int64_t left = 0;
  int64_t right = 0;
  int64_t up = 0;
  int64_t down = 0;
  int64_t front = 0;  // towards the first slice
  int64_t back = 0;

  // Above a band of rows, and as many below. A border can turn a step up into one down, so both count.
  [[nodiscard]] int64_t rows() const { return up + down; }

  void include(const Reach& other);
  Reach operator+(const Reach& other) const;
};

// Of the furthest-reaching node. No step on the way lies outside it either.
Reach reach_of(const Nodes& nodes);

// The steps of a kStore that its operand's range leaves necessary.
struct StoreSteps {
  bool zero_nan = false;  // false also where raising to a lowest value of 0 does it
  bool raise = false;
  bool lower = false;
  bool round = false;
};

StoreSteps store_steps(const Range& operand, SampleType type);

// A line for each node. `image` goes before the number of one that is read.
std::string to_string(const Nodes& nodes, std::string_view image = "in");

}  // namespace dwell::ir
