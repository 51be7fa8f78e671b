// A pass as the line interpreter runs it: instructions over planes, each a ring of line buffers.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "cpu/routines.h"
#include "plan/tallies.h"

namespace dwell::cpu {

using PlaneId = int;
constexpr int kAbsent = -1;

// Stand-ins for the nodes of two constants that a pass need not have.
constexpr ir::NodeId kZero = -1;
constexpr ir::NodeId kOne = -2;

// Lines start at columns that are a multiple of this, which keeps them aligned and their parity even.
constexpr int kColumnStep = 16;

// How a plane is read outside the image.
struct Edge {
  Border border = Border::kClamp;
  PlaneId fill = kAbsent;

  auto operator<=>(const Edge&) const = default;
};

struct Plane {
  SampleType lane = SampleType::kF32;
  std::optional<ir::NodeId> uniform{};  // if so, one line that holds this node's value
  bool wrapped = false;                 // computed outside the image too, from wrapped positions
  std::optional<Edge> pad{};            // what is written left and right of the image, `pad_columns` wide

  // From lay_out.
  bool varies_along_x = true;  // or else only a line's first sample is computed,
  bool spread = false;         // and this copies it to the rest
  bool varies_along_y = true;  // or else only a tile's first line is computed
  bool repeats = false;        // a line is kept for as long as the rows that it is gathered from stay the same
  int pad_columns = 0;
  int halo_x = 0;
  int halo_y = 0;  // at step t the plane's newest row is t + halo_y
  int depth = 1;   // rows kept
  size_t offset = 0;
  size_t pitch = 0;

  [[nodiscard]] bool is_kept() const { return !varies_along_y || repeats; }
};

struct Operand {
  PlaneId plane = 0;
  int dx = 0;
  int dy = 0;
  Edge edge{};
  int columns = 1;  // that are read, from dx on
  int rows = 1;     // and from dy on

  [[nodiscard]] int reach_x() const { return std::max(std::abs(dx), std::abs(dx + columns - 1)); }
  [[nodiscard]] int reach_y() const { return std::max(std::abs(dy), std::abs(dy + rows - 1)); }

  bool operator==(const Operand&) const = default;
};

// Where a kSplit reads, relative to the line that it fills. A far neighbour is loaded from its own place, so
// that no plane needs a halo that large.
struct Displacement {
  int dx = 0;
  int dy = 0;
  Edge edge{};

  auto operator<=>(const Displacement&) const = default;
};

// A number that is known at launch: `factor`, times a node that does not vary if there is one.
struct Weight {
  double factor = 1;
  std::optional<ir::NodeId> node{};
};

// The side of a comparison that does not vary.
struct Limit {
  ir::Op op = ir::Op::kEqual;  // or kLess or kLessEqual
  ir::NodeId node = kZero;
  bool on_right = true;
  bool of_magnitude = false;  // the other side is that of an f32, whose bits rise with it
};

struct Instruction {
  RoutineKey key;
  std::vector<PlaneId> results{};
  std::vector<Operand> operands{};
  PlaneId scratch = kAbsent;    // lines of its own
  int image = kAbsent;          // an input for kSplit, a table, or a sum whose weights it holds; kMerge's output
  int tally = kAbsent;          // among the pass's
  PlaneId plain_sum = kAbsent;  // the scratch of an earlier tally that adds the same f32 along x, with no factor
  Size step{1, 1};              // of the index map of kSplit or kMerge
  bool mirrored = false;
  int channel = 0;
  Displacement from{};
  ir::Weights order = ir::Weights::kPlain;
  int first_tap = 0;  // the operand that takes `image`'s first weight
  std::vector<Weight> weights{};
  std::optional<Weight> scale{};
  Finish finish{};
  Limit limit{};  // of kWithin; its node is kEither's condition too

  // From lay_out. It only copies a line, for which an image's row may stand in.
  bool avoidable = false;
  bool may_stream = false;  // of a kMerge: see Line::streams
  bool ends_group = true;   // no plane of one line is read after it, so its group can take several rows in turn

  // If so, its one operand is a whole window.
  [[nodiscard]] bool slides() const {
    return key.family == Family::kRowSum || (scratch != kAbsent && key.family != Family::kSum && tally == kAbsent);
  }
};

struct Program {
  std::vector<Plane> planes;
  std::vector<Instruction> instructions;
  plan::Tallies tallies;
  Size step{1, 1};  // see plan::Pass

  // From lay_out.
  int halo_x = 0;
  int halo_y = 0;
  int strip_width = 0;
  int rows_at_once = 1;
  int margin = 0;  // samples before a line's first column
  size_t bytes_per_column = 0;
  size_t histogram_offset = 0;  // in a workspace; every kHuang shares it
  size_t workspace_bytes = 0;
};

// Chooses instructions and lanes.
Program select_instructions(const plan::Pass& pass);

// Finds each plane's halo, and drops the instructions that nothing needs.
void find_halos(Program& program);

// Replaces each network of minima and maxima that is the median of a square window. It needs the halos.
void replace_median_networks(Program& program, const ir::Nodes& nodes);

// Has sums of floats read and write small integers themselves, where that makes a conversion needless.
void absorb_conversions(Program& program);

// Finds the planes that are the same along an axis. It is a part of lay_out.
void find_constant_lines(Program& program);

// Finds each plane's depth, the width of a strip, and where the lines lie in a workspace.
void lay_out(Program& program);

}  // namespace dwell::cpu
