// Modules, and their kernels and variables.
#include <algorithm>
#include <cstring>

#include "driver/ptx.h"
#include "driver/state.h"
#include "image.h"

namespace dwell::fake {
namespace {

bool runs_on(const Image& image, int architecture) {
  return image.architecture <= architecture && (image.is_ptx != 0 || image.architecture / 10 == architecture / 10);
}

// Where the host's build has no such variable to be written, a block stands in for it.
Extent place_variable(State& now, const Module& module, const char* name, size_t bytes) {
  std::optional<Block> block;
  const void* first = module.library != nullptr ? module.library->find(name) : nullptr;
  if (first == nullptr) first = block.emplace(bytes).bytes().data();
  const Extent extent = extent_of(first, bytes);
  now.ranges.emplace(extent.first, Range{Range::kVariable, module.device, extent, std::move(block)});
  return extent;
}

}  // namespace

Result cuModuleLoadData(Handle* module, const void* image) {
  return call(__func__, Needs::kContext, [&](State& now) {
    // A real driver may crash on a damaged image, so none should get this far.
    Image header;
    const auto* text = static_cast<const char*>(image);
    const bool ptx_first = std::strncmp(text, "//", 2) == 0;
    std::memcpy(&header, ptx_first ? text + std::strlen(text) + 1 : text, sizeof(header));
    require(header.magic == Image::kMagic && header.library.back() == 0, "a module's image is damaged");
    if (!runs_on(header, now.machine.architecture)) return kNoBinaryForGpu;
    *module = new_handle();
    Module& loaded = now.modules[*module];
    loaded.device = context_stack().back();
    if (header.is_users != 0) loaded.ptx = ptx_first ? text : text + sizeof(header);
    if (header.most_threads != 0) loaded.most_threads = header.most_threads;
    if (header.is_built == 0) {
      loaded.host_log = header.library.data();
    } else {
      loaded.library = std::make_shared<HostLibrary>(
          header.library.data(), header.is_users != 0 ? HostLibrary::kPrivateCopy : HostLibrary::kInPlace);
    }
    return kSuccess;
  });
}

Result cuModuleUnload(Handle module) {
  return call(__func__, Needs::kContextToCleanUp, [&](State& now) {
    const Module& unloaded = look_up(now.modules, module);
    require_current(unloaded.device);
    for (const auto& [name, extent] : unloaded.variables)
      give_up_range("cuModuleUnload", Range::kVariable, extent.first);
    now.modules.erase(module);
    std::erase_if(now.functions, [&](const auto& item) { return item.second.module == module; });
    return kSuccess;
  });
}

Result cuModuleGetFunction(Handle* function, Handle module, const char* name) {
  return call(__func__, Needs::kContext, [&](State& now) {
    const Module& owner = look_up(now.modules, module);
    for (const auto& [handle, known] : now.functions) {
      if (known.module != module || known.name != name) continue;
      *function = handle;
      return kSuccess;
    }
    Function kernel{owner.device, module, name};
    kernel.most_threads = owner.most_threads;
    const std::string original = kernel.name.substr(0, kernel.name.find("_dwell_"));
    if (owner.library != nullptr)
      kernel.entry = static_cast<const warp::Entry*>(owner.library->find(original + "_entry"));
    if (const std::optional<KernelFacts> facts = find_kernel(owner.ptx, name)) {
      kernel.is_users = true;
      kernel.most_threads = std::min(facts->most_threads.value_or(kMostThreadsInBlock), kMostThreadsInBlock);
      kernel.static_shared_bytes = facts->static_shared_bytes;
      kernel.most_dynamic_shared_bytes -= facts->static_shared_bytes;
      if (original != name) kernel.form = std::make_shared<Form>(owner.ptx, original, name);
    } else if (kernel.entry == nullptr || original != name) {
      return kNotFound;
    }
    *function = new_handle();
    now.functions[*function] = kernel;
    return kSuccess;
  });
}

Result cuModuleGetGlobal_v2(DevicePointer* pointer, size_t* bytes, Handle module, const char* name) {
  return call(__func__, Needs::kContext, [&](State& now) {
    Module& owner = look_up(now.modules, module);
    require_current(owner.device);
    const std::optional<size_t> size = find_variable(owner.ptx, name);
    if (!size) return kNotFound;
    if (!owner.variables.contains(name)) owner.variables[name] = place_variable(now, owner, name, *size);
    *pointer = owner.variables[name].first;
    *bytes = *size;
    return kSuccess;
  });
}

Result cuFuncGetAttribute(int* value, FunctionAttribute attribute, Handle function) {
  return call(__func__, Needs::kContext, [&](State& now) {
    const Function& kernel = look_up(now.functions, function);
    switch (attribute) {
      case kMostThreads: *value = kernel.most_threads; return kSuccess;
      case kStaticSharedBytes: *value = kernel.static_shared_bytes; return kSuccess;
      case kMostDynamicSharedBytes: *value = kernel.most_dynamic_shared_bytes; return kSuccess;
    }
    violation("function attribute " + std::to_string(attribute) + " is not modelled");
  });
}

Result cuFuncSetAttribute(Handle function, FunctionAttribute attribute, int value) {
  return call(__func__, Needs::kContext, [&](State& now) {
    Function& kernel = look_up(now.functions, function);
    require(attribute == kMostDynamicSharedBytes, "setting that function attribute is not modelled");
    if (value < 0 || value > kSharedBytesOnRequest - kernel.static_shared_bytes) return kInvalidValue;
    kernel.most_dynamic_shared_bytes = value;
    return kSuccess;
  });
}

Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Handle function, int threads, size_t shared_bytes) {
  return call(__func__, Needs::kContext, [&](State& now) {
    look_up(now.functions, function);
    require(threads > 0, "a block has no threads");
    constexpr size_t kSharedBytesPerMultiprocessor = 100 * 1024;
    const size_t by_memory = kSharedBytesPerMultiprocessor / std::max<size_t>(shared_bytes, 1);
    *blocks = static_cast<int>(std::min<size_t>(by_memory, 512 / threads));
    return kSuccess;
  });
}

}  // namespace dwell::fake
