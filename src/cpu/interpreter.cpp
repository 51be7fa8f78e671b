#include "cpu/interpreter.h"

#include <hwy/cache_control.h>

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

}  // namespace

void Workspace::reserve(const Program& program, const Binding& binding) {
  lines_.resize(std::max(lines_.size(), divide_up(program.workspace_bytes, sizeof(CacheLine))));
  calls_.reserve(binding.calls.size());
  pointers_.resize(binding.line_count);
  rings_.resize(binding.line_count);
  margins_.resize(binding.line_count);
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
  run_steps(start_calls());
  hwy::FlushStream();
}

void Interpreter::run_steps(int64_t row_work) {
  const std::span<Workspace::Running> calls = workspace_.calls_;
  Prefetcher& prefetcher = workspace_.prefetcher_;
  int64_t work = 0;
  const int rows = program_.rows_at_once;
  for (int first = y0_ - 2 * program_.halo_y; first < y1_; first += rows) {
    work += rows * row_work;
    if (work >= interrupt::kQuantum && interrupt::requested(std::exchange(work, 0))) return;
    prefetcher.begin_steps(first, rows);
    int step = first;
    for (auto call = calls.begin(), group = call; call != calls.end();) {
      Workspace::Running& running = *call++;
      const int y = step + running.lead;
      if (y >= running.first_row && y < running.end_row) {
        if (row_work >= interrupt::kQuantum && interrupt::requested()) return;
        if (running.shares > 0) upcoming_ = prefetcher.next_shares(running.shares);
        run_row(running, y);
        Prefetcher::fetch(upcoming_);
        upcoming_.bytes = 0;
      }
      if (!running.ends_group) continue;
      if (++step < first + rows) {
        call = group;
      } else {
        group = call;
        step = first;
      }
    }
  }
}

inline void Interpreter::run_row(Workspace::Running& running, int y) {
  running.line.y = y;
  const bool steady = y >= running.first_steady && y < running.end_steady;
  steady ? advance(running) : locate(running);
  if (steady && running.routine != nullptr) {
    running.routine(running.line);
  } else {
    execute(running);
  }
  for (size_t i = running.first_result; running.pads && i < running.end_pointer; ++i)
    workspace_.margins_[i].write(workspace_.pointers_[i]);
}

