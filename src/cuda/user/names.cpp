#include "cuda/user/names.h"

#include <set>

#include "cuda/user/scanning.h"

namespace dwell::cuda {
namespace {

std::string_view last_name(std::string_view text) {
  text = trimmed(text);
  size_t start = text.size();
  while (start > 0 && is_name_character(text[start - 1])) --start;
  return text.substr(start);
}

}  // namespace

std::vector<std::string> parameter_names(const std::string& source, const std::string& kernel) {
  const std::string plain = without_comments(source);
  const std::string_view text = plain;
  const std::string_view name = last_name(std::string_view(kernel).substr(0, kernel.find('<')));
  std::set<std::vector<std::string>> definitions;
  for (size_t open = text.find('('); open != std::string_view::npos; open = text.find('(', open + 1)) {
    if (last_name(text.substr(0, open)) != name) continue;
    const size_t close = closing(text, open);
    if (close == std::string_view::npos || !trimmed(text.substr(close + 1)).starts_with('{')) continue;
    const std::string_view list = text.substr(open + 1, close - open - 1);
    if (list.find('#') != std::string_view::npos) return {};
    std::vector<std::string> names;
    for (const std::string_view parameter : comma_separated(list))
      names.emplace_back(last_name(parameter.substr(0, parameter.find_first_of("=["))));
    definitions.insert(names);
  }
  return definitions.size() == 1 ? *definitions.begin() : std::vector<std::string>{};
}

}  // namespace dwell::cuda
