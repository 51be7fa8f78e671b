// The users' images that one context has loaded. Any thread may call it.
#pragma once

#include <map>
#include <mutex>

#include "base/digest.h"
#include "cuda/primary_context.h"
#include "cuda/user/compiled.h"
#include "cuda/user/entries.h"

namespace dwell::cuda {

class ImageModules {
 public:
  explicit ImageModules(const PrimaryContext& context) : context_(context) {}

  // It lasts as long as this object. `image` was read from `bytes`, which are loaded once, so that their kernels share
  // variables. Where its PTX is loaded, that gets those of `forms` that it can take.
  ModuleHandle load(const std::string& bytes, const CompiledImage& image, const std::vector<EntryForm>& forms);

 private:
  const PrimaryContext& context_;
  std::mutex mutex_;
  std::map<Digest, Owned<ModuleHandle, &Driver::module_unload>> modules_;
};

}  // namespace dwell::cuda
