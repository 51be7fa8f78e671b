/* A host like LabVIEW: it loads dwell at run time, uploads once, and runs its own kernel a thousand times, each call
 * on another thread. The kernel is what nvcc made of add_ten.cu, so no NVRTC is needed.
 *
 * Only 64-bit integers pass from one call to the next. No thread has a CUDA context, and none picks a grid or a block.
 *
 * load_dll_and_cubin CUBIN_OR_PTX_OR_FATBIN [PATH_OF_LIBDWELL] */
#define _GNU_SOURCE /* for RTLD_NOLOAD. NOLINT(readability-identifier-naming) */
#include <dlfcn.h>
#include <dwell.h> /* for types and constants: the program is not linked to the library */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kCount = 2500, kCalls = 1000, kSkipped = 77 };

static struct {
  __typeof__(dwell_last_error)* last_error;
  __typeof__(dwell_open)* open;
  __typeof__(dwell_counter)* counter;
  __typeof__(dwell_buffer_create)* buffer_create;
  __typeof__(dwell_upload)* upload;
  __typeof__(dwell_download)* download;
  __typeof__(dwell_kernel_load)* kernel_load;
  __typeof__(dwell_kernel_set_buffer)* kernel_set_buffer;
  __typeof__(dwell_kernel_set_integer)* kernel_set_integer;
  __typeof__(dwell_kernel_launch)* kernel_launch;
  __typeof__(dwell_release_all)* release_all;
} dwell;

/* What LabVIEW would carry on wires. */
typedef struct {
  dwell_context context;
  dwell_buffer values;
  dwell_kernel add_ten;
} Wires;

static float host[kCount];
static char image[1 << 20];
static int64_t image_bytes;

static void require(int condition, const char* problem) {
  if (condition) return;
  fprintf(stderr, "%s\n", problem);
  exit(1);
}

static void check(dwell_status status) {
  char message[2048];
  if (status == DWELL_OK) return;
  dwell.last_error(message, sizeof message);
  fprintf(stderr, "%s\n", message);
  exit(status == DWELL_ERROR_NO_DEVICE ? kSkipped : 1);
}

/* ISO C has no cast from dlsym's result to a function pointer. */
static void find(void* library, const char* name, void* function) {
  void* const symbol = dlsym(library, name);
  if (symbol == NULL) require(0, dlerror());
  memcpy(function, &symbol, sizeof symbol);
}

static void* load(const char* path) {
  require(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == NULL, "the library was loaded before it was asked for");
  void* const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (library == NULL) require(0, dlerror());
#define FIND(name) find(library, "dwell_" #name, &dwell.name)
  FIND(last_error);
  FIND(open);
  FIND(counter);
  FIND(buffer_create);
  FIND(upload);
  FIND(download);
  FIND(kernel_load);
  FIND(kernel_set_buffer);
  FIND(kernel_set_integer);
  FIND(kernel_launch);
  FIND(release_all);
  return library;
}

static void* start(void* argument) {
  Wires* wires = argument;
  check(dwell.open("cuda", &wires->context));
  check(dwell.kernel_load(wires->context, image, image_bytes, "add_ten", &wires->add_ten));
  check(dwell.buffer_create(wires->context, DWELL_F32, kCount, 1, 1, &wires->values));
  check(dwell.upload(wires->values, DWELL_F32, host, sizeof host, 0));
  return NULL;
}

static void* calculate(void* argument) {
  const Wires* wires = argument;
  check(dwell.kernel_set_buffer(wires->add_ten, 0, wires->values));
  check(dwell.kernel_set_integer(wires->add_ten, 1, kCount));
  check(dwell.kernel_launch(wires->add_ten, kCount, 1, 1));
  return NULL;
}

static void* fetch(void* argument) {
  const Wires* wires = argument;
  check(dwell.download(wires->values, DWELL_F32, host, sizeof host, 0));
  return NULL;
}

static void on_a_new_thread(void* (*step)(void*), Wires* wires) {
  pthread_t thread;
  require(pthread_create(&thread, NULL, step, wires) == 0 && pthread_join(thread, NULL) == 0, "cannot run a thread");
}

static void read_image(const char* path) {
  FILE* const file = fopen(path, "rb");
  require(file != NULL, "cannot open the kernel's file");
  image_bytes = (int64_t)fread(image, 1, sizeof image, file);
  fclose(file);
}

int main(int argc, char** argv) {
  require(argc > 1, "give the file that nvcc made of add_ten.cu");
  read_image(argv[1]);
  void* const library = load(argc > 2 ? argv[2] : "libdwell.so");
  Wires wires = {0, 0, 0};
  for (int i = 0; i < kCount; ++i) host[i] = (float)i / 4;

  on_a_new_thread(start, &wires);
  for (int call = 0; call < kCalls; ++call) on_a_new_thread(calculate, &wires);
  on_a_new_thread(fetch, &wires);

  int64_t uploaded = 0;
  check(dwell.counter(wires.context, "bytes_uploaded", &uploaded));
  printf("after %d calls the first value is %g, and %lld bytes were uploaded\n", kCalls, host[0], (long long)uploaded);
  for (int i = 0; i < kCount; ++i) require(host[i] == (float)i / 4 + 10 * kCalls, "a value is wrong");
  require(uploaded == sizeof host, "the values were not uploaded exactly once");

  check(dwell.release_all());
  require(dlclose(library) == 0, "cannot unload the library");
  return 0;
}
