#include "lang/parser.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>

#include "base/text.h"
#include "lang/commas.h"
#include "lang/lexer.h"

namespace dwell::lang {
namespace {

constexpr size_t kMaxCopiedTerms = size_t{1} << 18;
constexpr int kComparing = 3;

// The loosest first, as in Python; 0 for a token that is no binary operator.
int precedence(const Token& token) {
  constexpr std::array<std::pair<std::string_view, int>, 18> kLevels{{
      {"||", 1},
      {"&&", 2},
      {"==", kComparing},
      {"!=", kComparing},
      {"<", kComparing},
      {"<=", kComparing},
      {">", kComparing},
      {">=", kComparing},
      {"|", 4},
      {"^", 5},
      {"&", 6},
      {"<<", 7},
      {">>", 7},
      {"+", 8},
      {"-", 8},
      {"*", 9},
      {"/", 9},
      {"%", 9},
  }};
  for (const auto& [symbol, level] : kLevels) {
    if (token.is(symbol)) return level;
  }
  return 0;
}

bool is_keyword(const Token& token, std::string_view keyword) {
  return token.kind == Token::Kind::kWord && lower_case(token.text) == keyword;
}

std::string describe(const Token& token) {
  switch (token.kind) {
    case Token::Kind::kEnd: return "the end of the text";
    case Token::Kind::kLineEnd: return "the end of the line";
    case Token::Kind::kValue: return fmt::format("'${}'", token.text);
    case Token::Kind::kInput: return fmt::format("'@{}'", token.text);
    default: return fmt::format("'{}'", token.text);
  }
}

Expr combine(Expr::Kind kind, const Token& token, std::vector<Expr> operands) {
  int height = 0;
  for (const Expr& operand : operands) height = std::max(height, operand.height);
  if (height > kMaxHeight) {
    fail_at(token.at, "this expression chains more than {} operations; split it into stages", kMaxHeight);
  }
  return {kind, token.text, 0, std::move(operands), token.at, nullptr, height + 1};
}

template <class... Exprs>
std::vector<Expr> list_of(Exprs... exprs) {
  std::vector<Expr> list;
  (list.push_back(std::move(exprs)), ...);
  return list;
}

size_t count_terms(const Expr& expr) {
  size_t count = 1;
  for (const Expr& operand : expr.operands) count += count_terms(operand);
  return count;
}

// Refuses the pairs that people mean in two ways: a < b == c < d is a chain in Python, and compares two answers in C.
void check_link(const Token& first, const Token& second) {
  if (!first.is("!=") && !second.is("!=") && first.is("==") == second.is("==")) return;
  fail_at(second.at,
          "'a {0} b {1} c' can be read in two ways; write a {0} b && b {1} c, or put brackets round a comparison",
          first.text, second.text);
}

// In MATLAB, in spreadsheets and on paper, these are powers.
void check_xor(const Token& symbol, const Expr& left, const Expr& right) {
  const auto is = [](const Expr& expr, std::string_view digits) {
    return expr.kind == Expr::Kind::kNumber && expr.text == digits;
  };
  if (!is(left, "2") && !is(left, "10") && !is(right, "2") && !is(right, "3")) return;
  fail_at(symbol.at, "'^' is exclusive or; for a power write pow(a, b), and for bits a hexadecimal number, as in 0x2");
}

// In a < b & c < d, the & would take b and c.
void check_middle(std::span<const Token> middle) {
  int depth = 0;
  for (const Token& token : middle) {
    depth += static_cast<int>(token.is("(") || token.is("[")) - static_cast<int>(token.is(")") || token.is("]"));
    if (depth > 0 || !(token.is("&") || token.is("|") || token.is("^"))) continue;
    fail_at(token.at,
            "'{}' works on bits, before the comparisons on both sides; join comparisons with && or ||, or add brackets",
            token.text);
  }
}

int64_t count(std::span<const Token> tokens, std::string_view symbol) {
  return std::ranges::count_if(tokens, [&](const Token& token) { return token.is(symbol); });
}

class Parser {
 public:
  Parser(std::string_view text, const std::string* file) : tokens_(tokenize(text, file)) {
    refuse_commas_in_numbers(tokens_);
  }

  Text run(bool with_statements) {
    Text result;
    for (skip_separators(); at_definition() || at_include(); skip_separators()) {
      if (at_definition()) {
        result.definitions.push_back(definition());
        continue;
      }
      const Position at = take().at;
      const Token& path = take();
      result.includes.push_back({path.text, at, path.at.offset + path.text.size() + 2, result.definitions.size()});
    }
    if (with_statements) {
      if (peek().kind == Token::Kind::kEnd && !result.definitions.empty()) {
        fail_at(result.definitions.back().at,
                "the pipeline is empty but for definitions; call one after them, such as {}",
                result.definitions.back().name);
      }
      result.statements = block();
    } else if (peek().kind != Token::Kind::kEnd) {
      fail_at(peek().at, "an included file holds only definitions and includes; put this into a definition");
    }
    if (peek().kind != Token::Kind::kEnd) fail_at(peek().at, "this '}}' closes nothing");
    return result;
  }

