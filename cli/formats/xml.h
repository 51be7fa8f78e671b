// XML elements by their names without a namespace's prefix, which each writer chooses for itself.
#pragma once

#include <pugixml.hpp>
#include <string_view>
#include <vector>

#include "cli/errors.h"

namespace dwell::cli {

// `kind` names the text in the error.
inline pugi::xml_document parse_xml(std::string_view text, std::string_view kind,
                                    pugi::xml_encoding encoding = pugi::encoding_auto) {
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata, encoding);
  if (!result) throw Error("its {} is damaged at byte {} ({})", kind, result.offset, result.description());
  return document;
}

inline bool is_called(const pugi::xml_node& node, std::string_view name) {
  const std::string_view whole = node.name();
  return whole.substr(whole.find(':') + 1) == name;
}

inline pugi::xml_node child_called(const pugi::xml_node& parent, std::string_view name) {
  return parent.find_child([&](const pugi::xml_node& node) { return is_called(node, name); });
}

inline std::vector<pugi::xml_node> children_called(const pugi::xml_node& parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node& node : parent.children()) {
    if (is_called(node, name)) found.push_back(node);
  }
  return found;
}

}  // namespace dwell::cli
