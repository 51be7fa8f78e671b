/* What compiled.py cannot do through ctypes: Halide's structures and hooks, and loops that keep a GPU's queue full. */

#include <HalideRuntime.h>
#include <HalideRuntimeCuda.h>
#include <stdint.h>
#include <stdio.h>

typedef int (*HalideProgram)(halide_buffer_t* source, halide_buffer_t* result);
typedef int32_t (*DwellRun)(uint64_t pipeline, uint64_t source, uint64_t result);

typedef struct {
  halide_buffer_t buffer;
  halide_dimension_t axes[3];
} Image;

const int image_bytes = sizeof(Image);

/* Empty until Halide reports an error. Programs without assertions return 0 even then. */
char first_error[1024];

static void* cuda_context;

static void keep_error(void* user, const char* message) {
  (void)user;
  if (!first_error[0]) snprintf(first_error, sizeof first_error, "%s", message);
}

static int acquire_context(void* user, void** context, bool create) {
  (void)user;
  (void)create;
  *context = cuda_context;
  return 0;
}

static int release_context(void* user) {
  (void)user;
  return 0;
}

void use_cpu(int threads) {
  halide_set_error_handler(keep_error);
  halide_set_num_threads(threads);
}

void use_gpu(void* context) {
  cuda_context = context;
  halide_set_error_handler(keep_error);
  halide_set_cuda_acquire_context(acquire_context);
  halide_set_cuda_release_context(release_context);
  halide_reuse_device_allocations(NULL, true);
}

/* Makes a zeroed `image` describe packed memory that stays the caller's. Extents start with the innermost. */
int wrap(Image* image, uint64_t address, bool is_float, int bits, int rank, const int* extents) {
  halide_buffer_t* buffer = &image->buffer;
  buffer->type.code = is_float ? halide_type_float : halide_type_uint;
  buffer->type.bits = (uint8_t)bits;
  buffer->type.lanes = 1;
  buffer->dimensions = rank;
  buffer->dim = image->axes;
  for (int axis = 0, stride = 1; axis < rank; stride *= extents[axis++]) {
    image->axes[axis] = (halide_dimension_t){.extent = extents[axis], .stride = stride};
  }
  if (cuda_context) return halide_cuda_wrap_device_ptr(NULL, buffer, address);
  buffer->host = (uint8_t*)(uintptr_t)address;
  return 0;
}

/* `pairs` has a source and a result for each call. Returns when the last result is there. */
int call_halide(HalideProgram program, Image* const* pairs, int calls) {
  int status = 0;
  for (int i = 0; i < calls && status == 0; ++i) status = program(&pairs[2 * i]->buffer, &pairs[2 * i + 1]->buffer);
  return status == 0 && cuda_context ? halide_device_sync(NULL, &pairs[2 * calls - 1]->buffer) : status;
}

/* The same for dwell, but the caller waits. */
int call_dwell(DwellRun run, uint64_t pipeline, const uint64_t* pairs, int calls) {
  int status = 0;
  for (int i = 0; i < calls && status == 0; ++i) status = run(pipeline, pairs[2 * i], pairs[2 * i + 1]);
  return status;
}
