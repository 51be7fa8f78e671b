/* The VI of docs/labview.md in which a dwell buffer goes to your own DLL, own_dll.cu. This program stands in for
 * LabVIEW: each numbered node runs on a new thread, and only numbers pass between them. */
#include <dwell_labview.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

int own_add_ten(uint64_t address, int count);
int own_kernel(uint64_t* out);

enum { kF32 = 6, kCudaKernel = 2, kNoDevice = 7009, kSkipped = 77 };
enum { kCount = 2500, kRounds = 100 };

/* The wires, and the error cluster. */
static uint64_t instance, context, buffer, address, function, kernel;
static int64_t stride;
static float values[kCount];
static int error;
static char message[1024];

#define MESSAGE message, sizeof message

static int call(int node) {
  switch (node) {
    case 1: return dwell_lv_open(&instance, "cuda", &context, MESSAGE);
    case 2: return dwell_lv_buffer_create(context, kF32, kCount, 1, 1, &buffer, MESSAGE);
    case 3: return dwell_lv_upload_f32(buffer, values, kCount, MESSAGE);
    case 4: return dwell_lv_buffer_address(buffer, &address, &stride, MESSAGE);
    case 5: return own_add_ten(address, kCount);
    case 6: return own_kernel(&function);
    case 7: return dwell_lv_kernel_wrap(context, function, kCudaKernel, "", &kernel, MESSAGE);
    case 8: return dwell_lv_kernel_set_buffer(kernel, 0, buffer, MESSAGE);
    case 9: return dwell_lv_kernel_set_integer(kernel, 1, kCount, MESSAGE);
    case 10: return dwell_lv_kernel_launch(kernel, kCount, 1, 1, MESSAGE);
    default: return dwell_lv_download_f32(buffer, values, kCount, MESSAGE);
  }
}

static void* in_thread(void* node) {
  error = call(*(int*)node);
  if (error != 0) fprintf(stderr, "node %d gave %d: %s\n", *(int*)node, error, message);
  return NULL;
}

/* An incoming error skips a node. */
static void run(int node) {
  pthread_t thread;
  if (error == 0 && (pthread_create(&thread, NULL, in_thread, &node) != 0 || pthread_join(thread, NULL) != 0))
    error = -1;
}

int main(void) {
  for (int i = 0; i < kCount; ++i) values[i] = (float)i / 4;
  for (int node = 1; node <= 11; ++node) {
    const int rounds = node == 5 || node == 10 ? kRounds : 1;
    for (int round = 0; round < rounds; ++round) run(node);
  }
  dwell_lv_unreserve(&instance); /* as LabVIEW does when the VI stops, which releases the context */
  if (error != 0) return error == kNoDevice && context == 0 ? kSkipped : 1;

  int wrong = 0;
  for (int i = 0; i < kCount; ++i) wrong += values[i] != (float)i / 4 + 2 * 10 * kRounds;
  printf("after %d launches by the DLL and %d by dwell, %d values are wrong\n", kRounds, kRounds, wrong);
  return wrong != 0;
}
