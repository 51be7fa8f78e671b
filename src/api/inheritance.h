// What a forked child keeps of its parent's objects.
//
// The parent's other threads may have been anywhere, so the child never uses the context that it inherits: not its
// locks, threads, pool or compiled code. It opens another, and moves over only the images, the pipelines' settings
// and their earlier frames, which change under fork_lock() or in one store. No samples are copied.
#pragma once

#include <map>

#include "api/handles.h"

namespace dwell::api {

// A context comes first among its own.
using Objects = std::map<dwell_handle, LiveObject>;

// Of a context on the CPU: itself, and its buffers and pipelines, under the same handles. What is left in `parents`
// must never be used or destroyed.
Objects inherit(Objects& parents) noexcept;

}  // namespace dwell::api
