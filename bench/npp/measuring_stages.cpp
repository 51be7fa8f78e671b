// The stages that measure an image or find its regions. Their results stay on the device, as dwell's do.
#include <nppi_filtering_functions.h>
#include <nppi_statistics_functions.h>

#include <array>
#include <limits>

#include "npp/recipe.h"
#include "npp/ways.h"

namespace dwell::bench {
namespace {

constexpr Stage::Kind kNumbers = Stage::Kind::kNumbers;

Shape one_pixel(const Shape& shape, int32_t type) { return {type, 1, 1, shape.channels}; }

// The ways that `call(function, c, room)` makes of a family, with the scratch memory that `sizers` ask for. `middle` is
// what a sizer takes after the image's size.
template <class Family, class Sizers, class Caller, class... Middle>
Ways with_room(const Shape& shape, const Family& family, const Sizers& sizers, Caller call, Middle... middle) {
  size_t bytes = 0;
  bool sized = false;
  with_member(shape, sizers, [&](const auto& sizer) {
    sized = sizer.function(size_of(shape), middle..., &bytes, stream_context()) == NPP_SUCCESS;
  });
  if (!sized) return {};
  return ways_of(shape, family,
                 [call, room = scratch(bytes)](auto function, const Call& c) { return call(function, c, room); });
}

template <class Family, class Sizers>
Ways reduction(const Shape& shape, const Family& family, const Sizers& sizers) {
  return with_room(shape, family, sizers, [](auto function, const Call& c, const Plane& room) {
    return function(c.in, c.in.step, c.size, room, c.out, c.context);
  });
}

#define NPP_REDUCTION(name) \
  std::tuple{NPP_GRAY_AND_RGB(name)}, std::tuple { NPP_GRAY_AND_RGB(name##GetBufferHostSize) }
#define NPP_EACH_TYPE(name, layout, channels)                                                   \
  std::tuple {                                                                                  \
    NPP_MEMBER(name, 8u_##layout, U8, channels), NPP_MEMBER(name, 16u_##layout, U16, channels), \
        NPP_MEMBER(name, 32f_##layout, F32, channels)                                           \
  }

Ways both_extremes(const Shape& shape, bool wants_minimum) {
  return with_room(shape, NPP_REDUCTION(MinMax), [=](auto function, const Call& c, const Plane& room) {
    return function(c.in, c.in.step, c.size, wants_minimum ? c.out : c.spare, wants_minimum ? c.spare : c.out, room,
                    c.context);
  });
}

// For the functions that take one value for one channel, and an array on the host for three.
template <class T>
class PerChannel {
 public:
  explicit PerChannel(T value) : values_{value, value, value} {}

  operator T() const { return values_[0]; }
  operator T*() { return values_.data(); }

 private:
  std::array<T, 3> values_;
};

// The counts of one channel after those of another.
class Bins {
 public:
  Bins(Npp32s* start, int count) : starts_{start, start + count, start + 2 * count} {}

  operator Npp32s*() const { return starts_[0]; }
  operator Npp32s**() { return starts_.data(); }

 private:
  std::array<Npp32s*, 3> starts_;
};

// The samples above 0, which are all but the zeros in the benchmark's pictures.
template <class T, class Family>
Ways counting(const Shape& shape, const Family& family, T least) {
  const std::tuple sizers{NPP_BYTES(CountInRangeGetBufferHostSize), NPP_FLOATS(CountInRangeGetBufferHostSize)};
  return with_room(shape, family, sizers, [=](auto function, const Call& c, const Plane& room) {
    return function(c.in, c.in.step, c.size, c.out, PerChannel(least), PerChannel(std::numeric_limits<T>::max()), room,
                    c.context);
  });
}

Ways even_histogram(const Shape& shape, int bins, int end) {
  const auto call = [=](auto function, const Call& c, const Plane& room) {
    return function(c.in, c.in.step, c.size, Bins(c.out, bins), PerChannel(bins + 1), PerChannel(0), PerChannel(end),
                    room, c.context);
  };
  const std::tuple sizers{NPP_BYTES(HistogramEvenGetBufferSize), NPP_WORDS(HistogramEvenGetBufferSize)};
  return with_room(shape, std::tuple{NPP_BYTES(HistogramEven), NPP_WORDS(HistogramEven)}, sizers, call,
                   PerChannel(bins + 1));
}

template <class Level, class Family>
Ways histogram_by_levels(const Shape& shape, const Family& family, int bins, int end) {
  std::vector<Level> levels(bins + 1);
  for (int i = 0; i <= bins; ++i) levels[i] = static_cast<Level>(1.0 * end * i / bins);
  const auto call = [bins, on_device = table(levels)](auto function, const Call& c, const Plane& room) {
    return function(c.in, c.in.step, c.size, Bins(c.out, bins), PerChannel<const Level*>(on_device),
                    PerChannel(bins + 1), room, c.context);
  };
  return with_room(shape, family, std::tuple{NPP_GRAY_AND_RGB(HistogramRangeGetBufferSize)}, call,
                   PerChannel(bins + 1));
}

// NPP's labels must have packed rows, as a plane has whose width is a multiple of 128.
bool holds_labels(const Plane& plane, NppiSize size) { return plane.step == size.width * int{sizeof(Npp32u)}; }

}  // namespace

Recipe& Recipe::minimum() {
  return add(reduction(shape(), NPP_REDUCTION(Min)) + both_extremes(shape(), true), one_pixel(shape(), shape().type),
             kNumbers);
}

Recipe& Recipe::maximum() {
  return add(reduction(shape(), NPP_REDUCTION(Max)) + both_extremes(shape(), false), one_pixel(shape(), shape().type),
             kNumbers);
}

Recipe& Recipe::sum() {
  Ways whole = reduction(shape(), std::tuple{NPP_MEMBER(Sum, 8u64s_C1R, U8, 1)},
                         std::tuple{NPP_MEMBER(SumGetBufferHostSize, 8u64s_C1R, U8, 1)});
  for (Way& way : whole) way.name += " as an integer";
  return add(reduction(shape(), NPP_REDUCTION(Sum)) + whole, one_pixel(shape(), DWELL_F64), kNumbers);
}

Recipe& Recipe::mean() { return add(reduction(shape(), NPP_REDUCTION(Mean)), one_pixel(shape(), DWELL_F64), kNumbers); }

// NPP takes one channel at a time, and counts them from 1.
Recipe& Recipe::deviation() {
  const auto of_one = [](auto function, const Call& c, const Plane& room) {
    return function(c.in, c.in.step, c.size, room, c.spare, c.out, c.context);
  };
  const auto of_three = [](auto function, const Call& c, const Plane& room) {
    NppStatus status = NPP_SUCCESS;
    for (int i = 0; i < 3 && succeeded(status); ++i) {
      status = function(c.in, c.in.step, c.size, i + 1, room, c.spare, static_cast<Npp64f*>(c.out) + i, c.context);
    }
    return status;
  };
  return add(with_room(shape(), NPP_EACH_TYPE(Mean_StdDev, C1R, 1), NPP_EACH_TYPE(MeanStdDevGetBufferHostSize, C1R, 1),
                       of_one) +
                 with_room(shape(), NPP_EACH_TYPE(Mean_StdDev, C3CR, 3),
                           NPP_EACH_TYPE(MeanStdDevGetBufferHostSize, C3CR, 3), of_three),
             one_pixel(shape(), DWELL_F64), kNumbers);
}

Recipe& Recipe::count() {
  if (shape().type == DWELL_U16) threshold(0);
  return add(counting(shape(), std::tuple{NPP_BYTES(CountInRange)}, Npp8u{1}) +
                 counting(shape(), std::tuple{NPP_FLOATS(CountInRange)}, std::numeric_limits<Npp32f>::min()),
             one_pixel(shape(), DWELL_I32), kNumbers);
}

Recipe& Recipe::histogram(int bins, int end) {
  const std::tuple integers{NPP_BYTES(HistogramRange), NPP_WORDS(HistogramRange)};
  return add(even_histogram(shape(), bins, end) + histogram_by_levels<Npp32s>(shape(), integers, bins, end) +
                 histogram_by_levels<Npp32f>(shape(), std::tuple{NPP_FLOATS(HistogramRange)}, bins, end),
             {DWELL_I32, bins, 1, shape().channels}, kNumbers);
}

// NPP labels the regions of the background too. Its second call closes the gaps in the numbers, as dwell does.
Recipe& Recipe::label(int connectivity) {
  const Shape result = with_type(shape(), DWELL_I32);
  const int pixels = static_cast<int>(result.width * result.height);
  int joining_bytes = 0;
  int numbering_bytes = 0;
  if (nppiLabelMarkersUFGetBufferSize_32u_C1R(size_of(result), &joining_bytes) != NPP_SUCCESS ||
      nppiCompressMarkerLabelsGetBufferSize_32u_C1R(pixels, &numbering_bytes) != NPP_SUCCESS) {
    return add({}, result, Stage::Kind::kWhole);
  }
  const NppiNorm norm = connectivity == 4 ? nppiNormL1 : nppiNormInf;
  const auto join = [norm, room = scratch(joining_bytes)](auto function, const Call& c) {
    if (!holds_labels(c.out, c.size)) return NPP_STEP_ERROR;
    return function(c.in, c.in.step, c.out, c.out.step, c.size, norm, room, c.context);
  };
  const auto number = [pixels, room = scratch(numbering_bytes)](const Call& c) {
    int highest = 0;
    return nppiCompressMarkerLabelsUF_32u_C1IR_Ctx(c.out, c.out.step, c.size, pixels, &highest, room, c.context);
  };
  const std::tuple family{NPP_MEMBER(LabelMarkersUF, 8u32u_C1R, U8, 1), NPP_MEMBER(LabelMarkersUF, 16u32u_C1R, U16, 1)};
  return add(then_in_place(ways_of(shape(), family, join), {{"CompressMarkerLabelsUF", number}}), result,
             Stage::Kind::kWhole);
}

// NPP gives areas and boxes but no centroids, and measures the background too. Its contours are left out, which is
// faster. NPP 13.0 then fills in the table, but reports an error that CUDA knows nothing of.
Recipe& Recipe::objects(int labels) {
  unsigned bytes = 0;
  if (nppiCompressedMarkerLabelsUFGetInfoListSize_32u_C1R(labels, &bytes) != NPP_SUCCESS) {
    return add({}, one_pixel(shape(), DWELL_U8), kNumbers);
  }
  const auto run = [labels](const Call& c) {
    if (!holds_labels(c.in, c.size)) return NPP_STEP_ERROR;
    const NppStatus status =
        nppiCompressedMarkerLabelsUFInfo_32u_C1R_Ctx(c.in, c.in.step, c.size, labels, c.out, nullptr, 0, nullptr, 0,
                                                     nullptr, nullptr, nullptr, nullptr, nullptr, c.context);
    return status == NPP_CUDA_KERNEL_EXECUTION_ERROR ? NPP_SUCCESS : status;
  };
  return add({{"CompressedMarkerLabelsUFInfo", run}}, {DWELL_U8, bytes, 1, 1}, kNumbers);
}

}  // namespace dwell::bench
