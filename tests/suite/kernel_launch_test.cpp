// Launches by extent and by grid.
#include "suite/feed_fixture.h"
#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using enum Type;

constexpr Source kVisit{"visit", R"(
__global__ void visit(int* visits, int width, int height, int depth) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < width && y < height && z < depth) atomicAdd(&visits[(z * height + y) * width + x], 1);
})"};

constexpr Source kUnguarded{"unguarded", R"(
__global__ void unguarded(int* visits) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  atomicAdd(&visits[y * gridDim.x * blockDim.x + x], 1);
})"};

constexpr Source kTiles{"tiles", R"(
__global__ void __launch_bounds__(128) tiles(int* out, int count) {
  __shared__ int tile[128];
  tile[threadIdx.x] = blockIdx.x * 128 + threadIdx.x;
  __syncthreads();
  if (tile[threadIdx.x] < count) out[tile[threadIdx.x]] = tile[127 - threadIdx.x];
})"};

constexpr Source kThroughShared{"through_shared", R"(
__global__ void through_shared(int* out, int count) {
  extern __shared__ int held[];
  for (int i = threadIdx.x; i < count; i += blockDim.x) held[i] = i;
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x) out[i] = held[count - 1 - i];
})"};

class KernelLaunch : public GpuTest {
 protected:
  // Room for more visits than are due.
  [[nodiscard]] Buffer tally(int64_t count) const { return {context(), Shape{kI32, count + 2000, 1, 1}}; }

  static testing::AssertionResult visited_once(const Buffer& tally, int64_t count) {
    return same_bits(tally.download(), generate(tally.shape(), [&](int64_t x, int64_t, int) { return x < count; }));
  }
};

