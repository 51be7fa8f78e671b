#include "driver/twins.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "files.h"

namespace dwell::fake {
namespace {

namespace fs = std::filesystem;

struct Pair {
  std::string image;
  std::string twin;
};

// NAME.twin is that of NAME.cubin, NAME.packed.fatbin and so on.
std::vector<Pair> read_pairs() {
  std::vector<Pair> pairs;
  const char* folder = std::getenv("DWELL_FAKE_IMAGES");
  if (folder == nullptr || !fs::exists(folder)) return pairs;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    const fs::path& path = file.path();
    const fs::path twin = (path.parent_path() / path.stem().stem()).replace_extension("twin");
    if (path != twin && fs::exists(twin)) pairs.push_back({read_file(path), read_file(twin)});
  }
  return pairs;
}

}  // namespace

bool is_machine_code(const char* image) {
  return std::strncmp(image, "\177ELF", 4) == 0 || std::strncmp(image, "\x50\xED\x55\xBA", 4) == 0;
}

const std::string* twin_of(const char* image) {
  static const std::vector<Pair> kPairs = read_pairs();
  std::string_view text = is_machine_code(image) ? "" : image;
  if (const size_t added = text.find("_dwell_"); added != std::string_view::npos)
    text = text.substr(0, text.rfind("\n.visible", added));
  for (const Pair& pair : kPairs) {
    // Like a real driver, this reads past the end of an image that is cut short.
    if (is_machine_code(image)
            ? std::mismatch(pair.image.begin(), pair.image.end(), image).first == pair.image.end()
            : text.find(".entry") != std::string_view::npos && pair.image.find(text) != std::string::npos)
      return &pair.twin;
  }
  return nullptr;
}

}  // namespace dwell::fake
