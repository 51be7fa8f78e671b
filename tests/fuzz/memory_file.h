#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <iostream>

#include "cli/formats/file.h"

namespace dwell::cli {

inline File file_with(std::string_view bytes) {
  File file(memfd_create("input", 0));
  file.write({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
  file.seek(0);
  return file;
}

inline std::string path_of(const File& file) { return "/proc/self/fd/" + std::to_string(file.descriptor()); }

inline void require(bool holds, const char* finding) {
  if (holds) return;
  std::cerr << finding << '\n';
  std::abort();
}

}  // namespace dwell::cli
