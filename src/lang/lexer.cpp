#include "lang/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/text.h"

namespace dwell::lang {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

constexpr std::string_view kQuoteAdvice = "a typographic quote; words need no quotes, and a shell needs plain ones";

// What editors and web pages put in the place of plain characters.
constexpr std::array<std::pair<std::string_view, std::string_view>, 17> kLookalikes{{
    {"\xE2\x88\x92", "a typographic minus sign; write '-'"},
    {"\xE2\x80\x93", "an en dash; write '-'"},
    {"\xE2\x80\x94", "an em dash; write '-'"},
    {"\xE2\x80\x90", "a typographic hyphen; write '-'"},
    {"\xE2\x80\x91", "a typographic hyphen; write '-'"},
    {"\xE2\x89\xA4", "a typographic sign; write '<='"},
    {"\xE2\x89\xA5", "a typographic sign; write '>='"},
    {"\xC3\xB7", "a division sign; write '/'"},
    {"\xC3\x97", "a multiplication sign; write '*'"},
    {"\xE2\x80\x98", kQuoteAdvice},
    {"\xE2\x80\x99", kQuoteAdvice},
    {"\xE2\x80\x9A", kQuoteAdvice},
    {"\xE2\x80\x9C", kQuoteAdvice},
    {"\xE2\x80\x9D", kQuoteAdvice},
    {"\xE2\x80\x9E", kQuoteAdvice},
    {"\xC2\xAB", kQuoteAdvice},
    {"\xC2\xBB", kQuoteAdvice},
}};

// Blanks, among them the no-break, narrow, thin and zero-width spaces, and the byte-order mark.
constexpr std::array<std::string_view, 7> kBlanks{
    " ", "\t", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x8B", "\xEF\xBB\xBF"};

// Each takes some hundreds of bytes by the time that the text has been read.
constexpr size_t kMaxTokens = size_t{1} << 18;

class Lexer {
 public:
  Lexer(std::string_view text, const std::string* file) : text_(text), file_(file) {}

  std::vector<Token> run() {
    while (offset_ < text_.size()) step();
    tokens_.push_back({Token::Kind::kEnd, "", 0, here()});
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] Position here() const { return {text_, offset_, nullptr, file_}; }
  [[nodiscard]] char peek(size_t ahead) const { return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0'; }

  void take(Token::Kind kind, size_t sigil, size_t length, double number = 0) {
    if (tokens_.size() == kMaxTokens)
      fail_at(here(), "the text has more than {} words, numbers and signs; bind large tables as @buffers", kMaxTokens);
    tokens_.push_back({kind, text_.substr(offset_ + sigil, length), number, here()});
    offset_ += sigil + length;
  }

  [[nodiscard]] size_t word_length(size_t start) const {
    size_t end = start;
    while (is_letter(peek(end)) || is_digit(peek(end))) ++end;
    return end - start;
  }

  void step() {
    const std::string_view rest = text_.substr(offset_);
    const char c = rest.front();
    const auto* blank = std::find_if(kBlanks.begin(), kBlanks.end(), [&](auto b) { return rest.starts_with(b); });
    if (blank != kBlanks.end()) {
      offset_ += blank->size();
    } else if (c == '#') {
      offset_ += line_length(rest);
    } else if (const size_t length = line_end_length(rest); length > 0) {
      line_end(length);
    } else if (is_letter(c)) {
      take(Token::Kind::kWord, 0, word_length(0));
    } else if (c == '$' || c == '@') {
      if (!is_letter(peek(1))) fail_at(here(), "'{}' must be followed by a name", c);
      take(c == '$' ? Token::Kind::kValue : Token::Kind::kInput, 1, word_length(1));
    } else if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
      number(rest);
    } else if (c == '"' && follows_include(1)) {
      path(rest);
    } else {
      symbol(rest);
    }
  }

  [[nodiscard]] bool follows_include(size_t back) const {
    if (tokens_.size() < back) return false;
    const Token& token = tokens_[tokens_.size() - back];
    return token.kind == Token::Kind::kWord && lower_case(token.text) == "include";
  }

  // It has no escapes, so a backslash is itself.
  void path(std::string_view rest) {
    const size_t end = rest.find('"', 1);
    if (end == std::string_view::npos || line_length(rest.substr(0, end)) < end)
      fail_at(here(), "this path has no closing quote on its line");
    take(Token::Kind::kPath, 1, end - 1);
    ++offset_;
  }

  void line_end(size_t length) {
    const bool continues = tokens_.empty() || tokens_.back().is("|") || tokens_.back().kind == Token::Kind::kLineEnd;
    if (brackets_ > 0 || continues) {
      offset_ += length;
    } else {
      take(Token::Kind::kLineEnd, 0, length);
    }
  }

  void number(std::string_view rest) {
    if (rest.starts_with("0x") || rest.starts_with("0X")) return hexadecimal(rest.substr(0, word_length(0)));
    double value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    const auto length = static_cast<size_t>(end - rest.data());
    if (error != std::errc{}) fail_at(here(), "this number is outside the range of f64");
    if (is_letter(peek(length)) || peek(length) == '.') {
      fail_at(here(), "'{}' is not a number", rest.substr(0, length + 1 + word_length(length + 1)));
    }
    take(Token::Kind::kNumber, 0, length, value);
  }

  void hexadecimal(std::string_view word) {
    constexpr uint64_t kLargestExact = uint64_t{1} << 53;
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(word.data() + 2, word.data() + word.size(), value, 16);
    if (error == std::errc::invalid_argument || end != word.data() + word.size() || peek(word.size()) == '.')
      fail_at(here(), "'{}' is not a number", word);
    if (error != std::errc{} || value > kLargestExact)
      fail_at(here(), "'{}' is over 2^53, so f64 may not hold it", word);
    take(Token::Kind::kNumber, 0, word.size(), static_cast<double>(value));
  }

  void symbol(std::string_view rest) {
    for (const std::string_view pair : {"<=", ">=", "==", "!=", "&&", "||", "<<", ">>"}) {
      if (rest.starts_with(pair)) return take(Token::Kind::kSymbol, 0, 2);
    }
    const char c = rest.front();
    if (std::string_view("()[]{},;|=+-*/%<>!?:&^~").find(c) == std::string_view::npos) refuse(rest);
    if (c == '(' || c == '[') ++brackets_;
    if (c == ')' || c == ']') --brackets_;
    if (c == '|' && !tokens_.empty() && tokens_.back().kind == Token::Kind::kLineEnd) tokens_.pop_back();
    take(Token::Kind::kSymbol, 0, 1);
  }

  // As in include a.dwell, include lab/a.dwell or include /lab/a.dwell
  [[nodiscard]] bool is_in_bare_path() const {
    size_t back = 1;
    for (; back <= tokens_.size() && !follows_include(back); ++back) {
      const Token& token = tokens_[tokens_.size() - back];
      if (token.kind != Token::Kind::kWord && !token.is("/") && !token.is("-") && !token.is(":")) return false;
    }
    return follows_include(back);
  }

  [[noreturn]] void refuse(std::string_view rest) const {
    if (is_in_bare_path())
      fail_at(here(), "include takes a path in plain double quotes, as in include \"filters.dwell\"");
    for (const auto& [character, what] : kLookalikes) {
      if (rest.starts_with(character)) fail_at(here(), "'{}' is {}", character, what);
    }
    const auto byte = static_cast<unsigned char>(rest.front());
    if (byte == '"' || byte == '\'') fail_at(here(), "unexpected quote; words need no quotes");
    if (byte > ' ' && byte < 0x7F) fail_at(here(), "unexpected character '{}'", rest.front());
    fail_at(here(), "unexpected character (byte 0x{:02X}); outside comments, pipeline text is ASCII", byte);
  }

  std::string_view text_;
  const std::string* file_;
  size_t offset_ = 0;
  int brackets_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text, const std::string* file) { return Lexer(text, file).run(); }

}  // namespace dwell::lang
