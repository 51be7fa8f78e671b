// XML as a stream of elements, in memory that does not depend on its length.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/formats/file_text.h"

namespace dwell::cli {

struct XmlElement {
  // By its names from the root on, as in "OME/Image".
  bool is(std::string_view path) const;

  std::string attribute(std::string_view key, std::string_view absent = "") const;

  const XmlElement* parent = nullptr;
  std::string name;  // without a namespace's prefix, which each writer chooses for itself
  std::vector<std::pair<std::string, std::string>> attributes;
  std::string text;  // the start of it, without blanks at its ends
};

// Gives `visit` each element at its end, so after its children. `kind` names the text in the error.
//
// It forgives what programs write that do not use a library: bytes that are not UTF-8 are Windows-1252, control
// characters are blanks, an & that starts no reference is itself, and text before the first tag or after the last is
// ignored.
void read_xml(const FileText& text, std::string_view kind, const std::function<void(const XmlElement&)>& visit);

// The number that an attribute's value starts with, or 0. Its decimal mark may be a comma.
double xml_number(std::string value);

// For a value in double quotes.
std::string xml_escaped(std::string_view text);

}  // namespace dwell::cli
