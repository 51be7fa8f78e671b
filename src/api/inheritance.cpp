#include "api/inheritance.h"

#include <utility>

#include "cpu/device.h"
#include "runtime/pipeline.h"

namespace dwell::api {

Objects inherit(Objects& parents) noexcept {
  auto& old = *static_cast<runtime::Context*>(parents.begin()->second.object.get());
  Objects kept;
  if (!old.device().shares_host_memory()) return kept;
  try {
    const auto context = std::make_shared<runtime::Context>(cpu::open(), old.reason(), old.fallback());
    context->pool().inherit_cap(old.pool());
    for (auto& [handle, live] : parents) {
      std::shared_ptr<void> object;
      if (live.kind == Kind::kContext) {
        object = context;
      } else if (live.kind == Kind::kPipeline) {
        object = static_cast<runtime::Pipeline*>(live.object.get())->heir(context);
      } else if (live.kind == Kind::kBuffer) {
        static_cast<runtime::Buffer*>(live.object.get())->move_to(context);
        object = std::move(live.object);
      }
      if (object) kept.emplace(handle, LiveObject{handle, live.kind, std::move(object), live.label});
    }
  } catch (const std::exception&) {
    // Memory ran out. The rest are refused as the parent's.
  }
  return kept;
}

}  // namespace dwell::api
