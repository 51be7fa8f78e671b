// The usual mistakes of hand-written CUDA, by the program in examples/ that they belong to. Each either cannot be
// written with dwell, so that the nearest thing to it is right, or gives a message that names it.
#include <future>
#include <type_traits>

#include "suite/feed_fixture.h"
#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::AllOf;
using testing::HasSubstr;

constexpr Shape kMistakenFrame{kU8, 37, 11, 1};

class Mistakes : public DeviceTest {
 protected:
  const Image image_ = noise(kMistakenFrame, 1);
  const Image mean_ = reference::evaluate({"box_mean(3)"}, image_).image;
};

class KernelMistakes : public GpuTest {};

dwell_status try_upload(dwell_buffer buffer, const Image& image) {
  const Bytes bytes = to_bytes(image);
  return dwell_upload(buffer, code(image.type()), bytes.data(), std::ssize(bytes), 0);
}

// ---- develop_raw_frames: frames through init, process_one_image and finalize

TEST_F(Mistakes, AllocatingPerFrame) {
  const Context context = fresh_context();
  const auto process_one_image = [&] {
    const Buffer src(context, image_);
    const Buffer dst(context, kMistakenFrame);
    Pipeline(context, "box_mean(3)").run(src, dst);
    EXPECT_TRUE(same_bits(dst.download(), mean_));
  };
  process_one_image();
  const auto before = footprint(context);
  for (int i = 0; i < 5; ++i) process_one_image();
  EXPECT_EQ(footprint(context), before);
}

TEST_F(Mistakes, AllocatingInInitLosesThePointer) {
  const Context context = fresh_context();
  const dwell_buffer global = 0;
  const auto init = [&] {
    dwell_buffer local = 0;
    check(dwell_buffer_create(context.id(), DWELL_U8, kMistakenFrame.width, kMistakenFrame.height, 1, &local));
  };
  init();
  EXPECT_TRUE(refused(try_upload(global, image_), DWELL_ERROR_HANDLE, {"buffer is 0", "lost"}));
}

// ---- repeat_blur: a blur, many times, and timed

TEST_F(KernelMistakes, KernelOverwritesItsOwnInput) {
  const Shape shape{kU8, 70, is_sample() ? 20 : 2000, 4};
  const Image image = noise(shape, 1);
  const Buffer data(context(), image);
  const Image once = blurred(image, image);
  Kernel(context(), kBlur).with(data, data, shape.width, shape.height).launch(shape.width, shape.height);
  EXPECT_TRUE(same_bits(data.download(), once));
  with_kernels(context(), "repeat(2) { kernel(blur, fill=input) }", {kBlur}).run(data, data);
  EXPECT_TRUE(same_bits(data.download(), blurred(blurred(once, image), image)));
}

TEST_F(Mistakes, CopyHasTheWrongDirection) {
  // No copy takes a direction. Host and buffer cannot change places, and a download cannot go to a const source.
  static_assert(!std::is_invocable_v<decltype(dwell_upload), void*, int32_t, dwell_buffer, int64_t, int64_t>);
  static_assert(!std::is_invocable_v<decltype(dwell_download), dwell_buffer, int32_t, const void*, int64_t, int64_t>);
  static_assert(!std::is_invocable_v<decltype(dwell_copy), void*, dwell_buffer>);
  const Buffer buffer(shared_context(), image_);
  const Bytes host(byte_count(kMistakenFrame));
  EXPECT_TRUE(refused(dwell_copy(address_of(host.data()), buffer.id()), DWELL_ERROR_HANDLE, {"src", "no handle"}));
  EXPECT_TRUE(same_bits(buffer.download(), image_));
}

TEST_F(KernelMistakes, ClockStopsBeforeTheGpuDoes) {
  const int64_t count = is_sample() ? 100 : 1 << 22;
  const int launches = is_sample() ? 3 : 500;
  const Buffer data(context(), Shape{kF32, count, 1, 1});
  // Nothing orders the onlooker's stream with the work, so it sees only what has finished.
  const Buffer onlooker = Buffer::wrap(shared_context(), device_address(data), {kF32, 10, 1, 1});
  EXPECT_TRUE(same_bits(onlooker.download(), Image(onlooker.shape())));
  const Kernel add(context(), kAdd);
  add.with(data, 1, count);
  Handle timer;
  double milliseconds = 0;
  check(dwell_timer_create(context().id(), timer.out()));
  check(dwell_timer_start(timer.id()));
  for (int i = 0; i < launches; ++i) add.launch(count);
  check(dwell_timer_stop(timer.id()));
  check(dwell_timer_elapsed(timer.id(), &milliseconds));
  EXPECT_TRUE(same_bits(onlooker.download(), Image(onlooker.shape(), launches)));
}

