#include "cuda/modules.h"

#include <utility>
#include <vector>

#include "base/workers.h"

namespace dwell::cuda {
namespace {

Modules::Compile compiling(const std::string& source) {
  return [&source](const Compiler& compiler) { return compiler.compile_pass(source); };
}

}  // namespace

Modules::Modules(const PrimaryContext& context, LazyCompiler& compiler, backend::Counters& counters)
    : context_(context), compiler_(compiler), counters_(counters), threads_(Workers::allowed_threads()) {}

Modules::Slot& Modules::slot_for(const std::string& key) {
  const std::lock_guard lock(mutex_);
  return slots_[key];
}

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
  Slot& slot = slot_for(key);
  const std::lock_guard lock(slot.mutex);
  if (!slot.loaded) slot.loaded.emplace(context_, slot.prepared ? *std::exchange(slot.prepared, std::nullopt) : get());
  return *slot.loaded;
}

const Modules::Loaded& Modules::load(const std::optional<std::string>& key, const Compile& compile) {
  if (key) return load_once(*key, [&] { return from_disk_or_compiler(*key, compile); });
  const Compiler& compiler = compiler_.get();
  ++counters_.compilations;
  Binary binary = compile(compiler);
  return load_once(binary.notes + binary.code, [&] { return binary; });
}

const Modules::Loaded& Modules::load_generated(const std::string& source) { return load(source, compiling(source)); }

void Modules::prepare_generated(const std::set<std::string>& sources) {
  std::vector<std::pair<const std::string*, Slot*>> missing;
  for (const std::string& source : sources) {
    Slot& slot = slot_for(source);
    const std::unique_lock lock(slot.mutex, std::try_to_lock);  // else another thread is at it
    if (lock && slot.is_empty()) missing.emplace_back(&source, &slot);
  }
  compile_side_by_side(missing.size(), threads_, [&](size_t index) {
    const auto [source, slot] = missing[index];
    const std::lock_guard lock(slot->mutex);
    if (slot->is_empty()) slot->prepared = from_disk_or_compiler(*source, compiling(*source));
  });
}

}  // namespace dwell::cuda
