#include "support/abi.h"

#include <array>
#include <filesystem>
#include <fstream>
#include <random>

namespace dwell::test {

std::string last_error() {
  std::array<char, 8192> text{};
  dwell_last_error(text.data(), text.size());
  return text.data();
}

void check(dwell_status status) {
  if (status != DWELL_OK) throw AbiError(status, "status " + std::to_string(status) + ", " + last_error());
}

std::string read_text(const std::function<dwell_status(char*, int64_t, int64_t*)>& function) {
  int64_t bytes = 0;
  check(function(nullptr, 0, &bytes));
  std::string text(bytes, '?');
  check(function(text.data(), bytes, nullptr));
  if (text.find('\0') + 1 != text.size()) throw std::runtime_error("the size given does not fit the text: " + text);
  text.pop_back();
  return text;
}

Context::Context(const std::string& device, const Settings& settings) {
  const ScopedSettings scoped(settings);
  check(dwell_open(device.c_str(), out()));
}

int64_t Context::counter(const char* name) const {
  int64_t value = 0;
  check(dwell_counter(id(), name, &value));
  return value;
}

std::string Context::info(const char* key) const {
  return read_text([&](auto... text) { return dwell_context_info(id(), key, text...); });
}

Buffer::Buffer(const Context& context, const Shape& shape) {
  check(dwell_buffer_create(context.id(), code(shape.type), shape.width, shape.height, shape.channels, out()));
}

Buffer Buffer::wrap(const Context& context, uint64_t address, const Shape& shape, int64_t stride) {
  Buffer wrapped;
  check(dwell_buffer_wrap(context.id(), address, code(shape.type), shape.width, shape.height, shape.channels, stride,
                          wrapped.out()));
  return wrapped;
}

Buffer Buffer::view(int64_t x, int64_t y, int64_t width, int64_t height) const {
  Buffer part;
  check(dwell_buffer_view(id(), x, y, width, height, part.out()));
  return part;
}

Shape Buffer::shape() const {
  Shape found;
  int32_t type = 0;
  check(dwell_buffer_shape(id(), &type, &found.width, &found.height, &found.channels));
  return with_type(found, static_cast<Type>(type));
}

void Buffer::upload(const Image& image) const {
  const Bytes bytes = to_bytes(image);
  check(dwell_upload(id(), code(image.type()), bytes.data(), std::ssize(bytes), 0));
}

Image Buffer::download() const {
  const Shape own = shape();
  Bytes bytes(byte_count(own), 0xcd);
  check(dwell_download(id(), code(own.type), bytes.data(), std::ssize(bytes), 0));
  return from_bytes(own, bytes);
}

Pinned::Pinned(const Context& context, int64_t bytes) {
  uint64_t address = 0;
  check(dwell_pinned_create(context.id(), bytes, out(), &address));
  bytes_ = bytes_at(address, bytes);
}

Pinned::Pinned(const Context& context, std::span<uint8_t> own) : bytes_(own) {
  check(dwell_pinned_register(context.id(), own.data(), std::ssize(own), out()));
}

Pipeline::Pipeline(const Context& context, const std::string& text) {
  check(dwell_pipeline_create(context.id(), text.c_str(), out()));
}

Pipeline Pipeline::load(const Context& context, const std::string& bundle_bytes) {
  Pipeline loaded;
  check(dwell_pipeline_load_bytes(context.id(), bundle_bytes.data(), std::ssize(bundle_bytes), loaded.out()));
  return loaded;
}

std::string compile_bundle(const std::string& text, const std::string& inputs, const std::string& architectures) {
  const std::string path =
      (std::filesystem::temp_directory_path() / (std::to_string(std::random_device()()) + ".dwellc")).string();
  check(dwell_bundle_compile(text.c_str(), inputs.c_str(), architectures.c_str(), path.c_str()));
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  std::filesystem::remove(path);
  return bytes;
}

Pipeline Pipeline::clone() const {
  Pipeline copy;
  check(dwell_pipeline_clone(id(), copy.out()));
  return copy;
}

std::string Pipeline::info(const char* key) const {
  return read_text([&](auto... text) { return dwell_pipeline_info(id(), key, text...); });
}

void Pipeline::bind(const std::string& name, const Buffer& buffer) const {
  check(dwell_pipeline_bind(id(), name.c_str(), buffer.id()));
}

void Pipeline::prepare(const Shape& input) const {
  check(dwell_pipeline_prepare(id(), code(input.type), input.width, input.height, input.channels, nullptr, nullptr,
                               nullptr, nullptr, nullptr));
}

Shape Pipeline::output_shape(const Shape& input, const std::string& output) const {
  Shape found;
  int32_t type = 0;
  check(dwell_pipeline_prepare(id(), code(input.type), input.width, input.height, input.channels, output.c_str(), &type,
                               &found.width, &found.height, &found.channels));
  return with_type(found, static_cast<Type>(type));
}

Image Pipeline::process(const Image& input) const {
  const Shape result = output_shape(input.shape());
  const Bytes src = to_bytes(input);
  Bytes dst(byte_count(result), 0xcd);
  check(dwell_process(id(), code(input.type()), input.width(), input.height(), input.channels(), src.data(),
                      std::ssize(src), 0, code(result.type), dst.data(), std::ssize(dst), 0));
  return from_bytes(result, dst);
}

}  // namespace dwell::test
