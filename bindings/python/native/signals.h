// Python's signal handlers, run from within a long call, so that one that raises ends it. No handler is changed.
#pragma once

#include <nanobind/nanobind.h>

namespace dwell::python {

// Only that thread runs handlers.
void set_main_thread(unsigned long ident);

// Round one call into the library. It needs the GIL at both ends.
class SignalScope {
 public:
  SignalScope();
  ~SignalScope();
  SignalScope(const SignalScope&) = delete;
  SignalScope& operator=(const SignalScope&) = delete;

  // Throws what a handler has raised.
  void rethrow() const;

 private:
  bool on_main_thread_;
};

}  // namespace dwell::python
