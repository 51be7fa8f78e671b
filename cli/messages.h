#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

// Everything that the command writes on standard error. A log that is closed or full must not end a job, so none of
// it can fail.
namespace dwell::cli {

// Fills the place of a standard descriptor that is closed, so that no file gets its number. Reading a closed input or
// writing a closed output still fails.
void hold_standard_descriptors();

void write_to_standard_error(std::string_view text) noexcept;

// One line, after the command's name.
template <class... Args>
void say(fmt::format_string<Args...> text, Args&&... args) {
  write_to_standard_error("dwell: " + fmt::format(text, std::forward<Args>(args)...) + '\n');
}

}  // namespace dwell::cli
