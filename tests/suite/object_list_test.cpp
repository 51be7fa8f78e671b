// A list has every object that has pixels, whatever their number and their labels.
#include <algorithm>
#include <map>

#include "suite/kernel_fixture.h"
#include "support/feed.h"

namespace dwell::test {
namespace {

using enum Type;

constexpr int kListColumns = 10;

std::vector<double> list_of(const Handle& source, const char* output = nullptr) {
  int64_t count = 0;
  check(dwell_objects_read(source.id(), output, DWELL_F64, nullptr, 0, &count));
  std::vector<double> rows(count * kListColumns);
  check(dwell_objects_read(source.id(), output, DWELL_F64, rows.data(), std::ssize(rows) * 8, nullptr));
  return rows;
}

// The reference's table for the labels' ranks, with the labels put back.
std::vector<double> expected_list(const Image& labels, const Image& intensity) {
  std::map<double, double> ranks;
  for (const double label : labels.samples()) {
    if (label > 0) ranks[label] = 0;
  }
  if (ranks.empty()) return {};
  double count = 0;
  for (auto& [label, rank] : ranks) rank = ++count;
  const Image ranked = generate(with_type(labels.shape(), kI32), [&](int64_t x, int64_t y, int) {
    return labels.at(x, y, 0) > 0 ? ranks.at(labels.at(x, y, 0)) : 0;
  });
  const std::string text = "objects(@intensity, limit=" + std::to_string(ranks.size()) + ")";
  Image table = reference::evaluate({text, {}, {{"intensity", intensity}}}, ranked).image;
  for (const auto& [label, rank] : ranks) {
    table.at(0, static_cast<int64_t>(rank) - 1, 0) = label;
    table.at(9, static_cast<int64_t>(rank) - 1, 0) = ranks.rbegin()->first;
  }
  return table.samples();
}

Image grid_of_spots(int64_t side, int64_t height) {
  return generate({kU8, side, side, 1}, [=](int64_t x, int64_t y, int) { return x % 2 + y % 2 == 0 && y < height; });
}

class ObjectLists : public DeviceTest {};

TEST_F(ObjectLists, HaveEveryLabelThatHasPixels) {
  const Shape shape{kU32, is_sample() ? 130 : 700, is_sample() ? 90 : 300, 1};
  const Image intensity = noise(with_type(shape, kF32), 1);
  const Context& context = shared_context(device(), {{"DWELL_THREADS", "5"}});
  const Pipeline pipeline(context, "objects(@intensity, limit=2)");
  pipeline.bind("intensity", Buffer(context, intensity));
  check(dwell_pipeline_list_objects(pipeline.id(), nullptr));
  const std::map<std::string, std::function<double(int64_t, int64_t)>> patterns = {
      {"none", [](int64_t, int64_t) { return 0; }},
      {"gaps", [](int64_t x, int64_t) { return x / 9 * 7; }},
      {"4096 exactly", [&](int64_t x, int64_t y) { return (y * shape.width + x) % 4097; }},
      {"dense", [&](int64_t x, int64_t y) { return y * shape.width + x; }},
      {"few and high", [](int64_t x, int64_t y) { return 0x1p32 - 1 - static_cast<double>((x / 40 + y / 30) << 24); }},
      {"many and scattered", [](int64_t x, int64_t y) { return Random(x / 2 + (y << 32)).next() >> 32; }},
  };
  for (const auto& [name, pattern] : patterns) {
    const Image labels = generate(shape, [&, &at = pattern](int64_t x, int64_t y, int) { return at(x, y); });
    const std::vector<double> expected = expected_list(labels, intensity);
    EXPECT_TRUE(same_bits(pipeline.process(labels), Image({kU32, 1, 1, 1}, std::ssize(expected) / 10.0))) << name;
    EXPECT_TRUE(list_of(pipeline) == expected) << name;
  }
}

TEST_F(ObjectLists, TakeMemoryForTheObjectsAndNotForTheLimit) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "output found = objects(limit=16777216); identity");
  EXPECT_EQ(pipeline.info("limits"), "0\n16777216\n");
  check(dwell_pipeline_list_objects(pipeline.id(), "found"));
  static_cast<void>(pipeline.process(Image({kI32, 3, 1, 1}, {2e9, -4, 7})));
  const std::vector<double> list = list_of(pipeline, "found");
  ASSERT_EQ(list.size(), 2 * kListColumns);
  EXPECT_EQ(list[0], 7);
  EXPECT_EQ(list[kListColumns], 2e9);
  EXPECT_LT(context.counter("bytes_reserved"), 8 << 20);
}

