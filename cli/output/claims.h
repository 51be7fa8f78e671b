#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "cli/output/pattern.h"

namespace dwell::cli {

// Which files a job reads and which it will write, so that a clash is refused before anything is written.
// Paths are compared with links resolved, and without case where the file system ignores it. All inputs are protected
// first; a clash is a UsageError.
class Claims {
 public:
  void protect(const std::string& input);

  // `owner` says in a message what would be written there.
  void claim(const std::string& path, const std::string& owner);
  void claim(const Pattern& pattern, const std::string& owner);

  void require_not_input(const std::string& path) const;

 private:
  using FileId = std::pair<uint64_t, uint64_t>;  // device, inode

  struct Path {
    std::string real;
    std::string owner;  // or for an input, its path as it was given
  };
  using Paths = std::multimap<std::string, Path>;  // by the folded path

  static const Path* find(const Paths& paths, const std::string& real);

  std::map<FileId, std::string> input_files_;  // for hard links and redirections
  Paths inputs_;
  Paths outputs_;
  std::vector<std::pair<Pattern, std::string>> patterns_;
};

}  // namespace dwell::cli
