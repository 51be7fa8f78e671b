// Arguments are checked against the kernel's signature, and reach it as they were given.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <future>

#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::ElementsAre;

constexpr Source kPointers{"pointers", R"(
struct Triple { float a, b, c; };
struct Half { unsigned short bits; };  // as __half is
__global__ void pointers(unsigned char*, char*, bool*, unsigned short*, short*, int*, unsigned*,
                         const float* __restrict__, double* const, uchar4*, const float2*, uchar3*, Triple*, void*,
                         unsigned long long*, float**, signed char*, long long*, Half*) {})"};

// Writes each argument to `out`; the 64-bit ones in halves, which a double holds exactly.
constexpr Source kEcho{"echo", R"(
enum class Mode : short { kOff, kOn };
struct Gain { char on; double factor; };
__global__ void echo(double* out, bool a, signed char b, unsigned char c, short d, unsigned short e, const int f,
                     unsigned g, Mode h, float i, double j, long long k, size_t l, Gain m, float4 n, const float* o) {
  const double all[] = {0.0, 1.0 * a, 1.0 * b, 1.0 * c, 1.0 * d, 1.0 * e, 1.0 * f, 1.0 * g, 1.0 * (short)h, i, j,
                        1.0 * (k >> 32), 1.0 * (l >> 32), m.on * m.factor, n.x + 10 * n.w, o ? *o : -1,
                        1.0 * (unsigned)k, 1.0 * (unsigned)l};
  for (int at = 0; at < 18; ++at) out[at] = all[at];
})"};

// The test chooses what a step of the stride is, so that one kernel serves for bytes and for elements.
constexpr Source kPaint{"paint", R"(
__global__ void paint(float2* data, short stride, int bytes_per_step, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) ((float2*)((char*)data + y * stride * bytes_per_step))[x] = make_float2(x, y);
})"};

constexpr Source kReverse{"reverse", R"(
__constant__ float offsets[2];
__device__ int extra;
__global__ void reverse(const float* in, float* out, float* spare, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[count - 1 - i] + offsets[i % 2] + extra;
})"};

Image reversed(Image image) {
  std::ranges::reverse(image.samples());
  return image;
}

class KernelPointers : public GpuTest {};

TEST_F(KernelPointers, SignatureNamesEachKind) {
  EXPECT_EQ(
      Kernel(context(), kPointers).info("signature"),
      "pointers(unsigned char*, char*, bool*, unsigned short*, short*, int*, unsigned int*, const float*, double*, "
      "uchar4*, const float2*, uchar3*, struct[12 bytes]*, void*, unsigned long long*, void**, "
      "signed char*, long long*, struct[2 bytes]*)");
}

TEST_F(KernelPointers, TakeTheBuffersOfTheTableAndNoOthers) {
  // By argument, and for rows of 12 pixels. A type on its own stands for any number of channels.
  const std::vector<std::vector<std::string>> takes = {
      {"u8"},
      {"u8", "i8"},
      {"u8"},
      {"u16", "u8x2", "i8x2"},
      {"i16", "u8x2", "i8x2"},
      {"i32", "u8x4", "i8x4", "u16x2", "i16x2"},
      {"u32", "u8x4", "i8x4", "u16x2", "i16x2"},
      {"f32"},
      {"f64"},
      {"u8x4", "u8x1"},
      {"f32x2", "f32x1"},
      {"u8x3", "u8x1"},
      {"u8", "i8", "u16x1", "u16x2", "u16x3", "i16x1", "i16x2", "i16x3", "f16x1", "f16x2", "f16x3", "i32x1", "i32x3",
       "u32x1", "u32x3", "f32x1", "f32x3"},
      {"u8", "u16", "i16", "i32", "u32", "f32", "f64", "i8", "f16", "i64"},
      {"u16x4", "i16x4", "i32x2", "u32x2"},
      {},
      {"i8"},
      {"i64", "u16x4", "i16x4", "i32x2", "u32x2"},
      {"f16", "u8x1", "u8x2", "i8x1", "i8x2", "u16x1", "i16x1"}};
  const Kernel kernel(context(), kPointers);
  for (const Type type : reference::kTypes) {
    for (int channels = 1; channels <= 4; ++channels) {
      const Buffer buffer(context(), Shape{type, 12, 2, channels});
      const std::string name = info(type).name;
      const std::string format = name + "x" + std::to_string(channels);
      for (int32_t index = 0; index < std::ssize(takes); ++index) {
        const std::string argument = "argument " + std::to_string(index) + " ";
        SCOPED_TRACE(argument + "with " + format);
        if (std::ranges::count(takes[index], name) + std::ranges::count(takes[index], format) > 0) {
          EXPECT_EQ(kernel.try_set(index, buffer), DWELL_OK) << last_error();
        } else {
          EXPECT_TRUE(refused(kernel.try_set(index, buffer), DWELL_ERROR_TYPE, {argument, "pointers(", name}));
        }
      }
    }
  }
}

