// Libraries, which is how the CUDA runtime loads a program's kernels, and the queries that came with CUDA 12.4.
#include <algorithm>

#include "driver/modules.h"
#include "driver/ptx.h"

namespace dwell::fake {
namespace {

Result query(const char* name, const std::function<Result(State&)>& body) {
  return call(name, Needs::kContext, [&](State& now) {
    require(now.machine.driver_version >= 12040, "a call of CUDA 12.4 was made to an older driver");
    return body(now);
  });
}

}  // namespace

Result cuLibraryLoadData(Handle* library, const void* image, void*, void*, unsigned, void*, void*, unsigned) {
  return call(__func__, Needs::kInit, [&](State& now) {
    now.libraries[*library = new_handle()].image = image;
    return kSuccess;
  });
}

Result cuLibraryUnload(Handle library) {
  return call(__func__, Needs::kInitToCleanUp, [&](State& now) {
    for (const auto& [device, module] : look_up(now.libraries, library).modules) unload_module(now, module);
    now.libraries.erase(library);
    std::erase_if(now.kernels, [&](const auto& item) { return item.second.first == library; });
    return kSuccess;
  });
}

Result cuLibraryGetKernel(Handle* kernel, Handle library, const char* name) {
  return call(__func__, Needs::kInit, [&](State& now) {
    now.kernels[*kernel = new_handle()] = {library, name};
    return kSuccess;
  });
}

Result cuKernelGetFunction(Handle* function, Handle kernel) {
  return call(__func__, Needs::kContext, [&](State& now) {
    if (!now.kernels.contains(kernel)) return kInvalidHandle;
    const auto& [handle, name] = now.kernels.at(kernel);
    Library& library = look_up(now.libraries, handle);
    Handle& module = library.modules[context_stack().back()];
    const Result loaded = module != nullptr ? kSuccess : load_module(now, &module, library.image);
    return loaded != kSuccess ? loaded : function_of(now, function, module, name.c_str());
  });
}

Result cuFuncGetModule(Handle* module, Handle function) {
  return call(__func__, Needs::kContext, [&](State& now) {
    if (!now.functions.contains(function)) return kInvalidHandle;
    *module = now.functions.at(function).module;
    return kSuccess;
  });
}

Result cuFuncGetName(const char** name, Handle function) {
  return query(__func__, [&](State& now) {
    *name = look_up(now.functions, function).name.c_str();
    return kSuccess;
  });
}

Result cuFuncGetParamInfo(Handle function, size_t index, size_t* offset, size_t* bytes) {
  return query(__func__, [&](State& now) {
    const warp::Entry* entry = look_up(now.functions, function).entry;
    require(entry != nullptr, "the parameters of a kernel that has no host's build are not modelled");
    if (index >= entry->slot_count) return kInvalidValue;
    *offset = entry->slots[index].offset;
    *bytes = entry->slots[index].bytes;
    return kSuccess;
  });
}

Result cuModuleGetFunctionCount(unsigned* count, Handle module) {
  return query(__func__, [&](State& now) {
    *count = kernel_names(look_up(now.modules, module).ptx).size();
    return kSuccess;
  });
}

Result cuModuleEnumerateFunctions(Handle* functions, unsigned count, Handle module) {
  return query(__func__, [&](State& now) {
    const std::vector<std::string> names = kernel_names(look_up(now.modules, module).ptx);
    for (size_t i = 0; i < std::min<size_t>(count, names.size()); ++i)
      function_of(now, &functions[i], module, names[i].c_str());
    return kSuccess;
  });
}

}  // namespace dwell::fake
