// What each operator and function of an expression does to numbers of type T.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <string>

#include "base/portable_math.h"

namespace dwell::reference {

// Those with fewer than three operands ignore the rest.
template <class T>
using Function = T (*)(T, T, T);

template <class T>
T truth(bool condition) {
  return condition ? 1 : 0;
}

template <class T>
T modulo(T a, T b, T /*unused*/) {
  const T rest = std::fmod(a, b);
  return rest != 0 && std::signbit(rest) != std::signbit(b) ? rest + b : rest;
}

// Null if there is none by this name.
template <class T>
Function<T> function_named(const std::string& name) {
  static const std::map<std::string, Function<T>> kFunctions = {
      {"+", [](T a, T b, T) { return a + b; }},
      {"-", [](T a, T b, T) { return a - b; }},
      {"*", [](T a, T b, T) { return a * b; }},
      {"/", [](T a, T b, T) { return a / (b == 0 ? T{0} : b); }},
      {"%", modulo<T>},
      {"&", [](T a, T b, T) { return static_cast<T>(static_cast<int64_t>(a) & static_cast<int64_t>(b)); }},
      {"|", [](T a, T b, T) { return static_cast<T>(static_cast<int64_t>(a) | static_cast<int64_t>(b)); }},
      {"^", [](T a, T b, T) { return static_cast<T>(static_cast<int64_t>(a) ^ static_cast<int64_t>(b)); }},
      {"~", [](T a, T, T) { return static_cast<T>(~static_cast<int64_t>(a)); }},
      {"<<", [](T a, T b, T) { return static_cast<T>(static_cast<int64_t>(a) << static_cast<int>(b)); }},
      {">>", [](T a, T b, T) { return static_cast<T>(static_cast<int64_t>(a) >> static_cast<int>(b)); }},
      {"negate", [](T a, T, T) { return -a; }},
      {"<", [](T a, T b, T) { return truth<T>(a < b); }},
      {"<=", [](T a, T b, T) { return truth<T>(a <= b); }},
      {">", [](T a, T b, T) { return truth<T>(a > b); }},
      {">=", [](T a, T b, T) { return truth<T>(a >= b); }},
      {"==", [](T a, T b, T) { return truth<T>(a == b); }},
      {"!=", [](T a, T b, T) { return truth<T>(a != b); }},
      {"&&", [](T a, T b, T) { return truth<T>(a != 0 && b != 0); }},
      {"||", [](T a, T b, T) { return truth<T>(a != 0 || b != 0); }},
      {"!", [](T a, T, T) { return truth<T>(a == 0); }},
      {"?", [](T a, T b, T c) { return a != 0 ? b : c; }},
      {"abs", [](T a, T, T) { return std::fabs(a); }},
      {"min", [](T a, T b, T) { return std::fmin(a, b); }},
      {"max", [](T a, T b, T) { return std::fmax(a, b); }},
      {"clamp", [](T a, T b, T c) { return std::fmin(std::fmax(a, b), c); }},
      {"floor", [](T a, T, T) { return std::floor(a); }},
      {"ceil", [](T a, T, T) { return std::ceil(a); }},
      {"round", [](T a, T, T) { return std::rint(a); }},
      {"sqrt", [](T a, T, T) { return std::sqrt(a); }},
      {"fma", [](T a, T b, T c) { return std::fma(a, b, c); }},
      {"exp", [](T a, T, T) { return math::exp(a); }},
      {"log", [](T a, T, T) { return math::log(a); }},
      {"pow", [](T a, T b, T) { return math::pow(a, b); }},
      {"sin", [](T a, T, T) { return math::sin(a); }},
      {"cos", [](T a, T, T) { return math::cos(a); }},
      {"tan", [](T a, T, T) { return math::tan(a); }},
      {"log10", [](T a, T, T) { return math::log10(a); }},
      {"hypot", [](T a, T b, T) { return math::hypot(a, b); }},
      {"atan2", [](T a, T b, T) { return math::atan2(a, b); }}};
  const auto found = kFunctions.find(name);
  return found == kFunctions.end() ? nullptr : found->second;
}

}  // namespace dwell::reference