TEST_F(KernelPointers, RowsMustHoldWholeVectorsAndStructs) {
  const Kernel kernel(context(), kPointers);
  EXPECT_TRUE(refused(kernel.try_set(9, Buffer(context(), Shape{kU8, 6, 2, 1})), DWELL_ERROR_TYPE, {"is uchar4*"}));
  EXPECT_TRUE(refused(kernel.try_set(12, Buffer(context(), Shape{kF32, 4, 3, 1})), DWELL_ERROR_TYPE, {"is struct"}));
  EXPECT_EQ(kernel.try_set(9, Buffer(context(), Shape{kU8, 5, 2, 4})), DWELL_OK);
}

TEST_F(KernelPointers, MustBeAligned) {
  const Kernel kernel(context(), kPointers);
  const Buffer row(context(), Shape{kU8, 64, 1, 1});
  EXPECT_EQ(kernel.try_set(9, row.view(4, 0, 8, 1)), DWELL_OK);
  EXPECT_EQ(kernel.try_set(11, row.view(1, 0, 9, 1)), DWELL_OK);
  EXPECT_TRUE(refused(kernel.try_set(9, row.view(2, 0, 8, 1)), DWELL_ERROR_ARGUMENT, {"aligned to 4"}));
  EXPECT_TRUE(refused(kernel.try_set(12, row.view(1, 0, 12, 1)), DWELL_ERROR_ARGUMENT, {"aligned to 4"}));
  const Buffer odd_rows(context(), Shape{kF32, 5, 3, 1});
  EXPECT_TRUE(refused(dwell_kernel_set_strided(Kernel(context(), kPaint).id(), 0, odd_rows.view(0, 0, 4, 3).id(), 1,
                                               DWELL_STRIDE_BYTES),
                      DWELL_ERROR_ARGUMENT, {"aligned to 8", "stride"}));
}

TEST_F(KernelPointers, StridedViewGetsItsStrideInBytesOrElements) {
  const Image around = noise({kF32, 41, 13, 2}, 1);
  const Image painted = generate({kF32, 29, 7, 2}, [](int64_t x, int64_t y, int c) { return c == 0 ? x : y; });
  for (const auto& [unit, bytes_per_step] : {std::pair(DWELL_STRIDE_BYTES, 1), {DWELL_STRIDE_ELEMENTS, 8}}) {
    const Buffer parent(context(), around);
    const Kernel paint(context(), kPaint);
    paint.with(nullptr, 0, bytes_per_step, 29, 7);
    check(dwell_kernel_set_strided(paint.id(), 0, parent.view(3, 2, 29, 7).id(), 1, unit));
    paint.launch(29, 7);
    EXPECT_TRUE(same_bits(parent.download(), pasted(around, painted, 3, 2)));
  }
}

