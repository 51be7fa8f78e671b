// A GPU that cannot pin read-only memory. The suite has the one that can.
#include "checks/fixture.h"

namespace dwell::fake {
namespace {

TEST_F(FakeGpu, ReadOnlyMemoryIsStagedWhereItCannotBePinned) {
  constexpr int kNotSupported = 801;
  static constexpr std::array<uint8_t, 4> kConstant{1, 2, 3, 4};
  auto* const memory = const_cast<uint8_t*>(kConstant.data());
  const test::Context gpu("cuda");
  const test::Buffer buffer(gpu, test::Shape{test::Type::kU8, 4, 1, 1});
  test::Handle pinned;
  fail_driver_call(1, kNotSupported);
  test::check(dwell_pinned_register(gpu.id(), memory, 4, pinned.out()));
  ASSERT_EQ(failed_driver_call(), "cuMemHostRegister_v2");
  test::check(dwell_upload(buffer.id(), DWELL_U8, memory, 4, 0));
  EXPECT_EQ(gpu.counter("bytes_staged"), 4);
  EXPECT_EQ(dwell_download(buffer.id(), DWELL_U8, memory, 4, 0), DWELL_ERROR_ARGUMENT);
  EXPECT_THAT(buffer.download().samples(), testing::ElementsAre(1, 2, 3, 4));
}

}  // namespace
}  // namespace dwell::fake
