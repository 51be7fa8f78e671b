#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "reference/syntax.h"

namespace dwell::reference {
namespace {

using Kind = Expression::Kind;

bool starts_number(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0 || c == '.'; }
bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

size_t token_length(std::string_view rest) {
  if (starts_number(rest[0]) && !rest.starts_with("0x")) {
    double ignored = 0;
    return std::max<size_t>(1, std::from_chars(rest.data(), rest.data() + rest.size(), ignored).ptr - rest.data());
  }
  if (in_word(rest[0]) || rest[0] == '$' || rest[0] == '@') {
    return std::find_if_not(rest.begin() + 1, rest.end(), in_word) - rest.begin();
  }
  for (const char* pair : {"<=", ">=", "==", "!=", "&&", "||", "<<", ">>"}) {
    if (rest.starts_with(pair)) return 2;
  }
  return 1;
}

// A line end that parts two statements is kept, as "\n"; one that continues a line is dropped.
std::vector<std::string> split(std::string_view rest) {
  std::vector<std::string> tokens = {"\n"};
  int depth = 0;
  while (!rest.empty()) {
    if (rest[0] == '#') {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
      continue;
    }
    const std::string token(rest.substr(0, token_length(rest)));
    rest.remove_prefix(token.size());
    if (token == "(" || token == "[") ++depth;
    if (token == ")" || token == "]") --depth;
    if (token == " " || token == "\t" || token == "\r") continue;
    if (token == "\n" && (depth > 0 || tokens.back() == "|" || tokens.back() == "\n")) continue;
    if (token == "|" && tokens.back() == "\n") tokens.pop_back();
    tokens.push_back(token);
  }
  return tokens;
}

// Precedence, loosest first; 0 for anything that is not a binary operator.
int precedence(const std::string& token) {
  constexpr std::array<std::string_view, 9> kLevels = {
      " || ", " && ", " == != < <= > >= ", " | ", " ^ ", " & ", " << >> ", " + - ", " * / % "};
  for (size_t level = 0; level < kLevels.size(); ++level) {
    if (kLevels.at(level).find(" " + token + " ") != std::string_view::npos) return static_cast<int>(level) + 1;
  }
  return 0;
}

class Parser {
 public:
  explicit Parser(const std::string& text) : tokens_(split(text)) {}

  std::vector<Statement> block(const std::string& end) {
    std::vector<Statement> statements;
    while (peek() != end) {
      if (accept("\n") || accept(";")) continue;
      if (lower_case(peek()) == "define" && !peek(1).empty() && in_word(peek(1)[0])) {
        take();
        const Stage head = stage();
        definitions_[lower_case(head.word)] = {head.arguments, head.block};
      } else {
        statements.push_back(statement());
      }
    }
    return statements;
  }

 private:
  [[nodiscard]] std::string peek(size_t ahead = 0) const {
    return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : "";
  }

  std::string take() {
    if (next_ >= tokens_.size()) throw std::invalid_argument("reference: the text ends too soon");
    return tokens_[next_++];
  }

  bool accept(const std::string& token) {
    if (peek() != token) return false;
    ++next_;
    return true;
  }

  void expect(const std::string& token) {
    if (!accept(token)) throw std::invalid_argument("reference: expected " + token + " before " + peek());
  }

  // Reads `name =` if that comes next.
  std::string label() {
    if (peek(1) != "=") return "";
    std::string name = take();
    expect("=");
    return name;
  }

  Statement statement() {
    Statement result;
    result.is_output = lower_case(peek()) == "output";
    result.is_state = lower_case(peek()) == "state" && peek(2) == "=";
    result.is_next = lower_case(peek()) == "next" && peek(2) == "=";
    if (result.is_output || result.is_state || result.is_next) take();
    result.name = label();
    do {
      const Stage next = stage();
      const auto defined = definitions_.find(lower_case(next.word));
      result.stages.push_back(defined == definitions_.end() ? next : write_out(defined->second, next, ++calls_));
    } while (accept("|"));
    return result;
  }

  Stage stage() {
    Stage result{take(), {}, {}};
    if (accept("(")) {
      while (!accept(")")) {
        if (!result.arguments.empty()) expect(",");
        result.arguments.push_back({lower_case(label()), expression()});
      }
    }
    if (accept("{")) {
      result.block = block("}");
      expect("}");
    }
    return result;
  }

  std::vector<Expression> expressions(const std::string& end) {
    std::vector<Expression> items = {expression()};
    while (accept(",")) items.push_back(expression());
    expect(end);
    return items;
  }

  Expression expression() {
    if (const std::string name = label(); !name.empty()) return {Kind::kNamed, lower_case(name), {expression()}};
    Expression condition = binary(1);
    if (!accept("?")) return condition;
    const Expression chosen = expression();
    expect(":");
    return {Kind::kSymbol, "?", {condition, chosen, expression()}};
  }

  Expression binary(int loosest) {
    Expression left = unary();
    std::optional<Expression> compared;  // the right side of the comparison just read
    while (precedence(peek()) >= loosest) {
      const std::string symbol = take();
      const Expression right = binary(precedence(symbol) + 1);
      const bool compares = precedence(symbol) == precedence("<");
      if (compares && compared) {
        left = {Kind::kSymbol, "&&", {left, {Kind::kSymbol, symbol, {*compared, right}}}};
      } else {
        left = {Kind::kSymbol, symbol, {left, right}};
      }
      compared = compares ? std::optional(right) : std::nullopt;
    }
    return left;
  }

  Expression unary() {
    if (accept("+")) return unary();
    if (accept("-")) return {Kind::kSymbol, "negate", {unary()}};
    if (accept("!")) return {Kind::kSymbol, "!", {unary()}};
    if (accept("~")) return {Kind::kSymbol, "~", {unary()}};
    Expression operand = primary();
    if (!accept("[")) return operand;
    return {Kind::kChannel, "", {operand, expressions("]").at(0)}};
  }

  Expression primary() {
    const std::string token = take();
    if (token == "(") return expressions(")").at(0);
    if (token == "[") return {Kind::kList, "", expressions("]")};
    if (token[0] == '$') return {Kind::kValue, token.substr(1), {}};
    if (token == "pi") return {Kind::kNumber, "", {}, std::acos(-1.0)};
    if (token.starts_with("0x")) return {Kind::kNumber, "", {}, std::stod(token)};
    if (starts_number(token[0])) {
      Expression literal;
      std::from_chars(token.data(), token.data() + token.size(), literal.number);
      return literal;
    }
    Expression word{Kind::kWord, token, {}};
    if (accept("(")) word.operands = expressions(")");
    // min(a, b, c) is min(a, min(b, c)).
    while ((lower_case(token) == "min" || lower_case(token) == "max") && word.operands.size() > 2) {
      const Expression last = word.operands.back();
      word.operands.pop_back();
      word.operands.back() = {Kind::kWord, token, {word.operands.back(), last}};
    }
    return word;
  }

  std::vector<std::string> tokens_;
  size_t next_ = 0;
  std::map<std::string, Definition> definitions_;
  int calls_ = 0;
};

}  // namespace

std::vector<Statement> parse(const std::string& text) { return Parser(text).block(""); }

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace dwell::reference