TEST_F(KernelPointers, RefusedViewOrStrideChangesNothing) {
  const Buffer target(context(), Shape{kF32, 2, 2, 2});
  const Buffer wide(context(), Shape{kF32, 5000, 3, 2});
  const Buffer view = wide.view(0, 0, 2, 2);
  const Kernel paint(context(), kPaint);
  paint.with(target, 2, 8, 2, 2);
  const auto strided = [&](int32_t stride_index, int32_t unit) {
    return dwell_kernel_set_strided(paint.id(), 0, view.id(), stride_index, unit);
  };
  EXPECT_TRUE(refused(paint.try_set(0, view), DWELL_ERROR_ARGUMENT, {"stride of 40000", "dwell_kernel_set_strided"}));
  EXPECT_TRUE(refused(strided(1, DWELL_STRIDE_BYTES), DWELL_ERROR_ARGUMENT, {"argument 1", "40000"}));
  EXPECT_TRUE(refused(strided(0, DWELL_STRIDE_BYTES), DWELL_ERROR_TYPE, {"argument 0", "stride"}));
  EXPECT_TRUE(refused(strided(5, DWELL_STRIDE_BYTES), DWELL_ERROR_ARGUMENT, {"stride_index is 5"}));
  EXPECT_TRUE(refused(strided(1, 0), DWELL_ERROR_ARGUMENT, {"stride_unit is 0"}));
  paint.launch(2, 2);
  EXPECT_THAT(target.download().samples(), ElementsAre(0, 0, 1, 0, 0, 1, 1, 1));
  EXPECT_TRUE(same_bits(wide.download(), Image(wide.shape())));

  // Whole rows, and a part of one row, are packed.
  EXPECT_EQ(paint.try_set(0, wide.view(0, 1, 5000, 2)), DWELL_OK);
  EXPECT_EQ(paint.try_set(0, wide.view(7, 1, 20, 1)), DWELL_OK);
}

TEST_F(KernelPointers, ConstInputThatOverlapsTheOutputIsReadFromACopy) {
  const int64_t count = is_sample() ? 700 : 700'001;
  const Image numbers = whole_numbers(count + 5);
  const Image part({kF32, count, 1, 1}, {numbers.samples().begin(), numbers.samples().end() - 5});
  for (const int64_t shift : {0, 5}) {
    const Buffer data(context(), numbers);
    const Kernel reverse(context(), kReverse);
    reverse.with(data.view(0, 0, count, 1), data.view(shift, 0, count, 1), nullptr, count).launch(count);
    EXPECT_TRUE(same_bits(data.download(), pasted(numbers, reversed(part), shift, 0)));
  }
}

TEST_F(KernelPointers, TwoThatAreNotConstMustNotOverlap) {
  const Image numbers = whole_numbers(8);
  const Buffer data(context(), Shape{kF32, 16, 1, 1});
  const Kernel reverse(context(), kReverse);
  reverse.with(Buffer(context(), numbers), data.view(0, 0, 8, 1), data.view(7, 0, 8, 1), 8);
  EXPECT_TRUE(refused(reverse.try_launch(8), DWELL_ERROR_ARGUMENT, {"arguments 1 and 2", "overlap", "const"}));
  EXPECT_TRUE(refused(reverse.try_launch_grid({1, 1, 1}, {8, 1, 1}), DWELL_ERROR_ARGUMENT, {"overlap"}));
  EXPECT_TRUE(same_bits(data.download(), Image(data.shape())));
  reverse.set(2, data.view(8, 0, 8, 1));
  reverse.launch(8);
  EXPECT_TRUE(same_bits(data.view(0, 0, 8, 1).download(), reversed(numbers)));
}

TEST_F(KernelPointers, KeepAReleasedBufferAlive) {
  const Image numbers = whole_numbers(300);
  const Buffer out(context(), numbers.shape());
  const int64_t in_use = context().counter("bytes_in_use");
  Kernel reverse(context(), kReverse);
  reverse.with(Buffer(context(), numbers), out, nullptr, 300);
  Buffer(context(), whole_numbers(300, 2)).release();  // would take the memory if it were free
  reverse.launch(300);
  EXPECT_GT(context().counter("bytes_in_use"), in_use);
  reverse.release();
  EXPECT_EQ(context().counter("bytes_in_use"), in_use);
  EXPECT_TRUE(same_bits(out.download(), reversed(numbers)));
}

TEST_F(KernelPointers, NewBufferReadsAsZerosInAKernel) {
  Buffer(context(), whole_numbers(300)).release();  // leaves the pool's block dirty
  const Buffer data(context(), Shape{kF32, 300, 1, 1});
  Kernel(context(), kAdd).with(data, 2, 300).launch(300);
  EXPECT_TRUE(same_bits(data.download(), Image(data.shape(), 2)));
}

class KernelValues : public GpuTest {
 protected:
  enum Index { kFloat = 9, kDouble, kLong, kSize, kStruct, kVector, kOptional, kLongLow, kSizeLow, kCount };

