// Users' kernels on volumes, batches and planes, and on views of them.
#include <numeric>

#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using testing::ElementsAre;
using Numbers = std::vector<int64_t>;

constexpr Source kMirrorDepth{"mirror", R"(
__global__ void mirror(const int* in, int* out, long long along_z, int along_y, int along_x, int depth) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  const int i = y * along_y + x * along_x;
  out[z * along_z + i] = 1000 + in[(depth - 1 - z) * along_z + i];
})"};

// With `racy`, one column takes from the slice before, which another thread writes.
constexpr Source kCarryDown{"carry", R"(
__global__ void carry(int* data, int along_z, int along_y, int along_x, bool racy) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  const int i = z * along_z + y * along_y + x * along_x;
  data[i] = 1000 + data[racy && x == 2 && y == 1 && z > 0 ? i - along_z : i];
})"};

constexpr Source kElements{"elements", R"(
struct Pixel { unsigned char r, g, b, a; };
__global__ void elements(unsigned char*, uchar4*, unsigned*, Pixel*, void*, long long, long long) {})"};

// Each channel takes the next one of the mirrored pixel, plus a one-channel image. The first row is left unwritten.
constexpr Source kTurnChannels{"turn", R"(
__global__ void turn(const int2* in, int2* out, int width, int height, const int* offset) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y < 1 || y >= height) return;
  const int2 pixel = in[y * width + width - 1 - x];
  out[y * width + x] = make_int2(pixel.y + offset[y * width + x], pixel.x);
})"};

// A buffer of i32 whose samples count up from `first`, or a view of one. Other types are left as zeros.
class Counted : public Handle {
 public:
  Counted(const Context& context, const std::string& axes, const Numbers& extents, int32_t type = DWELL_I32,
          int first = 0) {
    check(dwell_buffer_create_array(context.id(), type, axes.c_str(), extents.data(), rank_of(axes), out()));
    if (type != DWELL_I32) return;
    std::vector<int> samples(count());
    std::iota(samples.begin(), samples.end(), first);
    check(dwell_upload(id(), DWELL_I32, samples.data(), 4 * count(), 0));
  }

  Counted(const Counted& parent, const std::string& axes, const Numbers& starts, const Numbers& extents) {
    check(dwell_buffer_view_array(parent.id(), axes.c_str(), starts.data(), extents.data(), rank_of(axes), out()));
  }

  [[nodiscard]] std::vector<int> samples() const {
    std::vector<int> all(count());
    check(dwell_download(id(), DWELL_I32, all.data(), 4 * count(), 0));
    return all;
  }

  [[nodiscard]] dwell_status give(const Kernel& kernel, int32_t index, const std::string& axes = "",
                                  const Numbers& places = {}, int32_t unit = DWELL_STRIDE_ELEMENTS) const {
    if (axes.empty()) return dwell_kernel_set_buffer(kernel.id(), index, id());
    return dwell_kernel_set_strided_array(kernel.id(), index, id(), axes.c_str(), places.data(),
                                          static_cast<int32_t>(places.size()), unit);
  }

 private:
  static int32_t rank_of(const std::string& axes) { return static_cast<int32_t>(axes.size()); }

  [[nodiscard]] int64_t count() const {
    Numbers extents(DWELL_MAX_AXES, 1);
    check(dwell_buffer_shape_array(id(), nullptr, nullptr, 0, extents.data(), nullptr, DWELL_MAX_AXES));
    return std::accumulate(extents.begin(), extents.end(), int64_t{1}, std::multiplies());
  }
};

class KernelArrays : public GpuTest {};

TEST_F(KernelArrays, PackedArrayOfAnyOrderIsAPointer) {
  const Kernel mirror(context(), kMirrorDepth);
  for (const char* axes : {"zyx", "cyx", "xtc", "yxz"}) {
    const Counted in(context(), axes, {2, 1, 3});
    const Counted out(context(), axes, {2, 1, 3});
    mirror.with(nullptr, nullptr, 3, 3, 1, 2);
    check(in.give(mirror, 0));
    check(out.give(mirror, 1));
    mirror.launch(3, 1, 2);
    EXPECT_THAT(out.samples(), ElementsAre(1003, 1004, 1005, 1000, 1001, 1002)) << axes;
  }
}

