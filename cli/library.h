#pragma once

#include <string>
#include <utility>

#include "cli/frame.h"
#include "dwell.h"

// The C ABI with exceptions and owners.
namespace dwell::cli {

// Throws the library's message as the kind of error that the status calls for.
void check(dwell_status status);

class Handle {
 public:
  // `create` is a function whose last argument receives the handle.
  template <class Create, class... Args>
  explicit Handle(Create create, Args... args) {
    check(create(args..., &handle_));
  }
  Handle(Handle&& other) noexcept : handle_(std::exchange(other.handle_, 0)) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle() { dwell_release(handle_); }

  dwell_handle get() const { return handle_; }

 private:
  dwell_handle handle_ = 0;
};

// The text of a function whose last arguments are (text, text_bytes, out_bytes).
template <class Query, class... Args>
std::string text_of(Query query, Args... args) {
  int64_t bytes = 0;
  check(query(args..., nullptr, 0, &bytes));
  std::string text(bytes, '\0');
  check(query(args..., text.data(), bytes, nullptr));
  text.pop_back();
  return text;
}

Handle create_buffer(const Handle& context, const Shape& shape);
void upload(const Handle& buffer, const Frame& frame);
void download(const Handle& buffer, Frame& frame);

// A row for each object, so there may be none.
Frame read_objects(const Handle& pipeline_or_feed, const std::string& output, int64_t columns);

std::string library_version();

}  // namespace dwell::cli
