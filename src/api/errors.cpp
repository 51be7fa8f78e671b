#include <algorithm>
#include <array>
#include <charconv>
#include <mutex>

#include "api/barrier.h"
#include "base/per_process.h"
#include "base/text.h"

namespace dwell::api {
namespace {

constexpr dwell_status kFirstError = 7001;
constexpr dwell_status kLastError = 7099;

// Fixed in size, so that reporting cannot fail, and no thread-local needs a destructor.
using Message = std::array<char, 2048>;

thread_local Message last_message{};

// These lie in that message.
thread_local struct { std::string_view cause, tag, remedy; } last_parts;

struct Recent {
  std::mutex mutex;
  std::array<Message, kLastError - kFirstError + 1> messages{};
};

// As much as fits without parting a UTF-8 character, and a terminator. Gives the length.
size_t copy_cut(std::string_view text, char* to, size_t room) {
  const size_t length = leading(text, room - 1).size();
  std::copy_n(text.data(), length, to);
  to[length] = 0;
  return length;
}

}  // namespace

dwell_status report(const char* function, dwell_status status, std::string_view cause,
                    const Error::Parts& parts) noexcept {
  size_t length = 0;
  const auto append = [&](std::string_view before, std::string_view part, std::string_view after) {
    length += copy_cut(before, last_message.data() + length, last_message.size() - length);
    const std::string_view kept(last_message.data() + length,
                                copy_cut(part, last_message.data() + length, last_message.size() - length));
    length += kept.size();
    length += copy_cut(after, last_message.data() + length, last_message.size() - length);
    return kept;
  };
  append("", function, ": ");
  std::array<char, 24> tag{};
  if (parts.tag) std::to_chars(tag.data(), tag.data() + tag.size(), *parts.tag);
  last_parts.tag = parts.tag ? append("in the frame with tag ", tag.data(), ", ") : "";
  last_parts.cause = append("", cause, "");
  last_parts.remedy = parts.remedy != nullptr ? append(parts.before, parts.remedy, parts.after) : "";
  Recent& recent = per_process<Recent>();
  const std::lock_guard lock(recent.mutex);
  recent.messages[status - kFirstError] = last_message;
  return status;
}

}  // namespace dwell::api

using namespace dwell;
using namespace dwell::api;

dwell_status dwell_set_interrupt_check(uint64_t function, uint64_t argument) {
  return guarded(__func__, [&] { interrupt::set_check(reinterpret_cast<interrupt::Check>(function), argument); });
}

// Asking badly does not replace the message that was asked for.
dwell_status dwell_last_error(char* text, int64_t text_bytes) {
  if (text == nullptr) return DWELL_ERROR_ARGUMENT;
  if (text_bytes < 1) return DWELL_ERROR_SIZE;
  copy_cut(last_message.data(), text, text_bytes);
  return DWELL_OK;
}

dwell_status dwell_last_error_part(const char* key, char* text, int64_t text_bytes) {
  if (key == nullptr || text == nullptr) return DWELL_ERROR_ARGUMENT;
  if (text_bytes < 1) return DWELL_ERROR_SIZE;
  using Entry = std::pair<std::string_view, std::string_view>;
  for (const auto& [name, part] :
       {Entry{"cause", last_parts.cause}, {"tag", last_parts.tag}, {"remedy", last_parts.remedy}}) {
    if (name != key) continue;
    copy_cut(part, text, text_bytes);
    return DWELL_OK;
  }
  return DWELL_ERROR_ARGUMENT;
}

dwell_status dwell_recent_error(dwell_status status, char* text, int64_t text_bytes) {
  if (text == nullptr) return DWELL_ERROR_ARGUMENT;
  if (text_bytes < 1) return DWELL_ERROR_SIZE;
  if (status != DWELL_OK && (status < kFirstError || status > kLastError)) return DWELL_ERROR_ARGUMENT;
  Recent& recent = per_process<Recent>();
  const std::lock_guard lock(recent.mutex);
  copy_cut(status == DWELL_OK ? "" : recent.messages[status - kFirstError].data(), text, text_bytes);
  return DWELL_OK;
}
