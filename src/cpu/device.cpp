#include "cpu/device.h"

#include <new>
#include <utility>

#include "base/error.h"
#include "base/platform.h"
#include "base/platform/huge_pages.h"
#include "base/text.h"
#include "cpu/queue.h"

namespace dwell::cpu {
namespace {

constexpr std::align_val_t kAlignment{64};

class Memory final : public backend::Memory {
 public:
  explicit Memory(int64_t bytes) : start_(::operator new(bytes, kAlignment, std::nothrow)) {
    if (start_ == nullptr) return;
    platform::prefer_huge_pages(start_, bytes);
    platform::commit(static_cast<std::byte*>(start_), bytes);
  }
  ~Memory() override { ::operator delete(start_, kAlignment); }

  [[nodiscard]] uint64_t address() const override { return reinterpret_cast<uintptr_t>(start_); }

 private:
  void* start_;
};

Program program_for(const plan::Pass& pass) {
  Program program = select_instructions(pass);
  find_halos(program);
  replace_median_networks(program, pass.nodes);
  absorb_conversions(program);
  find_halos(program);
  lay_out(program);
  return program;
}

// What a primitive takes of the arithmetic of its stage. There is none for a nearest warp, as the stage is quicker.
std::optional<double> share_of_work(const ir::Resample& primitive) {
  const auto* warp = std::get_if<ir::Warp>(&primitive.kind);
  if (warp != nullptr && !warp->linear) return std::nullopt;
  const bool folds = warp != nullptr && warp->border != Border::kClamp && warp->border != Border::kConstant;
  return folds ? 0.65 : 0.91;
}

class Device final : public backend::Device, public backend::Generator {
 public:
  Device()
      : threads_(Workers::allowed_threads()),
        set_(best_instruction_set(lower_case(platform::setting("DWELL_CPU_TARGET").value_or("")))) {
    description_ = {"cpu", fmt::format("CPU ({}, {} thread{})", set_.name, threads_, threads_ == 1 ? "" : "s"),
                    fmt::format("{} MiB", total_memory() >> 20), ""};
  }

  [[nodiscard]] const backend::Description& description() const override { return description_; }
  [[nodiscard]] bool shares_host_memory() const override { return true; }
  [[nodiscard]] int64_t total_memory() const override { return platform::usable_memory(); }
  [[nodiscard]] std::optional<int64_t> free_memory() const override { return platform::memory_left(); }

  void require_alive() const override {}

  std::unique_ptr<backend::Memory> allocate(int64_t bytes, backend::Space /*space*/) override {
    if (!platform::has_room_for(bytes)) return nullptr;
    auto memory = std::make_unique<Memory>(bytes);
    if (memory->address() == 0) return nullptr;
    ++counters.driver_allocations;
    return memory;
  }

  std::unique_ptr<backend::Memory> pin(uint64_t /*address*/, int64_t /*bytes*/, bool /*read_only*/) override {
    return nullptr;
  }
  [[nodiscard]] backend::Pinning pinning(const backend::View& /*host*/) const override {
    return backend::Pinning::kNone;
  }

  std::unique_ptr<backend::Queue> make_queue() override { return std::make_unique<Queue>(threads_, counters); }
  std::unique_ptr<backend::Queue> make_copy_queue() override { return std::make_unique<Queue>(1, counters); }
  std::unique_ptr<backend::Event> make_event(backend::Event::Use /*use*/) override { return std::make_unique<Event>(); }

  backend::Interop* interop() override { return nullptr; }
  backend::Generator& generator() override { return *this; }

  // In arithmetic instructions. Halos are computed twice, and memory is worth several instructions a byte.
  [[nodiscard]] std::optional<double> cost(const plan::Pass& pass) const override {
    constexpr double kPerByte = 1.5;
    constexpr double kTypicalBand = 512;
    constexpr size_t kMostBytesPerColumn = 1024;
    const std::optional<double> share = pass.as_primitive != nullptr ? share_of_work(*pass.as_primitive) : 1;
    if (!share) return std::nullopt;
    const Program program = program_for(pass);
    if (program.bytes_per_column > kMostBytesPerColumn) return std::nullopt;
    double work = 0;
    for (const ir::Node& node : pass.nodes) work += plan::work_of(pass.nodes, node);
    work += static_cast<double>(program.tallies.all.size());
    const double halo =
        (1 + static_cast<double>(program.halo_x) / program.strip_width) * (1 + program.halo_y / kTypicalBand);
    return work * halo * *share + kPerByte * (pass.bytes_read() + pass.bytes_written());
  }

  std::unique_ptr<backend::Kernel> compile(const plan::Pass& pass) override {
    auto compiled = std::make_unique<Compiled>();
    compiled->nodes = pass.nodes;
    compiled->program = program_for(pass);
    for (int input = 0; std::cmp_less(input, pass.inputs.size()); ++input)
      compiled->places.push_back(pass.place_of(input));
    compiled->scans = pass.is_scan();
    for (const Instruction& instruction : compiled->program.instructions)
      compiled->routines.push_back(set_.find(instruction.key));
    return compiled;
  }

  [[nodiscard]] std::unique_ptr<backend::Procedure> choose(const plan::PrimitiveStep& step) const override {
    auto procedure = std::visit([&](const auto& method) { return make_procedure(method, step); }, step.method);
    procedure->instruction_set = &set_;
    procedure->most_threads = threads_;
    return procedure;
  }
  void compile(backend::Procedure& /*procedure*/) override {}

  [[nodiscard]] std::string strategy(const plan::Pass& pass) const override {
    const Program program = program_for(pass);
    return fmt::format("{} line instructions over strips of {} pixels, in {} KiB a thread", program.instructions.size(),
                       program.strip_width, divide_up<size_t>(program.workspace_bytes, 1024));
  }

  [[nodiscard]] std::string source(const plan::Pass& pass) const override { return ir::to_string(pass.nodes); }

 private:
  int threads_;
  InstructionSet set_;
  backend::Description description_;
};

}  // namespace

std::unique_ptr<backend::Device> open() { return std::make_unique<Device>(); }

}  // namespace dwell::cpu
