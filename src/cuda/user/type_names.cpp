#include "cuda/user/type_names.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/text.h"
#include "cuda/user/scanning.h"

namespace dwell::cuda {
namespace {

using backend::Parameter;
using TypeKind = Parameter::Kind;
using TypeWords = std::vector<std::string_view>;

constexpr int64_t kLongBytes = sizeof(long);  // device code has the host's

// Names, with their scopes and without their template arguments, and each other character but spaces.
TypeWords type_words(std::string_view text) {
  TypeWords words;
  int depth = 0;
  for (size_t at = 0; at < text.size();) {
    size_t end = at;
    while (end < text.size() && (is_name_character(text[end]) || text[end] == ':')) ++end;
    const std::string_view word = text.substr(at, std::max<size_t>(end - at, 1));
    at += word.size();
    depth += word == "<" ? 1 : 0;
    if (depth == 0 && !trimmed(word).empty() && !(word.starts_with("::") && !words.empty())) words.push_back(word);
    depth -= word == ">" ? 1 : 0;
  }
  return words;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool is_qualifier(std::string_view word) {
  return is_one_of(
      word, {"const", "volatile", "struct", "enum", "restrict", "__restrict", "__restrict__", "__grid_constant__"});
}

bool is_integer_keyword(std::string_view word) {
  return is_one_of(word, {"signed", "unsigned", "char", "short", "int", "long"});
}

Parameter element(TypeKind kind, int64_t bytes, int lanes = 0) {
  const int64_t whole = bytes * std::max(lanes, 1);
  return {.kind = kind,
          .lanes = lanes,
          .bytes = whole,
          .alignment = std::clamp<int64_t>(lanes == 3 ? bytes : whole, 1, 16)};
}

Parameter integer_of(const TypeWords& words) {
  const auto count = [&](std::string_view word) { return std::ranges::count(words, word); };
  if (words == TypeWords{"char"}) return element(TypeKind::kChar, 1);
  const int64_t long_bytes = count("long") == 1 ? kLongBytes : 8;
  return element(count("unsigned") > 0 ? TypeKind::kUnsigned : TypeKind::kSigned,
                 count("char") > 0 ? 1 : (count("short") > 0 ? 2 : (count("long") > 0 ? long_bytes : 4)));
}

Parameter named_type(std::string_view name) {
  using enum Parameter::Kind;
  using Table = std::map<std::string_view, std::pair<TypeKind, int64_t>>;
  static const Table kLanes{{"char", {kSigned, 1}},          {"uchar", {kUnsigned, 1}},
                            {"short", {kSigned, 2}},         {"ushort", {kUnsigned, 2}},
                            {"int", {kSigned, 4}},           {"uint", {kUnsigned, 4}},
                            {"long", {kSigned, kLongBytes}}, {"ulong", {kUnsigned, kLongBytes}},
                            {"longlong", {kSigned, 8}},      {"ulonglong", {kUnsigned, 8}},
                            {"float", {kFloat, 4}},          {"double", {kFloat, 8}}};
  static const Table kOthers{
      {"void", {kVoid, 0}},         {"bool", {kBool, 1}},         {"int8_t", {kSigned, 1}},
      {"uint8_t", {kUnsigned, 1}},  {"int16_t", {kSigned, 2}},    {"uint16_t", {kUnsigned, 2}},
      {"int32_t", {kSigned, 4}},    {"uint32_t", {kUnsigned, 4}}, {"int64_t", {kSigned, 8}},
      {"uint64_t", {kUnsigned, 8}}, {"size_t", {kUnsigned, 8}},   {"ptrdiff_t", {kSigned, 8}},
      {"__half", {kStruct, 2}},     {"__half2", {kStruct, 4}},    {"__nv_bfloat16", {kStruct, 2}}};
  if (name.starts_with("std::")) name.remove_prefix(5);
  if (const auto found = kOthers.find(name); found != kOthers.end())
    return element(found->second.first, found->second.second);
  if (name.ends_with("4_16a") || name.ends_with("4_32a")) name.remove_suffix(4);
  const int lanes = !name.empty() && name.back() >= '1' && name.back() <= '4' ? name.back() - '0' : 0;
  const auto found = kLanes.find(name.substr(0, name.size() - (lanes > 0 ? 1 : 0)));
  return found == kLanes.end() ? Parameter::of_size(0) : element(found->second.first, found->second.second, lanes);
}

// Takes "struct [ 12 bytes ]" out of the words, and leaves a name in its place.
std::optional<int> take_struct_size(TypeWords& words) {
  const auto at = std::ranges::find(words, "struct");
  if (words.end() - at < 5 || at[1] != "[" || at[3] != "bytes") return std::nullopt;
  const std::optional<int> bytes = parse_count(at[2]);
  *words.erase(at, at + 4) = "sized";
  return bytes;
}

}  // namespace

Parameter parse_parameter(std::string_view text) {
  TypeWords words = type_words(text.substr(0, text.find('=')));
  const std::optional<int> struct_bytes = take_struct_size(words);
  const auto is_indirection = [](std::string_view word) { return word == "*" || word == "&"; };
  const auto stars = std::ranges::count_if(words, is_indirection);
  const auto bracket = std::ranges::find(words, "[");
  const bool pointer = stars > 0 || bracket != words.end();
  words.erase(bracket, words.end());

  // What the outermost pointer points to is const if that word stands between its star and the one before.
  bool constant = false;
  bool const_here = false;
  TypeWords type;
  std::string_view name;
  for (const std::string_view word : words) {
    if (is_indirection(word)) constant = std::exchange(const_here, false);
    const_here |= word == "const";
    if (is_qualifier(word) || !is_name_character(word.back())) continue;
    if (type.empty() || (is_integer_keyword(type.front()) && is_integer_keyword(word))) {
      type.push_back(word);
    } else {
      name = word;
    }
  }
  Parameter parameter = Parameter::of_size(0);
  if (stars > 1) {
    parameter = element(TypeKind::kPointer, 8);
  } else if (struct_bytes) {
    parameter = {.kind = TypeKind::kStruct, .bytes = *struct_bytes};
  } else if (!type.empty() && name != "__int128" && name != "double") {
    parameter = is_integer_keyword(type.front()) ? integer_of(type) : named_type(type.front());
  }
  parameter.pointer = pointer;
  parameter.constant = pointer && (stars > 0 ? constant : const_here);
  parameter.name = name;
  return parameter;
}

}  // namespace dwell::cuda
