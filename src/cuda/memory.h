// Memory on a GPU, and pinned on the host. See backend::Device.
#pragma once

#include <memory>

#include "backend/device.h"
#include "cuda/primary_context.h"

namespace dwell::cuda {

std::unique_ptr<backend::Memory> allocate(const PrimaryContext& context, int64_t bytes, backend::Space space);
std::unique_ptr<backend::Memory> pin(const PrimaryContext& context, uint64_t address, int64_t bytes, bool read_only);
backend::Pinning pinning(const PrimaryContext& context, const backend::View& host);
void require_device_memory(const PrimaryContext& context, const backend::View& view);

}  // namespace dwell::cuda
