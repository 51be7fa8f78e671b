#include "cuda/user/cubin.h"

#include <algorithm>

#include "base/error.h"
#include "cuda/user/image.h"
#include "cuda/user/machine_code.h"

namespace dwell::cuda {
namespace {

struct ElfHeader {
  std::array<uint8_t, 16> identity;
  uint16_t type, machine;
  uint32_t version;
  uint64_t entry, segments_at, sections_at;
  uint32_t flags;
  uint16_t bytes, segment_bytes, segments, section_bytes, sections, names_section;
};

struct ElfSection {
  uint32_t name, type;
  uint64_t flags, address, at, bytes;
  uint32_t link, info;
  uint64_t alignment, item_bytes;
};

struct ElfSegment {
  uint32_t type, flags;
  uint64_t at, address, physical_address, bytes, bytes_in_memory, alignment;
};

struct ElfSymbol {
  uint32_t name;
  uint8_t info, other;
  uint16_t section;
  uint64_t value, bytes;
};

enum CubinAttribute { kParameterInfo = 0x17, kWarpInstructions = 0x28, kLongParameterInfo = 0x45 };

std::string_view elf_name(std::string_view table, uint32_t at) {
  const size_t end = table.find('\0', at);
  if (end == std::string_view::npos) refuse_damaged_image("a name in it has no end");
  return table.substr(at, end - at);
}

ElfHeader checked_elf_header(std::string_view bytes) {
  constexpr uint16_t kCudaMachine = 190;
  constexpr uint16_t kRelocatable = 1;
  const auto header = image_field<ElfHeader>(bytes, 0);
  if (header.machine != kCudaMachine) {
    fail(DWELL_ERROR_ARGUMENT, advice(", or give ", "dwell_kernel_wrap", " a function of the loaded library"),
         "image is a program, a library or an object file for the host; make a cubin with nvcc -cubin");
  }
  if (header.type == kRelocatable)
    fail(DWELL_ERROR_ARGUMENT, "image has relocatable code; build it without -rdc, or link it with nvcc -dlink");
  if (header.section_bytes != sizeof(ElfSection) || (header.segments > 0 && header.segment_bytes != sizeof(ElfSegment)))
    refuse_damaged_image("its header is not that of a 64-bit cubin");
  for (uint64_t index = 0; index < header.segments; ++index) {
    const auto segment = image_field<ElfSegment>(bytes, header.segments_at + index * sizeof(ElfSegment));
    image_range(bytes, segment.at, segment.bytes);
  }
  return header;
}

}  // namespace

Cubin::Cubin(std::string_view bytes) {
  constexpr uint32_t kSymbols = 2;
  constexpr uint8_t kIsKernel = 0x10;
  const ElfHeader header = checked_elf_header(bytes);
  const int abi_version = header.identity[8];
  architecture_ = static_cast<int>((abi_version < 8 ? header.flags : header.flags >> 8) & 0xFF);

  const auto section_at = [&](uint64_t index) {
    if (index >= header.sections) refuse_damaged_image("it lacks a section that it names");
    return image_field<ElfSection>(bytes, header.sections_at + index * sizeof(ElfSection));
  };
  // Memory that starts as zeros takes no room in the file: SHT_NOBITS, and NVIDIA's global, local and shared.
  const auto contents = [&](const ElfSection& one) {
    constexpr std::array<uint32_t, 5> kEmptyTypes{8, 0x70000007, 0x70000009, 0x7000000A, 0x70000015};
    return image_range(bytes, one.at, std::ranges::count(kEmptyTypes, one.type) > 0 ? 0 : one.bytes);
  };
  const std::string_view names = contents(section_at(header.names_section));
  for (uint64_t index = 0; index < header.sections; ++index) {
    const ElfSection one = section_at(index);
    const std::string_view data = sections_[elf_name(names, one.name)] = contents(one);
    const std::string_view linked = contents(section_at(one.link));
    for (size_t at = 0; one.type == kSymbols && at < data.size(); at += sizeof(ElfSymbol)) {
      const auto symbol = image_field<ElfSymbol>(data, at);
      const std::string_view name = elf_name(linked, symbol.name);
      if ((symbol.other & kIsKernel) != 0) kernels_.emplace_back(name);
    }
  }
  std::erase_if(kernels_, [&](const std::string& name) { return !sections_.contains(".text." + name); });
}

std::string_view Cubin::section(const std::string& name) const {
  const auto found = sections_.find(name);
  if (found == sections_.end()) refuse_damaged_image(fmt::format("it lacks the section {}", name));
  return found->second;
}

// Each is a byte for its format, one for its name, and two that hold its value or the size of what follows.
std::multimap<int, std::string_view> Cubin::attributes(const std::string& kernel) const {
  constexpr uint8_t kSized = 4;
  std::multimap<int, std::string_view> all;
  for (std::string_view rest = section(".nv.info." + kernel); !rest.empty();) {
    const std::string_view value =
        image_range(rest, 4, image_field<uint8_t>(rest, 0) == kSized ? image_field<uint16_t>(rest, 2) : 0);
    all.emplace(image_field<uint8_t>(rest, 1), value);
    rest.remove_prefix(4 + value.size());
  }
  return all;
}

std::vector<backend::Parameter> Cubin::parameters(const std::string& kernel) const {
  const std::multimap<int, std::string_view> all = attributes(kernel);
  std::vector<backend::Parameter> found(all.count(kParameterInfo) + all.count(kLongParameterInfo));
  for (const auto& [name, value] : all) {
    if (name != kParameterInfo && name != kLongParameterInfo) continue;
    const size_t index = image_field<uint16_t>(value, 4);
    if (index >= found.size()) refuse_damaged_image("its list of parameters has gaps");
    const auto word = image_field<uint32_t>(value, 8);
    found[index] = backend::Parameter::of_size(name == kParameterInfo ? word >> 18 : word & 0xFFFF);
  }
  return found;
}

backend::ThreadUse Cubin::thread_use(const std::string& kernel) const {
  constexpr std::string_view kCode = ".text.";
  // With -G, functions have sections of their own, and which of them a kernel calls is not followed.
  for (const auto& [name, code] : sections_) {
    if (!name.starts_with(kCode) || std::ranges::count(kernels_, name.substr(kCode.size())) > 0) continue;
    const backend::ThreadUse called = machine_thread_use(code, architecture_);
    if (called.shared_memory || called.reads != backend::ThreadUse{}.reads) return backend::ThreadUse::unknown();
  }
  backend::ThreadUse use = machine_thread_use(section(".text." + kernel), architecture_);
  // The compiler's own shuffles, by which it merges a warp's atomics, work in any block, and are not listed.
  use.warps = attributes(kernel).contains(kWarpInstructions);
  return use;
}

}  // namespace dwell::cuda
