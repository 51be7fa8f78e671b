// A small median arrives as minima and maxima: each position sorts its column, and then picks from the columns beside
// it. One instruction for each of those two steps keeps their values in registers. They are found by what they
// compute, whatever their form: a network that is right for all inputs of zeros and ones is right for any.
#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "cpu/program.h"

namespace dwell::cpu {
namespace {

constexpr int kLongestMatchedSide = 5;

// The minima and maxima at one position that lead to a plane.
struct Cone {
  struct Step {
    bool least;
    int first, second;  // earlier steps; a leaf counts as -1 less its number
  };

  std::vector<Operand> leaves;
  std::vector<Step> steps;
};

// A leaf's place among lists that are each sorted.
struct Seat {
  int list = 0;
  int rank = 0;
};

// Whether a cone gives the value of `rank` among all of `lists` lists of `length`. A sorted list of zeros and ones is
// given by its count of ones. A word has a bit for each pair of those counts in the first two lists.
bool picks_rank(const Cone& cone, const std::vector<Seat>& seats, int lists, int length, int rank) {
  const int counts = length + 1;
  const auto word_of = [&](const auto& holds) {
    uint64_t word = 0;
    for (int bit = 0; bit < counts * counts; ++bit) word |= uint64_t{holds(bit % counts, bit / counts)} << bit;
    return word;
  };
  std::vector<uint64_t> at_least(2 * counts);  // so many ones in those two
  for (int ones = 0; ones < 2 * counts; ++ones) at_least[ones] = word_of([&](int a, int b) { return a + b >= ones; });
  std::vector<uint64_t> words(seats.size() + cone.steps.size());
  uint64_t* const values = words.data() + seats.size();
  for (int leaf = 0; std::cmp_less(leaf, seats.size()); ++leaf)
    values[-1 - leaf] =
        word_of([&](int a, int b) { return (seats[leaf].list == 0 ? a : b) + seats[leaf].rank >= length; });

  std::array<int, kLongestMatchedSide + 1> ones{};  // in each further list
  for (int total = 0; ones[lists] == 0;) {
    for (int leaf = 0; std::cmp_less(leaf, seats.size()); ++leaf) {
      const auto [list, own] = seats[leaf];
      if (list >= 2) values[-1 - leaf] = ones[list] + own >= length ? at_least[0] : 0;
    }
    uint64_t* next = values;
    for (const auto& [least, first, second] : cone.steps)
      *next++ = least ? values[first] & values[second] : values[first] | values[second];
    if (words.back() != at_least[std::clamp(lists * length - rank - total, 0, 2 * counts - 1)]) return false;
    int list = 2;
    for (; ones[list] == length; ++list) total -= std::exchange(ones[list], 0);
    ++ones[list];
    ++total;
  }
  return true;
}

class MedianMatcher {
 public:
  MedianMatcher(Program& program, const ir::Nodes& nodes) : program_(program), picks_(program.planes.size()) {
    const auto is_infinity = [&](const Operand& operand) {
      const ir::NodeId id = program.planes[operand.plane].uniform.value_or(kZero);
      return id >= 0 && nodes[id].is_constant(kInfinity);
    };
    for (Instruction& instruction : program.instructions) {
      if (instruction.key.family != Family::kExtreme || instruction.slides()) continue;
      const std::vector<Operand>& both = instruction.operands;
      if (!instruction.key.nan) {
        picks_[instruction.results.front()] = &instruction;
      } else if (instruction.key.op == ir::Op::kMin && both.size() == 2 &&
                 is_infinity(both[0]) != is_infinity(both[1])) {
        before_nan_[instruction.results.front()] = both[is_infinity(both[0]) ? 1 : 0];
      }
    }
  }

  void run() {
    std::vector<bool> inner(picks_.size());
    for (const Instruction* pick : picks_) {
      for (size_t i = 0; pick != nullptr && i < pick->operands.size(); ++i) {
        if (is_inner(pick->operands[i], *pick)) inner[pick->operands[i].plane] = true;
      }
    }
    for (size_t plane = 0; plane < picks_.size(); ++plane) {
      if (picks_[plane] != nullptr && !inner[plane]) replace(*picks_[plane]);
    }
  }

 private:
  // What is read at another position has a larger halo.
  [[nodiscard]] bool is_inner(const Operand& operand, const Instruction& reader) const {
    const Plane& read = program_.planes[operand.plane];
    const Plane& result = program_.planes[reader.results.front()];
    return picks_[operand.plane] != nullptr && read.lane == result.lane && read.halo_x == result.halo_x &&
           read.halo_y == result.halo_y;
  }

  // Gives the instruction's last step. It gives up on a cone that is too large to be a match.
  std::optional<int> gather(const Instruction& pick, Cone& cone, std::map<PlaneId, int>& steps, int depth) const {
    constexpr int kDeepest = 64;
    if (const auto known = steps.find(pick.results.front()); known != steps.end()) return known->second;
    std::optional<int> last;
    for (const Operand& operand : pick.operands) {
      if (depth > kDeepest || std::ssize(cone.leaves) > kLongestMatchedSide * kLongestMatchedSide) return std::nullopt;
      std::optional<int> value;
      if (is_inner(operand, pick)) {
        value = gather(*picks_[operand.plane], cone, steps, depth + 1);
        if (!value) return std::nullopt;
      } else {
        value = -1 - static_cast<int>(std::ranges::find(cone.leaves, operand) - cone.leaves.begin());
        if (-*value > std::ssize(cone.leaves)) cone.leaves.push_back(operand);
      }
      if (last) cone.steps.push_back({pick.key.op == ir::Op::kMin, *last, *value});
      last = last ? static_cast<int>(cone.steps.size()) - 1 : *value;
    }
    return steps[pick.results.front()] = *last;
  }

