#pragma once

#include <functional>
#include <span>
#include <string>
#include <thread>

#include "cli/formats/file.h"

// What Ctrl-C, SIGTERM and a hang-up do. One that the parent ignores, as nohup does, stays ignored.
namespace dwell::cli {

// From now on they remove every Temporary and end the process.
void end_at_signals();

// While it lives, they only call `stop`, once and on another thread. More of them change nothing: `timeout` and a
// closing terminal send two.
class GentleStop {
 public:
  explicit GentleStop(std::function<void()> stop);
  GentleStop(const GentleStop&) = delete;
  GentleStop& operator=(const GentleStop&) = delete;
  ~GentleStop();

  static bool asked();

 private:
  std::thread watcher_;
};

// Ends the process by the signal that a GentleStop has held back, if any, so that a shell's loop ends too.
void raise_held_signal();

// For a pipe or a device, which may wait for ever on the program at its other end. After a gentle stop they throw if
// it does not move for a second or two. For one thread at a time.
File open_stream(const std::string& path);
void write_stream(const File& stream, std::span<const uint8_t> bytes);

}  // namespace dwell::cli
