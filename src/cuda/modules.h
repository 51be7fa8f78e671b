// The code that one context has loaded: from memory, else from disk, else from NVRTC.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "backend/device.h"
#include "cuda/compiler.h"
#include "cuda/disk_cache.h"
#include "cuda/primary_context.h"

namespace dwell::cuda {

class Modules {
 public:
  struct Loaded {
    Loaded(const PrimaryContext& context, const Binary& binary)
        : module(context, &Driver::module_load, binary.code.c_str()), notes(binary.notes) {}

    Owned<ModuleHandle, &Driver::module_unload> module;
    std::string notes;
  };

  using Compile = std::function<Binary(const Compiler&)>;

  Modules(const PrimaryContext& context, LazyCompiler& compiler, backend::Counters& counters);

  // It lasts as long as this object. `key` is all that the code depends on but the compiler; threads that ask
  // for one key share its compilation. Without a key it is always compiled.
  const Loaded& load(const std::optional<std::string>& key, const Compile& compile);

  // The same for a generated kernel.
  const Loaded& load_generated(const std::string& source);

  // Compiles side by side what `load_generated` will want. Only that calls the driver.
  void prepare_generated(const std::set<std::string>& sources);

  // The same as `load` for code that needs no compiler. `get` is called only for a new key.
  const Loaded& load_once(const std::string& key, const std::function<Binary()>& get);

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Binary> prepared;
    std::optional<Loaded> loaded;

    [[nodiscard]] bool is_empty() const { return !prepared && !loaded; }
  };

  Slot& slot_for(const std::string& key);
  Binary from_disk_or_compiler(const std::string& key, const Compile& compile);

  const PrimaryContext& context_;
  LazyCompiler& compiler_;
  backend::Counters& counters_;
  DiskCache disk_;
  int threads_;
  std::mutex mutex_;
  std::map<std::string, Slot> slots_;
};

}  // namespace dwell::cuda
