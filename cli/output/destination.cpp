#include "cli/output/destination.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/errors.h"

namespace dwell::cli {
namespace {

namespace fs = std::filesystem;

const Format& format_for(const std::string& path, const std::string& owner, const std::optional<Table>& table) {
  if (table) return table->format();
  const Format* format = format_by_extension(path);
  if (is_stream(path)) {
    if (format != nullptr && format != &kRaw) throw UsageError("{}: a pipe or a device takes only raw frames", owner);
    return kRaw;
  }
  if (format == nullptr || format->write == nullptr) {
    throw UsageError(
        "{}: dwell writes .png, .tif, .npy, .raw and .jpg files, video as .mkv, .mp4, .mov, .avi and .webm, and "
        "measurements as .csv and .jsonl; for a folder, end the name with /",
        owner);
  }
  return *format;
}

// `held` has the shapes of what the file already holds, if anything.
void require_format_fit(const Format& format, const Destination& to, const Task& task, std::span<const Shape> shapes,
                        std::span<const Shape> held = {}) {
  if (to.table()) {
    to.table()->require_fit(shapes, held);
    return;
  }
  const Shape& shape = shapes.front();
  if (format.only_u8_and_u16 && shape.type != Type::kU8 && shape.type != Type::kU16) {
    throw Error("the result is {}, but {} holds only u8 and u16: write TIFF or NPY, which keep every value. {}",
                sample_of(shape).name, format.name,
                sample_of(shape).kind == 'f' ? "For a picture that is only to be looked at, add '| normalize(type=u8)'"
                                             : "Adding '| convert(u16)' keeps them only if all lie from 0 to 65535");
  }
  if (format.holds == Holds::kOneFrame && shape.depth > 1) {
    throw Error("the result is {}, but {} holds one: write TIFF or NPY", text_of(shape), format.name);
  }
  const Series* series = task.input.metadata.series.get();
  const bool would_be_alpha =
      shape.channels % 2 == 0 && series != nullptr && series->is_planar() && shape.channels <= series->channels();
  if (&format != &kTiff && &format != &kNpy && &format != &kRaw && (shape.channels > 4 || would_be_alpha)) {
    throw Error("the result has {} channels, which {} cannot keep apart: write TIFF or NPY, or take one with --channel",
                shape.channels, format.name);
  }
  if (held.empty() && format.require_fit != nullptr) format.require_fit(shape, to.writing());
  if (!held.empty() && format.holds == Holds::kOneFrame) {
    throw UsageError("{} holds one frame, and there are more: write a pattern such as frames/%04d{}, TIFF or NPY",
                     format.name, format.extensions[0]);
  }
  if (!held.empty() && format.holds == Holds::kEqualFrames && shape != held.front()) {
    throw Error("the result is {}, but the {} output holds frames of {}: write a folder, a pattern or TIFF",
                text_of(shape), format.name, text_of(held.front()));
  }
}

OwnFile own_file(std::string path, const Format& format, const Destination& to, const Task& task, int64_t number,
                 std::span<const Frame> results) {
  OwnFile file{std::move(path), &format, &to.writing(), ""};
  if (const std::optional<Table>& table = to.table())
    file.text = table->header(shapes_of(results)) + table->records(task.input, number, number - task.first, results);
  return file;
}

// One file or stream, opened when its first frame comes.
class Stack {
 public:
  Stack(std::string path, const Format& format, const Destination& owner)
      : path_(std::move(path)), format_(format), owner_(owner), table_(owner.table()) {}

  void require_fit(const Task& task, std::span<const Shape> shapes) const {
    require_format_fit(format_, owner_, task, shapes, held_);
  }

  void write(const Task& task, int64_t number, std::span<const Frame> results) {
    std::string header;
    if (!file_) {
      file_ = std::make_unique<OutputFile>(path_, format_, owner_.writing());
      held_ = shapes_of(results);
      if (table_) header = table_->header(held_);
    }
    table_ ? file_->write(header + table_->records(task.input, number, number - task.first, results))
           : file_->write(results.front());
  }

  const std::string& path() const { return path_; }
  std::unique_ptr<OutputFile> release() { return std::move(file_); }

