// Modules, and their kernels and variables.
#include "driver/modules.h"

#include <algorithm>
#include <cstring>

#include "driver/ptx.h"
#include "driver/twins.h"
#include "image.h"

namespace dwell::fake {
namespace {

bool runs_on(const Image& image, int architecture) {
  return image.architecture <= architecture && (image.is_ptx != 0 || image.architecture / 10 == architecture / 10);
}

// PTX 8 came with CUDA 12, and 9 with 13.
int toolkit_of(const std::string& ptx) { return std::stoi(ptx.substr(ptx.find(".version ") + 9)) + 4; }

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

Result load_module(State& now, Handle* module, const void* image) {
  // A real driver may crash on a damaged image, so none should get this far.
  Image header;
  const auto* given = static_cast<const char*>(image);
  const std::string* twin = twin_of(given);
  const char* text = twin != nullptr ? twin->c_str() : given;
  const bool is_nvccs_ptx = twin != nullptr && !is_machine_code(given);
  if (is_nvccs_ptx && toolkit_of(given) > now.machine.driver_version / 1000) return kUnsupportedPtx;
  const bool ptx_first = std::strncmp(text, "//", 2) == 0;
  std::memcpy(&header, ptx_first ? text + std::strlen(text) + 1 : text, sizeof(header));
  require(header.magic == Image::kMagic && header.library.back() == 0, "a module's image is damaged");
  if (twin == nullptr && !runs_on(header, now.machine.architecture)) return kNoBinaryForGpu;
  *module = new_handle();
  Module& loaded = now.modules[*module];
  loaded.device = context_stack().back();
  if (header.is_users != 0) loaded.ptx = ptx_first ? text : text + sizeof(header);
  if (is_nvccs_ptx) loaded.ptx = given;
  loaded.is_from_nvcc = twin != nullptr;
  if (header.most_threads != 0) loaded.most_threads = header.most_threads;
  if (header.is_built == 0) {
    loaded.host_log = header.library.data();
  } else {
    loaded.library = std::make_shared<HostLibrary>(
        header.library.data(), header.is_users != 0 ? HostLibrary::kPrivateCopy : HostLibrary::kInPlace);
  }
  return kSuccess;
}

Result unload_module(State& now, Handle module) {
  const Module& unloaded = look_up(now.modules, module);
  for (const auto& [name, extent] : unloaded.variables) give_up_range("cuModuleUnload", Range::kVariable, extent.first);
  now.modules.erase(module);
  std::erase_if(now.functions, [&](const auto& item) { return item.second.module == module; });
  return kSuccess;
}

Result function_of(State& now, Handle* function, Handle module, const char* name) {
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
}

Result cuModuleLoadData(Handle* module, const void* image) {
  return call(__func__, Needs::kContext, [&](State& now) { return load_module(now, module, image); });
}

Result cuModuleUnload(Handle module) {
  return call(__func__, Needs::kContextToCleanUp, [&](State& now) {
    require_current(look_up(now.modules, module).device);
    return unload_module(now, module);
  });
}

Result cuModuleGetFunction(Handle* function, Handle module, const char* name) {
  return call(__func__, Needs::kContext, [&](State& now) { return function_of(now, function, module, name); });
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
