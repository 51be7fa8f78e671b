#include "backend/bundle.h"

#include "base/cuda_version.h"
#include "base/error.h"
#include "base/text.h"

namespace dwell::backend {
namespace {

constexpr size_t kDigestBytes = 16;

[[noreturn]] void refuse_damaged() {
  fail(DWELL_ERROR_PIPELINE, "the bundle is cut short or altered; copy it again, or make it anew with `dwell compile`");
}

struct FieldWriter {
  void number(uint64_t value, int size = 4) {
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  }
  void digest(const Digest& value) {
    number(value.low, 8);
    number(value.high, 8);
  }
  void string(std::string_view value) {
    number(value.size(), 8);
    bytes += value;
  }

  std::string bytes;
};

struct FieldReader {
  std::string_view take(uint64_t size) {
    if (size > rest.size()) refuse_damaged();
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
  }

  template <class T = uint32_t>
  T number() {
    T value = 0;
    const std::string_view bytes = take(sizeof value);
    for (size_t i = 0; i < sizeof value; ++i) value |= T{static_cast<uint8_t>(bytes[i])} << (8 * i);
    return value;
  }
  Digest digest() { return {number<uint64_t>(), number<uint64_t>()}; }
  std::string string() { return std::string(take(number<uint64_t>())); }

  std::string_view rest;
};

// What lies between the format version and the checksum, which every format has in these places.
std::string_view checked_body(std::string_view bytes) {
  if (!Bundle::kMagic.starts_with(bytes.substr(0, Bundle::kMagic.size())))
    fail(DWELL_ERROR_PIPELINE, "this is no bundle, or its start is altered; `dwell compile` makes one");
  FieldReader in{bytes};
  in.take(Bundle::kMagic.size());
  const uint32_t format = in.number();
  if (in.rest.size() < kDigestBytes) refuse_damaged();
  const std::string_view body = in.take(in.rest.size() - kDigestBytes);
  const bool whole = in.digest() == Digest::of(bytes.substr(0, bytes.size() - kDigestBytes));
  if (format > Bundle::kFormat) {
    fail(DWELL_ERROR_PIPELINE,
         "the bundle {}has format version {}, which is newer than this release reads (up to {}); upgrade dwell, or "
         "compile the text with this release",
         whole ? "" : "is altered, or ", format, Bundle::kFormat);
  }
  if (!whole || format == 0) refuse_damaged();
  return body;
}

}  // namespace

Bundle Bundle::decode(std::string_view bytes) {
  FieldReader in{checked_body(bytes)};
  Bundle bundle{in.string(), in.string(), in.string(), in.number(), {}};
  for (uint32_t targets = in.number(); targets > 0; --targets) {
    Target& target = bundle.targets.emplace_back();
    target.architecture = in.number();
    const uint32_t kind = in.number();
    if (kind > 1) refuse_damaged();
    target.ptx = kind == 1;
    for (uint32_t kernels = in.number(); kernels > 0; --kernels) {
      const Digest key = in.digest();
      target.kernels[key] = in.string();
    }
  }
  if (!in.rest.empty() || bundle.text.find('\0') != std::string::npos) refuse_damaged();
  return bundle;
}

std::string Bundle::encode() const {
  FieldWriter out{std::string(kMagic)};
  out.number(kFormat);
  out.string(text);
  out.string(inputs);
  out.string(release);
  out.number(compiler);
  out.number(targets.size());
  for (const Target& target : targets) {
    out.number(target.architecture);
    out.number(target.ptx ? 1 : 0);
    out.number(target.kernels.size());
    for (const auto& [key, code] : target.kernels) {
      out.digest(key);
      out.string(code);
    }
  }
  out.digest(Digest::of(out.bytes));
  return std::move(out.bytes);
}

std::string Bundle::Target::name() const { return fmt::format("{}_{}", ptx ? "compute" : "sm", architecture); }

std::string Bundle::target_names() const {
  std::vector<std::string> names;
  names.reserve(targets.size());
  for (const Target& target : targets) names.push_back(target.name());
  return join(names, " ");
}

std::string Bundle::compiler_name() const { return "NVRTC " + cuda_version_text(static_cast<int>(compiler)); }

}  // namespace dwell::backend
