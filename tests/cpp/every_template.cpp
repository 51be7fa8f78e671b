// Instantiates each template of dwell.hpp, for test_sources.py to give to every compiler. It is never run.
#include <dwell.hpp>

#ifdef __CUDACC__
static_assert(std::is_same_v<dwell::Stream, cudaStream_t>);
static_assert(dwell::shape_of<uchar4>(2) == dwell::Shape{dwell::Type::kU8, 2, 1, 4});
static_assert(dwell::shape_of<float3>(2) == dwell::Shape{dwell::Type::kF32, 2, 1, 3});
static_assert(dwell::Extent(dim3(4, 5)).y == 5);
using Pixel = uchar4;
#else
struct Pixel {
  uint8_t x, y, z, w;
};
#endif

#if __cplusplus >= 202002L
std::span<float> as_standard(float* first) { return dwell::Span<float>(first, 1); }
dwell::Span<const float> from_standard(std::span<float> standard) { return standard; }
#endif

template class dwell::Span<float>;
template class dwell::Pinned<float>;
template class dwell::Slot<Pixel>;

void use_every_array_template(const dwell::Context& context, const dwell::Pipeline& pipeline) {
  const dwell::ArrayShape shape = dwell::array_of<uint8_t>("tyxc", {2, 1, 2, 4});
  std::vector<Pixel> pixels(4);
  const uint8_t constant[16] = {};
  const dwell::HostArray source(constant, "ctyx", {4, 2, 1, 2}, {4, 2, 2, 1});
  dwell::HostArray target(pixels, shape);
  const dwell::Buffer buffer(context, {dwell::Type::kU8, "tyxc", {2, 1, 2, 4}});
  buffer.upload(source);
  buffer.upload(target);
  buffer.download(target);
  buffer.download(dwell::HostArray(dwell::Span<Pixel>(pixels), shape));
  dwell::Buffer::wrap(context, buffer.array_data<uint8_t>().data, shape, buffer.strides());
  dwell::Buffer::wrap(context, buffer.data<Pixel>(), {dwell::Type::kU8, 2, 2, 4});
  pipeline.process(source, target);
  const dwell::Feed feed(pipeline, shape);
  feed.push(source, 1, std::chrono::seconds(1));
  feed.read(target);
}

void use_every_template(const dwell::Context& context, const dwell::Kernel& kernel, const dwell::Pipeline& pipeline) {
  const dwell::Shape shape = dwell::shape_of<Pixel>(2, 2);
  std::vector<Pixel> pixels(4);
  uint8_t rows[2][8] = {};
  const dwell::Buffer buffer(context, shape);
  buffer.upload(rows);
  buffer.download(dwell::Span<Pixel>(pixels));
  pixels = buffer.to_vector<Pixel>();
  dwell::Buffer::wrap(context, buffer.data<void>(), shape);
  dwell::Buffer::wrap(context, buffer.strided_data<Pixel>().data, shape);
  dwell::Pinned<const Pixel>::wrap(context, pixels);
  pipeline.process(shape, pixels, rows);

  kernel.set();
  kernel.set(buffer, dwell::with_stride(buffer, dwell::StrideUnit::kBytes), nullptr, true, 'a', -1, 1U, pixels.size(),
             1.0F, 1.0, dwell::Type::kU8, Pixel{}, std::array<float, 2>{});
  kernel.launch(1, dwell::with_strides(buffer, "zy", dwell::StrideUnit::kElements));
  kernel.set_variable("one", 1.0F);
  kernel.set_variable("many", pixels);
  kernel.launch(pixels.size());
  kernel.launch({shape.width, pixels.size()}, buffer);
  kernel.launch_grid({4, 256});
  kernel.launch_grid({{4, 4}, {16, 16}, 1024}, buffer);

  const dwell::Feed feed(pipeline, shape);
  feed.push(pixels, 0, std::chrono::seconds(1));
  feed.acquire<Pixel>().submit();
  feed.read(pixels);
  buffer.upload(feed.borrow<Pixel>());
  pipeline.process(shape, feed.borrow_bytes(), dwell::Samples(shape.type, rows[0], sizeof rows));
}
