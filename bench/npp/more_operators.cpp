// The operators of sensors, geometry, time, measuring and regions, and further filters, each alone. Those that NPP has
// are timed on every format, and the others on a few.
#include <fmt/ranges.h>

#include "npp/workloads.h"

namespace dwell::bench {
namespace {

constexpr int kSide = 4096;
constexpr int kSmallerSide = 2560;  // no whole ratio, which would be an easy case

class MoreOperators {
 public:
  MoreOperators(const Shape& shape, std::vector<Workload>& all) : shape_(shape), all_(all) {}

  void add_sensor() {
    const int shift = shape_.type == DWELL_F32 ? 0 : shape_.type == DWELL_U16 ? 15 : 7;
    add("flat_field", fmt::format("flat_field(@dark, @flat, scale={}, type={})", 1 << shift, type_name(shape_.type)),
        [=](Recipe& r) { r.flat_field(shift); })
        .bound = {{"dark", Picture::kDark, shape_}, {"flat", Picture::kFlat, shape_}};
    if (shape_.channels == 3) {
      add_local("reorder", "reorder(bgr)", &Recipe::reorder_to_bgr);
      return;
    }
    add_local("hot_pixels", fmt::format("hot_pixels({})", end() / 8.0));
    if (shape_.type != DWELL_F32) add_local("malvar", "demosaic(rggb, method=malvar)");
    if (shape_.type != DWELL_U8) return;
    add("unpack10", "unpack(Mono10p)").shape.width = kSide * 10 / 8;
    add("unpack12", "unpack(Mono12p)").shape.width = kSide * 12 / 8;
  }

  void add_yuv() {
    add_local("yuyv_to_rgb", "yuv_to_rgb(yuyv)", &Recipe::yuyv_to_rgb);
    add_local("uyvy_to_rgb", "yuv_to_rgb(uyvy)", &Recipe::uyvy_to_rgb);
  }

  void add_moves() {
    constexpr Rectangle kPart{45, 48, 4032, 4032};
    add("crop", fmt::format("crop({}, {}, {}, {})", kPart.x, kPart.y, kPart.width, kPart.height),
        [=](Recipe& r) { r.crop(kPart); });
    // NPP names the axis, and dwell the direction.
    add("flip_horizontal", "flip(horizontal)", [](Recipe& r) { r.mirror(NPP_VERTICAL_AXIS); });
    add("flip_vertical", "flip(vertical)", [](Recipe& r) { r.mirror(NPP_HORIZONTAL_AXIS); });
    add("rotate180", "rotate90(2)", [](Recipe& r) { r.mirror(NPP_BOTH_AXIS); });
    add("rotate90", "rotate90", &Recipe::rotate90);
    add("transpose", "transpose", &Recipe::transpose);
  }

  void add_resampling() {
    for (const int n : {2, 4}) add(fmt::format("bin{}", n), fmt::format("bin({})", n), [=](Recipe& r) { r.bin(n); });
    add_resize("shrink", kSide, kSmallerSide, "nearest", NPPI_INTER_NN);
    add_resize("shrink", kSide, kSmallerSide, "linear", NPPI_INTER_LINEAR);
    add_resize("shrink", kSide, kSmallerSide, "area", NPPI_INTER_SUPER);
    add_resize("enlarge", kSmallerSide, kSide, "nearest", NPPI_INTER_NN);
    add_resize("enlarge", kSmallerSide, kSide, "linear", NPPI_INTER_LINEAR);
    add_affine("nearest", NPPI_INTER_NN);
    add_affine("linear", NPPI_INTER_LINEAR);
    const Shape map{DWELL_F32, kSide, kSide, 1};
    add("remap", "remap(@xs, @ys, method=linear)", [](Recipe& r) { r.remap(NPPI_INTER_LINEAR); }).bound = {
        {"xs", Picture::kColumns, map}, {"ys", Picture::kRows, map}};
  }

  void add_filters() {
    const float sigma_color = static_cast<float>(end()) / 8;
    add_local("unsharp", "unsharp(1.5, amount=0.8)", [](Recipe& r) { r.unsharp(1.5, 0.8F); });
    add_local("top_hat15", "top_hat(15)", [](Recipe& r) { r.top_hat(15); });
    add_local("black_hat5", "black_hat(5)", [](Recipe& r) { r.black_hat(5); });
    add_local("erode_disc5", "erode(5, shape=disc)", [](Recipe& r) { r.erode_disc(5); });
    add_local("dilate_disc15", "dilate(15, shape=disc)", [](Recipe& r) { r.dilate_disc(15); });
    add_local("open_disc7", "open(7, shape=disc)", [](Recipe& r) { r.open_disc(7); });
    add_local("bilateral7", fmt::format("bilateral(1.5, {}, radius=3)", sigma_color),
              [=](Recipe& r) { r.bilateral(1.5F, sigma_color, 3); });
    if (shape_.channels == 1) add_local("nl_means", fmt::format("nl_means({}, patch=5, search=11)", 3 * sigma_color));
  }

