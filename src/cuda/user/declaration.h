// A compiled kernel's name and parameters, from its mangled symbol and from the declaration that the user gives.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backend/interop.h"

namespace dwell::cuda {

struct Declaration {
  // From "add", "ns::add<float>" or "void add(const float* in, int count)". A type that dwell does not know, such as
  // a struct, is kUnknown and has no size.
  static Declaration parse(std::string text);

  // That of an extern "C" kernel has no parameters.
  static Declaration of_symbol(const std::string& symbol);

  std::string name;
  std::optional<std::vector<backend::Parameter>> parameters;
  std::string text;  // for messages
};

// The one of `symbols` that `wanted` names. Throws, with a list of them, unless there is just one.
std::string find_symbol(std::span<const std::string> symbols, const Declaration& wanted);

// The parameters of `symbol`. `compiled` is what its code tells of them, which is at least their sizes. Throws if
// `wanted` says otherwise.
std::vector<backend::Parameter> settle_parameters(const std::string& symbol, const Declaration& wanted,
                                                  std::vector<backend::Parameter> compiled);

}  // namespace dwell::cuda
