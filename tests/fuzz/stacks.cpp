// Any metadata on a small stack is refused with a message, or gives frames that come back the same from a TIFF and an
// NPY. The first byte says where the rest goes, and the second how the stack is read.
#include <algorithm>
#include <filesystem>
#include <fstream>

#include "cli/errors.h"
#include "cli/formats/format.h"
#include "cli/formats/tiff_stack.h"
#include "tests/fuzz/memory_file.h"

namespace dwell::cli {
namespace {

constexpr uint32_t kPages = 12;
constexpr uint32_t kTextOffset = 8;

enum class Way { kDescription, kMicroManager, kIndex, kMetaMorph, kLsm, kLabels, kCount };

struct Entry {
  uint16_t tag;
  uint16_t type;
  uint32_t count;
  uint32_t value;
};

// A tag's values are the text, or for Micro-Manager a line of it for each page.
std::vector<Entry> entries_for(Way way, std::string_view text, uint32_t page) {
  enum Kind : uint16_t { kByte = 1, kAscii, kLong = 4, kRational };
  const auto size = static_cast<uint32_t>(text.size());
  size_t line = 0;
  for (uint32_t i = 0; i < page; ++i) line = text.find('\n', line) + 1;
  const auto line_size = static_cast<uint32_t>(std::min(text.find('\n', line), text.size()) - line);
  switch (way) {
    case Way::kDescription: return {{270, kAscii, size, kTextOffset}};
    case Way::kMetaMorph:
      return {{kMetaMorphTag, kLong, 4, kTextOffset}, {kMetaMorphPlanesTag, kRational, kPages, kTextOffset + 32}};
    case Way::kLsm: return {{kZeissLsmTag, kByte, size, kTextOffset}};
    case Way::kLabels:
      return {{270, kAscii, 32, kTextOffset},
              {kImageJTag, kLong, 3, kTextOffset + 32},
              {kImageJValuesTag, kByte, size, kTextOffset + 44}};
    default: return {{kMicroManagerTag, kAscii, line_size, static_cast<uint32_t>(kTextOffset + line)}};
  }
}

// Pages of 3x2, each with samples of its own.
std::string stack_with(Way way, std::string_view text) {
  std::string file("II*\0\0\0\0\0", kTextOffset);
  const auto append = [&](const auto& value) { file.append(reinterpret_cast<const char*>(&value), sizeof value); };
  file += text;
  size_t link = 4;
  for (uint32_t page = 0; page < kPages; ++page) {
    std::vector<Entry> entries{
        {256, 4, 1, 3}, {257, 4, 1, 2}, {258, 3, 1, 8}, {262, 3, 1, 1}, {273, 4, 1, static_cast<uint32_t>(file.size())},
        {279, 4, 1, 6}};
    for (uint32_t i = 0; i < 6; ++i) file += static_cast<char>(6 * page + i);
    std::ranges::copy(entries_for(way, text, page), std::back_inserter(entries));
    std::ranges::sort(entries, {}, &Entry::tag);
    const auto offset = static_cast<uint32_t>(file.size());
    std::memcpy(&file[link], &offset, sizeof offset);
    append(static_cast<uint16_t>(entries.size()));
    for (const Entry& entry : entries) append(entry);
    link = file.size();
    append(uint32_t{0});
  }
  return file;
}

std::vector<Frame> frames_of(const std::string& path, const ReadOptions& options) {
  const std::unique_ptr<Reader> reader = open_image(path, options).reader;
  std::vector<Frame> frames;
  for (int64_t index = 0; index < reader->frames(); ++index) {
    const Place place = reader->find(index);
    reader->read(place, frames.emplace_back(place.shape));
    frames.back().metadata = place.metadata;
  }
  return frames;
}

std::string samples_of(const std::vector<Frame>& frames) {
  std::string all;
  for (const Frame& frame : frames) all.append(frame.bytes().begin(), frame.bytes().end());
  return all;
}

// A folder in which the stack has a sister and an index.
struct Folder {
  Folder() { require(mkdtemp(path.data()) != nullptr, "There is no folder for the stack."); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path); }

  // Some file systems wait for the disk after a file is overwritten.
  void put(const char* name, std::string_view bytes) const {
    std::filesystem::remove(path + '/' + name);
    std::ofstream(path + '/' + name) << bytes;
  }

  std::string path = std::filesystem::temp_directory_path() / "dwell-fuzz-XXXXXX";
};

void try_stack(Way way, int choice, std::string_view text) {
  static const Folder kFolder;
  kFolder.put("a.tif", stack_with(way, text));
  kFolder.put("b.tif", stack_with(Way::kDescription, "the sister"));
  kFolder.put("NDTiff.index", way == Way::kIndex ? text : "");
  ReadOptions options;
  options.volumes = (choice & 1) != 0;
  if ((choice & 2) != 0) options.channels = {"1", "0"};
  options.axes = std::array{"", "", "", "", "zyx", "cxzy", "ptyx", "xtczy"}.at(choice >> 2 & 7);
  std::vector<Frame> frames;
  try {
    frames = frames_of(kFolder.path + "/a.tif", options);
  } catch (const Error&) {
    return;
  }
  for (const Format* format : {&kTiff, &kNpy}) {
    const auto differs = [&](const Frame& one) { return one.shape().slice() != frames.front().shape().slice(); };
    if (format == &kNpy && std::ranges::any_of(frames, differs)) return;
    const File copy = file_with("");
    const std::unique_ptr<Writer> writer = format->write(copy);
    for (const Frame& frame : frames) {
      for (int64_t z = 0; z < frame.shape().slices(); ++z) writer->write(frame.slice(z));
    }
    writer->finish();
    require(samples_of(frames_of(path_of(copy), {})) == samples_of(frames), "A written stack gives other frames.");
  }
}

}  // namespace
}  // namespace dwell::cli

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using dwell::cli::Way;
  if (size < 2) return 0;
  dwell::cli::try_stack(static_cast<Way>(data[0] % static_cast<int>(Way::kCount)), data[1],
                        {reinterpret_cast<const char*>(data) + 2, size - 2});
  return 0;
}
