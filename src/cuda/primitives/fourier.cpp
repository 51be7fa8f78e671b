#include <fmt/core.h>

#include "backend/sweeps.h"
#include "cuda/device/fourier_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

unsigned count_factors(int length, int prime) {
  unsigned count = 0;
  for (; length % prime == 0; length /= prime) ++count;
  return count;
}

class FourierProcedure final : public Procedure {
 public:
  FourierProcedure(const ir::Fourier& method, SampleType type)
      : method_(method), type_(type), number_bytes_(2 * info(type).bytes), shape_(method_, type) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    int64_t long_lines = 0;
    for (const fourier::Sweep& sweep : shape_.all()) {
      if (const Grid grid = grid_for(sweep); grid.shared_bytes == 0)
        long_lines = std::max(long_lines, grid.blocks * grid.arguments.pitch * number_bytes_);
    }
    return shape_.workspace_bytes() + long_lines;
  }

  [[nodiscard]] int launches(Size /*input*/, Size /*result*/) const override {
    int64_t count = 0;
    for (const fourier::Sweep& sweep : shape_.all()) {
      const Grid grid = grid_for(sweep);
      count += divide_up(grid.groups, grid.blocks);
    }
    return static_cast<int>(count);
  }

  [[nodiscard]] std::string strategy() const override {
    return "lines in shared memory, by transforms of length " + shape_.lengths();
  }

  [[nodiscard]] bool wants_shared_memory() const override { return true; }

  // Whether a line fits shared memory depends on the GPU, so a bundle needs both.
  [[nodiscard]] std::vector<std::string> sources() const override {
    const auto source = [this](bool shared) {
      const std::string_view real = type_ == SampleType::kF32 ? "float" : "double";
      return kernel_source("fourier.cuh", "SweepArguments", fmt::format("sweeping::sweep<{}, {}>", real, shared),
                           device::kSweepThreads, type_ == SampleType::kF32 && shared ? 3 : 2);
    };
    return {source(true), source(false)};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    const backend::Sweeps sweeps(method_, type_, &launch);
    for (const fourier::Sweep& sweep : sweeps.all()) {
      Grid grid = grid_for(sweep);
      grid.arguments.long_lines = reinterpret_cast<unsigned char*>(launch.workspace + sweeps.workspace_bytes());
      for (long long& first = grid.arguments.first_group; first < grid.groups; first += grid.blocks) {
        launcher.launch(grid.shared_bytes > 0 ? 0 : 1, std::min<int64_t>(grid.blocks, grid.groups - first),
                        grid.arguments, grid.shared_bytes, device::kSweepThreads);
      }
    }
  }

 private:
  struct Grid {
    device::SweepArguments arguments;
    int64_t groups;
    int64_t blocks;    // of one launch
    int shared_bytes;  // 0 if a line does not fit
  };

  [[nodiscard]] bool is_aligned(const fourier::Lines& lines) const {
    uint64_t bits = reinterpret_cast<uintptr_t>(lines.data) | lines.step;
    for (const long long stride : lines.strides) bits |= stride;
    return bits % number_bytes_ == 0;
  }

  // A thread has about 16 elements. Lines that lie side by side are read at least a sector at a time, if so many fit.
  [[nodiscard]] Grid grid_for(const fourier::Sweep& sweep) const {
    constexpr int kBankBytes = 128;
    constexpr int kMostLongLines = 128;
    constexpr int kSectorBytes = 32;
    const int each = divide_up(sweep.length, 16);
    const int banks = kBankBytes / number_bytes_;
    const int64_t room = round_up<int64_t>(device::spaced_element(sweep.length), banks);
    const auto bytes_of = [&](int count) { return count * (room + banks) * number_bytes_; };
    const bool shared = bytes_of(1) <= most_shared_bytes;
    const auto wants_more = [&](int count) {
      if (count >= sweep.counts[0] || bytes_of(2 * count) > most_shared_bytes) return false;
      return 2 * count * each <= device::kSweepThreads || (!sweep.along_x && count * number_bytes_ < kSectorBytes);
    };
    int lines = 1;
    while (wants_more(lines)) lines *= 2;
    const int line_threads = device::kSweepThreads / lines;

    // Each line starts in the bank after those that one access takes of the line before.
    const int shift = sweep.along_x ? line_threads % banks : divide_up(banks, lines);
    const int64_t groups = fourier::group_count(sweep, lines);
    return {{.sweep = sweep,
             .long_lines = nullptr,
             .first_group = 0,
             .lines = static_cast<unsigned>(lines),
             .line_threads = static_cast<unsigned>(line_threads),
             .pitch = static_cast<unsigned>(room + shift),
             .twos = count_factors(sweep.length, 2),
             .threes = count_factors(sweep.length, 3),
             .fives = count_factors(sweep.length, 5),
             .aligned_source = is_aligned(sweep.source),
             .aligned_target = is_aligned(sweep.target)},
            groups,
            std::min<int64_t>(groups, shared ? INT32_MAX : kMostLongLines),
            shared ? static_cast<int>(bytes_of(lines)) : 0};
  }

  ir::Fourier method_;
  SampleType type_;
  int number_bytes_;  // of a complex one
  backend::Sweeps shape_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Fourier& method, const plan::PrimitiveStep& step) {
  return std::make_unique<FourierProcedure>(method, step.result_format.type);
}

}  // namespace dwell::cuda
