#include "cuda/user/accesses.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "cuda/user/origins.h"
#include "cuda/user/scanning.h"

namespace dwell::cuda {
namespace {

using backend::Access;
using ptx::declared_name;
using ptx::is_address;
using ptx::Statement;

// The root of all local and shared memory, and of string literals.
constexpr std::string_view kPrivateMemory = "private memory";

bool is_atomic(const Statement& statement) { return statement.is("atom") || statement.is("red"); }

bool is_load(const Statement& statement) {
  return statement.is("ld") || statement.is("ldu") || statement.is("prefetch") || statement.is("tex") ||
         statement.is("tld4");
}

bool is_private(const Statement& statement) {
  return (is_load(statement) || is_atomic(statement) || statement.is("st")) &&
         (statement.has("local") || statement.has("shared") || statement.has("param"));
}

bool writes_memory(const Statement& statement) {
  return !is_load(statement) && !is_private(statement) && std::ranges::any_of(statement.operands, is_address);
}

// Of st.global.v4.u8, 4.
int64_t bytes_stored(const Statement& statement) {
  const int bits = parse_count(statement.opcode.substr(statement.opcode.rfind('.') + 2)).value_or(128);
  return int64_t{bits} / 8 * (statement.has("v2") ? 2 : (statement.has("v4") ? 4 : (statement.has("v8") ? 8 : 1)));
}

// Along the path that stores most. Nothing if a store is in a loop.
std::optional<int64_t> most_bytes_stored(const ptx::Function& entry, const Origins& origins, std::string_view root) {
  std::map<std::string_view, int64_t> at_label;
  std::set<std::string_view> passed;
  int64_t so_far = 0;
  int64_t most = 0;
  for (const Statement& statement : entry.statements) {
    if (statement.is("brx")) return std::nullopt;
    if (statement.opcode.empty()) {
      int64_t& arriving = at_label[statement.operands[0]];
      arriving = so_far = std::max(so_far, arriving);
      passed.insert(statement.operands[0]);
    } else if (statement.is("bra")) {
      int64_t& arriving = at_label[statement.operands[0]];
      if (so_far > arriving && passed.contains(statement.operands[0])) return std::nullopt;
      arriving = std::max(arriving, so_far);
    } else if (writes_memory(statement) && std::ranges::any_of(statement.operands, [&](std::string_view operand) {
                 return origins.of(operand).contains(root);
               })) {
      most = std::max(most, so_far += bytes_stored(statement));
    }
    if (!statement.conditional && (statement.is("bra") || statement.is("ret"))) so_far = 0;
  }
  return most;
}

// Whether a kernel with this statement could give another result, or have a further effect, when it is run again.
bool spoils_repeating(const Statement& statement, const std::map<std::string_view, int>& mentions) {
  const auto names = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(statement.operands, [&](std::string_view operand) {
      return std::ranges::any_of(starts, [&](std::string_view start) { return operand.starts_with(start); });
    });
  };
  if (statement.is("call")) return names({"vprintf", "malloc", "free"});
  if (statement.is("atom") && mentions.at(ptx::names_in(statement.operands[0]).at(0)) > 1) return true;
  if (is_atomic(statement) && !statement.has("global"))
    return statement.has("exch") || statement.has("cas") || statement.opcode.find(".f") != std::string_view::npos;
  // Blocks that wait for each other cannot run apart.
  const bool polls = statement.is("ld") && !is_private(statement) &&
                     (statement.has("volatile") || statement.has("acquire") || statement.has("relaxed"));
  return polls || names({"%clock", "%globaltimer", "%smid", "%warpid", "%gridid"});
}

bool can_be_repeated(const ptx::Function& function, bool may_write) {
  std::map<std::string_view, int> mentions;
  for (const std::string_view name : ptx::names_in(function.body)) ++mentions[name];
  return std::ranges::none_of(function.statements, [&](const Statement& statement) {
    return spoils_repeating(statement, mentions) || (!may_write && writes_memory(statement));
  });
}

std::map<std::string_view, Roots> variables_of(const ptx::Module& module, const ptx::Function& entry) {
  std::map<std::string_view, Roots> roots;
  for (const Statement& declaration : module.declarations) {
    const std::string_view text = declaration.operands[0];
    const std::string_view name = declared_name(text);
    const bool is_literal = name.starts_with("$str") || name.starts_with("__unnamed");
    if (text.find(".global ") != std::string_view::npos) roots[name] = {is_literal ? kPrivateMemory : name};
    if (text.find(".shared ") != std::string_view::npos) roots[name] = {kPrivateMemory};
  }
  for (const Statement& statement : entry.statements) {
    if (statement.opcode == ".local" || statement.opcode == ".shared")
      roots[declared_name(statement.operands.at(0))] = {kPrivateMemory};
  }
  return roots;
}

// Gives false if the statement writes to memory that has no root.
bool note_accesses(const Statement& statement, const Origins& origins, std::map<std::string_view, Access>& accesses) {
  if (std::ranges::none_of(statement.operands, is_address)) return true;
  bool traced = true;
  for (const std::string_view& operand : statement.operands) {
    if (is_address(operand) ? is_private(statement) : is_load(statement)) continue;
    const Roots roots = origins.of(operand);
    traced &= !is_address(operand) || is_load(statement) || !roots.empty();
    for (const std::string_view root : roots) {
      Access& access = accesses[root];
      // A pointer that is itself stored, or passed to a function, may be put to any use.
      access.escapes |= !is_address(operand);
      access.may_read |= !is_address(operand) || !statement.is("st");
      access.may_write |= !is_load(statement);
      access.writes |= is_address(operand) && roots.size() == 1 && (statement.is("st") || is_atomic(statement));
      access.atomic |= is_atomic(statement);
    }
  }
  return traced;
}

}  // namespace

void learn_accesses(const ptx::Module& module, const ptx::Function& entry, backend::UserKernel& kernel) {
  const std::vector<std::string_view> declared = comma_separated(entry.parameters);
  if (declared.size() != kernel.parameters.size()) return;
  std::map<std::string_view, Roots> roots = variables_of(module, entry);
  for (size_t index = 0; index < declared.size(); ++index) {
    if (kernel.parameters[index].pointer) roots[declared_name(declared[index])] = {declared_name(declared[index])};
  }
  const Origins origins(entry, roots);

  std::map<std::string_view, Access> accesses;
  for (const auto& [name, own] : roots) accesses[*own.begin()] = {.may_read = false, .may_write = false};
  kernel.repeatable = std::ranges::all_of(module.reached_from(entry), [&](const ptx::Function* function) {
    return can_be_repeated(*function, function == &entry);
  });
  for (const Statement& statement : entry.statements) kernel.repeatable &= note_accesses(statement, origins, accesses);

  for (size_t index = 0; index < declared.size(); ++index) {
    if (!kernel.parameters[index].pointer) continue;
    const std::string_view name = declared_name(declared[index]);
    Access& access = kernel.parameters[index].access = accesses.extract(name).mapped();
    if (!access.escapes) access.most_bytes_stored = most_bytes_stored(entry, origins, name);
  }
  accesses.erase(kPrivateMemory);
  for (const auto& [name, access] : accesses) {
    if (access.may_write) kernel.written_variables.emplace_back(name, access);
  }
}

}  // namespace dwell::cuda
