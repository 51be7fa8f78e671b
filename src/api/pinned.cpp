#include "runtime/pinned.h"

#include "api/arguments.h"
#include "api/barrier.h"
#include "api/handles.h"

using namespace dwell;
using namespace dwell::api;
using runtime::Pinned;

namespace {

int64_t checked_bytes(int64_t bytes, std::string_view name) {
  if (bytes < 1) fail(DWELL_ERROR_SIZE, "{} is {}, but must be 1 or more", name, bytes);
  if (bytes > platform::usable_memory()) {
    fail(DWELL_ERROR_MEMORY, "{} is {}, but this process may use {} bytes of memory in all", name, bytes,
         platform::usable_memory());
  }
  return bytes;
}

}  // namespace

dwell_status dwell_pinned_create(dwell_context context, int64_t bytes, dwell_pinned* out, uint64_t* out_address) {
  return guarded(__func__, [&] {
    const auto owner = find<runtime::Context>(context, "context");
    dwell_pinned& handle = required(out, "out");
    uint64_t& address = required(out_address, "out_address");
    const auto pinned = std::make_shared<Pinned>(owner, checked_bytes(bytes, "bytes"));
    handle = add_handle(pinned, context);
    address = pinned->address();
  });
}

dwell_status dwell_pinned_register(dwell_context context, void* host, int64_t host_bytes, dwell_pinned* out) {
  return guarded(__func__, [&] {
    const auto owner = find<runtime::Context>(context, "context");
    dwell_pinned& handle = required(out, "out");
    if (host == nullptr) fail(DWELL_ERROR_ARGUMENT, "host is null; pass the address of the memory to pin");
    const int64_t bytes = checked_bytes(host_bytes, "host_bytes");
    handle = add_handle(std::make_shared<Pinned>(owner, reinterpret_cast<uintptr_t>(host), bytes), context);
  });
}
