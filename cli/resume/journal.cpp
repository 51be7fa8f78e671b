#include "cli/resume/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <tuple>

#include "cli/errors.h"
#include "cli/resume/stamp.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

namespace fs = std::filesystem;

fs::path older(fs::path path) { return path += ".old"; }

}  // namespace

Journal::Journal(const fs::path& cache_folder, const Digest& job) {
  constexpr uintmax_t kMostBytes = 32 << 20;  // a million lines
  try {
    if (cache_folder.empty()) throw Error("HOME is not set to a full path");
    path_ = cache_folder / "finished" / job.text().substr(0, 2);
    fs::create_directories(path_.parent_path());
    if (std::error_code missing; fs::file_size(path_, missing) > kMostBytes && !missing) {
      fs::rename(path_, older(path_), missing);
    }
    file_.emplace(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600));
  } catch (const fs::filesystem_error& error) {
    problem_ = fmt::format("{}: {}", path_.string(), error.code().message());
  } catch (const Error& error) {
    problem_ = path_.empty() ? error.what() : fmt::format("{}: {}", path_.string(), error.what());
  }
}

// The line end comes first, so that a line that was cut short does not spoil the next.
void Journal::record(const Digest& recipe, const Digest& stamp) const {
  const std::string line = '\n' + recipe.with(stamp).text();
  if (file_) std::ignore = write(file_->descriptor(), line.data(), line.size());
}

void Journal::load() {
  for (const fs::path& path : {older(path_), path_}) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) text_ += line + '\n';
  }
  lines_ = split(text_, '\n');
  std::ranges::sort(lines_);
}

bool Journal::has(const Digest& recipe, const std::string& path) const {
  const std::optional<Digest> stamp = stamp_of(path);
  return stamp && std::ranges::binary_search(lines_, std::string_view(recipe.with(*stamp).text()));
}

}  // namespace dwell::cli
