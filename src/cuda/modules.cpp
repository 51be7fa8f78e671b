#include "cuda/modules.h"

namespace dwell::cuda {

Modules::Modules(const PrimaryContext& context, LazyCompiler& compiler, backend::Counters& counters)
    : context_(context), compiler_(compiler), counters_(counters) {}

Binary Modules::from_disk_or_compiler(const std::string& key, const Compile& compile) {
  const Compiler& compiler = compiler_.get();
  const std::string whole_key = compiler.fingerprint() + "\n" + key;
  if (const std::optional<std::string> entry = disk_.load(whole_key)) {
    const size_t end = entry->find('\0');
    return {entry->substr(0, end), entry->substr(end + 1)};
  }
  ++counters_.compilations;
  Binary binary = compile(compiler);
  disk_.store(whole_key, binary.notes + '\0' + binary.code);
  return binary;
}

const Modules::Loaded& Modules::load_once(const std::string& key, const std::function<Binary()>& get) {
  std::unique_lock all(mutex_);
  Slot& slot = slots_[key];
  all.unlock();
  const std::lock_guard one(slot.mutex);
  if (!slot.loaded) slot.loaded.emplace(context_, get());
  return *slot.loaded;
}

const Modules::Loaded& Modules::load(const std::optional<std::string>& key, const Compile& compile) {
  if (key) return load_once(*key, [&] { return from_disk_or_compiler(*key, compile); });
  const Compiler& compiler = compiler_.get();
  ++counters_.compilations;
  Binary binary = compile(compiler);
  return load_once(binary.notes + binary.code, [&] { return binary; });
}

}  // namespace dwell::cuda
