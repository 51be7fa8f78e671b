#pragma once

#include "cli/formats/format.h"

namespace dwell::cli {

std::unique_ptr<Writer> write_jpeg(const File& file);
void require_jpeg_fit(const Shape& shape, const WriteOptions& options);

}  // namespace dwell::cli
