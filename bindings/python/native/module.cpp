// dwell._abi: the functions of dwell.h, as scripts/generate_python.py adapts them, and the few that Python adds.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <utility>
#include <vector>

#include "arrays.h"
#include "calls.h"
#include "functions.h"

namespace dwell::python {
namespace {

// These two undo their first step, and are C++ so that no Ctrl-C can come in between.

void run_with_outputs(dwell_pipeline pipeline, dwell_buffer src, dwell_buffer dst,
                      const std::vector<std::pair<std::string, dwell_buffer>>& outputs) {
  call([&] {
    dwell_status status = DWELL_OK;
    for (const auto& [name, buffer] : outputs) {
      if (status == DWELL_OK) status = dwell_pipeline_bind(pipeline, name.c_str(), buffer);
    }
    if (status == DWELL_OK) status = dwell_run(pipeline, src, dst);
    for (const auto& [name, buffer] : outputs) dwell_pipeline_bind(pipeline, name.c_str(), 0);
    return status;
  });
}

void feed_await_room(dwell_feed feed, int32_t timeout_ms) {
  call([&] {
    uint64_t slot = 0;
    const dwell_status status = dwell_feed_acquire(feed, timeout_ms, &slot, nullptr);
    return status == DWELL_OK ? dwell_feed_cancel(feed, slot) : status;
  });
}

}  // namespace
}  // namespace dwell::python

NB_MODULE(_abi, module) {  // NOLINT: the macro's names and parameter are nanobind's
  using namespace dwell::python;
  nanobind::set_leak_warnings(false);  // a daemon thread, or another library, may hold a buffer to the end
  nanobind::class_<Handle>(module, "Handle")
      .def(nanobind::init<dwell_handle, nanobind::object>(), nanobind::arg(), nanobind::arg().none())
      .def("lend", &Handle::lend)
      .def("release", &Handle::release);
  module.def("release_retired", release_retired);
  module.def("set_main_thread", set_main_thread);
  module.def("run_with_outputs", run_with_outputs);
  module.def("feed_await_room", feed_await_room);
  define_functions(module);
  define_arrays(module);
}
