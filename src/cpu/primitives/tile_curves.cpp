// A task counts one channel of one tile, into its thread's own table.
#include <span>

#include "backend/raster.h"
#include "cpu/procedure.h"

namespace dwell::cpu {
namespace {

template <class T>
class CurveMaker final : public Procedure {
 public:
  explicit CurveMaker(const ir::TileCurves& method) : method_(method) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    return most_threads * kWords * int64_t{sizeof(unsigned)};
  }
  [[nodiscard]] std::string strategy() const override { return "a histogram for each tile"; }

  void run(const Team& team, const backend::Launch& launch) const override {
    const struct {
      curves::Job job;
      unsigned* words;
    } call{backend::job_of(method_, launch), reinterpret_cast<unsigned*>(launch.workspace)};
    const int64_t count = launch.size.width / kBins * launch.size.height * call.job.channels;
    team.run(count, 4.0 * static_cast<double>(count) * (call.job.pixels() + kWords),
             [&call](int64_t number, int worker) {
               make(call.job, {call.job, static_cast<int>(number)}, call.words + worker * kWords);
             });
  }

 private:
  static constexpr int kBins = curves::kBins<T>;

  // Neighbours count in different copies of a small table, or in a flat image each would wait for the one before it.
  static constexpr int kAtOnce = 4;
  static constexpr int kApart = sizeof(T) == 1 ? kBins : 0;
  static constexpr int64_t kWords = kBins + (kAtOnce - 1) * kApart;

  static void make(const curves::Job job, const curves::Tile<T> tile, unsigned* counts) {
    std::fill_n(counts, kWords, 0);
    const int inner = tile.inner_width();
    for (int y = 0; y < job.tile_height; ++y) {
      const T* row = tile.row(y);
      int x = 0;
      for (const T* samples = row + tile.offset(0); x + kAtOnce <= inner; x += kAtOnce) {
#pragma GCC unroll 4
        for (int i = 0; i < kAtOnce; ++i, samples += job.channels) ++counts[i * kApart + *samples];
      }
      for (; x < job.tile_width; ++x) ++counts[row[tile.offset(x)]];
    }
    for (int i = kBins; i < kWords; ++i) counts[i % kBins] += counts[i];
    unsigned all = 0;
    for (unsigned& count : std::span(counts, kBins)) count = all += job.kept(count);
    for (int bin = 0; bin < kBins; ++bin) tile.write(bin, counts[bin], all);
  }

  ir::TileCurves method_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::TileCurves& method, const plan::PrimitiveStep& step) {
  if (step.result_format.type == SampleType::kU8) return std::make_unique<CurveMaker<uint8_t>>(method);
  return std::make_unique<CurveMaker<uint16_t>>(method);
}

}  // namespace dwell::cpu
