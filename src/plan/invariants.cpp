#include "plan/invariants.h"

#include <algorithm>
#include <utility>

namespace dwell::plan {
namespace {

struct Group : Invariant {
  std::set<ir::ImageId> results;
};

// `sources` are all the images that it reads.
Group group_of(const ir::Graph& graph, std::span<const Step> steps, int place) {
  Group group;
  group.steps = {place};
  const auto read = [&](ir::ImageId image) {
    for (; graph.images[image].part; image = graph.images[image].part->of)
      group.uniforms.insert({graph.images[image].part->origin_uniform, graph.images[image].part->origin_uniform + 1});
    group.sources.insert(image);
  };
  const std::span<const Step> own = steps.subspan(place, 1);
  for_each_step<PassStep>(own, [&](const PassStep& step) {
    std::ranges::for_each(step.inputs, read, &Operand::image);
    group.uniforms.insert(step.uniforms.begin(), step.uniforms.end());
    for (const Operand& output : step.outputs) group.results.insert(output.image);
  });
  for_each_step<PrimitiveStep>(own, [&](const PrimitiveStep& step) {
    std::ranges::for_each(step.inputs, read);
    group.uniforms.insert(step.uniforms.begin(), step.uniforms.end());
    group.results.insert(step.result);
    if (step.check) group.checks.insert(*step.check);
  });
  for_each_step<Loop>(own, [&](const Loop& loop) {
    read(loop.head.initial);
    if (!loop.head.count) group.uniforms.insert(loop.head.count_uniform);
    group.results.insert({loop.head.carried, loop.head.result});
  });
  for (int check = 0; std::cmp_less(check, graph.checks.size()); ++check) {
    if (graph.checks[check].alarm && group.results.contains(*graph.checks[check].alarm)) group.checks.insert(check);
  }
  return group;
}

}  // namespace

std::vector<Invariant> group_invariants(const ir::Graph& graph, std::span<const Step> steps) {
  std::vector<Group> groups;
  for (int place = 0; std::cmp_less(place, steps.size()); ++place) {
    Group own = group_of(graph, steps, place);
    for (Group& earlier : groups) {
      if (std::ranges::none_of(own.sources, [&](ir::ImageId image) { return earlier.results.contains(image); }))
        continue;
      own.steps.merge(earlier.steps);
      own.uniforms.merge(earlier.uniforms);
      own.sources.merge(earlier.sources);
      own.checks.merge(earlier.checks);
      own.results.merge(earlier.results);
    }
    std::erase_if(groups, [](const Group& group) { return group.steps.empty(); });
    std::erase_if(own.sources, [&](ir::ImageId image) { return own.results.contains(image); });
    groups.push_back(std::move(own));
  }
  return {groups.begin(), groups.end()};
}

}  // namespace dwell::plan
