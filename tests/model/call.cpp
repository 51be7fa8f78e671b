#include "model/call.h"

#include <algorithm>

#include "support/abi.h"

namespace dwell::test::model {

bool Call::accepted(dwell_status status) {
  constexpr size_t kRemembered = 20;
  ++player_.calls;
  if (player_.recent.size() == kRemembered) player_.recent.pop_front();
  player_.recent.emplace_back(function_, status);

  const bool ok = status == DWELL_OK;
  if (ok ? !reasons_.empty() : !reasons_.contains(status) && !allowed_.contains(status)) {
    std::string wanted = reasons_.empty() ? " 0" : "";
    for (const dwell_status reason : reasons_) wanted += " " + std::to_string(reason);
    throw std::runtime_error("the status is " + std::to_string(status) + ", not" + wanted +
                             (ok ? "" : ": " + last_error()));
  }
  Tally& tally = player_.tallies[function_];
  ++(ok ? tally.accepted : tally.refused);
  if (ok) return true;
  require(last_error().starts_with(std::string(function_) + ": "), "the thread's last message is not this call's");
  for (const auto& [now, before] : watched_) {
    require(std::equal(now.begin(), now.end(), before.begin()), "a refused call wrote to the caller's memory");
  }
  return false;
}

dwell_handle Call::bad_handle(const Object* other_kind) {
  refuse_if(true, DWELL_ERROR_HANDLE);
  Random& random = player_.random;
  if (other_kind != nullptr && random.one_in(3)) return other_kind->id;
  if (player_.stale.empty() || random.one_in(4)) return random.pick<dwell_handle>({0, 0, 1, ~dwell_handle{0}});
  const dwell_handle stale = random.pick(player_.stale)->id;
  return random.one_in(5) ? static_cast<uint32_t>(stale) : stale;
}

const char* Call::word(const char* known) {
  if (!slip()) return known;
  refuse_if(true, DWELL_ERROR_ARGUMENT);
  return player_.random.pick<const char*>({nullptr, "unknown", "$level", "{}%s\xff"});
}

ShapeArguments Call::shape(const Shape& wanted) {
  ShapeArguments given{code(wanted.type), wanted.width, wanted.height, wanted.channels};
  if (!slip()) return given;
  Random& random = player_.random;
  const int which = random.between(0, 4);
  const int64_t side = random.pick<int64_t>({0, -1, INT64_MIN, INT64_MAX, 2'000'000'001});
  if (which == 0) given.type = random.pick({0, -1, DWELL_I64 + 1});
  if (which == 1) given.width = side;
  if (which == 2) given.height = side;
  if (which == 3) given.channels = random.pick({0, -1, 5, INT32_MAX});
  if (which == 4) given.width = given.height = 2'000'000'000;
  refuse_if(true, which == 0 ? DWELL_ERROR_ARGUMENT : (which == 4 ? DWELL_ERROR_MEMORY : DWELL_ERROR_SHAPE));
  return given;
}

HostMemory::HostMemory(Call& call, const Shape& shape, const Image* image) : type(code(shape.type)) {
  Random& random = call.player().random;
  const int64_t row = row_bytes(shape);
  if (random.one_in(3)) stride = row + random.between(0, 9);
  bytes = std::max(stride, row) * (shape.height - 1) + row;
  offset_ = random.one_in(4) ? random.between(1, 9) : 0;

  enum Fault { kShort, kNull, kOtherType, kNarrowStride, kHugeStride, kNegativeBytes, kNone };
  const int fault = call.slip() ? random.between(0, kNone - 1) : kNone;
  if (fault == kShort) --bytes;

  // Ordinary memory ends with the last row, so that a sanitizer sees an access past it.
  const auto pinned =
      call.player().any<PinnedModel>([&](const PinnedModel& one) { return std::ssize(one.bytes) >= offset_ + bytes; });
  if (pinned && random.one_in(2)) {
    memory_ = pinned->bytes;
  } else {
    own_.assign(offset_ + bytes, 0xee);
    memory_ = own_;
  }
  if (image != nullptr && fault == kNone) put(*image, memory_);
  before_.assign(memory_.begin(), memory_.end());
  call.watch(memory_);

  if (fault != kNull) start = memory_.data() + offset_;
  // Another integer type could be a whole pixel of several channels, which is accepted.
  if (fault == kOtherType)
    type = shape.channels == 1 ? type % DWELL_I64 + 1 : (type == DWELL_F32 ? DWELL_F64 : DWELL_F32);
  if (fault == kNarrowStride) stride = row > 1 ? row - 1 : -1;
  if (fault == kHugeStride) stride = shape.height > 1 ? INT64_MAX : INT64_MIN;
  if (fault == kNegativeBytes) bytes = random.pick<int64_t>({-bytes, INT64_MIN});
  call.refuse_if(start == nullptr, DWELL_ERROR_ARGUMENT);
  call.refuse_if(fault != kNone && fault != kNull, fault == kOtherType ? DWELL_ERROR_TYPE : DWELL_ERROR_SIZE);
}

void HostMemory::put(const Image& image, std::span<uint8_t> memory) const {
  const Bytes packed = to_bytes(image);
  const int64_t row = row_bytes(image.shape());
  for (int64_t y = 0; y < image.height(); ++y) {
    std::copy_n(&packed[y * row], row, &memory[offset_ + y * std::max(stride, row)]);
  }
}

void HostMemory::require_holds(const Image& image) const {
  const int64_t row = row_bytes(image.shape());
  Bytes packed;
  for (int64_t y = 0; y < image.height(); ++y) {
    const uint8_t* first = start + y * std::max(stride, row);
    packed.insert(packed.end(), first, first + row);
  }
  const Image found = from_bytes(image.shape(), packed);
  require_same(found, image);
  Bytes expected = before_;
  put(found, expected);
  require(std::equal(expected.begin(), expected.end(), memory_.begin()), "bytes outside the rows have changed");
}

void require_text(Call& call, const std::string& expected,
                  const std::function<dwell_status(char*, int64_t, int64_t*)>& function) {
  const bool tight = !expected.empty() && call.slip();
  call.refuse_if(tight, DWELL_ERROR_SIZE);
  Bytes text(expected.size() + (tight ? 0 : 1), '?');
  call.watch(text);
  int64_t needed = 0;
  if (!call.accepted(function(reinterpret_cast<char*>(text.data()), std::ssize(text), &needed))) return;
  require(needed == std::ssize(text) && std::string(text.begin(), text.end()) == expected + '\0', "the text is wrong");
}

}  // namespace dwell::test::model
