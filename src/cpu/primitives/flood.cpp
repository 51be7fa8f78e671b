// Floods in the order of cost, as Dijkstra's algorithm does, so that each pixel is settled once. See
// base/portable/flood.h.
#include "backend/volumes.h"
#include "base/platform/prefetch.h"
#include "cpu/primitives/radix_heap.h"
#include "cpu/procedure.h"

namespace dwell::cpu {
namespace {

using flood::Cell;
using flood::Cost;
using flood::kDry;

// The cells of one slice or volume, among dry ones, so that each has all its neighbours.
struct FloodLayout {
  explicit FloodLayout(const ir::Flood& method)
      : depth(method.deep ? method.extents.z : 1),
        row(method.extents.x + 1),
        slice(row * (method.extents.y + 1)),
        margin((method.deep ? slice : 0) + row + 1),
        cells(2 * margin + depth * slice),
        pixels(depth * method.extents.y * method.extents.x) {}

  int64_t depth;
  int64_t row;
  int64_t slice;
  int64_t margin;
  int64_t cells;
  int64_t pixels;
};

class Basin {
 public:
  // A pixel may wait with its first cost and with its last. In a watershed it has only one.
  static int64_t bytes(const FloodLayout& layout, flood::Task task) {
    const int64_t entries = layout.pixels * (task == flood::Task::kWatershed ? 1 : 2);
    return round_up<int64_t>(layout.cells * int64_t{sizeof(Cell)} + RadixHeap::bytes(entries), 64);
  }

  Basin(const flood::Job& job, const FloodLayout& layout, const voxels::Position& start, Cell* memory)
      : job_(job), layout_(layout), start_(start), cells_(memory + layout.margin), heap_(memory + layout.cells) {
    for (int i = job.deep ? 0 : 9; i < (job.deep ? 27 : 18); ++i) {
      const int dx = i % 3 - 1;
      const int dy = i / 3 % 3 - 1;
      const int dz = i / 9 - 1;
      if (flood::are_neighbours(dx, dy, dz, job.rank)) offsets_[count_++] = dz * layout.slice + dy * layout.row + dx;
    }
  }

  void run() {
    fill();
    if (job_.task == flood::Task::kWatershed) {
      drain([this](int64_t index) { inherit_label(index); });
      for_each_pixel([&](const voxels::Position& at, const Cell& cell) {
        job_.result.write(at, cell.cost == kDry ? 0 : cell.floor);
      });
    } else {
      scan();
      drain([](int64_t) {});
      for_each_pixel([&](const voxels::Position& at, const Cell& cell) { job_.finish(at, cell.cost); });
    }
  }

 private:
  // In reading order.
  [[nodiscard]] std::span<const int64_t> neighbours() const { return std::span(offsets_).first(count_); }

  template <class Visit>
  void for_each_pixel(const Visit& visit) const {
    for (int z = 0; z < layout_.depth; ++z) {
      for (int y = 0; y < job_.extents.height; ++y) {
        Cell* row = cells_ + z * layout_.slice + y * layout_.row;
        for (int x = 0; x < job_.extents.width; ++x) visit({x, y, start_.z + z, start_.t}, row[x]);
      }
    }
  }

  void fill() {
    Cell* next = cells_ - layout_.margin;
    for_each_pixel([&](const voxels::Position& at, Cell& cell) {
      while (next < &cell) *next++ = {kDry, kDry};
      *next++ = job_.first_cell(at);
      if (cell.is_marker()) heap_.push({cell.cost, &cell - cells_});
    });
    std::fill(next, cells_ - layout_.margin + layout_.cells, Cell{kDry, kDry});
  }

