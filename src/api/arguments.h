// Checks of the ABI's plain arguments. Each error names the argument as dwell.h does.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "backend/view.h"
#include "base/error.h"

namespace dwell::api {

template <class T>
T& required(T* pointer, std::string_view name) {
  if (pointer == nullptr) fail(DWELL_ERROR_ARGUMENT, "{} is null; pass the address of a variable", name);
  return *pointer;
}

std::string_view required_text(const char* text, std::string_view name);
// Null is "".
inline const char* optional_text(const char* text) { return text == nullptr ? "" : text; }

int64_t not_negative(int64_t value, std::string_view name);

template <class T>
T entry_at(std::vector<T> list, int32_t index) {
  if (index < 0 || std::cmp_greater_equal(index, list.size())) {
    fail(DWELL_ERROR_ARGUMENT, "index is {}, but must be from 0 to {}", index, list.size() - 1);
  }
  return std::move(list[index]);
}

SampleType checked_type(int32_t type, std::string_view name);

void require_type(SampleType given, std::string_view name, SampleType wanted);

// Refuses what only the long form of a call can describe. `user` is the short form's part.
void require_image(const Shape& shape, std::string_view user);

Shape checked_shape(int32_t type, int64_t width, int64_t height, int32_t channels);

// The caller's memory, as the arguments `name`, name_type, name_bytes and name_stride give it.
struct HostMemory {
  std::string_view name;
  int32_t type;
  const void* start;
  int64_t bytes;
  int64_t stride;

  [[nodiscard]] backend::View holding(const Shape& shape) const;

  // The same for memory that will be written.
  [[nodiscard]] backend::View receiving(const Shape& shape) const;
};

// Each of these may be null.
struct ShapeOuts {
  int32_t* type;
  int64_t* width;
  int64_t* height;
  int32_t* channels;

  void write(const Shape& shape) const;
};

// The (text, text_bytes, out_bytes) that some functions end in.
struct TextOut {
  char* text;
  int64_t text_bytes;
  int64_t* out_bytes;

  void write(std::string_view value) const;

  // The one of `entries` that has `key`.
  void write(const char* key, std::initializer_list<std::pair<std::string_view, std::string_view>> entries) const;
};

[[noreturn]] void refuse_word(std::string_view argument, std::string_view word, const std::vector<std::string>& known);

// The value of the entry that `word` names.
template <class T>
T choose(std::string_view argument, const char* word, std::initializer_list<std::pair<std::string_view, T>> entries) {
  const std::string_view wanted = required_text(word, argument);
  for (const auto& [name, value] : entries) {
    if (name == wanted) return value;
  }
  std::vector<std::string> known;
  for (const auto& entry : entries) known.emplace_back(entry.first);
  refuse_word(argument, wanted, known);
}

}  // namespace dwell::api
