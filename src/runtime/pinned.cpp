#include "runtime/pinned.h"

#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "base/per_process.h"
#include "base/platform.h"

namespace dwell::runtime {
namespace {

struct Claims {
  struct Range {
    uint64_t end;
    bool read_only;
  };

  std::mutex mutex;
  std::map<uint64_t, Range> ranges;  // by their starts
};

}  // namespace

Pinned::Claim::Claim(uint64_t address, int64_t bytes, bool read_only) : address_(address) {
  Claims& claims = per_process<Claims>();
  const std::lock_guard lock(claims.mutex);
  if (auto other = claims.ranges.lower_bound(address + bytes);
      other != claims.ranges.begin() && (--other)->second.end > address) {
    fail(DWELL_ERROR_ARGUMENT,
         "host is 0x{:x}, and its {} bytes overlap the {} at 0x{:x} that are already pinned; one registration serves "
         "every context",
         address, bytes, other->second.end - other->first, other->first);
  }
  claims.ranges.emplace(address, Claims::Range{address + bytes, read_only});
}

Pinned::Claim::~Claim() {
  Claims& claims = per_process<Claims>();
  const std::lock_guard lock(claims.mutex);
  claims.ranges.erase(address_);
}

Pinned::Pinned(std::shared_ptr<Context> context, int64_t bytes)
    : context_(std::move(context)),
      bytes_(bytes),
      block_(context_->pinned_pool().take(bytes)),
      claim_(block_->address(), bytes, read_only_) {
  std::memset(reinterpret_cast<void*>(address()), 0, bytes);
}

Pinned::Pinned(std::shared_ptr<Context> context, uint64_t address, int64_t bytes)
    : context_(std::move(context)),
      bytes_(bytes),
      read_only_(platform::is_read_only(address, bytes)),
      claim_(address, bytes, read_only_),
      registration_(context_->device().pin(address, bytes, read_only_)) {}

void Pinned::require_writable(const backend::View& host, std::string_view name) {
  Claims& claims = per_process<Claims>();
  const std::lock_guard lock(claims.mutex);
  for (auto claim = std::make_reverse_iterator(claims.ranges.lower_bound(host.end()));
       claim != claims.ranges.rend() && claim->second.end > host.address; ++claim) {
    if (!claim->second.read_only) continue;
    fail(DWELL_ERROR_ARGUMENT,
         "{} is 0x{:x}, which reaches into the read-only memory pinned at 0x{:x}; pass memory that can be written",
         name, host.address, claim->first);
  }
}

}  // namespace dwell::runtime