TEST_F(KernelMistakes, BlockAsWideAsTheImage) {
  const Image image = noise({kU8, 1920, 3, 4}, 1);
  const Buffer out(context(), image.shape());
  const Kernel blur(context(), kBlur);
  blur.with(Buffer(context(), image), out, 1920, 3);
  EXPECT_TRUE(refused(blur.try_launch_grid({1, 3, 1}, {1920, 1, 1}), DWELL_ERROR_LAUNCH,
                      {"1920 threads", "allows 1024", "dwell_kernel_launch choose"}));
  blur.launch(1920, 3);
  EXPECT_TRUE(same_bits(out.download(), blurred(image, Image(image.shape()))));
}

// ---- share_device_array: one array, shared by classes and files

TEST_F(Mistakes, PointerIsPassedByValueToTheFunctionThatAllocatesIt) {
  static_assert(!std::is_invocable_v<decltype(dwell_buffer_create), dwell_context, int32_t, int64_t, int64_t, int32_t,
                                     dwell_buffer>);
  const Context context = fresh_context();
  const auto allocate = [&](dwell_buffer copy) { check(dwell_buffer_create(context.id(), DWELL_U8, 1, 1, 1, &copy)); };
  const dwell_buffer member = 0;
  allocate(member);
  EXPECT_TRUE(refused(try_upload(member, image_), DWELL_ERROR_HANDLE, {"buffer is 0", "pass its address"}));
}

TEST_F(Mistakes, NobodyOwnsIt) {
  Context context = fresh_context();
  dwell_buffer orphan = 0;
  check(dwell_buffer_create(context.id(), DWELL_U8, kMistakenFrame.width, kMistakenFrame.height, 1, &orphan));
  check(dwell_set_label(orphan, "nobody's array"));
  const auto live = [] { return read_text([](auto... text) { return dwell_live_objects(0, text...); }); };
  EXPECT_THAT(live(), HasSubstr("nobody's array"));
  context.release();
  EXPECT_THAT(live(), testing::Not(HasSubstr("nobody's array")));
  EXPECT_TRUE(refused(try_upload(orphan, image_), DWELL_ERROR_HANDLE, {"released", "its context"}));
}

// ---- load_dll_and_cubin: LabVIEW uploads once and calculates many times

TEST_F(Mistakes, PointerDoesNotSurviveTheDllBoundary) {
  const Buffer buffer(shared_context(), kMistakenFrame);
  const auto on_a_wire = static_cast<int64_t>(buffer.id());
  EXPECT_TRUE(refused(try_upload(static_cast<uint32_t>(on_a_wire), image_), DWELL_ERROR_HANDLE, {"cut to 32 bits"}));
  check(try_upload(on_a_wire, image_));
  EXPECT_TRUE(same_bits(buffer.download(), image_));
}

TEST_F(KernelMistakes, NextCallComesOnAnotherThreadWithNoContext) {
  const auto on_new_thread = [](const std::function<void()>& call) { std::async(std::launch::async, call).get(); };
  const Image numbers = whole_numbers(100);
  const int calls = is_sample() ? 5 : 1000;
  std::optional<Buffer> data;
  std::optional<Kernel> add;
  on_new_thread([&] { data.emplace(context(), numbers); });
  on_new_thread([&] { add.emplace(context(), kAdd); });
  on_new_thread([&] { add->with(*data, 10, 100); });
  for (int i = 0; i < calls; ++i) on_new_thread([&] { add->launch(100); });
  on_new_thread([&] { EXPECT_TRUE(same_bits(data->download(), added(numbers, 10 * calls))); });
  on_new_thread([&] { add->release(); });
  EXPECT_EQ(context().counter("bytes_uploaded"), 400);
}

