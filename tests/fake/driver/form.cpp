#include "driver/form.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <sstream>
#include <utility>

#include "violation.h"

namespace dwell::fake {
namespace {

using Words = std::vector<std::string>;

const std::array kIndices{std::pair{"%tid", &warp::thread_index}, std::pair{"%ntid", &warp::block_size},
                          std::pair{"%ctaid", &warp::block_index}, std::pair{"%nctaid", &warp::grid_size}};

unsigned& index_at(size_t place) {
  warp::Index& index = *kIndices.at(place / 3).second;
  return *std::array{&index.x, &index.y, &index.z}[place % 3];
}

// Without comments, commas and square brackets. A semicolon is a word.
Words words_of(const std::string& text) {
  std::string spaced;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); spaced += ' ') {
    for (const char c : line.substr(0, line.find("//")))
      spaced += c == ';' ? " ; " : std::string(1, c == ',' || c == '[' || c == ']' ? ' ' : c);
  }
  Words words;
  std::istringstream stream(spaced);
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

struct EntryText {
  EntryText(const std::string& ptx, const std::string& symbol) {
    const size_t open = ptx.find('(', ptx.find(".entry " + symbol + "("));
    std::istringstream list(ptx.substr(open + 1, ptx.find(')', open) - open - 1));
    for (std::string one; std::getline(list, one, ',');) {
      if (const Words words = words_of(one); !words.empty()) parameters.push_back(words);
    }
    const size_t start = ptx.find('{', open) + 1;
    size_t end = start;
    for (int depth = 1; depth > 0; ++end) depth += ptx.at(end) == '{' ? 1 : (ptx[end] == '}' ? -1 : 0);
    body = words_of(ptx.substr(start, end - 1 - start));
  }

  std::vector<Words> parameters;
  Words body;
};

}  // namespace

Form::Form(const std::string& ptx, const std::string& original, const std::string& symbol) {
  for (const auto& [name, index] : kIndices) {
    for (const char* axis : {".x", ".y", ".z"}) place_of(std::string(name) + axis);
  }
  const size_t index_count = values_.size();
  const EntryText before(ptx, original);
  const EntryText after(ptx, symbol);
  require(after.body.size() >= before.body.size() && after.parameters.size() >= before.parameters.size() &&
              std::equal(before.parameters.begin(), before.parameters.end(), after.parameters.begin()),
          "a further entry lacks a part of its kernel");
  for (size_t index = before.parameters.size(); index < after.parameters.size(); ++index) {
    require(after.parameters[index].at(1) == ".u32", "only further parameters of 32 bits are modelled");
    parameters_[index] = place_of(after.parameters[index].back());
  }

  const size_t added = after.body.size() - before.body.size();
  Words statement;
  for (size_t at = 0; at < added; ++at) {
    if (after.body[at] == ";") {
      add_step(std::exchange(statement, {}));
    } else {
      statement.push_back(after.body[at]);
    }
  }
  for (size_t at = 0; at < before.body.size(); ++at) {
    const std::string& word = after.body[added + at];
    const auto index = places_.find(before.body[at]);
    if (index == places_.end() || index->second >= index_count) {
      require(word == before.body[at], "a further entry changes more of its kernel than the indices");
    } else {
      const size_t place = places_.at(word);
      require(indices_.emplace(index->second, place).first->second == place, "an index is replaced only in places");
    }
  }
}

size_t Form::place_of(const std::string& name) {
  const auto [found, is_new] = places_.emplace(name, values_.size());
  if (is_new) values_.push_back(name[0] >= '0' && name[0] <= '9' ? std::stoul(name) : 0xDEADBEEF);
  return found->second;
}

void Form::add_step(const Words& words) {
  static const std::map<std::string, Step::Kind> kKinds{{"mov.u32", Step::kMove},
                                                        {"ld.param.u32", Step::kMove},
                                                        {"mad.lo.u32", Step::kMultiplyAdd},
                                                        {"setp.ge.u32", Step::kAtLeast}};
  if (words.at(0) == ".reg") return;
  if (words[0].starts_with("@%") && words.at(1) == "ret")
    return steps_.push_back({Step::kReturnIf, {place_of(words[0].substr(1))}});
  if (!kKinds.contains(words[0])) violation(words[0] + " is not modelled ahead of a kernel");
  Step step{kKinds.at(words[0]), {}};
  for (size_t at = 1; at < words.size(); ++at) step.operands.push_back(place_of(words[at]));
  steps_.push_back(step);
}

Form::Call::Call(std::shared_ptr<const Form> form, void** parameters)
    : form_(std::move(form)), values_(form_->values_) {
  for (const auto& [index, place] : form_->parameters_)
    std::memcpy(&values_[place], parameters[index], sizeof(uint32_t));
}

bool Form::Call::run() {
  for (size_t place = 0; place < 3 * kIndices.size(); ++place) values_[place] = index_at(place);
  for (const Step& step : form_->steps_) {
    const auto value = [&](size_t operand) -> uint32_t& { return values_[step.operands.at(operand)]; };
    switch (step.kind) {
      case Step::kMove: value(0) = value(1); break;
      case Step::kMultiplyAdd: value(0) = value(1) * value(2) + value(3); break;
      case Step::kAtLeast: value(0) = value(1) >= value(2) ? 1 : 0; break;
      case Step::kReturnIf:
        if (value(0) != 0) return false;
    }
  }
  for (const auto& [index, place] : form_->indices_) index_at(index) = values_[place];
  return true;
}

}  // namespace dwell::fake
