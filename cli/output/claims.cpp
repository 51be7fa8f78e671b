#include "cli/output/claims.h"

#include <sys/stat.h>
#include <unistd.h>

#include "cli/errors.h"
#include "cli/output/paths.h"

namespace dwell::cli {
namespace {

// Of a regular file. "-" stands for the one that the descriptor `standard` is redirected to.
std::optional<std::pair<uint64_t, uint64_t>> identity(const std::string& path, int standard) {
  struct stat status {};
  const int failed = path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status);
  if (failed != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

[[noreturn]] void throw_overwrite(const std::string& path, const std::string& input) {
  throw UsageError("writing {} would overwrite the input {}; choose another output", path, input);
}

[[noreturn]] void throw_clash(const std::string& path, const std::string& first, const std::string& second) {
  throw UsageError("{} and {} would both be written to {}", first, second, path);
}

// Both are resolved.
bool gives(const Pattern& pattern, const std::string& path) {
  const Pattern any_case{folded(pattern.prefix), pattern.digits, folded(pattern.suffix)};
  const std::optional<int64_t> number = any_case.number_of(folded(path));
  return number && name_one_file(pattern.path(*number), path);
}

}  // namespace

const Claims::Path* Claims::find(const Paths& paths, const std::string& real) {
  for (auto [alike, end] = paths.equal_range(folded(real)); alike != end; ++alike) {
    if (name_one_file(alike->second.real, real)) return &alike->second;
  }
  return nullptr;
}

void Claims::protect(const std::string& input) {
  const auto id = identity(input, STDIN_FILENO);
  if (!id) return;
  input_files_.emplace(*id, input);
  if (input == "-") return;
  const std::string real = resolved(input);
  inputs_.emplace(folded(real), Path{real, input});
}

void Claims::require_not_input(const std::string& path) const {
  const std::string real = path == "-" ? path : resolved(path);
  const auto id = identity(real, STDOUT_FILENO);
  if (!id) return;
  if (input_files_.contains(*id)) throw_overwrite(path, input_files_.at(*id));

  // Through FUSE, each spelling of a name has an inode number of its own.
  if (const Path* input = find(inputs_, real)) throw_overwrite(path, input->owner);
}

void Claims::claim(const std::string& path, const std::string& owner) {
  require_not_input(path);
  const std::string real = path == "-" ? path : resolved(path);
  if (real == "/dev/null") return;
  for (const auto& [pattern, other] : patterns_) {
    if (gives(pattern, real)) throw_clash(path, other, owner);
  }
  if (const Path* other = find(outputs_, real)) throw_clash(path, other->owner, owner);
  outputs_.emplace(folded(real), Path{real, owner});
}

// A stream has no last frame, so a pattern claims every number.
void Claims::claim(const Pattern& pattern, const std::string& owner) {
  const size_t name = pattern.prefix.rfind('/') + 1;
  Pattern real = pattern;
  real.prefix = resolved(pattern.prefix.substr(0, name) + "%");
  real.prefix.replace(real.prefix.size() - 1, 1, pattern.prefix.substr(name));

  for (const auto& [key, input] : inputs_) {
    if (gives(real, input.real)) throw_overwrite(owner, input.owner);
  }
  for (const auto& [key, output] : outputs_) {
    if (gives(real, output.real)) throw_clash(output.real, output.owner, owner);
  }
  for (const auto& [earlier, other] : patterns_) {
    // Different widths give the same names once the numbers fill them.
    constexpr int64_t kWide = 100'000'000'000'000'000;
    if (gives(earlier, real.path(kWide)) || gives(real, earlier.path(kWide))) {
      throw_clash("the same files", other, owner);
    }
  }
  patterns_.emplace_back(real, owner);
}

}  // namespace dwell::cli
