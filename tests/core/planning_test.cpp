// What planning a long text asks of the cost model, and what it makes of the answers.
#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <string>

#include "ops/program.h"
#include "plan/hoist.h"
#include "plan/plan.h"

namespace dwell {
namespace {

struct Planning {
  double nodes_asked = 0;
  double cost = 0;
};

// Passes of middling length are the cheapest, as on a real device.
Planning plan_chain(int count, const std::function<std::string(int)>& statement) {
  std::string text = "a0 = identity\n";
  for (int i = 1; i <= count; ++i) text += fmt::format("a{} = a{} | {}\n", i, i - 1, statement(i));
  const auto cost_of = [](const plan::Pass& pass) {
    double work = 0;
    for (const ir::Node& node : pass.nodes) work += plan::work_of(pass.nodes, node);
    return work * (1 + static_cast<double>(ir::reach_of(pass.nodes).rows()) / 128) +
           8 * (pass.bytes_read() + pass.bytes_written());
  };
  Planning result;
  const plan::CostModel cost = [&](const plan::Pass& pass) {
    result.nodes_asked += static_cast<double>(pass.nodes.size());
    return cost_of(pass);
  };
  const std::array<Shape, 1> input{{{{SampleType::kU8, 1}, {640, 480}}}};
  const plan::Plan planned = plan::make_plan(plan::hoist(ops::Program(text).lower(input), cost), cost, true);
  plan::for_each_step<plan::PassStep>(planned.steps,
                                      [&](const plan::PassStep& step) { result.cost += cost_of(step.pass); });
  return result;
}

TEST(LongTexts, AskNoMoreForEachStageThanShortOnesAndGetPlansAsGood) {
  const std::array<std::function<std::string(int)>, 4> kinds{
      [](int) { return "median(3)"; }, [](int i) { return fmt::format("map(v * 0.5 + {})", i); },
      [](int i) { return fmt::format("map(v + a{}(1, 0), type=u8)", i < 2 ? 0 : i - 2); },
      [](int i) {
        return std::array{"gaussian(1)", "gamma(1.1)", "erode(3)", "median(3)", "map(v + 1, type=u8)"}[i % 5];
      }};
  for (const auto& kind : kinds) {
    SCOPED_TRACE(kind(1));
    const Planning brief = plan_chain(20, kind);
    const Planning lengthy = plan_chain(1000, kind);
    EXPECT_LE(lengthy.nodes_asked / 1000, brief.nodes_asked / 20);
    EXPECT_LE(lengthy.cost / 1000, 1.1 * brief.cost / 20);
  }
}

}  // namespace
}  // namespace dwell
