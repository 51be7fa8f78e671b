#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/output/claims.h"
#include "cli/output/output_file.h"
#include "cli/output/paths.h"
#include "cli/output/table.h"
#include "cli/task.h"

namespace dwell::cli {

// A file of one frame. Nothing else depends on it, so any thread can write it.
struct OwnFile {
  std::string path;
  const Format* format;
  const WriteOptions* options;
  std::string text;  // all of it, if it is a table
};

// Where an output of a pipeline goes, or the outputs that share a table, in the order of the frames. Every span has a
// shape or a frame for each of them. Destroying it drops whatever is not finished.
class Destination {
 public:
  Destination(std::string name, std::optional<Table> table, WriteOptions writing)
      : name_(std::move(name)), table_(std::move(table)), writing_(std::move(writing)) {}
  virtual ~Destination() = default;

  // For messages.
  std::string name() const { return name_ == "-" ? "standard output" : name_; }

  // Nothing if it takes images.
  const std::optional<Table>& table() const { return table_; }
  const WriteOptions& writing() const { return writing_; }
  size_t outputs() const { return table_ ? table_->measurements() : 1; }

  // Throws a FatalError if a file that the tasks would write here cannot be written.
  virtual void require_writable(const std::vector<Task>& tasks, Preflight& preflight) const = 0;

  // Throws an Error if results of these shapes cannot go here as they are.
  virtual void require_fit(const Task& task, std::span<const Shape> shapes) const = 0;

  // Writes the frame's results, or returns the file of their own that the caller is to write.
  virtual std::optional<OwnFile> place(const Task& task, int64_t number, std::span<const Frame> results) = 0;

  // Whether place() may return a file for this task.
  virtual bool gives_own_files(const Task& task) const = 0;

  // The path that gets this frame's results. Empty if it is a stream, or gets those of other inputs too.
  virtual std::string file_of(const Task& task, int64_t number) const = 0;

  // Whether each frame has a file, named by its number.
  virtual bool numbers_frames() const { return false; }

  // Each hands over the file that now has all its frames, if any.
  virtual std::unique_ptr<OutputFile> end_task() { return nullptr; }
  virtual std::unique_ptr<OutputFile> finish() { return nullptr; }

 private:
  std::string name_;
  std::optional<Table> table_;
  WriteOptions writing_;
};

using Destinations = std::vector<std::unique_ptr<Destination>>;

// Reads an OUTPUT argument, and claims all that the tasks will write there. `owner` is the argument with its
// flag. `table` is given if table_format_for() has one. `claims` must outlive the result.
std::unique_ptr<Destination> make_destination(const std::string& output, const std::string& owner,
                                              std::optional<Table> table, const Options& options,
                                              const std::vector<Task>& tasks, Claims& claims);

// The format of an OUTPUT argument that stands for tables, or null. `chosen` is that of --format.
const Format* table_format_for(const std::string& output, const Format* chosen);

// Whether an OUTPUT argument stands for a folder.
bool is_folder_output(const std::string& output);

}  // namespace dwell::cli
