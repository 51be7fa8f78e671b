// Labels by union-find over the runs of each row. Runs are indexed in raster order and a parent is never later than its
// child, so a region's root is its first run.
#include <bit>
#include <cstring>

#include "cpu/primitives/regions.h"

namespace dwell::cpu {
namespace {

using backend::View;

// Writes where each run of a row begins and ends, and gives the number of runs.
template <class T>
int32_t find_runs(const std::byte* row, int64_t width, int32_t* edges) {
  const auto* samples = reinterpret_cast<const T*>(row);
  int32_t* next = edges;
  uint64_t inside = 0;
  const auto add_edges = [&](int64_t x, uint64_t bits) {
    for (uint64_t changes = bits ^ (bits << 1 | inside); changes != 0; changes &= changes - 1)
      *next++ = static_cast<int32_t>(x + std::countr_zero(changes));
    inside = bits >> (kWordBits - 1);
  };
  int64_t x = 0;
  for (; x + kWordBits <= width; x += kWordBits) add_edges(x, bits_where([&](int i) { return samples[x + i] != 0; }));
  uint64_t last = 0;
  for (int i = 0; x + i < width; ++i) last |= uint64_t{samples[x + i] != 0} << i;
  add_edges(x, last);
  return static_cast<int32_t>((next - edges) / 2);
}

// It may also fill a few places after `end`, where the row has them.
void fill_ahead(int32_t* row, int64_t width, int64_t x, int64_t end, int32_t value) {
  constexpr int kStep = 8;
  for (; x < end && x + kStep <= width; x += kStep) {
#pragma GCC unroll 8
    for (int i = 0; i < kStep; ++i) row[x + i] = value;
  }
  for (; x < end; ++x) row[x] = value;
}

// The runs of an image, in a call's workspace. That has room for the most there could be, and a band uses the start of
// its share.
class Forest {
 public:
  struct RowRuns {
    int32_t first;
    int32_t end;
  };

  static int64_t bytes(Size size) { return size.height * (sizeof(RowRuns) + 3 * sizeof(int32_t) * most_runs(size)); }
  static int64_t most_runs(Size size) { return divide_up<int64_t>(size.width, 2); }

  Forest(uint64_t workspace, Size size)
      : rows_(reinterpret_cast<RowRuns*>(workspace)),
        parents_(reinterpret_cast<int32_t*>(rows_ + size.height)),
        edges_(parents_ + size.height * most_runs(size)) {}

  [[nodiscard]] int32_t* edges(int64_t run) const { return edges_ + 2 * run; }

  void add_row(int64_t y, RowRuns runs) const {
    rows_[y] = runs;
    for (int32_t run = runs.first; run < runs.end; ++run) parents_[run] = run;
  }

  // Runs touch if they overlap once one is made `reach` longer at each end.
  void join_to_row_above(int64_t y, int reach) const {
    const RowRuns row = rows_[y];
    auto [above, above_end] = rows_[y - 1];
    for (int32_t run = row.first; run < row.end; ++run) {
      const int32_t left = edges(run)[0] - reach;
      const int32_t right = edges(run)[1] + reach;
      while (above < above_end && edges(above)[1] <= left) ++above;
      int32_t root = find(run);
      for (int32_t other = above; other < above_end && edges(other)[0] < right; ++other) {
        const int32_t other_root = find(other);
        parents_[std::max(root, other_root)] = std::min(root, other_root);
        root = std::min(root, other_root);
      }
    }
  }

  // Puts each run's label in the place of its parent.
  void number(int64_t height) const {
    int32_t count = 0;
    for (const RowRuns row : std::span(rows_, height)) {
      for (int32_t run = row.first; run < row.end; ++run)
        parents_[run] = parents_[run] == run ? ++count : parents_[parents_[run]];
    }
  }

