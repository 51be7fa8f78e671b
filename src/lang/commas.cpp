#include "lang/commas.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.h"

namespace dwell::lang {
namespace {

// Numbers with only a comma between each and the next, and those commas.
using Run = std::span<const Token>;

// What stands directly inside one pair of brackets.
struct Group {
  enum class Kind { kFixedCount, kList, kMinOrMax };

  Kind kind = Kind::kFixedCount;
  std::vector<Run> runs{};
  int commas = 0;
  bool spaced = false;  // a blank follows some comma
  bool tight = false;   // none follows some comma that is in no run
  bool only_numbers = true;
};

bool touches(const Token& left, const Token& right) { return left.at.offset + left.text.size() == right.at.offset; }
size_t leading_digits(std::string_view text) { return std::min(text.find_first_not_of("0123456789"), text.size()); }
bool only_digits(const Token& number) { return leading_digits(number.text) == number.text.size(); }
bool is_padded(const Token& number) { return number.text.front() == '0' && leading_digits(number.text) > 1; }

// The run that starts with the number at the front of `rest`.
Run run_at(std::span<const Token> rest) {
  size_t last = 0;
  while (last + 2 < rest.size() && rest[last + 1].is(",") && rest[last + 2].kind == Token::Kind::kNumber &&
         touches(rest[last], rest[last + 1]) && touches(rest[last + 1], rest[last + 2])) {
    last += 2;
  }
  return rest.first(last + 1);
}

bool could_be_one_number(Run run) {
  if (is_padded(run.front())) return false;
  if (run.size() == 3 && only_digits(run.front()) && run.back().text.find('.') == std::string_view::npos) return true;
  for (size_t i = 2; i < run.size(); i += 2) {
    if (!only_digits(run[i - 2]) || leading_digits(run[i].text) != 3) return false;
  }
  return run.front().text.size() <= 3 && run.front().text != "0";
}

[[noreturn]] void refuse_run(Run run) {
  const size_t start = run.front().at.offset;
  const std::string_view text =
      run.front().at.text.substr(start, run.back().at.offset + run.back().text.size() - start);
  fail_at(
      run[1].at,
      "'{}' could be one number or several. Write one number with no comma, as in 1000 or 0.5; to separate numbers, "
      "put a space after each comma",
      leading(text, 40));
}

// Only who pads the first number too starts a number of its own with 00 or 05.
void refuse_leading_zeros(Run run) {
  if (is_padded(run.front())) return;
  for (size_t i = 2; i < run.size(); i += 2) {
    if (is_padded(run[i])) refuse_run(run.subspan(i - 2));
  }
}

void check_group(const Group& group) {
  if (group.kind == Group::Kind::kList) {
    if (group.spaced && !group.tight && !group.runs.empty() && std::ranges::all_of(group.runs, could_be_one_number))
      refuse_run(group.runs.front());
  } else if (group.kind == Group::Kind::kMinOrMax && group.commas > 1 && (group.spaced || !group.only_numbers)) {
    for (const Run& run : group.runs) {
      if (run.size() > 3 || could_be_one_number(run)) refuse_run(run);
    }
  }
}

// The rows of a matrix are judged together, since aligning its columns leaves blanks after only some commas.
void close_group(std::vector<Group>& open) {
  const Group inner = std::move(open.back());
  open.pop_back();
  Group& outer = open.back();
  if (inner.kind != Group::Kind::kList || outer.kind != Group::Kind::kList) return check_group(inner);
  outer.runs.insert(outer.runs.end(), inner.runs.begin(), inner.runs.end());
  outer.spaced = outer.spaced || inner.spaced;
  outer.tight = outer.tight || inner.tight;
}

Group::Kind kind_opened(const Token& before, const Token& bracket) {
  if (bracket.is("[")) return Group::Kind::kList;
  const std::string word = before.kind == Token::Kind::kWord ? lower_case(before.text) : "";
  return word == "min" || word == "max" ? Group::Kind::kMinOrMax : Group::Kind::kFixedCount;
}

}  // namespace

void refuse_commas_in_numbers(std::span<const Token> tokens) {
  std::vector<Group> open(1);
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    Group& group = open.back();
    if (token.kind == Token::Kind::kNumber) {
      const Run run = run_at(tokens.subspan(i));
      refuse_leading_zeros(run);
      if (run.size() > 1) group.runs.push_back(run);
      group.commas += static_cast<int>(run.size() / 2);
      i += run.size() - 1;
    } else if (token.is(")") || token.is("]")) {
      if (open.size() > 1) close_group(open);
    } else if (token.is(",")) {
      if (tokens[i + 1].is(")") || tokens[i + 1].is("]")) continue;
      if (tokens[i - 1].is("]") && tokens[i + 1].is("[")) continue;
      ++group.commas;
      (touches(token, tokens[i + 1]) ? group.tight : group.spaced) = true;
    } else {
      group.only_numbers = group.only_numbers && token.is("-");
      if (token.is("(") || token.is("[")) open.push_back({kind_opened(tokens[i - 1], token)});
    }
  }
}

}  // namespace dwell::lang
