#include "cuda/user/origins.h"

#include <algorithm>
#include <utility>

namespace dwell::cuda {

Origins::Origins(const ptx::Function& entry, std::map<std::string_view, Roots> roots, Passes passes)
    : roots_(std::move(roots)) {
  for (bool grew = true; grew;) {
    grew = false;
    for (const ptx::Statement& statement : entry.statements) grew |= follow(statement, passes);
  }
}

Roots Origins::of(std::string_view operand) const {
  Roots all;
  for (const std::string_view name : ptx::names_in(operand)) {
    if (const auto found = roots_.find(name); found != roots_.end())
      all.insert(found->second.begin(), found->second.end());
  }
  return all;
}

bool Origins::follow(const ptx::Statement& statement, Passes passes) {
  const bool loads_parameter = statement.is("ld") && statement.has("param");
  if (statement.is("setp") || (!loads_parameter && std::ranges::any_of(statement.operands, ptx::is_address)))
    return false;
  bool grew = false;
  for (size_t source = 1; source < statement.operands.size(); ++source) {
    if (passes != nullptr && !loads_parameter && !passes(statement, source)) continue;
    for (const std::string_view root : of(statement.operands[source])) {
      for (const std::string_view target : ptx::names_in(statement.operands[0]))
        grew |= roots_[target].insert(root).second;
    }
  }
  return grew;
}

}  // namespace dwell::cuda
