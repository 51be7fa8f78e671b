#include <filesystem>
#include <fstream>
#include <random>

#include "api/arguments.h"
#include "api/barrier.h"
#include "api/handles.h"
#include "backend/bundle.h"
#include "base/platform/durable_files.h"
#include "base/platform/paths.h"
#include "base/text.h"
#include "cuda/ahead.h"
#include "cuda/device.h"
#include "lang/parser.h"
#include "runtime/bundle_inputs.h"
#include "runtime/pipeline.h"

using namespace dwell;
using namespace dwell::api;
using backend::Bundle;

namespace {

namespace fs = std::filesystem;

Bundle bundle_in_file(const char* path) {
  const fs::path file = platform::to_path(required_text(path, "path"));
  std::error_code error;
  const uintmax_t size = fs::file_size(file, error);
  std::ifstream in;
  if (!error) in.open(file, std::ios::binary);
  if (!in.is_open())
    fail(DWELL_ERROR_ARGUMENT, "cannot read the bundle {}: {}", path, error ? error.message() : "it does not open");
  // Another kind of file may be huge.
  std::string bytes(in.peek() == static_cast<uint8_t>(Bundle::kMagic.front()) ? size : 1, '\0');
  bytes.resize(in.read(bytes.data(), std::ssize(bytes)).gcount());
  return Bundle::decode(bytes);
}

Bundle bundle_in_memory(const void* host, int64_t host_bytes) {
  if (host == nullptr) fail(DWELL_ERROR_ARGUMENT, "host is null; pass the address of the bundle's first byte");
  return Bundle::decode({static_cast<const char*>(host), static_cast<size_t>(not_negative(host_bytes, "host_bytes"))});
}

// A bundle that is already there stays until the new one is whole, and on the disk.
void write_bundle(const Bundle& bundle, std::string_view path) {
  fs::path file = platform::to_path(path);
  std::error_code error;
  if (fs::exists(file, error)) {
    if (!fs::is_regular_file(file, error))
      fail(DWELL_ERROR_ARGUMENT, "cannot write the bundle {}: it is no file", path);
    file = platform::resolved(file);
  }
  const fs::path unfinished = fs::path(file) += fmt::format(".{:08x}.tmp", std::random_device()());
  error = platform::write_durably(unfinished, bundle.encode());
  if (!error) error = platform::rename_durably(unfinished, file);
  if (!error) return;
  const std::string reason = error.message();
  fs::remove(unfinished, error);
  fail(DWELL_ERROR_ARGUMENT, "cannot write the bundle {}: {}", path, reason);
}

std::string device_for(const Bundle& bundle) {
  if (lower_case(platform::setting("DWELL_DEVICE").value_or("auto")) != "auto") return "auto";
  const ops::Program program(bundle.text);
  const std::vector<ir::Graph> graphs = runtime::graphs_for(program, bundle.inputs, runtime::Coverage::kOneSize);
  return cuda::gpu_for(bundle, graphs).value_or("auto");
}

void write_bundle_info(const Bundle& bundle, const char* key, const TextOut& out) {
  out.write(key, {{"text", bundle.text},
                  {"inputs", bundle.inputs},
                  {"architectures", bundle.target_names()},
                  {"format", std::to_string(Bundle::kFormat)},
                  {"release", bundle.release},
                  {"compiler", bundle.compiler_name()},
                  {"device", required_text(key, "key") == "device" ? device_for(bundle) : ""}});
}

template <class Read>
void load_pipeline(dwell_context context, dwell_pipeline* out, const Read& read) {
  const auto owner = find<runtime::Context>(context, "context");
  dwell_pipeline& handle = required(out, "out");
  const auto bundle = std::make_shared<const Bundle>(read());
  handle = add_handle(std::make_shared<runtime::Pipeline>(owner, bundle->text, bundle), context);
}

}  // namespace

dwell_status dwell_bundle_compile(const char* text, const char* inputs, const char* architectures, const char* path) {
  return guarded(__func__, [&] {
    const ops::Program program(std::string(lang::checked_length(required_text(text, "text"))));
    const std::string_view file = required_text(path, "path");
    const std::string list = join(list_items(required_text(inputs, "inputs")), " ");
    Bundle bundle = cuda::compile_ahead(runtime::graphs_for(program, list, runtime::Coverage::kEverySize),
                                        optional_text(architectures));
    bundle.text = program.text();
    bundle.inputs = list;
    bundle.release = fmt::format("{}.{}.{}", DWELL_VERSION_MAJOR, DWELL_VERSION_MINOR, DWELL_VERSION_PATCH);
    write_bundle(bundle, file);
  });
}

dwell_status dwell_bundle_info(const char* path, const char* key, char* text, int64_t text_bytes, int64_t* out_bytes) {
  return guarded(__func__, [&] { write_bundle_info(bundle_in_file(path), key, {text, text_bytes, out_bytes}); });
}

dwell_status dwell_bundle_info_bytes(const void* host, int64_t host_bytes, const char* key, char* text,
                                     int64_t text_bytes, int64_t* out_bytes) {
  return guarded(__func__, [&] {
    write_bundle_info(bundle_in_memory(host, host_bytes), key, {text, text_bytes, out_bytes});
  });
}

dwell_status dwell_pipeline_load(dwell_context context, const char* path, dwell_pipeline* out) {
  return guarded(__func__, [&] { load_pipeline(context, out, [&] { return bundle_in_file(path); }); });
}

dwell_status dwell_pipeline_load_bytes(dwell_context context, const void* host, int64_t host_bytes,
                                       dwell_pipeline* out) {
  return guarded(__func__, [&] { load_pipeline(context, out, [&] { return bundle_in_memory(host, host_bytes); }); });
}
