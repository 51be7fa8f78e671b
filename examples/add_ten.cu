// The kernel of load_dll_and_cubin.c, which takes it as a cubin, and of own_dll.cu.
__global__ void add_ten(float* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] += 10;
}
