#include "support/arrays.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "support/compare.h"

namespace dwell::test {
namespace {

constexpr uint8_t kBetweenSamples = 0xa7;

}  // namespace

int64_t ArrayShape::extent(char axis) const {
  return std::array<int64_t, 5>{frames, depth, slice.height, slice.width, slice.channels}.at(
      std::string_view("tzyxc").find(axis));
}

std::vector<int64_t> ArrayShape::extents() const {
  std::vector<int64_t> all;
  for (const char axis : axes) all.push_back(extent(axis));
  return all;
}

ArrayShape shape_of(const Array& array, std::string axes) {
  return {std::move(axes), array.front().at(0).shape(), array.front().depth(), std::ssize(array)};
}

std::string describe(const ArrayShape& shape) {
  std::string sizes;
  for (const int64_t extent : shape.extents()) sizes += std::to_string(extent) + "x";
  if (!sizes.empty()) sizes.pop_back();
  return shape.axes + " " + sizes + " " + info(shape.slice.type).name;
}

Array filled(const ArrayShape& shape, Image (*fill)(const Shape&, uint64_t), uint64_t seed) {
  Random random(seed);
  Array array(shape.frames, Volume{{}, !shape.has('y')});
  for (Volume& frame : array) {
    while (frame.depth() < shape.depth) frame.slices.push_back(fill(shape.slice, random.next()));
  }
  return array;
}

testing::AssertionResult same_bits(const Array& actual, const Array& expected) {
  if (shape_of(actual, "tzyxc") != shape_of(expected, "tzyxc")) {
    return testing::AssertionFailure() << "got " << describe(shape_of(actual, "tzyxc")) << ", not "
                                       << describe(shape_of(expected, "tzyxc"));
  }
  for (size_t t = 0; t < actual.size(); ++t) {
    for (int64_t z = 0; z < actual[t].depth(); ++z) {
      if (const auto same = same_bits(actual[t].at(z), expected[t].at(z)); !same)
        return testing::AssertionFailure() << "first at t " << t << ", z " << z << ": " << same.message();
    }
  }
  return testing::AssertionSuccess();
}

ArrayShape prepare(const Pipeline& pipeline, const ArrayShape& input, const std::string& dst_axes,
                   const std::string& output) {
  int32_t type = 0;
  std::array<char, DWELL_MAX_AXES + 1> letters{};
  std::array<int64_t, DWELL_MAX_AXES> extents{};
  check(dwell_pipeline_prepare_array(pipeline.id(), code(input.slice.type), input.axes.c_str(), input.extents().data(),
                                     static_cast<int32_t>(input.axes.size()), dst_axes.c_str(), output.c_str(), &type,
                                     letters.data(), letters.size(), extents.data(), extents.size()));
  const std::string axes = letters.data();
  const auto extent = [&](char axis) { return axes.find(axis) == std::string::npos ? 1 : extents.at(axes.find(axis)); };
  return {axes,
          {static_cast<Type>(type), extent('x'), extent('y'), static_cast<int>(extent('c'))},
          extent('z'),
          extent('t')};
}

template <class Visit>
void ArrayMemory::each_sample(int64_t t, int64_t z, const Visit& visit) const {
  const auto stride = [&](char axis) { return shape_.has(axis) ? strides_[shape_.axes.find(axis)] : 0; };
  const int64_t corner = first_ + t * stride('t') + z * stride('z');
  const auto [down, across, channel] = std::array{stride('y'), stride('x'), stride('c')};
  const Shape& slice = shape_.slice;
  int64_t packed = 0;
  for (int64_t y = 0; y < slice.height; ++y) {
    for (int64_t x = 0; x < slice.width; ++x) {
      for (int c = 0; c < slice.channels; ++c, packed += info(slice.type).bytes)
        visit(corner + y * down + x * across + c * channel, packed);
    }
  }
}

ArrayMemory::ArrayMemory(const Array& array, const std::string& axes, Spacing spacing, uint64_t seed)
    : shape_(shape_of(array, axes)),
      spacing_(spacing),
      extents_(shape_.extents()),
      strides_(axes.size()),
      starts_(axes.size()),
      whole_(extents_) {
  Random random(seed);
  const int64_t size = info(shape_.slice.type).bytes;
  int64_t step = size;
  for (size_t i = axes.size(); i-- > 0;) {
    // A gap within a row takes another path than one between rows, so it must not be the rule.
    const bool spaced = (axes[i] != 'x' && axes[i] != 'c') || random.one_in(3);
    if (spacing == Spacing::kGaps && spaced) step += size * random.between(0, 3);
    if (spacing == Spacing::kPart && (spaced || axes[i] == 'x')) {
      starts_[i] = random.between(0, axes[i] == 'x' ? 5 : 1);
      whole_[i] += starts_[i] + random.between(0, 1);
    }
    strides_[i] = step;
    first_ += starts_[i] * step;
    step *= whole_[i];
  }
  const int64_t margin = spacing == Spacing::kGaps ? size * random.between(1, 7) : 0;
  first_ += margin;
  bytes_.assign(step + 2 * margin, kBetweenSamples);
  for (int64_t t = 0; t < shape_.frames; ++t) {
    for (int64_t z = 0; z < shape_.depth; ++z) {
      const Bytes slice = to_bytes(array[t].at(z));
      each_sample(t, z, [&](int64_t here, int64_t packed) { std::memcpy(&bytes_[here], &slice[packed], size); });
    }
  }
}

dwell_buffer ArrayMemory::move_to(const Context& context) {
  const int32_t type = code(shape_.slice.type);
  const char* axes = shape_.axes.c_str();
  if (spacing_ == Spacing::kGaps) {
    const int64_t samples = std::ssize(bytes_) / info(shape_.slice.type).bytes;
    check(dwell_buffer_create_array(context.id(), type, "x", &samples, 1, block_.out()));
    uint64_t address = 0;
    check(dwell_buffer_address(block_.id(), &address, nullptr));
    check(dwell_buffer_wrap_array(context.id(), address + first_, type, axes, extents_.data(), strides_.data(), rank(),
                                  buffer_.out()));
  } else {
    check(dwell_buffer_create_array(context.id(), type, axes, whole_.data(), rank(), block_.out()));
  }
  if (spacing_ == Spacing::kPart)
    check(dwell_buffer_view_array(block_.id(), axes, starts_.data(), extents_.data(), rank(), buffer_.out()));
  check(dwell_upload(block_.id(), type, bytes_.data(), std::ssize(bytes_), 0));
  return spacing_ == Spacing::kPacked ? block_.id() : buffer_.id();
}

Array ArrayMemory::array() const {
  Bytes all = bytes_;
  if (block_.id() != 0) check(dwell_download(block_.id(), code(shape_.slice.type), all.data(), std::ssize(all), 0));
  const int64_t size = info(shape_.slice.type).bytes;
  Array array(shape_.frames, Volume{{}, !shape_.has('y')});
  for (int64_t t = 0; t < shape_.frames; ++t) {
    for (int64_t z = 0; z < shape_.depth; ++z) {
      Bytes slice(byte_count(shape_.slice));
      each_sample(t, z, [&](int64_t here, int64_t packed) {
        std::memcpy(&slice[packed], &all[here], size);
        std::memset(&all[here], kBetweenSamples, size);
      });
      array[t].slices.push_back(from_bytes(shape_.slice, slice));
    }
  }
  if (std::ranges::count(all, kBetweenSamples) != std::ssize(all))
    throw std::runtime_error("bytes outside the samples of " + describe(shape_) + " have changed");
  return array;
}

void process(const Pipeline& pipeline, ArrayMemory& src, ArrayMemory& dst) {
  check(src.pass_to([&](auto... from) {
    return dst.pass_to([&](auto... to) { return dwell_process_array(pipeline.id(), from..., to...); });
  }));
}

}  // namespace dwell::test
