// The maths functions against the C library's long double ones. The reference shares these routines, so it
// cannot judge them.
#include <cfloat>
#include <cmath>
#include <iostream>

#include "suite/device.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

struct Pair {
  double a;
  double b;
};

struct Function {
  std::string name;
  const char* text;
  long double (*exact)(long double a, long double b);
  // Arguments for a type whose numbers lie between 2^-range and 2^range.
  Pair (*arguments)(Random& random, double range);
  Type type = Type::kF32;
};

void PrintTo(const Function& function, std::ostream* out) { *out << function.name; }

// Half are of any magnitude, subnormals included; half are near 1, where most use is.
double positive(Random& random, double range) {
  return std::exp2(random.one_in(2) ? random.real(-range - 20, range) : random.real(-3, 5));
}

double either_sign(Random& random, double range) { return positive(random, range) * (random.one_in(2) ? 1 : -1); }

Pair angle(Random& random, double range) {
  // Near a multiple of pi/2, little is left after the reduction.
  return {random.one_in(4) ? random.between(1, 1 << 20) * (M_PI / 2) : either_sign(random, range), 0};
}

std::vector<Function> functions() {
  const std::vector<Function> singles = {
      {"exp", "map(exp(v[0]))", [](long double a, long double) { return std::exp(a); },
       [](Random& r, double range) {
         return Pair{r.real(-0.8, 0.69) * (r.one_in(2) ? range : 4), 0};
       }},
      {"log", "map(log(v[0]))", [](long double a, long double) { return std::log(a); },
       [](Random& r, double range) {
         return Pair{positive(r, range), 0};
       }},
      {"pow", "map(pow(v[0], v[1]))", [](long double a, long double b) { return std::pow(a, b); },
       [](Random& r, double range) {
         const double base = positive(r, range);
         return Pair{base, r.real(-1, 1) * (r.one_in(2) ? range : 8) / std::log2(base)};
       }},
      {"sin", "map(sin(v[0]))", [](long double a, long double) { return std::sin(a); }, angle},
      {"cos", "map(cos(v[0]))", [](long double a, long double) { return std::cos(a); }, angle},
      {"tan", "map(tan(v[0]))", [](long double a, long double) { return std::tan(a); }, angle},
      {"log10", "map(log10(v[0]))", [](long double a, long double) { return std::log10(a); },
       [](Random& r, double range) {
         return Pair{positive(r, range), 0};
       }},
      {"hypot", "map(hypot(v[0], v[1]))", [](long double a, long double b) { return std::hypot(a, b); },
       [](Random& r, double range) {
         const double a = either_sign(r, range);
         return Pair{a, r.one_in(2) ? a * r.real(-2, 2) : either_sign(r, range)};
       }},
      {"atan2", "map(atan2(v[0], v[1]))", [](long double a, long double b) { return std::atan2(a, b); },
       [](Random& r, double range) {
         return Pair{either_sign(r, range), either_sign(r, range)};
       }},
  };
  std::vector<Function> both;
  for (const Function& function : singles) {
    for (const Type type : {Type::kF32, Type::kF64}) {
      both.push_back({function.name + "_" + info(type).name, function.text, function.exact, function.arguments, type});
    }
  }
  if (is_sample()) std::erase_if(both, [](const Function& function) { return function.name != "sin_f64"; });
  return both;
}

