// Where the values in a kernel's PTX come from.
#pragma once

#include <map>
#include <set>

#include "cuda/user/ptx.h"

namespace dwell::cuda {

// The parameters, variables and indices that a value may have been computed from.
using Roots = std::set<std::string_view>;

// A flow analysis that ignores the order of statements, so it errs towards "may".
class Origins {
 public:
  // Whether the operand at `source` passes its roots on to the statement's result.
  using Passes = bool (*)(const ptx::Statement& statement, size_t source);

  // Without `passes`, every operand does, but for those of comparisons and addresses.
  Origins(const ptx::Function& entry, std::map<std::string_view, Roots> roots, Passes passes = nullptr);

  [[nodiscard]] Roots of(std::string_view operand) const;

 private:
  bool follow(const ptx::Statement& statement, Passes passes);

  std::map<std::string_view, Roots> roots_;
};

}  // namespace dwell::cuda
