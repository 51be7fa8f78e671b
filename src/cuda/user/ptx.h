// As much of PTX's syntax as it takes to tell what a user's kernel does, and to make further entries of it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dwell::cuda::ptx {

// Registers, labels and symbols, such as %r1, %tid.x or weights. They point into `text`.
std::vector<std::string_view> names_in(std::string_view text);

// Of a variable or a parameter.
std::string_view declared_name(std::string_view declaration);

inline bool is_address(std::string_view operand) { return operand.starts_with('['); }

struct Statement {
  std::string_view opcode;  // "ld.global.u32" or ".reg"; empty for a label, which is then the operand
  std::vector<std::string_view> operands;
  bool conditional = false;

  [[nodiscard]] bool is(std::string_view operation) const { return opcode.substr(0, opcode.find('.')) == operation; }
  [[nodiscard]] bool has(std::string_view modifier) const;  // "shared", also of ld.shared::cta.u32
};

struct Function {
  bool is_entry = false;
  std::string_view name;
  std::string_view parameters;  // between the parentheses
  std::string_view directives;  // between those and the body
  std::string_view body;        // between the braces
  std::vector<Statement> statements;
};

// Its parts point into it.
class Module {
 public:
  explicit Module(std::string text);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() = default;

  // Null unless it is defined here.
  [[nodiscard]] const Function* find(std::string_view name) const;

  // `entry`, and then each function that it may call.
  [[nodiscard]] std::vector<const Function*> reached_from(const Function& entry) const;

  std::vector<Function> functions;
  std::vector<Statement> declarations;  // of variables, and of functions that are defined elsewhere

 private:
  std::string text_;
};

}  // namespace dwell::cuda::ptx
