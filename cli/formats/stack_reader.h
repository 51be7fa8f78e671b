#pragma once

#include "cli/formats/format.h"

namespace dwell::cli {

// Makes frames of a reader's pages, as its layout and the options' `axes`, `channels` and `volumes` say.
std::unique_ptr<Reader> read_stack(std::unique_ptr<Reader> pages, const ReadOptions& options);

}  // namespace dwell::cli
