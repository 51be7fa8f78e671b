#include "suite/kernel_fixture.h"

#include <cmath>

namespace dwell::test {

Image added(const Image& image, double amount) {
  return generate(image.shape(), [&](int64_t x, int64_t y, int c) { return image.at(x, y, c) + amount; });
}

Image blurred(const Image& image, const Image& edges) {
  return generate(image.shape(), [&](int64_t x, int64_t y, int c) {
    if (y == 0 || y == image.height() - 1) return edges.at(x, y, c);
    return std::floor((image.at(x, y - 1, c) + 2 * image.at(x, y, c) + image.at(x, y + 1, c)) / 4);
  });
}

Image rolled(Image image, int amount, int times) {
  for (int i = 0; i < times; ++i) {
    image = generate(image.shape(), [&](int64_t x, int64_t y, int) {
      return (static_cast<int>(image.at((x + 1) % image.width(), (y + 1) % image.height(), 0)) + amount) % 256;
    });
  }
  return image;
}

Image whole_numbers(int64_t count, uint64_t seed) { return noise({Type::kI16, count, 1, 1}, seed).stored(Type::kF32); }

testing::AssertionResult refused(dwell_status got, dwell_status wanted, std::initializer_list<std::string_view> words) {
  if (got == DWELL_OK) return testing::AssertionFailure() << "the call succeeded";
  const std::string message = last_error();
  if (got != wanted) return testing::AssertionFailure() << "status " << got << ", not " << wanted << ": " << message;
  for (const std::string_view word : words) {
    if (message.find(word) == std::string::npos) {
      return testing::AssertionFailure() << "no \"" << word << "\" in: " << message;
    }
  }
  return testing::AssertionSuccess();
}

bool on_fake_gpu() { return shared_context().info("name").starts_with("Fake GPU"); }

void GpuTest::SetUp() {
  DeviceTest::SetUp();
  if (IsSkipped()) return;
  if (!shared_context().is_gpu()) GTEST_SKIP() << "it needs a GPU";
  context_ = fresh_context();
}

}  // namespace dwell::test
