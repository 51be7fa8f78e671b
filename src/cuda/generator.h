// A GPU's kernels for a plan: from a bundle where it has them, and else from NVRTC.
#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "backend/bundle.h"
#include "cuda/codegen/schedule.h"
#include "cuda/modules.h"

namespace dwell::cuda {

struct Hardware {
  int capability = 0;  // 90 for 9.0
  int multiprocessors = 0;
  int driver_version = 0;
  int shared_bytes = 0;  // that a block can have on request
};

// The sources of all that `graph` runs as, in a bundle for this architecture. No setting changes them.
std::set<std::string> bundled_sources(const ir::Graph& graph, int architecture);

// Architectures with equal options have the same sources.
Options bundled_options(int architecture);

// Those whose code the GPU and its driver can load, the best first.
std::vector<const backend::Bundle::Target*> loadable_targets(const backend::Bundle& bundle, const Hardware& gpu);

class Generator final : public backend::Generator {
 public:
  Generator(const PrimaryContext& context, Modules& modules, const Hardware& gpu,
            std::shared_ptr<const backend::Bundle> bundle = nullptr);

  [[nodiscard]] std::optional<double> cost(const plan::Pass& pass) const override;
  std::unique_ptr<backend::Kernel> compile(const plan::Pass& pass) override;
  [[nodiscard]] std::unique_ptr<backend::Procedure> choose(const plan::PrimitiveStep& step) const override;
  void compile(backend::Procedure& procedure) override;
  void prepare(const plan::Steps& steps, std::span<const std::unique_ptr<backend::Procedure>> procedures) override;
  [[nodiscard]] std::string strategy(const plan::Pass& pass) const override;
  [[nodiscard]] std::string source(const plan::Pass& pass) const override;

 private:
  struct Function {
    FunctionHandle handle = nullptr;
    bool starts_early = false;
  };

  [[nodiscard]] Schedule schedule_for(const plan::Pass& pass) const;
  Function load(const std::string& source);
  [[nodiscard]] Function function_of(const Modules::Loaded& loaded, int architecture) const;
  [[nodiscard]] std::string why_not_bundled() const;

  const PrimaryContext& context_;
  Modules& modules_;
  Hardware gpu_;
  std::shared_ptr<const backend::Bundle> bundle_;
  std::vector<const backend::Bundle::Target*> targets_;
  Options options_;
};

}  // namespace dwell::cuda
