#include "cuda/device.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/cuda_version.h"
#include "base/error.h"
#include "base/shared_instance.h"
#include "cuda/generator.h"
#include "cuda/memory.h"
#include "cuda/modules.h"
#include "cuda/queue.h"
#include "cuda/user/interop.h"

namespace dwell::cuda {
namespace {

constexpr const char* kWithoutCompiler =
    "it has buffers, copies, timers and sharing, and runs bundles and compiled kernels, but cannot compile pipeline "
    "text or CUDA source: ";

// What can be learnt of a GPU without making a context on it.
struct Gpu : Hardware {
  Gpu(const Driver& driver, int ordinal) {
    enum Attribute { kMultiprocessors = 16, kMajor = 75, kMinor = 76, kSharedOnRequest = 97 };
    driver.call(driver.device_get, &handle, ordinal);
    const auto attribute = [&](Attribute which) {
      int value = 0;
      driver.call(driver.device_attribute, &value, which, handle);
      return value;
    };
    driver_version = driver.version;
    multiprocessors = attribute(kMultiprocessors);
    shared_bytes = attribute(kSharedOnRequest);
    capability = 10 * attribute(kMajor) + attribute(kMinor);
    driver.call(driver.device_memory, &memory, handle);
    std::array<char, 256> name{};
    driver.call(driver.device_name, name.data(), static_cast<int>(name.size()) - 1, handle);
    description = {fmt::format("cuda:{}", ordinal), name.data(),
                   fmt::format("{} MiB, compute capability {}.{}, {} multiprocessors, driver for CUDA {}", memory >> 20,
                               capability / 10, capability % 10, multiprocessors, cuda_version_text(driver.version)),
                   ""};
  }

  void require_usable() const {
    if (capability >= kOldestCapability) return;
    fail(DWELL_ERROR_NO_DEVICE, "{} is too old: dwell needs compute capability 6.0 or newer", description.name);
  }

  int handle = 0;
  size_t memory = 0;
  backend::Description description;
};

class Device final : public backend::Device {
 public:
  Device(const std::shared_ptr<const Driver>& driver, Gpu gpu, std::unique_ptr<LazyCompiler> compiler)
      : gpu_(std::move(gpu)),
        context_(driver, gpu_.handle),
        compiler_(std::move(compiler)),
        modules_(context_, *compiler_, counters) {}

  [[nodiscard]] const backend::Description& description() const override { return gpu_.description; }
  [[nodiscard]] bool shares_host_memory() const override { return false; }
  [[nodiscard]] int64_t total_memory() const override { return static_cast<int64_t>(gpu_.memory); }

  [[nodiscard]] std::optional<int64_t> free_memory() const override {
    size_t available = 0;
    size_t total = 0;
    if (context_.attempt(&Driver::memory_info, &available, &total) != kSuccess) return std::nullopt;
    return static_cast<int64_t>(available);
  }

  void require_alive() const override { context_.health().require_alive(); }

  std::unique_ptr<backend::Memory> allocate(int64_t bytes, backend::Space space) override {
    if (space == backend::Space::kPinned && !platform::has_room_for(bytes)) return nullptr;
    try {
      std::unique_ptr<backend::Memory> memory = cuda::allocate(context_, bytes, space);
      ++counters.driver_allocations;
      return memory;
    } catch (const Error& error) {
      if (error.status() != DWELL_ERROR_MEMORY) throw;
      return nullptr;
    }
  }

  std::unique_ptr<backend::Memory> pin(uint64_t address, int64_t bytes, bool read_only) override {
    return cuda::pin(context_, address, bytes, read_only);
  }
  [[nodiscard]] backend::Pinning pinning(const backend::View& host) const override {
    return cuda::pinning(context_, host);
  }

  std::unique_ptr<backend::Queue> make_queue() override {
    return std::make_unique<Queue>(context_, counters, Queue::kBlocking);
  }
  std::unique_ptr<backend::Queue> make_copy_queue() override {
    return std::make_unique<Queue>(context_, counters, Queue::kNonBlocking);
  }
  std::unique_ptr<backend::Event> make_event(backend::Event::Use use) override {
    return std::make_unique<Event>(context_, use);
  }

  backend::Interop* interop() override { return &interop_; }

  backend::Generator& generator() override { return generator_; }
  std::unique_ptr<backend::Generator> generator_for(const std::shared_ptr<const backend::Bundle>& bundle) override {
    return std::make_unique<Generator>(context_, modules_, gpu_, bundle);
  }

