// The operators that a text or the library defines, and its calls of them.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "lang/expansion.h"
#include "ops/arguments.h"

namespace dwell::ops {

class Definitions {
 public:
  // Refuses names and parameters that clash. Positions will point at what this adds to `calls`.
  Definitions(std::vector<lang::Definition> all, std::deque<lang::Call>& calls);

  struct Expansion {
    lang::Block body;
    lang::Position at;  // of the definition's name, within the call
  };

  // Nothing if `item` calls no definition that it can see.
  std::optional<Expansion> expand(const lang::Item& item, Scope& scope);

  // For an operator with Traits::composite.
  Expansion expand(const Operator& callee, const lang::Item& item, const Arguments& arguments);

  // Those that can be called at `at`.
  [[nodiscard]] std::vector<std::string> names(const lang::Position& at) const;

  // Whether the text has such a definition, even if it cannot be seen.
  [[nodiscard]] bool has(std::string_view word) const;

 private:
  [[nodiscard]] size_t visible_count(const lang::Position& at) const;

  std::vector<lang::Definition> all_;
  std::vector<std::string> names_;          // in lower case
  std::vector<lang::Definition> built_in_;  // read when the first is called
  std::deque<lang::Call>& calls_;
  lang::Expander expander_;
};

}  // namespace dwell::ops
