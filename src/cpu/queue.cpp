#include "cpu/queue.h"

#include <algorithm>
#include <cstring>

#include "base/shared_instance.h"

namespace dwell::cpu {
namespace {

using backend::View;

constexpr int64_t kTasksPerThread = 8;   // evens out threads of unequal speed
constexpr int64_t kRowsPerHaloRow = 24;  // a band computes its halo again

void copy_rows(const View& from, const View& to) {
  if (from == to) return;  // the two sides of a feed's slot
  if (from.contiguous() && to.contiguous()) {
    std::memcpy(to.row(0), from.row(0), from.shape.bytes());
    return;
  }
  for (int64_t y = 0; y < from.shape.size.height; ++y) std::memcpy(to.row(y), from.row(y), from.shape.row_bytes());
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
  const Binding binding(compiled, launch);
  const Rect& region = launch.region;

  int64_t operands = 0;
  for (const Call& call : binding.calls) operands += call.line.count + 1;
  const double work = static_cast<double>(region.width() * region.height()) * static_cast<double>(operands);
  const int64_t threads = team().threads_for(work);

  const int64_t left = region.x0 & -kColumnStep;
  const int64_t strips = divide_up<int64_t>(region.x1 - left, program.strip_width);
  const int64_t columns = round_up<int64_t>(divide_up(region.x1 - left, strips), kOverrun);
  const int64_t even_bands = divide_up(threads == 1 ? 1 : kTasksPerThread * threads, strips);
  const int64_t thrifty_bands = region.height() / std::max<int64_t>(kRowsPerHaloRow * program.halo_y, 1);
  const int64_t rows =
      divide_up(region.height(), std::max(std::min(even_bands, thrifty_bands), divide_up(threads, strips)));

  for (int64_t i = 0; i < threads; ++i) workspaces_[i].reserve(program, binding);
  team().run(strips * divide_up(region.height(), rows), work, [&](int64_t task, int worker) {
    const int64_t x = left + task % strips * columns;
    const int64_t y = region.y0 + task / strips * rows;
    const Rect tile = region.intersection({x, y, x + columns, y + rows});
    if (!tile.empty()) Interpreter(program, binding, launch, workspaces_[worker], tile).run();
  });
  ++counters_.launches;
}

void Queue::perform(const backend::Procedure& procedure, const backend::Launch& launch) {
  static_cast<const Procedure&>(procedure).run(team(), launch);
  ++counters_.launches;
}

}  // namespace dwell::cpu
