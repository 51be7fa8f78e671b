#include "lang/includes.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <utility>

#include "base/platform/paths.h"
#include "base/text.h"
#include "lang/parser.h"

namespace dwell::lang {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxIncludeDepth = 16;
constexpr size_t kMaxIncludedFiles = 256;

// Messages quote the text that they are about, so only a file that is meant as such may be read.
void require_dwell_file(const fs::path& path, const Position& at) {
  if (lower_case(platform::to_text(path.extension())) == ".dwell") return;
  fail_at(at, "only a file whose name ends in .dwell can be included, or a link to one");
}

std::string read_file(const fs::path& path, const std::string& name, size_t room, const Position& at) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);  // which fails for a folder, a pipe or a device
  if (error) fail_at(at, "cannot read {}: {}", name, error.message());
  if (size > room) fail_at(at, "with {}, the text and its files have more than {} bytes (1 MiB)", name, kMaxTextBytes);
  std::string text(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) fail_at(at, "cannot read {}", name);
  if (text.find('\0') != std::string::npos) fail_at(at, "{} is not UTF-8 text; save it as UTF-8", name);
  return text;
}

}  // namespace

Text Sources::read(std::string text) {
  bytes_ = text.size();
  std::vector<Definition> definitions;
  Text result = add(files_.emplace_back(File{"", std::move(text)}).text, nullptr, definitions);
  result.definitions = std::move(definitions);
  if (!result.includes.empty()) parse(whole_);  // the limits hold for all together
  return result;
}

Text Sources::add(std::string_view text, const std::string* name, std::vector<Definition>& definitions) {
  Text parsed = parse(text, name);
  size_t taken = 0;
  size_t copied = 0;
  const auto take_up_to = [&](size_t count, size_t offset) {
    while (taken < count) definitions.push_back(std::move(parsed.definitions[taken++]));
    whole_ += text.substr(copied, offset - copied);
  };
  for (const Include& include : parsed.includes) {
    take_up_to(include.definitions_before, include.at.offset);
    add(include, definitions);
    whole_ += '\n';
    copied = include.end;
  }
  take_up_to(parsed.definitions.size(), text.size());
  return parsed;
}

void Sources::add(const Include& include, std::vector<Definition>& definitions) {
  const Position& at = include.at;
  const fs::path folder = open_.empty() ? fs::path() : open_.back().parent_path();
  fs::path path;
  try {
    path = folder / platform::to_path(include.path);
    require_dwell_file(path, at);
    if (std::error_code error; fs::exists(path, error)) path = platform::resolved(path);
  } catch (const std::system_error& error) {
    fail_at(at, "this path cannot be used: {}", error.code().message());
  }
  require_dwell_file(path, at);
  const std::string name = platform::to_text(path);
  if (std::ranges::count(open_, path) > 0) fail_at(at, "{} would include itself", name);
  if (!done_.insert(path).second) return;
  if (open_.size() == kMaxIncludeDepth) fail_at(at, "includes nest deeper than {} levels", kMaxIncludeDepth);
  if (done_.size() > kMaxIncludedFiles) fail_at(at, "more than {} files are included", kMaxIncludedFiles);
  const File& file = files_.emplace_back(File{name, read_file(path, name, kMaxTextBytes - bytes_, at)});
  bytes_ += file.text.size();
  open_.push_back(path);
  add(file.text, &file.name, definitions);
  open_.pop_back();
}

}  // namespace dwell::lang
