/* What the host needs of the operating system. linux.c and windows.c each have all of it. */
#ifndef DWELL_TESTS_LABVIEW_SYSTEM_H
#define DWELL_TESTS_LABVIEW_SYSTEM_H

#include <stdint.h>

typedef void (*AnyFunction)(void);

/* These give null if they fail. */
void* load_library(const char* path);
AnyFunction find_function(void* library, const char* name);

void unload_library(void* library);

/* Whether the kit is in the process, or on Linux dwell itself. dwell.dll stays once it is loaded. */
int is_dwell_loaded(void);

typedef struct {
  void (*body)(void*);
  void* argument;
  uintptr_t handle;
} Thread;

/* Gives 0 if it fails. */
int start_thread(Thread* thread);
void join_thread(Thread* thread);
void sleep_ms(int milliseconds);

int64_t count_threads(void);

typedef struct {
  int64_t heap_bytes;
  int64_t mapped_bytes;
  int64_t system_handles; /* open files, and on Windows every kind of object */
  int64_t thread_keys;    /* slots of thread-local storage, of which a process has about a thousand */
} Usage;

Usage measure_usage(void);

#endif