  struct Gain {
    char on;
    double factor;
  };

  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped()) return;
    out_.emplace(context(), Shape{kF64, kCount, 1, 1});
    echo_.emplace(context(), kEcho);
    echo_->with(*out_, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    check(set_bytes(kStruct, Gain{2, 0.25}));
    check(set_bytes(kVector, std::array<float, 4>{1, 2, 3, 4}));
    echo_->set(kOptional, nullptr);
  }

  template <class Value>
  [[nodiscard]] dwell_status set_bytes(int32_t index, const Value& value) const {
    return dwell_kernel_set_bytes(echo_->id(), index, &value, sizeof value);
  }

  [[nodiscard]] std::vector<double> echoed() const {
    echo_->launch(1);
    return out_->download().samples();
  }

  template <class Value>
  [[nodiscard]] double echo(int32_t index, const Value& value) const {
    echo_->set(index, value);
    return echoed().at(index);
  }

  std::optional<Buffer> out_;
  std::optional<Kernel> echo_;
};

TEST_F(KernelValues, SignatureNamesEachKind) {
  EXPECT_EQ(echo_->info("signature"),
            "echo(double*, bool, signed char, unsigned char, short, unsigned short, int, unsigned int, short, float, "
            "double, long long, unsigned long long, struct[16 bytes], float4, const float*)");
}

TEST_F(KernelValues, ArriveAndStaySet) {
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(echoed(), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 0, 0.5, 41, -1, 11, 12));
  }
  EXPECT_EQ(echo(kOptional, Buffer(context(), Image({kF32, 1, 1, 1}, 2.5))), 2.5);
  EXPECT_EQ(echo(kOptional, nullptr), -1);
  check(set_bytes(kFloat, 1.5F));
  EXPECT_EQ(echoed()[kFloat], 1.5);
}

TEST_F(KernelValues, IntegersTakeTheirWholeRangeAndNoMore) {
  const std::vector<std::array<int64_t, 2>> ranges = {
      {0, 1},          {INT8_MIN, INT8_MAX},   {0, UINT8_MAX},  {INT16_MIN, INT16_MAX},
      {0, UINT16_MAX}, {INT32_MIN, INT32_MAX}, {0, UINT32_MAX}, {INT16_MIN, INT16_MAX}};
  int32_t index = 0;
  for (const auto& [low, high] : ranges) {
    const std::string argument = "argument " + std::to_string(++index) + " ";
    SCOPED_TRACE(argument);
    for (const int64_t end : {low, high}) EXPECT_EQ(echo(index, end), end);
    for (const int64_t end : {low, high}) EXPECT_EQ(echo(index, static_cast<double>(end)), end);
    for (const int64_t beyond : {low - 1, high + 1}) {
      EXPECT_TRUE(refused(echo_->try_set(index, beyond), DWELL_ERROR_ARGUMENT,
                          {argument, std::to_string(beyond), std::to_string(high)}));
      EXPECT_TRUE(refused(echo_->try_set(index, static_cast<double>(beyond)), DWELL_ERROR_ARGUMENT, {argument}));
    }
    for (const double unfit : {0.5, double{NAN}, double{INFINITY}, -double{INFINITY}}) {
      EXPECT_TRUE(refused(echo_->try_set(index, unfit), DWELL_ERROR_ARGUMENT, {argument}));
    }
    EXPECT_EQ(echoed()[index], high);
  }
}

TEST_F(KernelValues, SixtyFourBitIntegersKeepEveryBit) {
  EXPECT_EQ(echo(kLong, INT64_MIN), INT32_MIN);
  EXPECT_EQ(echo(kLong, -0x1p63), INT32_MIN);
  EXPECT_EQ(echo(kLong, INT64_MAX), INT32_MAX);
  EXPECT_EQ(echo(kSize, 0x1p64 - 2048), UINT32_MAX);
  EXPECT_EQ(echo(kSize, INT64_MAX), INT32_MAX);
  EXPECT_TRUE(refused(echo_->try_set(kLong, 0x1p63), DWELL_ERROR_ARGUMENT, {"range"}));
  EXPECT_TRUE(refused(echo_->try_set(kSize, 0x1p64), DWELL_ERROR_ARGUMENT, {"range"}));
  EXPECT_TRUE(refused(echo_->try_set(kSize, -1), DWELL_ERROR_ARGUMENT, {"range"}));
  EXPECT_EQ(echoed()[kLongLow], UINT32_MAX);
  EXPECT_EQ(echoed()[kSizeLow], UINT32_MAX);
}