 private:
  std::string path_;
  const Format& format_;
  const Destination& owner_;
  const std::optional<Table>& table_;
  std::unique_ptr<OutputFile> file_;
  std::vector<Shape> held_;
};

// Every frame of every input in one file.
class FileDestination final : public Destination {
 public:
  FileDestination(const std::string& path, const Format& format, std::optional<Table> records,
                  const WriteOptions& options, size_t tasks)
      : Destination(path, std::move(records), options),
        stack_(path, format, *this),
        own_path_(tasks == 1 && !is_stream(path) ? path : "") {}

  void require_writable(const std::vector<Task>& /*tasks*/, Preflight& preflight) const override {
    preflight.require_writable(stack_.path());
  }

  void require_fit(const Task& task, std::span<const Shape> shapes) const override { stack_.require_fit(task, shapes); }

  std::optional<OwnFile> place(const Task& task, int64_t number, std::span<const Frame> results) override {
    stack_.write(task, number, results);
    return std::nullopt;
  }

  bool gives_own_files(const Task& /*task*/) const override { return false; }
  std::string file_of(const Task& /*task*/, int64_t /*number*/) const override { return own_path_; }
  std::unique_ptr<OutputFile> finish() override { return stack_.release(); }

 private:
  Stack stack_;
  std::string own_path_;  // if there is one input
};

// A file for each input, with its name.
class FolderDestination final : public Destination {
 public:
  FolderDestination(const std::string& folder, const Format* format, std::optional<Table> records,
                    const WriteOptions& options)
      : Destination(folder, std::move(records), options), folder_(folder), format_(format) {}

  std::string path_of(const Input& input) const {
    fs::path name = fs::path(input.path).filename();
    const Format* named = format_by_extension(name);
    const std::string_view extension = format_of(input).extensions[0];
    if (named == nullptr) {
      name += extension;  // in scan.001 the ending is what tells it from scan.002
    } else if (named != &format_of(input)) {
      name.replace_extension(extension);
    }
    return folder_ / name;
  }

  void require_writable(const std::vector<Task>& tasks, Preflight& preflight) const override {
    for (const Task& task : tasks) {
      if (task.input.problem.empty()) preflight.require_writable(path_of(task.input));
    }
  }

  void require_fit(const Task& task, std::span<const Shape> shapes) const override {
    const Format& format = format_of(task.input);
    if (format.holds == Holds::kOneFrame && task.written() != 1) {
      throw Error("{} holds one frame, and there are {}: write a pattern such as frames/%04d{}, or use --format tiff",
                  format.name, *task.written(), format.extensions[0]);
    }
    stack_ ? stack_->require_fit(task, shapes) : require_format_fit(format, *this, task, shapes);
  }

  std::optional<OwnFile> place(const Task& task, int64_t number, std::span<const Frame> results) override {
    if (gives_own_files(task))
      return own_file(path_of(task.input), format_of(task.input), *this, task, number, results);
    if (!stack_) stack_.emplace(path_of(task.input), format_of(task.input), *this);
    stack_->write(task, number, results);
    return std::nullopt;
  }

  bool gives_own_files(const Task& task) const override { return task.written() == 1; }
  std::string file_of(const Task& task, int64_t /*number*/) const override {
    return task.input.problem.empty() ? path_of(task.input) : "";
  }

  std::unique_ptr<OutputFile> end_task() override {
    std::unique_ptr<OutputFile> file = stack_ ? stack_->release() : nullptr;
    stack_.reset();
    return file;
  }

 private:
  const Format& format_of(const Input& input) const {
    if (format_ != nullptr) return *format_;
    if (input.format->kept_as != nullptr) return *input.format->kept_as;
    return input.format->write != nullptr ? *input.format : kPng;
  }

  fs::path folder_;
  const Format* format_;  // null: each input's own, or one that keeps its frames
  std::optional<Stack> stack_;
};

// A file for each frame, with its number.
class PatternDestination final : public Destination {
 public:
  PatternDestination(const std::string& name, Pattern pattern, const Format& format, std::optional<Table> records,
                     const WriteOptions& options, const Claims& claims)
      : Destination(name, std::move(records), options),
        pattern_(std::move(pattern)),
        format_(format),
        claims_(claims) {}

  // The longest name, and those that are taken already.
  void require_writable(const std::vector<Task>& tasks, Preflight& preflight) const override {
    const FrameRange& last = tasks.back().frames;
    const fs::path longest =
        pattern_.path(last.start + std::max<int64_t>(tasks.back().count().value_or(1) - 1, 0) * last.step);
    preflight.require_writable(longest);
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(fs::absolute(longest).parent_path(), missing)) {
      const std::string path =
          pattern_.prefix.substr(0, pattern_.prefix.rfind('/') + 1) + entry.path().filename().string();
      const std::optional<int64_t> number = pattern_.number_of(path);
      if (!number) continue;
      const auto after = std::ranges::upper_bound(tasks, *number, {}, &Task::first);
      if (after == tasks.begin() || std::prev(after)->frames.within(*number, *number + 1).count() == 0) continue;
      preflight.require_writable(path);
    }
  }

