#include "runtime/guards.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"

namespace dwell::runtime {
namespace {

using backend::View;
using Zone = std::array<uint8_t, Guards::kBytes>;

constexpr Shape kZoneShape{{SampleType::kU8, 1}, {Guards::kBytes, 1}};

// Zones differ, so that a kernel that copies one onto another shows. As floats they are small and not NaN, so
// that arithmetic on them does too.
Zone pattern(uint64_t serial) {
  constexpr uint64_t kValues = 31;
  Zone zone;
  for (size_t i = 0; i < zone.size(); ++i) zone[i] = 0xA0 + (serial + (serial / kValues + 1) * i) % kValues;
  return zone;
}

View view_at(uint64_t address) { return {address, Guards::kBytes, kZoneShape}; }

}  // namespace

void Guards::fill(uint64_t zone, uint64_t serial) {
  const Zone bytes = pattern(serial);
  queue_.complete([&] { queue_.upload(View::of_host(bytes.data(), kBytes, kZoneShape), view_at(zone), traffic_); });
}

void Guards::add(uint64_t address, int64_t bytes) {
  const std::lock_guard lock(mutex_);
  fill(address - kBytes, ++blocks_added_);
  fill(address + bytes, blocks_added_);
  blocks_[address] = {bytes, blocks_added_, "an image within a pipeline"};
}

void Guards::name(uint64_t address, std::string name) {
  const std::lock_guard lock(mutex_);
  blocks_.at(address).name = std::move(name);
}

void Guards::remove(uint64_t address) noexcept {
  const std::lock_guard lock(mutex_);
  blocks_.erase(address);
}

std::optional<std::string> Guards::name_at(uint64_t address) {
  const std::lock_guard lock(mutex_);
  for (const auto& [start, block] : blocks_) {
    if (address >= start && address < start + block.bytes) return block.name;
  }
  return std::nullopt;
}

void Guards::check(std::string_view kernel) {
  const std::lock_guard lock(mutex_);
  std::string damage;
  for (const auto& [address, block] : blocks_) {
    const Zone expected = pattern(block.serial);
    for (const bool after : {true, false}) {
      const uint64_t zone = after ? address + block.bytes : address - kBytes;
      Zone seen;
      queue_.complete(
          [&] { queue_.download(view_at(zone), View::of_host(seen.data(), kBytes, kZoneShape), traffic_); });
      if (seen == expected) continue;
      const int64_t reach = after ? seen.rend() - std::mismatch(seen.rbegin(), seen.rend(), expected.rbegin()).first
                                  : seen.end() - std::mismatch(seen.begin(), seen.end(), expected.begin()).first;
      damage += fmt::format("{} up to {} byte{} {} of {}", damage.empty() ? "" : ", and", reach, reach == 1 ? "" : "s",
                            after ? "past the end" : "before the start", block.name);
      fill(zone, block.serial);
    }
  }
  if (damage.empty()) return;
  fail(DWELL_ERROR_OVERRUN, "{} wrote{}; check its test of its position, and the sizes that it is given",
       kernel.empty() ? "a kernel that was launched outside dwell" : fmt::format("the kernel '{}'", kernel), damage);
}

}  // namespace dwell::runtime
