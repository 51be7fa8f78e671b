#include "cli/formats/xml.h"

#include <expat.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <memory>

#include "cli/errors.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

constexpr std::string_view kXmlBlanks = " \t\n\r";
constexpr int64_t kLongestReference = 16;

bool is_xml_character(uint32_t code) {
  if (code < ' ') return kXmlBlanks.find(static_cast<char>(code)) != std::string_view::npos;
  return code < 0xD800 || (code >= 0xE000 && code < 0xFFFE) || (code >= 0x10000 && code < 0x110000);
}

// Of the character of several bytes that the text starts with. 0 if it is not UTF-8, or not one that XML has.
size_t utf8_length(std::string_view text) {
  constexpr std::array<uint32_t, 3> kLeast{0x80, 0x800, 0x10000};
  const size_t length = std::countl_one(static_cast<uint8_t>(text[0]));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  uint32_t code = text[0] & (0x7F >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  return code >= kLeast.at(length - 2) && is_xml_character(code) ? length : 0;
}

// The text starts with an &.
bool starts_with_reference(std::string_view text) {
  const size_t end = text.substr(0, kLongestReference).find(';');
  if (end == std::string_view::npos) return false;
  const std::string_view name = text.substr(1, end - 1);
  if (!name.starts_with('#')) return name == "amp" || name == "lt" || name == "gt" || name == "quot" || name == "apos";
  const bool hex = name.starts_with("#x");
  uint32_t code = 0;
  return std::from_chars(&text[hex ? 3 : 2], &text[end], code, hex ? 16 : 10).ptr == &text[end] &&
         is_xml_character(code);
}

// Windows-1252 is Latin-1, but for the bytes from 0x80 to 0x9F.
std::string from_windows_1252(uint8_t byte) {
  constexpr std::u16string_view kOwn = u"€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";
  const char16_t code = byte < 0xA0 ? kOwn[byte - 0x80] : byte;
  return std::filesystem::path(std::u16string{code}).string();
}

// Adds the text's first character to `mended` as XML may have it, and returns how many bytes it was.
size_t mend_character(std::string_view text, bool has_entities, std::string& mended) {
  const auto byte = static_cast<uint8_t>(text[0]);
  if (byte == '&' && !has_entities && !starts_with_reference(text)) {
    mended += "&amp;";
  } else if (byte < 0x80) {
    mended += is_xml_character(byte) ? text[0] : ' ';
  } else if (const size_t length = utf8_length(text); length > 0) {
    mended += text.substr(0, length);
    return length;
  } else {
    mended += from_windows_1252(byte);
  }
  return 1;
}

class XmlStream {
 public:
  XmlStream(std::string_view kind, const std::function<void(const XmlElement&)>& visit) : kind_(kind), visit_(visit) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), handler<&XmlStream::open>, handler<&XmlStream::close>);
    XML_SetCharacterDataHandler(parser_.get(), handler<&XmlStream::add_text>);
  }

  // Whether the root has ended. It must have, by the last piece.
  bool parse(std::string_view piece, bool last) {
    const XML_Status status = XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), last ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (ended_ || status == XML_STATUS_OK) return ended_;
    throw Error("its {} is damaged at line {}, column {} ({})", kind_, XML_GetCurrentLineNumber(parser_.get()),
                XML_GetCurrentColumnNumber(parser_.get()) + 1, XML_ErrorString(XML_GetErrorCode(parser_.get())));
  }

 private:
  // No exception may pass through expat.
  template <auto kStep, class... Arguments>
  static void handler(void* stream, Arguments... arguments) {
    XmlStream& self = *static_cast<XmlStream*>(stream);
    if (!self.failure_) self.failure_ = failure_of([&] { (self.*kStep)(arguments...); });
  }

  void open(const char* name, const char** attributes) {
    const XmlElement* parent = open_.empty() ? nullptr : &open_.back();
    XmlElement& element = open_.emplace_back();
    element.parent = parent;
    element.name = name + (std::string_view(name).find(':') + 1);
    for (; *attributes != nullptr; attributes += 2) element.attributes.emplace_back(attributes[0], attributes[1]);
  }

  void add_text(const char* start, int size) {
    constexpr size_t kLongestText = 1024;
    std::string& text = open_.back().text;
    text.append(start, std::min<size_t>(size, kLongestText - text.size()));
    text.erase(0, text.find_first_not_of(kXmlBlanks));
  }

  void close(const char* /*name*/) {
    std::string& text = open_.back().text;
    text.resize(text.find_last_not_of(kXmlBlanks) + 1);
    visit_(open_.back());
    open_.pop_back();
    ended_ = open_.empty();
  }

  std::string_view kind_;
  const std::function<void(const XmlElement&)>& visit_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate("UTF-8"), XML_ParserFree};
  std::deque<XmlElement> open_;
  bool ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace

bool XmlElement::is(std::string_view path) const {
  for (const XmlElement* element = this; element != nullptr; element = element->parent) {
    const size_t slash = path.rfind('/');
    if (path.substr(slash + 1) != element->name) return false;
    if (slash == std::string_view::npos) return element->parent == nullptr;
    path = path.substr(0, slash);
  }
  return false;
}

std::string XmlElement::attribute(std::string_view key, std::string_view absent) const {
  const auto found = std::ranges::find_if(attributes, [&](const auto& one) { return one.first == key; });
  return found != attributes.end() ? found->second : std::string(absent);
}

void read_xml(const FileText& text, std::string_view kind, const std::function<void(const XmlElement&)>& visit) {
  constexpr int64_t kPiece = FileText::kPieceBytes;
  XmlStream stream(kind, visit);
  const std::string start = text.bytes(0, kPiece);
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {  // expat knows UTF-16 by its mark
    for (int64_t at = 0; !stream.parse(text.bytes(at, kPiece), at + kPiece >= text.size());) at += kPiece;
    return;
  }
  auto at = static_cast<int64_t>(std::min(start.find('<'), start.size()));
  const bool has_entities = start.find("<!ENTITY") != std::string::npos;
  std::string mended;
  do {
    const std::string piece = text.bytes(at, kPiece + kLongestReference);
    size_t taken = 0;
    mended.clear();
    while (taken < std::min<size_t>(piece.size(), kPiece))
      taken += mend_character(std::string_view(piece).substr(taken), has_entities, mended);
    at += static_cast<int64_t>(taken);
  } while (!stream.parse(mended, at >= text.size()));
}

double xml_number(std::string value) {
  std::ranges::replace(value, ',', '.');
  return std::strtod(value.c_str(), nullptr);
}

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped += c == '&' ? "&amp;" : (c == '<' ? "&lt;" : (c == '"' ? "&quot;" : std::string{c}));
  return escaped;
}

}  // namespace dwell::cli
