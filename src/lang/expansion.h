// Writes out a call of a definition: its body, with the call's arguments in the place of its parameters.
#pragma once

#include <span>

#include "lang/syntax.h"

namespace dwell::lang {

class Expander {
 public:
  // `arguments` has one for each parameter, or null for its default; with none, it is left out of the calls in the
  // body. What comes from the body lies within `call`, and what comes from an argument stays where it is, so each finds
  // its own names.
  Block expand(const Definition& definition, std::span<const Expr* const> arguments, const Call& call);

 private:
  size_t copied_ = 0;  // in all calls
};

}  // namespace dwell::lang
