#include "cli/alpha.h"

#include <algorithm>

namespace dwell::cli {
namespace {

// The bytes of an opaque sample, and zeros after them.
std::array<uint8_t, 8> opaque_sample(const SampleType& type) {
  using Bytes = std::array<uint8_t, 8>;
  if (type.code == Type::kF16) return std::bit_cast<Bytes>(uint64_t{0x3C00});
  if (type.code == Type::kF64) return std::bit_cast<Bytes>(1.0);
  if (type.code == Type::kF32) return std::bit_cast<Bytes>(uint64_t{std::bit_cast<uint32_t>(1.0F)});
  return std::bit_cast<Bytes>((uint64_t{1} << (8 * type.bytes - (type.kind == 'i' ? 1 : 0))) - 1);
}

}  // namespace

bool is_opaque(const Frame& frame) {
  const int sample = sample_of(frame.shape()).bytes;
  const auto opaque = opaque_sample(sample_of(frame.shape()));
  const std::span<const uint8_t> bytes = frame.bytes();
  const int64_t step = frame.shape().pixel_bytes();
  for (int64_t alpha = step - sample; alpha < std::ssize(bytes); alpha += step) {
    for (int i = 0; i < sample; ++i) {
      if (bytes[alpha + i] != opaque[i]) return false;
    }
  }
  return true;
}

Frame drop_alpha(Frame& frame) {
  Frame colours(without_alpha(frame.shape()), frame.row(0));
  const int64_t kept = colours.shape().pixel_bytes();
  const int64_t step = frame.shape().pixel_bytes();
  const std::span<uint8_t> bytes = frame.bytes();
  for (int64_t from = 0, to = 0; from < std::ssize(bytes); from += step, to += kept)
    std::memmove(&bytes[to], &bytes[from], kept);
  return colours;
}

Frame add_opaque_alpha(const Frame& frame) {
  Frame whole(with_alpha(frame.shape()));
  const int sample = sample_of(frame.shape()).bytes;
  const auto opaque = opaque_sample(sample_of(frame.shape()));
  const int64_t kept = frame.shape().pixel_bytes();
  const std::span<const uint8_t> bytes = frame.bytes();
  uint8_t* to = whole.row(0);
  for (int64_t from = 0; from < std::ssize(bytes); from += kept)
    to = std::copy_n(opaque.begin(), sample, std::copy_n(&bytes[from], kept, to));
  return whole;
}

}  // namespace dwell::cli