  [[nodiscard]] Cone cone_of(const Instruction& root) const {
    Cone cone;
    std::map<PlaneId, int> steps;
    return gather(root, cone, steps, 0) ? cone : Cone{};
  }

  // A kSort that gives the planes of `leaves`, if those are all the ranks of `side` samples.
  [[nodiscard]] std::optional<Instruction> as_sort(const std::vector<Operand>& leaves, SampleType lane,
                                                   int side) const {
    Instruction sort{.key = {.family = Family::kSort, .lane = lane, .channels = side},
                     .results = std::vector(side, kAbsent)};
    std::vector<Seat> seats(side);
    for (int i = 0; i < side; ++i) seats[i].list = i;
    for (const Operand& leaf : leaves) {
      if (std::ranges::count(sort.results, leaf.plane) > 0) continue;
      if (picks_[leaf.plane] == nullptr || program_.planes[leaf.plane].lane != lane) return std::nullopt;
      const Cone cone = cone_of(*picks_[leaf.plane]);
      if (sort.operands.empty()) sort.operands = cone.leaves;
      if (std::ssize(cone.leaves) != side || !std::ranges::is_permutation(cone.leaves, sort.operands))
        return std::nullopt;
      int rank = 0;
      while (rank < side && !picks_rank(cone, seats, side, 1, rank)) ++rank;
      if (rank == side || sort.results[rank] != kAbsent) return std::nullopt;
      sort.results[rank] = leaf.plane;
    }
    for (Operand& sample : sort.operands) {
      if (const auto found = before_nan_.find(sample.plane);
          found != before_nan_.end() && sample == Operand{sample.plane})
        sample = found->second;
    }
    return std::ranges::count(sort.results, kAbsent) == 0 ? std::optional(sort) : std::nullopt;
  }

  // Makes `root` a kNine, if the margins of the lines that are sorted can stand in for those of the sorted lines.
  bool sorts_on_the_way(Instruction& root, const Instruction& sort, int dx, const Edge& edge) {
    Plane& source = program_.planes[sort.operands.front().plane];
    const auto is_in_column = [&](const Operand& sample) {
      return sample.plane == sort.operands.front().plane && sample.dx == 0 && (sample.dy == 0 || sample.edge == edge);
    };
    if (edge.border == Border::kConstant || source.wrapped || source.pad.value_or(edge) != edge ||
        !std::ranges::all_of(sort.operands, is_in_column))
      return false;
    source.pad = edge;
    root.key = {.family = Family::kNine, .lane = root.key.lane};
    root.operands.clear();
    for (const Operand& sample : sort.operands) root.operands.push_back({sample.plane, dx, sample.dy, edge, 3});
    return true;
  }

  void replace(Instruction& root) {
    const Cone cone = cone_of(root);
    const int side = cone.leaves.size() == 9 ? 3 : kLongestMatchedSide;
    if (std::ssize(cone.leaves) != side * side) return;
    const auto [left, right] = std::ranges::minmax(cone.leaves, {}, &Operand::dx);
    const int step = (right.dx - left.dx) / (side - 1);
    const Edge edge = left.dx != 0 ? left.edge : right.edge;  // one border for all keeps their margins sorted too
    const auto is_in_grid = [&, first = left.dx](const Operand& leaf) {
      return leaf.dy == 0 && (leaf.dx == 0 || leaf.edge == edge) && (leaf.dx - first) % step == 0;
    };
    if (step == 0 || step * (side - 1) != right.dx - left.dx || !std::ranges::all_of(cone.leaves, is_in_grid)) return;
    const std::optional<Instruction> sort = as_sort(cone.leaves, root.key.lane, side);
    if (!sort) return;
    std::vector<Seat> seats;
    for (const Operand& leaf : cone.leaves) {
      const auto rank = std::ranges::find(sort->results, leaf.plane) - sort->results.begin();
      seats.push_back({(leaf.dx - left.dx) / step, static_cast<int>(rank)});
    }
    if (!picks_rank(cone, seats, side, side, side * side / 2)) return;

    picks_[root.results.front()] = nullptr;
    if (side == 3 && step == 1 && sorts_on_the_way(root, *sort, left.dx, edge)) return;
    root.key = {.family = Family::kMiddle, .lane = root.key.lane, .channels = side};
    root.step.width = step;
    root.operands.clear();
    Instruction* earliest = &root;
    for (const PlaneId rank : sort->results) {
      root.operands.push_back({rank, left.dx, 0, edge, right.dx - left.dx + 1});
      // It is left with a result that nothing reads, so find_halos drops it.
      Instruction* pick = std::exchange(picks_[rank], nullptr);
      pick->results = {static_cast<PlaneId>(program_.planes.size())};
      program_.planes.emplace_back();
      earliest = std::min(earliest, pick);
    }
    *earliest = *sort;
  }

  Program& program_;
  std::vector<Instruction*> picks_;        // by result
  std::map<PlaneId, Operand> before_nan_;  // for a plane that only turns NaN into infinity, as kSort does itself
};

}  // namespace

void replace_median_networks(Program& program, const ir::Nodes& nodes) { MedianMatcher(program, nodes).run(); }

}  // namespace dwell::cpu
