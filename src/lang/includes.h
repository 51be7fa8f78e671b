// Pipeline text with the files of definitions that it includes.
#pragma once

#include <deque>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "lang/syntax.h"

namespace dwell::lang {

class Sources {
 public:
  // Reads the files, once. The tree has their definitions in their places, and points into this object.
  Text read(std::string text);

  // The text with each include replaced by its file, so that it means the same anywhere and later.
  [[nodiscard]] const std::string& whole() const { return whole_; }

 private:
  struct File {
    std::string name;  // for messages
    std::string text;
  };

  Text add(std::string_view text, const std::string* name, std::vector<Definition>& definitions);
  void add(const Include& include, std::vector<Definition>& definitions);

  std::deque<File> files_;
  std::vector<std::filesystem::path> open_;  // those that are being read, the outermost first
  std::set<std::filesystem::path> done_;
  size_t bytes_ = 0;
  std::string whole_;
};

}  // namespace dwell::lang
