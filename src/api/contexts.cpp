// The library itself, devices, contexts and timers.
#include "api/arguments.h"
#include "api/barrier.h"
#include "api/handles.h"
#include "base/text.h"
#include "cpu/device.h"
#include "cuda/device.h"
#include "runtime/context.h"
#include "runtime/timer.h"

using namespace dwell;
using namespace dwell::api;
using runtime::Context;
using runtime::Timer;

namespace {

// `source` says where `name` came from.
std::shared_ptr<Context> open_named(const std::string& name, std::string_view source, const std::string& reason) {
  const std::string lower = lower_case(name);
  if (lower == "cpu") return std::make_shared<Context>(cpu::open(), reason);
  if (lower == "cuda") return std::make_shared<Context>(cuda::open(std::nullopt), reason);
  const std::optional<int> ordinal = lower.starts_with("cuda:") ? parse_count(lower.substr(5)) : std::nullopt;
  if (lower.starts_with("gpu"))
    fail(DWELL_ERROR_ARGUMENT, "{} is '{}', but a GPU is called cuda, or cuda:N", source, name);
  if (!ordinal) refuse_word(source, name, {"auto", "cpu", "cuda", "cuda:N"});
  return std::make_shared<Context>(cuda::open(ordinal), reason);
}

std::shared_ptr<Context> open_context(const std::string& name) {
  if (!name.empty() && lower_case(name) != "auto") return open_named(name, "device", "asked for by name");
  const std::string setting = platform::setting("DWELL_DEVICE").value_or("auto");
  if (lower_case(setting) != "auto") return open_named(setting, "DWELL_DEVICE", "DWELL_DEVICE is " + setting);
  try {
    return std::make_shared<Context>(cuda::open_with_compiler(), "the first usable GPU");
  } catch (const Error& error) {
    if (error.status() == DWELL_ERROR_ARGUMENT) throw;  // a wrong setting is no reason to do without the GPU
    return std::make_shared<Context>(
        cpu::open(), fmt::format("no usable GPU: {}", error.what()),
        cuda::left_gpu_unused(error) ? fmt::format("the GPU is not usable, so the CPU does the work: {}", error.what())
                                     : "");
  }
}

std::vector<backend::Description> devices() {
  std::vector<backend::Description> all = cuda::describe_devices();
  all.insert(all.begin(), cpu::open()->description());
  return all;
}

}  // namespace

dwell_status dwell_version(int32_t* out_major, int32_t* out_minor, int32_t* out_patch) {
  if (out_major != nullptr) *out_major = DWELL_VERSION_MAJOR;
  if (out_minor != nullptr) *out_minor = DWELL_VERSION_MINOR;
  if (out_patch != nullptr) *out_patch = DWELL_VERSION_PATCH;
  return DWELL_OK;
}

dwell_status dwell_release(dwell_handle any) {
  return guarded(__func__, [&] { release(any); });
}

dwell_status dwell_release_all() { return guarded(__func__, release_all); }

dwell_status dwell_device_count(int32_t* out) {
  return guarded(__func__, [&] { required(out, "out") = static_cast<int32_t>(devices().size()); });
}

dwell_status dwell_device_info(int32_t index, const char* key, char* text, int64_t text_bytes, int64_t* out_bytes) {
  return guarded(__func__, [&] {
    const backend::Description device = entry_at(devices(), index);
    TextOut{text, text_bytes, out_bytes}.write(key, {{"id", device.id},
                                                     {"name", device.name},
                                                     {"details", device.details},
                                                     {"problem", device.problem},
                                                     {"opens", device.opens ? "yes" : "no"}});
  });
}

dwell_status dwell_open(const char* device, dwell_context* out) {
  return guarded(__func__, [&] {
    dwell_context& handle = required(out, "out");
    handle = add_handle(open_context(optional_text(device)), 0);
  });
}

dwell_status dwell_context_info(dwell_context context, const char* key, char* text, int64_t text_bytes,
                                int64_t* out_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Context>(context, "context");
    const backend::Description& device = found->device().description();
    TextOut{text, text_bytes, out_bytes}.write(key, {{"id", device.id},
                                                     {"name", device.name},
                                                     {"reason", found->reason()},
                                                     {"fallback", found->fallback()},
                                                     {"threads", std::to_string(found->link().allowed_threads())},
                                                     {"host_memory", std::to_string(platform::usable_memory())},
                                                     {"cache_folder", platform::cache_folder().value_or("")}});
  });
}

dwell_status dwell_sync(dwell_context context) {
  return guarded(__func__, [&] { find<Context>(context, "context")->synchronize(); });
}

dwell_status dwell_counter(dwell_context context, const char* name, int64_t* out) {
  return guarded(__func__, [&] {
    const auto found = find<Context>(context, "context");
    const backend::Counters& counters = found->device().counters;
    required(out, "out") = choose<int64_t>("name", name,
                                           {{"live_handles", live_handles(context)},
                                            {"bytes_in_use", found->pool().bytes_in_use()},
                                            {"bytes_reserved", found->pool().bytes_reserved()},
                                            {"driver_allocations", counters.driver_allocations.load()},
                                            {"compilations", counters.compilations.load()},
                                            {"launches", counters.launches.load()},
                                            {"bytes_uploaded", counters.bytes_uploaded.load()},
                                            {"bytes_downloaded", counters.bytes_downloaded.load()},
                                            {"table_bytes_uploaded", counters.table_bytes_uploaded.load()},
                                            {"pinned_bytes_in_use", found->pinned_pool().bytes_in_use()},
                                            {"pinned_bytes_reserved", found->pinned_pool().bytes_reserved()},
                                            {"bytes_staged", counters.bytes_staged.load()}});
  });
}

dwell_status dwell_pool_set_cap(dwell_context context, int64_t bytes) {
  return guarded(__func__, [&] { find<Context>(context, "context")->pool().set_cap(not_negative(bytes, "bytes")); });
}

dwell_status dwell_pool_trim(dwell_context context, int64_t keep_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Context>(context, "context");
    found->pool().trim(not_negative(keep_bytes, "keep_bytes"));
    found->pinned_pool().trim(keep_bytes);
  });
}

dwell_status dwell_timer_create(dwell_context context, dwell_timer* out) {
  return guarded(__func__, [&] {
    dwell_timer& handle = required(out, "out");
    handle = add_handle(std::make_shared<Timer>(find<Context>(context, "context")), context);
  });
}

dwell_status dwell_timer_start(dwell_timer timer) {
  return guarded(__func__, [&] { find<Timer>(timer, "timer")->start(); });
}

dwell_status dwell_timer_stop(dwell_timer timer) {
  return guarded(__func__, [&] { find<Timer>(timer, "timer")->stop(); });
}

dwell_status dwell_timer_elapsed(dwell_timer timer, double* out_milliseconds) {
  return guarded(__func__,
                 [&] { required(out_milliseconds, "out_milliseconds") = find<Timer>(timer, "timer")->milliseconds(); });
}
