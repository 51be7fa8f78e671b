#include "api/handles.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "api/inheritance.h"
#include "base/error.h"
#include "base/per_process.h"
#include "base/platform/fork.h"
#include "runtime/feed.h"

namespace dwell::api {
namespace {

// From the top: a zero bit, 4 bits of kind, 15 that number the context, and a generation of 44. No
// generation is used twice, and the first is random, so a handle from another load is told apart.
constexpr int kGenerationBits = 44;
constexpr int kContextBits = 15;
constexpr uint64_t kContextCount = uint64_t{1} << kContextBits;

uint64_t generation_of(dwell_handle handle) { return handle & ((uint64_t{1} << kGenerationBits) - 1); }
uint64_t context_of(dwell_handle handle) { return handle >> kGenerationBits & (kContextCount - 1); }
uint64_t kind_bits(dwell_handle handle) { return handle >> (kGenerationBits + kContextBits); }

constexpr std::array<std::string_view, 8> kKindNames{"",      "context", "buffer",       "pipeline",
                                                     "timer", "feed",    "pinned range", "kernel"};

// These outlive a fork, so that a child knows its parent's handles.
std::atomic<uint64_t> first_of_load{0};
std::atomic<uint64_t> next_generation{0};

// What has left the table. It must go after the table's lock is let go: a context waits for its device.
struct Released {
  Released() = default;
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;

  // Waiting calls, views and bindings hold references, so dropping ours would not end their use.
  ~Released() {
    for (const auto& [handle, live] : objects) {
      if (live.kind == Kind::kFeed) static_cast<runtime::Feed*>(live.object.get())->close();
      if (live.kind == Kind::kBuffer) static_cast<runtime::Buffer*>(live.object.get())->close();
    }
  }

  Objects objects;
};

struct Family {
  uint64_t first_generation;  // the context's own: its number may have served an earlier one
  Objects objects;
};

struct Entries {
  std::map<uint64_t, Family> families;  // by the context's number
  std::set<dwell_handle> left_behind;   // by a fork
  uint64_t last_number = 0;
};

struct Table;

// The table that a fork has locked, and in the child what that held. Those entries are never destroyed.
Table* forking = nullptr;
Entries* parents = nullptr;

struct Table : Entries {
  Table() {
    [[maybe_unused]] static const bool kWatching = (platform::around_forks(before_fork, in_parent, in_child), true);
    if (parents == nullptr) return;
    left_behind = std::move(parents->left_behind);
    for (auto& [number, family] : parents->families) {
      Objects kept = inherit(family.objects);
      for (const auto& [handle, live] : family.objects) {
        if (!kept.contains(handle)) left_behind.insert(handle);
      }
      if (!kept.empty()) families.emplace(number, Family{family.first_generation, std::move(kept)});
    }
  }

  static void before_fork() {
    Table& table = per_process<Table>();
    table.mutex.lock();
    fork_lock().lock();
    forking = &table;
  }

  static void in_parent() {
    fork_lock().unlock();
    forking->mutex.unlock();
  }

  // The child's first call makes it new locks and a new table.
  static void in_child() { parents = std::make_unique<Entries>(std::move(*forking)).release(); }

  std::mutex mutex;

  Family* family_of(dwell_handle handle) {
    const auto found = families.find(context_of(handle));
    const bool owns = found != families.end() && found->second.first_generation <= generation_of(handle);
    return owns ? &found->second : nullptr;
  }

  uint64_t free_number() {
    if (families.size() == kContextCount) fail(DWELL_ERROR_MEMORY, "{} contexts are open; release some", kContextCount);
    do {
      last_number = (last_number + 1) % kContextCount;
    } while (families.contains(last_number));
    return last_number;
  }

  // Refuses a handle that this process never had.
  void check_origin(dwell_handle handle, std::string_view argument) const {
    const uint64_t generation = generation_of(handle);
    if (kind_bits(handle) == 0 || kind_bits(handle) >= kKindNames.size() || generation < first_of_load ||
        generation >= next_generation) {
      fail(DWELL_ERROR_HANDLE,
           "{} is 0x{:x}, which is foreign: no handle from this load of dwell; was it never set, or cut to 32 bits?",
           argument, handle);
    }
    if (left_behind.contains(handle)) {
      fail(DWELL_ERROR_FORKED,
           "{} was made before a fork, and a child keeps only contexts, buffers and pipelines on the CPU; create it "
           "in the child, or for a GPU start workers as new processes",
           argument);
    }
  }

