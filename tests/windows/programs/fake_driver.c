/* A stand-in for nvcuda.dll that keeps the books of one GPU. Memory and copies are real and happen at once; a launch
 * is checked and counted, but runs nothing. When the process ends, it prints what is still held. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { kInvalidValue = 1, kOutOfMemory = 2, kInvalidImage = 200, kNotReady = 600, kAlreadyRegistered = 712 };
enum { kMostHeld = 4096, kPollsUntilReady = 20 };

typedef enum { kFree, kPinned, kDevice, kRegistered, kStream, kEvent, kModule } Kind;

/* A handle is the address of its entry, and memory is known by its start. */
typedef struct {
  Kind kind;
  char* start;
  size_t bytes;
  int polls_left;
} Held;

static Held held[kMostHeld];
static SRWLOCK lock = SRWLOCK_INIT;
static DWORD depth_slot; /* how often this thread has pushed the context */
static LONG retained;
static LONG launches;
static int ended;

static void require(int condition, const char* otherwise) {
  if (condition) return;
  fprintf(stderr, "fake driver: %s\n", otherwise);
  fflush(stderr);
  TerminateProcess(GetCurrentProcess(), 3);
}

static intptr_t depth(void) {
  require(!ended, "a call came while the process was ending");
  return (intptr_t)TlsGetValue(depth_slot);
}

/* The entry of `kind` that has this handle or holds this address; for kFree, any memory that holds it. */
static Held* find(Kind kind, const void* address) {
  Held* found = NULL;
  require(depth() > 0 && retained > 0, "no context is current");
  AcquireSRWLockShared(&lock);
  for (Held* entry = held; entry < held + kMostHeld && found == NULL; ++entry) {
    const int fits = entry->kind != kFree && (kind == kFree || entry->kind == kind);
    if (fits && (uintptr_t)address - (uintptr_t)entry->start < entry->bytes) found = entry;
  }
  ReleaseSRWLockShared(&lock);
  return found;
}

static Held* get(Kind kind, const void* address) {
  Held* entry = find(kind, address);
  require(entry != NULL, "a handle or an address is stale");
  return entry;
}

static int add(Kind kind, void* start, size_t bytes, void** out) {
  Held* entry = held;
  require(depth() > 0 && retained > 0, "no context is current");
  AcquireSRWLockExclusive(&lock);
  while (entry->kind != kFree) require(++entry < held + kMostHeld, "too much is held");
  *entry = (Held){kind, start != NULL ? start : (char*)entry, bytes, 0};
  *out = entry->start;
  ReleaseSRWLockExclusive(&lock);
  return 0;
}

static int drop(Kind kind, void* address) {
  Held* entry = get(kind, address);
  AcquireSRWLockExclusive(&lock);
  entry->kind = kFree;
  ReleaseSRWLockExclusive(&lock);
  if (kind == kDevice || kind == kPinned) _aligned_free(address);
  return 0;
}

static int allocate(Kind kind, size_t bytes, void** out) {
  void* memory = _aligned_malloc(bytes, 256);
  return memory == NULL ? kOutOfMemory : add(kind, memset(memory, 0xa5, bytes), bytes, out);
}

static char* on_device(char* address, size_t bytes) {
  const Held* block = get(kDevice, address);
  require(address + bytes <= block->start + block->bytes, "a copy leaves its allocation");
  return address;
}

static int copy(void* to, const void* from, size_t bytes, void* stream) {
  get(kStream, stream);
  memcpy(to, from, bytes);
  return 0;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved) {
  (void)self, (void)reserved;
  if (reason == DLL_PROCESS_ATTACH) depth_slot = TlsAlloc();
  if (reason == DLL_PROCESS_DETACH) {
    int count = retained;
    for (int i = 0; i < kMostHeld; ++i) count += held[i].kind != kFree;
    printf("driver_launches=%ld\ndriver_held=%d\n", launches, count);
    fflush(stdout);
    ended = 1;
  }
  return TRUE;
}

/* With no function marked for export, MinGW exports them all. Many ignore some of their parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* The signatures are NVIDIA's. NOLINTBEGIN(misc-unused-parameters) */

