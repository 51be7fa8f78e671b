// The rig cannot run what nvcc makes. So an image that the build has made is recognised by its bytes, and its twin, a
// host's build of the same source, runs in its place. Both lie in the folder DWELL_FAKE_IMAGES.
#pragma once

#include <string>

namespace dwell::fake {

// The twin, as the fake NVRTC's cubin, or null. `image` may also be a fatbin's PTX, and have dwell's further entries.
const std::string* twin_of(const char* image);

// A cubin or a fatbin.
bool is_machine_code(const char* image);

}  // namespace dwell::fake
