#include "cli/messages.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "cli/formats/file.h"

namespace dwell::cli {

// A new descriptor gets the lowest free number. The devices also suit the names /dev/stdin and /dev/stdout.
void hold_standard_descriptors() {
  const auto hold = [](int descriptor, const char* device, int mode) {
    if (fcntl(descriptor, F_GETFD) < 0) File(open(device, mode)).release();
  };
  hold(STDIN_FILENO, "/dev/null", O_WRONLY);
  hold(STDOUT_FILENO, "/dev/full", O_RDONLY);
  hold(STDERR_FILENO, "/dev/null", O_WRONLY);
}

void write_to_standard_error(std::string_view text) noexcept { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace dwell::cli
