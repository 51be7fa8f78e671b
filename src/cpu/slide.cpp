// Long windows, which share work between neighbours instead of reading every sample for every result.
#include <algorithm>
#include <array>
#include <cstring>
#include <initializer_list>

#include "cpu/interpreter.h"

namespace dwell::cpu {
namespace {

void apply(Routine routine, Line& line, std::initializer_list<void*> out, std::initializer_list<const void*> in) {
  line.out = out.begin();
  line.in = in.begin();
  line.count = static_cast<int>(in.size());
  routine(line);
}

}  // namespace

// The four below change the Line, which is quicker to restore than to copy.
void Interpreter::slide(Workspace::Running& running) {
  const Call& call = *running.call;
  Line& line = running.line;
  const int length = line.length;
  const int rows_done = line.y - running.first_row;
  const Family family = call.instruction->key.family;
  if (family == Family::kRowSum) {
    sum_along(call, line);
  } else if (family != Family::kExtreme) {
    sum_down(call, line, rows_done);
  } else {
    call.operands.front().rows > 1 ? pick_down(call, line, rows_done) : pick_along(call, line);
  }
  line.in = &workspace_.pointers_[running.first_pointer];
  line.out = &workspace_.pointers_[running.first_result];
  line.length = length;
}

// Starts at the first column that is needed, because a sum would carry along the rubbish before it.
void Interpreter::sum_along(const Call& call, Line& line) {
  const Operand& window = call.operands.front();
  const PlaneId result = call.instruction->results.front();
  const int x = std::max(x0_ - program_.planes[result].halo_x, 0);
  line.length -= x - line.x;
  line.window = window.columns;
  apply(call.routine, line, {sample(result, x, line.y)}, {resolve(window, x, line.y)});
}

// Between rows, the scratch holds the sums, or the histograms, of all of the next window but its last row.
void Interpreter::sum_down(const Call& call, Line& line, int rows_done) {
  const Operand& window = call.operands.front();
  const auto row = [&](int i) { return resolve(window, line.x, line.y + i); };
  const Plane& scratch = program_.planes[call.instruction->scratch];
  std::byte* carried = memory_ + scratch.offset;
  void* const result = line.out[0];
  const void* const leaving = line.in[0];
  line.window = window.columns;
  if (rows_done == 0) {
    std::memset(carried, 0,
                static_cast<size_t>(line.length + window.columns - 1) * info(scratch.lane).bytes * scratch.depth);
    for (int i = 0; i < window.rows - 1; ++i) apply(call.routine, line, {nullptr, carried}, {row(i)});
  }
  apply(call.routine, line, {result, carried}, {row(window.rows - 1), leaving});
}

// Each round picks among four spans, which gives spans four times as long. Those of the last round may overlap.
// For a window of any length that is at most eight rounds, and all of them use whole vectors.
void Interpreter::pick_along(const Call& call, Line& line) {
  constexpr int kRadix = 4;
  const Operand& window = call.operands.front();
  const ptrdiff_t bytes = info(call.instruction->key.lane).bytes;
  const auto* from = static_cast<const std::byte*>(line.in[0]);
  void* const result = line.out[0];
  void* const scratch = sample(call.instruction->scratch, line.x + window.dx, 0);
  const int length = line.length;
  std::array<const void*, kRadix> in{};
  for (int span = 1; span < window.columns; span *= kRadix) {
    const int reached = std::min(span * kRadix, window.columns);
    line.count = divide_up(reached, span);
    line.length = length + window.columns - reached;
    for (int i = 0; i < line.count; ++i) in[i] = from + std::min(i * span, reached - span) * bytes;
    line.in = in.data();
    line.out = reached == window.columns ? &result : &scratch;
    call.routine(line);
    from = static_cast<const std::byte*>(scratch);
  }
}

// Van Herk's method. Rows come in blocks as tall as the window, so a window is the tail of one block and the head of
// the next. Scratch line i is the extreme of the tail from row i on, except that line 0 is that of the head so far.
void Interpreter::pick_down(const Call& call, Line& line, int rows_done) {
  const Operand& window = call.operands.front();
  const auto row = [&](int i) { return resolve(window, line.x, line.y + i); };
  const auto kept = [&](int i) { return sample(call.instruction->scratch, line.x, i); };
  void* const result = line.out[0];
  const int last = window.rows - 1;
  const int phase = rows_done % window.rows;
  if (phase == 0) {
    apply(call.routine, line, {kept(last)}, {row(last)});
    for (int i = last - 1; i >= 0; --i) apply(call.routine, line, {i == 0 ? result : kept(i)}, {row(i), kept(i + 1)});
    return;
  }
  apply(call.routine, line, {kept(0)}, {phase == 1 ? row(last) : kept(0), row(last)});
  apply(call.routine, line, {result}, {kept(phase), kept(0)});
}

}  // namespace dwell::cpu