  // Where steps cost nothing, a scan down and one back leave little for the heap (Vincent, 1993).
  void scan() {
    const std::span earlier = neighbours().first(count_ / 2);
    const std::span later = neighbours().last(count_ / 2);
    const auto lower = [](Cell* cell, std::span<const int64_t> offsets) {
      if (cell->floor == kDry) return false;
      Cost least = cell->cost;
      for (const int64_t offset : offsets) least = std::min(least, cell[offset].cost);
      cell->cost = flood::offer(least, cell->floor);
      return true;
    };
    const int64_t end = layout_.depth * layout_.slice;
    for (int64_t index = 0; index < end; ++index) lower(cells_ + index, earlier);
    for (int64_t index = end - 1; index >= 0; --index) {
      Cell* cell = cells_ + index;
      if (!lower(cell, later)) continue;
      bool spreads = false;
      for (const int64_t offset : later) spreads |= flood::offer(cell->cost, cell[offset].floor) < cell[offset].cost;
      if (spreads) heap_.push({cell->cost, index});
    }
  }

  // Calls settle(index) for each pixel that it takes, whose cost is then final.
  template <class Settle>
  void drain(const Settle& settle) {
    constexpr int64_t kTurnsUnasked = 1 << 12;
    const Cost step = job_.step();
    for (int64_t turn = 1; !heap_.empty() && (turn % kTurnsUnasked != 0 || !interrupt::requested()); ++turn) {
      heap_.take_least([&](std::span<const RadixHeap::Entry> entries) {
        for (const RadixHeap::Entry& entry : entries) {
          for (const int64_t dy : {-1, 0, 1}) platform::prefetch(cells_ + entry.value + dy * layout_.row);
        }
        for (const auto& [cost, index] : entries) {
          if (cost != cells_[index].cost) continue;
          settle(index);
          spread(index, cost + step);
        }
      });
    }
  }

  void spread(int64_t index, Cost cost) {
    for (const int64_t offset : neighbours()) {
      Cell& other = cells_[index + offset];
      const Cost offered = flood::offer(cost, other.floor);
      if (offered < other.cost) heap_.push({other.cost = offered, index + offset});
    }
  }

  // A settled pixel refuses every later offer whatever its floor, so that holds its label from then on.
  void inherit_label(int64_t index) {
    Cell* cell = cells_ + index;
    if (cell->is_marker()) {
      cell->floor = job_.second.read({static_cast<int>(index % layout_.row),
                                      static_cast<int>(index % layout_.slice / layout_.row),
                                      start_.z + static_cast<int>(index / layout_.slice), start_.t});
      return;
    }
    Cell least = *cell;
    for (const int64_t offset : neighbours()) {
      if (cell[offset].cost < least.cost) least = cell[offset];
    }
    cell->floor = least.floor;
  }

  const flood::Job job_;  // a copy, which no store can change
  const FloodLayout layout_;
  const voxels::Position start_;
  Cell* const cells_;
  RadixHeap heap_;
  std::array<int64_t, 26> offsets_{};
  int count_ = 0;
};

class FloodProcedure final : public Procedure {
 public:
  explicit FloodProcedure(const ir::Flood& method)
      : method_(method), layout_(method), basins_(method.extents.t * method.extents.z / layout_.depth) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    return threads(most_threads) * Basin::bytes(layout_, method_.task);
  }

  [[nodiscard]] std::string strategy() const override { return "pixels in the order of their cost, from a radix heap"; }

  void run(const Team& team, const backend::Launch& launch) const override {
    const flood::Job job = backend::job_of(method_, launch);
    const auto task = [&](int64_t basin, int worker) {
      const voxels::Position start = job.extents.position_of(static_cast<int>(basin * layout_.pixels));
      auto* memory = reinterpret_cast<Cell*>(launch.workspace + worker * Basin::bytes(layout_, method_.task));
      Basin(job, layout_, start, memory).run();
    };
    constexpr double kOperations = 64;  // a guess, for each pixel
    Team{team.workers, threads(team.threads)}.run(basins_, kOperations * job.extents.count(), std::ref(task));
  }

 private:
  [[nodiscard]] int threads(int most) const { return static_cast<int>(std::min<int64_t>(most, basins_)); }

  ir::Flood method_;
  FloodLayout layout_;
  int64_t basins_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Flood& method, const plan::PrimitiveStep& /*step*/) {
  return std::make_unique<FloodProcedure>(method);
}

}  // namespace dwell::cpu
