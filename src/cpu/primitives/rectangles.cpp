// Measuring and drawing the rectangles of a table.
#include <cstring>

#include "backend/raster.h"
#include "cpu/atomics.h"
#include "cpu/procedure.h"

namespace dwell::cpu {
namespace {

// The last strip overlaps the one before it.
template <class T, int kCount>
void add_strips(const rectangles::Job& job, const rectangles::Box& box, rectangles::Totals& totals) {
  for (int done = box.x0; done < box.x1; done += kCount) {
    const int x = std::min(done, box.x1 - kCount);
    totals.add(rectangles::Columns<T, kCount>(job.image, box, x), x, done - x);
  }
}

template <class T>
void measure_rectangle(const rectangles::Job& job, int number) {
  const rectangles::Box box = rectangles::measured_box<Atomics>(job, number);
  rectangles::Totals totals;
  constexpr int kStrip = 16;
  box.x1 - box.x0 >= kStrip ? add_strips<T, kStrip>(job, box, totals) : add_strips<T, 1>(job, box, totals);
  totals.write(box, job.table.row<double>(number));
}

class RectangleMeasurer final : public Procedure {
 public:
  explicit RectangleMeasurer(SampleType type)
      : measure_(with_type(type, []<class T>(T) { return &measure_rectangle<T>; })) {}

  [[nodiscard]] std::string strategy() const override { return "a task for each rectangle"; }

  void run(const Team& team, const backend::Launch& launch) const override {
    const rectangles::Job job = backend::job_of(ir::Rectangles{ir::Rectangles::Task::kMeasure}, launch);
    double pixels = 0;
    for (int number = 0; number < job.places.height; ++number) {
      const rectangles::Box box = rectangles::measured_box<Atomics>(job, number);
      pixels += static_cast<double>(box.x1 - box.x0) * (box.y1 - box.y0);
    }
    team.run(job.places.height, 8 * pixels, [&](int64_t number, int) { measure_(job, static_cast<int>(number)); });
  }

 private:
  void (*measure_)(const rectangles::Job& job, int number);
};

class RectangleDrawer final : public Procedure {
 public:
  [[nodiscard]] std::string strategy() const override { return "one rectangle after the other"; }

  void run(const Team& /*team*/, const backend::Launch& launch) const override {
    const rectangles::Job job = backend::job_of(ir::Rectangles{ir::Rectangles::Task::kDraw}, launch);
    const auto fill = [&](const rectangles::Box& box, int value) {
      for (int y = box.y0; y < box.y1; ++y) std::memset(job.image.row<uint8_t>(y) + box.x0, value, box.x1 - box.x0);
    };
    fill({0, 0, job.image.width, job.image.height}, 0);
    for (int number = 0; number < job.places.height; ++number)
      rectangles::for_each_side(job, number, [&](const rectangles::Box& side) { fill(side, UINT8_MAX); });
  }
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Rectangles& method, const plan::PrimitiveStep& step) {
  if (method.task == ir::Rectangles::Task::kDraw) return std::make_unique<RectangleDrawer>();
  return std::make_unique<RectangleMeasurer>(step.input_formats.front().type);
}

}  // namespace dwell::cpu
