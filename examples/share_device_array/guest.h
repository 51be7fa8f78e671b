// Checks that dwell leaves the calling thread's current CUDA context alone. These functions throw if it does not.
#pragma once

#include <functional>
#include <string>

// Makes a dwell call between two looks at the current context.
void as_guest(const std::string& what, const std::function<void()>& call);

// Each makes calls of every kind, on a new thread.
void check_with_no_context();
void check_with_own_context();
