// The `dwell` code blocks of the manual, which is built into the program.
#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace dwell::test {

struct Example {
  std::string name;
  std::string text;
};

inline void PrintTo(const Example& example, std::ostream* out) { *out << example.name; }

// A page's name is its file's, without folder and extension.
std::vector<std::string> manual_pages();

// The .dwell files of examples/.
std::vector<Example> job_files();
std::vector<Example> examples_of(const std::string& page);

}  // namespace dwell::test
