// Measures objects run by run. A task keeps tallies of the labels that it has met lately, so it seldom needs atomics.
#include <array>
#include <atomic>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/portable/objects.h"
#include "cpu/atomics.h"
#include "cpu/primitives/regions.h"

namespace dwell::cpu {
namespace {

using backend::View;

struct LabelRun {
  unsigned label;
  int64_t end;
};

using RunFinder = LabelRun (*)(const std::byte* row, int64_t x, int64_t width);

// The equal samples from `x` on.
template <class T>
LabelRun run_from(const std::byte* row, int64_t x, int64_t width) {
  constexpr int kStep = 32 / sizeof(T);
  const auto* samples = reinterpret_cast<const T*>(row);
  int64_t end = x + 1;
  while (end + kStep <= width && std::memcmp(samples + end, samples + end - 1, kStep * sizeof(T)) == 0) end += kStep;
  while (end < width && samples[end] == samples[x]) ++end;
  return {objects::label_of(samples[x]), end};
}

template <class T, class Sum = objects::SumOf<T>>
void add_samples(const std::byte* row, int64_t x, int64_t end, Sum& sum, typename Sum::Total& total) {
  const auto* samples = reinterpret_cast<const T*>(row);
  Sum local{};  // a short sum of floats seldom rounds, which keeps its branches predictable
  if constexpr (sizeof(T) <= 2) {
    constexpr int kStep = 16;  // a loop of fixed length is vectorised
    for (; x + kStep <= end; x += kStep) {
      int32_t part = 0;
      for (int i = 0; i < kStep; ++i) part += samples[x + i];
      local.template add<Atomics>(part, total);
    }
  }
  for (; x < end; ++x) local.template add<Atomics>(samples[x], total);
  sum.template merge<Atomics>(local, total);
}

template <class Sum>
class ObjectTable final : public Procedure {
 public:
  using Ledger = objects::Ledger<Sum>;
  using Tally = objects::Tally<Sum>;
  using Adder = void (*)(const std::byte* row, int64_t x, int64_t end, Sum& sum, typename Sum::Total& total);

  // Without intensities, `add_samples` is null.
  ObjectTable(RunFinder run_from, Adder add_samples) : run_from_(run_from), add_samples_(add_samples) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size result) const override {
    return Ledger::bytes(result.height);
  }
  [[nodiscard]] std::string strategy() const override { return "exact sums over runs, in bands of rows"; }

  void run(const Team& team, const backend::Launch& launch) const override {
    const Ledger ledger{reinterpret_cast<unsigned char*>(launch.workspace), static_cast<unsigned>(launch.size.height),
                        !launch.uniforms.empty() && launch.uniforms[0] != 0};
    constexpr int64_t kClearedAtOnce = int64_t{1} << 24;
    for (int64_t done = 0, all = Ledger::bytes(launch.size.height); done < all; done += kClearedAtOnce) {
      if (done > 0) interrupt::throw_if_requested();
      std::memset(ledger.memory + done, 0, std::min(kClearedAtOnce, all - done));
    }
    RowBands(team, launch.inputs[0].shape.size).run(team, [&](Rows rows) { measure(ledger, launch, rows); });
    ledger.template check_room<Atomics>(reinterpret_cast<unsigned*>(launch.report));
    RowBands(team, launch.size).run(team, [&](Rows rows) {
      for (int64_t y = rows.first; y < rows.end; ++y)
        ledger.write_row(y + 1, add_samples_ != nullptr, reinterpret_cast<double*>(launch.outputs[0].row(y)));
    });
  }

 private:
  void measure(const Ledger& ledger, const backend::Launch& launch, Rows rows) const {
    const View& labels = launch.inputs[0];
    const int64_t width = labels.shape.size.width;
    std::array<Tally, 512> tallies{};
    unsigned highest = 0;
    for (int64_t y = rows.first; y < rows.end; ++y) {
      for (int64_t next = 0; next < width;) {
        const auto [sample, end] = run_from_(labels.row(y), next, width);
        const int64_t x = std::exchange(next, end);
        highest = std::max(highest, sample);
        const unsigned label = ledger.hashed ? ledger.template hashed_row<Atomics>(sample) : sample;
        if (label == 0 || label > ledger.rows) continue;
        Tally& tally = tallies[label % tallies.size()];
        if (tally.label != label) std::exchange(tally, {{}, {}, label}).template commit<Atomics>(ledger);
        tally.add_run(x, y, end - x);
        if (add_samples_ != nullptr) add_samples_(launch.inputs[1].row(y), x, end, tally.sum, ledger[label].total);
      }
    }
    for (const Tally& tally : tallies) tally.template commit<Atomics>(ledger);
    Atomics::raise(ledger.summary().highest, highest);
  }

  RunFinder run_from_;
  Adder add_samples_;
};

}  // namespace

std::unique_ptr<Procedure> make_object_table(SampleType labels, std::optional<SampleType> intensity) {
  const RunFinder finder = with_type(labels, []<class T>(T) -> RunFinder {
    if constexpr (std::is_integral_v<T>) return &run_from<T>;
    bug("labels are floats");
  });
  if (!intensity) return std::make_unique<ObjectTable<objects::IntegerSum>>(finder, nullptr);
  return with_type(*intensity, [&]<class T>(T) -> std::unique_ptr<Procedure> {
    return std::make_unique<ObjectTable<objects::SumOf<T>>>(finder, &add_samples<T>);
  });
}

}  // namespace dwell::cpu
