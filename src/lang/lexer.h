#pragma once

#include <string_view>
#include <vector>

#include "lang/source.h"

namespace dwell::lang {

struct Token {
  enum class Kind {
    kWord,
    kNumber,
    kValue /* $name */,
    kInput /* @name */,
    kPath /* "text" */,
    kSymbol,
    kLineEnd,
    kEnd
  };

  Kind kind = Kind::kEnd;
  std::string_view text;  // without its $, @ or quotes
  double number = 0;
  Position at;

  [[nodiscard]] bool is(std::string_view symbol) const { return kind == Kind::kSymbol && text == symbol; }
};

// Ends with kEnd. Comments are dropped, and so are the line ends over which a statement continues.
std::vector<Token> tokenize(std::string_view text, const std::string* file);

}  // namespace dwell::lang
