#include "cli/formats/name_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/errors.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

constexpr std::string_view kNameDigits = "0123456789";

std::string_view digits_from(std::string_view text, size_t start) {
  return text.substr(start, text.find_first_not_of(kNameDigits, start) - start);
}

}  // namespace

bool is_printable(const std::string& name) {
  const auto is_control = [](uint8_t byte) { return byte < ' '; };
  return std::ranges::none_of(name, is_control) && !failure_of([&] { std::filesystem::path(name).u16string(); });
}

std::string NameList::Run::name(int64_t index) const {
  if (step == 0) return text;
  const std::string_view own = std::string_view(text).substr(start, digits);
  const int64_t number = parse_number<int64_t>(own).value_or(0) + (index - first) * step;
  return std::string(text).replace(start, digits, fmt::format("{:0{}}", number, own[0] == '0' ? digits : 1));
}

void NameList::Run::aim_at(const std::string& second) {
  const std::string_view same(text.begin(), std::ranges::mismatch(text, second).in1);
  start = static_cast<uint32_t>(same.find_last_not_of(kNameDigits) + 1);
  const std::string_view own = digits_from(text, start);
  const std::optional<uint32_t> from = parse_number<uint32_t>(own);
  const std::optional<uint32_t> to = parse_number<uint32_t>(digits_from(second, start));
  digits = static_cast<uint32_t>(own.size());
  step = from && to ? int64_t{*to} - *from : 0;
}

void NameList::push_back(const std::string& name) {
  const std::string kept = is_printable(name) ? name : "";
  if (!runs_.empty() && runs_.back().first == size_ - 1) runs_.back().aim_at(kept);
  if (runs_.empty() || runs_.back().name(size_) != kept) runs_.push_back({size_, kept});
  ++size_;
}

std::string NameList::at(int64_t index) const {
  return std::prev(std::ranges::upper_bound(runs_, index, {}, &Run::first))->name(index);
}

}  // namespace dwell::cli
