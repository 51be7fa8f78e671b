#pragma once

#include <array>
#include <concepts>

#include "support/abi.h"

namespace dwell::test {

struct Source {
  const char* name;
  const char* text;
};

using Sides = std::array<int64_t, 3>;

// Calls that return a status are those whose refusals are under test. The others throw AbiError.
class Kernel : public Handle {
 public:
  Kernel(const Context& context, const Source& source, const char* options = nullptr);

  static Kernel load(const Context& context, std::string_view image, const std::string& name) {
    Kernel kernel;
    check(dwell_kernel_load(context.id(), image.data(), std::ssize(image), name.c_str(), kernel.out()));
    return kernel;
  }

  static Kernel wrap(const Context& context, uint64_t function, int32_t kind, const char* declaration = nullptr) {
    Kernel kernel;
    check(dwell_kernel_wrap(context.id(), function, kind, declaration, kernel.out()));
    return kernel;
  }

  [[nodiscard]] Kernel clone() const;
  [[nodiscard]] std::string info(const char* key) const;

  [[nodiscard]] dwell_status try_set(int32_t index, const Buffer& buffer) const {
    return dwell_kernel_set_buffer(id(), index, buffer.id());
  }
  [[nodiscard]] dwell_status try_set(int32_t index, std::nullptr_t) const { return dwell_kernel_set_null(id(), index); }
  [[nodiscard]] dwell_status try_set(int32_t index, std::integral auto value) const {
    return dwell_kernel_set_integer(id(), index, value);
  }
  [[nodiscard]] dwell_status try_set(int32_t index, double value) const {
    return dwell_kernel_set_real(id(), index, value);
  }

  template <class Value>
  void set(int32_t index, const Value& value) const {
    check(try_set(index, value));
  }

  // Sets the arguments from the first on.
  template <class... Values>
  const Kernel& with(const Values&... values) const {
    int32_t index = 0;
    (set(index++, values), ...);
    return *this;
  }

  [[nodiscard]] dwell_status try_launch(int64_t width, int64_t height = 1, int64_t depth = 1) const {
    return dwell_kernel_launch(id(), width, height, depth);
  }
  void launch(int64_t width, int64_t height = 1, int64_t depth = 1) const { check(try_launch(width, height, depth)); }
  [[nodiscard]] dwell_status try_launch_grid(const Sides& grid, const Sides& block, int64_t shared_bytes = 0) const;

 private:
  Kernel() = default;
};

// A pipeline in which each source's kernel is bound to its own name. Only the pipeline keeps them alive.
Pipeline with_kernels(const Context& context, const std::string& text, std::initializer_list<Source> sources);

uint64_t device_address(const Buffer& buffer);
uint64_t stream_of(const Context& context);

}  // namespace dwell::test
