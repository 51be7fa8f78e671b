#include <fmt/core.h>

#include <bit>

#include "backend/volumes.h"
#include "cuda/device/distance_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

class DistanceProcedure final : public Procedure {
 public:
  explicit DistanceProcedure(const ir::Distance& method)
      : method_(method), extents_(backend::extents_of(method.extents)) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    return words() * int64_t{sizeof(device::SiteWord)} + (3 * most_bands() + sites()) * int64_t{sizeof(int)};
  }

  [[nodiscard]] int launches(Size /*input*/, Size /*result*/) const override {
    const auto along = [](int length) {
      return 3 + static_cast<int>(std::bit_width(static_cast<unsigned>(pieces(length) - 1)));
    };
    return kRowKernels + along(extents_.height) + (method_.deep ? along(extents_.depth) : 0);
  }

  [[nodiscard]] std::string strategy() const override {
    return "lower envelopes of parabolas, in bands of 32 that are merged";
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const auto source = [this](std::string_view function) {
      return kernel_source("distance.cuh", "DistanceArguments", fmt::format("envelopes::{}", function));
    };
    std::vector all{source("find_sites"), source("link_words")};
    for (const bool along_z : {false, true}) {
      if (along_z && !method_.deep) break;
      for (const std::string_view step : kSteps)
        all.push_back(source(fmt::format("step<{}, EnvelopeStep::{}>", along_z, step)));
    }
    return all;
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    device::DistanceArguments arguments{};
    arguments.job = backend::job_of(method_, launch);
    arguments.words = reinterpret_cast<device::SiteWord*>(launch.workspace);
    int* const rest = reinterpret_cast<int*>(arguments.words + words());
    arguments.bands = {reinterpret_cast<unsigned*>(rest), rest + most_bands(), rest + 2 * most_bands()};
    if (method_.deep) arguments.sites = reinterpret_cast<nearest::Site*>(rest + 3 * most_bands());
    arguments.words_across = pieces(extents_.width);
    for (size_t kernel = 0; kernel < kRowKernels; ++kernel) start(launcher, kernel, words(), arguments);
    along(launcher, false, arguments);
    if (method_.deep) along(launcher, true, arguments);
  }

 private:
  static constexpr int kRowKernels = 2;
  static constexpr std::array<std::string_view, 4> kSteps{"kBuild", "kMerge", "kLink", "kPaint"};

  static int pieces(int length) { return static_cast<int>(divide_up<int64_t>(length, device::kSiteBits)); }

  static void start(const Launcher& launcher, size_t kernel, int64_t threads, device::DistanceArguments& arguments) {
    arguments.work = static_cast<unsigned>(threads);
    launcher.launch(kernel, divide_up<int64_t>(threads, device::kBlockThreads), arguments);
  }

  [[nodiscard]] int64_t words() const { return int64_t{extents_.rows()} * pieces(extents_.width); }
  [[nodiscard]] int64_t sites() const { return method_.deep ? extents_.count() : 0; }
  [[nodiscard]] int64_t lines(int length) const { return extents_.count() / length; }
  [[nodiscard]] int64_t most_bands() const {
    const auto bands = [&](int length) { return lines(length) * pieces(length); };
    return std::max(bands(extents_.height), method_.deep ? bands(extents_.depth) : 0);
  }

  void along(const Launcher& launcher, bool along_z, device::DistanceArguments& arguments) const {
    using enum device::EnvelopeStep;
    arguments.length = along_z ? extents_.depth : extents_.height;
    arguments.abreast = extents_.width * (along_z ? extents_.height : 1);
    const int count = arguments.count = pieces(arguments.length);
    const auto take = [&](device::EnvelopeStep step, int per_line) {
      arguments.per_line = per_line;
      start(launcher, kRowKernels + (along_z ? kSteps.size() : 0) + static_cast<size_t>(step),
            lines(arguments.length) * per_line, arguments);
    };
    take(kBuild, count);
    for (arguments.span = 1; arguments.span < count; arguments.span *= 2)
      take(kMerge, divide_up(count, 2 * arguments.span));
    take(kLink, count);
    take(kPaint, count);
  }

  ir::Distance method_;
  voxels::Extents extents_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Distance& method, const plan::PrimitiveStep& /*step*/) {
  return std::make_unique<DistanceProcedure>(method);
}

}  // namespace dwell::cuda
