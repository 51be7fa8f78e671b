#include "cuda_support.h"
#include "field.h"

namespace {

__global__ void multiply(float* values, float factor) { values[blockIdx.x * blockDim.x + threadIdx.x] *= factor; }

}  // namespace

Field::Field(const dwell::Context& context) : values_(context, dwell::shape_of<float>(kSide, kSide)) {
  values_.set_label("field");
}

// The default stream is ordered with the context's work, so a bare launch is safe.
void Field::scale(float factor) {
  multiply<<<kBlocks, kThreads>>>(values_.data<float>(), factor);
  check(cudaGetLastError());
}
