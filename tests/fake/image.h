#pragma once

#include <array>

namespace dwell::fake {

// What the fake NVRTC gives as a cubin or as PTX, and the fake driver loads. It names the compiled
// kernel instead of holding it, so that a sanitizer's report can show lines of the generated source.
// A user's kernel is followed by the real NVRTC's PTX, and a zero byte. Given as PTX, it has those first,
// so that it reads as text.
struct Image {
  static constexpr std::array<char, 16> kMagic{"dwell fake cubi"};

  std::array<char, 16> magic = kMagic;
  int architecture = 0;  // 90 for sm_90
  int is_ptx = 0;
  int is_users = 0;
  int is_built = 1;
  int most_threads = 0;              // from a generated kernel's __launch_bounds__
  std::array<char, 1024> library{};  // or, if g++ could not build it, its log
};

}  // namespace dwell::fake