TEST_F(KernelArrays, EachNamedAxisGetsItsStrideAndAnInputInPlaceIsReadFromACopy) {
  const Kernel mirror(context(), kMirrorDepth);
  mirror.set(5, 3);
  for (const auto& [axes, extents, strides] : {std::tuple<const char*, Numbers, Numbers>{"zyx", {5, 4, 6}, {24, 6, 1}},
                                               {"xzy", {6, 5, 4}, {4, 1, 20}},
                                               {"yxzc", {4, 6, 5, 1}, {1, 30, 5}}}) {
    const Counted whole(context(), axes, extents);
    std::vector<int> expected = whole.samples();
    const auto at = [&strides = strides](int z, int y, int x) {
      return z * strides[0] + y * strides[1] + x * strides[2];
    };
    for (int z = 1; z < 4; ++z) {
      for (int y = 2; y < 4; ++y) {
        for (int x = 1; x < 5; ++x) expected[at(z, y, x)] = static_cast<int>(1000 + at(4 - z, y, x));
      }
    }
    const Counted part(whole, "zyx", {1, 2, 1}, {3, 2, 4});
    check(part.give(mirror, 0, "zyx", {2, 3, 4}));
    check(part.give(mirror, 1, "xzy", {4, 2, 3}));
    mirror.launch(4, 2, 3);
    EXPECT_EQ(whole.samples(), expected) << axes;
  }
}

TEST_F(KernelArrays, AxesWithoutAStrideMustBePacked) {
  const Kernel kernel(context(), kElements);
  const Counted volume(context(), "zyxc", {3, 4, 5, 2}, DWELL_U8);
  struct Case {
    const char* cut;    // the view has two places along this axis, or one along c
    const char* given;  // strides
    const char* needs;  // or null
  };
  for (const auto& [cut, given, needs] : std::initializer_list<Case>{{"z", "", nullptr},
                                                                     {"y", "", "along z"},
                                                                     {"y", "y", "along z"},
                                                                     {"y", "z", nullptr},
                                                                     {"x", "z", "along y"},
                                                                     {"x", "y", nullptr},
                                                                     {"x", "ty", nullptr},
                                                                     {"c", "zy", "along x"},
                                                                     {"c", "x", nullptr}}) {
    SCOPED_TRACE(std::string(cut) + " with " + given);
    const Counted view(volume, cut, {1}, {*cut == 'c' ? 1 : 2});
    Numbers places{5, 6};
    places.resize(std::string_view(given).size());
    if (needs == nullptr) {
      EXPECT_EQ(view.give(kernel, 0, given, places), DWELL_OK) << last_error();
    } else {
      EXPECT_TRUE(
          refused(view.give(kernel, 0, given, places), DWELL_ERROR_ARGUMENT, {needs, "dwell_kernel_set_strided"}));
    }
  }
  const Counted rows(volume, "y", {1}, {2});
  EXPECT_TRUE(refused(dwell_kernel_set_strided(kernel.id(), 0, rows.id(), 5, DWELL_STRIDE_BYTES), DWELL_ERROR_ARGUMENT,
                      {"zyxc 3x2x5x2 u8", "40 bytes along z", "for 20"}));

  // The kernel goes by the order of the axes, so memory that is packed in another is not.
  uint64_t address = 0;
  check(dwell_buffer_address(volume.id(), &address, nullptr));
  Handle columns;
  check(dwell_buffer_wrap_array(context().id(), address, DWELL_U8, "yx", Numbers{4, 5}.data(), Numbers{1, 4}.data(), 2,
                                columns.out()));
  EXPECT_TRUE(refused(dwell_kernel_set_buffer(kernel.id(), 0, columns.id()), DWELL_ERROR_ARGUMENT, {"along x"}));
}

