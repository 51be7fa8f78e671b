// Shares one device array among two kernel files, a class, a second shared library and dwell's own calls.
//
// The array has one owner, and nothing here synchronises. The steps of a round do not commute, so one that ran out of
// turn would show in the values. It needs no NVRTC.
//
// share_device_array guest: checks instead that dwell leaves each thread's CUDA context alone, which does compile.
#include <string_view>
#include <vector>

#include "cuda_support.h"
#include "field.h"
#include "guest.h"
#include "plugin.h"

namespace {

constexpr int kRounds = 200;
constexpr int kModulus = 4093;  // a prime, and small enough that floats stay exact

__global__ void add(float* values, float amount) { values[blockIdx.x * blockDim.x + threadIdx.x] += amount; }

__global__ void fill(float* values, float value) { values[blockIdx.x * blockDim.x + threadIdx.x] = value; }

__global__ void mix(float* values, const float* offsets, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = 5 * values[i] + offsets[i];
}

void run_rounds(const dwell::Context& context, Field& field) {
  const dwell::Buffer& values = field.values();
  Plugin plugin(context);

  // Memory from older code, which dwell uses where it lies.
  const DeviceMemory<float> legacy = cuda_malloc<float>(Field::kCount);
  const dwell::Buffer offsets = dwell::Buffer::wrap(context, legacy.get(), values.shape());
  const dwell::Kernel checked_mix = dwell::kernel_of(context, mix);

  for (int round = 0; round < kRounds; ++round) {
    add<<<Field::kBlocks, Field::kThreads>>>(values.data<float>(), 1.0f);
    check(cudaGetLastError());
    field.scale(3);
    fill<<<Field::kBlocks, Field::kThreads>>>(legacy.get(), static_cast<float>(round));
    check(cudaGetLastError());
    as_guest("a checked launch", [&] { checked_mix.launch(Field::kCount, values, offsets, Field::kCount); });
    as_guest("ordering with a stream", [&] { plugin.reduce(values, kModulus); });
  }
}

int after_rounds(int value) {
  for (int round = 0; round < kRounds; ++round) value = (5 * 3 * (value + 1) + round) % kModulus;
  return value;
}

void check_shared_buffer(const dwell::Context& context) {
  std::vector<float> host(Field::kCount);
  for (int i = 0; i < Field::kCount; ++i) host[i] = static_cast<float>(i % kModulus);

  Field field(context);
  field.values().upload(host);
  run_rounds(context, field);
  field.values().download(host);

  std::vector<float> expected(kModulus);
  for (int value = 0; value < kModulus; ++value) expected[value] = static_cast<float>(after_rounds(value));
  int wrong = 0;
  for (int i = 0; i < Field::kCount; ++i) wrong += host[i] != expected[i % kModulus];
  if (wrong != 0) throw std::runtime_error(std::to_string(wrong) + " values are not the plain loop's");
}

// A bare launch would take the pointer to any buffer.
void show_a_refusal(const dwell::Context& context) {
  const dwell::Buffer integers(context, dwell::shape_of<int>(Field::kThreads));
  try {
    dwell::kernel_of(context, add).launch(Field::kThreads, integers, 1);
  } catch (const dwell::Error& error) {
    if (error.status() != DWELL_ERROR_TYPE) throw;
    std::printf("refused: %s\n", error.what());
    return;
  }
  throw std::runtime_error("a buffer of int was taken for one of float");
}

void share(const dwell::Context& context) {
  check_shared_buffer(context);
  std::printf("%d values are exact after %d rounds on %s\n", Field::kCount, kRounds, context.name().c_str());
  show_a_refusal(context);
}

void be_a_guest(const dwell::Context&) {
  check_with_no_context();
  std::puts("a thread with no CUDA context still has none");
  check_with_own_context();
  std::puts("a thread with a CUDA context of its own still has it");
}

}  // namespace

int main(int argc, char** argv) {
  return run_on_gpu(argc > 1 && std::string_view(argv[1]) == "guest" ? be_a_guest : share);
}
