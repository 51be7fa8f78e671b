// A position sorts its own samples along z. It merges those of the positions above and below it, and picks the median
// from what the positions left and right of it have merged. So neighbours share all but the last step. The builder
// drops the comparisons that lead to no value in use, which leaves 18 operations for 3x3, 116 for 5x5 and 108 for
// 3x3x3.
#include "ops/median_network.h"

#include <cmath>
#include <span>

namespace dwell::ops {
namespace {

using Sorted = std::vector<NodeId>;

class Network {
 public:
  Network(StageBuilder& stage, int channel, const Cuboid& window, const BorderRule& rule, int step)
      : stage_(stage),
        window_(window.slice),
        border_(rule.border),
        step_(step),
        fill_(stage.fill(rule, stage.format().type)),
        slices_(stage.slices(channel, window, rule)) {}

  NodeId median() {
    const Sorted own = sorted_column(0);
    std::vector<Sorted> columns;
    for (int dx = window_.x; dx <= window_.last_x(); ++dx)
      columns.push_back(shares() ? shifted(own, dx, 0) : sorted_column(dx));
    if (columns.size() == 3 && own.size() == 3) return middle_of_nine(columns[0], columns[1], columns[2]);
    return middle(columns.front(), merged(std::span(columns).subspan(1)));
  }

 private:
  NodeId least(NodeId a, NodeId b) { return stage_.apply(Op::kMin, {a, b}); }
  NodeId greatest(NodeId a, NodeId b) { return stage_.apply(Op::kMax, {a, b}); }
  NodeId number(NodeId value) { return least(value, stage_.constant(INFINITY)); }

  // Only an image can have a wrapped border.
  [[nodiscard]] bool shares() const { return border_ != Border::kWrap; }

  Sorted shifted(Sorted values, int dx, int dy) {
    for (NodeId& value : values)
      value = stage_.shift(stage_.extend(value, border_, number(fill_)), step_ * dx, step_ * dy);
    return values;
  }

  Sorted sorted_pillar(int dx, int dy) {
    std::vector<Sorted> samples;
    for (const NodeId slice : slices_)
      samples.push_back({number(stage_.shift(stage_.extend(slice, border_, fill_), step_ * dx, step_ * dy))});
    return merged(samples);
  }

  Sorted sorted_column(int dx) {
    const bool shared = shares() && slices_.size() > 1;
    std::vector<Sorted> pillars;
    for (int dy = window_.y; dy <= window_.last_y(); ++dy)
      pillars.push_back(shared ? shifted(sorted_pillar(0, 0), dx, dy) : sorted_pillar(dx, dy));
    return merged(pillars);
  }

  // Batcher's odd-even merge.
  Sorted merged(const Sorted& a, const Sorted& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    if (a.size() == 1 && b.size() == 1) return {least(a[0], b[0]), greatest(a[0], b[0])};
    const auto every_other = [](const Sorted& all, size_t first) {
      Sorted some;
      for (size_t i = first; i < all.size(); i += 2) some.push_back(all[i]);
      return some;
    };
    const Sorted evens = merged(every_other(a, 0), every_other(b, 0));
    const Sorted odds = merged(every_other(a, 1), every_other(b, 1));
    Sorted all{evens.front()};
    for (size_t i = 0; all.size() < a.size() + b.size(); ++i) {
      if (i < odds.size() && i + 1 < evens.size()) {
        all.insert(all.end(), {least(odds[i], evens[i + 1]), greatest(odds[i], evens[i + 1])});
      } else {
        all.push_back(i < odds.size() ? odds[i] : evens[i + 1]);
      }
    }
    return all;
  }

  Sorted merged(std::span<const Sorted> lists) {
    if (lists.size() < 2) return lists.empty() ? Sorted{} : lists.front();
    const Sorted first = merged(lists.first(lists.size() / 2));
    return merged(first, merged(lists.subspan(lists.size() / 2)));
  }

  // The lower half of all the values is the first few of one list and the first few of the other. Of all such choices
  // it is the one whose greatest value is least. `a` is the shorter, unless `b` is empty.
  NodeId middle(const Sorted& a, const Sorted& b) {
    if (b.empty()) return a[a.size() / 2];
    const size_t rank = (a.size() + b.size()) / 2;
    NodeId best = b[rank];
    for (size_t i = 0; i < a.size(); ++i) best = least(best, greatest(a[i], b[rank - 1 - i]));
    return best;
  }

  NodeId middle_of_nine(const Sorted& a, const Sorted& b, const Sorted& c) {
    const auto middle_of_three = [&](NodeId p, NodeId q, NodeId r) {
      const NodeId low = least(p, q);
      return greatest(low, least(greatest(p, q), r));
    };
    const NodeId low = greatest(greatest(a[0], b[0]), c[0]);
    const NodeId high = least(least(a[2], b[2]), c[2]);
    return middle_of_three(low, middle_of_three(a[1], b[1], c[1]), high);
  }

  StageBuilder& stage_;
  ir::Window window_;
  Border border_;
  int step_;
  NodeId fill_;
  std::vector<NodeId> slices_;
};

}  // namespace

bool suits_network(const Cuboid& window, PixelFormat format) {
  constexpr int kLongestSide = 5;
  constexpr int kMostSharedWords = 48;  // that a position keeps for its neighbours; a GPU's tile must hold them
  const int words = format.channels * (ir::precision_of(format.type) == ir::Precision::kF32 ? 1 : 2);
  const ir::Window& slice = window.slice;
  const int shared = (slice.height > 1 ? window.depth : 0) + (slice.width > 1 ? slice.height * window.depth : 0);
  return slice.width <= kLongestSide && shared * words <= kMostSharedWords;
}

NodeId median_by_network(StageBuilder& stage, int channel, const Cuboid& window, const BorderRule& rule, int step) {
  return Network(stage, channel, window, rule, step).median();
}

}  // namespace dwell::ops
