// Owning wrappers over the C ABI, for calls that are meant to succeed. They throw AbiError when one does not.
#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "dwell.h"
#include "support/environment.h"
#include "support/host.h"

namespace dwell::test {

class AbiError : public std::runtime_error {
 public:
  AbiError(dwell_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] dwell_status status() const { return status_; }

 private:
  dwell_status status_;
};

std::string last_error();
void check(dwell_status status);

// Reads from a function that ends in (text, text_bytes, out_bytes).
std::string read_text(const std::function<dwell_status(char*, int64_t, int64_t*)>& function);

inline uint64_t address_of(const void* host) { return reinterpret_cast<uintptr_t>(host); }
inline std::span<uint8_t> bytes_at(uint64_t address, int64_t bytes) {
  return {reinterpret_cast<uint8_t*>(address), static_cast<size_t>(bytes)};
}

class Handle {
 public:
  explicit Handle(dwell_handle id = 0) : id_(id) {}
  ~Handle() { dwell_release(id_); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }

  [[nodiscard]] dwell_handle id() const { return id_; }
  void release() { check(dwell_release(std::exchange(id_, 0))); }

  // For the out argument of a call that makes a handle. This one must hold none yet.
  dwell_handle* out() { return &id_; }

 private:
  dwell_handle id_;
};

class Context : public Handle {
 public:
  // `settings` hold while the context opens, which is when dwell reads them.
  explicit Context(const std::string& device, const Settings& settings = {});

  [[nodiscard]] int64_t counter(const char* name) const;
  [[nodiscard]] std::string info(const char* key) const;
  [[nodiscard]] bool is_gpu() const { return info("id") != "cpu"; }
};

class Buffer : public Handle {
 public:
  Buffer(const Context& context, const Shape& shape);
  Buffer(const Context& context, const Image& image) : Buffer(context, image.shape()) { upload(image); }

  // Over device memory that stays its owner's.
  static Buffer wrap(const Context& context, uint64_t address, const Shape& shape, int64_t stride = 0);

  [[nodiscard]] Buffer view(int64_t x, int64_t y, int64_t width, int64_t height) const;
  [[nodiscard]] Shape shape() const;
  void upload(const Image& image) const;
  [[nodiscard]] Image download() const;

 private:
  Buffer() = default;
};

class Pinned : public Handle {
 public:
  Pinned(const Context& context, int64_t bytes);
  Pinned(const Context& context, std::span<uint8_t> own);

  [[nodiscard]] std::span<uint8_t> bytes() const { return bytes_; }

 private:
  std::span<uint8_t> bytes_;
};

class Pipeline : public Handle {
 public:
  Pipeline(const Context& context, const std::string& text);

  static Pipeline load(const Context& context, const std::string& bundle_bytes);

  [[nodiscard]] Pipeline clone() const;
  [[nodiscard]] std::string info(const char* key) const;
  void set(const std::string& name, double value) const { check(dwell_pipeline_set(id(), name.c_str(), value)); }
  void bind(const std::string& name, const Buffer& buffer) const;
  void prepare(const Shape& input) const;
  [[nodiscard]] Shape output_shape(const Shape& input, const std::string& output = "") const;
  void run(const Buffer& src, const Buffer& dst) const { check(dwell_run(id(), src.id(), dst.id())); }
  [[nodiscard]] Image process(const Image& input) const;

 private:
  Pipeline() = default;
};

// The bytes of a bundle.
std::string compile_bundle(const std::string& text, const std::string& inputs, const std::string& architectures);

}  // namespace dwell::test
