#include "cuda/user/ptx.h"

#include <algorithm>
#include <utility>

#include "cuda/user/scanning.h"

namespace dwell::cuda::ptx {
namespace {

constexpr size_t kNone = std::string_view::npos;

// These directives end with their line, and have no semicolon.
bool is_one_line(std::string_view word) {
  return word == ".loc" || word == ".file" || word == ".version" || word == ".target" || word == ".address_size";
}

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t\r\n;(")); }

std::string_view after(std::string_view text, size_t at) {
  return at < text.size() ? trimmed(text.substr(at + 1)) : "";
}

Statement statement_of(std::string_view text) {
  Statement statement;
  statement.conditional = text.starts_with('@');
  if (statement.conditional) text = after(text, first_word(text).size());
  statement.opcode = first_word(text);
  statement.operands = comma_separated(text.substr(statement.opcode.size()));
  return statement;
}

std::vector<Statement> statements_in(std::string_view body) {
  std::vector<Statement> statements;
  for (body = trimmed(body); !body.empty();) {
    size_t end = std::ranges::find_if_not(body, is_name_character) - body.begin();
    if (trimmed(body.substr(end)).starts_with(':')) {
      statements.push_back({"", {body.substr(0, end)}});
      end = body.find(':');
    } else if (is_one_line(first_word(body))) {
      end = body.find('\n');
    } else if (body.front() != '{' && body.front() != '}') {
      end = body.find(';');
      statements.push_back(statement_of(body.substr(0, end)));
    }
    body = after(body, end);
  }
  return statements;
}

// `head` reads ".visible .entry name(parameters) directives", or ".func (result) name(parameters)".
Function function_of(std::string_view head, std::string_view body) {
  const size_t entry = head.find(".entry");
  head = after(head, head.find_first_of(" \t\n", entry != kNone ? entry : head.find(".func")));
  if (head.starts_with('(')) head = after(head, closing(head, 0));
  const std::string_view name = first_word(head);
  head = trimmed(head.substr(name.size()));
  const size_t end = closing(head, 0);
  return {entry != kNone,   name, head.empty() ? "" : head.substr(1, end - 1),
          after(head, end), body, statements_in(body)};
}

}  // namespace

std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t start = at;
    while (at < text.size() && (is_name_character(text[at]) || text[at] == '%' || text[at] == '.')) ++at;
    if (at > start && text[start] != '.' && (text[start] < '0' || text[start] > '9'))
      names.push_back(text.substr(start, at - start));
  }
  return names;
}

std::string_view declared_name(std::string_view declaration) {
  const std::vector<std::string_view> names = names_in(declaration.substr(0, declaration.find('=')));
  return names.empty() ? "" : names.back();
}

bool Statement::has(std::string_view modifier) const {
  for (size_t dot = opcode.find('.'); dot != kNone; dot = opcode.find('.', dot + 1)) {
    if (opcode.substr(dot + 1, opcode.find_first_of(".:", dot + 1) - dot - 1) == modifier) return true;
  }
  return false;
}

Module::Module(std::string text) : text_(without_comments(std::move(text))) {
  for (std::string_view rest = trimmed(text_); !rest.empty();) {
    size_t end = is_one_line(first_word(rest)) ? rest.find('\n') : rest.find_first_of(";{");
    const std::string_view head = rest.substr(0, end);
    if (end != kNone && rest[end] == '{') {
      const size_t open = std::exchange(end, closing(rest, end));
      if (head.find(".entry") != kNone || head.find(".func") != kNone) {
        functions.push_back(function_of(head, rest.substr(open + 1, end - open - 1)));
        rest = after(rest, end);
        continue;
      }
    }
    declarations.push_back({first_word(head), {head}});
    rest = after(rest, end);
  }
}

const Function* Module::find(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

std::vector<const Function*> Module::reached_from(const Function& entry) const {
  std::vector<const Function*> reached{&entry};
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const Statement& call : reached[next]->statements) {
      if (!call.is("call")) continue;
      const auto target = std::ranges::find_if(call.operands, [](auto operand) { return !operand.starts_with('('); });
      const bool through_pointer = target == call.operands.end() || target->starts_with('%');
      for (const Function& function : functions) {
        if (!function.is_entry && (through_pointer || function.name == *target) &&
            std::ranges::count(reached, &function) == 0)
          reached.push_back(&function);
      }
    }
  }
  return reached;
}

}  // namespace dwell::cuda::ptx