  LiveObject& find(std::optional<Kind> kind, dwell_handle handle, std::string_view argument) {
    const std::string_view wanted = kind ? name_of(*kind) : "handle";
    if (handle == 0) {
      fail(DWELL_ERROR_HANDLE,
           "{} is 0 (zero), not a {}: it was never created, or its value was lost; pass its address to the function "
           "that "
           "creates it",
           argument, wanted);
    }
    check_origin(handle, argument);
    if (kind && kind_bits(handle) != static_cast<uint64_t>(*kind)) {
      fail(DWELL_ERROR_HANDLE, "{} is a {} handle, but must be a {}; check the order of the arguments", argument,
           kKindNames[kind_bits(handle)], wanted);
    }
    if (Family* family = family_of(handle)) {
      if (const auto found = family->objects.find(handle); found != family->objects.end()) return found->second;
    }
    refuse_stale(handle, argument);
  }

  [[noreturn]] void refuse_stale(dwell_handle handle, std::string_view argument) {
    const bool orphan = family_of(handle) == nullptr && kind_bits(handle) != static_cast<uint64_t>(Kind::kContext);
    fail(DWELL_ERROR_HANDLE, "{} is stale: this {} was already released{}; create a new one", argument,
         kKindNames[kind_bits(handle)], orphan ? ", or its context was" : "");
  }
};

}  // namespace

bool has_kind(dwell_handle handle, Kind kind) { return kind_bits(handle) == static_cast<uint64_t>(kind); }

dwell_handle add_object(Kind kind, std::shared_ptr<void> object, dwell_handle sibling) {
  Table& table = per_process<Table>();
  const std::lock_guard lock(table.mutex);
  if (next_generation == 0) {
    std::random_device random;
    const uint64_t noise = uint64_t{random()} << 32 | random();
    next_generation = first_of_load = (noise >> (64 - kGenerationBits + 1)) + 1;
  }
  if (sibling != 0 && table.family_of(sibling) == nullptr)
    fail(DWELL_ERROR_HANDLE, "the context was released during this call");
  const uint64_t number = sibling != 0 ? context_of(sibling) : table.free_number();
  const uint64_t generation = next_generation++;
  const dwell_handle handle = (static_cast<uint64_t>(kind) << kContextBits | number) << kGenerationBits | generation;
  table.families.try_emplace(number, Family{generation, {}})
      .first->second.objects.emplace(handle, LiveObject{handle, kind, std::move(object), {}});
  return handle;
}

std::string_view name_of(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }

std::shared_ptr<void> find_object(Kind kind, dwell_handle handle, std::string_view argument) {
  Table& table = per_process<Table>();
  const std::lock_guard lock(table.mutex);
  const LiveObject& live = table.find(kind, handle, argument);
  static_cast<runtime::Context*>(table.family_of(handle)->objects.begin()->second.object.get())
      ->device()
      .require_alive();
  return live.object;
}

LiveObject set_label(dwell_handle handle, std::string label) {
  Table& table = per_process<Table>();
  const std::lock_guard lock(table.mutex);
  LiveObject& live = table.find(std::nullopt, handle, "any");
  live.label = std::move(label);
  return live;
}

void visit_live_objects(dwell_context context, const std::function<void(const LiveObject&)>& visit) {
  std::vector<const LiveObject*> all;
  Table& table = per_process<Table>();
  const std::lock_guard lock(table.mutex);
  if (context != 0) table.find(Kind::kContext, context, "context");
  for (const auto& [number, family] : table.families) {
    if (context != 0 && number != context_of(context)) continue;
    for (const auto& [handle, live] : family.objects) all.push_back(&live);
  }
  std::ranges::sort(all, {}, [](const LiveObject* live) { return generation_of(live->handle); });
  for (const LiveObject* live : all) visit(*live);
}

void release(dwell_handle handle) {
  if (handle == 0) return;
  Released released;
  Table& table = per_process<Table>();
  const std::lock_guard lock(table.mutex);
  table.check_origin(handle, "any");
  Family* family = table.family_of(handle);
  const bool is_context = kind_bits(handle) == static_cast<uint64_t>(Kind::kContext);
  if (family == nullptr && !is_context) return;
  if (family == nullptr || !family->objects.contains(handle)) table.refuse_stale(handle, "any");
  if (is_context) {
    released.objects = std::move(family->objects);
    table.families.erase(context_of(handle));
  } else {
    released.objects.insert(family->objects.extract(handle));
  }
}

void release_all() {
  Released released;
  Table& table = per_process<Table>();
  const std::lock_guard lock(table.mutex);
  for (auto& [number, family] : table.families) released.objects.merge(family.objects);
  table.families.clear();
}

int64_t live_handles(dwell_context context) {
  Table& table = per_process<Table>();
  const std::lock_guard lock(table.mutex);
  const Family* family = table.family_of(context);
  return family == nullptr ? 0 : std::ssize(family->objects);
}

}  // namespace dwell::api
