#include "cuda/user/entries.h"

#include <algorithm>

#include "base/error.h"
#include "cuda/user/scanning.h"
#include "cuda/user/threads.h"

namespace dwell::cuda {
namespace {

class EntryWriter {
 public:
  EntryWriter(const ptx::Function& kernel, const backend::ThreadUse& use, EntryForm form)
      : kernel_(kernel), form_(form), symbol_(form.symbol(std::string(kernel.name))) {
    for (const char axis : {'x', 'y', 'z'}) {
      for (const char* index : {"tid", "ntid", "ctaid"})
        define("mov.u32", index, axis, fmt::format("%{}.{}", index, axis));
      define("mad.lo.u32", "at", axis, fmt::format("%dwell_ctaid_{0}, %dwell_ntid_{0}, %dwell_tid_{0}", axis));
    }
    if (form.packed) stop_outside_extent();
    if (form.halved) stop_other_half(use.independent() ? "at" : "ctaid");
  }

  [[nodiscard]] std::string text() const {
    const std::string own(trimmed(renamed(kernel_.parameters)));
    return fmt::format("\n.visible .entry {}(\n\t{}{}\n)\n{}\n{{\n\t.reg .pred %dwell_stop;\n{}{}}}\n", symbol_, own,
                       parameters_.substr(own.empty() ? 1 : 0), kernel_.directives, test_, renamed(kernel_.body));
  }

 private:
  void define(std::string_view opcode, std::string_view name, char axis, const std::string& operands) {
    test_ += fmt::format("\t.reg .b32 %dwell_{1}_{2};\n\t{0} %dwell_{1}_{2}, {3};\n", opcode, name, axis, operands);
  }

  void add_parameter(std::string_view name, char axis) {
    const std::string parameter = fmt::format("{}_{}_{}", symbol_, name, axis);
    parameters_ += ",\n\t.param .u32 " + parameter;
    define("ld.param.u32", name, axis, "[" + parameter + "]");
  }

  void stop_outside_extent() {
    for (const char axis : {'x', 'y', 'z'}) {
      add_parameter("extent", axis);
      define("mov.u32", "zero", axis, "0");
      define("mov.u32", "one", axis, "1");
      test_ += fmt::format("\tsetp.ge.u32 %dwell_stop, %dwell_at_{0}, %dwell_extent_{0};\n\t@%dwell_stop ret;\n", axis);
    }
  }

  void stop_other_half(std::string_view index) {
    char sum = 'w';
    add_parameter("key", sum);
    for (const char axis : {'x', 'y', 'z'}) {
      add_parameter("weight", axis);
      define("mad.lo.u32", "key", axis,
             fmt::format("%dwell_{1}_{0}, %dwell_weight_{0}, %dwell_key_{2}", axis, index, sum));
      sum = axis;
    }
    test_ += "\tsetp.ge.u32 %dwell_stop, %dwell_key_z, 2147483648;\n\t@%dwell_stop ret;\n";
  }

  // A packed thread is a block of its own, in a grid that is the extent.
  [[nodiscard]] std::string renamed(std::string_view text) const {
    std::string result;
    const char* done = text.data();
    for (const std::string_view name : ptx::names_in(text)) {
      if (!form_.packed || !is_index_register(name)) continue;
      const char* value = name.starts_with("%tid")     ? "zero"
                          : name.starts_with("%ntid")  ? "one"
                          : name.starts_with("%ctaid") ? "at"
                                                       : "extent";
      result += fmt::format("{}%dwell_{}_{}", std::string_view(done, name.data()), value, name.back());
      done = name.data() + name.size();
    }
    return result.append(done, text.data() + text.size());
  }

  const ptx::Function& kernel_;
  EntryForm form_;
  std::string symbol_;
  std::string parameters_;
  std::string test_;
};

}  // namespace

std::string EntryForm::symbol(const std::string& kernel) const {
  return kernel + (packed ? "_dwell_packed" : "") + (halved ? "_dwell_halved" : "");
}

std::vector<EntryForm> further_forms(bool debug) {
  if (debug) return {{true, false}, {false, true}, {true, true}};
  return {{true, false}};
}

std::string entries_for(const std::string& module, const std::vector<EntryForm>& forms) {
  const ptx::Module parsed(module);
  std::string entries;
  for (const ptx::Function& kernel : parsed.functions) {
    // The debugger's tables of -G describe only the entries that the compiler made.
    const bool is_plain = module.find(".debug_info") == std::string::npos &&
                          kernel.directives.find("cluster") == std::string_view::npos &&
                          kernel.directives.find(".reqntid") == std::string_view::npos;
    if (!kernel.is_entry || !is_plain || kernel.name.find("dwell_probe") != std::string_view::npos) continue;
    const backend::ThreadUse use = thread_use(parsed, kernel);
    for (const EntryForm form : forms) {
      if (!form.packed || (use.independent() && !use.indices_in_calls))
        entries += EntryWriter(kernel, use, form).text();
    }
  }
  return entries;
}

std::vector<uint32_t> further_arguments(const backend::Grid& grid) {
  std::vector<uint32_t> values;
  if (grid.packed) values.assign(grid.packed->begin(), grid.packed->end());
  if (grid.half) {
    values.push_back(grid.half->second ? 1U << 31 : 0);
    values.insert(values.end(), grid.half->weights.begin(), grid.half->weights.end());
  }
  return values;
}

}  // namespace dwell::cuda