  void paint(const View& result, int64_t y) const {
    auto* labels = reinterpret_cast<int32_t*>(result.row(y));
    const int64_t width = result.shape.size.width;
    const RowRuns row = rows_[y];
    int64_t x = 0;
    for (int32_t run = row.first; run < row.end; ++run) {
      const int64_t begin = edges(run)[0];
      fill_ahead(labels, width, x, begin, 0);
      x = edges(run)[1];
      fill_ahead(labels, width, begin, x, parents_[run]);
    }
    std::memset(labels + x, 0, (width - x) * sizeof *labels);
  }

  // Makes each run's root its parent. A root whose region has a seed gets a negative parent.
  void find_seeds(const View& input) const {
    for (int64_t y = 0; y < input.shape.size.height; ++y) {
      const auto* samples = reinterpret_cast<const uint8_t*>(input.row(y));
      for (int32_t run = rows_[y].first; run < rows_[y].end; ++run) {
        const int32_t above = parents_[parents_[run]];
        const int32_t root = above < 0 ? parents_[run] : above;
        parents_[run] = root;
        if (parents_[root] >= 0 && *std::max_element(samples + edges(run)[0], samples + edges(run)[1]) > 1)
          parents_[root] = -1;
      }
    }
  }

  void paint_seeded(const View& result, int64_t y) const {
    auto* mask = reinterpret_cast<uint8_t*>(result.row(y));
    std::memset(mask, 0, result.shape.size.width);
    for (int32_t run = rows_[y].first; run < rows_[y].end; ++run) {
      if (parents_[run] < 0 || parents_[parents_[run]] < 0)
        std::fill(mask + edges(run)[0], mask + edges(run)[1], UINT8_MAX);
    }
  }

 private:
  // Halves the path as it goes.
  [[nodiscard]] int32_t find(int32_t run) const {
    while (parents_[run] != run) run = parents_[run] = parents_[parents_[run]];
    return run;
  }

  RowRuns* rows_;
  int32_t* parents_;
  int32_t* edges_;
};

class Labeller final : public Procedure {
 public:
  Labeller(SampleType input, const ir::Regions& method)
      : find_runs_(with_type(input, []<class T>(T) { return &find_runs<T>; })),
        reach_(method.diagonals ? 1 : 0),
        seeded_(method.task == ir::Regions::Task::kSeeded) {}

  [[nodiscard]] int64_t workspace_bytes(Size input, Size /*result*/) const override { return Forest::bytes(input); }
  [[nodiscard]] std::string strategy() const override { return "union-find over runs, in bands of rows"; }

  void run(const Team& team, const backend::Launch& launch) const override {
    const Forest forest(launch.workspace, launch.size);
    const RowBands bands(team, launch.size);
    bands.run(team, [&](Rows rows) { join_band(forest, launch.inputs[0], rows); });
    for (int64_t band = 1; band < bands.count; ++band) forest.join_to_row_above(bands[band].first, reach_);
    seeded_ ? forest.find_seeds(launch.inputs[0]) : forest.number(launch.size.height);
    const auto paint = seeded_ ? &Forest::paint_seeded : &Forest::paint;
    bands.run(team, [&](Rows rows) {
      for (int64_t y = rows.first; y < rows.end; ++y) (forest.*paint)(launch.outputs[0], y);
    });
  }

 private:
  void join_band(const Forest& forest, const View& input, Rows rows) const {
    auto first = static_cast<int32_t>(rows.first * Forest::most_runs(input.shape.size));
    for (int64_t y = rows.first; y < rows.end; ++y) {
      const int32_t end = first + find_runs_(input.row(y), input.shape.size.width, forest.edges(first));
      forest.add_row(y, {first, end});
      if (y > rows.first) forest.join_to_row_above(y, reach_);
      first = end;
    }
  }

  int32_t (*find_runs_)(const std::byte* row, int64_t width, int32_t* edges);
  int reach_;
  bool seeded_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Regions& method, const plan::PrimitiveStep& step) {
  return std::make_unique<Labeller>(step.input_formats.front().type, method);
}

}  // namespace dwell::cpu
