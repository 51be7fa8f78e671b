// What the kinds of ir::Resample share. Each launch has a block for each tile of the result.
#pragma once

#include <fmt/core.h>

#include "backend/raster.h"
#include "cuda/device/resample_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {

class Resampling : public Procedure {
 public:
  explicit Resampling(const plan::PrimitiveStep& step) : inputs_(step.input_formats), result_(step.result_format) {}

 protected:
  [[nodiscard]] const std::vector<PixelFormat>& inputs() const { return inputs_; }
  [[nodiscard]] PixelFormat result() const { return result_; }

  // `function` of `header`, with the template arguments that all but Orient's begin with, and then `more`.
  [[nodiscard]] std::string source(std::string_view header, std::string_view job, std::string_view function,
                                   std::string_view more = "") const {
    return kernel_source(header, fmt::format("Tiled<dwell::sampling::{}>", job),
                         fmt::format("{}<{}, {}, {}{}{}>", function, info(inputs_.front().type).name,
                                     info(result_.type).name, result_.channels, more.empty() ? "" : ", ", more));
  }

  [[nodiscard]] int sample_bytes() const { return info(result_.type).bytes; }

  struct Tiling {
    Size whole;
    Size tile;
    int detail = 0;
    int shared_bytes = 0;
    int threads = device::kBlockThreads;
    size_t kernel = 0;
  };

  // For a kernel whose threads each have `words` of samples in each of `rows`, which is also its detail.
  [[nodiscard]] Tiling by_samples(Size size, int words, int64_t rows) const {
    return {{size.width * result_.channels, size.height},
            {int64_t{device::kBlockThreads} * words * device::samples_in_word(sample_bytes()), rows},
            static_cast<int>(rows)};
  }

  template <class Job>
  static void launch_tiles(const Launcher& launcher, const Job& job, const Tiling& tiling) {
    const int64_t across = divide_up(tiling.whole.width, tiling.tile.width);
    launcher.launch(tiling.kernel, across * divide_up(tiling.whole.height, tiling.tile.height),
                    device::Tiled<Job>{job, static_cast<unsigned>(across), tiling.detail}, tiling.shared_bytes,
                    tiling.threads);
  }

 private:
  std::vector<PixelFormat> inputs_;
  PixelFormat result_;
};

std::unique_ptr<Procedure> make_averaging(const ir::Area& kind, const plan::PrimitiveStep& step);

}  // namespace dwell::cuda
