// A library calls the C library through a table of addresses that the loader fills in. While any thread is confined,
// a few entries of that one library's table point here. They are put back afterwards, as dwell may be unloaded.
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <map>
#include <mutex>
#include <span>
#include <string_view>

#include "base/per_process.h"
#include "base/platform/confinement.h"

namespace dwell::platform {
namespace {

// Set on a confined thread. Others may be using the same library for the host, and get what they ask for.
thread_local locale_t outer_locale = nullptr;

bool is_confined() { return outer_locale != nullptr; }

sighandler_t confined_signal(int number, sighandler_t handler) {
  return is_confined() ? SIG_DFL : std::signal(number, handler);
}

int confined_sigaction(int number, const struct sigaction* action, struct sigaction* earlier) {
  return sigaction(number, is_confined() ? nullptr : action, earlier);
}

const char* confined_setlocale(int category, const char* name) {
  return is_confined() ? "C" : std::setlocale(category, name);
}

// NVRTC raises the stack's limit for deep templates, and lowers it again.
int confined_setrlimit(int resource, const rlimit* limit) {
  return is_confined() && resource != RLIMIT_STACK ? 0 : setrlimit(resource, limit);
}

void* replacement_for(std::string_view name) {
  if (name == "signal") return reinterpret_cast<void*>(confined_signal);
  if (name == "sigaction") return reinterpret_cast<void*>(confined_sigaction);
  if (name == "setlocale") return reinterpret_cast<void*>(confined_setlocale);
  if (name == "setrlimit") return reinterpret_cast<void*>(confined_setrlimit);
  return nullptr;
}

// Whether the loader made this page read-only when it had filled it in.
bool is_sealed(uintptr_t page) {
  const auto seals = [](dl_phdr_info* library, size_t /*size*/, void* wanted) {
    const uintptr_t last = *static_cast<uintptr_t*>(wanted) + getpagesize() - 1 - library->dlpi_addr;
    for (const Elf64_Phdr& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
      if (segment.p_type == PT_GNU_RELRO && last - segment.p_vaddr < segment.p_memsz) return 1;
    }
    return 0;
  };
  return dl_iterate_phdr(seals, &page) != 0;
}

void write_entry(void** entry, void* function) {
  const uintptr_t page = reinterpret_cast<uintptr_t>(entry) / getpagesize() * getpagesize();
  const bool sealed = is_sealed(page);
  if (sealed && mprotect(reinterpret_cast<void*>(page), 1, PROT_READ | PROT_WRITE) != 0) return;
  std::atomic_ref(*entry).store(function);
  if (sealed) mprotect(reinterpret_cast<void*>(page), 1, PROT_READ);
}

// The library's entries that have a replacement, each with it.
std::map<void**, void*> entries_to_replace(void* handle) {
  link_map* library = nullptr;
  if (dlinfo(handle, RTLD_DI_LINKMAP, &library) != 0) return {};
  std::map<int64_t, uintptr_t> tags;
  for (const Elf64_Dyn* tag = library->l_ld; tag->d_tag != DT_NULL; ++tag) tags[tag->d_tag] = tag->d_un.d_val;
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(tags[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(tags[DT_STRTAB]);
  std::map<void**, void*> entries;
  for (const Elf64_Rela& call :
       std::span(reinterpret_cast<const Elf64_Rela*>(tags[DT_JMPREL]), tags[DT_PLTRELSZ] / sizeof(Elf64_Rela))) {
    if (void* replacement = replacement_for(names + symbols[ELF64_R_SYM(call.r_info)].st_name))
      entries[reinterpret_cast<void**>(library->l_addr + call.r_offset)] = replacement;
  }
  return entries;
}

struct Redirections {
  std::mutex mutex;
  int threads = 0;
  std::map<void**, void*> originals;
};

}  // namespace

Confinement::Confinement(const SharedLibrary& library) {
  Redirections& all = per_process<Redirections>();
  const std::lock_guard lock(all.mutex);
  const std::map<void**, void*> entries = entries_to_replace(library.handle());
  for (const auto& [entry, replacement] : entries) all.originals.try_emplace(entry, *entry);
  for (const auto& [entry, replacement] : entries) write_entry(entry, replacement);
  ++all.threads;
  outer_locale = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
}

Confinement::~Confinement() {
  freelocale(uselocale(std::exchange(outer_locale, nullptr)));
  Redirections& all = per_process<Redirections>();
  const std::lock_guard lock(all.mutex);
  if (--all.threads > 0) return;
  for (const auto& [entry, original] : all.originals) write_entry(entry, original);
  all.originals.clear();
}

}  // namespace dwell::platform
