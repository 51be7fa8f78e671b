#include "cuda/queue.h"

#include <array>
#include <cstring>

#include "backend/transfer.h"
#include "base/error.h"
#include "cuda/geometry.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

using backend::View;

constexpr unsigned kEventDisableTiming = 2;
constexpr int64_t kLargestPitch = INT32_MAX;

CopySide side_of(const View& view, CopySide::MemoryType type) {
  const bool host = type == CopySide::kHost;
  return {
      0, 0, type, host ? view.row(0) : nullptr, host ? 0 : view.address, nullptr, static_cast<size_t>(view.strides.y)};
}

}  // namespace

Event::Event(const PrimaryContext& context, Use use)
    : context_(context), event_(context, &Driver::event_create, use == Use::kTiming ? 0 : kEventDisableTiming) {}

bool Event::reached() const {
  const uint64_t launch = last_launch;
  const Result result = context_.attempt(&Driver::event_query, handle());
  if (result == kNotReady) return false;
  context_.check(result, context_.driver().event_query.name);
  context_.health().finished(&context_, launch);
  return true;
}

void Event::wait() const {
  const uint64_t launch = last_launch;
  context_.call(&Driver::event_synchronize, handle());
  context_.health().finished(&context_, launch);
}

double Event::milliseconds_since(const backend::Event& earlier) const {
  float milliseconds = 0;
  wait();
  context_.call(&Driver::event_elapsed, &milliseconds, static_cast<const Event&>(earlier).handle(), handle());
  return milliseconds;
}

Queue::Queue(const PrimaryContext& context, backend::Counters& counters, Kind kind)
    : context_(context), counters_(counters), stream_(context, &Driver::stream_create, kind) {}

void Queue::transfer(const View& from, CopySide::MemoryType source, const View& to, CopySide::MemoryType target) {
  backend::Transfer(from, to).for_each_rows([&](const View& a, const View& b) { transfer_rows(a, source, b, target); });
}

void Queue::transfer_rows(const View& from, CopySide::MemoryType source, const View& to, CopySide::MemoryType target) {
  const Size size = from.shape.size;
  const bool contiguous = size.height == 1;
  if (!contiguous && std::max(from.strides.y, to.strides.y) > kLargestPitch) {
    for (int64_t y = 0; y < size.height; ++y) transfer_rows(from.rows({y, y + 1}), source, to.rows({y, y + 1}), target);
    return;
  }
  const auto bytes = static_cast<size_t>(from.shape.bytes());
  if (!contiguous) {
    const Copy2d rows{side_of(from, source), side_of(to, target), static_cast<size_t>(from.shape.row_bytes()),
                      static_cast<size_t>(size.height)};
    context_.call(&Driver::copy_2d, &rows, stream_.get());
  } else if (source == CopySide::kHost) {
    context_.call(&Driver::copy_to_device, to.address, from.row(0), bytes, stream_.get());
  } else if (target == CopySide::kHost) {
    context_.call(&Driver::copy_to_host, to.row(0), from.address, bytes, stream_.get());
  } else {
    context_.call(&Driver::copy_on_device, to.address, from.address, bytes, stream_.get());
  }
  if (source == target) ++counters_.launches;
}

void Queue::upload(const View& host, const View& device, std::atomic<int64_t>& counter) {
  transfer(host, CopySide::kHost, device, CopySide::kDevice);
  counter += host.shape.bytes();
}

void Queue::download(const View& device, const View& host, std::atomic<int64_t>& counter) {
  transfer(device, CopySide::kDevice, host, CopySide::kHost);
  counter += host.shape.bytes();
}

void Queue::copy(const View& from, const View& to) { transfer(from, CopySide::kDevice, to, CopySide::kDevice); }

void Queue::clear(uint64_t address, int64_t bytes) {
  context_.call(&Driver::fill, address, uint8_t{0}, static_cast<size_t>(bytes), stream_.get());
  ++counters_.launches;
}

template <class T>
void Queue::add_argument(const T& value) {
  const size_t offset = round_up(arguments_.size(), alignof(T));
  arguments_.resize(offset + sizeof value);
  std::memcpy(&arguments_[offset], &value, sizeof value);
}

