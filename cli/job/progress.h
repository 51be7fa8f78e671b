#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace dwell::cli {

// A line on standard error, if that is a terminal, which is redrawn as frames are done and erased at the end.
// Any thread may call it.
class Progress {
 public:
  // `total` is nothing for a stream of unknown length.
  Progress(bool quiet, std::optional<int64_t> total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { close(); }

  // Erases the line for good. Only the owner may call it.
  void close();

  void advance();

  // Takes `frames` off the total, and lets `print` write whole lines while the bar is out of the way.
  void fail(int64_t frames, const std::function<void()>& print);

 private:
  using Clock = std::chrono::steady_clock;

  struct Sample {
    Clock::time_point time;
    int64_t done;
  };

  void keep_drawing();
  double sample_rate();
  void draw();
  void show(std::string line);

  const bool shown_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<int64_t> total_;
  int64_t done_ = 0;
  bool awaited_ = false;  // the drawing thread has nothing new to draw
  bool over_ = false;
  std::deque<Sample> recent_;
  size_t width_ = 0;  // of what is on the screen
  std::thread thread_;
};

}  // namespace dwell::cli
