#pragma once

#include <string>

#include "cli/formats/file.h"

namespace dwell::cli {

// The rest of a file as text, with LF and without a byte-order mark. The file is UTF-8 unless its mark says otherwise.
// Throws a UsageError if it is not text, or has more than `most_bytes`.
std::string read_text_file(const File& file, int64_t most_bytes);

}  // namespace dwell::cli
