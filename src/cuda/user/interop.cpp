#include "cuda/user/interop.h"

#include <algorithm>

#include "base/digest.h"
#include "cuda/memory.h"
#include "cuda/queue.h"
#include "cuda/user/functions.h"
#include "cuda/user/source.h"

namespace dwell::cuda {
namespace {

// No event can stand for all of a device's streams, so for this one the host waits.
constexpr uint64_t kEveryStream = UINT64_MAX;

struct UserKernel final : backend::UserKernel {
  ModuleHandle module = nullptr;
  std::map<EntryForm, FunctionHandle> functions;
  bool is_borrowed = false;  // its module is the caller's
};

constexpr std::string_view kWhoseFunction =
    "a CUfunction belongs to the context that was current when it was asked for, so select dwell's GPU with "
    "cudaSetDevice first, or give a CUkernel, from cudaGetKernel, which suits every GPU";

int device_attribute_of(const PrimaryContext& context, int attribute) {
  int value = 0;
  context.driver().call(context.driver().device_attribute, &value, attribute, context.device());
  return value;
}

void learn_limits(const PrimaryContext& context, UserKernel& kernel) {
  enum DeviceAttribute { kThreads = 1, kBlockX = 2, kGridX = 5, kSharedOnRequest = 97 };
  enum FunctionAttribute { kMostThreads = 0, kStaticShared = 1, kDynamicShared = 8 };
  const auto of_device = [&](int attribute) { return device_attribute_of(context, attribute); };
  const auto of_function = [&](FunctionHandle function, int attribute) {
    int value = 0;
    context.call(&Driver::function_attribute, &value, attribute, function);
    return value;
  };
  for (int axis = 0; axis < 3; ++axis) {
    kernel.largest.threads[axis] = of_device(kBlockX + axis);
    kernel.largest.blocks[axis] = of_device(kGridX + axis);
  }
  kernel.device_threads = of_device(kThreads);
  kernel.most_threads = of_function(kernel.functions.at({}), kMostThreads);
  kernel.most_threads_in_forms = kernel.most_threads;
  // __umul24(blockIdx.x, blockDim.x) is an old habit.
  if (kernel.use.multiplies_24_bits) kernel.largest.blocks[0] = std::min<int64_t>(kernel.largest.blocks[0], 1 << 24);

  const int static_bytes = of_function(kernel.functions.at({}), kStaticShared);
  if (!kernel.use.known) kernel.use.shared_memory = static_bytes > 0;

  // Raising the limit costs nothing: each launch gets only what it asks for.
  const int shared_bytes = of_device(kSharedOnRequest) - static_bytes;
  kernel.largest.shared_bytes = shared_bytes;
  for (const auto& [form, function] : kernel.functions) {
    context.call(&Driver::function_set_attribute, function, int{kDynamicShared}, shared_bytes);
    kernel.most_threads_in_forms = std::min<int64_t>(kernel.most_threads_in_forms, of_function(function, kMostThreads));
  }
}

// The kernel has its module.
void find_functions(const PrimaryContext& context, const std::string& symbol, const std::vector<EntryForm>& forms,
                    UserKernel& kernel) {
  context.call(&Driver::module_function, &kernel.functions[{}], kernel.module, symbol.c_str());
  for (const EntryForm form : forms) {
    FunctionHandle function = nullptr;
    const Result result =
        context.attempt(&Driver::module_function, &function, kernel.module, form.symbol(symbol).c_str());
    if (result == kNotFound) continue;
    context.check(result, context.driver().module_function.name);
    kernel.functions[form] = function;
  }
  kernel.can_pack = kernel.functions.contains({.packed = true});
  kernel.can_halve = kernel.functions.contains({.halved = true});
}

void learn_from_driver(const PrimaryContext& context, const std::string& symbol, const Declaration& wanted,
                       UserKernel& kernel) {
  kernel.parameters = settle_parameters(symbol, wanted, sized_parameters(context, kernel.functions.at({})));
  kernel.use = backend::ThreadUse::unknown();
}

}  // namespace

std::unique_ptr<backend::UserKernel> Interop::compile(const std::string& source, const std::string& name,
                                                      const std::string& options) {
  const UserSource user(source, name, options, forms_);
  const std::optional<std::string> file = user.key();
  const Modules::Loaded& loaded = modules_.load(file ? std::optional(name + "\n" + *file) : std::nullopt,
                                                [&](const Compiler& compiler) { return user.compile(compiler); });
  auto kernel = std::make_unique<UserKernel>();
  kernel->name = name;
  const std::string symbol = UserSource::read_notes(loaded.notes, *kernel);

  // The kernels of one file share its variables, so all run from the module that came first. Only one that had to be
  // asked for by name, as a template's instance has, is missing there.
  kernel->module = loaded.module.get();
  if (file) {
    FunctionHandle function = nullptr;
    const std::lock_guard lock(mutex_);
    ModuleHandle first = first_modules_.try_emplace(*file, kernel->module).first->second;
    if (first != kernel->module &&
        context_.attempt(&Driver::module_function, &function, first, symbol.c_str()) != kNotFound)
      kernel->module = first;
  }
  find_functions(context_, symbol, forms_, *kernel);
  learn_limits(context_, *kernel);
  // The notes hold the PTX, so they follow even the headers that the key cannot.
  kernel->digest = Digest::of(name + '\0' + options + '\0' + loaded.notes).hex();
  return kernel;
}

std::unique_ptr<backend::UserKernel> Interop::load(const std::string& bytes, const std::string& name) {
  enum { kMajor = 75, kMinor = 76 };
  const CompiledImage image(bytes, 10 * device_attribute_of(context_, kMajor) + device_attribute_of(context_, kMinor));
  const Declaration wanted = Declaration::parse(name);
  const std::optional<std::vector<std::string>> symbols = image.symbols();
  if (!symbols) require_function_queries(context_.driver(), "a compressed kernel", "build with nvcc --no-compress");
  auto kernel = std::make_unique<UserKernel>();
  kernel->module = images_.load(bytes, image, forms_);
  const std::string symbol = find_symbol(symbols ? *symbols : symbols_of(context_, kernel->module), wanted);
  kernel->name = Declaration::of_symbol(symbol).name;
  find_functions(context_, symbol, forms_, *kernel);
  if (symbols) {
    image.learn(symbol, wanted, *kernel);
  } else {
    learn_from_driver(context_, symbol, wanted, *kernel);
  }
  learn_limits(context_, *kernel);
  kernel->digest = Digest::of(name + '\0' + bytes).hex();
  return kernel;
}

std::unique_ptr<backend::UserKernel> Interop::wrap(uint64_t handle, bool of_any_context,
                                                   const std::string& declaration) {
  require_function_queries(context_.driver(), "a function", "load its cubin or PTX");
  const auto check = [&](Result result, const char* call) {
    if (result == kInvalidHandle || result == kInvalidContext || result == kInvalidValue) {
      fail(DWELL_ERROR_ARGUMENT, "function is no {} that cuda:{} can run: {} gave {}; {}",
           of_any_context ? "CUkernel" : "CUfunction", context_.device(), call, context_.driver().explain(result),
           kWhoseFunction);
    }
    context_.check(result, call);
  };
  const Driver& driver = context_.driver();
  auto kernel = std::make_unique<UserKernel>();
  kernel->is_borrowed = true;
  FunctionHandle& function = kernel->functions[{}] = reinterpret_cast<FunctionHandle>(handle);
  if (of_any_context) {
    check(context_.attempt(&Driver::kernel_function, &function, reinterpret_cast<KernelHandle>(handle)),
          driver.kernel_function.name);
  }
  check(context_.attempt(&Driver::function_module, &kernel->module, function), driver.function_module.name);
  const std::string symbol = symbol_of(context_, function);
  const Declaration wanted = Declaration::parse(declaration);
  kernel->name = Declaration::of_symbol(symbol).name;
  if (!wanted.name.empty()) find_symbol({&symbol, 1}, {wanted.name, std::nullopt, wanted.name});
  learn_from_driver(context_, symbol, wanted, *kernel);
  learn_limits(context_, *kernel);
  return kernel;
}

std::optional<backend::View> Interop::variable(const backend::UserKernel& kernel, const std::string& name) {
  DevicePointer address = 0;
  size_t size = 0;
  const Result result = context_.attempt(&Driver::module_variable, &address, &size,
                                         static_cast<const UserKernel&>(kernel).module, name.c_str());
  if (result == kNotFound) return std::nullopt;
  context_.check(result, context_.driver().module_variable.name);
  const auto bytes = static_cast<int64_t>(size);
  return backend::View{address, bytes, {{SampleType::kU8, 1}, {bytes, 1}}};
}

void Interop::launch(backend::Queue& queue, const backend::UserKernel& kernel, const backend::Grid& grid,
                     std::span<void*> arguments) {
  std::vector<uint32_t> further = further_arguments(grid);
  std::vector<void*> all(arguments.begin(), arguments.end());
  for (uint32_t& value : further) all.push_back(&value);
  const auto& own = static_cast<const UserKernel&>(kernel);
  FunctionHandle function = own.functions.at({grid.packed.has_value(), grid.half.has_value()});
  try {
    static_cast<Queue&>(queue).launch(function, kernel.name, grid, all.data(), nullptr);
  } catch (const Error& error) {
    // No query tells a function's context, so the first launch may be what finds that it is another.
    if (!own.is_borrowed || error.status() != DWELL_ERROR_DRIVER) throw;
    fail(DWELL_ERROR_LAUNCH, "'{}' cannot be launched: {}; its library must stay loaded, and {}", kernel.name,
         error.what(), kWhoseFunction);
  }
}

void Interop::require_device_memory(const backend::View& view) { cuda::require_device_memory(context_, view); }

uint64_t Interop::stream_of(backend::Queue& queue) {
  return reinterpret_cast<uintptr_t>(static_cast<Queue&>(queue).stream());
}

void Interop::order_after(backend::Queue& queue, uint64_t stream, backend::Event& through) {
  if (stream == kEveryStream) return context_.call(&Driver::context_synchronize);
  context_.call(&Driver::event_record, static_cast<Event&>(through).handle(), reinterpret_cast<StreamHandle>(stream));
  queue.wait_for(through);
}

void Interop::order_before(backend::Queue& queue, uint64_t stream, backend::Event& through) {
  if (stream == kEveryStream) return queue.synchronize();
  queue.record(through);
  context_.call(&Driver::stream_wait, reinterpret_cast<StreamHandle>(stream), static_cast<Event&>(through).handle(),
                0U);
}

}  // namespace dwell::cuda
