// A user's image, and what can be read from it without the driver.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/interop.h"
#include "cuda/user/cubin.h"
#include "cuda/user/declaration.h"
#include "cuda/user/image.h"
#include "cuda/user/ptx.h"

namespace dwell::cuda {

// It points into the bytes that it is given.
class CompiledImage {
 public:
  // Throws if it is damaged, or has no code for a GPU of `capability`.
  CompiledImage(std::string_view bytes, int capability);

  // "sm_75, PTX for compute_90"
  [[nodiscard]] std::string contents() const { return describe(parts_); }

  [[nodiscard]] bool has_cubin() const { return has_cubin_; }

  // Empty unless it has some for this GPU that is not compressed.
  [[nodiscard]] std::string_view ptx() const { return ptx_text_; }

  // Nothing if all that would tell is compressed.
  [[nodiscard]] std::optional<std::vector<std::string>> symbols() const;

  // Fills in the parameters, and what the code does. `symbol` is one of symbols().
  void learn(const std::string& symbol, const Declaration& wanted, backend::UserKernel& kernel) const;

 private:
  std::vector<ImagePart> parts_;
  bool has_cubin_ = false;
  std::string_view ptx_text_;
  std::optional<ptx::Module> ptx_;
  std::optional<Cubin> cubin_;
};

}  // namespace dwell::cuda
