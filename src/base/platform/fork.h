#pragma once

#ifndef _WIN32
#include <pthread.h>
#endif

namespace dwell::platform {

// The thread that forks calls the first, and then one of the others. Unloading the library removes them.
inline void around_forks([[maybe_unused]] void (*before)(), [[maybe_unused]] void (*in_parent)(),
                         [[maybe_unused]] void (*in_child)()) {
#ifndef _WIN32
  pthread_atfork(before, in_parent, in_child);
#endif
}

}  // namespace dwell::platform