TEST_F(ObjectLists, StayWithTheirFramesInAFeed) {
  for (const int32_t policy : {DWELL_FULL_WAIT, DWELL_FULL_DROP_OLDEST}) {
    const Pipeline pipeline(shared_context(), "previous | label | objects");
    check(dwell_pipeline_list_objects(pipeline.id(), ""));
    const Feed feed(pipeline, {kU8, 140, 140, 1}, 4, policy);
    for (const int height : {2, 140, 0, 6}) feed.push(grid_of_spots(140, height), 0);
    for (const size_t count : {70, 70, 4900, 0}) {
      static_cast<void>(feed.pop());
      EXPECT_EQ(list_of(feed).size(), count * kListColumns);
    }
  }
}

TEST_F(ObjectLists, GiveFurtherColumnsByName) {
  const Pipeline pipeline(shared_context(), "objects(v, columns=[sum])");
  check(dwell_pipeline_list_objects(pipeline.id(), ""));
  static_cast<void>(pipeline.process(Image({kI32, 4, 1, 1}, {2e9, 7, 7, 2e9})));
  std::vector<double> sums(2);
  const auto read = [&](const char* column, int64_t bytes) {
    return dwell_objects_read_column(pipeline.id(), "", column, DWELL_F64, sums.data(), bytes, nullptr);
  };
  check(read("sum", 16));
  EXPECT_EQ(sums, (std::vector<double>{14, 4e9}));
  EXPECT_EQ(list_of(pipeline),
            (std::vector<double>{7, 2, 1, 0, 2, 1, 1.5, 0, 7, 2e9, 2e9, 2, 0, 0, 4, 1, 1.5, 0, 2e9, 2e9}));
  EXPECT_TRUE(refused(read("std", 16), DWELL_ERROR_ARGUMENT, {"no column 'std'", "total or sum"}));
  EXPECT_TRUE(refused(read("sum", 15), DWELL_ERROR_SIZE, {"2 objects take 16"}));
  EXPECT_EQ(read(nullptr, 16), DWELL_ERROR_ARGUMENT);
}

TEST_F(ObjectLists, MistakesAreNamed) {
  const Pipeline pipeline(shared_context(), "output n = count; label | objects");
  EXPECT_TRUE(refused(dwell_pipeline_list_objects(pipeline.id(), "n"), DWELL_ERROR_ARGUMENT, {"no table of objects"}));
  EXPECT_TRUE(refused(dwell_objects_read(pipeline.id(), "", DWELL_F64, nullptr, 0, nullptr), DWELL_ERROR_ARGUMENT,
                      {"dwell_pipeline_list_objects"}));
  check(dwell_pipeline_list_objects(pipeline.id(), ""));
  static_cast<void>(pipeline.process(grid_of_spots(4, 4)));
  std::vector<double> room(39);
  EXPECT_TRUE(refused(dwell_objects_read(pipeline.id(), "", DWELL_F64, room.data(), 312, nullptr), DWELL_ERROR_SIZE,
                      {"4 objects take 320"}));
  EXPECT_EQ(dwell_objects_read(pipeline.id(), "", DWELL_F32, room.data(), 312, nullptr), DWELL_ERROR_TYPE);
}

}  // namespace
}  // namespace dwell::test
