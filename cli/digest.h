#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace dwell::cli {

// A 128-bit hash of a list of values.
class Digest {
 public:
  // The list with one more value.
  Digest with(std::span<const uint8_t> bytes) const;
  Digest with(std::string_view text) const;
  Digest with(int64_t number) const;
  Digest with(const Digest& other) const;

  // 32 hexadecimal digits.
  std::string text() const;

 private:
  std::array<uint64_t, 2> words_{};
};

}  // namespace dwell::cli
