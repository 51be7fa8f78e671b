#include "cuda_support.h"
#include "plugin.h"

namespace {

__global__ void take_remainder(float* values, int count, int modulus) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = static_cast<float>(static_cast<int>(values[i]) % modulus);
}

}  // namespace

Plugin::Plugin(const dwell::Context& context) : context_(context) {
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
}

Plugin::~Plugin() { cudaStreamDestroy(stream_); }

// A non-blocking stream is ordered with nothing, so the launch goes between the two ordering calls.
void Plugin::reduce(const dwell::Buffer& values, int modulus) {
  constexpr int kThreads = 256;
  const dwell::Shape shape = values.shape();
  const int count = static_cast<int>(shape.width * shape.height * shape.channels);

  context_.order_before(stream_);
  take_remainder<<<(count + kThreads - 1) / kThreads, kThreads, 0, stream_>>>(values.data<float>(), count, modulus);
  check(cudaGetLastError());
  context_.order_after(stream_);
}
