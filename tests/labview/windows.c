#include <windows.h>
/* It needs windows.h first. */
#include <tlhelp32.h>

#include "system.h"

/* The flag has dwell.dll looked for beside the kit. It needs a full path. */
void* load_library(const char* path) {
  char full[MAX_PATH];
  if (GetFullPathNameA(path, sizeof full, full, NULL) == 0) return NULL;
  return LoadLibraryExA(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
}

AnyFunction find_function(void* library, const char* name) { return (AnyFunction)GetProcAddress(library, name); }

void unload_library(void* library) { FreeLibrary(library); }

int is_dwell_loaded(void) { return GetModuleHandleA("dwell_labview.dll") != NULL; }

static DWORD WINAPI run_thread(void* thread) {
  ((Thread*)thread)->body(((Thread*)thread)->argument);
  return 0;
}

int start_thread(Thread* thread) {
  thread->handle = (uintptr_t)CreateThread(NULL, 0, run_thread, thread, 0, NULL);
  return thread->handle != 0;
}

void join_thread(Thread* thread) {
  WaitForSingleObject((HANDLE)thread->handle, INFINITE);
  CloseHandle((HANDLE)thread->handle);
}

void sleep_ms(int milliseconds) { Sleep(milliseconds); }

int64_t count_threads(void) {
  HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  THREADENTRY32 entry = {.dwSize = sizeof entry};
  int64_t count = 0;
  for (BOOL more = Thread32First(snapshot, &entry); more; more = Thread32Next(snapshot, &entry)) {
    count += entry.th32OwnerProcessID == GetCurrentProcessId();
  }
  CloseHandle(snapshot);
  return count;
}

static int64_t heap_bytes(void) {
  HANDLE heaps[64];
  const DWORD count = GetProcessHeaps(ARRAYSIZE(heaps), heaps);
  int64_t bytes = 0;
  for (DWORD i = 0; i < count && i < ARRAYSIZE(heaps); ++i) {
    for (PROCESS_HEAP_ENTRY entry = {0}; HeapWalk(heaps[i], &entry);) {
      if (entry.wFlags & PROCESS_HEAP_ENTRY_BUSY) bytes += entry.cbData;
    }
  }
  return bytes;
}

static int64_t mapped_bytes(void) {
  int64_t bytes = 0;
  MEMORY_BASIC_INFORMATION region;
  for (const char* at = NULL; VirtualQuery(at, &region, sizeof region) != 0; at += region.RegionSize) {
    if (region.State == MEM_COMMIT) bytes += region.RegionSize;
  }
  return bytes;
}

/* Wine's GetProcessHandleCount always gives 0. Handles are multiples of 4, and the lowest free one is used first. */
static int64_t system_handles(void) {
  int64_t count = 0;
  DWORD flags;
  for (uintptr_t handle = 4; handle <= 4096; handle += 4) count += GetHandleInformation((HANDLE)handle, &flags) != 0;
  return count;
}

static int64_t thread_keys(void) {
  enum { kMost = 1088 };
  DWORD keys[kMost];
  int left = 0;
  while (left < kMost && (keys[left] = TlsAlloc()) != TLS_OUT_OF_INDEXES) ++left;
  for (int i = 0; i < left; ++i) TlsFree(keys[i]);
  return kMost - left;
}

/* The first count of keys allocates, so it comes before the heap is measured. */
Usage measure_usage(void) {
  const int64_t keys = thread_keys();
  return (Usage){heap_bytes(), mapped_bytes(), system_handles(), keys};
}