 private:
  Gpu gpu_;
  PrimaryContext context_;
  std::unique_ptr<LazyCompiler> compiler_;
  Modules modules_;
  Generator generator_{context_, modules_, gpu_};
  Interop interop_{context_, modules_};
};

int count_gpus(const Driver& driver) {
  int count = 0;
  driver.call(driver.device_count, &count);
  if (count == 0)
    throw NoGpu("the NVIDIA driver found no GPU; see what nvidia-smi says, and check CUDA_VISIBLE_DEVICES");
  return count;
}

enum class Needs { kDriver, kCompiler };

std::unique_ptr<backend::Device> open_gpu(const std::shared_ptr<const Driver>& driver, int ordinal, Needs needs) {
  Gpu gpu(*driver, ordinal);
  gpu.require_usable();
  auto compiler = std::make_unique<LazyCompiler>(driver->version, gpu.capability);
  if (needs == Needs::kCompiler) compiler->get();
  return std::make_unique<Device>(driver, std::move(gpu), std::move(compiler));
}

std::unique_ptr<backend::Device> open_first(const std::shared_ptr<const Driver>& driver, int count, Needs needs) {
  for (int next = 0; next + 1 < count; ++next) {
    try {
      return open_gpu(driver, next, needs);
    } catch (const Error&) {
      // The last GPU's problem is the one reported; dwell_device_info has the others.
    }
  }
  return open_gpu(driver, count - 1, needs);
}

// One NVRTC may then suit only some of them.
bool gpus_differ(const Driver& driver, int count) {
  for (int next = 1; next < count; ++next) {
    if (Gpu(driver, next).capability != Gpu(driver, 0).capability) return true;
  }
  return false;
}

}  // namespace

std::unique_ptr<backend::Device> open(std::optional<int> ordinal) {
  const std::shared_ptr<const Driver> driver = shared_instance<Driver>();
  const int count = count_gpus(*driver);
  if (ordinal >= count) {
    fail(DWELL_ERROR_NO_DEVICE, "there is no cuda:{}: the driver found {} GPU{}, counted from 0", *ordinal, count,
         count == 1 ? "" : "s");
  }
  if (ordinal) return open_gpu(driver, *ordinal, Needs::kDriver);
  try {
    if (gpus_differ(*driver, count)) return open_first(driver, count, Needs::kCompiler);
  } catch (const Error&) {
    // None can compile, so any will do.
  }
  return open_first(driver, count, Needs::kDriver);
}

std::unique_ptr<backend::Device> open_with_compiler() {
  const std::shared_ptr<const Driver> driver = shared_instance<Driver>();
  return open_first(driver, count_gpus(*driver), Needs::kCompiler);
}

std::optional<std::string> gpu_for(const backend::Bundle& bundle, std::span<const ir::Graph> graphs) {
  const auto is_complete = [&](const backend::Bundle::Target& target) {
    return std::ranges::all_of(graphs, [&](const ir::Graph& graph) {
      return std::ranges::all_of(
          bundled_sources(graph, static_cast<int>(target.architecture)),
          [&](const std::string& source) { return target.kernels.contains(kernel_key(source)); });
    });
  };
  try {
    const std::shared_ptr<const Driver> driver = shared_instance<Driver>();
    for (int ordinal = 0, count = count_gpus(*driver); ordinal < count; ++ordinal) {
      const Gpu gpu(*driver, ordinal);
      const std::vector<const backend::Bundle::Target*> targets = loadable_targets(bundle, gpu);
      if (!targets.empty() && is_complete(*targets.front())) return gpu.description.id;
    }
  } catch (const Error&) {
    // Opening "auto" says why.
  }
  return std::nullopt;
}

bool left_gpu_unused(const Error& error) {
  return dynamic_cast<const NoGpu*>(&error) == nullptr && !platform::gpus_are_hidden();
}

std::vector<backend::Description> describe_devices() {
  std::vector<backend::Description> all;
  try {
    const std::shared_ptr<const Driver> driver = shared_instance<Driver>();
    for (int ordinal = 0, count = count_gpus(*driver); ordinal < count; ++ordinal) {
      const Gpu gpu(*driver, ordinal);
      all.push_back(gpu.description);
      backend::Description& one = all.back();
      one.opens = gpu.capability >= kOldestCapability;
      try {
        gpu.require_usable();
        one.details += ", " + LazyCompiler(driver->version, gpu.capability).get().name();
      } catch (const Error& error) {
        one.problem = error.what();
        if (one.opens) one.problem = kWithoutCompiler + one.problem;
      }
    }
  } catch (const Error& error) {
    all.push_back({"cuda", "", "", error.what(), false});
  }
  return all;
}

}  // namespace dwell::cuda
