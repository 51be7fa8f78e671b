// NVRTC was a program before it was a library. Up to 13.0 it takes over SIGINT and SIGTERM in a process's first
// compilation, with handlers that exit; some versions reset the locale, and some lift the limit on CPU time.
#pragma once

#include "base/platform.h"

namespace dwell::platform {

// Until the end of the scope, what `library` asks for on this thread changes no signal handler, locale or resource
// limit but the stack's, and the thread has the C locale. Putting these back afterwards would not do: they belong to
// the whole process, whose other threads go on meanwhile.
class Confinement {
 public:
  explicit Confinement(const SharedLibrary& library);
  ~Confinement();  // NOLINT(performance-trivially-destructible): it has work on Linux
  Confinement(const Confinement&) = delete;
  Confinement& operator=(const Confinement&) = delete;
};

}  // namespace dwell::platform
