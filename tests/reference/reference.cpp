#include "reference/reference.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "reference/expression.h"
#include "reference/operators.h"

namespace dwell::reference {
namespace {

Operators all_operators() {
  Operators all = {
      {"identity", identity},   {"convert", convert},   {"threshold", threshold}, {"color_matrix", color_matrix},
      {"gamma", gamma_curve},   {"lut", lut},           {"gray", gray},           {"demosaic", demosaic},
      {"correlate", correlate}, {"convolve", convolve}, {"separable", separable}, {"gaussian", gaussian},
      {"box_sum", box_sum},     {"box_mean", box_mean}, {"median", median},       {"erode", erode},
      {"dilate", dilate},       {"open", opening},      {"close", closing},       {"sobel", sobel},
      {"map", map_expression}};
  for (const auto family : {color_operators, denoise_operators, fourier_operators, geometry_operators,
                            inspection_operators, measure_operators, regions_operators, segmenting_operators,
                            sensor_operators, sharpen_operators, time_operators})
    all.merge(family());
  return all;
}

using Value = std::shared_ptr<const Volume>;

Value apply(const Stage& stage, const Value& input, Scope scope);

// Puts a name in the place of each measurement that `expression` holds.
void measure_for(Expression& expression, const Value& input, Scope& scope) {
  static const std::set<std::string> kMeasurements{"minimum",    "maximum", "sum",      "mean",   "std",
                                                   "count",      "otsu",    "centroid", "argmin", "argmax",
                                                   "percentile", "yen",     "triangle", "li"};
  if (expression.kind != Expression::Kind::kWord || scope.find_volume(expression.text) != nullptr ||
      !kMeasurements.contains(expression.text)) {
    for (Expression& operand : expression.operands) measure_for(operand, input, scope);
    return;
  }
  Stage stage{expression.text, {}, {}};
  for (const Expression& operand : std::exchange(expression.operands, {})) {
    const bool named = operand.kind == Expression::Kind::kNamed;
    stage.arguments.push_back({named ? operand.text : "", named ? operand.operands.at(0) : operand});
  }
  do expression.text += '#';
  while (scope.find_volume(expression.text) != nullptr);
  scope.define(expression.text, apply(stage, input, scope));
}

// Of the deepest image that `expression` reads.
int64_t depth_in(const Expression& expression, const Scope& scope) {
  const Volume* named = expression.kind == Expression::Kind::kWord ? scope.find_volume(expression.text) : nullptr;
  int64_t depth = named != nullptr ? named->depth() : 1;
  for (const Expression& operand : expression.operands) depth = std::max(depth, depth_in(operand, scope));
  return depth;
}

// Slice by slice. An operator that reaches along z finds the other slices under "v".
Value apply(const Stage& stage, const Value& input, Scope scope) {
  static const Operators kOperators = all_operators();
  const auto found = kOperators.find(lower_case(stage.word));
  if (found == kOperators.end()) throw std::invalid_argument("reference: no operator " + stage.word);
  int64_t depth = input->depth();
  std::optional<Stage> measured;  // others remember their frames by the stage's address
  for (size_t i = 0; i < stage.arguments.size(); ++i) {
    const std::string& name = stage.arguments[i].name;
    const bool is_expression = name.empty() ? found->first == "map" || found->first == "threshold"
                                            : name == "mask" || (found->first == "convert" && name != "type");
    if (!is_expression) continue;
    if (!measured) measured = stage;
    Expression& value = measured->arguments[i].value;
    measure_for(value, input, scope);
    depth = std::max(depth, depth_in(value, scope));
  }
  scope.define("v", input);
  Volume result;
  for (int64_t z = 0; z < (projects(stage) ? 1 : depth); ++z) {
    scope.move_to(z);
    result.slices.push_back(found->second(Arguments(measured ? *measured : stage, input->at(z), scope)));
    if (result.slices.back().type() != Type::kI64) continue;
    for (double& sample : result.slices.back().samples()) {
      if (std::fabs(sample) < 0x1p53) continue;
      scope.fail();  // no test's input is so large, so it was computed
      sample = 0;
    }
  }
  result.is_signal = input->is_signal && result.at(0).height() == 1;
  result.is_projection = result.depth() == 1 && (input->is_projection || projects(stage));
  return std::make_shared<Volume>(std::move(result));
}

Value spread(Volume volume, int64_t depth) {
  if (volume.depth() == 1 && !volume.is_projection) volume.slices.resize(depth, Image(volume.at(0)));
  return std::make_shared<Volume>(std::move(volume));
}

bool same_samples(const Volume& a, const Volume& b) {
  const auto same = [](double p, double q) { return p == q || (std::isnan(p) && std::isnan(q)); };
  return std::ranges::equal(a.slices, b.slices, [&](const Image& p, const Image& q) {
    return std::ranges::equal(p.samples(), q.samples(), same);
  });
}

Value repeat(const Stage& stage, Value value, Scope scope, const std::function<Value(const Value&)>& round) {
  scope.define("v", value);
  const Expression& count = stage.arguments.at(0).value;
  if (count.kind != Expression::Kind::kWord || lower_case(count.text) != "stable") {
    for (auto left = static_cast<int64_t>(constant(count, scope).value); left > 0; --left) value = round(value);
    return value;
  }
  const double limit = stage.arguments.size() > 1 ? constant(stage.arguments[1].value, scope).value : 10000;
  for (auto left = static_cast<int64_t>(limit); left > 0; --left) {
    const Value before = std::exchange(value, round(value));
    if (same_samples(*before, *value)) return value;
  }
  scope.fail();
  return value;
}

// `scope` is a copy, so a block's names end with it.
Value run_block(const std::vector<Statement>& block, const Value& entering, Scope scope,
                std::map<std::string, Array>& outputs) {
  Value value;
  for (const Statement& statement : block) {
    value = entering;
    for (const Stage& stage : statement.stages) {
      if (const Volume* named = scope.find_volume(stage.word)) {
        value = spread(*named, scope.find_volume("input")->depth());
      } else if (lower_case(stage.word) == "repeat") {
        value =
            repeat(stage, value, scope, [&](const Value& in) { return run_block(stage.block, in, scope, outputs); });
      } else {
        value = apply(stage, value, scope);
      }
    }
    if (statement.is_next) {
      scope.states()[{&block, statement.name}] = value;
      continue;
    }
    if (statement.is_state && scope.states().contains({&block, statement.name}))
      value = scope.states().at({&block, statement.name});
    if (!statement.name.empty()) scope.define(statement.name, value);
    if (statement.is_output) outputs[statement.name].push_back(*value);
  }
  return value;
}

// Frames that go through one pipeline in turn.
class Runner {
 public:
  Runner(const std::string& text, const std::map<std::string, double>& values)
      : statements_(parse(text)), scope_(values) {}

