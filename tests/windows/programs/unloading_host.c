/* Loads, uses and unloads dwell.dll many times, and prints as lines of key=value how much more the process holds
 * afterwards. */
#include <dwell.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>
/* It needs windows.h first. */
#include <tlhelp32.h>

enum { kCycles = 100, kSide = 512, kHighestHandle = 4096, kRivals = 8 };

#define CALL(library, function, ...) \
  ((__typeof__(&function))(void (*)(void))GetProcAddress(library, #function))(__VA_ARGS__)

static void require(int condition, const char* otherwise) {
  if (condition) return;
  fprintf(stderr, "%s\n", otherwise);
  exit(1);
}

static int threads(void) {
  HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  THREADENTRY32 thread = {.dwSize = sizeof thread};
  int count = 0;
  for (BOOL more = Thread32First(snapshot, &thread); more; more = Thread32Next(snapshot, &thread))
    count += thread.th32OwnerProcessID == GetCurrentProcessId();
  CloseHandle(snapshot);
  return count;
}

/* Wine's GetProcessHandleCount gives 0. */
static int handles(void) {
  int count = 0;
  DWORD flags = 0;
  for (uintptr_t handle = 4; handle < kHighestHandle; handle += 4)
    count += GetHandleInformation((HANDLE)handle, &flags) != 0;
  return count;
}

static int first_free_tls_index(void) {
  const DWORD index = TlsAlloc();
  TlsFree(index);
  return (int)index;
}

/* The DLL allocates from msvcrt.dll's heap, as this program does. */
static int heap_bytes(void) {
  _HEAPINFO block = {0};
  int bytes = 0;
  while (_heapwalk(&block) == _HEAPOK) bytes += block._useflag == _USEDENTRY ? (int)block._size : 0;
  return bytes;
}

static HMODULE load(void) {
  const HMODULE dll = LoadLibraryW(L"dwell.dll");
  require(dll != NULL, "dwell.dll does not load");
  return dll;
}

static dwell_status run(HMODULE dll, dwell_pipeline pipeline) {
  uint8_t image[kSide * kSide] = {0};
  return CALL(dll, dwell_process, pipeline, DWELL_U8, kSide, kSide, 1, image, sizeof image, 0, DWELL_U8, image,
              sizeof image, 0);
}

static void cycle(void) {
  static dwell_pipeline released;
  const int threads_before = threads();
  HMODULE dll = load();
  dwell_context context = 0;
  dwell_pipeline pipeline = 0;
  require(CALL(dll, dwell_open, "cpu", &context) == DWELL_OK, "the CPU does not open");
  require(CALL(dll, dwell_pipeline_create, context, "blur(", &pipeline) == DWELL_ERROR_PIPELINE, "bad text passed");
  require(CALL(dll, dwell_pipeline_create, context, "gaussian(2)", &pipeline) == DWELL_OK, "good text was refused");
  require(run(dll, released) == DWELL_ERROR_HANDLE, "a handle that an earlier load released was taken");
  require(run(dll, pipeline) == DWELL_OK, "the run failed");
  require(threads() > threads_before, "the run used no threads");

  FreeLibrary(dll);
  require(GetModuleHandleW(L"dwell.dll") == dll, "dwell's threads lost their code");
  dll = load();
  require(run(dll, pipeline) == DWELL_OK, "a handle that an earlier load left open was refused");

  require(CALL(dll, dwell_release_all, ) == DWELL_OK, "the release failed");
  require(threads() == threads_before, "a thread outlived dwell_release_all");
  released = pipeline;
  FreeLibrary(dll);
}

static DWORD WINAPI compete(void* library) {
  const HMODULE dll = library;
  for (int i = 0; i < kCycles / 2; ++i) {
    dwell_context context = 0;
    dwell_pipeline pipeline = 0;
    require(CALL(dll, dwell_open, "cpu", &context) == DWELL_OK, "the CPU does not open");
    require(CALL(dll, dwell_pipeline_create, context, "gaussian(2)", &pipeline) == DWELL_OK, "good text was refused");
    require(run(dll, pipeline) == DWELL_OK, "the run failed");
    require(CALL(dll, dwell_release, pipeline) == DWELL_OK, "the release failed");
    require(CALL(dll, dwell_release, context) == DWELL_OK, "the release failed");
  }
  return 0;
}

/* A mutex of MinGW's takes a handle when a thread first waits for it. Those that last as long as the process must do so
 * before the count. */
static void contend(void) {
  const HMODULE dll = load();
  HANDLE rivals[kRivals];
  for (int i = 0; i < kRivals; ++i) rivals[i] = CreateThread(NULL, 0, compete, dll, 0, NULL);
  require(WaitForMultipleObjects(kRivals, rivals, TRUE, INFINITE) == WAIT_OBJECT_0, "the threads did not run");
  for (int i = 0; i < kRivals; ++i) CloseHandle(rivals[i]);
  FreeLibrary(dll);
}

int main(void) {
  contend();
  cycle();
  const int before[] = {handles(), first_free_tls_index(), heap_bytes()};
  for (int i = 0; i < kCycles; ++i) cycle();
  const int after[] = {handles(), first_free_tls_index(), heap_bytes()};
  printf("handles=%d\ntls_indices=%d\nbytes_per_cycle=%d\n", after[0] - before[0], after[1] - before[1],
         (after[2] - before[2]) / kCycles);
  return 0;
}