 private:
  // Counts one level of nesting for as long as it lives.
  class Nested {
   public:
    explicit Nested(Parser& parser) : nesting_(parser.nesting_) {
      if (++nesting_ > kMaxNesting + 1) fail_at(parser.peek().at, "nesting deeper than {} levels", kMaxNesting);
    }
    ~Nested() { --nesting_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

   private:
    int& nesting_;
  };

  [[nodiscard]] const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  const Token& take() { return tokens_[std::min(next_++, tokens_.size() - 1)]; }

  bool accept(std::string_view symbol) {
    if (!peek().is(symbol)) return false;
    ++next_;
    return true;
  }

  [[noreturn]] void expected(std::string_view what) const {
    const bool is_logic = is_keyword(peek(), "and") || is_keyword(peek(), "or") || is_keyword(peek(), "xor");
    fail_at(peek().at, "expected {}, but found {}{}", what, describe(peek()),
            is_logic ? "; write && and || for conditions, and &, | and ^ for bits" : "");
  }

  [[nodiscard]] bool at_separator() const { return peek().kind == Token::Kind::kLineEnd || peek().is(";"); }
  [[nodiscard]] bool at_block_end() const { return peek().kind == Token::Kind::kEnd || peek().is("}"); }

  // Elsewhere it is a name like any other.
  [[nodiscard]] bool at_definition() const {
    return is_keyword(peek(), "define") && peek(1).kind == Token::Kind::kWord;
  }

  [[nodiscard]] bool at_include() const { return peek(1).kind == Token::Kind::kPath && is_keyword(peek(), "include"); }

  void skip_separators() {
    while (at_separator()) take();
  }

  Definition definition() {
    take();
    Definition result{peek().text, {}, {}, take().at};
    if (accept("(")) {
      comma_separated(")", [&] {
        if (peek().kind != Token::Kind::kWord) expected("a parameter's name");
        result.parameters.push_back({peek().text, std::nullopt, take().at});
        if (accept("=")) result.parameters.back().fallback = expression();
      });
    }
    result.body = braced_block(fmt::format("define {}", result.name));
    return result;
  }

  Block braced_block(std::string_view after) {
    const Nested nested(*this);
    if (peek().kind == Token::Kind::kLineEnd && peek(1).is("{")) take();
    if (!accept("{")) expected(fmt::format("'{{' after {}", after));
    Block body = block();
    if (!accept("}")) expected("'}'");
    return body;
  }

  Block block() {
    Block statements;
    for (skip_separators(); !at_block_end(); skip_separators()) {
      if (at_definition() || at_include())
        fail_at(peek().at, "definitions and includes come first in the text, and outside any block; move this up");
      statements.push_back(statement());
      if (!at_separator() && !at_block_end()) expected("'|', ';' or the end of the line");
    }
    if (statements.empty()) fail_at(peek().at, "empty: expected at least one stage, such as 'identity'");
    return statements;
  }

  Statement statement() {
    Statement result;
    if (is_keyword(peek(), "output") && !peek(1).is("=")) {
      take();
      result.role = Statement::Role::kOutput;
      if (peek().kind != Token::Kind::kWord || !peek(1).is("=")) expected("'name =' after 'output'");
    } else if ((is_keyword(peek(), "state") || is_keyword(peek(), "next")) && peek(1).kind == Token::Kind::kWord) {
      result.role = is_keyword(take(), "state") ? Statement::Role::kState : Statement::Role::kNext;
      if (!peek(1).is("="))
        fail_at(peek(1).at, "expected '=' after '{}', but found {}", peek().text, describe(peek(1)));
    }
    result.at = peek().at;
    if (peek().kind == Token::Kind::kWord && peek(1).is("=")) {
      result.name = take().text;
      take();
    }
    do {
      result.items.push_back(item());
    } while (accept("|"));
    return result;
  }

  Item item() {
    if (peek().kind != Token::Kind::kWord && peek().kind != Token::Kind::kInput) expected("an operator or a name");
    const Token& token = take();
    Item result;
    result.word = token.text;
    result.at = token.at;
    if (token.kind == Token::Kind::kInput) {
      result.kind = Item::Kind::kInput;
      return result;
    }
    result.bracketed = accept("(");
    if (result.bracketed) comma_separated(")", [&] { result.arguments.push_back(argument()); });
    if (is_keyword(token, "repeat")) {
      result.kind = Item::Kind::kRepeat;
      result.body = braced_block("repeat(n)");
    }
    return result;
  }

  template <class Element>
  void comma_separated(std::string_view closer, Element element) {
    while (!accept(closer)) {
      element();
      if (!accept(",") && !peek().is(closer)) expected(fmt::format("',' or '{}'", closer));
    }
  }

  Argument argument() {
    Argument result;
    result.at = peek().at;
    if (peek().kind == Token::Kind::kWord && peek(1).is("=")) {
      result.name = take().text;
      take();
    }
    result.value = expression();
    return result;
  }

