// What may be passed for each parameter of a user's kernel. Errors name the argument and its type.
#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "backend/interop.h"

namespace dwell::runtime {

// "const float*", "float*", "int"
std::vector<std::string> parameter_types(const backend::UserKernel& kernel);

// "add(const float*, float*, int)"
std::string signature_of(const backend::UserKernel& kernel);

// The remedy for types that a compiled kernel leaves open.
std::string how_to_declare(const backend::UserKernel& kernel);

using ArgumentBytes = std::vector<std::byte>;

struct KernelArgument {
  ArgumentBytes value;
  std::optional<backend::View> buffer{};  // that it points to
};

// Whether an integer of `bytes` is a whole pixel of several integer channels, as `unsigned` is of four u8.
bool is_whole_pixel(int64_t bytes, const PixelFormat& format);

class KernelParameter {
 public:
  // Refuses an index that the kernel lacks. `name` is the caller's argument that gave it.
  KernelParameter(const backend::UserKernel& kernel, int64_t index, std::string_view name = "index");

  [[nodiscard]] const backend::Parameter& type() const { return type_; }
  [[nodiscard]] bool is_integer() const;

  // "argument 2 of add(const float*, float*, int)"
  [[nodiscard]] std::string title() const;

  [[nodiscard]] ArgumentBytes pointer_to(const backend::View& view) const;
  [[nodiscard]] ArgumentBytes null_pointer() const;
  [[nodiscard]] ArgumentBytes number(std::variant<int64_t, double> value) const;
  [[nodiscard]] ArgumentBytes verbatim(const void* value, int64_t bytes) const;

 private:
  void require_type(std::string_view given) const;
  void require_pointer(bool wanted, std::string_view given) const;

  const backend::UserKernel& kernel_;
  int64_t index_;
  const backend::Parameter& type_;
};

}  // namespace dwell::runtime
