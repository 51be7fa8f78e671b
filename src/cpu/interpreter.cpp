#include "cpu/interpreter.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/interrupt.h"
#include "base/samples.h"

namespace dwell::cpu {
namespace {

int align_down(int column) { return column & -kColumnStep; }

// Copies a line's first sample to the rest, and to some of its overrun.
void spread(std::byte* line, int sample_bytes, int length) {
  uint64_t word = 0;
  std::memcpy(&word, line, sizeof word);
  word &= ~uint64_t{0} >> (64 - 8 * sample_bytes);
  for (int bytes = sample_bytes; bytes < 8; bytes *= 2) word |= word << 8 * bytes;
  const std::array block{word, word, word, word, word, word, word, word};
  for (std::byte* end = line + int64_t{length} * sample_bytes; line < end; line += sizeof block)
    std::memcpy(line, block.data(), sizeof block);
}

// For one sample. A median counts its whole window for each bit.
int64_t operations_of(const Call& call) {
  const int64_t count = call.line.count;
  const Family family = call.instruction->key.family;
  if (family == Family::kHistograms) return int64_t{4} * kByteValues;
  if (family == Family::kHuang) return 64 * count + kByteValues;
  if (family == Family::kMiddle) return count * count * count;
  return family == Family::kMedian ? 8 * count * call.line.window : count + 1;
}

// Of its routine's Fetcher, if it has one.
unsigned images_fetched(const RoutineKey& key) {
  if (key.family == Family::kSort || key.family == Family::kMiddle) return key.channels == 3 ? 2 : 0;
  const bool sums_along = key.family == Family::kTally && key.measure == ir::Measure::Kind::kSum && key.along_x;
  return sums_along && key.other != SampleType::kF64 && key.lane != SampleType::kF64 ? 1 : 0;
}

}  // namespace

void Workspace::reserve(const Program& program, const Binding& binding) {
  lines_.resize(std::max(lines_.size(), divide_up(program.workspace_bytes, sizeof(CacheLine))));
  calls_.resize(binding.calls.size());
  pointers_.resize(binding.line_count);
  rings_.resize(binding.line_count);
  changed_.resize(program.planes.size());
  images_.resize(program.planes.size());
  avoided_.resize(binding.calls.size());
  prefetcher_.reserve(binding.calls.size());
}

Interpreter::Interpreter(const Program& program, const Binding& binding, const backend::Launch& launch,
                         Workspace& workspace, const Rect& tile)
    : program_(program),
      binding_(binding),
      launch_(launch),
      workspace_(workspace),
      memory_(reinterpret_cast<std::byte*>(workspace.lines_.data())),
      x0_(static_cast<int>(tile.x0)),
      y0_(static_cast<int>(tile.y0)),
      x1_(static_cast<int>(tile.x1)),
      y1_(static_cast<int>(tile.y1)),
      width_(static_cast<int>(launch.size.width)),
      height_(static_cast<int>(launch.size.height)),
      origin_(align_down(x0_) - program.margin) {}

void Interpreter::run() {
  fill_uniforms();
  avoid_copies();
  std::ranges::fill(workspace_.changed_, 0);
  const int64_t row_work = start_calls();
  const std::span<const Call> calls = binding_.calls;
  Workspace::Running* const all = workspace_.calls_.data();
  Prefetcher& prefetcher = workspace_.prefetcher_;
  int64_t work = 0;
  const int rows = program_.rows_at_once;
  for (int first = y0_ - 2 * program_.halo_y; first < y1_; first += rows) {
    work += rows * row_work;
    if (work >= interrupt::kQuantum && interrupt::requested(std::exchange(work, 0))) return;
    prefetcher.begin_steps(first, rows);
    for (size_t i = 0, group = 0, turn = 0; i < calls.size();) {
      Workspace::Running& running = all[i];
      const int y = first + static_cast<int>(turn) + running.lead;
      if (y >= running.first_row && y < running.end_row) {
        if (row_work >= interrupt::kQuantum && interrupt::requested()) return;
        if (running.prefetches) prefetcher.fetch_share({running.line.upcoming.data(), running.deferred});
        run_row(calls[i], running, y);
      }
      ++i;
      if (!running.ends_group) continue;
      if (std::cmp_less(++turn, rows)) {
        i = group;
      } else {
        group = i;
        turn = 0;
      }
    }
  }
}

inline void Interpreter::run_row(const Call& call, Workspace::Running& running, int y) {
  running.line.y = y;
  if (running.routine != nullptr && y >= running.first_steady && y < running.end_steady) {
    advance(running);
    running.routine(running.line);
  } else {
    execute(call, running);
  }
  if (!running.pads) return;
  for (const PlaneId result : call.instruction->results) pad(result, y);
}

// Gives the work of one step.
int64_t Interpreter::start_calls() {
  constexpr int kMostShares = 16;
  constexpr int kMostDeferring = 6;
  const std::vector<Call>& calls = binding_.calls;
  Prefetcher& prefetcher = workspace_.prefetcher_;
  prefetcher.reset();
  int64_t work = 0;
  int busy = 0;  // calls that have work at each step
  for (size_t i = 0, pointer = 0; i < calls.size(); pointer += calls[i++].pointer_count()) {
    const Instruction& instruction = *calls[i].instruction;
    Workspace::Running& running = workspace_.calls_[i] = start(calls[i], pointer);
    running.ends_group = instruction.ends_group;
    if (!calls[i].idle) follow_image(instruction, running);
    if (calls[i].idle || workspace_.avoided_[i] != 0) running.end_row = running.first_row;
    running.prefetches = running.end_row > running.first_row + 1;
    busy += running.prefetches ? 1 : 0;
    work += operations_of(calls[i]) * running.line.length;
  }
  // Among many calls a share is so small that it may as well be asked for at once.
  bool defers = false;
  for (size_t i = 0; busy <= kMostDeferring && i < calls.size(); ++i) {
    Workspace::Running& running = workspace_.calls_[i];
    if (running.prefetches) running.deferred = images_fetched(calls[i].instruction->key);
    defers = defers || running.deferred > 0;
  }
  // Any other lone call along whole rows has no work to wait behind, and the processor follows it well if it goes
  // forwards.
  const bool forwards = std::ranges::none_of(program_.instructions, &Instruction::mirrored);
  if (busy == 1 && !defers && x1_ - x0_ == width_ && forwards) prefetcher.reset();
  const int every = divide_up(std::max(busy, 1), kMostShares);
  int turn = 0;
  for (Workspace::Running& running : workspace_.calls_) running.prefetches = running.prefetches && turn++ % every == 0;
  prefetcher.share_out(divide_up(std::max(busy, 1), every));
  return work;
}

std::byte* Interpreter::sample(PlaneId id, int x, int y) const {
  if (const backend::View* image = workspace_.images_[id]) return image->row(y) + x * image->strides.x;
  const Plane& plane = program_.planes[id];
  const size_t place = plane.depth == 1 ? 0 : (y + plane.halo_y) % plane.depth;
  return memory_ + plane.offset + place * plane.pitch + static_cast<ptrdiff_t>(x - origin_) * info(plane.lane).bytes;
}

std::byte* Interpreter::resolve(const Operand& operand, int x, int y) const {
  if (program_.planes[operand.plane].wrapped) return sample(operand.plane, x + operand.dx, y + operand.dy);
  const int row = fold(y + operand.dy, height_, operand.edge.border);
  return sample(row < 0 ? operand.edge.fill : operand.plane, x + operand.dx, row);
}

void Interpreter::fill_uniforms() {
  for (const Plane& plane : program_.planes) {
    if (!plane.uniform) continue;
    with_any_type(plane.lane, [&](auto zero) {
      using Sample = decltype(zero);
      std::fill_n(reinterpret_cast<Sample*>(memory_ + plane.offset), x1_ + program_.margin - origin_,
                  static_cast<Sample>(binding_.value(*plane.uniform)));
    });
  }
}

Workspace::Running Interpreter::start(const Call& call, size_t first_pointer) {
  const std::vector<PlaneId>& results = call.instruction->results;
  Workspace::Running running{
      .first_pointer = static_cast<unsigned>(first_pointer),
      .end_pointer = static_cast<unsigned>(first_pointer + call.operands.size() + results.size()),
      .line = call.line};
  Rect part{x0_, y0_, x1_, y1_};
  Workspace::Ring* ring = &workspace_.rings_[first_pointer];
  const auto add_ring = [&](PlaneId id) {
    const Plane& plane = program_.planes[id];
    const auto pitch = static_cast<ptrdiff_t>(plane.pitch);
    const backend::View* image = workspace_.images_[id];
    *ring++ = {image != nullptr ? image->strides.y : pitch, image != nullptr ? 0 : pitch * plane.depth,
               memory_ + plane.offset + pitch * plane.depth};
  };
  int reach = 0;
  for (const Operand& operand : call.operands) {
    add_ring(operand.plane);
    reach = std::max(reach, operand.reach_y());
  }
  for (const PlaneId result : results) add_ring(result);
  if (!results.empty()) {
    const Plane& plane = program_.planes[results.front()];
    running.lead = plane.halo_y;
    part = {align_down(x0_ - plane.halo_x), y0_ - plane.halo_y, x1_ + plane.halo_x, y1_ + plane.halo_y};
    if (!plane.wrapped) part = part.intersection(Rect::of(launch_.size));
  }
  running.line.x = static_cast<int>(part.x0);
  running.line.length = static_cast<int>(part.width());
  running.line.in = &workspace_.pointers_[first_pointer];
  running.line.out = &workspace_.pointers_[first_pointer + call.operands.size()];
  running.line.first_y = running.first_row = static_cast<int>(part.y0);
  running.end_row = static_cast<int>(part.y1);
  if (const Plane* plane = results.empty() ? nullptr : &program_.planes[results.front()]) {
    if (!plane->varies_along_y) running.end_row = running.first_row + 1;
    running.repeats = plane->repeats;
    if (plane->spread) running.spread = running.line.length;
    if (!plane->varies_along_x) running.line.length = 1;
  }
  running.pads = (x0_ <= program_.halo_x || x1_ >= width_ - program_.halo_x) &&
                 std::ranges::any_of(results, [&](PlaneId id) { return program_.planes[id].pad.has_value(); });
  running.first_steady = std::max(running.first_row, reach) + 1;
  running.end_steady = height_ - reach;
  const Instruction& instruction = *call.instruction;
  const bool skips_taps = call.operands.size() < instruction.operands.size();
  if (instruction.tally != kAbsent) {
    running.line.tally.columns = memory_ + program_.planes[instruction.scratch].offset;
    if (instruction.plain_sum != kAbsent)
      running.line.tally.plain_sum = memory_ + program_.planes[instruction.plain_sum].offset;
    running.line.tally.end_y = running.end_row;
  } else if (instruction.scratch != kAbsent && !skips_taps) {
    running.line.ahead = sample(instruction.scratch, running.line.x, 0);
  }
  if (instruction.key.family == Family::kHuang) running.line.ahead = memory_ + program_.histogram_offset;
  const bool moves = instruction.key.family == Family::kSplit || instruction.key.family == Family::kMerge;
  if (!moves && !instruction.slides() && !running.repeats && running.spread == 0 && program_.step.height == 1)
    running.routine = call.routine;
  return running;
}

void Interpreter::follow_image(const Instruction& instruction, const Workspace::Running& running) {
  const Family family = instruction.key.family;
  if (family != Family::kSplit && (family != Family::kMerge || instruction.step != Size{1, 1})) return;
  const backend::View& image = (family == Family::kSplit ? launch_.inputs : launch_.outputs)[instruction.image];
  const auto& [dx, dy, edge] = instruction.from;
  const int64_t x = int64_t{running.line.x} + dx;
  const Rect part{x, int64_t{running.first_row} + dy, x + running.line.length, int64_t{running.end_row} + dy};
  workspace_.prefetcher_.follow(image, part.intersection(Rect::of(launch_.size)), running.lead + dy);
}

inline void Interpreter::advance(const Workspace::Running& running) {
  void** pointers = workspace_.pointers_.data();
  const Workspace::Ring* rings = workspace_.rings_.data();
  for (size_t i = running.first_pointer, end = running.end_pointer; i < end; ++i) {
    std::byte* next = static_cast<std::byte*>(pointers[i]) + rings[i].pitch;
    pointers[i] = next < rings[i].end ? next : next - rings[i].bytes;
  }
}

void Interpreter::execute(const Call& call, Workspace::Running& running) {
  const Instruction& instruction = *call.instruction;
  const Line& line = running.line;
  if (instruction.key.family == Family::kSplit) return load(instruction, call.routine, line);
  if (instruction.slides()) return slide(call, running);
  void** pointers = &workspace_.pointers_[running.first_pointer];
  const size_t count = call.operands.size();
  const bool merges = instruction.results.empty();
  if (line.y >= running.first_steady && line.y < running.end_steady) {
    advance(running);
  } else {
    for (size_t i = 0; i < count; ++i) pointers[i] = resolve(call.operands[i], line.x, line.y);
    for (size_t i = 0; i < instruction.results.size(); ++i)
      pointers[count + i] = sample(instruction.results[i], line.x, line.y);
  }
  // A row that the stores drop is needed only by a window, or by a later row.
  if (program_.step.height > 1 && line.y % program_.step.height != 0 && running.lead == 0 && line.ahead == nullptr &&
      instruction.scratch == kAbsent && (merges || program_.planes[instruction.results.front()].varies_along_y))
    return;
  if (instruction.key.family == Family::kMerge) {
    const Size step = instruction.step;
    const backend::View& image = launch_.outputs[instruction.image];
    pointers[count] = step == Size{1, 1} ? image.row(line.y) + line.x * image.strides.x
                                         : image.row(line.y / step.height) + line.x / step.width * image.strides.x;
  }
  if (running.repeats && !is_new(call, running)) return;
  call.routine(line);
  if (running.spread > 0)
    spread(static_cast<std::byte*>(pointers[count]), info(instruction.key.lane).bytes, running.spread);
}

bool Interpreter::is_new(const Call& call, Workspace::Running& running) {
  const Instruction& instruction = *call.instruction;
  bool changed = false;
  if (instruction.key.family == Family::kGather) {
    const int32_t row = *static_cast<const int32_t*>(running.line.in[1]);
    changed = std::exchange(running.source_row, row) != row;
  }
  for (const Operand& operand : call.operands) changed = changed || workspace_.changed_[operand.plane] != 0;
  workspace_.changed_[instruction.results.front()] = changed ? 1 : 0;
  return changed;
}

// Inside the image, and round a wrapped border, pixels come in runs. Other borders give them one by one.
void Interpreter::load(const Instruction& instruction, Routine routine, Line line) {
  const int end = line.x + line.length;
  const std::vector<PlaneId>& results = instruction.results;
  const backend::View& image = launch_.inputs[instruction.image];
  const auto& [dx, dy, edge] = instruction.from;
  const int y = fold(line.y + dy, height_, edge.border);
  std::array<void*, size_t{kMaxChannels} * ir::AxisMap::kLongestStep> out{};
  const void* pixels = nullptr;
  line.in = &pixels;
  line.out = out.data();
  for (; line.x < end; line.x += line.length) {
    const int x = fold(line.x + dx, width_, edge.border);
    line.length = x >= 0 && (x == line.x + dx || edge.border == Border::kWrap) ? std::min(end - line.x, width_ - x) : 1;
    for (size_t c = 0; c < results.size(); ++c) out[c] = sample(results[c], line.x, line.y);
    if (x < 0 || y < 0) {
      const size_t bytes = static_cast<size_t>(line.length) * info(image.shape.format.type).bytes;
      for (size_t c = 0; c < results.size(); ++c) std::memcpy(out[c], sample(edge.fill, line.x, 0), bytes);
      continue;
    }
    pixels = image.row(y) + x * image.strides.x;
    routine(line);
  }
}

void Interpreter::pad(PlaneId id, int y) {
  const Plane& plane = program_.planes[id];
  if (!plane.pad) return;
  with_type(plane.lane, [&](auto zero) {
    using Sample = decltype(zero);
    auto* line = reinterpret_cast<Sample*>(sample(id, origin_, y));
    const Sample fill =
        plane.pad->fill == kAbsent ? zero : *reinterpret_cast<Sample*>(sample(plane.pad->fill, origin_, 0));
    const Border border = plane.pad->border;
    const auto place = [&](int x) { return line + (x - origin_); };
    const auto write = [&](int first, int end) {
      if (first >= end) return;
      const int source = fold(end - 1, width_, border);
      if (border == Border::kConstant || border == Border::kClamp) {
        std::fill(place(first), place(end), Sample{source < 0 ? fill : *place(source)});
      } else if (plane.pad_columns < width_) {  // one reflection
        std::reverse_copy(place(source), place(source + end - first), place(first));
      } else {
        for (int x = first; x < end; ++x) *place(x) = *place(fold(x, width_, border));
      }
    };
    write(std::max(x0_ - plane.halo_x, -plane.pad_columns), 0);
    write(width_, std::min(x1_ + plane.halo_x, width_ + plane.pad_columns));
  });
}

}  // namespace dwell::cpu
