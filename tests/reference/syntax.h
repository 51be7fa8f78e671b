// Pipeline text as a tree.
#pragma once

#include <string>
#include <vector>

namespace dwell::reference {

struct Expression {
  enum class Kind {
    kNumber,
    kValue,    // $text
    kWord,     // a name, a keyword or "@name"; operands are a neighbour's offsets or a function's arguments
    kSymbol,   // the operator `text` over its operands
    kNamed,    // the argument text=operands[0] of a measurement
    kList,     // [operands]
    kChannel,  // operands[0][operands[1]]
  };

  Kind kind = Kind::kNumber;
  std::string text;
  std::vector<Expression> operands;
  double number = 0;
};

struct Argument {
  std::string name;  // lower case; empty when given by position
  Expression value;
};

struct Statement;

struct Stage {
  std::string word;  // as written; a bound buffer keeps its @
  std::vector<Argument> arguments;
  std::vector<Statement> block;
};

struct Statement {
  std::string name;
  bool is_output = false;
  std::vector<Stage> stages;
  bool is_state = false;
  bool is_next = false;
};

// It reads like a stage with a block. A parameter without a default is an argument by position.
struct Definition {
  std::vector<Argument> parameters;
  std::vector<Statement> block;
};

// `number` is different for each call.
Stage write_out(const Definition& definition, const Stage& call, int number);

// Throws std::invalid_argument on text that it cannot read.
std::vector<Statement> parse(const std::string& text);

std::string lower_case(std::string text);

}  // namespace dwell::reference