int cuInit(unsigned flags) { return flags == 0 ? 0 : kInvalidValue; }
int cuDriverGetVersion(int* out) { return *out = 13000, 0; }
int cuGetErrorName(int error, const char** out) { return *out = "CUDA_ERROR", 0; }
int cuGetErrorString(int error, const char** out) { return *out = "from the fake driver", 0; }
int cuDeviceGetCount(int* out) { return *out = 1, 0; }
int cuDeviceGet(int* out, int ordinal) { return *out = ordinal, 0; }
int cuDeviceGetName(char* out, int room, int device) { return snprintf(out, room, "Fake Windows GPU"), 0; }
int cuDeviceTotalMem_v2(size_t* out, int device) { return *out = (size_t)8 << 30, 0; }
int cuMemGetInfo_v2(size_t* available, size_t* total) { return *available = *total = (size_t)8 << 30, 0; }

int cuDeviceGetAttribute(int* out, int attribute, int device) {
  static const int kValues[] = {[1] = 1024, 1024, 1024, 64, INT32_MAX, 65535, 65535, [16] = 4, [75] = 9, [97] = 232448};
  if (attribute < 0 || attribute >= (int)ARRAYSIZE(kValues)) return kInvalidValue;
  return *out = kValues[attribute], 0;
}

int cuDevicePrimaryCtxRetain(void** out, int device) { return InterlockedIncrement(&retained), *out = &retained, 0; }

int cuDevicePrimaryCtxRelease_v2(int device) {
  require(!ended && InterlockedDecrement(&retained) >= 0, "the context was released too often, or too late");
  return 0;
}

int cuCtxPushCurrent_v2(void* context) { return TlsSetValue(depth_slot, (void*)(depth() + 1)), 0; }

int cuCtxPopCurrent_v2(void** out) {
  require(depth() > 0, "there is no context to pop");
  if (out != NULL) *out = &retained;
  return TlsSetValue(depth_slot, (void*)(depth() - 1)), 0;
}

int cuMemAlloc_v2(void** out, size_t bytes) { return allocate(kDevice, bytes, out); }
int cuMemFree_v2(void* address) { return drop(kDevice, address); }
int cuMemHostAlloc(void** out, size_t bytes, unsigned flags) { return allocate(kPinned, bytes, out); }
int cuMemFreeHost(void* address) { return drop(kPinned, address); }
int cuMemHostUnregister(void* address) { return drop(kRegistered, address); }

int cuMemHostRegister_v2(char* start, size_t bytes, unsigned flags) {
  void* same = NULL;
  if (find(kFree, start) != NULL || find(kFree, start + bytes - 1) != NULL) return kAlreadyRegistered;
  return add(kRegistered, start, bytes, &same);
}

int cuPointerGetAttributes(unsigned count, const int* attributes, void** values, char* address) {
  enum { kMemoryType = 2, kDevicePointer = 3, kOrdinal = 9, kRangeStart = 11, kRangeSize = 12 };
  const Held* block = find(kFree, address);
  for (unsigned i = 0; block != NULL && i < count; ++i) {
    if (attributes[i] == kMemoryType) *(unsigned*)values[i] = block->kind == kDevice ? 2 : 1;
    if (attributes[i] == kDevicePointer) *(char**)values[i] = address;
    if (attributes[i] == kOrdinal) *(int*)values[i] = 0;
    if (attributes[i] == kRangeStart) *(char**)values[i] = block->start;
    if (attributes[i] == kRangeSize) *(size_t*)values[i] = block->bytes;
  }
  return 0;
}

int cuMemcpyHtoDAsync_v2(char* to, char* from, size_t bytes, void* stream) {
  return copy(on_device(to, bytes), from, bytes, stream);
}

int cuMemcpyDtoHAsync_v2(char* to, char* from, size_t bytes, void* stream) {
  return copy(to, on_device(from, bytes), bytes, stream);
}

int cuMemcpyDtoDAsync_v2(char* to, char* from, size_t bytes, void* stream) {
  return copy(on_device(to, bytes), on_device(from, bytes), bytes, stream);
}