  Expr expression() {
    const Nested nested(*this);
    Expr condition = binary(1);
    if (!peek().is("?")) return condition;
    const Token& mark = take();
    Expr when_true = expression();
    if (!accept(":")) expected("':'");
    Expr when_false = expression();
    return combine(Expr::Kind::kOperator, mark,
                   list_of(std::move(condition), std::move(when_true), std::move(when_false)));
  }

  // Where a bracket is never closed, a bar is taken for a pipe, so that the message points at what is missing.
  [[nodiscard]] bool at_pipe() const { return peek().is("|") && !brackets_match_; }

  Expr binary(int loosest) {
    Expr left = unary();
    while (precedence(peek()) >= loosest && !at_pipe()) {
      if (precedence(peek()) == kComparing) {
        left = comparisons(std::move(left));
        continue;
      }
      const Token& symbol = take();
      Expr right = binary(precedence(symbol) + 1);
      if (symbol.is("^")) check_xor(symbol, left, right);
      left = combine(Expr::Kind::kOperator, symbol, list_of(std::move(left), std::move(right)));
    }
    return left;
  }

  // a < b < c is a < b && b < c.
  Expr comparisons(Expr first) {
    const Token* symbol = &take();
    Expr chain = combine(Expr::Kind::kOperator, *symbol, list_of(std::move(first), binary(kComparing + 1)));
    for (const Expr* link = &chain; precedence(peek()) == kComparing; link = &chain.operands.back()) {
      check_middle({symbol + 1, &peek()});
      check_link(*symbol, peek());
      symbol = &take();
      const Expr& middle = link->operands.back();
      copied_terms_ += count_terms(middle);
      if (copied_terms_ > kMaxCopiedTerms) fail_at(symbol->at, "these chains nest too deeply; split them into stages");
      Expr next = combine(Expr::Kind::kOperator, *symbol, list_of(middle, binary(kComparing + 1)));
      chain = combine(Expr::Kind::kOperator, {Token::Kind::kSymbol, "&&", 0, symbol->at},
                      list_of(std::move(chain), std::move(next)));
    }
    return chain;
  }

  Expr unary() {
    if (!peek().is("-") && !peek().is("+") && !peek().is("!") && !peek().is("~")) return postfix();
    const Nested nested(*this);
    const Token& symbol = take();
    return symbol.is("+") ? unary() : combine(Expr::Kind::kOperator, symbol, list_of(unary()));
  }

  Expr postfix() {
    const Token& first = peek();
    Expr result = primary();
    while (true) {
      if (accept("(")) {
        std::vector<Expr> operands = list_of(std::move(result));
        comma_separated(")", [&] {
          const Token& name = peek();
          Argument one = argument();
          operands.push_back(one.name.empty() ? std::move(one.value)
                                              : combine(Expr::Kind::kNamed, name, list_of(std::move(one.value))));
        });
        result = combine(Expr::Kind::kCall, first, std::move(operands));
      } else if (accept("[")) {
        Expr index = expression();
        if (!accept("]")) expected("']'");
        result = combine(Expr::Kind::kIndex, first, list_of(std::move(result), std::move(index)));
      } else {
        return result;
      }
    }
  }

  Expr leaf(Expr::Kind kind) {
    const Token& token = take();
    return {kind, token.text, token.number, {}, token.at};
  }

  Expr primary() {
    const Token& token = peek();
    switch (token.kind) {
      case Token::Kind::kNumber: return leaf(Expr::Kind::kNumber);
      case Token::Kind::kWord: return leaf(Expr::Kind::kWord);
      case Token::Kind::kValue: return leaf(Expr::Kind::kValue);
      case Token::Kind::kInput: return leaf(Expr::Kind::kInput);
      default: break;
    }
    if (accept("(")) {
      Expr inner = expression();
      if (!accept(")")) expected("')'");
      return inner;
    }
    if (!accept("[")) expected("a number, a name or a list");
    std::vector<Expr> elements;
    comma_separated("]", [&] { elements.push_back(expression()); });
    if (elements.empty()) fail_at(token.at, "this list is empty");
    return combine(Expr::Kind::kList, token, std::move(elements));
  }

  std::vector<Token> tokens_;
  bool brackets_match_ = count(tokens_, "(") <= count(tokens_, ")");
  size_t next_ = 0;
  size_t copied_terms_ = 0;
  int nesting_ = 0;
};

}  // namespace

std::string_view checked_length(std::string_view text) {
  if (text.size() <= kMaxTextBytes) return text;
  fail(DWELL_ERROR_PIPELINE, "the text has {} bytes, over the limit of {} (1 MiB); bind large tables as @buffers",
       text.size(), kMaxTextBytes);
}

Text parse(std::string_view text, const std::string* file) {
  return Parser(checked_length(text), file).run(file == nullptr);
}

std::vector<Definition> parse_definitions(std::string_view text) {
  return Parser(text, nullptr).run(false).definitions;
}

}  // namespace dwell::lang
