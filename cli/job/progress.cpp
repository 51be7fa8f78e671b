#include "cli/job/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/messages.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto kRedrawTime = 100ms;
constexpr auto kRateWindow = 3s;

// The last column stays free: on some terminals, writing to it starts a new line.
int usable_columns() {
  winsize size{};
  return (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80) - 1;
}

std::string progress_line(int64_t done, std::optional<int64_t> total, double rate, int columns) {
  constexpr int kBarCells = 20;
  if (!total) return fmt::format("{}, {:.1f} frames per second", counted(done, "frame"), rate);

  std::string line = fmt::format("{}/{}, {:.1f} frames per second", done, *total, rate);
  if (const double left = rate > 0 ? static_cast<double>(*total - done) / rate : 0; left >= 1 && left < 1e6) {
    line += fmt::format(", {}:{:02} left", static_cast<int>(left) / 60, static_cast<int>(left) % 60);
  }
  const int cells = std::min(kBarCells, columns - static_cast<int>(line.size()) - 3);
  if (cells < 1) return line;
  const std::string filled(*total > 0 ? done * cells / *total : cells, '#');
  return fmt::format("[{:.<{}}] {}", filled, cells, line);
}

}  // namespace

Progress::Progress(bool quiet, std::optional<int64_t> total)
    : shown_(!quiet && isatty(STDERR_FILENO) != 0), total_(total), recent_{{Clock::now(), 0}} {
  if (!shown_) return;
  draw();
  thread_ = std::thread([this] { keep_drawing(); });
}

void Progress::close() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    over_ = true;
  }
  changed_.notify_one();
  thread_.join();
  show("");
}

void Progress::advance() {
  const std::scoped_lock lock(mutex_);
  ++done_;
  if (awaited_) changed_.notify_one();
}

void Progress::fail(int64_t frames, const std::function<void()>& print) {
  const std::scoped_lock lock(mutex_);
  if (total_) *total_ -= frames;
  if (shown_) show("");
  print();
  if (shown_) draw();
}

// Sleeps for as long as no frame comes.
void Progress::keep_drawing() {
  std::unique_lock lock(mutex_);
  while (!changed_.wait_for(lock, kRedrawTime, [&] { return over_; })) {
    awaited_ = true;
    changed_.wait(lock, [&] { return over_ || done_ != recent_.back().done; });
    awaited_ = false;
    draw();
  }
}

// Over the last few seconds, so that compiling, or a stream that starts late, soon stops counting.
double Progress::sample_rate() {
  const Clock::time_point now = Clock::now();
  while (recent_.size() > 1 && now - recent_[1].time > kRateWindow) recent_.pop_front();
  recent_.push_back({now, done_});
  const std::chrono::duration<double> time = now - recent_.front().time;
  return time.count() > 0 ? static_cast<double>(done_ - recent_.front().done) / time.count() : 0;
}

void Progress::draw() { show(progress_line(done_, total_, sample_rate(), usable_columns())); }

// Spaces and carriage returns work on any terminal, and leave nothing to restore after a signal.
void Progress::show(std::string line) {
  const size_t columns = usable_columns();
  line.resize(std::min(line.size(), columns));
  const size_t covered = std::min(std::exchange(width_, line.size()), columns);
  write_to_standard_error(fmt::format("\r{:{}}{}", line, std::max<size_t>(covered, 1), line.empty() ? "\r" : ""));
}

}  // namespace dwell::cli
