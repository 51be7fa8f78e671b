// What nvcc has written: PTX, a cubin, or a fatbin of several.
//
// The driver is given no length, and trusts the offsets inside an image. So all are checked here first.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace dwell::cuda {

struct ImagePart {
  bool is_ptx = false;
  int architecture = 0;  // 90 for sm_90
  bool compressed = false;
  std::string_view code;

  [[nodiscard]] bool runs_on(int capability) const;
};

// Throws if `image` is cut, or is something else. The parts point into it.
std::vector<ImagePart> parts_of(std::string_view image);

// The latest that is PTX, or that is not, and runs on the GPU. Null if there is none.
const ImagePart* best_part(const std::vector<ImagePart>& parts, bool ptx, int capability);

// "sm_75, PTX for compute_90"
std::string describe(const std::vector<ImagePart>& parts);

[[noreturn]] void refuse_damaged_image(std::string_view why);

// These throw unless `bytes` hold what is asked for.
std::string_view image_range(std::string_view bytes, uint64_t at, uint64_t count);

template <class T>
T image_field(std::string_view bytes, uint64_t at) {
  T value;
  std::memcpy(&value, image_range(bytes, at, sizeof value).data(), sizeof value);
  return value;
}

}  // namespace dwell::cuda
