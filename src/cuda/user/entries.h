// Further entries for the kernels of a user's module, in which some of a grid's threads end before they do anything.
//
// Each is the kernel's own PTX behind a test, with more parameters. They join the kernel's module, so that all share
// its variables.
#pragma once

#include <string>
#include <vector>

#include "backend/interop.h"

namespace dwell::cuda {

struct EntryForm {
  bool packed = false;  // see backend::Grid::packed
  bool halved = false;  // see backend::Half

  [[nodiscard]] std::string symbol(const std::string& kernel) const;

  auto operator<=>(const EntryForm&) const = default;
};

// The halved forms are made only for the debug mode.
std::vector<EntryForm> further_forms(bool debug);

// Those of `forms` that the kernels of `module` can take, as PTX.
std::string entries_for(const std::string& module, const std::vector<EntryForm>& forms);

// The values of the parameters that follow the kernel's own.
std::vector<uint32_t> further_arguments(const backend::Grid& grid);

}  // namespace dwell::cuda
