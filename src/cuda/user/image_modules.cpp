#include "cuda/user/image_modules.h"

#include <algorithm>

#include "base/cuda_version.h"

namespace dwell::cuda {
namespace {

// Null unless the image is at fault.
const char* image_remedy(Result result) {
  switch (result) {
    case 200: return "it is damaged, or from a newer toolkit than the driver; build it again, or update the driver";
    case 209: return "build it for this GPU, with nvcc -arch=native";
    case 218: return "its PTX is damaged, needs linking, or is for another GPU; ptxas tells which";
    case 221: return "the driver lacks its compiler for PTX; install all of the driver, or give a cubin";
    case 222: return "its PTX is newer than the driver; update the driver, use an older nvcc, or give a cubin";
    default: return nullptr;
  }
}

}  // namespace

ModuleHandle ImageModules::load(const std::string& bytes, const CompiledImage& image,
                                const std::vector<EntryForm>& forms) {
  const Digest key = Digest::of(bytes);
  const std::lock_guard lock(mutex_);
  if (const auto found = modules_.find(key); found != modules_.end()) return found->second.get();

  // A cubin saves the driver's compiling, so it is passed over only for the debug mode's halves.
  const bool wants_ptx = !image.has_cubin() || std::ranges::any_of(forms, &EntryForm::halved);
  const std::string text(wants_ptx ? image.ptx() : "");
  const std::string entries = entries_for(text, forms);
  ModuleHandle module = nullptr;
  Result result = kSuccess;
  if (!entries.empty()) result = context_.attempt(&Driver::module_load, &module, (text + entries).c_str());
  // The further entries may be refused, as when a kernel has no room for more parameters.
  if (entries.empty() || image_remedy(result) != nullptr)
    result = context_.attempt(&Driver::module_load, &module, bytes.c_str());
  if (const char* remedy = image_remedy(result)) {
    const Driver& driver = context_.driver();
    fail(DWELL_ERROR_COMPILE, "the driver, which has CUDA {}, refuses the image ({}) with {}; {}",
         cuda_version_text(driver.version), image.contents(), driver.explain(result), remedy);
  }
  context_.check(result, context_.driver().module_load.name);
  return modules_.try_emplace(key, context_, module).first->second.get();
}

}  // namespace dwell::cuda
