// Finding regions and measuring them, each in a file of its own.
#pragma once

#include "cpu/procedure.h"

namespace dwell::cpu {

std::unique_ptr<Procedure> make_labeller(SampleType input, const ir::Regions& method);
std::unique_ptr<Procedure> make_object_table(SampleType labels, std::optional<SampleType> intensity);

// An image's rows, shared out among tasks.
struct RowBands {
  RowBands(const Team& team, Size size) : height(size.height), work(4.0 * size.width * size.height) {
    constexpr int64_t kBandsPerThread = 4;    // evens out threads of unequal speed
    constexpr int64_t kMostPixels = 1 << 20;  // an interruption waits for a band
    const int threads = team.threads_for(work);
    rows = divide_up(height, threads == 1 ? 1 : kBandsPerThread * threads);
    rows = std::min(rows, divide_up(kMostPixels, size.width));
    count = divide_up(height, rows);
  }

  Rows operator[](int64_t band) const { return {band * rows, std::min((band + 1) * rows, height)}; }

  // The task holds only two references, so that making it allocates nothing.
  template <class Function>
  void run(const Team& team, const Function& function) const {
    team.run(count, work, [&](int64_t band, int /*worker*/) { function((*this)[band]); });
  }

  int64_t height;
  double work;
  int64_t rows;
  int64_t count;
};

}  // namespace dwell::cpu
