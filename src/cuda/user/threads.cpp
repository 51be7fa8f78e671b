#include "cuda/user/threads.h"

#include <algorithm>
#include <map>
#include <set>

namespace dwell::cuda {
namespace {

// Whether each index is only ever moved to a register, and those meet only in blockIdx * blockDim + threadIdx.
bool sees_only_position(const ptx::Function& entry) {
  // What a register holds: "%tid.x" or the like, or "%start.x" for blockIdx.x * blockDim.x.
  std::map<std::string_view, std::string> held;
  std::map<std::string_view, int> assignments;
  for (const ptx::Statement& statement : entry.statements) {
    if (statement.operands.empty()) continue;
    const std::string_view target = statement.operands.front();
    ++assignments[target];
    std::multiset<std::string> indices;
    for (const std::string_view operand : statement.operands) {
      for (const std::string_view name : ptx::names_in(operand)) {
        if (is_index_register(name)) indices.emplace(name);
        if (held.contains(name)) indices.insert(held[name]);
      }
    }
    if (indices.empty()) continue;
    const char axis = indices.begin()->back();
    const auto are = [&](std::initializer_list<std::string> names) {
      return indices.size() + 1 == statement.operands.size() &&
             std::ranges::equal(indices, names, [&](auto& index, auto& name) { return index == name + axis; });
    };
    const bool copies = statement.is("mov") || (statement.is("cvt") && statement.opcode.ends_with("64.u32"));
    const bool multiplies = statement.has("lo") || statement.has("wide");
    if (statement.conditional || assignments[target] > 1) return false;
    if (copies && indices.size() == 1 && !held.contains(target)) {
      held[target] = *indices.begin();
    } else if (statement.is("mul") && multiplies && are({"%ctaid.", "%ntid."})) {
      held[target] = std::string("%start.") + axis;
    } else if (!(statement.is("mad") && multiplies && are({"%ctaid.", "%ntid.", "%tid."})) &&
               !(statement.is("add") && are({"%start.", "%tid."}))) {
      return false;
    }
  }
  return true;
}

void note_register(std::string_view name, backend::ThreadUse& use) {
  use.whole_blocks |= name.starts_with("%lane") || name == "%warpid" || name.starts_with("%cluster");
  if (!is_index_register(name)) return;
  for (size_t axis = 0; axis < use.reads.size(); ++axis) {
    if (name.find('.') != std::string_view::npos && name.back() != "xyz"[axis]) continue;
    use.reads[axis].thread |= name.starts_with("%tid");
    use.reads[axis].block |= name.starts_with("%ctaid");
    use.reads[axis].block_size |= name.starts_with("%ntid");
  }
}

}  // namespace

bool is_index_register(std::string_view name) {
  name = name.substr(0, name.find('.'));
  return name == "%tid" || name == "%ntid" || name == "%ctaid" || name == "%nctaid";
}

backend::ThreadUse thread_use(const ptx::Module& module, const ptx::Function& entry) {
  backend::ThreadUse use;
  use.only_position = sees_only_position(entry);
  for (const ptx::Function* function : module.reached_from(entry)) {
    for (const ptx::Statement& statement : function->statements) {
      use.shared_memory |= statement.has("shared");
      use.whole_blocks |= statement.is("bar") || statement.is("barrier");
      use.warps |= statement.is("activemask") || statement.is("shfl") || statement.is("vote") ||
                   (statement.has("sync") && !statement.is("bar") && !statement.is("barrier"));
      use.multiplies_24_bits |= statement.is("mul24") || statement.is("mad24");
      for (const std::string_view operand : statement.operands) {
        for (const std::string_view name : ptx::names_in(operand)) {
          note_register(name, use);
          use.indices_in_calls |= function != &entry && is_index_register(name);
        }
      }
    }
  }
  use.only_position &= !use.indices_in_calls;
  return use;
}

}  // namespace dwell::cuda
