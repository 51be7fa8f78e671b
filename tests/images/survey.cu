// Kernels that tests only read: the ways to use indices, and the ways to declare parameters.
#include <cuda_fp16.h>

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define Z (blockIdx.z * blockDim.z + threadIdx.z)

extern "C" {

__global__ void along_x(float* a) { a[X] += 1; }
__global__ void along_xy(float* a, int w) { a[Y * w + X] += 1; }
__global__ void along_z(float* a) { a[Z] += 1; }
__global__ void along_xyz(float* a, int w, int h) { a[(Z * h + Y) * w + X] += 1; }
__global__ void fixed_block(float* a) { a[blockIdx.x * 256 + threadIdx.x] += 1; }
__global__ void block_per_row(float* a, int w) { a[blockIdx.y * w + X] += 1; }
__global__ void shuffles(int* a) { a[X] = __shfl_down_sync(~0U, a[X], 1); }
__global__ void votes(unsigned* a) { a[X] = __ballot_sync(~0U, a[X] > 1); }

__global__ void strides(float* a, size_t count) {
  for (size_t i = X; i < count; i += gridDim.x * blockDim.x) a[i] += 1;
}

__global__ void counts(const int* a, int* count) {
  if (a[X] != 0) atomicAdd(count, 1);
}

__global__ void dynamic_shared(int* a) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = a[X];
  __syncthreads();
  a[X] = tile[a[0]];
}

struct Pair {
  int first;
  double second;
};

__global__ void untyped(const uchar4* __restrict__ in, double* out, double real, long long whole, float small,
                        size_t offset, Pair pair) {
  *reinterpret_cast<double*>(reinterpret_cast<char*>(out) + offset) =
      in[X].x + in[X].y + in[X].z + in[X].w + real * static_cast<double>(whole) + small + pair.second;
}

}  // extern "C"

enum class Mode : short { kOne };

template <class T, int kCount>
__global__ void typed(const T*, uchar4*, const volatile size_t*, float (*)[4], void**, const Pair*, __half*, Pair, Mode,
                      float3, bool, char, signed char, unsigned short, long long) {}

template __global__ void typed<float, 3>(const float*, uchar4*, const volatile size_t*, float (*)[4], void**,
                                         const Pair*, __half*, Pair, Mode, float3, bool, char, signed char,
                                         unsigned short, long long);

__global__ void twice(float*) {}
__global__ void twice(int*, int) {}

namespace {

__global__ void hidden(int*) {}

}  // namespace

void (*keep_hidden)(int*) = hidden;