TEST_F(KernelArrays, WrongAxesOrIndicesChangeNothing) {
  const Kernel mirror(context(), kMirrorDepth);
  const Counted data(context(), "zyx", {2, 1, 2});
  const Counted other(context(), "zyx", {2, 2, 3});
  mirror.set(5, 2);
  for (const int32_t index : {0, 1}) check(data.give(mirror, index, "zyx", {2, 3, 4}));
  EXPECT_TRUE(refused(other.give(mirror, 1, "zw", {2, 3}), DWELL_ERROR_SHAPE, {"'zw'"}));
  EXPECT_TRUE(refused(other.give(mirror, 1, "zz", {2, 3}), DWELL_ERROR_SHAPE, {"only once"}));
  EXPECT_TRUE(refused(other.give(mirror, 1, "zy", {2}), DWELL_ERROR_SHAPE, {"rank is 1"}));
  EXPECT_TRUE(refused(other.give(mirror, 1, "zy", {2, 2}), DWELL_ERROR_ARGUMENT, {"2 twice"}));
  EXPECT_TRUE(refused(other.give(mirror, 1, "zy", {2, 6}), DWELL_ERROR_ARGUMENT, {"is 6"}));
  EXPECT_TRUE(refused(other.give(mirror, 1, "zy", {2, 0}), DWELL_ERROR_TYPE, {"argument 0"}));
  EXPECT_TRUE(refused(other.give(mirror, 1, "zy", {2, 3}, 0), DWELL_ERROR_ARGUMENT, {"stride_unit"}));
  EXPECT_TRUE(refused(dwell_kernel_set_strided_array(mirror.id(), 1, other.id(), "z", nullptr, 1, DWELL_STRIDE_BYTES),
                      DWELL_ERROR_ARGUMENT, {"stride_indices is null"}));
  mirror.launch(2, 1, 2);
  EXPECT_THAT(data.samples(), ElementsAre(1002, 1003, 1000, 1001));

  check(other.give(mirror, 1, "zyx", {2, 3, 4}));
  EXPECT_TRUE(refused(mirror.try_launch(2, 1, 2), DWELL_ERROR_ARGUMENT, {"argument 0", "equal strides"}));
}

TEST_F(KernelArrays, AnElementOfSeveralSamplesNeedsThemSideBySide) {
  const Kernel kernel(context(), kElements);
  EXPECT_EQ(kernel.info("parameters"),
            "unsigned char*\nuchar4*\nunsigned int*\nstruct[4 bytes]*\nvoid*\nlong long\nlong long");
  const auto takers = [&](const Counted& buffer, const std::string& axes = "", const Numbers& places = {}) {
    std::string found;
    for (int32_t index = 0; index < 5; ++index) {
      const dwell_status status = buffer.give(kernel, index, axes, places, DWELL_STRIDE_BYTES);
      EXPECT_TRUE(status == DWELL_OK || status == DWELL_ERROR_TYPE) << last_error();
      if (status == DWELL_OK) found += "bvisn"[index];  // byte, vector, integer, struct, no type
    }
    return found;
  };
  const auto packed = [&](const std::string& axes, const Numbers& extents) {
    return takers(Counted(context(), axes, extents, DWELL_U8));
  };
  EXPECT_EQ(packed("tzyxc", {2, 3, 5, 7, 4}), "bvisn");
  EXPECT_EQ(packed("xyc", {3, 5, 4}), "bvisn");
  EXPECT_EQ(packed("zyx", {3, 5, 8}), "bvsn");
  EXPECT_EQ(packed("cyx", {1, 5, 8}), "bvsn");
  EXPECT_EQ(packed("xz", {3, 8}), "bvsn");
  EXPECT_EQ(packed("xz", {8, 3}), "bn");
  EXPECT_EQ(packed("ycx", {5, 4, 8}), "bn");
  EXPECT_EQ(packed("cyx", {4, 5, 1}), "bn");
  EXPECT_EQ(packed("xc", {4, 8}), "bn");

  const Counted planes(context(), "cyx", {4, 4, 8}, DWELL_U8);
  EXPECT_EQ(takers(planes), "bn");
  EXPECT_TRUE(refused(planes.give(kernel, 1), DWELL_ERROR_TYPE, {"uchar4*", "cyx 4x4x8 u8", "side by side"}));
  EXPECT_EQ(takers(Counted(planes, "c", {2}, {1})), "bvsn");

  const Counted pixels(context(), "yxc", {4, 8, 8}, DWELL_U8);
  EXPECT_EQ(takers(Counted(pixels, "c", {4}, {4}), "x", {5}), "bvisn");
  EXPECT_EQ(takers(Counted(pixels, "c", {4}, {1}), "x", {5}), "bn");
}

