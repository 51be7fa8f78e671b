#include "driver/ptx.h"

#include <sstream>
#include <vector>

namespace dwell::fake {
namespace {

struct Variable {
  std::string name;
  size_t bytes = 0;
};

// A declaration reads ".visible .const .align 4 .b8 weights[36] = {...};". Arrays are always of bytes.
std::vector<Variable> variables_in(std::string_view ptx, const std::string& space) {
  std::vector<Variable> found;
  std::istringstream lines{std::string(ptx)};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string word;
    while (words >> word && (word == ".visible" || word == ".weak")) continue;
    if (word != space) continue;
    while (words >> word && word != ".align") continue;
    size_t alignment = 0;
    std::string type;
    if (!(words >> alignment >> type >> word)) continue;
    const size_t end = word.find_first_of("[;");
    const size_t count = end != std::string::npos && word[end] == '[' ? std::stoul(word.substr(end + 1)) : 1;
    found.push_back({word.substr(0, end), count * std::stoul(type.substr(2)) / 8});
  }
  return found;
}

}  // namespace

std::optional<KernelFacts> find_kernel(std::string_view ptx, const std::string& symbol) {
  const size_t start = ptx.find(".entry " + symbol + "(");
  if (start == std::string_view::npos) return std::nullopt;
  const std::string body(ptx.substr(start, ptx.find(".entry ", start + 1) - start));
  KernelFacts facts;
  if (const size_t at = body.find(".maxntid "); at != std::string::npos) {
    facts.most_threads = std::stoi(body.substr(body.find(' ', at)));
  }
  for (const Variable& variable : variables_in(ptx, ".shared")) {
    if (body.find(variable.name) != std::string::npos) facts.static_shared_bytes += static_cast<int>(variable.bytes);
  }
  return facts;
}

std::vector<std::string> kernel_names(std::string_view ptx) {
  constexpr std::string_view kStart = ".entry ";
  std::vector<std::string> names;
  for (size_t at = 0; (at = ptx.find(kStart, at)) != std::string_view::npos;) {
    at += kStart.size();
    names.emplace_back(ptx.substr(at, ptx.find('(', at) - at));
  }
  return names;
}

std::optional<size_t> find_variable(std::string_view ptx, const std::string& symbol) {
  for (const char* space : {".const", ".global"}) {
    for (const Variable& variable : variables_in(ptx, space)) {
      if (variable.name == symbol) return variable.bytes;
    }
  }
  return std::nullopt;
}

}  // namespace dwell::fake
