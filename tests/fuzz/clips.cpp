// Any file is refused with a message, or gives frames that come back the same from a lossless clip.
extern "C" {
#include <libavutil/mem.h>
}

#include <algorithm>

#include "cli/errors.h"
#include "cli/formats/foreign.h"
#include "cli/formats/video.h"
#include "tests/fuzz/memory_file.h"

namespace dwell::cli {
namespace {

// Those that are small and have the shape of the first.
std::vector<Frame> first_frames(const File& file) {
  constexpr int64_t kMostFrames = 4;
  constexpr int64_t kLargestFrame = 1 << 16;
  const std::unique_ptr<Reader> reader = kVideo.read(File::open_to_read(path_of(file)), {});
  std::vector<Frame> frames;
  for (int64_t index = 0; index < std::min(reader->frames().value_or(0), kMostFrames); ++index) {
    const Place place = reader->find(index);
    if (place.shape != reader->shape() || place.shape.bytes() > kLargestFrame) break;
    reader->read(place, frames.emplace_back(place.shape));
    frames.back().metadata = place.metadata;
  }
  return frames;
}

void try_clip(std::string_view bytes) {
  const File copy = file_with("");
  std::vector<Frame> frames;
  try {
    const File file = file_with(bytes);
    require_not_foreign(path_of(file));
    frames = first_frames(file);
    if (frames.empty()) return;
    const std::unique_ptr<Writer> writer = kMatroska.write(copy);
    for (const Frame& frame : frames) writer->write(frame);
    writer->finish();
  } catch (const Error&) {
    return;
  }
  const auto same = [](const Frame& one, const Frame& other) { return std::ranges::equal(one.bytes(), other.bytes()); };
  require(std::ranges::equal(first_frames(copy), frames, same), "A lossless clip gives other samples.");
}

}  // namespace
}  // namespace dwell::cli

// The module is loaded here, so that libFuzzer counts its edges. FFmpeg believes a header's size.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  setenv("DWELL_THREADS", "1", 1);
  av_max_alloc(16 << 20);
  dwell::cli::kMatroska.require_fit({dwell::Type::kU8, 1, 1, 1}, {});
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  dwell::cli::try_clip({reinterpret_cast<const char*>(data), size});
  return 0;
}
