// Any file is refused with a message, or gives frames that do not depend on what their memory held before.
// An input is a whole file, so the command can read a finding as it is.
#include <sanitizer/allocator_interface.h>
#include <sys/mman.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "cli/errors.h"
#include "cli/formats/format.h"
#include "cli/source_file.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace dwell::cli {
namespace {

// While there is one, new memory is filled with it.
std::optional<uint8_t> garbage;

// ThreadSanitizer calls the hook only after calloc has cleared a block, which filling would undo.
#if __has_feature(thread_sanitizer)
constexpr bool kFills = false;
#else
constexpr bool kFills = true;
#endif

void on_allocation(const volatile void* memory, size_t bytes) {
  constexpr size_t kClearedByCalloc = 64 << 10;  // larger blocks are taken to be clear already
  if (kFills && garbage && bytes <= kClearedByCalloc) std::memset(const_cast<void*>(memory), *garbage, bytes);
}

void on_free(const volatile void* /*memory*/) {}

// The shape and the bytes of the first few frames and the last. Those that are refused, or large, have no bytes.
std::string frames_of(const std::string& path, const ReadOptions& options, uint8_t fill) {
  constexpr int64_t kFirstFrames = 4;
  constexpr int64_t kLargestFrame = 1 << 18;
  std::string seen;
  garbage = fill;
  try {
    const Image image = open_image(path, options);
    for (const std::string& note : image.reader->notes()) seen += note;
    const int64_t count = *image.reader->frames();
    for (int64_t index = 0; index < count; index = index < kFirstFrames ? index + 1 : std::max(index + 1, count - 1)) {
      try {
        const Place place = image.reader->find(index);
        seen += fmt::format("{} {} {}", text_of(place.shape), place.metadata.orientation, place.metadata.alpha);
        if (place.shape.bytes() > kLargestFrame) continue;
        Frame frame(place.shape);
        std::memset(frame.row(0), fill, place.shape.bytes());
        if (image.reader->read(place, frame)) seen.append(reinterpret_cast<char*>(frame.row(0)), place.shape.bytes());
      } catch (const Error&) {
        seen += "a refused frame";
      }
    }
  } catch (const Error&) {
    seen += "a refused file";
  }
  garbage.reset();
  return seen;
}

void try_file(std::span<const uint8_t> bytes) {
  [[maybe_unused]] static const int kHooks = __sanitizer_install_malloc_and_free_hooks(on_allocation, on_free);
  const File file(memfd_create("input", 0));
  file.write(bytes);
  const std::string path = "/proc/self/fd/" + std::to_string(file.descriptor());

  // Its last byte chooses whether the file is also tried as raw frames, as a pipeline or for its palette's indices,
  // and the frames' shape.
  const int choice = bytes.empty() ? 0 : bytes.back();
  std::vector<ReadOptions> ways(1);
  if (choice % 8 == 1)
    ways.emplace_back().raw = {
        checked_shape(kSampleTypes[choice / 8 % kSampleTypes.size()].code, choice / 64 + 1, 1, choice % 7 % 4 + 1)};
  if (choice % 4 == 0) ways.emplace_back().palette_indices = true;
  for (const ReadOptions& options : ways) {
    if (frames_of(path, options, 0x00) == frames_of(path, options, 0xFF)) continue;
    std::cerr << "The frames depend on memory that was never written.\n";
    std::abort();
  }
  try {
    if (choice % 8 == 2 && read_source(path).find_first_of(std::string_view("\r\0", 2)) != std::string::npos) {
      std::cerr << "The text of a pipeline has a CR or a NUL.\n";
      std::abort();
    }
  } catch (const Error&) {
    // As it should be, for most files.
  }
}

// Without this, libpng would refuse nearly every change.
void mend_png_checksums(std::span<uint8_t> file) {
  const std::string_view signature = kPng.signatures.front();
  if (!std::string_view(reinterpret_cast<char*>(file.data()), file.size()).starts_with(signature)) return;
  constexpr size_t kWord = 4;
  for (size_t at = signature.size(); at + 3 * kWord <= file.size();) {
    size_t length = 0;
    for (size_t i = 0; i < kWord; ++i) length = length << 8 | file[at++];
    if (length > file.size() - at - 2 * kWord) return;
    const uLong sum = crc32(0, &file[at], kWord + length);
    at += kWord + length;
    for (int shift = 24; shift >= 0; shift -= 8) file[at++] = static_cast<uint8_t>(sum >> shift);
  }
}

}  // namespace
}  // namespace dwell::cli

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  dwell::cli::try_file({data, size});
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned /*seed*/) {
  size = LLVMFuzzerMutate(data, size, most);
  dwell::cli::mend_png_checksums({data, size});
  return size;
}
