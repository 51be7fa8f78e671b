/* compiled_host IMAGE: adds 10 a hundred times with nvcc's image of examples/add_ten.cu, through a buffer and through a
 * second one that shares its memory. It prints what it finds. */
#include <dwell.h>
#include <stdio.h>
#include <stdlib.h>

enum { kCount = 2500, kRounds = 100 };

static void show_error(void) {
  char message[2048];
  dwell_last_error(message, sizeof message);
  puts(message);
}

static void check(dwell_status status) {
  if (status == DWELL_OK) return;
  show_error();
  exit(1);
}

int main(int argc, char** argv) {
  static char image[1 << 20];
  static float values[kCount];
  FILE* const file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  if (file == NULL) return 1;
  const int64_t bytes = (int64_t)fread(image, 1, sizeof image, file);
  fclose(file);

  dwell_context context;
  dwell_kernel kernel;
  dwell_buffer buffers[2];
  uint64_t address = 0;
  for (int i = 0; i < kCount; ++i) values[i] = (float)i;
  check(dwell_open("cuda", &context));
  check(dwell_buffer_create(context, DWELL_F32, kCount, 1, 1, &buffers[0]));
  check(dwell_buffer_address(buffers[0], &address, NULL));
  check(dwell_buffer_wrap(context, address, DWELL_F32, kCount, 1, 1, 0, &buffers[1]));
  check(dwell_upload(buffers[0], DWELL_F32, values, sizeof values, 0));

  if (dwell_kernel_load(context, image, bytes - 9, "add_ten", &kernel) != DWELL_OK) show_error();
  check(dwell_kernel_load(context, image, bytes, "add_ten", &kernel));
  if (dwell_kernel_set_real(kernel, 1, 0.5) != DWELL_OK) show_error();
  check(dwell_kernel_set_integer(kernel, 1, kCount));
  for (int round = 0; round < kRounds; ++round) {
    check(dwell_kernel_set_buffer(kernel, 0, buffers[round % 2]));
    check(dwell_kernel_launch(kernel, kCount, 1, 1));
  }
  check(dwell_download(buffers[0], DWELL_F32, values, sizeof values, 0));
  int wrong = 0;
  for (int i = 0; i < kCount; ++i) wrong += values[i] != (float)(i + 10 * kRounds);
  printf("wrong=%d\n", wrong);
  return dwell_release(context);
}
