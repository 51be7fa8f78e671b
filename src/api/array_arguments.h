// Checks of the arguments that describe an array with axes. Each error names the argument as dwell.h does.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "backend/view.h"
#include "runtime/run.h"

namespace dwell::api {

// They need not hold x.
Axes checked_letters(const char* text, std::string_view prefix = {});

// Null and "" are none.
runtime::ResultAxes result_axes(const char* dst_axes);

// The arguments type, axes, extents, strides and rank, with `prefix` before each name.
struct ArrayArguments {
  int32_t type;
  const char* axes;
  const int64_t* extents;
  const int64_t* strides;
  int32_t rank;
  std::string_view prefix{};

  [[nodiscard]] Shape shape() const;
  [[nodiscard]] backend::View at(uint64_t address) const;

  // The caller's memory, in the arguments `name` and name_bytes. It must match `wanted`, if that is given.
  [[nodiscard]] backend::View on_host(std::string_view name, const void* start, int64_t bytes,
                                      const std::optional<Shape>& wanted = std::nullopt) const;

  // The same for memory that will be written.
  [[nodiscard]] backend::View receiving(std::string_view name, const void* start, int64_t bytes,
                                        const Shape& wanted) const;
};

// The part of `whole` that the arguments of these names give.
Region checked_region(const Shape& whole, const char* axes, const int64_t* starts, const int64_t* extents,
                      int32_t rank);

// Each pointer may be null.
struct ArrayOuts {
  int32_t* type;
  char* axes;
  int64_t axes_bytes;
  int64_t* extents;
  int64_t* strides;
  int32_t room;

  void write(const backend::View& view) const;
};

}  // namespace dwell::api
