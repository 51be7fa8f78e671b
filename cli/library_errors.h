// The library's errors, in the command's words and kinds.
#pragma once

#include <string>

#include "dwell.hpp"

namespace dwell::cli {

// Without the names of functions, which mean nothing to someone who typed a command.
std::string message_of(const dwell::Error& error);

// Throws that message as the kind of error that the status calls for.
[[noreturn]] void throw_reworded(const dwell::Error& error);

// Goes round calls to the library whose failure something is to catch. The others reach the one in main.
template <class Step>
auto reworded(Step step) {
  try {
    return step();
  } catch (const dwell::Error& error) {
    throw_reworded(error);
  }
}

}  // namespace dwell::cli
