// Kernels that tests load and run. They compute what those of suite/kernel_fixture.h do.
#define X static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x)
#define Y static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y)

__constant__ float bias;

// It does not test its position.
__global__ void add(float* data, float amount) { data[X] += amount + bias; }

extern "C" __global__ void plain_add(float* data, double amount, int count) {
  if (X < count) data[X] += static_cast<float>(amount);
}

namespace ns {

template <class T>
__global__ void scale(const T* in, T* out, T factor) {
  out[X] = in[X] * factor;
}

template __global__ void scale<float>(const float*, float*, float);

}  // namespace ns

struct Line {
  float slope;
  double offset;
};

__global__ void mix(float2* data, Line line, unsigned char steps) {
  data[X].y = static_cast<float>(data[X].x * line.slope + line.offset + steps);
}

__global__ void roll(const unsigned char* in, unsigned char* out, int width, int height, int amount) {
  out[Y * width + X] = in[(Y + 1) % height * width + (X + 1) % width] + amount;
}

extern "C" __global__ void plain_roll(int rows, unsigned char* out, int columns, unsigned char* in) {
  out[Y * columns + X] = in[(Y + 1) % rows * columns + (X + 1) % columns];
}

// One index for all the pixels.
__global__ void flat(const unsigned char* in, unsigned char* out, int width, int height, int amount) {
  out[X] = in[(X / width + 1) % height * width + (X + 1) % width] + amount;
}

__device__ inline void blur(unsigned* image, int w, int i, unsigned* buffer) {
  const auto* above = reinterpret_cast<const unsigned char*>(&image[i - w]);
  const auto* here = reinterpret_cast<const unsigned char*>(&image[i]);
  const auto* below = reinterpret_cast<const unsigned char*>(&image[i + w]);
  auto* out = reinterpret_cast<unsigned char*>(&buffer[i]);
  for (int c = 0; c < 4; ++c) out[c] = (above[c] + 2 * here[c] + below[c]) / 4;
}

__global__ void F1D(unsigned* image, int w, int h, unsigned* buffer) {
  if (Y > 0 && Y < h - 1) blur(image, w, Y * w + X, buffer);
}

__global__ void F1D_in_place(unsigned* image, int w, int h, unsigned* buffer) {
  if (Y == 0 || Y == h - 1) return;
  blur(image, w, Y * w + X, buffer);
  image[Y * w + X] = buffer[Y * w + X];
}

__global__ void tiled(float* data) {
  __shared__ float tile[32];
  tile[threadIdx.x] = data[X];
  __syncthreads();
  data[X] = tile[31 - threadIdx.x];
}