TEST_F(KernelArrays, PlanesOfF16GoToAPointerToHalves) {
  const Kernel kernel(context(), {"halves", "struct Half { unsigned short bits; }; __global__ void halves(Half*) {}"});
  EXPECT_EQ(Counted(context(), "tcyx", {2, 3, 4, 5}, DWELL_F16).give(kernel, 0), DWELL_OK) << last_error();
  EXPECT_TRUE(refused(Counted(context(), "cx", {2, 4}, DWELL_U8).give(kernel, 0), DWELL_ERROR_TYPE, {"side by side"}));
}

TEST_F(KernelArrays, EveryStrideMustBeAligned) {
  const Kernel kernel(context(), kElements);
  const Counted slices(context(), "zx", {2, 18}, DWELL_U8);
  EXPECT_TRUE(refused(Counted(slices, "x", {0}, {16}).give(kernel, 1, "z", {5}, DWELL_STRIDE_BYTES),
                      DWELL_ERROR_ARGUMENT, {"aligned to 4"}));
  const Counted pixels(context(), "xc", {3, 6}, DWELL_U8);
  EXPECT_TRUE(refused(Counted(pixels, "c", {0}, {4}).give(kernel, 2, "x", {5}, DWELL_STRIDE_BYTES),
                      DWELL_ERROR_ARGUMENT, {"aligned to 4"}));
}

TEST_F(KernelArrays, TwoViewsThatAreWrittenMayInterleaveButNotOverlap) {
  const Kernel kernel(context(), {"both", R"(
__global__ void both(int* a, int* b, int step) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * step;
  a[i] = -1;
  b[i] = -2;
})"});
  const Counted pixels(context(), "txc", {2, 1, 3});
  const Counted first(pixels, "c", {0}, {1});
  check(first.give(kernel, 0, "x", {2}));
  check(Counted(pixels, "c", {2}, {1}).give(kernel, 1, "x", {2}));
  kernel.launch(2);
  EXPECT_THAT(pixels.samples(), ElementsAre(-1, 1, -2, -1, 4, -2));
  check(Counted(first, "t", {1}, {1}).give(kernel, 1, "x", {2}));
  EXPECT_TRUE(refused(kernel.try_launch(1), DWELL_ERROR_ARGUMENT, {"overlap"}));
}

TEST_F(KernelArrays, DebugModeFindsRacesAndOverrunsAndLeavesOneLaunchsResult) {
  const Context debug(device(), {{"DWELL_DEBUG", "1"}});
  const Kernel carry(debug, kCarryDown);
  for (const char* axes : {"zyx", "xzy", "yxz"}) {
    SCOPED_TRACE(axes);
    const Counted whole(debug, axes, {5, 5, 5});
    check(dwell_set_label(whole.id(), "stack"));
    const Counted part(whole, "zyx", {1, 2, 1}, {3, 2, 4});
    std::vector<int> expected = whole.samples();
    for (const int sample : part.samples()) expected[sample] += 1000;
    check(part.give(carry, 0, "zyx", {1, 2, 3}));
    carry.set(4, 0);
    carry.launch(4, 2, 3);
    EXPECT_EQ(whole.samples(), expected);
    carry.set(4, 1);
    EXPECT_TRUE(refused(carry.try_launch(4, 2, 3), DWELL_ERROR_RACE, {"'stack'", "first at x = 2, y = 1, z = 1;"}));
  }
  const Counted planes(debug, "cyx", {2, 3, 4});
  check(planes.give(carry, 0, "cyx", {1, 2, 3}));
  EXPECT_TRUE(refused(carry.try_launch(4, 3, 2), DWELL_ERROR_RACE, {"x = 2, y = 1, c = 1;"}));
  carry.set(4, 0);
  EXPECT_TRUE(refused(carry.try_launch(4, 3, 3), DWELL_ERROR_OVERRUN, {"'carry'", "bytes past the end", "cyx 2x3x4"}));
}

