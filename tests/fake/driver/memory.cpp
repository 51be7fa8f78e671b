// Device memory, pinned memory and registered memory.
#include <algorithm>
#include <cstring>
#include <fstream>

#include "driver/state.h"

namespace dwell::fake {
namespace {

constexpr unsigned kPortableAndMapped = 3;
constexpr unsigned kReadOnly = 8;
constexpr int kNoOrdinal = -2;

bool has_unwritable_pages(const Extent& extent) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    const Extent mapping{std::stoull(line, nullptr, 16), std::stoull(line.substr(line.find('-') + 1), nullptr, 16)};
    if (mapping.meets(extent) && line[line.find(' ') + 2] != 'w') return true;
  }
  return false;
}

size_t pinnable_bytes_left(const State& now) {
  return now.machine.pinnable_bytes - bytes_of(Range::kPinned) - bytes_of(Range::kRegistered);
}

std::byte* allocate(State& now, Range::Kind kind, size_t bytes) {
  require(bytes > 0, "an allocation has no bytes");
  Block block(bytes);
  std::byte* first = block.bytes().data();
  const Extent extent = extent_of(first, bytes);
  now.ranges.emplace(extent.first, Range{kind, context_stack().back(), extent, std::move(block)});
  return first;
}

Result give_up(const char* function, Range::Kind kind, uint64_t first) {
  return call(function, Needs::kContextToCleanUp, [&](State&) {
    give_up_range(function, kind, first);
    return kSuccess;
  });
}

template <class T>
void store(void* place, T value) {
  std::memcpy(place, &value, sizeof(value));
}

void store_attribute(void* place, PointerAttribute attribute, DevicePointer pointer) {
  const Range* range = range_at(pointer);
  switch (attribute) {
    case kMemoryType:
      if (range == nullptr) return store(place, kUnknownMemory);
      return store(place,
                   range->kind == Range::kDevice || range->kind == Range::kVariable ? kDeviceMemory : kHostMemory);
    case kDevicePointer: return store(place, range == nullptr ? DevicePointer{0} : pointer);
    case kOrdinal: return store(place, range == nullptr ? kNoOrdinal : range->device);
    case kRangeStart:
      if (range != nullptr) store(place, range->extent.first);
      return;
    case kRangeSize:
      if (range != nullptr) store(place, range->bytes());
      return;
  }
  violation("pointer attribute " + std::to_string(attribute) + " is not modelled");
}

}  // namespace

const Range* range_at(uint64_t address) {
  const auto after = state().ranges.upper_bound(address);
  if (after == state().ranges.begin()) return nullptr;
  const Range& range = std::prev(after)->second;
  return address < range.extent.end ? &range : nullptr;
}

// CUDA may wait for the whole device here, but does not promise to. Only a caller that has been given an
// error, and so may have had no way to wait, can rely on it.
void give_up_range(const std::string& function, Range::Kind kind, uint64_t first) {
  State& now = state();
  if (has_queued_work()) wait_while_held();
  drop_lost_work();
  const auto found = now.ranges.find(first);
  if (found == now.ranges.end() || found->second.kind != kind) {
    violation(function + " was given memory that is not its to give up");
  }
  if (queued_work_meets(found->second.extent)) {
    if (now.failed_function.empty()) violation(function + " was given memory that queued work uses");
    finish_all_streams();
  }
  now.ranges.erase(found);
}

size_t bytes_of(Range::Kind kind) {
  size_t bytes = 0;
  for (const auto& [first, range] : state().ranges) bytes += range.kind == kind ? range.bytes() : 0;
  return bytes;
}

Result cuMemGetInfo_v2(size_t* free_bytes, size_t* total_bytes) {
  return call(__func__, Needs::kContext, [&](State& now) {
    *total_bytes = now.machine.memory_bytes;
    *free_bytes = now.machine.memory_bytes - bytes_of(Range::kDevice);
    return kSuccess;
  });
}

Result cuMemAlloc_v2(DevicePointer* pointer, size_t bytes) {
  return call(__func__, Needs::kContext, [&](State& now) {
    if (bytes > now.machine.memory_bytes - bytes_of(Range::kDevice)) return kOutOfMemory;
    *pointer = reinterpret_cast<DevicePointer>(allocate(now, Range::kDevice, bytes));
    return kSuccess;
  });
}

Result cuMemFree_v2(DevicePointer pointer) { return give_up(__func__, Range::kDevice, pointer); }

Result cuMemHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return call(__func__, Needs::kContext, [&](State& now) {
    require((flags & ~kPortableAndMapped) == 0, "a flag of cuMemHostAlloc is not modelled");
    if (bytes > pinnable_bytes_left(now)) return kOutOfMemory;
    *pointer = allocate(now, Range::kPinned, bytes);
    return kSuccess;
  });
}

Result cuMemFreeHost(void* pointer) { return give_up(__func__, Range::kPinned, reinterpret_cast<uint64_t>(pointer)); }

Result cuMemHostRegister_v2(void* pointer, size_t bytes, unsigned flags) {
  return call(__func__, Needs::kContext, [&](State& now) {
    require((flags & ~(kPortableAndMapped | kReadOnly)) == 0, "a flag of cuMemHostRegister is not modelled");
    if (pointer == nullptr || bytes == 0) return kInvalidValue;
    const Extent extent = extent_of(pointer, bytes);
    if ((flags & kReadOnly) == 0 && has_unwritable_pages(extent)) return kInvalidValue;
    if (std::ranges::any_of(now.ranges, [&](const auto& item) { return item.second.extent.meets(extent); })) {
      return kAlreadyRegistered;
    }
    if (bytes > pinnable_bytes_left(now)) return kOutOfMemory;
    now.ranges.emplace(extent.first, Range{Range::kRegistered, context_stack().back(), extent, std::nullopt});
    return kSuccess;
  });
}

Result cuMemHostUnregister(void* pointer) {
  return give_up(__func__, Range::kRegistered, reinterpret_cast<uint64_t>(pointer));
}

Result cuPointerGetAttributes(unsigned count, const PointerAttribute* attributes, void** values,
                              DevicePointer pointer) {
  return call(__func__, Needs::kInit, [&](State&) {
    for (unsigned i = 0; i < count; ++i) store_attribute(values[i], attributes[i], pointer);
    return kSuccess;
  });
}

}  // namespace dwell::fake