  void add_time() {
    const auto in_place = [](Workload& workload) {
      workload.frames = 3;
      workload.binds_state = true;
    };
    in_place(add_local("running_mean", "running_mean(weight=0.05)", [](Recipe& r) { r.running_mean(0.05F); }));
    in_place(add_local("running_sum", "running_sum", &Recipe::running_sum));
    in_place(add_local("running_min", "running_min", &Recipe::running_min));
    in_place(add_local("running_max", "running_max", &Recipe::running_max));
  }

  void add_measures() {
    add("minimum", "minimum", &Recipe::minimum);
    add("maximum", "maximum", &Recipe::maximum);
    add("sum", "sum", &Recipe::sum);
    add("mean", "mean", &Recipe::mean);
    add("std", "std", &Recipe::deviation);
    add("count", "count", &Recipe::count);
    add_histogram("histogram256", 256);
    if (shape_.channels != 1) return;
    if (shape_.type == DWELL_U8) add_histogram("histogram_blobs", 256).picture = Picture::kBlobs;
    if (shape_.type == DWELL_U16) add_histogram("histogram4096", 4096);
    add("percentile", "percentile(99)");
    add("otsu", "otsu");
    add("centroid", "centroid");
    add("normalize", "normalize");
  }

  void add_labels(int connectivity) {
    for (const auto& [name, picture] : {std::pair{"blobs", Picture::kBlobs}, {"noise", Picture::kSpeckle}}) {
      add(fmt::format("label{}_{}", connectivity, name), fmt::format("label({})", connectivity), [=](Recipe& r) {
        r.label(connectivity);
      }).picture = picture;
    }
  }

  void add_objects() {
    const int labels = count_blobs(shape_);
    add("objects", fmt::format("objects(limit={})", labels), [=](Recipe& r) { r.objects(labels); }).picture =
        Picture::kLabels;
  }

 private:
  using Npp = std::function<void(Recipe&)>;

  // Every sample of the noise is below this.
  int end() const { return shape_.type == DWELL_F32 ? 1 : shape_.type == DWELL_U16 ? 65536 : 256; }

  Workload& add(const std::string& name, const std::string& pipeline, const Npp& npp = {}) {
    return all_.emplace_back(Workload{{name, shape_, pipeline}, npp, Reach::kAnywhere});
  }

  Workload& add_local(const std::string& name, const std::string& pipeline, const Npp& npp = {}) {
    return all_.emplace_back(Workload{{name, shape_, pipeline}, npp, Reach::kWindow});
  }

  void add_resize(const char* name, int from, int to, const char* method, NppiInterpolationMode mode) {
    add(fmt::format("{}_{}", name, method), fmt::format("resize({0}, {0}, method={1})", to, method), [=](Recipe& r) {
      r.resize(to, mode);
    }).shape = {shape_.type, from, from, shape_.channels};
  }

  // A turn of 9.5 degrees about the centre, enlarged so that every pixel comes from inside the image.
  void add_affine(const char* method, NppiInterpolationMode mode) {
    const Matrix matrix{{{1.2, 0.2, -819}, {-0.2, 1.2, 0}}};
    add(fmt::format("affine_{}", method), fmt::format("affine({}, direction=forward, method={})", matrix, method),
        [=](Recipe& r) { r.affine(matrix, mode); });
  }

  Workload& add_histogram(const std::string& name, int bins) {
    return add(name, fmt::format("histogram(bins={}, range=[0, {}])", bins, end()),
               [bins, end = end()](Recipe& r) { r.histogram(bins, end); });
  }

  Shape shape_;
  std::vector<Workload>& all_;
};

}  // namespace

std::vector<Workload> more_operator_workloads() {
  std::vector<Workload> all;
  const auto on = [&](int32_t type, int32_t channels) { return MoreOperators({type, kSide, kSide, channels}, all); };
  for (const int32_t type : {DWELL_U8, DWELL_U16, DWELL_F32}) {
    for (const int32_t channels : {1, 3}) {
      MoreOperators operators = on(type, channels);
      operators.add_sensor();
      operators.add_moves();
      operators.add_resampling();
      operators.add_filters();
      operators.add_time();
      operators.add_measures();
    }
  }
  on(DWELL_U8, 2).add_yuv();
  on(DWELL_U8, 1).add_labels(4);
  on(DWELL_U8, 1).add_labels(8);
  on(DWELL_U16, 1).add_labels(8);
  on(DWELL_I32, 1).add_objects();
  return all;
}

}  // namespace dwell::bench