// Two frames of three slices, each 4x2, with two channels.
Numbers stack_extents(const std::string& axes) {
  Numbers extents;
  for (const char axis : axes) extents.push_back(axis == 'z' ? 3 : axis == 'x' ? 4 : 2);
  return extents;
}

// What kTurnChannels makes of such a stack, counted in the order tzyxc, with an offset for each z that counts from
// 1000.
std::vector<int> turned_stack(bool keeps_input) {
  std::vector<int> samples;
  for (int pixel = 0; pixel < 48; ++pixel) {
    const int from = 2 * (pixel ^ 3);
    if (pixel / 4 % 2 == 1) {
      samples.insert(samples.end(), {from + 1 + 1000 + pixel % 24, from});
    } else {
      samples.insert(samples.end(), {keeps_input ? 2 * pixel : 0, keeps_input ? 2 * pixel + 1 : 0});
    }
  }
  return samples;
}

TEST_F(KernelArrays, AStageRunsOnEachSliceWhateverTheOrder) {
  const Context debug(device(), {{"DWELL_DEBUG", "1"}});
  for (const Context* owner : {&context(), &debug}) {
    const Counted source(*owner, "tzyxc", stack_extents("tzyxc"));
    const Counted offsets(*owner, "zyx", stack_extents("zyx"), DWELL_I32, 1000);
    for (const bool keeps : {false, true}) {
      const Pipeline pipeline = with_kernels(
          *owner, keeps ? "kernel(turn, [@offset], fill=input)" : "kernel(turn, [@offset])", {kTurnChannels});
      for (const std::string axes : {"tzyxc", "ztyxc", "tzcyx", "ytzxc", "xcyzt"}) {
        for (const std::string cut : {"", "t", "z", "y", "x", "c"}) {
          SCOPED_TRACE(axes + ", as a part along '" + cut + "'");
          const auto room = [&](const std::string& order) {
            Numbers extents = stack_extents(order);
            if (!cut.empty() && order.find(cut) != std::string::npos) extents[order.find(cut)] += 1;
            return Counted(Counted(*owner, order, extents), order, Numbers(order.size()), stack_extents(order));
          };
          const Counted src = room(axes);
          const Counted dst = room(axes);
          const Counted offset = room(axes[0] == 't' ? "zyx" : "yzx");
          check(dwell_copy(source.id(), src.id()));
          check(dwell_copy(offsets.id(), offset.id()));
          check(dwell_pipeline_bind(pipeline.id(), "offset", offset.id()));
          for (const Counted* target : {&dst, &src}) {
            check(dwell_run(pipeline.id(), src.id(), target->id()));
            const Counted result(*owner, "tzyxc", stack_extents("tzyxc"));
            check(dwell_copy(target->id(), result.id()));
            EXPECT_EQ(result.samples(), turned_stack(keeps));
          }
        }
      }
    }
  }
}

TEST_F(KernelArrays, AStageTakesAHostsBatchAndRefusesMoreChannelsThanAPixelHas) {
  const Pipeline pipeline = with_kernels(context(), "repeat(2) { kernel(roll, [10]) }", {kRoll});
  const Numbers extents{2, 3};
  std::vector<uint8_t> signals{1, 2, 3, 4, 5, 6};
  check(dwell_process_array(pipeline.id(), DWELL_U8, "tx", extents.data(), nullptr, 2, signals.data(), 6, DWELL_U8,
                            "tx", extents.data(), nullptr, 2, signals.data(), 6));
  EXPECT_THAT(signals, ElementsAre(23, 21, 22, 26, 24, 25));
  const Counted dyes(context(), "cyx", {5, 2, 2}, DWELL_U8);
  EXPECT_TRUE(refused(dwell_run(pipeline.id(), dyes.id(), dyes.id()), DWELL_ERROR_PIPELINE, {"at most 4 channels"}));
}

}  // namespace
}  // namespace dwell::test
