// A hash that is the same in every build and on every machine, for keys and checksums that are stored.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace dwell {

// XXH3, of 128 bits.
struct Digest {
  static Digest of(std::string_view bytes);

  [[nodiscard]] std::string hex() const;

  auto operator<=>(const Digest&) const = default;

  uint64_t low = 0;
  uint64_t high = 0;
};

}  // namespace dwell
