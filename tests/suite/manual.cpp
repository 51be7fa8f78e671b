#include "suite/manual.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace dwell::test {
namespace {

struct Page {
  const char* name;
  std::string_view text;
};

constexpr std::array kManual{
#include "manual.inc"
};

constexpr std::array kJobFiles{
#include "examples.inc"
};

}  // namespace

std::vector<Example> job_files() {
  std::vector<Example> all;
  all.reserve(kJobFiles.size());
  for (const Page& file : kJobFiles) all.push_back({file.name, std::string(file.text)});
  return all;
}

std::vector<std::string> manual_pages() {
  std::vector<std::string> names(kManual.size());
  std::ranges::transform(kManual, names.begin(), &Page::name);
  return names;
}

std::vector<Example> examples_of(const std::string& page) {
  constexpr std::string_view kFence = "```dwell\n";
  const std::string_view text = std::ranges::find(kManual, page, &Page::name)->text;
  std::vector<Example> found;
  for (size_t at = text.find(kFence); at != std::string_view::npos; at = text.find(kFence, at)) {
    at += kFence.size();
    found.push_back({page + "_line_" + std::to_string(std::count(text.begin(), text.begin() + at, '\n')),
                     std::string(text.substr(at, text.find("```", at) - at))});
  }
  return found;
}

}  // namespace dwell::test
