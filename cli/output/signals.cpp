#include "cli/output/signals.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "cli/errors.h"
#include "cli/messages.h"
#include "cli/output/temporary.h"

namespace dwell::cli {
namespace {

// Interrupts a system call, and does no harm where it is not expected.
constexpr int kNudge = SIGURG;
constexpr int kNudgeMilliseconds = 1000;

std::atomic<int> held_signal = 0;
std::atomic<int> watcher_alarm = -1;  // an eventfd. It stays open, since a handler may be about to use it.
std::atomic<bool> watching = false;
std::atomic<pid_t> waiting_thread = 0;

void set_handler(int signal, void (*handler)(int), int flags) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(signal, &action, nullptr);
}

void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_signal(int signal) {
  if (watching || held_signal != 0) {
    const int saved = errno;
    int none = 0;
    held_signal.compare_exchange_strong(none, signal);
    eventfd_write(watcher_alarm, 1);
    errno = saved;
    return;
  }
  Temporary::remove_all();
  end_by(signal);
}

// False if the time ran out.
bool await_alarm(int milliseconds) {
  pollfd alarm{watcher_alarm, POLLIN, 0};
  eventfd_t rings = 0;
  return poll(&alarm, 1, milliseconds) > 0 && eventfd_read(alarm.fd, &rings) == 0;
}

void watch(const std::function<void()>& stop) {
  while (watching && held_signal == 0) await_alarm(-1);
  if (!watching) return;
  stop();
  await_alarm(0);
  for (bool told = false; watching;) {
    if (!await_alarm(kNudgeMilliseconds)) {
      if (const pid_t thread = waiting_thread) tgkill(getpid(), thread, kNudge);
    } else if (watching && !std::exchange(told, true)) {
      say("saving the frames so far; kill -9 would lose them");
    }
  }
}

// `call` is a system call. One nudge may come just as it begins, so it takes two to give up.
template <class Call>
ssize_t unless_stuck(Call call) {
  thread_local const pid_t self = gettid();
  for (int nudges = 0; nudges < 2; nudges += GentleStop::asked() ? 1 : 0) {
    waiting_thread = self;
    const ssize_t result = call();
    waiting_thread = 0;
    if (result >= 0) return result;
    if (errno != EINTR) throw_system_error();
  }
  throw Error("nothing reads it");
}

}  // namespace

void end_at_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) set_handler(signal, on_signal, SA_RESTART);
  }
}

GentleStop::GentleStop(std::function<void()> stop) {
  watcher_alarm = File(eventfd(0, EFD_NONBLOCK)).release();
  set_handler(
      kNudge, [](int) {}, 0);
  watching = true;
  watcher_ = std::thread(watch, std::move(stop));
}

GentleStop::~GentleStop() {
  watching = false;
  eventfd_write(watcher_alarm, 1);
  watcher_.join();
}

bool GentleStop::asked() { return held_signal != 0; }

void raise_held_signal() {
  if (held_signal != 0) end_by(held_signal);
}

File open_stream(const std::string& path) {
  File stream(
      static_cast<int>(unless_stuck([&] { return path == "-" ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY); })));
  stream.widen_pipe();
  return stream;
}

void write_stream(const File& stream, std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    bytes = bytes.subspan(unless_stuck([&] { return write(stream.descriptor(), bytes.data(), bytes.size()); }));
  }
}

}  // namespace dwell::cli
