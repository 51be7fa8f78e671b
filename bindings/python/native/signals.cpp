#include "signals.h"

#include <dwell.h>

#include <atomic>

namespace dwell::python {
namespace {

namespace nb = nanobind;

std::atomic<unsigned long> main_thread{0};

// The rest are the main thread's.
enum class Phase { kOutside, kInCall, kInHandler, kRaised };
Phase phase = Phase::kOutside;
bool has_check = false;

// The library's locks are held, so the collector must not release anything now.
int32_t run_handlers(uint64_t /*argument*/) {
  if (phase != Phase::kInCall) return 0;
  const nb::gil_scoped_acquire gil;
  phase = Phase::kInHandler;
  const bool collects = PyGC_Disable() != 0;
  const bool raised = PyErr_CheckSignals() != 0;
  if (collects) PyGC_Enable();
  phase = raised ? Phase::kRaised : Phase::kInCall;
  return raised ? 1 : 0;
}

}  // namespace

void set_main_thread(unsigned long ident) {
  main_thread = ident;
  phase = Phase::kOutside;
  has_check = false;
}

SignalScope::SignalScope() : on_main_thread_(PyThread_get_thread_ident() == main_thread) {
  if (!on_main_thread_) return;
  if (phase == Phase::kInHandler) {
    nb::module_::import_("dwell._errors").attr("refuse_handler")();
  }
  if (!has_check) has_check = dwell_set_interrupt_check(reinterpret_cast<uintptr_t>(&run_handlers), 0) == DWELL_OK;
  phase = Phase::kInCall;
}

SignalScope::~SignalScope() {
  if (on_main_thread_) phase = Phase::kOutside;
}

void SignalScope::rethrow() const {
  if (on_main_thread_ && phase == Phase::kRaised) throw nb::python_error();
}

}  // namespace dwell::python
