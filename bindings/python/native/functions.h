// Python's values as the parameters of dwell.h, and its outs as Python's values. functions.cpp is written in these.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cstring>
#include <string>
#include <tuple>
#include <type_traits>

#include "calls.h"

namespace dwell::python {

// A parameter from what Python gave for it. nanobind's own refusal would show users a signature that they never called.
template <class T>
T to_c(nanobind::handle given) {
  if constexpr (std::is_same_v<T, const char*>) {
    Py_ssize_t bytes = 0;
    const char* text = PyUnicode_AsUTF8AndSize(given.ptr(), &bytes);  // it lasts as long as `given`
    if (text == nullptr) PyErr_Clear();
    if (text == nullptr) refuse_argument("text", given);
    if (std::strlen(text) != static_cast<size_t>(bytes)) refuse_argument("text without a null character", given);
    return text;
  } else if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(to_c<uintptr_t>(given));
  } else if constexpr (std::is_class_v<T>) {
    return T(given);
  } else {
    if (T number{}; nanobind::try_cast(given, number)) return number;
    if (std::is_floating_point_v<T>) refuse_argument("a number", given);
    refuse_argument(PyIndex_Check(given.ptr()) != 0 ? "a number within its range" : "a whole number", given);
  }
}

// A number for each axis, from a tuple. None is a null pointer.
class Numbers {
 public:
  explicit Numbers(nanobind::handle given) : is_null_(given.is_none()) {
    if (is_null_) return;
    if (!nanobind::isinstance<nanobind::tuple>(given) || nanobind::len(given) > values_.size())
      refuse_argument("a tuple with a number for each axis", given);
    for (const nanobind::handle one : nanobind::borrow<nanobind::tuple>(given)) values_[count_++] = to_c<int64_t>(one);
  }

  [[nodiscard]] const int64_t* data() const { return is_null_ ? nullptr : values_.data(); }
  [[nodiscard]] int32_t count() const { return count_; }

 private:
  std::array<int64_t, DWELL_MAX_AXES> values_{};
  int32_t count_ = 0;
  bool is_null_;
};

// The axes that a function gives, which say how many of its other numbers count.
struct AxesOut {
  using Row = std::array<int64_t, DWELL_MAX_AXES>;
  static constexpr int64_t kBytes = DWELL_MAX_AXES + 1;

  std::array<char, kBytes> letters{};

  [[nodiscard]] nanobind::str text() const { return nanobind::str(letters.data()); }

  [[nodiscard]] nanobind::tuple for_each(const Row& row) const {
    nanobind::list numbers;
    for (size_t i = 0; letters[i] != 0; ++i) numbers.append(row[i]);
    return nanobind::tuple(numbers);
  }
};

// The text can grow between the call that asks for its size and the one that fetches it.
template <class Function>
nanobind::object fetch_text(const Function& function) {
  std::string text;
  int64_t bytes = 0;
  call([&] {
    dwell_status status = DWELL_OK;
    do {
      status = function(nullptr, 0, &bytes);
      if (status != DWELL_OK) break;
      text.resize(bytes);
      status = function(text.data(), bytes, &bytes);
    } while (status == DWELL_ERROR_SIZE);
    return status;
  });
  return nanobind::bytes(text.c_str()).attr("decode")("utf-8", "replace");
}

template <class>
using Given = nanobind::handle;

template <class Result, class... Parameters>
void define(nanobind::module_& module, const char* name, Result (*function)(Parameters...)) {
  module.def(
      name,
      [function](Given<Parameters>... given) { return std::apply(function, std::tuple{to_c<Parameters>(given)...}); },
      (static_cast<void>(sizeof(Parameters)), nanobind::arg().none())...);
}

void define_functions(nanobind::module_& module);

}  // namespace dwell::python