TEST_F(KernelValues, FloatsRoundRealsButRefuseOverflowAndRoundedIntegers) {
  EXPECT_EQ(echo(kFloat, 0.1), 0.1F);
  EXPECT_EQ(echo(kFloat, -double{FLT_MAX}), -FLT_MAX);
  EXPECT_EQ(echo(kFloat, double{INFINITY}), INFINITY);
  EXPECT_TRUE(std::isnan(echo(kFloat, double{NAN})));
  EXPECT_EQ(echo(kFloat, 1 << 24), 0x1p24);
  EXPECT_EQ(echo(kDouble, DBL_MAX), DBL_MAX);
  EXPECT_EQ(echo(kDouble, int64_t{1} << 53), 0x1p53);
  const std::vector<double> before = echoed();
  EXPECT_TRUE(refused(echo_->try_set(kFloat, 1e39), DWELL_ERROR_ARGUMENT, {"argument 9", "1e+39"}));
  EXPECT_TRUE(refused(echo_->try_set(kFloat, (1 << 24) + 1), DWELL_ERROR_ARGUMENT, {"16777217"}));
  EXPECT_TRUE(refused(echo_->try_set(kDouble, (int64_t{1} << 53) + 1), DWELL_ERROR_ARGUMENT, {"argument 10"}));
  EXPECT_TRUE(refused(echo_->try_set(kDouble, INT64_MAX), DWELL_ERROR_ARGUMENT, {"argument 10"}));
  EXPECT_EQ(echoed(), before);
}

TEST_F(KernelValues, WrongKindOrIndexIsRefusedAndChangesNothing) {
  const std::vector<double> before = echoed();
  const Kernel& kernel = *echo_;
  const Shape one{kF32, 1, 1, 1};
  const Context other = fresh_context();
  EXPECT_TRUE(refused(kernel.try_set(0, device_address(*out_)), DWELL_ERROR_TYPE, {"argument 0", "is a pointer"}));
  EXPECT_TRUE(refused(kernel.try_set(0, 0.0), DWELL_ERROR_TYPE, {"argument 0", "is a pointer"}));
  EXPECT_TRUE(refused(set_bytes(0, uint64_t{0}), DWELL_ERROR_TYPE, {"argument 0", "is a pointer"}));
  EXPECT_TRUE(refused(kernel.try_set(0, Buffer(context(), one)), DWELL_ERROR_TYPE, {"is double*", "f32"}));
  EXPECT_TRUE(refused(kernel.try_set(kSize, *out_), DWELL_ERROR_TYPE, {"argument 12", "not a pointer"}));
  EXPECT_TRUE(refused(kernel.try_set(kSize, nullptr), DWELL_ERROR_TYPE, {"argument 12", "not a pointer"}));
  EXPECT_TRUE(refused(kernel.try_set(kStruct, 1), DWELL_ERROR_TYPE, {"dwell_kernel_set_bytes"}));
  EXPECT_TRUE(refused(kernel.try_set(kVector, 1.0), DWELL_ERROR_TYPE, {"dwell_kernel_set_bytes"}));
  EXPECT_TRUE(refused(set_bytes(kStruct, 1.0), DWELL_ERROR_SIZE, {"host_bytes is 8", "16"}));
  EXPECT_TRUE(refused(set_bytes(kFloat, 1.0), DWELL_ERROR_SIZE, {"host_bytes is 8", "has 4"}));
  EXPECT_TRUE(refused(dwell_kernel_set_bytes(kernel.id(), kVector, nullptr, 16), DWELL_ERROR_ARGUMENT, {"host"}));
  EXPECT_TRUE(refused(kernel.try_set(16, 1), DWELL_ERROR_ARGUMENT, {"index is 16", "16 arguments"}));
  EXPECT_TRUE(refused(kernel.try_set(-1, *out_), DWELL_ERROR_ARGUMENT, {"index is -1"}));
  EXPECT_TRUE(refused(kernel.try_set(kOptional, Buffer(other, one)), DWELL_ERROR_ARGUMENT, {"another context"}));
  EXPECT_TRUE(refused(dwell_kernel_set_buffer(kernel.id(), kOptional, 0), DWELL_ERROR_HANDLE, {"buffer is 0"}));
  EXPECT_TRUE(refused(dwell_kernel_set_buffer(out_->id(), 0, kernel.id()), DWELL_ERROR_HANDLE, {"a kernel"}));
  EXPECT_EQ(echoed(), before);
}

