// The one exception type. The ABI's barrier turns it into a status and a message.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "dwell.h"

namespace dwell {

class Error : public std::runtime_error {
 public:
  // What the barrier puts round the cause, and also gives apart from it.
  struct Parts {
    std::optional<int64_t> tag{};  // of a feed's frame
    const char* remedy = nullptr;  // the ABI's function that helps, which other languages know by other names
    const char* before = "; call ";
    const char* after = " first";
  };

  Error(dwell_status status, const std::string& cause) : Error(status, cause, {}) {}
  Error(dwell_status status, const std::string& cause, const Parts& parts)
      : std::runtime_error(cause), status_(status), parts_(parts) {}

  [[nodiscard]] dwell_status status() const { return status_; }
  [[nodiscard]] const Parts& parts() const { return parts_; }

 private:
  dwell_status status_;
  Parts parts_;
};

// The caller's mistake, or the machine's refusal. Say what was given and what to do instead.
template <class... Args>
[[noreturn]] void fail(dwell_status status, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(status, fmt::format(format, std::forward<Args>(args)...));
}

// The same, where the advice names a function of the ABI.
template <class... Args>
[[noreturn]] void fail(dwell_status status, const Error::Parts& parts, fmt::format_string<Args...> format,
                       Args&&... args) {
  throw Error(status, fmt::format(format, std::forward<Args>(args)...), parts);
}

constexpr Error::Parts call_first(const char* function) { return {.remedy = function}; }

constexpr Error::Parts advice(const char* before, const char* function, const char* after = "") {
  return {.remedy = function, .before = before, .after = after};
}

// Our own mistake.
[[noreturn]] inline void bug(const char* what) {
  fail(DWELL_ERROR_INTERNAL, "a fault in dwell ({}); please report it with the pipeline's text", what);
}

}  // namespace dwell
