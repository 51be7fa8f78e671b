// What the calls on modules and those on libraries share. Only for use inside call().
#pragma once

#include "driver/state.h"

namespace dwell::fake {

Result load_module(State& now, Handle* module, const void* image);
Result unload_module(State& now, Handle module);
Result function_of(State& now, Handle* function, Handle module, const char* name);

}  // namespace dwell::fake
