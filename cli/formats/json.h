// JSON from a file, in which any member may be absent or of another type.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace dwell::cli {

using Json = nlohmann::json;

// What is not JSON gives a value with no members.
inline Json parse_json(std::string_view text) { return Json::parse(text, nullptr, false); }

inline const Json& member(const Json& object, const char* key) {
  static const Json kAbsent;
  const auto found = object.find(key);
  return found == object.end() ? kAbsent : *found;
}

inline std::string text_member(const Json& object, const char* key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

inline double number_member(const Json& object, const char* key) {
  const Json& value = member(object, key);
  return value.is_number() ? value.get<double>() : 0;
}

}  // namespace dwell::cli
