// The process-wide table from handles to objects. A look-up takes a reference, so a release on another
// thread never pulls an object from under a call.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "dwell.h"

namespace dwell::runtime {
class Buffer;
class Context;
class Feed;
class Kernel;
class Pinned;
class Pipeline;
class Timer;
}  // namespace dwell::runtime

namespace dwell::api {

enum class Kind { kContext = 1, kBuffer, kPipeline, kTimer, kFeed, kPinned, kKernel };

std::string_view name_of(Kind kind);

// By its bits alone.
bool has_kind(dwell_handle handle, Kind kind);

constexpr Kind kind_of(const runtime::Context* /*tag*/) { return Kind::kContext; }
constexpr Kind kind_of(const runtime::Buffer* /*tag*/) { return Kind::kBuffer; }
constexpr Kind kind_of(const runtime::Pipeline* /*tag*/) { return Kind::kPipeline; }
constexpr Kind kind_of(const runtime::Timer* /*tag*/) { return Kind::kTimer; }
constexpr Kind kind_of(const runtime::Feed* /*tag*/) { return Kind::kFeed; }
constexpr Kind kind_of(const runtime::Pinned* /*tag*/) { return Kind::kPinned; }
constexpr Kind kind_of(const runtime::Kernel* /*tag*/) { return Kind::kKernel; }

// `sibling` is any handle of the context that will own the object; 0 for a new context.
dwell_handle add_object(Kind kind, std::shared_ptr<void> object, dwell_handle sibling);

// It also refuses an object on a device that is lost.
std::shared_ptr<void> find_object(Kind kind, dwell_handle handle, std::string_view argument);

template <class T>
dwell_handle add_handle(std::shared_ptr<T> object, dwell_handle sibling) {
  return add_object(kind_of(static_cast<T*>(nullptr)), std::move(object), sibling);
}

template <class T>
std::shared_ptr<T> find(dwell_handle handle, std::string_view argument) {
  return std::static_pointer_cast<T>(find_object(kind_of(static_cast<T*>(nullptr)), handle, argument));
}

void release(dwell_handle handle);
void release_all();

// The context's own handle counts too.
int64_t live_handles(dwell_context context);

struct LiveObject {
  dwell_handle handle;
  Kind kind;
  std::shared_ptr<void> object;
  std::string label;
};

LiveObject set_label(dwell_handle handle, std::string label);

// Oldest first. A context of 0 stands for all. `visit` runs under the table's lock: a reference that outlasted it would
// keep an object, and the caller's memory that it pins, after another thread's release had returned.
void visit_live_objects(dwell_context context, const std::function<void(const LiveObject&)>& visit);

}  // namespace dwell::api