  void bind(const std::string& name, Volume volume) {
    scope_.define("@" + name, std::make_shared<Volume>(std::move(volume)));
  }

  // Adds a frame to the result and to each output.
  void run(Volume frame, ArrayResult& result) {
    const Value input = std::make_shared<Volume>(std::move(frame));
    scope_.define("input", input);
    result.array.push_back(*run_block(statements_, input, scope_, result.outputs));
    result.fails = scope_.has_failed();
  }

 private:
  std::vector<Statement> statements_;
  Scope scope_;
};

}  // namespace

ArrayResult evaluate(const ArrayJob& job, const Array& input) {
  Runner runner(job.text, job.values);
  ArrayResult result;
  for (size_t t = 0; t < input.size(); ++t) {
    for (const auto& [name, array] : job.inputs) runner.bind(name, array.at(array.size() == 1 ? 0 : t));
    runner.run(input[t], result);
  }
  return result;
}

std::vector<Result> evaluate_each(const Job& job, const std::vector<Image>& frames) {
  Runner runner(job.text, job.values);
  for (const auto& [name, image] : job.inputs) runner.bind(name, {{image}});
  std::vector<Result> results;
  for (const Image& frame : frames) {
    ArrayResult one;
    runner.run({{frame}}, one);
    Result& result = results.emplace_back(Result{std::move(one.array[0].slices[0]), {}, one.fails});
    for (auto& [name, array] : one.outputs) result.outputs[name] = std::move(array[0].slices[0]);
  }
  return results;
}

Result evaluate(const Job& job, const Image& input) { return std::move(evaluate_each(job, {input}).front()); }

}  // namespace dwell::reference