TEST_F(KernelLaunch, ExtentVisitsEachPositionOnce) {
  std::vector<Sides> extents = {{1, 1, 1},   {1024, 1, 1}, {1025, 1, 1}, {2003, 1, 1}, {1, 1031, 1}, {1, 1, 67},
                                {64, 32, 1}, {37, 41, 1},  {3, 700, 1},  {13, 11, 17}, {16, 8, 32}};
  if (!is_sample()) {
    extents.insert(extents.end(), {{1'000'003, 1, 1},
                                   {1920, 1080, 1},
                                   {1009, 1013, 1},
                                   {3, 600'000, 1},
                                   {1, 600'011, 1},
                                   {2, 3, 70'001},
                                   {101, 103, 107}});
  }
  const Kernel visit(context(), kVisit);
  for (const auto& [width, height, depth] : extents) {
    const Buffer visits = tally(width * height * depth);
    visit.with(visits, width, height, depth).launch(width, height, depth);
    EXPECT_TRUE(visited_once(visits, width * height * depth)) << width << "x" << height << "x" << depth;
  }
}

TEST_F(KernelLaunch, KernelWithoutACountGetsTheExactExtent) {
  std::vector<Sides> extents = {{7, 1, 1}, {1031, 1, 1}, {1500, 1, 1}, {37, 41, 1}, {3, 700, 1}};
  if (!is_sample()) extents.insert(extents.end(), {{100'003, 1, 1}, {1031, 1033, 1}, {3, 600'000, 1}, {1, 70'001, 1}});
  const Kernel unguarded(context(), kUnguarded);
  for (const auto& [width, height, depth] : extents) {
    const Buffer visits = tally(width * height);
    unguarded.with(visits).launch(width, height);
    EXPECT_TRUE(visited_once(visits, width * height)) << width << "x" << height;
  }
}

TEST_F(KernelLaunch, ExtentNeedsAnIndexForEachAxis) {
  const Buffer data(context(), Shape{kF32, 40, 30, 1});
  const Kernel add(context(), kAdd);
  add.with(data, 1, 1200);
  EXPECT_TRUE(refused(add.try_launch(40, 30), DWELL_ERROR_LAUNCH, {"'add'", "40x30x1", "one index"}));
  EXPECT_TRUE(refused(add.try_launch(4, 1, 2), DWELL_ERROR_LAUNCH, {"'add'", "threadIdx.z"}));
  add.launch(1200);
  EXPECT_TRUE(same_bits(data.download(), Image(data.shape(), 1)));
}

TEST_F(KernelLaunch, KernelThatAssumesItsBlockNeedsAGrid) {
  const Buffer out(context(), Shape{kI32, 1280, 1, 1});
  const Kernel tiles(context(), kTiles);
  tiles.with(out, 1280);
  EXPECT_TRUE(refused(tiles.try_launch(1280), DWELL_ERROR_LAUNCH, {"'tiles'", "dwell_kernel_launch_grid"}));
  EXPECT_TRUE(refused(tiles.try_launch_grid({5, 1, 1}, {256, 1, 1}), DWELL_ERROR_LAUNCH,
                      {"'tiles' allows 128", "__launch_bounds__"}));
  EXPECT_EQ(context().counter("launches"), 0);
  check(tiles.try_launch_grid({10, 1, 1}, {128, 1, 1}));
  EXPECT_TRUE(same_bits(out.download(), generate(out.shape(), [](int64_t x, int64_t, int) { return x ^ 127; })));
}

TEST_F(KernelLaunch, GridIsTakenAsGivenUpToTheLimits) {
  std::vector<std::array<Sides, 2>> shapes = {
      {{{2, 3, 4}, {5, 3, 2}}}, {{{2, 1, 1}, {1024, 1, 1}}}, {{{1, 1, 2}, {1, 1024, 1}}}, {{{1, 1, 1}, {4, 4, 64}}}};
  if (!is_sample()) shapes.insert(shapes.end(), {{{{70'000, 1, 1}, {2, 1, 1}}}, {{{1, 65'535, 1}, {1, 2, 1}}}});
  const Kernel visit(context(), kVisit);
  for (const auto& [grid, block] : shapes) {
    const Sides extent = {grid[0] * block[0], grid[1] * block[1], grid[2] * block[2]};
    const int64_t count = extent[0] * extent[1] * extent[2];
    const Buffer visits = tally(count);
    check(visit.with(visits, extent[0], extent[1], extent[2] + 1).try_launch_grid(grid, block));
    EXPECT_TRUE(visited_once(visits, count)) << testing::PrintToString(extent);
  }
}

TEST_F(KernelLaunch, ShapesThatTheDeviceCannotTakeAreRefusedAndRunNothing) {
  const Buffer visits = tally(1);
  const Kernel visit(context(), kVisit);
  visit.with(visits, 1, 1, 1);
  const auto no_launch = [](dwell_status status, std::initializer_list<std::string_view> words) {
    return refused(status, DWELL_ERROR_LAUNCH, words);
  };
  constexpr Sides kOne{1, 1, 1};
  constexpr int64_t kWrapsToOne = (int64_t{1} << 32) + 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    for (const int64_t side : {int64_t{0}, int64_t{-1}, INT64_MIN, INT64_MAX}) {
      Sides sides = kOne;
      sides.at(axis) = side;
      const std::string shown = std::to_string(side);
      EXPECT_TRUE(no_launch(visit.try_launch(sides[0], sides[1], sides[2]), {"extent", shown}));
      EXPECT_TRUE(no_launch(visit.try_launch_grid(sides, kOne), {"grid", shown}));
      EXPECT_TRUE(no_launch(visit.try_launch_grid(kOne, sides), {"block", shown}));
    }
  }
  EXPECT_TRUE(no_launch(visit.try_launch(1, int64_t{1} << 40), {"too large"}));
  EXPECT_TRUE(no_launch(visit.try_launch_grid({256, 1, 1}, {1025, 1, 1}), {"1025x1x1", "1024", "swapped"}));
  EXPECT_TRUE(no_launch(visit.try_launch_grid({16, 16, 1}, {40, 30, 1}), {"1200 threads", "swapped"}));
  EXPECT_TRUE(no_launch(visit.try_launch_grid(kOne, {1, 1, 65}), {"1x1x65", "64"}));
  EXPECT_TRUE(no_launch(visit.try_launch_grid(kOne, {kWrapsToOne, 1, 1}), {"block"}));
  EXPECT_TRUE(no_launch(visit.try_launch_grid({kWrapsToOne, 1, 1}, kOne), {"grid", "2147483647"}));
  EXPECT_TRUE(no_launch(visit.try_launch_grid({1, 65'536, 1}, kOne), {"1x65536x1", "65535"}));
  EXPECT_TRUE(no_launch(visit.try_launch_grid({1, 1, 65'536}, kOne), {"1x1x65536", "65535"}));
  for (const int64_t shared_bytes : {int64_t{-1}, int64_t{1} << 20, kWrapsToOne}) {
    EXPECT_TRUE(no_launch(visit.try_launch_grid(kOne, kOne, shared_bytes), {"shared_bytes", "'visit'"}));
  }
  EXPECT_EQ(context().counter("launches"), 0);
  visit.launch(1);
  EXPECT_TRUE(visited_once(visits, 1));
}

// The most shared memory that the kernel's refusal offers.
int64_t shared_limit(const Kernel& kernel) {
  constexpr std::string_view kLead = "from 0 to ";
  EXPECT_TRUE(refused(kernel.try_launch_grid({1, 1, 1}, {1, 1, 1}, 1 << 20), DWELL_ERROR_LAUNCH, {kLead}));
  const std::string message = last_error();
  return std::stoll(message.substr(message.find(kLead) + kLead.size()));
}

TEST_F(KernelLaunch, DynamicSharedMemoryGoesPast48KilobytesToTheDevicesLimit) {
  const Kernel kernel(context(), kThroughShared);
  const int64_t limit = shared_limit(kernel.with(nullptr, 0));
  EXPECT_GE(limit, 64 * 1024);
  for (const int64_t bytes : {int64_t{400}, int64_t{48 * 1024 + 4}, limit, int64_t{400}}) {
    const int64_t count = bytes / 4;
    const Buffer out(context(), Shape{kI32, count, 1, 1});
    check(kernel.with(out, count).try_launch_grid({1, 1, 1}, {64, 1, 1}, bytes));
    const Image falling = generate(out.shape(), [&](int64_t x, int64_t, int) { return count - 1 - x; });
    EXPECT_TRUE(same_bits(out.download(), falling)) << bytes;
  }
  EXPECT_TRUE(refused(kernel.try_launch_grid({1, 1, 1}, {64, 1, 1}, limit + 1), DWELL_ERROR_LAUNCH, {"shared_bytes"}));
}

TEST_F(KernelLaunch, StaticSharedMemoryCountsAgainstTheLimit) {
  const Buffer out(context(), Shape{kI32, 128, 1, 1});
  const Kernel tiles(context(), kTiles);
  const int64_t limit = shared_limit(tiles.with(out, 128));
  EXPECT_LE(limit, shared_limit(Kernel(context(), kThroughShared).with(nullptr, 0)) - 512);
  check(tiles.try_launch_grid({1, 1, 1}, {128, 1, 1}, limit));
  EXPECT_EQ(out.download().at(0, 0, 0), 127);
}

TEST_F(KernelLaunch, SteadyLoopAllocatesAndCompilesNothing) {
  const Image image = noise({kU8, 37, 11, 1}, 1);
  const auto pass = [&](int amount) {
    const Buffer data(context(), image);
    Kernel(context(), kRoll).with(data, data, 37, 11, amount).launch(37, 11);
    EXPECT_TRUE(same_bits(data.download(), rolled(image, amount)));
  };
  pass(0);
  const auto before = footprint(context());
  for (int i = 1; i < (is_sample() ? 4 : 100); ++i) pass(i);
  EXPECT_EQ(footprint(context()), before);
}

}  // namespace
}  // namespace dwell::test
