// dwell's text is UTF-8. Windows would read a narrow file name in the user's code page, so files are opened by path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dwell::platform {

std::filesystem::path to_path(std::string_view text);
std::string to_text(const std::filesystem::path& path);

// Whether it means the same from any working folder.
bool is_absolute(std::string_view path);

// Between the folders of PATH.
char list_separator();

// Without links and dots. Where links cannot be followed, as on a network share under MinGW, without the dots.
std::filesystem::path resolved(const std::filesystem::path& path);

}  // namespace dwell::platform
