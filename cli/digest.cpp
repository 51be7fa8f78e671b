#include "cli/digest.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace dwell::cli {

Digest Digest::with(std::span<const uint8_t> bytes) const {
  const XXH128_hash_t value = XXH3_128bits(bytes.data(), bytes.size());
  const std::array<uint64_t, 4> both{words_[0], words_[1], value.low64, value.high64};
  const XXH128_hash_t list = XXH3_128bits(both.data(), sizeof both);
  Digest longer;
  longer.words_ = {list.low64, list.high64};
  return longer;
}

Digest Digest::with(std::string_view text) const {
  return with(std::span(reinterpret_cast<const uint8_t*>(text.data()), text.size()));
}

Digest Digest::with(int64_t number) const {
  return with(std::span(reinterpret_cast<const uint8_t*>(&number), sizeof number));
}

Digest Digest::with(const Digest& other) const {
  return with(std::span(reinterpret_cast<const uint8_t*>(other.words_.data()), sizeof other.words_));
}

std::string Digest::text() const { return fmt::format("{:016x}{:016x}", words_[0], words_[1]); }

}  // namespace dwell::cli
