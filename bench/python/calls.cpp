// dwell_bench_calls DEVICE: the microseconds that the host spends on a tiny run through the C ABI, first into a given
// buffer and then into a new one; on a GPU also on a launch of a user's kernel, and on a run on wrapped memory. main.py
// does the same from Python.
#include <dwell.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr uint64_t kLegacyStream = 1;
constexpr const char* kFill = R"(__global__ void fill(unsigned char* out, int value, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = value;
})";

void must(dwell_status status) {
  if (status == DWELL_OK) return;
  std::array<char, 1024> message{};
  dwell_last_error(message.data(), message.size());
  std::fprintf(stderr, "%s\n", message.data());
  std::exit(1);
}

// A round has far fewer calls than fill the driver's queue, and the wait after it is not timed.
template <class Call>
double median_microseconds(dwell_context context, const Call& call) {
  constexpr int kCalls = 100;
  std::array<double, 201> rounds{};
  for (double& round : rounds) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kCalls; ++i) call();
    round = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / kCalls;
    must(dwell_sync(context));
  }
  std::sort(rounds.begin(), rounds.end());
  return rounds[rounds.size() / 2];
}

}  // namespace

int main(int count, char** arguments) {
  dwell_context context = 0;
  dwell_pipeline pipeline = 0;
  must(dwell_open(count > 1 ? arguments[1] : "auto", &context));
  must(dwell_pipeline_create(context, "threshold(1)", &pipeline));
  const auto create = [&] {
    dwell_buffer buffer = 0;
    must(dwell_buffer_create(context, DWELL_U8, 8, 8, 1, &buffer));
    return buffer;
  };
  const dwell_buffer source = create();
  const dwell_buffer target = create();
  std::printf("%f\n", median_microseconds(context, [&] { must(dwell_run(pipeline, source, target)); }));
  std::printf("%f\n", median_microseconds(context, [&] {
                const dwell_buffer fresh = create();
                must(dwell_run(pipeline, source, fresh));
                must(dwell_release(fresh));
              }));
  if (uint64_t address = 0; dwell_buffer_address(create(), &address, nullptr) == DWELL_OK) {
    dwell_kernel kernel = 0;
    must(dwell_kernel_create(context, kFill, "fill", "", &kernel));
    std::printf("%f\n", median_microseconds(context, [&] {
                  must(dwell_kernel_set_buffer(kernel, 0, target));
                  must(dwell_kernel_set_integer(kernel, 1, 7));
                  must(dwell_kernel_set_integer(kernel, 2, 64));
                  must(dwell_kernel_launch(kernel, 64, 1, 1));
                }));
    std::printf("%f\n", median_microseconds(context, [&] {
                  dwell_buffer wrapped = 0;
                  must(dwell_buffer_wrap(context, address, DWELL_U8, 8, 8, 1, 0, &wrapped));
                  must(dwell_order_after(context, kLegacyStream));
                  must(dwell_run(pipeline, wrapped, target));
                  must(dwell_release(wrapped));
                }));
  }
  return dwell_release(context);
}
