// Steps that have reached the disk when they return, so that a power cut cannot undo one and keep the next.
#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

namespace dwell::platform {

// Makes a new file. Failure may leave a part of it.
std::error_code write_durably(const std::filesystem::path& path, std::string_view bytes);

// Within a folder. It replaces what is at `to`.
std::error_code rename_durably(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace dwell::platform
