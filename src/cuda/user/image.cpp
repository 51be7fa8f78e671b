#include "cuda/user/image.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "cuda/user/cubin.h"
#include "cuda/user/scanning.h"

namespace dwell::cuda {
namespace {

constexpr std::string_view kElfMagic = "\177ELF";
constexpr std::string_view kFatbinMagic = "\x50\xED\x55\xBA";

[[noreturn]] void refuse_foreign_image() {
  fail(DWELL_ERROR_ARGUMENT, advice(", or give CUDA C++ to ", "dwell_kernel_create"),
       "image is no PTX, cubin or fatbin; make one with nvcc -ptx, -cubin or -fatbin");
}

ImagePart ptx_part(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  const std::string plain = without_comments(std::string(text));
  if (!trimmed(plain).starts_with(".version")) refuse_foreign_image();
  ImagePart part{.is_ptx = true, .code = text};
  if (const size_t at = plain.find('_', plain.find(".target")); at != std::string::npos)
    std::from_chars(plain.data() + at + 1, plain.data() + plain.size(), part.architecture);
  if (part.architecture == 0) refuse_damaged_image("its PTX names no target");
  const size_t entry = plain.rfind(".entry");
  const size_t body = plain.find('{', entry);
  if (entry != std::string::npos && closing(plain, body) == std::string::npos)
    refuse_damaged_image("its PTX ends inside a kernel");
  return part;
}

ImagePart cubin_part(std::string_view code) { return {.architecture = Cubin(code).architecture(), .code = code}; }

// The file and each part start with a header that gives its own size, and the size of what follows it.
std::vector<ImagePart> fatbin_parts(std::string_view image) {
  enum Kind : uint16_t { kPtx = 1, kCubin = 2 };
  std::string_view rest = image_range(image, image_field<uint16_t>(image, 6), image_field<uint64_t>(image, 8));
  std::vector<ImagePart> parts;
  while (!rest.empty()) {
    const std::string_view header = image_range(rest, 0, image_field<uint32_t>(rest, 4));
    const std::string_view code = image_range(rest, header.size(), image_field<uint64_t>(header, 8));
    const std::string_view packed = image_range(code, 0, image_field<uint32_t>(header, 16));
    const bool compressed = image_field<uint64_t>(header, 56) != 0;  // the size that it unpacks to
    const auto kind = image_field<uint16_t>(header, 0);
    image_range(header, image_field<uint32_t>(header, 32), image_field<uint32_t>(header, 36));  // a file's name
    if (kind == kPtx || kind == kCubin) {
      const ImagePart unread{kind == kPtx, image_field<uint16_t>(header, 28), true, packed};
      parts.push_back(compressed ? unread : (kind == kPtx ? ptx_part(code) : cubin_part(code)));
    }
    rest.remove_prefix(header.size() + code.size());
  }
  if (parts.empty()) fail(DWELL_ERROR_ARGUMENT, "image is a fatbin with no PTX and no cubin; build it without -dlto");
  return parts;
}

}  // namespace

bool ImagePart::runs_on(int capability) const {
  return architecture <= capability && (is_ptx || architecture / 10 == capability / 10);
}

std::vector<ImagePart> parts_of(std::string_view image) {
  if (image.starts_with(kFatbinMagic)) return fatbin_parts(image);
  return {image.starts_with(kElfMagic) ? cubin_part(image) : ptx_part(image)};
}

const ImagePart* best_part(const std::vector<ImagePart>& parts, bool ptx, int capability) {
  const ImagePart* best = nullptr;
  for (const ImagePart& part : parts) {
    if (part.is_ptx == ptx && part.runs_on(capability) && (best == nullptr || part.architecture > best->architecture))
      best = &part;
  }
  return best;
}

std::string describe(const std::vector<ImagePart>& parts) {
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), [](const ImagePart& part) {
    return fmt::format("{}_{}", part.is_ptx ? "PTX for compute" : "sm", part.architecture);
  });
  return join(names, ", ");
}

void refuse_damaged_image(std::string_view why) {
  fail(DWELL_ERROR_ARGUMENT, "image is cut short or damaged: {}; pass the whole file, read as binary", why);
}

std::string_view image_range(std::string_view bytes, uint64_t at, uint64_t count) {
  if (at > bytes.size() || count > bytes.size() - at) refuse_damaged_image("a part of it lies past its end");
  return bytes.substr(at, count);
}

}  // namespace dwell::cuda
