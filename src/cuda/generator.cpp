#include "cuda/generator.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/cuda_version.h"
#include "base/error.h"
#include "cuda/codegen/kernel_source.h"
#include "cuda/geometry.h"
#include "cuda/procedure.h"
#include "cuda/queue.h"
#include "plan/hoist.h"

namespace dwell::cuda {
namespace {

using backend::Bundle;

constexpr int kFastHalvesCapability = 70;
constexpr int kFastBytesCapability = 86;
constexpr int kFastShortsCapability = 90;
constexpr int kEarlyStartCapability = 90;  // as in follow_earlier_kernel

std::unique_ptr<Procedure> procedure_for(const plan::PrimitiveStep& step) {
  auto procedure = std::visit([&](const auto& method) { return make_procedure(method, step); }, step.method);
  procedure->stacked = step.stack.count() > 1;
  return procedure;
}

}  // namespace

Options bundled_options(int architecture) {
  constexpr std::array kWithFastDoubles{60, 70, 80, 90, 100};
  return {.halves = architecture >= kFastHalvesCapability,
          .doubles = std::ranges::count(kWithFastDoubles, architecture) > 0,
          .shorts = architecture >= kFastShortsCapability,
          .bytes = architecture >= kFastBytesCapability};
}

std::set<std::string> bundled_sources(const ir::Graph& graph, int architecture) {
  const Options options = bundled_options(architecture);
  const plan::CostModel cost = [&](const plan::Pass& pass) {
    return cheapest_schedule(pass, options).affordable_cost();
  };
  const plan::Plan plan = plan::make_plan(plan::hoist(graph, cost), cost, true);
  std::set<std::string> sources;
  plan::for_each_step<plan::PassStep>(plan.steps, [&](const plan::PassStep& step) {
    sources.insert(kernel_source(step.pass, cheapest_schedule(step.pass, options)));
    if (step.pass.stack_width) sources.insert(kernel_source(step.pass, fitted_schedule(step.pass, options)));
  });
  plan::for_each_step<plan::PrimitiveStep>(plan.steps, [&](const plan::PrimitiveStep& step) {
    for (std::string& source : procedure_for(step)->sources()) sources.insert(std::move(source));
  });
  return sources;
}

std::vector<const Bundle::Target*> loadable_targets(const Bundle& bundle, const Hardware& gpu) {
  const auto capability = static_cast<uint32_t>(gpu.capability);
  const auto driver = static_cast<uint32_t>(gpu.driver_version);
  std::vector<const Bundle::Target*> found;
  for (const Bundle::Target& target : bundle.targets) {
    const bool suits = target.ptx
                           ? bundle.compiler <= driver
                           : bundle.compiler / 1000 <= driver / 1000 && target.architecture / 10 == capability / 10;
    if (suits && target.architecture <= capability) found.push_back(&target);
  }
  std::ranges::sort(found, std::greater(), [](const auto* one) { return std::pair(!one->ptx, one->architecture); });
  return found;
}

Generator::Generator(const PrimaryContext& context, Modules& modules, const Hardware& gpu,
                     std::shared_ptr<const Bundle> bundle)
    : context_(context), modules_(modules), gpu_(gpu), bundle_(std::move(bundle)) {
  if (bundle_) targets_ = loadable_targets(*bundle_, gpu_);
  options_ = bundled_options(targets_.empty() ? gpu_.capability : static_cast<int>(targets_.front()->architecture));
  if (!bundle_) options_.strips = platform::enabled("DWELL_STRIPS");
}

std::optional<double> Generator::cost(const plan::Pass& pass) const {
  return cheapest_schedule(pass, options_).affordable_cost();
}

std::unique_ptr<backend::Kernel> Generator::compile(const plan::Pass& pass) {
  auto kernel = std::make_unique<Kernel>();
  kernel->schedule = schedule_for(pass);
  const Function function = load(kernel_source(pass, kernel->schedule));
  kernel->function = function.handle;
  kernel->starts_early = function.starts_early;
  kernel->scans = pass.is_scan();
  kernel->shifts = pass.shifts();
  kernel->uniforms = uniform_precisions(pass);
  kernel->shared_bytes = shared_bytes(kernel->schedule);
  int blocks = 0;
  context_.call(&Driver::occupancy, &blocks, kernel->function, device::kBlockThreads,
                static_cast<size_t>(kernel->shared_bytes));
  if (const StripPlan* strips = kernel->schedule.strips()) blocks = std::min(blocks, strips->most_blocks);
  kernel->tallies = plan::Tallies(pass);
  kernel->resident_blocks = std::max(blocks, 1) * gpu_.multiprocessors;
  return kernel;
}

std::unique_ptr<backend::Procedure> Generator::choose(const plan::PrimitiveStep& step) const {
  std::unique_ptr<Procedure> procedure = procedure_for(step);
  procedure->most_shared_bytes = gpu_.shared_bytes;
  return procedure;
}

void Generator::compile(backend::Procedure& procedure) {
  auto& own = static_cast<Procedure&>(procedure);
  own.functions.clear();
  own.multiprocessors = gpu_.multiprocessors;
  own.starts_early = true;
  for (const std::string& source : own.sources()) {
    const Function function = load(source);
    constexpr int kDynamicShared = 8;  // CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
    if (own.wants_shared_memory())
      context_.call(&Driver::function_set_attribute, function.handle, kDynamicShared, gpu_.shared_bytes);
    own.functions.push_back(function.handle);
    own.starts_early = own.starts_early && function.starts_early;
  }
}

void Generator::prepare(const plan::Steps& steps, std::span<const std::unique_ptr<backend::Procedure>> procedures) {
  std::set<std::string> sources;
  plan::for_each_step<plan::PassStep>(
      steps, [&](const plan::PassStep& step) { sources.insert(kernel_source(step.pass, schedule_for(step.pass))); });
  for (const std::unique_ptr<backend::Procedure>& procedure : procedures) {
    for (std::string& source : procedure->sources()) sources.insert(std::move(source));
  }
  for (const Bundle::Target* target : targets_)
    std::erase_if(sources, [&](const std::string& source) { return target->kernels.contains(kernel_key(source)); });
  try {
    modules_.prepare_generated(sources);
  } catch (const Error& error) {
    if (error.status() != DWELL_ERROR_NO_DEVICE) throw;  // which `load` meets again, and explains
  }
}

std::string Generator::strategy(const plan::Pass& pass) const { return describe(schedule_for(pass)); }

std::string Generator::source(const plan::Pass& pass) const {
  std::string text = "// The schedules for any size, with their costs in instructions for a pixel:\n";
  for (const Schedule& one : schedules_for(pass, options_))
    text += fmt::format("// {:8.1f}  {}\n", one.cost, describe(one));
  return text + kernel_source(pass, schedule_for(pass));
}

// A bundle cannot have been fitted to every input, and its general kernel spares compiling.
Schedule Generator::schedule_for(const plan::Pass& pass) const {
  Schedule fitted = fitted_schedule(pass, options_);
  if (targets_.empty() || targets_.front()->kernels.contains(kernel_key(kernel_source(pass, fitted)))) return fitted;
  return cheapest_schedule(pass, options_);
}

Generator::Function Generator::load(const std::string& source) {
  std::string refusal;
  const Digest key = bundle_ ? kernel_key(source) : Digest();
  for (const Bundle::Target* target : targets_) {
    const auto code = target->kernels.find(key);
    if (code == target->kernels.end()) continue;
    try {
      return function_of(modules_.load_once(target->name() + key.hex(),
                                            [&] {
                                              return Binary{"", code->second};
                                            }),
                         static_cast<int>(target->architecture));
    } catch (const Error& error) {
      if (error.status() != DWELL_ERROR_DRIVER) throw;
      refusal = fmt::format("the driver refused the bundle's code for {} ({})", target->name(), error.what());
    }
  }
  try {
    return function_of(modules_.load_generated(source), gpu_.capability);
  } catch (const Error& error) {
    if (!bundle_ || error.status() != DWELL_ERROR_NO_DEVICE) throw;
    fail(error.status(), "{}. Nor can it be compiled here: {}", refusal.empty() ? why_not_bundled() : refusal,
         error.what());
  }
}

// It is the code's architecture that counts: older PTX does not wait for the kernel before it, on any GPU.
Generator::Function Generator::function_of(const Modules::Loaded& loaded, int architecture) const {
  Function function{nullptr, architecture >= kEarlyStartCapability && platform::enabled("DWELL_EARLY_START")};
  context_.call(&Driver::module_function, &function.handle, loaded.module.get(), kKernelName);
  return function;
}

std::string Generator::why_not_bundled() const {
  if (!targets_.empty()) {
    return fmt::format(
        "the bundle was not compiled for it, but for '{}' by dwell {}; name this input, with its size, to this "
        "release's `dwell compile`",
        bundle_->inputs, bundle_->release);
  }
  return fmt::format(
      "the bundle has code for {} from {}, none of which suits compute capability {}.{} with a driver for CUDA {}; "
      "compile it for sm_{}, with NVRTC {} or older",
      bundle_->target_names(), bundle_->compiler_name(), gpu_.capability / 10, gpu_.capability % 10,
      cuda_version_text(gpu_.driver_version), gpu_.capability, gpu_.driver_version / 1000);
}

}  // namespace dwell::cuda