// Gives the work of one step.
int64_t Interpreter::start_calls() {
  const std::vector<Call>& calls = binding_.calls;
  std::vector<Workspace::Running>& needed = workspace_.calls_;
  workspace_.prefetcher_.reset();
  needed.clear();
  for (unsigned i = 0, pointer = 0; i < calls.size(); pointer += calls[i++].pointer_count()) {
    const Instruction& instruction = *calls[i].instruction;
    Workspace::Running running = start(calls[i], pointer);
    if (!calls[i].idle) follow_image(instruction, running);
    if (!calls[i].idle && workspace_.avoided_[i] == 0) {
      start_lines(running);
      needed.push_back(running);
    }
    if (instruction.ends_group && !needed.empty()) needed.back().ends_group = true;
  }
  const auto work_of = [](const Workspace::Running& own) { return operations_of(*own.call) * own.line.length; };
  int64_t work = 1;
  for (const Workspace::Running& running : needed) work += work_of(running);
  int64_t done = 1;
  for (int shared = 0; Workspace::Running & running : needed) {
    done += work_of(running);
    running.shares = static_cast<int>(Prefetcher::kShares * done / work) - shared;
    shared += running.shares;
  }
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

Workspace::Running Interpreter::start(const Call& call, unsigned first_pointer) {
  const Instruction& instruction = *call.instruction;
  const std::vector<PlaneId>& results = instruction.results;
  Workspace::Running running{.call = &call,
                             .first_pointer = first_pointer,
                             .first_result = first_pointer + call.lines_read(),
                             .end_pointer = first_pointer + call.pointer_count(),
                             .line = call.line};
  Rect part{x0_, y0_, x1_, y1_};
  if (!results.empty()) {
    const Plane& plane = program_.planes[results.front()];
    running.lead = plane.halo_y;
    part = {align_down(x0_ - plane.halo_x), y0_ - plane.halo_y, x1_ + plane.halo_x, y1_ + plane.halo_y};
    if (!plane.wrapped) part = part.intersection(Rect::of(launch_.size));
  }
  running.line.upcoming = &upcoming_;
  running.line.streams = streams(instruction);
  running.line.x = static_cast<int>(part.x0);
  running.line.length = static_cast<int>(part.width());
  running.line.in = &workspace_.pointers_[first_pointer];
  running.line.out = &workspace_.pointers_[running.first_result];
  running.line.first_y = running.first_row = static_cast<int>(part.y0);
  running.end_row = static_cast<int>(part.y1);
  if (const Plane* plane = results.empty() ? nullptr : &program_.planes[results.front()]) {
    if (!plane->varies_along_y) running.end_row = running.first_row + 1;
    running.repeats = plane->repeats;
    if (plane->spread) running.spread = running.line.length;
    if (!plane->varies_along_x) running.line.length = 1;
  }
  int reach = std::abs(instruction.from.dy);
  for (const Operand& operand : call.operands) reach = std::max(reach, operand.reach_y());
  running.first_steady = std::max(running.first_row, reach) + 1;
  running.end_steady = height_ - reach;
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
  const int64_t from = int64_t{running.line.x} + instruction.from.dx;
  const bool in_runs = instruction.key.family == Family::kSplit && (from < 0 || from + running.line.length > width_);
  if (!in_runs && !instruction.slides() && !running.repeats && running.spread == 0 && program_.step.height == 1)
    running.routine = call.routine;
  return running;
}

// Finds the rings and the margins of a call's lines.
void Interpreter::start_lines(Workspace::Running& running) {
  const Instruction& instruction = *running.call->instruction;
  const auto ring_of = [&](PlaneId id) -> Workspace::Ring {
    if (const backend::View* image = workspace_.images_[id]) return {image->strides.y};
    const Plane& plane = program_.planes[id];
    const auto pitch = static_cast<ptrdiff_t>(plane.pitch);
    return {pitch, pitch * plane.depth, memory_ + plane.offset + pitch * plane.depth};
  };
  Workspace::Ring* rings = workspace_.rings_.data();
  size_t i = running.first_pointer;
  rings[i] = rings[running.first_result] = {};
  if (instruction.key.family == Family::kSplit) rings[i] = {launch_.inputs[instruction.image].strides.y};
  if (instruction.key.family == Family::kMerge)
    rings[running.first_result] = {launch_.outputs[instruction.image].strides.y};
  for (const Operand& operand : running.call->operands) rings[i++] = ring_of(operand.plane);
  i = running.first_result;
  for (const PlaneId result : instruction.results) {
    const Plane& plane = program_.planes[result];
    Margins margins;
    if (plane.pad) {
      const void* fill = plane.pad->fill == kAbsent ? nullptr : sample(plane.pad->fill, origin_, 0);
      margins = {plane, x0_, x1_, width_, running.line.x, fill};
    }
    running.pads = running.pads || !margins.empty();
    workspace_.margins_[i] = margins;
    rings[i++] = ring_of(result);
  }
}

void Interpreter::follow_image(const Instruction& instruction, const Workspace::Running& running) {
  const Family family = instruction.key.family;
  if (family != Family::kSplit && (family != Family::kMerge || instruction.step != Size{1, 1})) return;
  // The processor follows stores along whole rows well by itself, and may then not even read their cache lines.
  if (family == Family::kMerge && (running.line.streams || x1_ - x0_ == width_)) return;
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

// Sets a call's pointers for a row that is not steady. They are then right for a steady row after it.
void Interpreter::locate(const Workspace::Running& running) {
  const Instruction& instruction = *running.call->instruction;
  const Line& line = running.line;
  void** pointer = &workspace_.pointers_[running.first_pointer];
  if (instruction.key.family == Family::kSplit) {
    const backend::View& image = launch_.inputs[instruction.image];
    *pointer = image.row(std::clamp(line.y + instruction.from.dy, 0, height_ - 1)) +
               std::clamp(line.x + instruction.from.dx, 0, width_ - 1) * image.strides.x;
  }
  for (const Operand& operand : running.call->operands) *pointer++ = resolve(operand, line.x, line.y);
  pointer = &workspace_.pointers_[running.first_result];
  for (const PlaneId result : instruction.results) *pointer++ = sample(result, line.x, line.y);
}

void Interpreter::execute(Workspace::Running& running) {
  const Call& call = *running.call;
  const Instruction& instruction = *call.instruction;
  const Line& line = running.line;
  if (instruction.key.family == Family::kSplit) return load(instruction, call.routine, line);
  if (instruction.slides()) return slide(running);
  void*& result = workspace_.pointers_[running.first_result];
  // A row that the stores drop is needed only by a window, or by a later row.
  if (program_.step.height > 1 && line.y % program_.step.height != 0 && running.lead == 0 && line.ahead == nullptr &&
      instruction.scratch == kAbsent &&
      (instruction.results.empty() || program_.planes[instruction.results.front()].varies_along_y))
    return;
  if (instruction.key.family == Family::kMerge) {
    const backend::View& image = launch_.outputs[instruction.image];
    result = image.row(line.y / instruction.step.height) + line.x / instruction.step.width * image.strides.x;
  }
  if (running.repeats && !is_new(call, running)) return;
  call.routine(line);
  if (running.spread > 0) spread(static_cast<std::byte*>(result), info(instruction.key.lane).bytes, running.spread);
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

}  // namespace dwell::cpu