typedef struct {
  size_t x, y;
  unsigned type;
  char *host, *device, *array;
  size_t pitch;
} Side;

typedef struct {
  Side from, to;
  size_t bytes, rows;
} Copy2d;

static char* row_of(const Side* side, size_t y, size_t bytes) {
  const size_t offset = (side->y + y) * side->pitch + side->x;
  return side->type == 1 ? side->host + offset : on_device(side->device + offset, bytes);
}

int cuMemcpy2DAsync_v2(const Copy2d* job, void* stream) {
  for (size_t y = 0; y < job->rows; ++y)
    copy(row_of(&job->to, y, job->bytes), row_of(&job->from, y, job->bytes), job->bytes, stream);
  return 0;
}

int cuMemsetD8Async(char* to, unsigned char value, size_t bytes, void* stream) {
  return get(kStream, stream), memset(on_device(to, bytes), value, bytes), 0;
}

int cuStreamCreate(void** out, unsigned flags) { return add(kStream, NULL, 1, out); }
int cuStreamDestroy_v2(void* stream) { return drop(kStream, stream); }
int cuCtxSynchronize(void) { return 0; }
int cuStreamSynchronize(void* stream) { return get(kStream, stream), 0; }
int cuStreamWaitEvent(void* stream, void* event, unsigned flags) { return get(kStream, stream), get(kEvent, event), 0; }
int cuEventCreate(void** out, unsigned flags) { return add(kEvent, NULL, 1, out); }
int cuEventDestroy_v2(void* event) { return drop(kEvent, event); }
int cuEventSynchronize(void* event) { return get(kEvent, event)->polls_left = 0; }
int cuEventElapsedTime(float* out, void* from, void* to) { return get(kEvent, from), get(kEvent, to), *out = 0, 0; }

/* An event is late enough that a feed which polls it has to sleep. */
int cuEventRecord(void* event, void* stream) { return get(kEvent, event)->polls_left = kPollsUntilReady, 0; }
int cuEventQuery(void* event) { return get(kEvent, event)->polls_left-- > 0 ? kNotReady : 0; }

/* The fake NVRTC's images start with these bytes, which a file opened as text would not keep. */
/* With this it takes nvcc's images of examples/add_ten.cu. It cannot run their code, so a launch does what that kernel
 * would, for each thread of the grid that it is given. */
#ifndef ADDS_TEN
#define ADDS_TEN 0
#endif

int cuModuleLoadData(void** out, const char* image) {
  return ADDS_TEN || strncmp(image, "cubin\r\n\x1a\n", 9) == 0 ? add(kModule, NULL, 1, out) : kInvalidImage;
}

int cuModuleUnload(void* module) { return drop(kModule, module); }
int cuModuleGetFunction(void** out, void* module, const char* name) { return *out = get(kModule, module), 0; }
int cuModuleGetGlobal_v2(void** out, size_t* bytes, void* module, const char* name) { return 500; /* not found */ }
int cuFuncGetAttribute(int* out, int attribute, void* function) { return *out = attribute == 0 ? 1024 : 0, 0; }
int cuFuncSetAttribute(void* function, int attribute, int value) { return get(kModule, function), 0; }

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* out, void* function, int threads, size_t shared_bytes) {
  return get(kModule, function), *out = 2048 / threads, 0;
}

typedef struct {
  unsigned grid[3], block[3], shared_bytes;
  void* stream;
} Launch;

int cuLaunchKernelEx(const Launch* launch, void* function, void** parameters, void** extra) {
  const unsigned threads = launch->block[0] * launch->block[1] * launch->block[2];
  get(kModule, function);
  get(kStream, launch->stream);
  require(threads >= 1 && threads <= 1024 && launch->grid[0] >= 1, "a launch is outside the limits");
  InterlockedIncrement(&launches);
  if (!ADDS_TEN) return 0;
  float* const values = *(float**)parameters[0];
  const unsigned count = *(unsigned*)parameters[1];
  on_device((char*)values, count * sizeof(float));
  for (unsigned i = 0; i < launch->grid[0] * launch->block[0] && i < count; ++i) values[i] += 10;
  return 0;
}
/* NOLINTEND(misc-unused-parameters) */
