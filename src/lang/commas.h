// A comma always separates, but people also write one inside a number: 1,000 or 0,5.
#pragma once

#include <span>

#include "lang/lexer.h"

namespace dwell::lang {

// Refuses a comma between digits wherever the text would be valid with either meaning, and nothing shows that it
// separates. Where the number of arguments is fixed, one too many is refused later.
void refuse_commas_in_numbers(std::span<const Token> tokens);

}  // namespace dwell::lang
