#pragma once

#include <bitset>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

// What a file system would make of a path that need not exist yet. Nothing here leaves a trace.
namespace dwell::cli {

// The absolute path of the file that writing to `path` would reach.
std::string resolved(const std::string& path);

// The path itself, or the deepest of its parents that exists. It is absolute.
std::filesystem::path nearest_existing(std::filesystem::path path);

// The same for all names that some file system takes for one.
std::string folded(const std::string& path);

// Whether two resolved paths that fold alike name one file, as they do where case is ignored.
bool name_one_file(const std::string& first, const std::string& second);

// A FatalError.
[[noreturn]] void throw_unwritable(const std::string& path, std::string_view reason);

// Throws the reason if what is at a resolved path may not be replaced by a new file.
void require_replaceable(const std::string& target);

// Finds the outputs that cannot be written, by trying a few names in each folder.
class Preflight {
 public:
  // Throws as writing would.
  void require_writable(const std::string& path);

 private:
  // A file system refuses a name for its length or for a character, as FAT does a colon.
  struct Tried {
    size_t longest = 0;
    std::bitset<256> bytes;

    // Whether the name is longer than those before, or has a new byte.
    bool add(const std::string& name);
  };

  std::map<std::string, Tried> folders_;
};

}  // namespace dwell::cli
