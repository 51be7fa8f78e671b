// Runs a program down one strip of the image, a line of each plane at a time.
#pragma once

#include <cstddef>
#include <vector>

#include "cpu/binding.h"
#include "cpu/margins.h"
#include "cpu/prefetcher.h"

namespace dwell::cpu {

// One thread's memory. It only grows, so a steady loop does not allocate it again.
class Workspace {
 public:
  void reserve(const Program& program, const Binding& binding);

 private:
  friend class Interpreter;

  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };

  // How a pointer into a plane moves on from one row to the next.
  struct Ring {
    ptrdiff_t pitch = 0;
    ptrdiff_t bytes = 0;  // none for an image
    const std::byte* end = nullptr;
  };

  // One call within a tile.
  struct Running {
    const Call* call = nullptr;
    int lead = 0;  // at step t it computes row t + lead
    int first_row = 0, end_row = 0;
    int first_steady = 0, end_steady = 0;  // rows at which no pointer meets a border, now or a row ago
    unsigned first_pointer = 0, first_result = 0, end_pointer = 0;  // an image's pixels count as a line
    Routine routine = nullptr;                                      // if a steady row takes no more than calling this
    int shares = 0;                                                 // of the prefetcher's, in proportion to its work
    bool ends_group = false;
    int spread = 0;        // samples that take the value of the first
    bool pads = false;     // a result, at the image's edge
    bool repeats = false;  // see Plane
    int source_row = -1;   // that a gather's line is from
    Line line;
  };

  std::vector<CacheLine> lines_;
  std::vector<Running> calls_;  // those that the tile needs
  std::vector<void*> pointers_;
  std::vector<Ring> rings_;                   // for each of `pointers_`
  std::vector<Margins> margins_;              // likewise
  std::vector<char> changed_;                 // for each plane that repeats: whether its line is new
  std::vector<const backend::View*> images_;  // for each plane whose lines are an image's own rows
  std::vector<char> avoided_;                 // for each call that this makes needless
  Prefetcher prefetcher_;
};

class Interpreter {
 public:
  // `tile` is at most a strip wide, counted from the multiple of kColumnStep at or before its start.
  Interpreter(const Program& program, const Binding& binding, const backend::Launch& launch, Workspace& workspace,
              const Rect& tile);

  void run();

 private:
  [[nodiscard]] std::byte* sample(PlaneId id, int x, int y) const;
  [[nodiscard]] std::byte* resolve(const Operand& operand, int x, int y) const;

  void fill_uniforms();
  int64_t start_calls();
  Workspace::Running start(const Call& call, unsigned first_pointer);
  void start_lines(Workspace::Running& running);
  void follow_image(const Instruction& instruction, const Workspace::Running& running);
  void run_steps(int64_t row_work);
  void run_row(Workspace::Running& running, int y);
  void advance(const Workspace::Running& running);
  void locate(const Workspace::Running& running);
  void execute(Workspace::Running& running);
  [[nodiscard]] bool is_new(const Call& call, Workspace::Running& running);
  void load(const Instruction& instruction, Routine routine, Line line);

  // In image_rows.cpp.
  void avoid_copies();
  [[nodiscard]] bool streams(const Instruction& instruction) const;
  [[nodiscard]] const backend::View* image_for(const Call& call) const;

  // In slide.cpp.
  void slide(Workspace::Running& running);
  void sum_along(const Call& call, Line& line);
  void sum_down(const Call& call, Line& line, int rows_done);
  void pick_along(const Call& call, Line& line);
  void pick_down(const Call& call, Line& line, int rows_done);

  const Program& program_;
  const Binding& binding_;
  const backend::Launch& launch_;
  Workspace& workspace_;
  std::byte* memory_;
  int x0_, y0_, x1_, y1_, width_, height_;
  int origin_;  // the column of a line buffer's first sample
  Upcoming upcoming_;
};

}  // namespace dwell::cpu
