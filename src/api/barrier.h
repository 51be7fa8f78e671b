// The one place where an exception becomes a status and a message.
#pragma once

#include <exception>
#include <new>
#include <string_view>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/platform.h"

namespace dwell::api {

// Keeps the message for dwell_last_error and dwell_recent_error, and gives `status` back.
dwell_status report(const char* function, dwell_status status, std::string_view cause,
                    const Error::Parts& parts = {}) noexcept;

template <class Body>
dwell_status guarded(const char* function, const Body& body) noexcept {
  const platform::DefaultFloatMode mode;
  interrupt::begin_call();
  try {
    body();
    return DWELL_OK;
  } catch (const Error& error) {
    return report(function, error.status(), error.what(), error.parts());
  } catch (const std::bad_alloc&) {
    return report(function, DWELL_ERROR_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return report(function, DWELL_ERROR_INTERNAL, error.what());
  }
}

}  // namespace dwell::api
