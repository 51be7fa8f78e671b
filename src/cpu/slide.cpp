// Long windows, which share work between neighbours instead of reading every sample for every result.
#include <algorithm>
#include <array>
#include <cstring>
#include <initializer_list>

#include "cpu/interpreter.h"

namespace dwell::cpu {
namespace {

void apply(Routine routine, Line line, std::initializer_list<void*> out, std::initializer_list<const void*> in) {
  line.out = out.begin();
  line.in = in.begin();
  line.count = static_cast<int>(in.size());
  routine(line);
}

}  // namespace

void Interpreter::slide(const Call& call, const Workspace::Running& running) {
  const int rows_done = running.line.y - running.first_row;
  switch (call.instruction->key.family) {
    case Family::kRowSum: return sum_along(call, running.line);
    case Family::kHistograms:
    case Family::kColumnSum: return sum_down(call, running.line, rows_done);
    default:
      return call.operands.front().rows > 1 ? pick_down(call, running.line, rows_done) : pick_along(call, running.line);
  }
}

// Starts at the first column that is needed, because a sum would carry along the rubbish before it.
void Interpreter::sum_along(const Call& call, Line line) {
  const Operand& window = call.operands.front();
  const PlaneId result = call.instruction->results.front();
  const int x = std::max(x0_ - program_.planes[result].halo_x, 0);
  line.length -= x - line.x;
  line.window = window.columns;
  apply(call.routine, line, {sample(result, x, line.y), sample(call.instruction->scratch, x, 0)},
        {resolve(window, x, line.y)});
}

// Between rows, the scratch holds the sums, or the histograms, of all of the next window but its last row.
void Interpreter::sum_down(const Call& call, Line line, int rows_done) {
  const Operand& window = call.operands.front();
  const auto row = [&](int i) { return resolve(window, line.x, line.y + i); };
  const Plane& scratch = program_.planes[call.instruction->scratch];
  std::byte* carried = memory_ + scratch.offset;
  line.window = window.columns;
  if (rows_done == 0) {
    std::memset(carried, 0,
                static_cast<size_t>(line.length + window.columns - 1) * info(scratch.lane).bytes * scratch.depth);
    for (int i = 0; i < window.rows - 1; ++i) apply(call.routine, line, {nullptr, carried}, {row(i)});
  }
  apply(call.routine, line, {sample(call.instruction->results.front(), line.x, line.y), carried},
        {row(window.rows - 1), row(0)});
}

// Each round picks among four spans, which gives spans four times as long. Those of the last round may overlap.
// For a window of any length that is at most eight rounds, and all of them use whole vectors.
void Interpreter::pick_along(const Call& call, const Line& line) {
  constexpr int kRadix = 4;
  const Operand& window = call.operands.front();
  const ptrdiff_t bytes = info(call.instruction->key.lane).bytes;
  const std::byte* from = resolve(window, line.x, line.y);
  std::array<const void*, kRadix> in{};
  void* out = nullptr;
  Line round = line;
  round.in = in.data();
  round.out = &out;
  for (int span = 1; span < window.columns; span *= kRadix) {
    const int reached = std::min(span * kRadix, window.columns);
    round.count = divide_up(reached, span);
    round.length = line.length + window.columns - reached;
    for (int i = 0; i < round.count; ++i) in[i] = from + std::min(i * span, reached - span) * bytes;
    out = reached == window.columns ? sample(call.instruction->results.front(), line.x, line.y)
                                    : sample(call.instruction->scratch, line.x + window.dx, 0);
    call.routine(round);
    from = static_cast<const std::byte*>(out);
  }
}

// Van Herk's method. Rows come in blocks as tall as the window, so a window is the tail of one block and the head of
// the next. Scratch line i is the extreme of the tail from row i on, except that line 0 is that of the head so far.
void Interpreter::pick_down(const Call& call, const Line& line, int rows_done) {
  const Operand& window = call.operands.front();
  const auto row = [&](int i) { return resolve(window, line.x, line.y + i); };
  const auto kept = [&](int i) { return sample(call.instruction->scratch, line.x, i); };
  std::byte* result = sample(call.instruction->results.front(), line.x, line.y);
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
