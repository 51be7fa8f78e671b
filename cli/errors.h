#pragma once

#include <fmt/core.h>

#include <exception>
#include <stdexcept>
#include <utility>

namespace dwell::cli {

inline constexpr int kExitFailed = 1;
inline constexpr int kExitWrongCall = 2;

// Something is wrong with one file. A batch names it and goes on.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

// The frame has been through the pipeline, but this result of it cannot be right.
class ResultError : public Error {
 public:
  using Error::Error;
};

// The next input would fare no better (a full disk, a lost device), so the job ends.
class FatalError : public Error {
 public:
  using Error::Error;
};

// The remedy is another command line.
class UsageError : public FatalError {
 public:
  using FatalError::FatalError;
};

// The library has refused the pipeline's text, and has pointed at the place.
class TextError : public UsageError {
 public:
  using UsageError::UsageError;
};

// What `step` throws, if anything.
template <class Step>
std::exception_ptr failure_of(Step step) noexcept {
  try {
    step();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace dwell::cli