TEST_F(KernelMistakes, GridAndBlockAreSwapped) {
  const Buffer data(context(), Shape{kF32, 2000 * 4, 1, 1});
  const Kernel add(context(), kAdd);
  add.with(data, 10, 2000 * 4);
  EXPECT_TRUE(
      refused(add.try_launch_grid({4, 1, 1}, {2000, 1, 1}), DWELL_ERROR_LAUNCH, {"grid and block may be swapped"}));
  add.launch(2000 * 4);  // which has neither to swap
  EXPECT_TRUE(same_bits(data.download(), Image(data.shape(), 10)));
}

TEST_F(KernelMistakes, FirstCalculationFreesTheData) {
  const Image numbers = whole_numbers(100);
  Buffer data(context(), numbers);
  const dwell_buffer on_a_wire = data.id();
  const Buffer view = data.view(0, 0, 100, 1);
  const Kernel add(context(), kAdd);
  add.with(data, 10, 100).launch(100);
  data.release();
  const Buffer newcomer(context(), numbers);
  EXPECT_TRUE(refused(dwell_kernel_set_buffer(add.id(), 0, on_a_wire), DWELL_ERROR_HANDLE, {"already released"}));
  EXPECT_TRUE(refused(dwell_release(on_a_wire), DWELL_ERROR_HANDLE, {"already released"}));

  // What already held the memory still does.
  add.launch(100);
  EXPECT_TRUE(same_bits(view.download(), added(numbers, 20)));
  EXPECT_TRUE(same_bits(newcomer.download(), numbers));
}

// ---- window_sum: C# filters a small image again and again

TEST_F(Mistakes, ChoosingADeviceAfterFirstUse) {
  const Pipeline first(shared_context(), "box_mean(3)");
  EXPECT_TRUE(same_bits(first.process(image_), mean_));
  for (const std::string& id : {std::string("cpu"), shared_context().info("id")}) {
    const Context chosen(id);
    EXPECT_EQ(chosen.info("id"), id);
    EXPECT_TRUE(same_bits(Pipeline(chosen, "box_mean(3)").process(image_), mean_));
  }
  EXPECT_EQ(dwell_open("cuda:999", Handle().out()), DWELL_ERROR_NO_DEVICE);
  EXPECT_TRUE(same_bits(first.process(image_), mean_));
}

TEST_F(Mistakes, EveryErrorPathFreesByHand) {
  const auto live = [] { return read_text([](auto... text) { return dwell_live_objects(0, text...); }); };
  const std::string before = live();
  dwell_context context = 0;
  dwell_buffer buffer = 0;
  dwell_pipeline pipeline = 0;
  check(dwell_open(device().c_str(), &context));
  check(dwell_buffer_create(context, DWELL_I32, 100, 100, 1, &buffer));
  EXPECT_EQ(dwell_pipeline_create(context, "box_sum(50, ", &pipeline), DWELL_ERROR_PIPELINE);

  // One release ends any path, and a handle that was never made may be released too.
  EXPECT_EQ(dwell_release(context), DWELL_OK);
  EXPECT_EQ(live(), before);
  EXPECT_EQ(dwell_release(pipeline), DWELL_OK);
}

TEST_F(Mistakes, ErrorStringsAndResultStructsLeak) {
  // Messages and results go to the caller's own memory, so there is nothing to free.
  const Context context = fresh_context();
  const Pipeline pipeline(context, "box_mean(3)");
  EXPECT_TRUE(same_bits(pipeline.process(image_), mean_));
  const auto before = footprint(context);
  const int64_t in_use = context.counter("bytes_in_use");
  Bytes host = to_bytes(image_);
  for (int i = 0; i < 5; ++i) {
    EXPECT_TRUE(same_bits(pipeline.process(image_), mean_));
    EXPECT_EQ(dwell_process(pipeline.id(), DWELL_U8, kMistakenFrame.width, kMistakenFrame.height, 1, host.data(),
                            std::ssize(host), 0, DWELL_U8, host.data(), 1, 0),
              DWELL_ERROR_SIZE);
    std::array<char, 200> message{};
    check(dwell_last_error(message.data(), message.size()));
    EXPECT_THAT(message.data(), AllOf(HasSubstr("dwell_process"), HasSubstr("dst_bytes is 1")));
  }
  EXPECT_EQ(footprint(context), before);
  EXPECT_EQ(context.counter("bytes_in_use"), in_use);
}

}  // namespace
}  // namespace dwell::test
