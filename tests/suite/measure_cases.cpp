#include <cmath>

#include "suite/cases.h"
#include "suite/depth.h"
#include "suite/jobs.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

// One NaN or infinity would decide a sum, so most images get numbers of many sizes, whose sum shows any rounding.
Job mostly_finite(const std::string& text, Image& input, uint64_t seed) {
  Random random(seed);
  if (is_float(input.type()) && (input.width() > 40 || random.one_in(2))) {
    input = generate(input.shape(),
                     [&](int64_t, int64_t, int) { return std::ldexp(random.real(-1, 2), random.between(-30, 30)); });
  }
  return make_job(text, input.shape(), seed);
}

class Cases {
 public:
  void add(const std::string& text, Type type, int channels) {
    const std::string word = text.substr(0, text.find('('));
    const int turn = static_cast<int>(all_.size());
    Case item{word + "_" + info(type).name + "x" + std::to_string(channels) + "_" + std::to_string(turn),
              text,
              {type, 1, 1, channels},
              MoreBorders::kNone,
              turn};
    if (word == "sum" || word == "mean" || word == "std" || word == "centroid" || word == "cumsum")
      item.fit = mostly_finite;
    all_.push_back(item);
  }

  // Each type once. The channel counts take turns, so that the operators together have every pair.
  void add_types(const std::string& text) {
    for (const Type type : reference::kTypes)
      add(text, type, text == "centroid" || text == "argmin" ? 1 : 1 + static_cast<int>(all_.size() % 4));
  }

  [[nodiscard]] const std::vector<Case>& all() const { return all_; }

 private:
  std::vector<Case> all_;
};

}  // namespace

std::vector<Case> measure_cases() {
  Cases cases;
  cases.add("minimum", kI16, 3);
  cases.add("maximum", kF64, 2);
  cases.add("sum", kF32, 1);
  cases.add("mean", kU8, 3);
  cases.add("std", kF32, 3);
  cases.add("count", kI32, 4);
  cases.add("centroid", kU16, 1);
  cases.add("histogram(bins=100, range=[$offset, 200 + $gain])", kU8, 3);
  cases.add("histogram", kI16, 1);
  cases.add("percentile($level / 2.5)", kF32, 2);
  cases.add("otsu", kF32, 1);
  for (const char* text : {"yen", "triangle", "li"}) cases.add(text, kU8, 1);
  cases.add("normalize(type=u8)", kF32, 1);
  cases.add("argmax(axis=y)", kU8, 1);
  cases.add("argmin(mask=@mask)", kF32, 1);
  cases.add("cumsum(axis=x)", kU8, 1);
  cases.add("sum(axis=x)", kU16, 3);
  if (is_sample()) return cases.all();
  for (const char* text : {"minimum", "maximum", "sum", "mean", "std", "count", "centroid", "percentile($level / 2.5)",
                           "otsu", "normalize", "histogram(range=[$offset, 200 + $level])"})
    cases.add_types(text);
  for (const char* text : {"argmin", "argmax(axis=x)", "maximum(axis=y, mask=v > $level)", "cumsum"})
    cases.add_types(text);
  cases.add("minimum(axis=x)", kI16, 1);
  cases.add("sum(axis=y)", kU8, 4);
  cases.add("sum(axis=y)", kF32, 1);
  cases.add("mean(axis=x, mask=@mask)", kF64, 2);
  cases.add("std(axis=y, mask=@same)", kU16, 3);
  cases.add("std(axis=x)", kF32, 1);
  cases.add("std(axis=yxc)", kU8, 3);
  cases.add("count(axis=y, mask=@colours)", kF32, 1);
  cases.add("centroid(axis=y)", kU8, 2);
  cases.add("centroid(axis=x, mask=x > y)", kF32, 1);
  cases.add("centroid(axis=c)", kU16, 4);
  cases.add("argmax(axis=xc)", kU16, 3);
  cases.add("argmax(refine=parabola)", kF32, 1);
  cases.add("argmax(axis=y, refine=gaussian)", kU8, 3);
  cases.add("argmin(axis=x, refine=parabola, mask=v > $level)", kI32, 2);
  cases.add("argmin(axis=c, type=u8)", kF64, 3);
  cases.add("histogram(mask=@mask)", kU8, 3);
  cases.add("histogram(bins=9, range=[0, 99], mask=@colours)", kF32, 1);
  cases.add("percentile(50, mask=v > $level)", kU16, 2);
  cases.add("percentile(10, mask=@mask)", kF64, 1);
  for (const std::string name : {"yen", "triangle", "li"}) {
    cases.add(name + "(mask=@mask, type=f64)", kI16, 2);
    cases.add(name, kF32, 3);
    cases.add(name, kI32, 1);
  }
  cases.add("otsu(mask=@mask)", kI16, 1);
  cases.add("otsu(mask=@same)", kI32, 2);
  cases.add("cumsum(axis=yc, type=i32)", kU8, 3);
  cases.add("minimum(type=u8)", kF32, 1);
  cases.add("sum(type=i16)", kI16, 2);
  cases.add("mean(type=f64)", kU16, 1);
  cases.add("mean(type=u8)", kU8, 4);
  cases.add("std(type=f64)", kF32, 1);
  cases.add("std(type=f64)", kU8, 1);
  cases.add("centroid(type=f64)", kF32, 1);
  cases.add("percentile(0)", kF64, 1);
  cases.add("percentile(100, type=f32)", kU32, 3);
  cases.add("otsu(type=f32)", kI16, 3);
  cases.add("histogram", kU8, 1);
  cases.add("histogram(bins=7, type=f32)", kU8, 4);
  cases.add("histogram(bins=20000)", kU8, 2);
  cases.add("histogram(bins=1, range=[0, 1])", kF32, 1);
  cases.add("histogram(bins=64, range=[0, 256])", kU16, 3);
  cases.add("histogram(bins=4096)", kU16, 3);
  cases.add("histogram(bins=13, range=[-1, 12])", kI16, 1);
  cases.add("histogram(bins=5000, range=[-4, 20])", kF64, 3);
  cases.add("normalize(low=$offset, high=$white, type=i16)", kU16, 3);
  cases.add("normalize(low=1, high=-1)", kU8, 1);
  cases.add("normalize(type=u32)", kU8, 2);
  return cases.all();
}

}  // namespace dwell::test
