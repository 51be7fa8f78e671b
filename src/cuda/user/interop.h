#pragma once

#include "backend/interop.h"
#include "cuda/modules.h"
#include "cuda/user/entries.h"
#include "cuda/user/image_modules.h"

namespace dwell::cuda {

class Interop final : public backend::Interop {
 public:
  Interop(const PrimaryContext& context, Modules& modules) : context_(context), modules_(modules) {}

  std::unique_ptr<backend::UserKernel> compile(const std::string& source, const std::string& name,
                                               const std::string& options) override;
  std::unique_ptr<backend::UserKernel> load(const std::string& bytes, const std::string& name) override;
  std::unique_ptr<backend::UserKernel> wrap(uint64_t handle, bool of_any_context,
                                            const std::string& declaration) override;
  std::optional<backend::View> variable(const backend::UserKernel& kernel, const std::string& name) override;
  void launch(backend::Queue& queue, const backend::UserKernel& kernel, const backend::Grid& grid,
              std::span<void*> arguments) override;
  void require_device_memory(const backend::View& view) override;
  uint64_t stream_of(backend::Queue& queue) override;
  void order_after(backend::Queue& queue, uint64_t stream, backend::Event& through) override;
  void order_before(backend::Queue& queue, uint64_t stream, backend::Event& through) override;

 private:
  const PrimaryContext& context_;
  Modules& modules_;
  ImageModules images_{context_};
  std::vector<EntryForm> forms_ = further_forms(platform::requested("DWELL_DEBUG"));
  std::mutex mutex_;
  std::map<std::string, ModuleHandle> first_modules_;  // by UserSource::key
};

}  // namespace dwell::cuda
