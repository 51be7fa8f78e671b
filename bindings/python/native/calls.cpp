#include "calls.h"

#include <array>
#include <chrono>
#include <thread>

namespace dwell::python {

namespace nb = nanobind;

namespace {

[[noreturn]] void throw_error(const nb::object& error) {
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

}  // namespace

// Before 3.14, a Python that is ending stops its daemon threads here by unwinding them, which no destructor survives.
WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

void raise_error(dwell_status status) {
  const auto part = [](const char* key) {
    std::array<char, 4096> text{};
    dwell_last_error_part(key, text.data(), text.size());
    return nb::bytes(text.data()).attr("decode")("utf-8", "replace");
  };
  const std::array parts{part("cause"), part("tag"), part("remedy")};  // before Python can make another call fail
  throw_error(nb::module_::import_("dwell._errors").attr("error_for")(status, parts[0], parts[1], parts[2]));
}

void refuse_argument(const char* wanted, nb::handle given) {
  throw_error(nb::module_::import_("dwell._errors").attr("wrong_argument")(wanted, given));
}

}  // namespace dwell::python