  void require_fit(const Task& task, std::span<const Shape> shapes) const override {
    require_format_fit(format_, *this, task, shapes);
  }

  std::optional<OwnFile> place(const Task& task, int64_t number, std::span<const Frame> results) override {
    const std::string path = pattern_.path(number);
    claims_.require_not_input(path);
    return own_file(path, format_, *this, task, number, results);
  }

  bool gives_own_files(const Task& /*task*/) const override { return true; }
  std::string file_of(const Task& /*task*/, int64_t number) const override { return pattern_.path(number); }
  bool numbers_frames() const override { return true; }

 private:
  Pattern pattern_;
  const Format& format_;
  const Claims& claims_;
};

std::unique_ptr<Destination> make_folder(const std::string& output, const std::string& owner,
                                         std::optional<Table> table, const Options& options,
                                         const std::vector<Task>& tasks, Claims& claims) {
  const Format* format = options.format;
  auto folder = std::make_unique<FolderDestination>(output, format, std::move(table), options.writing);
  for (const Task& task : tasks) {
    if (!task.input.frames) {
      throw UsageError("{}: a stream has no name to use in a folder; write a file, or a pattern such as {}", owner,
                       (fs::path(output) / "%04d").concat(folder->table() ? format->extensions[0] : ".png").string());
    }
    if (!task.input.problem.empty()) continue;
    claims.claim(folder->path_of(task.input), fmt::format("{} ({})", task.input.path, owner));
  }
  return folder;
}

std::unique_ptr<Destination> make_file(const std::string& output, const std::string& owner, std::optional<Table> table,
                                       const Options& options, const std::vector<Task>& tasks, Claims& claims) {
  if (output == "-" && !table && isatty(STDOUT_FILENO) != 0) {
    throw UsageError(
        "{}: standard output is a terminal; pipe it to a program or a file, or for measurements add --format csv",
        owner);
  }
  const Format& format = format_for(output, owner, table);
  claims.claim(output, owner);

  // A stream's frames cannot be counted ahead.
  int64_t frames = 0;
  for (const Task& task : tasks)
    frames += task.input.problem.empty() && task.input.frames ? task.written().value_or(0) : 0;
  if (options.last && !options.per_file) frames = 1;
  if (format.holds == Holds::kOneFrame && frames > 1) {
    throw UsageError("{}: {} holds one frame, and there are {}: write a pattern such as frames/%04d{}, TIFF or NPY",
                     owner, format.name, frames, format.extensions[0]);
  }
  return std::make_unique<FileDestination>(output, format, std::move(table), options.writing, tasks.size());
}

}  // namespace

bool is_folder_output(const std::string& output) {
  std::error_code missing;
  const fs::file_status status = fs::status(output, missing);
  if (output == "-" || (!fs::is_directory(status) && Pattern::parse(output))) return false;
  return output.ends_with('/') || fs::is_directory(status) || (!fs::exists(status) && extension_of(output).empty());
}

const Format* table_format_for(const std::string& output, const Format* chosen) {
  if (chosen != nullptr && !chosen->is_table()) chosen = nullptr;
  if (is_folder_output(output)) return chosen;
  if (const Format* named = table_format_by_extension(output)) return named;
  return is_stream(output) && format_by_extension(output) == nullptr ? chosen : nullptr;
}

std::unique_ptr<Destination> make_destination(const std::string& output, const std::string& owner,
                                              std::optional<Table> table, const Options& options,
                                              const std::vector<Task>& tasks, Claims& claims) {
  if (is_folder_output(output)) return make_folder(output, owner, std::move(table), options, tasks, claims);
  if (const std::optional<Pattern> pattern = Pattern::parse(output)) {
    const Format& format = format_for(output, owner, table);
    claims.claim(*pattern, owner);
    return std::make_unique<PatternDestination>(output, *pattern, format, std::move(table), options.writing, claims);
  }
  return make_file(output, owner, std::move(table), options, tasks, claims);
}

}  // namespace dwell::cli
