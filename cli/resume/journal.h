#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/digest.h"
#include "cli/formats/file.h"

namespace dwell::cli {

// The files that runs of a job have finished, kept in the user's cache folder so that output folders hold only outputs.
// A line is the hash of a file's recipe and its stamp. One that is lost or damaged matches nothing, so it only costs
// the work again, and the journal needs no lock and is never forced to disk.
class Journal {
 public:
  // Jobs are spread over 256 files by their digest.
  Journal(const std::filesystem::path& cache_folder, const Digest& job);

  // Why nothing can be recorded, if so.
  const std::string& problem() const { return problem_; }

  // Any thread may call it.
  void record(const Digest& recipe, const Digest& stamp) const;

  // Reads what has() goes by.
  void load();

  // Whether the file at `path` was made by `recipe`, and is as it was then.
  bool has(const Digest& recipe, const std::string& path) const;

 private:
  std::filesystem::path path_;
  std::optional<File> file_;
  std::string problem_;
  std::string text_;
  std::vector<std::string_view> lines_;  // of text_, sorted
};

}  // namespace dwell::cli
