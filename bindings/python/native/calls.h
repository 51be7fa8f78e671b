// Calls into libdwell: without the GIL, and with a failure as an exception.
#pragma once

#include <dwell.h>
#include <nanobind/nanobind.h>

#include "handle.h"
#include "signals.h"

namespace dwell::python {

class WithoutGil {
 public:
  WithoutGil() = default;
  ~WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

// With this thread's last message.
[[noreturn]] void raise_error(dwell_status status);

[[noreturn]] void refuse_argument(const char* wanted, nanobind::handle given);

// A refused call has changed nothing, so one that lacked memory can be made again when some has come back.
template <class Function>
void call(const Function& function) {
  const auto without_gil = [&] {
    const WithoutGil released;
    return function();
  };
  const auto attempt = [&] {
    const SignalScope signals;
    const dwell_status status = without_gil();
    signals.rethrow();
    return status;
  };
  dwell_status status = attempt();
  if (status == DWELL_ERROR_MEMORY && release_retired()) status = attempt();
  if (status != DWELL_OK) raise_error(status);
}

}  // namespace dwell::python
