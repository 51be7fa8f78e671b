#include "cuda/user/compiled.h"

#include <algorithm>

#include "base/error.h"
#include "cuda/user/accesses.h"
#include "cuda/user/ptx_parameters.h"
#include "cuda/user/threads.h"

namespace dwell::cuda {

CompiledImage::CompiledImage(std::string_view bytes, int capability) : parts_(parts_of(bytes)) {
  const ImagePart* text = best_part(parts_, true, capability);
  const ImagePart* code = best_part(parts_, false, capability);
  if (text == nullptr && code == nullptr) {
    fail(DWELL_ERROR_COMPILE,
         "image has no code for this GPU, which is sm_{0}: it has {1}; build it with nvcc -arch=sm_{0}, or add PTX "
         "for an architecture that is no newer",
         capability, contents());
  }
  has_cubin_ = code != nullptr;
  if (text != nullptr && !text->compressed) {
    ptx_text_ = text->code;
    ptx_.emplace(std::string(ptx_text_));
    return;
  }
  // Compressed PTX is told of by the cubin that was made from it.
  if (code == nullptr) code = best_part(parts_, false, text->architecture);
  if (code != nullptr && !code->compressed) cubin_.emplace(code->code);
}

std::optional<std::vector<std::string>> CompiledImage::symbols() const {
  if (cubin_) return cubin_->kernels();
  if (!ptx_) return std::nullopt;
  std::vector<std::string> all;
  for (const ptx::Function& function : ptx_->functions) {
    if (function.is_entry) all.emplace_back(function.name);
  }
  return all;
}

void CompiledImage::learn(const std::string& symbol, const Declaration& wanted, backend::UserKernel& kernel) const {
  if (cubin_) {
    kernel.parameters = settle_parameters(symbol, wanted, cubin_->parameters(symbol));
    kernel.use = cubin_->thread_use(symbol);
  }
  if (!ptx_) return;
  const ptx::Function& entry = *ptx_->find(symbol);
  kernel.parameters = settle_parameters(symbol, wanted, ptx_parameters(entry));
  kernel.use = thread_use(*ptx_, entry);
  learn_accesses(*ptx_, entry, kernel);
  if (wanted.parameters || Declaration::of_symbol(symbol).parameters) return;
  for (backend::Parameter& one : kernel.parameters) one.constant = one.pointer && !one.access.may_write;
}

}  // namespace dwell::cuda