void Queue::launch(const backend::Kernel& kernel, const backend::Launch& launch) {
  const auto& compiled = static_cast<const Kernel&>(kernel);
  Stack side_by_side = launch.stack;
  if (compiled.scans) side_by_side.frames = 1;
  const Geometry geometry = share_out(compiled.schedule, launch, side_by_side.count(), compiled.resident_blocks);
  arguments_.clear();
  add_argument(geometry.layout);
  if (geometry.lanes) {
    add_argument(*geometry.lanes);
    side_by_side = {};
  }
  const backend::Slice* step = launch.steps.data();
  for (const std::span<const View> views : {launch.inputs, launch.outputs}) {
    for (const View& view : views) {
      add_argument(device::Images{as_argument(view), step->t, step->z, step->c});
      ++step;
    }
  }
  for (size_t i = 0; i < launch.uniforms.size(); ++i) {
    if (compiled.uniforms[i] == ir::Precision::kF32) {
      add_argument(static_cast<float>(launch.uniforms[i]));
    } else {
      add_argument(launch.uniforms[i]);
    }
  }
  for (const Border border : compiled.schedule.tiles.borders) add_argument(border);
  for (const ir::Place& shift : compiled.shifts)
    add_argument(device::SliceShift{static_cast<int16_t>(shift.dz), static_cast<int16_t>(shift.border)});
  const int64_t results = add_totals(compiled.tallies, launch);
  const size_t finishes = arguments_.size();
  if (results > 0) add_argument(0);
  arguments_.resize(round_up(arguments_.size(), alignof(device::Image)));
  const auto launch_all = [&](const Stack& slices, int64_t blocks) {
    for_each_grid(launch.stack, slices, [&](const device::StackLayout& stack, int64_t grid_y, int64_t grid_z) {
      std::memcpy(&arguments_[offsetof(device::Layout, stack)], &stack, sizeof stack);
      launch_packed(compiled.function, launch.name,
                    {{blocks, grid_y, grid_z}, {device::kBlockThreads, 1, 1}, compiled.shared_bytes}, arguments_.data(),
                    arguments_.size(), compiled.starts_early);
    });
  };
  launch_all(side_by_side, geometry.blocks);
  if (results == 0) return;
  arguments_[finishes] = std::byte{1};
  launch_all(launch.stack, divide_up<int64_t>(results, device::kWarp));
}

int64_t Queue::add_totals(const plan::Tallies& tallies, const backend::Launch& launch) {
  constexpr int64_t kWord = sizeof(measure::Unsigned);
  int64_t results = 0;
  plan::TotalsLayout layout;
  for (size_t i = 0; i < tallies.all.size(); ++i) {
    layout = tallies.layout(i, layout.end, launch.size, launch.stack);
    const plan::Tally& tally = tallies.all[i];
    const uint64_t address =
        tally.measure.is_alarm() ? launch.outputs[tally.output].address : launch.totals + layout.offset * kWord;
    add_argument(device::Images{
        {reinterpret_cast<unsigned char*>(address), layout.digit_step, static_cast<int>(layout.results), 1},
        layout.t * kWord,
        layout.z * kWord,
        layout.c * kWord});
    results = std::max(results, layout.results);
  }
  return results;
}

void Queue::perform(const backend::Procedure& procedure, const backend::Launch& launch) {
  static_cast<const Procedure&>(procedure).run_on_stack(*this, launch);
}

void Queue::launch_packed(FunctionHandle function, std::string_view name, const backend::Grid& grid, void* argument,
                          size_t bytes, bool starts_early) {
  // CU_LAUNCH_PARAM_BUFFER_POINTER, CU_LAUNCH_PARAM_BUFFER_SIZE and CU_LAUNCH_PARAM_END.
  std::array<void*, 5> extra{reinterpret_cast<void*>(1), argument, reinterpret_cast<void*>(2), &bytes, nullptr};
  launch(function, name, grid, nullptr, extra.data(), starts_early);
}

void Queue::launch(FunctionHandle function, std::string_view name, const backend::Grid& grid, void** parameters,
                   void** extra, bool starts_early) {
  constexpr LaunchAttribute kEarly{LaunchAttribute::kMayStartEarly, {1}};
  const auto narrow = [](const backend::Extent& sides) {
    return std::array{static_cast<unsigned>(sides[0]), static_cast<unsigned>(sides[1]),
                      static_cast<unsigned>(sides[2])};
  };
  const LaunchConfig config{
      narrow(grid.blocks),   narrow(grid.threads), static_cast<unsigned>(grid.shared_bytes), stream_.get(), &kEarly,
      starts_early ? 1U : 0U};
  context_.call(&Driver::launch, &config, function, parameters, extra);
  ++counters_.launches;
  last_launch_ = context_.health().launched(&context_, name);
  if (waits_for_launches_) synchronize();
}

void Queue::record(backend::Event& event) {
  auto& recorded = static_cast<Event&>(event);
  const uint64_t launch = last_launch_;
  context_.call(&Driver::event_record, recorded.handle(), stream_.get());
  recorded.last_launch = launch;
}

void Queue::wait_for(const backend::Event& event) {
  const auto& awaited = static_cast<const Event&>(event);
  const uint64_t launch = awaited.last_launch;
  context_.call(&Driver::stream_wait, stream_.get(), awaited.handle(), 0U);
  if (launch > last_launch_) last_launch_ = launch;
}

void Queue::synchronize() {
  const uint64_t launch = last_launch_;
  context_.call(&Driver::stream_synchronize, stream_.get());
  context_.health().finished(&context_, launch);
}

void Queue::settle() noexcept {
  try {
    synchronize();
  } catch (const std::exception&) {
    // A loss has been noted for the next call, and there is nothing more to wait for.
  }
}

}  // namespace dwell::cuda
