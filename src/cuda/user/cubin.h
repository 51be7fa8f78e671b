// A cubin is an ELF file, with the machine code of each kernel in one section and its attributes in another.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "backend/interop.h"

namespace dwell::cuda {

// It points into the bytes that it is given.
class Cubin {
 public:
  // Throws unless every section, segment and name lies within `bytes`.
  explicit Cubin(std::string_view bytes);

  [[nodiscard]] int architecture() const { return architecture_; }
  [[nodiscard]] const std::vector<std::string>& kernels() const { return kernels_; }

  // Only their sizes are known.
  [[nodiscard]] std::vector<backend::Parameter> parameters(const std::string& kernel) const;

  [[nodiscard]] backend::ThreadUse thread_use(const std::string& kernel) const;

 private:
  [[nodiscard]] std::string_view section(const std::string& name) const;
  [[nodiscard]] std::multimap<int, std::string_view> attributes(const std::string& kernel) const;

  int architecture_ = 0;
  std::map<std::string_view, std::string_view> sections_;
  std::vector<std::string> kernels_;
};

}  // namespace dwell::cuda
