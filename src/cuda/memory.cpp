#include "cuda/memory.h"

#include <array>

#include "base/error.h"

namespace dwell::cuda {
namespace {

// Pinned for every GPU's context, and mapped into its address space.
constexpr unsigned kPortableAndMapped = 1 | 2;
constexpr unsigned kRegisterReadOnly = 8;

class DeviceMemory final : public backend::Memory {
 public:
  DeviceMemory(const PrimaryContext& context, size_t bytes) : pointer_(context, &Driver::memory_allocate, bytes) {}

  [[nodiscard]] uint64_t address() const override { return pointer_.get(); }

 private:
  Owned<DevicePointer, &Driver::memory_free> pointer_;
};

class PinnedMemory final : public backend::Memory {
 public:
  PinnedMemory(const PrimaryContext& context, size_t bytes)
      : pointer_(context, &Driver::host_allocate, bytes, kPortableAndMapped) {}

  [[nodiscard]] uint64_t address() const override { return reinterpret_cast<uintptr_t>(pointer_.get()); }

 private:
  Owned<void*, &Driver::host_free> pointer_;
};

class Registration final : public backend::Memory {
 public:
  Registration(const PrimaryContext& context, void* start, size_t bytes, bool read_only)
      : context_(context), start_(start) {
    const Result result =
        context.attempt(&Driver::host_register, start, bytes, kPortableAndMapped | (read_only ? kRegisterReadOnly : 0));
    if (result == kAlreadyRegistered) {
      fail(DWELL_ERROR_ARGUMENT, "host is {}, and its {} bytes overlap memory that is already pinned; use it as it is",
           start, bytes);
    }
    if (read_only && result == kNotSupported) return;  // it stays pageable, and uploads from it are staged
    context.check(result, context.driver().host_register.name);
    registered_ = true;
  }
  ~Registration() override {
    if (registered_) context_.attempt(&Driver::host_unregister, start_);
  }

  [[nodiscard]] uint64_t address() const override { return reinterpret_cast<uintptr_t>(start_); }

 private:
  const PrimaryContext& context_;
  void* start_;
  bool registered_ = false;
};

// What the driver knows of an address. For ordinary memory, the type is 0.
struct Allocation {
  Allocation(const PrimaryContext& context, uint64_t address) {
    enum Attribute { kMemoryType = 2, kDevicePointer = 3, kOrdinal = 9, kRangeStart = 11, kRangeSize = 12 };
    std::array<int, 5> attributes{kMemoryType, kDevicePointer, kOrdinal, kRangeStart, kRangeSize};
    std::array<void*, 5> values{&type, &on_device, &ordinal, &start, &bytes};
    context.call(&Driver::pointer_attributes, unsigned{attributes.size()}, attributes.data(), values.data(), address);
  }

  unsigned type = 0;
  DevicePointer on_device = 0;
  int ordinal = 0;
  DevicePointer start = 0;
  size_t bytes = 0;
};

}  // namespace

std::unique_ptr<backend::Memory> allocate(const PrimaryContext& context, int64_t bytes, backend::Space space) {
  if (space == backend::Space::kPinned) return std::make_unique<PinnedMemory>(context, bytes);
  return std::make_unique<DeviceMemory>(context, bytes);
}

std::unique_ptr<backend::Memory> pin(const PrimaryContext& context, uint64_t address, int64_t bytes, bool read_only) {
  return std::make_unique<Registration>(context, reinterpret_cast<void*>(address), bytes, read_only);
}

// The driver judges a copy by its first byte, so only that one is looked up.
backend::Pinning pinning(const PrimaryContext& context, const backend::View& host) {
  using backend::Pinning;
  const Allocation found(context, host.address);
  if (found.type == 0) return Pinning::kNone;
  if (found.type != CopySide::kHost) return Pinning::kOnDevice;
  if (host.end() > found.start + found.bytes) return Pinning::kPart;
  return found.on_device == host.address ? Pinning::kMapped : Pinning::kWhole;
}

void require_device_memory(const PrimaryContext& context, const backend::View& view) {
  const Allocation found(context, view.address);
  if (found.type != CopySide::kDevice) {
    fail(DWELL_ERROR_ARGUMENT, advice("; for host memory use ", "dwell_upload"),
         "address is 0x{:x}, which is a host pointer, or no live allocation on a GPU", view.address);
  }
  if (found.ordinal != context.device()) {
    fail(DWELL_ERROR_ARGUMENT, "address is on cuda:{0}, but the context is on cuda:{1}; open a context on cuda:{0}",
         found.ordinal, context.device());
  }
  if (found.bytes != 0 && view.end() > found.start + found.bytes) {
    fail(DWELL_ERROR_SIZE, "{} with a stride of {} needs {} bytes, but the allocation has {} from this address",
         to_string(view.shape), view.strides.y, view.end() - view.address, found.start + found.bytes - view.address);
  }
}

}  // namespace dwell::cuda
