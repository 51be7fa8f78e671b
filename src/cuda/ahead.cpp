#include "cuda/ahead.h"

#include <algorithm>
#include <climits>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "base/workers.h"
#include "cuda/generator.h"

namespace dwell::cuda {
namespace {

using backend::Bundle;

std::set<int> parse_architectures(std::string_view list) {
  std::set<int> all;
  for (const std::string& item : list_items(list)) {
    std::string digits = lower_case(item);
    if (digits.starts_with("sm_")) digits.erase(0, 3);
    if (digits.size() > 2 && digits[digits.size() - 2] == '.') digits.erase(digits.size() - 2, 1);
    const std::optional<int> architecture = parse_count(digits);
    if (architecture < kOldestCapability) {
      fail(DWELL_ERROR_ARGUMENT,
           "the architecture '{}' must be a compute capability of 6.0 or newer, written as 8.6, 86 or sm_86", item);
    }
    all.insert(*architecture);
  }
  return all;
}

// A cubin also runs on the later GPUs of its generation.
std::set<int> first_of_each_generation(const std::vector<int>& known) {
  std::set<int> firsts;
  for (const int one : known) {
    if (one >= kOldestCapability && (firsts.empty() || *firsts.rbegin() / 10 != one / 10)) firsts.insert(one);
  }
  return firsts;
}

void require_known(int architecture, const Compiler& compiler) {
  if (std::ranges::count(compiler.architectures(), architecture) > 0) return;
  std::vector<std::string> known;
  for (const int one : compiler.architectures()) known.push_back(std::to_string(one));
  fail(DWELL_ERROR_ARGUMENT, "{} does not compile for sm_{}, but for {}", compiler.name(), architecture,
       alternatives(known));
}

// The newest PTX is for later GPUs, and the oldest for those between.
std::vector<Bundle::Target> targets_for(const std::set<int>& architectures) {
  std::vector<Bundle::Target> targets;
  const auto add = [&](int one, bool ptx) { targets.push_back({static_cast<uint32_t>(one), ptx, {}}); };
  for (const int one : architectures) add(one, false);
  for (const int one : std::set{*architectures.begin(), *architectures.rbegin()}) add(one, true);
  return targets;
}

void fill_targets(std::vector<Bundle::Target>& targets, std::span<const ir::Graph> graphs, const Compiler& compiler) {
  struct Job {
    const std::string& source;
    std::string target;
    std::string& code;
  };
  std::map<Options, std::set<std::string>> sources;
  std::vector<Job> jobs;
  for (Bundle::Target& target : targets) {
    const auto architecture = static_cast<int>(target.architecture);
    const auto [entry, is_new] = sources.try_emplace(bundled_options(architecture));
    for (const ir::Graph& graph : graphs.first(is_new ? graphs.size() : 0))
      entry->second.merge(bundled_sources(graph, architecture));
    for (const std::string& source : entry->second)
      jobs.push_back({source, target.name(), target.kernels[kernel_key(source)]});
  }
  compile_side_by_side(jobs.size(), Workers::allowed_threads(), [&](size_t index) {
    jobs[index].code = compiler.compile_pass(jobs[index].source, jobs[index].target).code;
  });
}

}  // namespace

Bundle compile_ahead(std::span<const ir::Graph> graphs, std::string_view architectures) {
  std::set<int> wanted = parse_architectures(architectures);
  const Compiler compiler(INT_MAX, wanted.empty() ? INT_MAX : *wanted.begin());
  if (wanted.empty()) wanted = first_of_each_generation(compiler.architectures());
  for (const int one : wanted) require_known(one, compiler);
  Bundle bundle;
  bundle.compiler = compiler.version();
  bundle.targets = targets_for(wanted);
  fill_targets(bundle.targets, graphs, compiler);
  return bundle;
}

}  // namespace dwell::cuda