class KernelState : public GpuTest {};

TEST_F(KernelState, LaunchWaitsForEveryArgument) {
  const Buffer data(context(), Shape{kF32, 2, 1, 1});
  const Kernel add(context(), kAdd);
  EXPECT_TRUE(refused(add.try_launch(2), DWELL_ERROR_UNSET, {"argument 0", "add(float*, float, int)"}));
  add.set(0, data);
  add.set(2, 2);
  EXPECT_NE(add.try_set(1, 1e39), DWELL_OK);
  EXPECT_TRUE(refused(add.try_launch(2), DWELL_ERROR_UNSET, {"argument 1"}));
  EXPECT_TRUE(refused(add.try_launch_grid({1, 1, 1}, {2, 1, 1}), DWELL_ERROR_UNSET, {"argument 1"}));
  EXPECT_EQ(context().counter("launches"), 0);
  add.set(1, 3);
  add.launch(2);
  EXPECT_THAT(data.download().samples(), ElementsAre(3, 3));
}

TEST_F(KernelState, EachLaunchTakesTheArgumentsAsTheyThenStand) {
  const Buffer data(context(), Shape{kF32, 2, 1, 1});
  const Kernel add(context(), kAdd);
  for (int amount = 1; amount <= 10; ++amount) add.with(data, amount, 1 + amount % 2).launch(2);
  EXPECT_THAT(data.download().samples(), ElementsAre(55, 25));
}

TEST_F(KernelState, ClonesStartAlikeAndGoTheirOwnWaysOnThreads) {
  const Image numbers = whole_numbers(100);
  const Buffer first(context(), numbers);
  const Kernel original(context(), kAdd);
  original.with(first, 1, 100).clone().launch(100);
  const int launches = is_sample() ? 3 : 200;
  std::vector<std::future<void>> threads;
  for (const int amount : {2, 3, 4, 5}) {
    threads.push_back(std::async(std::launch::async, [&, amount] {
      const Buffer data(context(), numbers);
      const Kernel own = original.clone();
      for (int i = 0; i < launches; ++i) own.with(data, amount).launch(100);
      EXPECT_TRUE(same_bits(data.download(), added(numbers, amount * launches)));
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
  original.launch(100);
  EXPECT_TRUE(same_bits(first.download(), added(numbers, 2)));
}

TEST_F(KernelState, VariablesAreWrittenInOrderAndSharedWithinAContext) {
  const Shape pair{kF32, 2, 1, 1};
  const auto run = [&](const Context& owner) {
    Buffer out(owner, pair);
    Kernel(owner, kReverse).with(Buffer(owner, pair), out, nullptr, 2).launch(2);
    return out;
  };
  const Kernel reverse(context(), kReverse);
  const auto write = [&](const char* name, auto value) {
    return dwell_kernel_set_variable(reverse.id(), name, &value, sizeof value);
  };
  check(write("offsets", std::array<float, 2>{1, 2}));
  const Buffer earlier = run(context());
  check(write("offsets", std::array<float, 2>{3, 4}));
  check(write("extra", 10));
  EXPECT_TRUE(refused(write("offset", 1), DWELL_ERROR_ARGUMENT, {"'offset'", "__constant__"}));
  EXPECT_TRUE(refused(write("offsets", 1.0F), DWELL_ERROR_SIZE, {"host_bytes is 4", "has 8"}));
  EXPECT_TRUE(refused(dwell_kernel_set_variable(reverse.id(), "extra", nullptr, 4), DWELL_ERROR_ARGUMENT, {"host"}));
  EXPECT_THAT(run(context()).download().samples(), ElementsAre(13, 14));
  EXPECT_THAT(earlier.download().samples(), ElementsAre(1, 2));
  const Context other = fresh_context();
  EXPECT_THAT(run(other).download().samples(), ElementsAre(0, 0));
}

}  // namespace
}  // namespace dwell::test
