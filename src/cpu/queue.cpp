#include "cpu/queue.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <numeric>

#include "backend/transfer.h"
#include "base/shared_instance.h"
#include "cpu/totals.h"

namespace dwell::cpu {
namespace {

using backend::View;

constexpr int64_t kTasksPerThread = 8;   // evens out threads of unequal speed
constexpr int64_t kRowsPerHaloRow = 24;  // a band computes its halo again

void copy_rows(const View& from, const View& to) {
  if (from == to) return;  // the two sides of a feed's slot
  backend::Transfer(from, to).copy_on_host();
}

// A launch's region, cut into tiles for threads that share `slices` such regions.
class Tiling {
 public:
  Tiling(const Program& program, const Rect& region, int64_t slices, int64_t threads)
      : region_(region),
        left_(region.x0 & -kColumnStep),
        granule_(std::lcm(kOverrun, program.step.width)),
        strips_(divide_up(region.x1 - left_, program.strip_width / granule_ * granule_)),
        columns_(round_up(divide_up(region.x1 - left_, strips_), granule_)) {
    const int64_t even_bands = divide_up(threads == 1 ? 1 : kTasksPerThread * threads, strips_ * slices);
    const int64_t thrifty_bands = region.height() / std::max<int64_t>(kRowsPerHaloRow * program.halo_y, 1);
    rows_ =
        divide_up(region.height(), std::max(std::min(even_bands, thrifty_bands), divide_up(threads, strips_ * slices)));
  }

  [[nodiscard]] int64_t count() const { return strips_ * divide_up(region_.height(), rows_); }

  // It may be empty.
  [[nodiscard]] Rect operator[](int64_t index) const {
    const int64_t x = left_ + index % strips_ * columns_;
    const int64_t y = region_.y0 + index / strips_ * rows_;
    return region_.intersection({x, y, x + columns_, y + rows_});
  }

 private:
  Rect region_;
  int64_t left_;
  int64_t granule_;  // so that a tile has whole blocks
  int64_t strips_;
  int64_t columns_;
  int64_t rows_ = 0;
};

// One tile of the slice `at`, and in a scan of the frames after it too.
void run_in_stack(const Compiled& compiled, const backend::Launch& whole, backend::Slice at, const Rect& tile,
                  Workspace& workspace) {
  backend::SliceLaunch launch(whole);
  do {
    launch.move_to(at);
    for (size_t input = 0; input < compiled.places.size(); ++input) {
      const ir::Place& place = compiled.places[input];
      const int z = fold(static_cast<int>(at.z) + place.dz, static_cast<int>(whole.stack.depth), place.border);
      launch.move_image(input, {place.recalled ? std::min<int64_t>(at.t, 1) : at.t, z, at.c});
    }
    const Binding binding(compiled, launch, at);
    workspace.reserve(compiled.program, binding);
    Interpreter(compiled.program, binding, launch, workspace, tile).run();
  } while (compiled.scans && ++at.t < whole.stack.frames && !interrupt::requested(tile.width() * tile.height()));
}

void run_on_stack(const Procedure& procedure, const Team& team, const backend::Launch& whole) {
  constexpr int64_t kOperations = 32;  // a guess, for each pixel
  const Size input = whole.inputs.front().shape.size;
  const int64_t count = whole.stack.count();
  const int64_t work = kOperations * std::max(input.width * input.height, whole.size.width * whole.size.height);
  const auto run_slices = [&](int64_t first, int64_t end, const Team& own, int worker) {
    backend::SliceLaunch launch(whole);
    launch.workspace += worker * procedure.workspace_step(input, whole.size);
    for (int64_t number = first; number < end; ++number) {
      interrupt::throw_if_requested(work);
      launch.move_to(whole.slice(number));
      procedure.run(own, launch);
    }
  };
  const auto threads = static_cast<int>(procedure.slices_at_once(input, whole.size, count));
  if (threads == 1) return run_slices(0, count, team, 0);

  const int64_t each = divide_up(count, kTasksPerThread * threads);
  std::vector<std::exception_ptr> failures(threads);
  Team{team.workers, threads}.run(
      divide_up(count, each), static_cast<double>(work) * static_cast<double>(count), [&](int64_t task, int worker) {
        try {
          run_slices(task * each, std::min((task + 1) * each, count), {team.workers, 1}, worker);
        } catch (...) {
          failures[worker] = std::current_exception();
        }
      });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace

Queue::Queue(int threads, backend::Counters& counters)
    : workers_(shared_instance<Workers>()), workspaces_(threads), counters_(counters) {}

void Queue::upload(const View& host, const View& device, std::atomic<int64_t>& counter) {
  copy_rows(host, device);
  counter += host.shape.bytes();
}

void Queue::download(const View& device, const View& host, std::atomic<int64_t>& counter) {
  copy_rows(device, host);
  counter += host.shape.bytes();
}

void Queue::copy(const View& from, const View& to) {
  copy_rows(from, to);
  ++counters_.launches;
}

void Queue::clear(uint64_t address, int64_t bytes) {
  std::memset(reinterpret_cast<void*>(address), 0, bytes);
  ++counters_.launches;
}

void Queue::launch(const backend::Kernel& kernel, const backend::Launch& launch) {
  const auto& compiled = static_cast<const Compiled&>(kernel);
  const Program& program = compiled.program;
  const Binding binding(compiled, launch, {});
  const Rect& region = launch.region;

  int64_t operands = 0;
  for (const Call& call : binding.calls) operands += call.line.count + 1;
  const double work =
      static_cast<double>(region.width() * region.height() * launch.stack.count()) * static_cast<double>(operands);
  const int64_t threads = team().threads_for(work);
  const int64_t slices = launch.stack.count() / (compiled.scans ? launch.stack.frames : 1);
  const Tiling tiles(program, region, slices, threads);

  for (int64_t i = 0; i < threads; ++i) workspaces_[i].reserve(program, binding);
  std::atomic<bool> out_of_memory{false};
  team().run(tiles.count() * slices, work, [&](int64_t task, int worker) {
    const Rect tile = tiles[task % tiles.count()];
    if (tile.empty()) return;
    if (launch.stack.count() == 1) return Interpreter(program, binding, launch, workspaces_[worker], tile).run();
    try {
      run_in_stack(compiled, launch, launch.slice(task / tiles.count()), tile, workspaces_[worker]);
    } catch (const std::bad_alloc&) {
      out_of_memory = true;
    }
  });
  if (out_of_memory) throw std::bad_alloc();
  finish_totals(program.tallies, launch);
  counters_.launches += program.tallies.recipes.empty() ? 1 : 2;
}

void Queue::perform(const backend::Procedure& procedure, const backend::Launch& launch) {
  const auto& compiled = static_cast<const Procedure&>(procedure);
  launch.stack.count() == 1 ? compiled.run(team(), launch) : run_on_stack(compiled, team(), launch);
  ++counters_.launches;
}

}  // namespace dwell::cpu
