// A user's kernel as NVRTC is asked for it, and what is read from the answer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/interop.h"
#include "cuda/compiler.h"
#include "cuda/user/entries.h"

namespace dwell::cuda {

class UserSource {
 public:
  UserSource(std::string text, std::string name, const std::string& options, std::vector<EntryForm> forms);

  // All that the code depends on but the compiler and the name, with the user's headers as they are now. Nothing if
  // those cannot be told without compiling.
  [[nodiscard]] std::optional<std::string> key() const;

  [[nodiscard]] Binary compile(const Compiler& compiler) const;

  // Fills in what `notes` of such a binary tell, and gives the kernel's symbol.
  static std::string read_notes(const std::string& notes, backend::UserKernel& kernel);

 private:
  std::string text_;
  std::string name_;
  std::vector<std::string> options_;
  std::vector<EntryForm> forms_;
};

}  // namespace dwell::cuda
