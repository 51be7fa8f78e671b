// What tests need to compile a job ahead, and run it with no compiler.
#pragma once

#include "suite/device.h"
#include "suite/jobs.h"
#include "support/compare.h"

namespace dwell::test {

inline const Context& context_without_nvrtc() {
  return shared_context(device(), {{"DWELL_NVRTC", "/nonexistent"}, {"DWELL_PIECE_BYTES", "4096"}});
}

// That of the GPU under test, as in "9.0".
inline std::string capability_under_test() {
  const std::string details = gpu_info("details");
  const size_t start = details.find("capability ") + std::string_view("capability ").size();
  return details.substr(start, details.find(',', start) - start);
}

// An @input that is not as large as the image is named with its size.
inline std::string input_list(const Job& job, const Shape& input) {
  const auto item = [&](const Shape& shape, bool sized) {
    const std::string text = describe(shape);
    const std::string type = text.substr(text.rfind(' ') + 1);
    const std::string channels = "x" + std::to_string(shape.channels);
    return sized ? std::to_string(shape.width) + "x" + std::to_string(shape.height) + channels + ":" + type
                 : type + channels;
  };
  std::string list = item(input, false);
  for (const auto& [name, image] : job.inputs)
    list += " " + name + "=" + item(image.shape(), image.width() != input.width || image.height() != input.height);
  return list;
}

}  // namespace dwell::test
