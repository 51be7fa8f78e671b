#include "reference/reference.h"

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
  for (const auto family : {denoise_operators, geometry_operators, measure_operators, regions_operators,
                            sensor_operators, sharpen_operators, time_operators})
    all.merge(family());
  return all;
}

Image apply(const Stage& stage, const Image& input, const Scope& scope) {
  static const Operators kOperators = all_operators();
  const auto found = kOperators.find(lower_case(stage.word));
  if (found == kOperators.end()) throw std::invalid_argument("reference: no operator " + stage.word);
  return found->second(Arguments(stage, input, scope));
}

// `scope` is a copy, so a block's names end with it.
Image run_block(const std::vector<Statement>& block, const Image& entering, Scope scope,
                std::map<std::string, Image>& outputs) {
  Image value;
  for (const Statement& statement : block) {
    value = entering;
    for (const Stage& stage : statement.stages) {
      if (const Image* named = scope.find(stage.word)) {
        value = *named;
      } else if (lower_case(stage.word) == "repeat") {
        const auto count = static_cast<int64_t>(constant(stage.arguments.at(0).value, scope).value);
        for (int64_t i = 0; i < count; ++i) value = run_block(stage.block, value, scope, outputs);
      } else {
        value = apply(stage, value, scope);
      }
    }
    if (!statement.name.empty()) scope.define(statement.name, value);
    if (statement.is_output) outputs[statement.name] = value;
  }
  return value;
}

}  // namespace

std::vector<Result> evaluate_each(const Job& job, const std::vector<Image>& frames) {
  const std::vector<Statement> statements = parse(job.text);
  Scope scope(job.values);
  for (const auto& [name, image] : job.inputs) scope.define("@" + name, image);
  std::vector<Result> results;
  for (const Image& frame : frames) {
    scope.define("input", frame);
    Result& result = results.emplace_back();
    result.image = run_block(statements, frame, scope, result.outputs);
    result.fails = scope.has_failed();
  }
  return results;
}

Result evaluate(const Job& job, const Image& input) { return std::move(evaluate_each(job, {input}).front()); }

}  // namespace dwell::reference
