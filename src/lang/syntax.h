// The syntax tree. It points into the text, and knows no operator.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "lang/source.h"

namespace dwell::lang {

constexpr int kMaxNesting = 100;  // of brackets, blocks and calls of definitions
constexpr int kMaxHeight = 500;

struct Expr {
  enum class Kind {
    kNumber,
    kWord,
    kValue,     // $text
    kInput,     // @text
    kList,      // [operands...]
    kOperator,  // `text` over one, two or (for "?") three operands
    kCall,      // operands[0](operands[1]...)
    kNamed,     // text=operands[0], as an argument of a kCall
    kIndex,     // operands[0][operands[1]]
  };

  Kind kind = Kind::kNumber;
  std::string_view text;
  double number = 0;
  std::vector<Expr> operands;
  Position at;
  const Call* given_to = nullptr;  // if it is part of a call's argument, whose `v` is then that call's input
  int height = 1;                  // of this tree; bounded, so that recursion over it is
};

struct Argument {
  std::string_view name;  // empty when given by position
  Expr value;
  Position at;
};

struct Statement;
using Block = std::vector<Statement>;

// What stands between two bars.
struct Item {
  enum class Kind { kWord, kInput /* @word */, kRepeat };

  Kind kind = Kind::kWord;
  std::string_view word;
  bool bracketed = false;
  std::vector<Argument> arguments;
  Block body;
  Position at;
};

struct Statement {
  enum class Role { kPlain, kOutput, kState, kNext };  // by the word before its name

  Role role = Role::kPlain;
  std::string_view name;  // may be empty
  std::vector<Item> items;
  Position at;
};

// define name(parameters) { body }
struct Definition {
  struct Parameter {
    std::string_view name;
    std::optional<Expr> fallback;
    Position at;
  };

  std::string_view name;
  std::vector<Parameter> parameters;
  Block body;
  Position at;
};

// include "path"
struct Include {
  std::string_view path;
  Position at;
  size_t end = 0;                 // the offset after its closing quote
  size_t definitions_before = 0;  // in its own text
};

struct Text {
  std::vector<Include> includes;
  std::vector<Definition> definitions;
  Block statements;
};

}  // namespace dwell::lang