double ulps(double got, long double exact, Type type) {
  const bool single = type == Type::kF32;
  if (!std::isfinite(store(static_cast<double>(exact), type)) || !std::isfinite(got)) {
    const double wanted = store(static_cast<double>(exact), type);
    return got == wanted || (std::isnan(got) && std::isnan(wanted)) ? 0 : INFINITY;
  }
  const int exponent = std::max(std::ilogb(exact), single ? FLT_MIN_EXP - 1 : DBL_MIN_EXP - 1);
  return static_cast<double>(
      std::scalbn(std::fabs(got - exact), (single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1 - exponent));
}

class Accuracy : public DeviceTestWith<Function> {};

TEST_P(Accuracy, IsWithinFourUlp) {
  if (LDBL_MANT_DIG <= DBL_MANT_DIG) GTEST_SKIP() << "long double is no longer than double here";
  const Function& function = GetParam();
  Image arguments({function.type, is_sample() ? 10'000 : 500'000, 1, 2});
  Random random(seed_from(function.name));
  int64_t x = 0;
  const auto add = [&](Pair pair) {
    // Adding 0 drops a zero's sign, which the language ignores and C does not.
    arguments.at(x, 0, 0) = store(pair.a, function.type) + 0.0;
    arguments.at(x++, 0, 1) = store(pair.b, function.type) + 0.0;
  };
  const std::initializer_list<double> special = {0, 1,  -1,   0.5,   -0.5,     2,         -2,
                                                 3, -3, 1e30, -1e30, INFINITY, -INFINITY, NAN};
  for (const double a : special) {
    for (const double b : special) add({a, b});
  }
  while (x < arguments.width()) add(function.arguments(random, function.type == Type::kF32 ? 127 : 1023));

  const Image results = Pipeline(shared_context(), function.text).process(arguments);
  double worst = 0;
  Pair worst_at{};
  for (x = 0; x < arguments.width(); ++x) {
    const Pair at{arguments.at(x, 0, 0), arguments.at(x, 0, 1)};
    const double error = ulps(results.at(x, 0, 0), function.exact(at.a, at.b), function.type);
    if (error > worst) std::tie(worst, worst_at) = std::pair(error, at);
  }
  std::cout << function.name << ": largest error " << worst << " ulp\n";
  EXPECT_LE(worst, 4) << "at " << describe(worst_at.a) << ", " << describe(worst_at.b);
}

class ExactMaths : public DeviceTest {};

// So floor(log10(v)) counts digits, and a distance on a grid can be compared with a whole number.
TEST_F(ExactMaths, PowersOfTenAndRightTriangles) {
  for (const Type type : {Type::kF32, Type::kF64}) {
    if (is_sample() && type == Type::kF64) continue;
    const Image tens = reference::generate({type, type == Type::kF32 ? 11 : 23, 1, 1},
                                           [](int64_t x, int64_t, int) { return std::pow(10, x); });
    const Image digits = Pipeline(shared_context(), "map(log10(v))").process(tens);
    for (int64_t x = 0; x < tens.width(); ++x) EXPECT_EQ(digits.at(x, 0, 0), x);
    const Image lengths = Pipeline(shared_context(), "map(hypot(x, y))").process(Image({type, 200, 200, 1}));
    const auto root = [&](int64_t x, int64_t y, int) { return store(std::sqrt(x * x + y * y), type); };
    EXPECT_TRUE(same_bits(lengths, reference::generate(lengths.shape(), root)));
  }
}

// A GPU multiplies by a constant's reciprocal where that is safe. Each row has one exponent, so whole lanes meet the
// limits.
TEST_F(ExactMaths, DivisionByAConstantIsRoundedOnce) {
  Random random(1);
  const Image dividends =
      reference::generate({Type::kF32, is_sample() ? 64 : 8192, 278, 1}, [&](int64_t, int64_t y, int) {
        return random.one_in(200) ? 0.0F
                                  : static_cast<float>(std::ldexp(random.real(-2, 2), static_cast<int>(y) - 149));
      });
  for (const std::string divisor : {"0.229", "255", "-16777215", "536870880", "0.0000000019", "1e30"}) {
    const auto quotient = [&, by = std::stof(divisor)](int64_t x, int64_t y, int) {
      return static_cast<float>(dividends.at(x, y, 0)) / by;
    };
    EXPECT_TRUE(same_bits(Pipeline(shared_context(), "map(v / " + divisor + ")").process(dividends),
                          reference::generate(dividends.shape(), quotient)))
        << divisor;
    if (is_sample()) break;
  }
}

INSTANTIATE_TEST_SUITE_P(Maths, Accuracy, testing::ValuesIn(functions()), kByName);

}  // namespace
}  // namespace dwell::test
