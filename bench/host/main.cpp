// dwell_bench_host [SECTION...]: frames from host to host, beside the bus, NPP and hand-written CUDA.
// Prints Markdown. Fails if a call fails or a result is wrong, but not for a missed target.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

#include "host/parts.h"
#include "host/race.h"
#include "host/report.h"

namespace dwell::bench {
namespace {

struct Part {
  std::string_view section;
  void (*run)();
};

constexpr std::array<Part, 10> kParts{{{"feed", bench_feed},
                                       {"process", bench_process_ordinary},
                                       {"process", bench_process_pinned},
                                       {"process", bench_idle},
                                       {"roundtrip", bench_roundtrip},
                                       {"overhead", bench_overhead},
                                       {"latency", bench_latency},
                                       {"arrays", bench_batches},
                                       {"arrays", bench_volumes},
                                       {"axes", bench_axes}}};

constexpr unsigned kSecondsUntilHung = 40;

// Runs the parts from `next` on, and counts them there. Stops at one that throws. Gives the exit status.
int run_parts(const std::vector<Part>& parts, size_t& next) {
  for (; next < parts.size(); ++next) {
    alarm(kSecondsUntilHung);
    const double start = now_microseconds();
    try {
      parts[next].run();
    } catch (const std::exception& error) {
      std::printf("\n**FAILED** in %s: %s\n\n", parts[next].section.data(), error.what());
      return 1;
    }
    std::printf("\nThis took %.1f s.\n\n", (now_microseconds() - start) / 1e6);
  }
  return wrong_results() > 0;
}

// A failure may be a crash or a hang, or leave CUDA unusable. So the parts run in a child process, and after a
// failure a new child takes the rest. This process never starts CUDA, which a fork would not survive.
bool supervise(const std::vector<Part>& parts) {
  void* page = mmap(nullptr, sizeof(size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) {
    std::perror("mmap");
    return false;
  }
  bool passed = true;
  for (size_t& next = *static_cast<size_t*>(page); next < parts.size(); ++next) {
    const pid_t child = fork();
    if (child == 0) std::exit(run_parts(parts, next));
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
      std::perror("cannot run a child process");
      return false;
    }
    if (WIFSIGNALED(status)) {
      std::printf("\n**FAILED** in %s: %s\n\n", next < parts.size() ? parts[next].section.data() : "the exit",
                  WTERMSIG(status) == SIGALRM ? "it hung, or was far too slow" : strsignal(WTERMSIG(status)));
    }
    passed = passed && status == 0;
  }
  return passed;
}

}  // namespace
}  // namespace dwell::bench

int main(int argc, char** argv) {
  using dwell::bench::kParts;
  using dwell::bench::Part;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::vector<std::string_view> sections(argv + 1, argv + argc);
  for (const std::string_view section : sections) {
    if (std::ranges::count(kParts, section, &Part::section) == 0) {
      std::fputs("usage: dwell_bench_host [feed] [process] [roundtrip] [overhead] [latency] [arrays] [axes]\n", stderr);
      return 2;
    }
  }
  std::vector<Part> parts;
  for (const Part& part : kParts) {
    if (sections.empty() || std::ranges::count(sections, part.section) > 0) parts.push_back(part);
  }
  return dwell::bench::supervise(parts) ? 0 : 1;
}
