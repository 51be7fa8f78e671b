// A user's source may include any file. So the real NVRTC and the host's preprocessor run every time, and the
// host's library is kept by the preprocessed text.
#include "nvrtc/user_build.h"

#include <iomanip>
#include <optional>
#include <sstream>

#include "files.h"
#include "nvrtc/process.h"
#include "nvrtc/shared_variables.h"

namespace dwell::fake {
namespace {

namespace fs = std::filesystem;

// A comment in the PTX, by which its host build is found again.
constexpr std::string_view kHostNote = "// built for the host as ";

std::optional<std::string> value_of(const std::string& option, const std::string& brief, const std::string& full) {
  for (const std::string& prefix : {full + "=", brief + "=", brief}) {
    if (option.starts_with(prefix)) return option.substr(prefix.size());
  }
  return std::nullopt;
}

// dwell looks for the toolkit's headers beside the NVRTC that it has loaded, which is the fake.
Command with_toolkit_headers(Command command) {
  const fs::path include = fs::canonical(real_nvrtc()).parent_path().parent_path() / "include";
  command.insert(command.end(), {"-I" + include.string(), "-I" + (include / "cccl").string()});
  return command;
}

std::string host_unit(const Source& source, const std::vector<std::string>& symbols, int architecture) {
  std::string macros = "#define __CUDA_ARCH__ " + std::to_string(10 * architecture) + "\n";
  std::string includes;
  for (const std::string& option : source.options) {
    if (const auto macro = value_of(option, "-D", "--define-macro")) {
      const size_t equals = macro->find('=');
      const std::string value = equals == std::string::npos ? "1" : macro->substr(equals + 1);
      macros += "#define " + macro->substr(0, equals) + " " + value + "\n";
    } else if (const auto name = value_of(option, "-U", "--undefine-macro")) {
      macros += "#undef " + *name + "\n";
    } else if (const auto header = value_of(option, "-include", "--pre-include")) {
      includes += "#include \"" + *header + "\"\n";
    }
  }
  std::string entries;
  for (size_t i = 0; i < symbols.size(); ++i) {
    if (source.names[i].starts_with("dwell_probe")) continue;
    entries += "extern \"C\" const auto " + symbols[i] + "_entry = __dwell_entry<&" + source.names[i] + ">;\n";
  }
  return "#include \"" + shim_folder() + "/user/builtins.cuh\"\n" + macros + includes + "#include \"kernel.cu\"\n" +
         entries;
}

Command preprocessing(const Source& source, const KernelFolder& folder) {
  Command more{"-E", "-xc++", folder / "host.cu", "-o", folder / "host.ii", "-I" + folder / "include", "-I."};
  for (const std::string& option : source.options) {
    if (const auto path = value_of(option, "-I", "--include-path")) more.push_back("-I" + *path);
  }
  return host_command(more);
}

// The driver looks variables up by name, so they are exported; but the kernel's own uses must not bind to
// something of that name in the process.
Command compilation(const std::string& stem) {
  return host_command({"-fvisibility=default", "-Wl,-Bsymbolic", "--param=asan-globals=1", "-fno-threadsafe-statics",
                       "-fpermissive", stem + ".ii", DWELL_FAKE_WARP_LIBRARY, "-o", stem + ".so"});
}

void build_for_host(const Source& source, const KernelFolder& folder, int architecture, UserBuild& build) {
  write_file(folder / "host.cu", host_unit(source, build.lowered_names, architecture));
  if (!Process(preprocessing(source, folder), folder / "host.log").succeeds()) {
    build.host_log = folder / "host.log";
    return;
  }
  const std::string text = rewrite_shared_variables(read_file(folder / "host.ii"));
  const std::string stem = folder / std::to_string(std::hash<std::string>{}(text));
  if (!fs::exists(stem + ".passed")) {
    write_file(stem + ".ii", text);
    if (!Process(compilation(stem), stem + ".log").succeeds()) {
      build.host_log = stem + ".log";
      return;
    }
    write_file(stem + ".passed", "");
  }
  build.library = stem + ".so";
}

}  // namespace

bool is_reassembly(const Source& source) { return source.text.find(kHostNote) != std::string::npos; }

UserBuild build_users_kernel(const Source& source, int architecture, bool ptx_only) {
  const KernelFolder folder(source);
  folder.write_source();
  const std::string target = (ptx_only ? "compute_" : "sm_") + std::to_string(architecture);
  UserBuild build;
  build.result = Process(with_toolkit_headers(folder.nvrtc_command(target)), folder / "nvrtc.log").exit_status();
  build.log = read_file(folder / "nvrtc.log");
  if (build.result != 0) return build;
  build.ptx = read_file(folder / "kernel.ptx");
  build.lowered_names = read_lines(folder / "lowered");
  if (is_reassembly(source)) {
    std::istringstream note(source.text.substr(source.text.find(kHostNote) + kHostNote.size()));
    note >> std::quoted(build.library, '\'') >> std::quoted(build.host_log, '\'');
    return build;
  }
  build_for_host(source, folder, architecture, build);
  build.ptx += std::string(kHostNote) + "'" + build.library + "' '" + build.host_log + "'\n";
  return build;
}

}  // namespace dwell::fake
